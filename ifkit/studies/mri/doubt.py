"""A U-Net that answers in pairs: does its hesitation find and count its errors?

The analysis of `mri-calibration`, fixed before it was scored on OASIS's 17 unseen
subjects. Hesitation is compared with the entropy of an ordinary U-Net by the AUC for
its own network's errors, paired by seed, with a smallest effect of interest of 0.01.
The two networks' tissue Dice is compared too. A doubt may be read as a rate of error
if its calibration error is under 0.01, before or after an isotonic regression on the
35 validation subjects.
"""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from ifkit.datasets import Scan
from ifkit.screening import risk_coverage
from ifkit.studies.machine import start_keras
from ifkit.studies.mri import common
from ifkit.studies.mri.common import DATASETS, SMALL, TOY
from ifkit.studies.records import join_numbers
from ifkit.studies.runner import Study

if TYPE_CHECKING:
    import keras

SET_ASIDE = np.linspace(0, 0.5, 11)  # shares of the brain, the most doubted first
GROUPS = 20  # of equal size, in a reliability diagram
SMALLEST_AUC, CALIBRATED = 0.01, 0.01
# In `mri-errors` the paired differences in AUC on OASIS had a spread of 0.012, for
# which `seeds_needed` is 14.
SEEDS = 14


class Answer(NamedTuple):
    """A network's labels for a scan; and in the brain, its doubts and its errors."""

    labels: NDArray
    doubts: dict[str, NDArray]
    wrong: NDArray


def doubts(answer: NDArray, pairs: bool) -> dict[str, NDArray]:
    """Return each measure of doubt for probabilities, or for pairs.

    For pairs, entropy and the top share come from the μ's scaled to sum to 1.
    """
    mu = answer[..., 0] if pairs else answer
    decided = mu.sum(axis=-1)
    shares = mu / decided[..., None]
    usual = {"entropy": entr(shares).sum(axis=-1), "top_share": 1 - shares.max(axis=-1)}
    return usual | {"hesitation": 1 - decided} if pairs else usual


def errors_left(doubt: NDArray, wrong: NDArray) -> NDArray:
    """Return the error rate after setting each share in `SET_ASIDE` aside."""
    kept = np.ceil((1 - SET_ASIDE) * len(wrong)).astype(int)
    return risk_coverage(doubt, wrong)[kept - 1]


def reliability(
    validation: tuple[NDArray, NDArray], doubt: NDArray, wrong: NDArray
) -> dict[str, NDArray]:
    """Sort the voxels into equal groups by doubt, and return three means of each.

    They are the `raw` doubt, the doubt `calibrated` by an isotonic regression on
    the `validation` voxels' doubts and errors, and the `observed` rate of error.
    """
    from sklearn.isotonic import IsotonicRegression

    rate = IsotonicRegression(out_of_bounds="clip")
    rate.fit(*(values.astype(float) for values in validation))
    groups = np.array_split(np.argsort(doubt, kind="stable"), GROUPS)
    columns = {"raw": doubt, "calibrated": rate.predict(doubt), "observed": wrong}
    return {
        name: np.array([values[group].mean(dtype=float) for group in groups])
        for name, values in columns.items()
    }


def measure(
    simulated: bool,
    dataset: str,
    pairs: bool,
    seed: int,
    width: int,
    depth: int,
    calibrate: bool = False,
    **recipe: Any,
) -> dict[str, Any]:
    """Measure how well each kind of doubt ranks a network's errors in the brain."""
    precision = start_keras(seed)
    from sklearn.metrics import roc_auc_score

    from ifkit import models

    brains = common.load_scaled(dataset, simulated)
    sides = brains.for_validation() if calibrate else brains
    model = common.build("unet", "plain", 0, width, depth, pairs=pairs)
    models.train_segmenter(model, *common.stacks(sides.training), **recipe)
    unseen = [_answer(model, scan, pairs, not calibrate) for scan in brains.unseen]
    row = common.tissue_scores(brains.unseen, (one.labels for one in unseen))
    for name in unseen[0].doubts:
        subjects = [(one.doubts[name], one.wrong) for one in unseen]
        auc = np.mean([roc_auc_score(wrong, doubt) for doubt, wrong in subjects])
        curve = np.mean([errors_left(*subject) for subject in subjects], axis=0)
        row |= {f"auc_{name}": auc, f"errors_left_{name}": join_numbers(curve)}
    if calibrate:
        # Neighbouring slices are so alike that every second one will do.
        halves = (Scan(s.subject, s.image[::2], s.labels[::2]) for s in sides.unseen)
        validation = [_answer(model, scan, pairs, False) for scan in halves]
        row |= _calibration(validation, unseen, "hesitation" if pairs else "top_share")
    return row | {"precision": precision, "source": brains.source}


def _answer(model: keras.Model, scan: Scan, pairs: bool, skip_empty: bool) -> Answer:
    from ifkit import models

    answer = models.segment(model, scan.image, skip_empty=skip_empty)
    labels = (answer[..., 0] if pairs else answer).argmax(axis=-1).astype(np.uint8)
    # Outside the brain every measure is right for free.
    brain = (scan.labels > 0) | (labels > 0)
    return Answer(labels, doubts(answer[brain], pairs), (labels != scan.labels)[brain])


def _calibration(
    validation: Sequence[Answer], unseen: Sequence[Answer], name: str
) -> dict[str, Any]:
    def pooled(answers: Sequence[Answer]) -> tuple[NDArray, NDArray]:
        doubt = np.concatenate([one.doubts[name] for one in answers])
        return doubt, np.concatenate([one.wrong for one in answers])

    means = reliability(pooled(validation), *pooled(unseen))
    row: dict[str, Any] = {f"{k}_curve": join_numbers(v) for k, v in means.items()}
    return row | {
        f"{kind}_error": np.abs(means[kind] - means["observed"]).mean()
        for kind in ("raw", "calibrated")
    }


SIZE = SMALL | {"steps": 1600}
PILOT_RUNS = [
    {"dataset": dataset, "pairs": pairs, "seed": seed} | SIZE
    for dataset, seed, pairs in product(DATASETS, range(3), (True, False))
]
RUNS = [
    {"dataset": "oasis_holdout", "pairs": pairs, "seed": seed, "calibrate": True} | SIZE
    for seed, pairs in product(range(SEEDS), (True, False))
]
STUDIES = [
    Study(
        "mri-errors",
        "a U-Net that answers in pairs: does hesitation find its errors?",
        "oasis",
        measure,
        runs=PILOT_RUNS,
        toy_runs=[PILOT_RUNS[0] | TOY],
    ),
    Study(
        "mri-calibration",
        "is that hesitation a rate of error, on subjects that it was not fitted to?",
        "oasis_holdout",
        measure,
        runs=RUNS,
        toy_runs=[RUNS[0] | TOY],
    ),
]

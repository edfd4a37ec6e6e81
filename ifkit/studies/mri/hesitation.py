"""Does hesitation help: as an input where tissues mix, and as an output?"""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from ifkit import datasets
from ifkit.studies.machine import start_keras
from ifkit.studies.mri import common
from ifkit.studies.mri.common import DATASETS, SMALL, TOY
from ifkit.studies.records import join_numbers
from ifkit.studies.runner import SIMULATED, Study

USUAL = {"subjects": 6, "noise": 0.03, "bias": 0.1}
CONDITIONS = {
    "usual": USUAL,
    "noisy": USUAL | {"noise": 0.12},
    "biased": USUAL | {"bias": 0.4},
    "one subject": USUAL | {"subjects": 1},
}
CODES = [("plain", 0.0), ("sugeno", 2.0), ("yager", 0.4), ("control", 0.0)]
SET_ASIDE = np.linspace(0, 0.5, 11)  # shares of the brain, the most doubted first


def measure_input(
    toy: bool,
    condition: str,
    subjects: int,
    noise: float,
    bias: float,
    code: str,
    parameter: float,
    seed: int,
    width: int,
    depth: int,
    **recipe: Any,
) -> dict[str, Any]:
    """Train on simulated brains, and score mixed and pure voxels apart."""
    precision = start_keras(seed)
    from ifkit import models

    brains = common.scaled(datasets.simulated_brains(subjects, 4, noise, bias))
    model = common.build("unet", code, parameter, width, depth)
    models.train_segmenter(model, *common.stacks(brains.training), **recipe)
    images, truths = common.stacks(brains.unseen)
    labels = np.stack([models.segment(model, x).argmax(axis=-1) for x in images])
    fractions = np.array([scan.fractions for scan in brains.unseen])
    wrong, brain = labels != truths, fractions[..., 0] == 0
    mixed = fractions.max(axis=-1) < 1
    return {
        **common.tissue_scores(brains.unseen, labels),
        "error_mixed": wrong[brain & mixed].mean(),
        "error_pure": wrong[brain & ~mixed].mean(),
        "precision": precision,
    }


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
    surest_first = wrong[np.argsort(doubt, kind="stable")].cumsum()
    kept = np.ceil((1 - SET_ASIDE) * len(wrong)).astype(int)
    return surest_first[kept - 1] / kept


def measure_output(
    simulated: bool,
    dataset: str,
    pairs: bool,
    seed: int,
    width: int,
    depth: int,
    **recipe: Any,
) -> dict[str, Any]:
    """Measure how well each kind of doubt ranks a network's errors in the brain."""
    precision = start_keras(seed)
    from sklearn.metrics import roc_auc_score

    from ifkit import models

    brains = common.load_scaled(dataset, simulated)
    model = common.build("unet", "plain", 0, width, depth, pairs=pairs)
    models.train_segmenter(model, *common.stacks(brains.training), **recipe)
    predictions, found = [], []
    for scan in brains.unseen:
        answer = models.segment(model, scan.image, skip_empty=True)
        labels = (answer[..., 0] if pairs else answer).argmax(axis=-1)
        # Outside the brain every measure is right for free.
        brain = (scan.labels > 0) | (labels > 0)
        wrong = (labels != scan.labels)[brain]
        predictions.append(labels.astype(np.uint8))
        found.append(
            {
                name: [roc_auc_score(wrong, doubt), *errors_left(doubt, wrong)]
                for name, doubt in doubts(answer[brain], pairs).items()
            }
        )
    row = common.tissue_scores(brains.unseen, predictions)
    for name in found[0]:
        auc, *curve = np.mean([subject[name] for subject in found], axis=0)
        row |= {f"auc_{name}": auc, f"errors_left_{name}": join_numbers(curve)}
    return row | {"precision": precision, "source": brains.source}


INPUT_RUNS = [
    {"condition": name, **CONDITIONS[name], "code": code, "parameter": parameter}
    | {"seed": seed, **SMALL, "steps": 800}
    for name, seed, (code, parameter) in product(CONDITIONS, range(5), CODES)
]
OUTPUT_RUNS = [
    {"dataset": dataset, "pairs": pairs, "seed": seed, **SMALL, "steps": 1600}
    for dataset, seed, pairs in product(DATASETS, range(3), (True, False))
]
STUDIES = [
    Study(
        "mri-hesitation",
        "IFS input on simulated brains: boundaries, noise, bias, one subject",
        SIMULATED,
        measure_input,
        runs=INPUT_RUNS,
        toy_runs=[INPUT_RUNS[1] | TOY | {"subjects": 1}],
    ),
    Study(
        "mri-errors",
        "a U-Net that answers in pairs: does hesitation find its errors?",
        "oasis",
        measure_output,
        runs=OUTPUT_RUNS,
        toy_runs=[OUTPUT_RUNS[0] | TOY],
    ),
]

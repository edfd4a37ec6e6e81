"""What the MRI studies share: data, networks and scores by subject."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ifkit import datasets, metrics
from ifkit.datasets import TISSUES, Brains, Scan
from ifkit.fuzzy.membership import MinMax
from ifkit.fuzzy.negation import NEGATIONS
from ifkit.studies.records import join_numbers
from ifkit.volumes import scale_slices

if TYPE_CHECKING:
    import keras

DATASETS = ("oasis", "ibsr")
CLASSES = len(TISSUES)
SMALL = {"width": 8, "depth": 3, "patch": 48, "batch_size": 8, "learning_rate": 0.003}
TOY = {"width": 4, "depth": 1, "patch": 24, "batch_size": 4, "steps": 20}


def load(dataset: str, simulated: bool) -> Brains:
    if simulated:
        return datasets.simulated_brains(3, 1)
    return datasets.ibsr() if dataset == "ibsr" else datasets.oasis()


@lru_cache(maxsize=1)
def load_scaled(dataset: str, simulated: bool) -> Brains:
    return scaled(load(dataset, simulated))


def scaled(brains: Brains) -> Brains:
    """Apply the paper's equation (5) to each slice."""
    training, unseen = (
        [replace(scan, image=scale_slices(scan.image)) for scan in side]
        for side in (brains.training, brains.unseen)
    )
    return replace(brains, training=training, unseen=unseen)


def stacks(scans: Sequence[Scan]) -> tuple[list[NDArray], list[NDArray]]:
    return [scan.image for scan in scans], [scan.labels for scan in scans]


def build(
    network: str, code: str, parameter: float, width: int, depth: int, **options: Any
) -> keras.Model:
    """Build a network whose input is `"plain"`, a negation's name or `"control"`."""
    import keras

    from ifkit import layers, models

    def control(mu: Any) -> Any:
        return keras.ops.concatenate([mu, keras.ops.sqrt(mu), mu**2], axis=-1)

    front = None
    if code == "control":
        front = keras.layers.Lambda(control, (None, None, 3), dtype="float32")
    elif code != "plain":
        front = layers.Fuzzify(MinMax(0, 1), NEGATIONS[code](parameter))
    return getattr(models, network)(CLASSES, front, width, depth, **options)


def tissue_scores(scans: Sequence[Scan], labels: Iterable[NDArray]) -> dict[str, Any]:
    """Score each subject's tissues, then average over the subjects."""
    scores = {"accuracy": metrics.accuracy, "dice": metrics.dice, "iou": metrics.iou}
    table = np.array(
        [
            [score(scan.labels, answer, CLASSES)[1:] for score in scores.values()]
            for scan, answer in zip(scans, labels, strict=True)
        ]
    )
    row: dict[str, Any] = {
        f"{score}_{tissue.lower()}": table[:, i, j].mean()
        for i, score in enumerate(scores)
        for j, tissue in enumerate(TISSUES[1:])
    }
    by_subject = table[:, 1].mean(axis=1)
    return row | {
        "dice": by_subject.mean(),
        "dice_by_subject": join_numbers(by_subject),
    }

"""What the MRI studies share: data, networks and scores by subject."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ifkit import datasets, metrics
from ifkit.datasets import TISSUES, Brains, Scan
from ifkit.fuzzy.membership import Gaussian, MinMax, Sigmoid
from ifkit.fuzzy.negation import NEGATIONS, Sugeno
from ifkit.studies.records import join_numbers
from ifkit.volumes import prepare_oasis, scale_slices, standardize

if TYPE_CHECKING:
    import keras

DATASETS = ("oasis", "ibsr")
NETWORKS = ("unet", "unet_plus_plus")
CLASSES = len(TISSUES)
SMALL = {"width": 8, "depth": 3, "patch": 48, "batch_size": 8, "learning_rate": 0.003}
TOY = {"width": 4, "depth": 1, "patch": 24, "batch_size": 4, "steps": 20}


def load(dataset: str, simulated: bool) -> Brains:
    if simulated:
        return datasets.simulated_brains(3, 1)
    return getattr(datasets, dataset)()


@lru_cache(maxsize=1)
def load_scaled(dataset: str, simulated: bool) -> Brains:
    return scaled(load(dataset, simulated))


def scaled(brains: Brains) -> Brains:
    """Apply the paper's equation (5) to each slice."""
    training, unseen, validation = (
        [replace(scan, image=scale_slices(scan.image)) for scan in side]
        for side in (brains.training, brains.unseen, brains.validation)
    )
    return replace(brains, training=training, unseen=unseen, validation=validation)


def prepared(dataset: str, brains: Brains, scan: Scan) -> NDArray:
    """Standardize a whole scan, as the best segmenter takes it."""
    if dataset == "ibsr":
        return standardize(scan.image, head=scan.image != 0)
    return prepare_oasis(scan.image, brains.outline(scan))


def stacks(scans: Sequence[Scan]) -> tuple[list[NDArray], list[NDArray]]:
    return [scan.image for scan in scans], [scan.labels for scan in scans]


def held_out_slices(n: int, seed: int) -> NDArray[np.bool_]:
    """Mark a random 20% of `n` slices, as the paper's test set."""
    return np.random.default_rng(seed).permutation(n) >= 0.8 * n


def front(code: str, parameter: float) -> keras.Layer | None:
    """Return the layer that makes three channels of a grey value in [0, 1].

    `"plain"` has none. For `"sugeno"` and `"yager"`, `parameter` is λ or α. For
    `"sigmoid"` and `"gaussian"`, which both take λ = 2, it is the grey at μ = ½.
    """
    import keras

    from ifkit.layers import Fuzzify

    def control(mu: Any) -> Any:
        return keras.ops.concatenate([mu, keras.ops.sqrt(mu), mu**2], axis=-1)

    match code:
        case "plain":
            return None
        case "control":
            return keras.layers.Lambda(control, (None, None, 3), dtype="float32")
        case "sigmoid":
            return Fuzzify(Sigmoid(parameter, slope=10), Sugeno(2.0))
        case "gaussian":
            sigma = (1 - parameter) / math.sqrt(2 * math.log(2))
            return Fuzzify(Gaussian(1, sigma), Sugeno(2.0))
    return Fuzzify(MinMax(0, 1), NEGATIONS[code](parameter))


def build(
    network: str, code: str, parameter: float, width: int, depth: int, **options: Any
) -> keras.Model:
    """Build `"unet"` or `"unet_plus_plus"` behind the `front` that `code` names."""
    from ifkit import models

    first = front(code, parameter)
    return getattr(models, network)(CLASSES, first, width, depth, **options)


def tissue_scores(scans: Sequence[Scan], labels: Iterable[NDArray]) -> dict[str, Any]:
    """Score each subject's tissues, then average over the subjects."""
    return scores_of_confusions(
        [
            metrics.confusion(scan.labels, answer, CLASSES)
            for scan, answer in zip(scans, labels, strict=True)
        ]
    )


def scores_of_confusions(by_subject: Sequence[NDArray]) -> dict[str, Any]:
    """Return `tissue_scores` from each subject's confusion matrix."""
    counts = np.array(by_subject)
    both = counts.diagonal(axis1=1, axis2=2)[:, 1:]
    true, predicted = counts.sum(axis=2)[:, 1:], counts.sum(axis=1)[:, 1:]
    dice = 2 * both / (true + predicted)
    scores = {"accuracy": both / true, "dice": dice, "iou": iou_of(dice)}
    row: dict[str, Any] = {
        f"{name}_{tissue.lower()}": mean
        for name, score in scores.items()
        for tissue, mean in zip(TISSUES[1:], score.mean(axis=0), strict=True)
    }
    return row | {
        "dice": dice.mean(),
        "dice_by_subject": join_numbers(dice.mean(axis=1)),
    }


def iou_of(dice: Any) -> Any:
    """Return the IoU of the overlap that has this Dice score."""
    return dice / (2 - dice)

"""The simplest strong baseline, two grey thresholds, beside the shipped U-Net.

The analysis, fixed before OASIS's 17 unseen subjects were scored: the two are compared
subject by subject in tissue Dice, with a smallest effect of interest of 0.005.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifkit import metrics
from ifkit.studies.mri import common
from ifkit.studies.mri.common import CLASSES
from ifkit.studies.records import join_numbers
from ifkit.studies.runner import Study
from ifkit.volumes import EMPTY

EDGES = np.linspace(-2, 2, 401)  # a standardized volume lies within ±2


def best_thresholds(volumes: Sequence[NDArray], labels: Sequence[NDArray]) -> NDArray:
    """Return the two greys that part CSF, GM and WM with the highest mean Dice."""
    cuts = np.array(list(combinations(range(1, len(EDGES) - 1), 2)))
    ends = np.column_stack([np.zeros(len(cuts), int), cuts, np.full(len(cuts), -1)])
    total = np.zeros(len(cuts))
    for volume, truth in zip(volumes, labels, strict=True):
        greys = (volume[(truth == k) & (volume > EMPTY)] for k in range(CLASSES))
        histograms = np.array([np.histogram(grey, EDGES)[0] for grey in greys])
        below = np.pad(histograms.cumsum(axis=1), [(0, 0), (1, 0)])
        counts = np.diff(below[:, ends])  # true class, pair of cuts, predicted tissue
        for k in range(1, CLASSES):
            called = counts[..., k - 1]
            total += 2 * called[k] / (called.sum(axis=0) + np.sum(truth == k))
    return EDGES[cuts[total.argmax()]]


def by_thresholds(volume: NDArray, thresholds: NDArray) -> NDArray:
    """Label a standardized volume; what is empty is background."""
    return (1 + np.digitize(volume, thresholds)) * (volume > EMPTY)


def measure(simulated: bool, dataset: str, model: str) -> dict[str, Any]:
    """Score the unseen subjects, with both models given the same prepared scans."""
    brains = common.load(dataset, simulated)
    unseen = (common.prepared(dataset, brains, scan) for scan in brains.unseen)
    row: dict[str, Any] = {}
    if model == "thresholds":
        training = [common.prepared(dataset, brains, s) for s in brains.training]
        cuts = best_thresholds(training, common.stacks(brains.training)[1])
        answers = (by_thresholds(volume, cuts) for volume in unseen)
        row["thresholds"] = join_numbers(cuts)
    else:
        from ifkit import models

        network = models.oasis_unet()
        answers = (models.segment_volume(network, x).argmax(axis=-1) for x in unseen)
    counts = [
        metrics.confusion(scan.labels, answer, CLASSES)
        for scan, answer in zip(brains.unseen, answers, strict=True)
    ]
    row["accuracy"] = np.sum(counts, axis=0).trace() / np.sum(counts)
    return row | common.scores_of_confusions(counts) | {"source": brains.source}


RUNS = [
    {"dataset": "oasis_holdout", "model": "shipped"},
    *(
        {"dataset": dataset, "model": "thresholds"}
        for dataset in ("oasis_holdout", *common.DATASETS)
    ),
]
STUDIES = [
    Study(
        "mri-shipped",
        "the shipped U-Net and two grey thresholds, on unseen subjects",
        "oasis_holdout",
        measure,
        runs=RUNS,
        toy_runs=RUNS[1:2],
    )
]

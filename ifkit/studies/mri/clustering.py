"""The classical baseline: c-means on grey values."""

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifkit.datasets import Scan
from ifkit.fuzzy.negation import NEGATIONS
from ifkit.studies.mri import common
from ifkit.studies.runner import Study
from ifkit.volumes import level_slices

# Sugeno's λ = 0 is ordinary fuzzy c-means.
CODES = [
    ("sugeno", 0.0),
    ("sugeno", 0.5),
    ("sugeno", 2.0),
    ("yager", 0.4),
    ("yager", 0.8),
]


def measure(
    simulated: bool, dataset: str, code: str, parameter: float, seed: int
) -> dict[str, Any]:
    """Cluster each unseen subject into three tissues, given the true brain mask."""
    from ifkit.fuzzy.cmeans import IFCM

    brains = common.load(dataset, simulated)
    model = IFCM(3, negation=NEGATIONS[code](parameter), random_state=seed)

    def cluster(scan: Scan) -> NDArray:
        image = level_slices(scan.image).round() if dataset == "oasis" else scan.image
        inside, labels = scan.labels > 0, np.zeros_like(scan.labels)
        labels[inside] = 1 + model.fit_predict(image[inside][:, None])
        return labels

    scores = common.tissue_scores(brains.unseen, map(cluster, brains.unseen))
    return scores | {"source": brains.source}


RUNS = [
    {"dataset": dataset, "code": code, "parameter": parameter, "seed": seed}
    for dataset, (code, parameter), seed in product(common.DATASETS, CODES, range(3))
]
STUDIES = [
    Study(
        "mri-cmeans",
        "fuzzy and IF c-means inside the true brain mask",
        "oasis",
        measure,
        runs=RUNS,
        toy_runs=RUNS[:1],
    )
]

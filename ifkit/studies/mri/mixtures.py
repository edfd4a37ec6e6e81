"""Does IFS input help where tissues mix? Only simulated brains can tell."""

from itertools import product
from typing import Any

import numpy as np

from ifkit import datasets
from ifkit.studies.machine import start_keras
from ifkit.studies.mri import common
from ifkit.studies.mri.common import SMALL, TOY
from ifkit.studies.mri.inputs import CONTROL, PAPERS_BEST, PLAIN
from ifkit.studies.runner import SIMULATED, Study

USUAL = {"subjects": 6, "noise": 0.03, "bias": 0.1}
CONDITIONS = {
    "usual": USUAL,
    "noisy": USUAL | {"noise": 0.12},
    "biased": USUAL | {"bias": 0.4},
    "one subject": USUAL | {"subjects": 1},
}
CODES = [PLAIN, *PAPERS_BEST["unet"], CONTROL]
SMALLEST = 0.01  # of the error rate among mixed voxels


def measure(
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


RUNS = [
    {"condition": name, **CONDITIONS[name], "code": code, "parameter": parameter}
    | {"seed": seed, **SMALL, "steps": 800}
    for name, seed, (code, parameter) in product(CONDITIONS, range(5), CODES)
]
STUDIES = [
    Study(
        "mri-hesitation",
        "IFS input on simulated brains: boundaries, noise, bias, one subject",
        SIMULATED,
        measure,
        runs=RUNS,
        toy_runs=[RUNS[1] | TOY | {"subjects": 1}],
    ),
]

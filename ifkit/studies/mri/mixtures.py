"""Does IFS input help where tissues mix? Only simulated brains can tell.

The analysis, fixed before these runs were scored: each of the paper's two best inputs
to the U-Net is compared with plain input in each of four conditions, by the error
rate among mixed voxels. The claim holds if all eight are better, with intervals
widened by Bonferroni's rule. The sigmoid and the control are shown beside them.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from ifkit import datasets
from ifkit.studies.mri import common
from ifkit.studies.mri.common import SMALL, TOY
from ifkit.studies.mri.inputs import CONTROL, PAPERS_BEST, PLAIN
from ifkit.studies.mri.seeds import Design, Slices, train_and_tally
from ifkit.studies.runner import SIMULATED, Study

USUAL = {"subjects": 6, "noise": 0.03, "bias": 0.1}
CONDITIONS = {
    "usual": USUAL,
    "noisy": USUAL | {"noise": 0.12},
    "biased": USUAL | {"bias": 0.4},
    "one subject": USUAL | {"subjects": 1},
}
CODES = [PLAIN, *PAPERS_BEST["unet"], ("sigmoid", 0.72), CONTROL]
# From five seeds, paired differences in this error rate had a spread of up to 0.02,
# for which `seeds_needed` is 34.
SMALLEST, SEEDS = 0.01, 36
ZONES = {"error_pure": 1, "error_mixed": 2}  # zone 0 is not wholly inside the brain


def measure(
    toy: bool,
    condition: str,
    subjects: int,
    noise: float,
    bias: float,
    code: str,
    parameter: float,
    n_seeds: int,
    width: int,
    depth: int,
    **recipe: Any,
) -> list[dict[str, Any]]:
    """Train on simulated brains, and score mixed and pure voxels apart."""
    slices = simulate(subjects, 1 if toy else 4, noise, bias)
    design = Design("unet", code, parameter, width, depth)
    tallies, precision = train_and_tally(slices, design, range(n_seeds), **recipe)
    rows = []
    for seed, tally in enumerate(tallies):
        by_zone = tally.counts.sum(axis=0)
        errors = 1 - by_zone.trace(axis1=1, axis2=2) / by_zone.sum(axis=(1, 2))
        dice = common.scores_of_confusions(slices.confusions(tally))["dice"]
        rates = {name: errors[zone] for name, zone in ZONES.items()}
        rows.append({"seed": seed, "dice": dice, **rates, "precision": precision})
    return rows


@lru_cache(maxsize=len(CONDITIONS))
def simulate(subjects: int, unseen: int, noise: float, bias: float) -> Slices:
    # The first half of the unseen subjects is left for the study's pilot.
    brains = datasets.simulated_brains(subjects, 2 * unseen, noise, bias)
    brains = common.scaled(replace(brains, unseen=brains.unseen[unseen:]))
    scans = brains.training + brains.unseen
    fractions = np.concatenate([np.asarray(scan.fractions) for scan in scans])
    zones = (fractions[..., 0] == 0) * (1 + (fractions.max(axis=-1) < 1))
    return Slices.of(brains, hold_out=False, zones=zones.astype(np.uint8))


RUNS = [
    {"condition": name, **CONDITIONS[name], "code": code, "parameter": parameter}
    | {"n_seeds": SEEDS, **SMALL, "steps": 800}
    for name, (code, parameter) in product(CONDITIONS, CODES)
]
STUDIES = [
    Study(
        "mri-hesitation",
        "IFS input on simulated brains: boundaries, noise, bias, one subject",
        SIMULATED,
        measure,
        runs=RUNS,
        toy_runs=[RUNS[1] | TOY | {"subjects": 1, "n_seeds": 1}],
    )
]

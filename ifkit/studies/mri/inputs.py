"""Does IFS input help a U-Net? The paper's Tables I to IV, with seeds enough to say.

The analysis, fixed before any of these runs was scored:

- A comparison is `gain`: the mean paired difference over seeds, with Student's 95%
  interval, for one network on one data set. `course.weigh` gives its verdict, with
  the smallest effect of interest in `SMALLEST`.
- A table's claim on a data set holds if the paper's best setting beats plain input
  in both AC and DC, on the held-out slices. The tissue Dice of OASIS's 17 unseen
  subjects is weighed in the same way. IBSR's five have been scored before, so their
  Dice is shown and decides nothing.
- Table III claims no gain on OASIS. That holds if the gains in AC and DC are both
  below the smallest effect.
- Each of these inputs, the sigmoid and the Gaussian are compared with plain input,
  and with the control, in accuracy, DC and tissue Dice.
- "Better for all values" is the 16 gains in DC of the four named settings. "The best
  setting" is the 8 gains in DC over the other named setting of the same negation.
  Both are widened by Bonferroni's rule. "The scores vary" is the larger in size of
  those 8 differences for each negation, widened in the same way.
- A printed row is reached if, at full size, AC and DC are each above the printed
  figure less the smallest effect, with the 95% interval over the held-out slices.
"""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import sem

from ifkit.studies.compare import Difference, paired_difference
from ifkit.studies.mri import common
from ifkit.studies.mri.common import NETWORKS, SMALL, TOY
from ifkit.studies.mri.seeds import Design, Slices, Tally, train_and_tally
from ifkit.studies.runner import Study

type Input = tuple[str, float]

OASIS, IBSR = "oasis_holdout", "ibsr"
# A pooled score feels a change in the brain in proportion to its share of a slice.
BRAIN_SHARE = {OASIS: 0.28, IBSR: 0.12}
SMALLEST = {
    dataset: {
        "dice": 0.005,
        "accuracy": 0.005 * share,
        "slices_accuracy": 0.005 * share,
        "slices_soft_dice": 0.005 * share,
        "slices_soft_iou": 0.01 * share,
    }
    for dataset, share in BRAIN_SHARE.items()
}
# In `mri-ablation` the widest spreads of paired differences were 0.0079 of tissue
# Dice on OASIS and 0.0137 on IBSR, for which `seeds_needed` is 22 and 61. In DC
# they were 0.0023 and 0.0012, for which it is 24 and 34.
SEEDS = {OASIS: 32, IBSR: 64}
SEEDS_PER_RUN = 32

PLAIN, CONTROL = ("plain", 0.0), ("control", 0.0)
PAPERS_BEST = {
    "unet": [("sugeno", 2.0), ("yager", 0.4)],
    "unet_plus_plus": [("sugeno", 0.9), ("yager", 0.2)],
}
# Midway between the mean grey of grey and white matter, in the training subjects.
BORDER = {OASIS: 0.39, IBSR: 0.68}
SHORT = SMALL | {"steps": 1600}
TINY = TOY | {"learning_rate": 0.003}
FULL = {
    "width": 64,
    "depth": 4,
    "patch": 256,
    "batch_size": 8,
    "learning_rate": 0.0003,
    "steps": 4000,
}


def gain(
    record: pd.DataFrame,
    dataset: str,
    network: str,
    score: str,
    of: Input,
    over: Input = PLAIN,
    comparisons: int = 1,
) -> Difference:
    """Return one input's lead over another, on the seeds that both were run from."""
    rows = record[(record.dataset == dataset) & (record.network == network)]
    by_seed = rows.pivot(index="seed", columns=["code", "parameter"], values=score)
    both = by_seed[[of, over]].dropna()
    return paired_difference(both[of], both[over], comparisons)


def measure(
    simulated: bool,
    dataset: str,
    network: str,
    code: str,
    parameter: float,
    first_seed: int,
    n_seeds: int,
    width: int,
    depth: int,
    **recipe: Any,
) -> list[dict[str, Any]]:
    """Train on 80% of the training subjects' slices; score the rest, and the unseen."""
    slices, source = load(dataset, simulated)
    design = Design(network, code, parameter, width, depth)
    seeds = range(first_seed, first_seed + n_seeds)
    tallies, precision = train_and_tally(slices, design, seeds, **recipe)
    return [
        {"seed": seed, **_scores(slices, tally)}
        | {"precision": precision, "source": source}
        for seed, tally in zip(seeds, tallies, strict=True)
    ]


@lru_cache(maxsize=2)
def load(dataset: str, simulated: bool) -> tuple[Slices, str]:
    brains = common.scaled(common.load(dataset, simulated))
    return Slices.of(brains), brains.source


def _scores(slices: Slices, tally: Tally) -> dict[str, Any]:
    n = len(tally.counts) - sum(map(len, slices.unseen))
    held_out, soft_dice = tally.counts[:n], tally.soft_dice[:n].astype(float)
    accuracy = held_out.trace(axis1=1, axis2=2) / held_out.sum(axis=(1, 2))
    unseen = slices.confusions(tally)
    tissues = common.scores_of_confusions(unseen)
    return {
        "slices_accuracy": accuracy.mean(),
        "slices_soft_dice": soft_dice.mean(),
        "slices_soft_iou": common.iou_of(soft_dice.mean()),
        "slices_accuracy_error": sem(accuracy),
        "slices_soft_dice_error": sem(soft_dice),
        "slices_tissue_dice": common.scores_of_confusions([held_out.sum(0)])["dice"],
        "accuracy": np.sum(unseen, axis=0).trace() / np.sum(unseen),
        **{name: tissues[name] for name in tissues if name.startswith("dice")},
    }


def _run(
    dataset: str, network: str, code: Input, seeds: range, size: dict[str, Any]
) -> dict[str, Any]:
    return (
        {"dataset": dataset, "network": network, "code": code[0], "parameter": code[1]}
        | {"first_seed": seeds[0], "n_seeds": len(seeds)}
        | size
    )


def _short_runs() -> list[dict[str, Any]]:
    main, further = [], []
    for (dataset, n), network in product(SEEDS.items(), NETWORKS):
        (other,) = set(NETWORKS) - {network}
        border = BORDER[dataset]
        for start in range(0, n, SEEDS_PER_RUN):
            seeds = range(start, start + SEEDS_PER_RUN)
            codes = [PLAIN, *PAPERS_BEST[network], ("sigmoid", border), CONTROL]
            main += [_run(dataset, network, code, seeds, SHORT) for code in codes]
        further += [
            _run(dataset, network, code, range(SEEDS_PER_RUN), SHORT)
            for code in [*PAPERS_BEST[other], ("gaussian", border)]
        ]
    return main + further


def _full_runs() -> list[dict[str, Any]]:
    """The printed rows come first, so that a part of the grid is of use."""
    printed = [(net, code) for net in NETWORKS for code in PAPERS_BEST[net]]
    designs = printed + [(n, code) for code in (PLAIN, CONTROL) for n in NETWORKS]
    return [
        _run(dataset, network, code, range(seed, seed + 1), FULL)
        for seed, (network, code), dataset in product(range(3), designs, SEEDS)
    ]


STUDIES = [
    Study(
        "mri-inputs",
        "Tables I to IV: both U-Nets, plain and IFS, on OASIS and IBSR",
        OASIS,
        measure,
        runs=_short_runs(),
        toy_runs=[_run(OASIS, "unet", ("sigmoid", 0.6), range(2), TINY)],
        full_runs=_full_runs(),
    ),
]

"""The paper's Tables I to IV, scored its way and on unseen subjects."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from ifkit import metrics
from ifkit.datasets import Scan
from ifkit.studies.machine import start_keras
from ifkit.studies.mri import common
from ifkit.studies.mri.common import CLASSES, DATASETS, SMALL, TOY
from ifkit.studies.records import join_numbers
from ifkit.studies.runner import Study

if TYPE_CHECKING:
    import keras

NETWORKS = ("unet", "unet_plus_plus")
CODES = [
    ("plain", 0.0),
    *(("sugeno", lam) for lam in (0.5, 0.9, 1.2, 2.0)),
    *(("yager", alpha) for alpha in (0.2, 0.4, 0.6, 0.8)),
    ("control", 0.0),
]
CURVES = {"loss": "training_curve", "val_loss": "validation_curve"}
PAPERS_BEST = {"oasis": ("sugeno", 2.0), "ibsr": ("yager", 0.4)}
SHORT = SMALL | {"steps": 1600}
PLATEAU = SMALL | {"steps": 40_000, "learning_rate": 0.002, "plateau": True}
FULL = {
    "width": 64,
    "depth": 4,
    "patch": 256,
    "batch_size": 8,
    "learning_rate": 0.0003,
    "steps": 10_000,
}


def split_slices(scans: Sequence[Scan], seed: int) -> tuple[list[Scan], list[Scan]]:
    """Deal all slices 80 to 20 at random, so a subject lies on both sides."""
    sizes = [len(scan.image) for scan in scans]
    held_out = np.random.default_rng(seed).permutation(sum(sizes)) >= 0.8 * sum(sizes)
    masks = np.split(held_out, np.cumsum(sizes)[:-1])
    training, test = (
        [
            replace(scan, image=scan.image[mask], labels=scan.labels[mask])
            for scan, mask in zip(scans, side, strict=True)
            if mask.any()
        ]
        for side in ([~mask for mask in masks], masks)
    )
    return training, test


def measure(
    simulated: bool,
    dataset: str,
    network: str,
    code: str,
    parameter: float,
    seed: int,
    width: int,
    depth: int,
    **recipe: Any,
) -> dict[str, Any]:
    """Train on 80% of the training subjects' slices; score the rest, and the unseen."""
    precision = start_keras(seed)
    from ifkit import models

    brains = common.load_scaled(dataset, simulated)
    scans, validation = brains.training, None
    if recipe.get("plateau"):
        inner = brains.for_validation()
        scans, validation = inner.training, common.stacks(inner.unseen)
    training, test_slices = split_slices(scans, seed)
    model = common.build(network, code, parameter, width, depth)
    start = time.perf_counter()
    losses = models.train_segmenter(
        model, *common.stacks(training), validation, **recipe
    )
    row = {
        "train_seconds": round(time.perf_counter() - start, 2),
        "steps_run": losses.index[-1],
        "parameters": model.count_params(),
        **{CURVES[name]: join_numbers(losses[name]) for name in losses},
    }
    return {
        **row,
        **_score(model, test_slices, brains.unseen),
        "precision": precision,
        "source": brains.source,
    }


def _score(
    model: keras.Model, test_slices: Sequence[Scan], unseen: Sequence[Scan]
) -> dict[str, Any]:
    from ifkit import models

    def answer(scan: Scan) -> Any:
        return models.segment(model, scan.image, skip_empty=True)

    truth = np.concatenate([scan.labels for scan in test_slices])
    shares = np.concatenate([answer(scan) for scan in test_slices])
    labels = shares.argmax(axis=-1).astype(np.uint8)
    predictions = [answer(scan).argmax(axis=-1).astype(np.uint8) for scan in unseen]
    all_unseen = np.concatenate([scan.labels for scan in unseen])
    return {
        "slices_accuracy": metrics.accuracy(truth, labels, CLASSES, "pooled"),
        "slices_dice": metrics.dice(truth, labels, CLASSES, "pooled"),
        "slices_iou": metrics.iou(truth, labels, CLASSES, "pooled"),
        "slices_soft_dice": metrics.soft_dice(truth, shares, "pooled"),
        "slices_soft_iou": metrics.soft_iou(truth, shares, "pooled"),
        "slices_tissue_dice": metrics.dice(truth, labels, CLASSES)[1:].mean(),
        "slices_background": np.mean(truth == 0),
        "pooled_dice": metrics.dice(
            all_unseen, np.concatenate(predictions), CLASSES, "pooled"
        ),
        **common.tissue_scores(unseen, predictions),
    }


def _run(
    dataset: str, network: str, code: tuple[str, float], seed: int, size: dict[str, Any]
) -> dict[str, Any]:
    names = {"dataset": dataset, "network": network}
    return names | {"code": code[0], "parameter": code[1], "seed": seed} | size


def _grid(size: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        _run(dataset, network, code, seed, size)
        for dataset, seed, network, code in product(DATASETS, range(3), NETWORKS, CODES)
    ]


STUDIES = [
    Study(
        "mri-ablation",
        "Tables I to IV: both U-Nets, plain and IFS, on OASIS and IBSR",
        "oasis",
        measure,
        runs=_grid(SHORT),
        toy_runs=[
            _run("oasis", "unet", CODES[-1], 0, TOY),
            _run("oasis", "unet_plus_plus", CODES[5], 0, TOY),
        ],
        full_runs=_grid(FULL),
    ),
    Study(
        "mri-plateau",
        "the paper's best setting and the plain U-Net, trained to a plateau",
        "oasis",
        measure,
        runs=[
            _run(dataset, "unet", code, seed, PLATEAU)
            for dataset, seed in product(DATASETS, range(3))
            for code in (CODES[0], PAPERS_BEST[dataset])
        ],
        toy_runs=[_run("oasis", "unet", CODES[0], 0, TOY | {"plateau": True})],
    ),
]

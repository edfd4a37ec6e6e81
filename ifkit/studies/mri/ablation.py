"""A first look at the paper's Tables I to IV, from three seeds."""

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
from ifkit.studies.mri.common import CLASSES, DATASETS, NETWORKS, SMALL, TOY
from ifkit.studies.records import join_numbers
from ifkit.studies.runner import Study

if TYPE_CHECKING:
    import keras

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


def split_slices(scans: Sequence[Scan], seed: int) -> tuple[list[Scan], list[Scan]]:
    """Deal all slices 80 to 20 at random, so a subject lies on both sides."""
    sizes = [len(scan.image) for scan in scans]
    held_out = common.held_out_slices(sum(sizes), seed)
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
    held_out = metrics.confusion(truth, labels, CLASSES)
    by_subject = [
        metrics.confusion(scan.labels, answer(scan).argmax(axis=-1), CLASSES)
        for scan in unseen
    ]
    # Pooled over the classes, Dice is the accuracy, and IoU follows from Dice.
    accuracy = held_out.trace() / held_out.sum()
    soft_dice = metrics.soft_dice(truth, shares, "pooled")
    return {
        "slices_accuracy": accuracy,
        "slices_dice": accuracy,
        "slices_iou": common.iou_of(accuracy),
        "slices_soft_dice": soft_dice,
        "slices_soft_iou": common.iou_of(soft_dice),
        "slices_tissue_dice": common.scores_of_confusions([held_out])["dice"],
        "slices_background": np.mean(truth == 0),
        "pooled_dice": np.sum(by_subject, axis=0).trace() / np.sum(by_subject),
        **common.scores_of_confusions(by_subject),
    }


def settings_of(
    dataset: str, network: str, code: tuple[str, float], seed: int, size: dict[str, Any]
) -> dict[str, Any]:
    names = {"dataset": dataset, "network": network}
    return names | {"code": code[0], "parameter": code[1], "seed": seed} | size


STUDIES = [
    Study(
        "mri-ablation",
        "a pilot: ten inputs to both U-Nets, from three seeds",
        "oasis",
        measure,
        runs=[
            settings_of(dataset, network, code, seed, SHORT)
            for dataset, seed, network, code in product(
                DATASETS, range(3), NETWORKS, CODES
            )
        ],
        toy_runs=[
            settings_of("oasis", "unet", CODES[-1], 0, TOY),
            settings_of("oasis", "unet_plus_plus", CODES[5], 0, TOY),
        ],
    ),
    Study(
        "mri-plateau",
        "the paper's best setting and the plain U-Net, trained to a plateau",
        "oasis",
        measure,
        runs=[
            settings_of(dataset, "unet", code, seed, PLATEAU)
            for dataset, seed in product(DATASETS, range(3))
            for code in (CODES[0], PAPERS_BEST[dataset])
        ],
        toy_runs=[settings_of("oasis", "unet", CODES[0], 0, TOY | {"plateau": True})],
    ),
]

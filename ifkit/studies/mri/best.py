"""The best segmenter that we can train on two cores."""

import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ifkit.datasets import Scan
from ifkit.studies.machine import start_keras
from ifkit.studies.mri import common
from ifkit.studies.mri.common import CLASSES, TOY
from ifkit.studies.runner import Study
from ifkit.volumes import EMPTY

if TYPE_CHECKING:
    import keras

RECIPE: dict[str, Any] = {
    "width": 16,
    "depth": 3,
    "reach": 2,
    "views": 1,
    "dice_weight": 1.0,
    "jitter": 0.03,
    "patch": 64,
    "batch_size": 8,
    "learning_rate": 0.002,
}
OWN: dict[str, dict[str, Any]] = {
    "ibsr": {"steps": 30_000},
    "oasis": {"steps": 3200, "jitter": 0.01},
}
CHANGES: dict[str, dict[str, Any]] = {
    "none": {},
    "scaled by the maximum": {"percentiles": False},
    "no neighbours": {"reach": 0},
    "no Dice term": {"dice_weight": 0.0},
    "no jitter": {"jitter": 0.0},
    "three views": {"views": 3},
}
SHIPPED_SEED = 0  # fixed beforehand, so the shipped model is not the luckiest


def measure(
    simulated: bool,
    dataset: str,
    seed: int,
    width: int,
    depth: int,
    reach: int,
    views: int,
    dice_weight: float,
    percentiles: bool = True,
    validation: bool = False,
    change: str = "",  # names the run in the record
    **recipe: Any,
) -> dict[str, Any]:
    """Train on whole subjects; score the unseen, or with `validation` stand-ins."""
    precision = start_keras(seed)
    from ifkit import models

    brains = common.load(dataset, simulated)
    brains = brains.for_validation() if validation else brains

    def prepare(scan: Scan) -> NDArray:
        if not percentiles:
            return _by_maximum(scan.image)
        return common.prepared(dataset, brains, scan)

    images, unseen = (list(map(prepare, s)) for s in (brains.training, brains.unseen))
    labels = [scan.labels for scan in brains.training]
    shape: dict[str, Any] = {"width": width, "depth": depth, "channels": 2 * reach + 4}
    model, axes = models.unet(CLASSES, **shape), range(views)
    start = time.perf_counter()
    models.train_on_volumes(model, images, labels, axes, dice_weight, **recipe)
    row = {"train_seconds": round(time.perf_counter() - start, 2)}
    answers = (models.segment_volume(model, x, axes).argmax(axis=-1) for x in unseen)
    # IBSR's terms keep weights trained on it out of the book.
    ships = dataset == "oasis" and seed == SHIPPED_SEED and not validation
    return {
        **row,
        **common.tissue_scores(brains.unseen, answers),
        "parameters": model.count_params(),
        "precision": precision,
        "source": brains.source,
        "files": {"oasis-unet.keras": _in_float32(model, shape)} if ships else {},
    }


def _by_maximum(image: NDArray) -> NDArray:
    """Stretch the whole range of grey over the range that `standardize` may use."""
    return np.where(image == 0, EMPTY, 3.5 * image / image.max() - 1.5)


def _in_float32(trained: keras.Model, shape: dict[str, Any]) -> bytes:
    """Save the weights without the optimiser, in a model that any processor runs."""
    import keras

    from ifkit import models
    from ifkit.models.segmentation.oasis import OASIS_CARD

    keras.config.set_dtype_policy("float32")
    model = models.unet(CLASSES, **shape)
    model.set_weights(trained.get_weights())
    models.write_card(model, OASIS_CARD)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.keras"
        model.save(path)
        return path.read_bytes()


RUNS = [
    {"dataset": dataset, "seed": seed} | RECIPE | own
    for dataset, own in OWN.items()
    for seed in range(3)
]
TRIALS = [
    {"dataset": "ibsr", "change": name, "seed": seed, "validation": True}
    | RECIPE
    | {"width": 8, "patch": 48, "steps": 1600}
    | change
    for seed in range(3)
    for name, change in CHANGES.items()
]
STUDIES = [
    Study(
        "mri-best",
        "our best segmenter, on unseen subjects of OASIS and IBSR",
        "oasis",
        measure,
        runs=RUNS,
        toy_runs=[RUNS[3] | TOY],
    ),
    Study(
        "mri-choices",
        "that recipe with one thing changed, on validation subjects of IBSR",
        "ibsr",
        measure,
        runs=TRIALS,
        toy_runs=[TRIALS[-1] | TOY],
    ),
]

"""What the X-ray studies share: the paper's protocol, and a row for each model."""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ifkit import datasets, estimates
from ifkit.datasets import Chests, Radiographs
from ifkit.fuzzy.pairs import IFP
from ifkit.studies.machine import start_keras
from ifkit.studies.records import join_numbers

if TYPE_CHECKING:
    import keras

DATASET = "chest_xray"
BAND_MODULES = ["module 1", "module 2", "module 3"]
# The smallest effects of interest. The least gain that the paper claims is 1.6 points
# of accuracy.
SMALLEST_GAIN, SMALLEST_AUC_GAIN = 0.01, 0.005
IMAGES, TOY_IMAGES = 3000, 100
TOY = {"size": 75, "cut": "mixed0", "epochs": 2}


@cache
def load(simulated: bool) -> Chests:
    return datasets.simulated_chests(130, 20) if simulated else datasets.chest_xray()


@cache
def paper_images(simulated: bool) -> tuple[Radiographs, Radiographs]:
    """Return the 3000 images that stand in for the paper's, and the other patients."""
    return load(simulated).training.sample(TOY_IMAGES if simulated else IMAGES)


def start_run(simulated: bool, seed: int) -> str:
    """Start Keras, and return its precision: 32 bits for a toy run on any processor."""
    precision = start_keras(seed)
    import keras

    keras.config.set_dtype_policy("float32" if simulated else precision)
    return keras.config.dtype_policy().name


def weights(simulated: bool) -> str | None:
    """A toy run downloads nothing."""
    return None if simulated else "imagenet"


def with_healthy_repeated(chests: Radiographs, times: int) -> Radiographs:
    """The folder has three ill children for each healthy one, so 3 evens them out."""
    return chests[np.repeat(np.arange(len(chests)), np.where(chests.labels, 1, times))]


def train(
    model: keras.Model,
    training: Radiographs,
    validation: Radiographs,
    healthy_repeats: int,
    **options: Any,
) -> dict[str, pd.DataFrame]:
    """Train a `modular_inception`, and return each module's history by its name."""
    from ifkit import models

    shown = with_healthy_repeated(training, healthy_repeats)
    held_out = validation.images, validation.labels
    history = models.train_modules(
        model, shown.images, shown.labels, held_out, **options
    )
    return {f"module {number}": own for number, own in history.groupby("module")}


def integrated(
    answers: Mapping[str, NDArray], histories: Mapping[str, pd.DataFrame]
) -> NDArray:
    """Merge the modules in `answers`, by the estimates that their training ended on."""
    last = [histories[name][["mu", "nu"]].iloc[-1] for name in answers]
    return estimates.integrate(list(answers.values()), IFP.from_array(last))


def by_model(
    outputs: NDArray, histories: Mapping[str, pd.DataFrame]
) -> dict[str, NDArray]:
    """Name the answers of the modules, and of each way to merge them."""
    modules = dict(zip(histories, outputs, strict=True))
    merged = {
        "integrated": integrated(modules, histories),
        "mean": estimates.integrate(outputs),
        "OR rule": estimates.or_rule(outputs),
    }
    if set(modules) > set(BAND_MODULES):
        bands = {name: modules[name] for name in BAND_MODULES}
        merged["bands alone"] = integrated(bands, histories)
    return modules | merged


def module_cells(
    history: pd.DataFrame, outputs: NDArray, labels: NDArray, patients: NDArray
) -> dict[str, Any]:
    """A module's training, and its chance of each illness for each test image."""
    curves = {
        "training_accuracy_curve": history.accuracy,
        "training_loss_curve": history.loss,
        "accuracy_curve": history.val_accuracy,
        "loss_curve": history.val_loss,
        "outputs": outputs[:, 1:].ravel(),
        "labels": labels,
        "patients": np.unique(patients, return_inverse=True)[1],
    }
    cells = {name: join_numbers(values) for name, values in curves.items()}
    return {"mu": history.mu.iloc[-1], "nu": history.nu.iloc[-1]} | cells


def prefixed(prefix: str, scores: dict[str, float]) -> dict[str, float]:
    return {f"{prefix}_{name}": scores[name] for name in ("accuracy", "auc", "loss")}

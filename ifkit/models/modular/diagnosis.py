"""The modular network's answers as a table, with a pair for each image."""

from collections.abc import Iterable, Sequence

import keras
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ifkit import estimates
from ifkit.models.modular.network import module_outputs


def diagnose(
    model: keras.Model,
    images: Iterable[ArrayLike],
    classes: Sequence[str],
    names: ArrayLike | None = None,
    formula: str = "average",
) -> pd.DataFrame:
    """Return a row for each image, under its name in `names`.

    `answer` is the likeliest of the `classes`, and `p_…` is the integrated chance of
    each. `mu`, `nu` and `pi` are the degrees of "this image is not of class 0", from
    `estimates.image_pairs` on the modules that exist. Modules that are sure and
    contradict each other leave `pi` low, so look at `disagreement` too: the gap between
    the highest and the lowest of them.
    """
    if len(classes) != model.output_shape[-1]:
        raise ValueError(
            f"classes must name the model's {model.output_shape[-1]} classes: "
            f"got {classes}"
        )
    outputs, integration = module_outputs(model, images), model.get_layer("integration")
    present = integration.existence == 1
    outputs = outputs[present]
    chances = estimates.integrate(outputs, integration.estimates[present])
    pairs = estimates.image_pairs(1 - outputs[..., 0], formula)
    columns = {"answer": np.take(classes, chances.argmax(axis=1))}
    columns |= {f"p_{name}": p for name, p in zip(classes, chances.T, strict=True)}
    columns |= {"mu": pairs.mu, "nu": pairs.nu, "pi": pairs.pi}
    columns["disagreement"] = np.ptp(outputs[..., 0], axis=0)
    index = np.arange(len(chances)) if names is None else names
    return pd.DataFrame(columns, pd.Index(index, name="image"))

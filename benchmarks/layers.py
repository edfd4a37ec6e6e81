"""Our layers' training steps beside Keras's own: `python -m benchmarks.layers`."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks.timing import seconds
from ifkit._base.logs import fast_convolutions

fast_convolutions()

import keras  # noqa: E402

from ifkit import MinMax, layers, models  # noqa: E402
from ifkit.fuzzy.formulas import get_formula  # noqa: E402
from ifkit.fuzzy.neurons import has_shortcut  # noqa: E402

WIDTHS, BATCH = (8, 36, 112, 320, 512), 128
# One of each kind: between them, they use every loop and every connective.
COMBINATIONS = [
    ("strongly_pessimistic", "average"),
    ("optimistic", "optimistic"),
    ("strongly_optimistic", "strongly_optimistic"),
    ("strongly_pessimistic", "strongly_optimistic"),
    ("optimistic", "strongly_pessimistic"),
    ("pessimistic", "optimistic"),
    ("pessimistic", "average"),
]
rng = np.random.default_rng(0)


def step_seconds(model: keras.Model, x: Any, y: Any, loss: str, xla: bool) -> float:
    model.compile("adam", loss, jit_compile=xla)
    model.train_on_batch(x, y)
    return seconds(partial(model.train_on_batch, x, y))


def dense_step(layer: keras.Layer, shape: tuple[int, ...]) -> float:
    """Two layers, so that the gradient of a layer's input is needed too."""
    twin = type(layer).from_config(layer.get_config() | {"name": "second"})
    model = keras.Sequential([keras.Input(shape), layer, twin])
    x = rng.uniform(0, 0.5, (BATCH, *shape)).astype(np.float32)
    return step_seconds(model, x, x, "mse", xla=True)


def dense() -> Iterator[dict[str, Any]]:
    for width in WIDTHS:
        plain = dense_step(keras.layers.Dense(2 * width, "sigmoid"), (2 * width,))
        for formulas in COMBINATIONS:
            ours = dense_step(layers.IFDense(width, *formulas), (width, 2))
            factors = has_shortcut(*(get_formula("formula", f).phi for f in formulas))
            row = {"work": " / ".join(formulas), "width": width, "factors": factors}
            yield row | {"seconds": ours, "baseline": plain}


def share(name: str, front: keras.Layer, model: keras.Model, x: Any) -> dict[str, Any]:
    y = np.zeros(model.predict_on_batch(x).shape[:-1], np.int32)
    whole = step_seconds(model, x, y, "sparse_categorical_crossentropy", xla=False)
    # Timed alone, it also pays for a call of its own and for a copy of its result.
    alone = keras.Sequential([front])
    part = seconds(partial(alone.predict_on_batch, x))
    return {"work": name, "seconds": part, "baseline": whole}


def fronts() -> Iterator[dict[str, Any]]:
    fuzzify = layers.Fuzzify(MinMax(0, 1))
    patches = rng.random((8, 72, 72, 1), np.float32)
    yield share("`Fuzzify` in a U-Net", fuzzify, models.unet(4, fuzzify), patches)
    network = models.modular_inception(2, weights=None)
    images = 255 * rng.random((4, 299, 299, 1), np.float32)
    bands = network.get_layer("bands")
    yield share("`IntensityBands` in a frozen Inception", bands, network, images)


if __name__ == "__main__":
    print(json.dumps([*dense(), *fronts()]))

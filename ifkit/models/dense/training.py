"""Back-propagation on the root mean square error."""

import math
from collections.abc import Sequence

import keras
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ifkit._base.fitting import own_generator
from ifkit._base.validation import count, finite, positive
from ifkit.fuzzy.pairs import IFP, require_pairs
from ifkit.layers import rmse
from ifkit.models.training import (
    ROUNDS,
    ProgressBar,
    free_compiled_steps,
    history_table,
    warmup_cosine_decay,
)

type Samples = IFP | ArrayLike


def train(
    model: keras.Model,
    x: Samples,
    y: Samples,
    validation: tuple[Samples, Samples] | None = None,
    steps: int = 12000,
    batch_size: int = 64,
    learning_rate: float = 0.01,
    callbacks: Sequence[keras.callbacks.Callback] = (),
    seed: int | None = None,
) -> pd.DataFrame:
    """Fit a model by Adam on the RMSE, and return the error after each round.

    `x` and `y` are pairs for an `ifdnn` and numbers for an `ordinary_network`,
    of shape (samples, width), or (samples,) for a width of one. The learning rate
    warms up, then falls to zero. `steps` is rounded up to whole rounds, each of
    which sees every sample. With `validation=(x, y)`, the model ends on the round
    that did best there. `callbacks` are Keras's, and each round is an epoch to them.
    `seed` shuffles the samples; without it, `keras.utils.set_random_seed` decides.

    The result is indexed by step, with the columns `loss` and `val_loss`.
    """
    positive("learning_rate", learning_rate)
    inputs, targets = _examples(model, x, y)
    is_two = isinstance(validation, tuple | list) and len(validation) == 2
    if validation is not None and not is_two:
        raise ValueError("validation must be (x, y): the held-out inputs and targets")
    held_out = None if validation is None else _examples(model, *validation)
    one_pass = math.ceil(len(inputs) / count("batch_size", batch_size))
    per_round = max(math.ceil(count("steps", steps) / ROUNDS), one_pass)
    rounds = math.ceil(steps / per_round)
    schedule = warmup_cosine_decay(learning_rate, rounds * per_round)
    model.compile(
        keras.optimizers.Adam(schedule, beta_2=0.99),
        loss=rmse,
        steps_per_execution=per_round,
        jit_compile=keras.backend.backend() != "torch",
    )
    keep_best = keras.callbacks.EarlyStopping(
        patience=rounds, restore_best_weights=True
    )
    bar = ProgressBar("training", rounds)
    # Shuffled, so that the samples which fill up the last batch are not the first few.
    order = own_generator(seed).permutation(len(inputs))
    rows = np.resize(order, per_round * batch_size)
    history = model.fit(
        inputs[rows],
        targets[rows],
        batch_size=batch_size,
        epochs=rounds,
        validation_data=held_out,
        validation_batch_size=4096,
        callbacks=[*callbacks, bar, keep_best] if held_out else [*callbacks, bar],
        verbose=0,
    ).history
    free_compiled_steps(model)
    return history_table(history, per_round)


def as_batch(
    name: str, samples: Samples, shape: tuple[int | None, ...]
) -> NDArray[np.float32]:
    """Return samples as an array of a model's input or output `shape`."""
    if len(shape) == 3:
        require_pairs(**{name: samples})
    elif isinstance(samples, IFP):
        raise TypeError(f"{name} must be plain numbers for this model, got an IFP")
    given = samples if isinstance(samples, IFP) else finite(name, samples)
    width = shape[1]
    fits = given.shape[1:] == (width,) or (given.ndim, width) == (1, 1)
    if not fits or not len(given):
        raise ValueError(
            f"{name} must have shape (samples, {width}), with a sample or more: "
            f"got {given.shape}"
        )
    array = given.to_array() if isinstance(given, IFP) else given
    return array.astype(np.float32).reshape(len(given), *shape[1:])


def require_widths(widths: Sequence[int]) -> list[int]:
    """Return the sizes of a network's input and layers."""
    if np.ndim(widths) != 1 or len(widths) < 2:
        raise ValueError(
            f"widths must list the inputs and a layer or more, got {widths}"
        )
    return [count(f"widths[{i}]", width) for i, width in enumerate(widths)]


def _examples(
    model: keras.Model, x: Samples, y: Samples
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    inputs, targets = (
        as_batch("x", x, model.input_shape),
        as_batch("y", y, model.output_shape),
    )
    if len(inputs) != len(targets):
        raise ValueError(f"x has {len(inputs)} samples and y has {len(targets)}")
    return inputs, targets

"""Train each module of the modular network by itself, as the paper does."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import keras
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ifkit._base.validation import class_labels, count, finite, positive
from ifkit.fuzzy.pairs import IFP
from ifkit.models.modular.estimate_callback import IFEstimate
from ifkit.models.modular.network import band_of, in_batches, modules, number_of
from ifkit.models.training import free_compiled_steps, warmup_cosine_decay
from ifkit.radiographs import Augmentation, prepare
from ifkit.screening import scores

type Examples = tuple[NDArray, NDArray]

HEAD_RATE, FINE_TUNING_RATE = 0.003, 0.0005


def train_modules(
    model: keras.Model,
    images: Iterable[ArrayLike],
    labels: ArrayLike,
    validation: tuple[Iterable[ArrayLike], ArrayLike],
    epochs: int = 20,
    augmentation: Augmentation = Augmentation(),
    copies: int = 2,
    batch_size: int = 32,
    learning_rate: float | None = None,
    smoothing: float = 0.0,
) -> pd.DataFrame:
    """Train a `modular_inception`, and give its integration the modules' estimates.

    The images may have any size and depth, as for `radiographs.prepare`.
    `validation=(images, labels)`, of other patients, gives the estimates. A frozen
    backbone runs once on each image and on `copies` augmented ones; one that is
    fine-tuned sees a new copy in each epoch. Adam's rate warms up, then falls to
    zero, and `smoothing` is the share of each label that is spread over all classes.
    Seed it with `keras.utils.set_random_seed`.

    The result is indexed by module and epoch. It has the accuracy and loss in
    training and on validation, and the estimate as `mu`, `nu` and `pi`.
    """
    found = modules(model)
    if not isinstance(validation, tuple | list) or len(validation) != 2:
        raise ValueError("validation must be (images, labels), of other patients")
    if copies:
        count("copies", copies)
    count("epochs", epochs), count("batch_size", batch_size)
    finite("smoothing", smoothing, 0, 1)
    x, y = _examples(model, "labels", images, labels)
    held_x, held_y = _examples(model, "the validation labels", *validation)
    options: dict[str, Any] = {"epochs": epochs, "smoothing": smoothing}
    if learning_rate is not None:
        options["rate"] = positive("learning_rate", learning_rate)
    histories = {}
    for module in found:
        band, (body, top) = band_of(model, module), module.layers
        rng = np.random.default_rng(np.random.randint(2**31))  # noqa: NPY002 (Keras seeds it)
        if body.trainable_weights:
            history = _fine_tune(
                module,
                band,
                partial(augmentation, rng=rng),
                rng.permutation,
                (x, y),
                (held_x, held_y),
                batch_size,
                **options,
            )
        else:
            views = (augmentation(x, rng) if n else x for n in range(copies + 1))
            features = np.concatenate([in_batches(body, view, band) for view in views])
            history = fit_head(
                top,
                (features, np.tile(y, copies + 1)),
                (in_batches(body, held_x, band), held_y),
                batch_size,
                **options,
            )
        histories[number_of(module)] = history
    last = np.array([history[["mu", "nu"]].iloc[-1] for history in histories.values()])
    model.get_layer("integration").estimates = IFP.from_array(last)
    return pd.concat(histories, names=["module"])


def fit_head(
    top: keras.Model,
    training: Examples,
    validation: Examples,
    batch_size: int = 32,
    epochs: int = 20,
    rate: float = HEAD_RATE,
    smoothing: float = 0.0,
) -> pd.DataFrame:
    """Train a head on the features of a frozen backbone."""
    steps = math.ceil(len(training[1]) / batch_size)
    # A head's step takes less time than Keras needs to start one.
    with _compiled(top, rate, steps * epochs, smoothing, steps_per_execution=steps):
        history = top.fit(
            *training,
            batch_size,
            epochs,
            validation_data=validation,
            validation_batch_size=4096,
            callbacks=[IFEstimate()],
            verbose=0,
        ).history
    return pd.DataFrame(history, pd.RangeIndex(1, epochs + 1, name="epoch"))


def _fine_tune(
    module: keras.Model,
    band: Callable[[NDArray], NDArray],
    augment: Callable[[NDArray], NDArray],
    shuffle: Callable[[int], NDArray],
    training: Examples,
    validation: Examples,
    batch_size: int,
    epochs: int,
    rate: float = FINE_TUNING_RATE,
    smoothing: float = 0.0,
) -> pd.DataFrame:
    """Step by step, since `fit` on a generator would leave the processor idle."""
    (x, y), (held_x, held_y) = training, validation
    size, estimate, history = min(batch_size, len(y)), IFEstimate(), []
    steps = len(y) // size
    with _compiled(module, rate, steps * epochs, smoothing):
        for epoch in range(epochs):
            batches = shuffle(len(y))[: steps * size].reshape(steps, size)
            each_step = pd.DataFrame(
                module.train_on_batch(band(augment(x[rows])), y[rows], return_dict=True)
                for rows in batches
            )
            found = scores(held_y, in_batches(module, held_x, band))
            logs = each_step.astype(float).mean().to_dict()
            logs |= {f"val_{name}": found[name] for name in ("accuracy", "loss")}
            estimate.on_epoch_end(epoch, logs)
            history.append(logs)
    return pd.DataFrame(history, pd.RangeIndex(1, epochs + 1, name="epoch"))


@contextmanager
def _compiled(
    network: keras.Model, rate: float, steps: int, smoothing: float, **options: Any
) -> Iterator[None]:
    def loss(labels: Any, probabilities: Any) -> Any:
        classes = probabilities.shape[-1]
        targets = keras.ops.one_hot(keras.ops.cast(labels, "int32"), classes)
        return keras.losses.categorical_crossentropy(
            targets, probabilities, label_smoothing=smoothing
        )

    accuracy = keras.metrics.SparseCategoricalAccuracy("accuracy")
    optimizer = keras.optimizers.Adam(warmup_cosine_decay(rate, steps))
    network.compile(optimizer, loss, metrics=[accuracy], **options)
    yield
    free_compiled_steps(network)
    # A compiled module would be saved with its optimiser, at three times the size.
    network.optimizer, network.compiled = None, False


def _examples(
    model: keras.Model, name: str, images: Iterable[ArrayLike], labels: ArrayLike
) -> Examples:
    classes = class_labels(name, labels, model.output_shape[-1])
    stack = prepare(images, model.input_shape[1])
    if classes.shape != stack.shape[:1]:
        raise ValueError(
            f"{name} must have shape ({len(stack)},), one for each image: "
            f"got {classes.shape}"
        )
    return stack, classes.astype(np.int32)

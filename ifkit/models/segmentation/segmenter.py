"""Train a U-Net on patches, and run it on whole slices."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import keras
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ifkit._base.validation import class_labels, count, positive
from ifkit.fuzzy.membership import Membership, MinMax
from ifkit.layers import Fuzzify, HesitantLoss, SegmentationLoss
from ifkit.models.segmentation.patches import Patches, Stack
from ifkit.models.training import (
    ROUNDS,
    free_compiled_steps,
    history_table,
    warmup_cosine_decay,
)
from ifkit.volumes import View, bounding_box

type Stacks = NDArray | Sequence[Any]
type Augment = Callable[[NDArray, np.random.Generator], NDArray]

PIXELS_PER_CALL = 1 << 17
VALIDATION_BATCHES = 12
PLATEAU_ROUND, PLATEAU_GAIN = 400, 0.001


def train_segmenter(
    model: keras.Model,
    images: Stacks,
    labels: Stacks,
    validation: tuple[Stacks, Stacks] | None = None,
    steps: int = 1600,
    patch: int = 48,
    batch_size: int = 8,
    learning_rate: float = 0.003,
    loss: keras.Loss | None = None,
    augment: Augment | None = None,
    plateau: bool = False,
) -> pd.DataFrame:
    """Fit a U-Net by Adam on random patches, and return the loss after each round.

    `images` is (slices, height, width), with channels last if there are several,
    and `labels` is (slices, height, width); or each is a list of such stacks.
    Scale the images first, as `volumes.scale_slices` does. The loss is
    cross-entropy, or `HesitantLoss` for a network that answers in pairs.
    `augment(patches, rng)` may change each batch's values, but must move no pixel.

    The learning rate warms up, then falls to zero at `steps`. With `plateau`,
    `validation=(images, labels)` steers it instead: it drops to 0.3 of itself
    after two rounds of 400 steps that gain under 0.001, and after five such rounds
    training stops, on the best one. Seed it with `keras.utils.set_random_seed`.
    """
    positive("learning_rate", learning_rate)
    count("batch_size", batch_size)
    if plateau and validation is None:
        raise ValueError("plateau=True needs validation=(images, labels)")
    rng = np.random.default_rng(np.random.randint(2**31))  # noqa: NPY002 (Keras seeds it)
    patches = _patches(model, images, labels, patch, rng)
    per_round = math.ceil(count("steps", steps) / ROUNDS)
    per_round = min(PLATEAU_ROUND, steps) if plateau else per_round
    rounds = math.ceil(steps / per_round)
    rate = (
        learning_rate
        if plateau
        else warmup_cosine_decay(learning_rate, rounds * per_round)
    )
    loss = loss or (HesitantLoss() if answers_in_pairs(model) else SegmentationLoss())
    if isinstance(loss, HesitantLoss) != answers_in_pairs(model):
        raise ValueError("HesitantLoss and a network with pairs=True need each other")
    heads = len(model.outputs)
    model.compile(
        keras.optimizers.Adam(rate, beta_2=0.99),
        loss=loss if heads == 1 else [loss] * heads,
    )

    def for_each_head(x: NDArray, y: NDArray) -> tuple[NDArray, Any]:
        return x, y if heads == 1 else (y,) * heads

    def draw(_step: int) -> tuple[NDArray, Any]:
        x, y = patches.draw(batch_size)
        return for_each_head(augment(x, rng) if augment else x, y)

    held_out = []
    if validation is not None:
        fixed = _patches(model, *validation, patch, np.random.default_rng(0))
        held_out = [for_each_head(*fixed.draw(32)) for _ in range(VALIDATION_BATCHES)]
    # `fit` on a generator would idle between rounds for a third of the time.
    callbacks = keras.callbacks.CallbackList(
        _plateau_callbacks() if plateau else [], add_history=True, model=model
    )
    model.stop_training = False
    callbacks.on_train_begin()
    for index in range(rounds):
        logs = {"loss": _mean_loss(model.train_on_batch, map(draw, range(per_round)))}
        if held_out:
            logs["val_loss"] = _mean_loss(model.test_on_batch, held_out)
        callbacks.on_epoch_end(index, logs)
        if model.stop_training:
            break
    callbacks.on_train_end()
    free_compiled_steps(model)
    return history_table(model.history.history, per_round)


def segment(
    model: keras.Model, images: ArrayLike | View, skip_empty: bool = False
) -> NDArray:
    """Return probabilities (slices, height, width, classes) for a stack of slices.

    `argmax(axis=-1)` gives the labels. A network that answers in pairs adds a last
    axis for μ and ν. `skip_empty` saves time on a head in an empty frame: what is
    over 8 pixels outside the box around all non-zero pixels is called class 0.
    """
    stack = _stack("images", images, model)[:, :, :]
    box = bounding_box(stack, [0, 8, 8]) if skip_empty else np.s_[:, :, :]
    inside = stack[box]
    answer = all_background(model, stack.shape[:3])
    size = max(PIXELS_PER_CALL // math.prod(inside.shape[1:3]), 1)
    for start in range(0, len(inside), size):
        batch = inside[start : start + size].astype(np.float32)
        heads = keras.tree.flatten(model.predict_on_batch(batch))
        answer[box][start : start + size] = sum(heads) / len(heads)
    return answer


def all_background(model: keras.Model, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """Return the model's kind of answer for voxels that are surely class 0."""
    answer = np.zeros(shape + model.outputs[0].shape[3:], np.float32)
    if answers_in_pairs(model):
        answer[..., 0, 0] = answer[..., 1:, 1] = 1
    else:
        answer[..., 0] = 1
    return answer


def answers_in_pairs(model: keras.Model) -> bool:
    return len(model.outputs[0].shape) == 5


def _patches(
    model: keras.Model, images: Stacks, labels: Stacks, size: int, rng: Any
) -> Patches:
    if not len(images) or len(images) != len(labels):
        raise ValueError(f"got {len(images)} images and {len(labels)} sets of labels")
    if np.ndim(labels[0]) > 2 and np.shape(labels[0])[-1] == 1:
        raise ValueError("labels take no channel axis: pass labels[..., 0]")
    if np.ndim(labels[0]) != 3:
        images, labels = [images], [labels]
    stacks = [_stack("images", stack, model) for stack in images]
    truths = [class_labels("labels", y, model.outputs[0].shape[3]) for y in labels]
    for stack, truth in zip(stacks, truths, strict=True):
        if stack.shape[:3] != truth.shape:
            raise ValueError(
                f"images of shape {stack.shape[:3]} have labels of shape {truth.shape}"
            )
    patches = Patches(stacks, truths, count("patch", size), rng)
    crops = any(truth.shape[1:] != tuple(patches.size) for truth in truths)
    if crops and _membership(model) == MinMax():
        raise ValueError(
            "MinMax() would scale each patch by its own range, and whole slices by "
            "another: scale the slices first and use Fuzzify(MinMax(0, 1))"
        )
    return patches


def _stack(name: str, images: Any, model: keras.Model) -> Stack:
    stack = images if isinstance(images, View) else np.asarray(images)
    if isinstance(stack, np.ndarray):
        if not stack.size or not np.isfinite([stack.min(), stack.max()]).all():
            raise ValueError(f"{name} must hold finite numbers, and at least one")
        _refuse_unscaled(name, stack, _membership(model))
        stack = stack[..., None] if stack.ndim == 3 else stack
    channels = model.input_shape[-1]
    # A width of 1 is the channel axis of a single slice.
    if len(stack.shape) != 4 or stack.shape[-1] != channels or stack.shape[2] == 1:
        raise ValueError(
            f"{name} must have shape (slices, height, width, {channels}), got "
            f"{np.shape(images)}: one slice goes in as image[None]"
        )
    return stack


def _membership(model: keras.Model) -> Membership | None:
    fronts = (layer for layer in model.layers if isinstance(layer, Fuzzify))
    return next((layer.membership for layer in fronts), None)


def _refuse_unscaled(name: str, stack: NDArray, membership: Membership | None) -> None:
    if not isinstance(membership, MinMax) or membership == MinMax():
        return
    cut_off = np.sum(
        (stack < membership.low) | (stack > membership.high), where=stack != 0
    )
    if cut_off > np.count_nonzero(stack) / 4:
        raise ValueError(
            f"{name} run from {stack.min():g} to {stack.max():g}, so {membership} "
            "would give many pixels the same μ: scale them with volumes.scale_slices"
        )


def _mean_loss(step: Callable[..., Any], batches: Iterable[tuple[Any, Any]]) -> float:
    return float(np.mean([step(*batch, return_dict=True)["loss"] for batch in batches]))


def _plateau_callbacks() -> list[keras.callbacks.Callback]:
    return [
        keras.callbacks.ReduceLROnPlateau(
            factor=0.3, patience=2, min_delta=PLATEAU_GAIN
        ),
        keras.callbacks.EarlyStopping(
            min_delta=PLATEAU_GAIN, patience=5, restore_best_weights=True
        ),
    ]

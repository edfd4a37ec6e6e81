"""What `seeds.one_seed` does, for many seeds in one JAX computation.

One small U-Net leaves a GPU nearly idle. So the weights of all the seeds are stacked,
and `jax.vmap` steps them together. Each seed starts from the weights that it would
have alone, and sees the same patches.
"""

import math
import os
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

import jax
import jax.numpy as jnp
import keras
import numpy as np
from numpy.typing import NDArray

from ifkit import models
from ifkit.layers import SegmentationLoss
from ifkit.models.segmentation.patches import Patches
from ifkit.models.training import ROUNDS, warmup_cosine_decay
from ifkit.studies.mri import common
from ifkit.studies.mri.common import CLASSES
from ifkit.studies.mri.seeds import Design, Slices, Tally

type Body = tuple[str, int, int, int]  # network, width, depth and input channels

STEPS_PER_CALL = 20
SLICES_PER_CALL = 32
# Convolutions of fewer channels than this are done as matrix products.
MATMUL_BELOW = int(os.environ.get("IFKIT_MATMUL_BELOW", "0"))


def all_at_once(
    slices: Slices,
    design: Design,
    seeds: range,
    steps: int,
    patch: int,
    batch_size: int,
    learning_rate: float,
) -> list[Tally]:
    """Train a network from each seed, and score it on whole slices."""
    # The front has no weights, so one compiled body serves every kind of input.
    front = common.front(design.code, design.parameter)
    body = (design.network, design.width, design.depth, 1 if front is None else 3)
    images, labels = _on_device(slices)
    images = images[..., None] if front is None else jax.jit(front)(images[..., None])

    per_round = math.ceil(steps / ROUNDS)
    steps = math.ceil(steps / per_round) * per_round
    drawn = [corners(slices, seed, steps, batch_size, patch) for seed in seeds]
    by_step = np.stack(drawn, axis=1)
    train, moments = _trainer(body, learning_rate, steps)
    starts = [(first_weights(body, seed), moments) for seed in seeds]
    state = jax.tree.map(lambda *each: jnp.asarray(np.stack(each)), *starts)
    for start in range(0, steps, STEPS_PER_CALL):
        places = by_step[start : start + STEPS_PER_CALL]
        state = train(state, *_cut(images, labels, places, patch))

    count, tallies = _counter(body), []
    for index, seed in enumerate(seeds):
        weights, (_, scored) = _one_of(state[0], index), slices.split(seed)
        # The last batch is filled up with repeats, or its shape would be compiled too.
        batches = math.ceil(len(scored) / SLICES_PER_CALL)
        found = [
            count(weights, *_one_of((images, labels), places))
            for places in np.resize(scored, (batches, SLICES_PER_CALL))
        ]
        both = zip(*jax.device_get(found), strict=True)
        tallies.append(Tally(*(np.concatenate(x)[: len(scored)] for x in both)))
    return tallies


class _Corner:
    """Stands in for a stack of images, and answers a cut with where it begins."""

    def __init__(self, places: NDArray) -> None:
        self.places, self.shape = places, places.shape

    def __getitem__(self, box: tuple[slice, ...], /) -> NDArray:
        return np.array([[self.places[box[0].start], box[1].start, box[2].start]])


@lru_cache(maxsize=256)
def corners(slices: Slices, seed: int, steps: int, size: int, patch: int) -> NDArray:
    """Return the slice, top and left of each patch in each of a seed's batches."""
    rng = np.random.default_rng(np.random.RandomState(seed).randint(2**31))
    kept, _ = slices.split(seed)
    labels = [slices.labels[own] for own in kept]
    patches = Patches(list(map(_Corner, kept)), labels, patch, rng)
    return np.array([patches.draw(size)[0] for _ in range(steps)], np.int32)


@lru_cache(maxsize=256)
def first_weights(body: Body, seed: int) -> list[NDArray]:
    keras.utils.set_random_seed(seed)
    return _build(body).get_weights()


def _build(body: Body) -> keras.Model:
    network, width, depth, channels = body
    model = getattr(models, network)(CLASSES, None, width, depth, channels)
    if MATMUL_BELOW:
        for layer in model.layers:
            if isinstance(layer, keras.layers.Conv2DTranspose):
                layer.call = partial(_rise_by_matmul, layer)
            elif isinstance(layer, keras.layers.Conv2D) and (
                layer.kernel_size == (1, 1) or layer.kernel.shape[2] < MATMUL_BELOW
            ):
                layer.convolution_op = _convolve_by_matmul
    return model


def _convolve_by_matmul(x: Any, kernel: Any) -> Any:
    size, (height, width) = kernel.shape[0], x.shape[1:3]
    padded = jnp.pad(x, [(0, 0), *[(size // 2, size // 2)] * 2, (0, 0)])
    shifts = [
        padded[:, i : i + height, j : j + width] for i, j in np.ndindex(size, size)
    ]
    return jnp.concatenate(shifts, -1) @ kernel.value.reshape(-1, kernel.shape[-1])


def _rise_by_matmul(layer: keras.Layer, x: Any) -> Any:
    blocks = jnp.einsum("bhwc,ijkc->bhiwjk", x, layer.kernel.value)
    batch, height, width, _ = x.shape
    return blocks.reshape(batch, 2 * height, 2 * width, -1) + layer.bias.value


@lru_cache(maxsize=1)
def _on_device(slices: Slices) -> tuple[jax.Array, ...]:
    return tuple(map(jnp.asarray, (slices.images, slices.labels)))


@jax.jit
def _one_of(stacked: Any, index: Any) -> Any:
    return jax.tree.map(lambda x: x[index], stacked)


@partial(jax.jit, static_argnums=3)
def _cut(images: Any, labels: Any, places: Any, patch: int) -> tuple[Any, Any]:
    index, top, left = (places[..., axis, None, None] for axis in range(3))
    box = index, top + jnp.arange(patch)[:, None], left + jnp.arange(patch)
    return images[box], labels[box]


@cache
def _trainer(body: Body, peak: float, steps: int) -> tuple[Callable[..., Any], Any]:
    """Return a function that takes several steps of all seeds, and Adam's start."""
    model, loss = _build(body), SegmentationLoss()
    adam = keras.optimizers.Adam(warmup_cosine_decay(peak, steps), beta_2=0.99)
    adam.build(model.trainable_variables)

    def error(weights: Any, images: Any, labels: Any) -> Any:
        return loss(labels, model.stateless_call(weights, [], images)[0])

    def step(state: Any, batch: Any) -> tuple[Any, None]:
        weights, moments = state
        gradients = jax.grad(error)(weights, *batch)
        return adam.stateless_apply(moments, gradients, weights), None

    def train(state: Any, *batches: Any) -> Any:
        return jax.lax.scan(jax.vmap(step), state, batches)[0]

    return jax.jit(train), [variable.numpy() for variable in adam.variables]


@cache
def _counter(body: Body) -> Callable[..., Any]:
    model = _build(body)

    def count(weights: Any, images: Any, labels: Any) -> tuple[Any, Any]:
        shares, _ = model.stateless_call(weights, [], images)
        cells = labels * CLASSES + shares.argmax(axis=-1)
        hits = cells[:, None] == jnp.arange(CLASSES**2)[:, None, None]
        of_truth = (jax.nn.one_hot(labels, CLASSES) * shares).sum(axis=-1)
        counts = hits.sum(axis=(2, 3)).reshape(-1, CLASSES, CLASSES)
        return counts, of_truth.mean(axis=(1, 2))

    return jax.jit(count)

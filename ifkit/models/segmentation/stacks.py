"""Check the stacks of slices that a segmenter is given."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from ifkit._base.validation import class_labels, count
from ifkit.fuzzy.membership import Membership, MinMax
from ifkit.layers import Fuzzify
from ifkit.models.segmentation.cards import count_classes
from ifkit.models.segmentation.patches import Patches, Stack
from ifkit.volumes.grids import unmasked
from ifkit.volumes.views import View

type Stacks = NDArray | Sequence[Any]


def labelled_patches(
    model: keras.Model,
    images: Stacks,
    labels: Stacks,
    size: int,
    rng: np.random.Generator,
) -> Patches:
    """Return a source of patches from one labelled stack, or from a list of them."""
    if not len(images) or len(images) != len(labels):
        raise ValueError(f"got {len(images)} images and {len(labels)} sets of labels")
    if np.ndim(labels[0]) > 2 and np.shape(labels[0])[-1] == 1:
        raise ValueError("labels take no channel axis: pass labels[..., 0]")
    if np.ndim(labels[0]) != 3:
        images, labels = [images], [labels]
    stacks = [as_stack(stack, model) for stack in images]
    truths = [class_labels("labels", y, count_classes(model)) for y in labels]
    for stack, truth in zip(stacks, truths, strict=True):
        if stack.shape[:3] != truth.shape:
            raise ValueError(
                f"images of shape {stack.shape[:3]} have labels of shape {truth.shape}"
            )
    patches = Patches(stacks, truths, count("patch", size), rng)
    crops = any(truth.shape[1:] != tuple(patches.size) for truth in truths)
    if crops and MinMax() in _memberships(model):
        raise ValueError(
            "MinMax() would scale each patch by its own range, and whole slices by "
            "another: scale the slices first and use Fuzzify(MinMax(0, 1))"
        )
    return patches


def as_stack(images: Any, model: keras.Model) -> Stack:
    """Return images as (slices, height, width, channels), if the model takes them."""
    stack = images if isinstance(images, View) else unmasked("images", images)
    if isinstance(stack, np.ndarray):
        if not stack.size or not np.isfinite([stack.min(), stack.max()]).all():
            raise ValueError("images must hold finite numbers, and at least one")
        stack = stack[..., None] if stack.ndim == 3 else stack
    channels = model.input_shape[-1]
    # A width of 1 is the channel axis of a single slice.
    if len(stack.shape) != 4 or stack.shape[-1] != channels or stack.shape[2] == 1:
        raise ValueError(
            f"images must have shape (slices, height, width, {channels}), got "
            f"{np.shape(images)}: one slice goes in as image[None]"
        )
    if isinstance(stack, np.ndarray):
        for channel, membership in enumerate(_memberships(model)[:channels]):
            _refuse_unscaled(stack[..., channel], membership)
    return stack


def _memberships(model: keras.Model) -> list[Membership]:
    """Return the membership of each channel, if the model fuzzifies its input."""
    front = next((layer for layer in model.layers if isinstance(layer, Fuzzify)), None)
    if front is None:
        return []
    given = front.membership
    return (
        list(given) if isinstance(given, Sequence) else [given] * model.input_shape[-1]
    )


def _refuse_unscaled(stack: NDArray, membership: Membership) -> None:
    if not isinstance(membership, MinMax) or membership == MinMax():
        return
    cut_off = np.sum(
        (stack < membership.low) | (stack > membership.high), where=stack != 0
    )
    if cut_off > np.count_nonzero(stack) / 4:
        raise ValueError(
            f"images run from {stack.min():g} to {stack.max():g}, so {membership} "
            "would give many pixels the same μ: scale them with volumes.scale_slices"
        )


def views_of(model: keras.Model, volume: NDArray, axes: Sequence[int]) -> list[View]:
    """Return a volume as the model sees it along each axis, plain and mirrored."""
    reach, odd = divmod(model.input_shape[-1] - 4, 2)
    if reach < 0 or odd:
        raise ValueError(
            "the model must take a slice, its neighbours and three coordinates: "
            f"4, 6, 8... channels, not {model.input_shape[-1]}"
        )
    if not len(axes) or not set(axes) <= {0, 1, 2}:
        raise ValueError(f"axes must list some of 0, 1 and 2, got {axes}")
    return [View(volume, axis, reach, flip) for axis in axes for flip in (False, True)]

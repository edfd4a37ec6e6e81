"""Prepare MRI volumes for a network that sees one slice at a time.

A volume here is (slices, height, width), and its height runs from ear to ear.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ifkit._base.validation import finite
from ifkit.fuzzy.membership import MinMax

EMPTY = -2.0  # what `standardize` makes of a zero
EAR_TO_EAR = 1


def as_axial(voxels: NDArray) -> NDArray:
    """Turn the voxels of `io.read_volume` into axial slices."""
    return np.moveaxis(voxels, 2, 0)


def from_axial(slices: NDArray) -> NDArray:
    """Undo `as_axial`, for `io.write_volume`."""
    return np.moveaxis(slices, 0, 2)


def bounding_box(mask: NDArray, margin: Sequence[int]) -> tuple[slice, ...]:
    """Return the box around all that is not zero, with a margin along each axis.

    >>> bounding_box(np.array([0, 0, 0, 7, 7, 0]), [1])
    (slice(2, 6, None),)
    """
    box = []
    for axis, extra in enumerate(margin):
        others = tuple(a for a in range(mask.ndim) if a != axis)
        filled = np.flatnonzero(mask.any(axis=others)).tolist()
        size = mask.shape[axis]
        first, last = (filled[0], filled[-1]) if filled else (0, size)
        box.append(slice(max(first - extra, 0), min(last + extra + 1, size)))
    return tuple(box)


def scale_slices(volume: ArrayLike) -> NDArray[np.float32]:
    """Scale each slice to [0, 1] by its own darkest and brightest pixel.

    >>> scale_slices([[[0, 5]], [[2, 3]]]).tolist()
    [[[0.0, 1.0]], [[0.0, 1.0]]]
    """
    return MinMax().each_image(_volume(volume)).astype(np.float32)


def level_slices(volume: ArrayLike) -> NDArray[np.float32]:
    """Undo a scaling of each slice by itself, as in the OASIS pictures.

    Neighbouring slices show nearly the same anatomy, so the typical ratio of their
    bright pixels is the ratio of their scales.

    >>> level_slices([[[4, 8]], [[2, 4]]]).tolist()
    [[[4.0, 8.0]], [[4.0, 8.0]]]
    """
    slices = _volume(volume).astype(np.float32)
    for before, this in pairwise(slices):
        bright = (before > before.mean()) & (this > this.mean())
        if bright.any():
            ratios = before[bright] / this[bright]
            # The median of whole grey values sticks at 1; this mean does not.
            low, high = np.quantile(ratios, [0.2, 0.8])
            this *= np.clip(ratios, low, high).mean()
    return slices


def standardize(volume: ArrayLike, from_black: bool = False) -> NDArray[np.float32]:
    """Move a T1 scan's median to 0 and its 90th percentile to 0.5, within ±2.

    So neither the scanner's scale nor a few bright voxels matter. Zeros lie outside
    the head: they are left out of the percentiles, and become −2. Where the share
    of CSF varies widely, as among old and young, so does the median: `from_black`
    moves the darkest grey to −1 instead.
    """
    voxels = _volume(volume)
    head = np.sort(voxels[voxels != 0]) if voxels.any() else np.zeros(1)
    # Means around each percentile, since whole grey values make coarse steps.
    middle, bright = (
        head[int(low * len(head)) : int(high * len(head)) + 1].mean()
        for low, high in ((0.4, 0.6), (0.85, 0.95))
    )
    if np.isclose(bright, middle, atol=0):
        raise ValueError("the volume has no contrast: its non-zero voxels are alike")
    zero = bright / 1.5 if from_black else middle
    scaled = np.clip((voxels - zero) / (2 * (bright - zero)), EMPTY + 0.25, -EMPTY)
    return np.where(voxels == 0, EMPTY, scaled).astype(np.float32)


def prepare_oasis(image: ArrayLike, outline: ArrayLike) -> NDArray[np.float32]:
    """Level a scan's slices, empty all outside the brain's `outline`, and standardize.

    `Brains.outline` gives the outline of OASIS.
    """
    levelled, inside = level_slices(image), np.asarray(outline, bool)
    if inside.shape != levelled.shape:
        raise ValueError(
            f"the image is {levelled.shape} and the outline {inside.shape}"
        )
    # A black voxel in the brain is CSF, and must not pass for empty.
    lifted = np.maximum(levelled, levelled.max() / 1000)
    return standardize(np.where(inside, lifted, 0), from_black=True)


def require_standard(volume: ArrayLike) -> NDArray[np.float32]:
    """Return a volume that `standardize` may have made, and refuse any other."""
    voxels = np.asarray(volume, np.float32)
    if voxels.ndim != 3 or not EMPTY <= voxels.min() < 0 < voxels.max() <= -EMPTY:
        raise ValueError(
            "a volume must be (slices, height, width), as volumes.standardize gives it"
        )
    return voxels


@dataclass(frozen=True)
class View:
    """A volume as slices along one `axis`, with context as channels.

    The channels are the slice with `reach` neighbours on each side, then the three
    coordinates of each pixel. They are made when a box is cut: `view[:, :, :]`.

    >>> View(np.zeros((4, 5, 6)), axis=2, reach=1)[:2, :, :].shape
    (2, 4, 5, 6)
    """

    volume: NDArray
    axis: int = 0
    reach: int = 2
    mirrored: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        return (*self.turn(self.volume).shape, 2 * self.reach + 4)

    def turn(self, array: NDArray) -> NDArray:
        """Look at another array of the volume's shape in the same way; no copy."""
        array = np.flip(array, EAR_TO_EAR) if self.mirrored else array
        return np.moveaxis(array, self.axis, 0)

    def __getitem__(self, box: tuple[slice, slice, slice]) -> NDArray[np.float32]:
        slices = self.turn(self.volume)
        chosen = np.arange(len(slices))[box[0], None]
        near = np.clip(
            chosen + np.arange(-self.reach, self.reach + 1), 0, len(slices) - 1
        )
        grey = np.moveaxis(slices[near, box[1], box[2]], 1, -1)
        sizes = self.volume.shape
        offsets = np.ix_(*((np.arange(n) - (n - 1) / 2) / 64 for n in sizes))
        places = [self.turn(np.broadcast_to(o, sizes))[box][..., None] for o in offsets]
        return np.concatenate([grey, *places], axis=-1, dtype=np.float32)


def _volume(volume: ArrayLike) -> NDArray:
    voxels = finite("volume", volume)
    if voxels.ndim != 3 or not voxels.size:
        raise ValueError(f"volume must be (slices, height, width), got {voxels.shape}")
    return voxels

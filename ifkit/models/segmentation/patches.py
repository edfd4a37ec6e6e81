"""Cut training patches from labelled slices."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ifkit.volumes import bounding_box

BACKGROUND_SHARE = 0.1
CANDIDATES = 200_000  # of patch centres in each stack


class Stack(Protocol):
    """Slices of shape (slices, height, width, channels) that give arrays when cut."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, box: Any, /) -> NDArray: ...


class Patches:
    """Random patches, of which each tissue is at the middle of an equal share.

    Drawn evenly over the image, most would be empty, and few would hold CSF.
    """

    def __init__(
        self,
        images: Sequence[Stack],
        labels: Sequence[NDArray],
        size: int,
        rng: np.random.Generator,
    ) -> None:
        self.images, self.labels, self.rng = images, labels, rng
        self.size = np.min([(size, size), *(s.shape[1:] for s in labels)], axis=0)
        self.centers = [self._centers(stack) for stack in labels]

    def draw(self, n: int) -> tuple[NDArray[np.float32], NDArray]:
        """Return `n` patches and their labels."""
        images, labels = [], []
        for stack in self.rng.integers(len(self.labels), size=n):
            by_class, shares = self.centers[stack]
            places = by_class[self.rng.choice(len(shares), p=shares)]
            index, *center = places[self.rng.integers(len(places))]
            # Off centre by chance, or the middle pixel would give its class away.
            corner = center - self.rng.integers(self.size // 4, self.size * 3 // 4 + 1)
            room = self.labels[stack].shape[1:] - self.size
            top, left = np.clip(corner, 0, room)
            height, width = self.size
            box = np.s_[index : index + 1, top : top + height, left : left + width]
            images.append(self.images[stack][box])
            labels.append(self.labels[stack][box])
        return np.concatenate(images, dtype=np.float32), np.concatenate(labels)

    def _centers(self, labels: NDArray) -> tuple[list[NDArray], NDArray]:
        box = bounding_box(labels, [2, *self.size // 2])
        ends = [side.start for side in box], [side.stop for side in box]
        places = self.rng.integers(*ends, (CANDIDATES, 3), dtype=np.int32)
        found = labels[tuple(places.T)]
        classes = np.unique(found)
        tissue_share = (1 - BACKGROUND_SHARE) / max(len(classes[classes > 0]), 1)
        shares = np.where(classes > 0, tissue_share, BACKGROUND_SHARE)
        return [places[found == label] for label in classes], shares / shares.sum()

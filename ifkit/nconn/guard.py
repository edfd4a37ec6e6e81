"""What keeps a polynomial sane where it has seen no samples."""

from typing import NamedTuple, Self

import numpy as np

from ifkit._base.arrays import Floats
from ifkit._base.scaling import column_ranges, rescale

MARGIN = 0.5  # how far an output may leave the targets' range, as a share of it


class Guard(NamedTuple):
    """Past `low` or `high` an input acts through `slopes`, and outputs are limited."""

    low: Floats
    high: Floats
    slopes: Floats  # (ends, inputs, outputs), of the straight line through the data
    least: Floats
    most: Floats

    @classmethod
    def around(cls, x: Floats, y: Floats) -> Self:
        """Guard the samples x and y, each of shape (ends, samples, columns)."""
        (low, high), (least, most) = column_ranges(x), column_ranges(y)
        centred = rescale(x, low, high - low)
        centred -= centred.mean(axis=1, keepdims=True)
        inverse = np.linalg.pinv(centred.mT @ centred, rtol=1e-10, hermitian=True)
        slopes = rescale(inverse @ (centred.mT @ y), 0, (high - low)[:, None])
        margin = MARGIN * (most - least)
        return cls(low, high, slopes, least - margin, most + margin)

    def inside(self, x: Floats) -> Floats:
        """Return the nearest inputs within the range of the samples."""
        return np.clip(x, self.low, self.high)

    def beyond(self, x: Floats) -> Floats:
        """Return what the line adds to each output, from `inside(x)` on to x."""
        return (x - self.inside(x)) @ self.slopes

    def limit(self, y: Floats) -> Floats:
        """Return the nearest outputs that are allowed."""
        return np.clip(y, self.least, self.most)

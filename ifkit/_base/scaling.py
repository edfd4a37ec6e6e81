"""Scale the columns of a table, or the channels of an image, by their own ranges."""

import numpy as np

from ifkit._base.arrays import Floats, Tensor, namespace


def column_ranges(x: Floats) -> tuple[Floats, Floats]:
    """Return the least and the greatest value of each column, the last axis.

    Gaps (NaN) are left out, and a column of nothing else has NaN for both.
    """
    rows = x.reshape(-1, x.shape[-1])
    return np.fmin.reduce(rows), np.fmax.reduce(rows)


def rescale(x: Tensor, origin: Tensor, unit: Tensor) -> Tensor:
    """Return (x − origin) / unit. A constant column, whose unit is 0, only shifts."""
    xp = namespace(unit)
    return (x - origin) / xp.where(unit > 0, unit, xp.ones_like(unit))

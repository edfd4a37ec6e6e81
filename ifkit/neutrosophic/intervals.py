"""Interval arithmetic: the least and greatest result over whole intervals."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from ifkit._base.arrays import Floats, first_index

type Interval = tuple[Floats, Floats]


def hull(*values: Floats) -> Interval:
    return reduce(np.minimum, values), reduce(np.maximum, values)


def corners(operation: np.ufunc, a: Interval, b: Interval) -> Interval:
    """For an operation that is monotone in each argument, the ends decide."""
    return hull(*(operation(x, y) for x in a for y in b))


def divide(a: Interval, b: Interval) -> Interval:
    refuse(_holds_zero(b), b, "cannot divide by {}, which holds zero")
    return corners(np.divide, a, b)


def power(a: Interval, exponent: Interval) -> Interval:
    k = exponent[0]
    whole = (k == exponent[1]) & (k == np.round(k))
    refuse((a[0] < 0) & ~whole, a, "{} goes below zero, so its power must be whole")
    refuse(_holds_zero(a) & (k < 0), a, "{} holds zero, so it has no negative power")
    # An even power turns at zero.
    return hull(*corners(np.power, a, exponent), np.clip(0, *a) ** exponent[1])


def refuse(bad: np.ndarray, a: Interval, message: str) -> None:
    if bad.any():
        index, place = first_index(bad)
        low, high = (np.broadcast_to(end, bad.shape)[index] for end in a)
        raise ValueError(message.format(f"[{low:g}, {high:g}]{place}"))


def _holds_zero(a: Interval) -> np.ndarray:
    return (a[0] <= 0) & (a[1] >= 0)


def _monotone(function: np.ufunc, a: Interval) -> Interval:
    with np.errstate(invalid="ignore", divide="ignore"):
        start = function(a[0])
    refuse(~np.isfinite(start), a, function.__name__ + " is not finite on all of {}")
    return hull(start, function(a[1]))


def _valley(function: np.ufunc, a: Interval) -> Interval:
    return hull(function(a[0]), function(a[1]), function(np.clip(0, *a)))


def _wave(function: np.ufunc, crest: float, a: Interval) -> Interval:
    def passes(phase: float) -> np.ndarray:
        first, last = ((end - phase) / (2 * np.pi) for end in a)
        return np.ceil(first) <= last

    low, high = hull(function(a[0]), function(a[1]))
    return np.where(passes(crest + np.pi), -1.0, low), np.where(
        passes(crest), 1.0, high
    )


RULES: dict[np.ufunc, Callable[..., Interval]] = {
    **{f: partial(corners, f) for f in (np.add, np.subtract, np.multiply)},
    **{
        f: partial(_monotone, f)
        for f in (np.negative, np.exp, np.log, np.sqrt, np.tanh)
    },
    **{f: partial(_valley, f) for f in (np.absolute, np.square)},
    np.divide: divide,
    np.power: power,
    np.sin: partial(_wave, np.sin, np.pi / 2),
    np.cos: partial(_wave, np.cos, 0),
}

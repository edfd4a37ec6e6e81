"""From what a user passes to arrays of shape (ends of I, samples, columns)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ifkit._base.arrays import Floats
from ifkit._base.scaling import column_ranges, rescale
from ifkit.io.numeric import as_numbers
from ifkit.neutrosophic.numbers import NsN, Range, share_range

type Numbers = NsN | ArrayLike


def as_neutrosophic(named: dict[str, Any], fitted: Range | None = None) -> list[NsN]:
    """Return the values as NsNs with one range of I, which is `fitted` if given."""
    any_shape: dict[str, Any] = {"ensure_2d": False, "ensure_min_samples": 0}
    values = [
        value if isinstance(value, NsN) else as_numbers(name, value, **any_shape)
        for name, value in named.items()
    ]
    anchor = [NsN(0, 0, fitted)] if fitted else []
    return share_range(*values, *anchor)[: len(values)]


def as_table(given: Numbers, x: NsN) -> Any:
    """Return something that shows scikit-learn the number and names of the inputs."""
    columns = x.shape[1] if x.ndim > 1 else 1
    return given if hasattr(given, "columns") else np.empty((0, columns))


def ends(name: str, numbers: NsN) -> Floats:
    """Return the values at both ends of I, of shape (2, samples, columns)."""
    if numbers.ndim > 2 or 0 in numbers.shape[1:]:
        raise ValueError(
            f"{name} must have shape (samples,) or (samples, columns), "
            f"got {numbers.shape}"
        )
    samples, columns = (*numbers.shape, 1, 1)[:2]
    return np.stack(numbers.ends).reshape(2, samples, columns)


def paired_ends(x: NsN, y: NsN) -> tuple[Floats, Floats]:
    """Return the `ends` of inputs and targets, which must match in number."""
    inputs, targets = ends("X", x), ends("y", y)
    if inputs.shape[1] != targets.shape[1] or not inputs.size:
        raise ValueError(
            "X and y need the same number of samples, one or more: "
            f"got {inputs.shape[1]} and {targets.shape[1]}"
        )
    return inputs, targets


def match_ends(x: Floats, y: Floats) -> Floats:
    """Order the bounds of each output as a straight line in x would move it."""
    low, high = column_ranges(x)
    centres = rescale(x.mean(axis=0), low, high - low)
    slopes = np.linalg.lstsq(centres - centres.mean(axis=0), y.mean(axis=0), 1e-9)[0]
    falls = rescale(x[1] - x[0], 0, high - low).mean(axis=0) @ slopes < 0
    rising = np.sort(y, axis=0)
    return np.where(falls, rising[::-1], rising)

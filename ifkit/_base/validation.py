"""Refusals that name the argument at fault."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ifkit._base.arrays import Floats, first_index


def real(name: str, value: ArrayLike) -> Floats:
    """Return `value` as floats, which may share its memory."""
    require_unmasked(name, value)
    try:
        if np.iscomplexobj(value):
            raise TypeError("got complex numbers")
        return np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold real numbers: {error}") from None


def require_unmasked(name: str, value: object) -> None:
    """Refuse masked values, which `np.asarray` would pass on as if they were data."""
    is_list = isinstance(value, list | tuple) and np.ma.MaskedArray in map(type, value)
    if is_list or isinstance(value, np.ma.MaskedArray):
        masked = np.ma.getmaskarray(np.ma.asarray(value))
        if masked.any():
            raise ValueError(
                f"{name} has a masked value{first_index(masked)[1]}: keep the others "
                "with .compressed(), or replace it with .filled(value)"
            )


def finite(
    name: str, value: ArrayLike, low: float = -np.inf, high: float = np.inf
) -> Floats:
    """Return `value` as floats, all finite and in [low, high]."""
    numbers = real(name, value)
    # Two reductions and no mask: a NaN or an infinity shows in one of them.
    if numbers.size and not (
        low <= numbers.min() > -np.inf and high >= numbers.max() < np.inf
    ):
        good = np.isfinite(numbers) & (numbers >= low) & (numbers <= high)
        index, place = first_index(~good)
        if high < np.inf:
            wanted = f"between {low:g} and {high:g}"
        else:
            wanted = f"finite and at least {low:g}" if low > -np.inf else "finite"
        raise ValueError(f"{name} must be {wanted}, got {numbers[index]:g}{place}")
    return numbers


def count(name: str, value: int) -> int:
    """Return `value`, a whole number from 1 up."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"{name} must be a whole number from 1 up, got {value!r}")
    return int(value)


def class_labels(name: str, value: ArrayLike, n_classes: int) -> NDArray[np.integer]:
    """Return `value` as whole numbers from 0 to `n_classes` − 1."""
    require_unmasked(name, value)
    labels = np.asarray(value)
    if labels.dtype.kind not in "iub":
        labels = finite(name, labels)
        if (broken := labels != np.rint(labels)).any():
            index, place = first_index(broken)
            raise ValueError(
                f"{name} must hold class labels, got {labels[index]:g}{place}: "
                "if these are probabilities, take argmax(axis=-1) first"
            )
    if labels.size and not 0 <= labels.min() <= labels.max() < n_classes:
        index, place = first_index((labels < 0) | (labels >= n_classes))
        raise ValueError(
            f"{name} must hold labels from 0 to {n_classes - 1}, "
            f"got {labels[index]:g}{place}"
        )
    return labels.astype(np.min_scalar_type(n_classes), copy=False)


def choose[T](name: str, key: object, options: Mapping[str, T]) -> T:
    """Return the option that `key` names."""
    if not isinstance(key, str) or key not in options:
        known = ", ".join(map(repr, options))
        raise ValueError(f"unknown {name} {key!r}: choose from {known}")
    return options[key]


def require_numbers(parameters: object) -> None:
    """Make each field of a frozen dataclass one finite float, or refuse it."""
    for name, value in vars(parameters).items():
        if isinstance(value, str) or np.ndim(value):
            raise ValueError(f"{name} must be one number, got {value!r}")
        # An 8-bit bound, such as an image's maximum, would wrap around.
        object.__setattr__(parameters, name, float(finite(name, value)))


def finite_together(**arrays: ArrayLike) -> list[Floats]:
    """Return read-only copies of finite arrays, broadcast to one shape."""
    copies = {name: finite(name, value).copy() for name, value in arrays.items()}
    shape = common_shape(**copies)
    return [read_only(copy, shape) for copy in copies.values()]


def read_only(array: Floats, shape: tuple[int, ...]) -> Floats:
    """Lock an array that nobody else holds, and broadcast it to `shape`."""
    if array.shape != shape:
        return np.broadcast_to(array, shape)
    if shape:
        array.flags.writeable = False
    return array[()]


def common_shape(**arrays: Floats) -> tuple[int, ...]:
    """Return the shape to which the arrays broadcast."""
    try:
        return np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = " and ".join(f"{k} of shape {v.shape}" for k, v in arrays.items())
        raise ValueError(f"{shapes} do not broadcast") from None


def positive(name: str, value: float) -> float:
    """Return `value`, one finite number above zero."""
    if isinstance(value, str) or np.ndim(value) or not finite(name, value) > 0:
        raise ValueError(f"{name} must be a number above 0, got {value!r}")
    return float(value)

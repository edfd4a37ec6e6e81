"""What lets one formula serve NumPy arrays and Keras tensors alike."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
# The three Keras backends share no tensor type.
type Tensor = Any


def namespace(x: Tensor) -> Any:
    """Return `keras.ops` for a tensor, and `numpy` for anything else."""
    if isinstance(x, np.ndarray | np.generic | float) or "keras" not in sys.modules:
        return np
    import keras

    symbolic = isinstance(x, keras.KerasTensor | keras.Variable)
    return keras.ops if symbolic or keras.ops.is_tensor(x) else np


def first_index(bad: NDArray[np.bool_]) -> tuple[tuple[int, ...], str]:
    """Return the index of the first true element, and words for it in a message."""
    index = tuple(int(i) for i in np.unravel_index(np.argmax(bad), np.shape(bad)))
    if not index:
        return index, ""
    return index, f" at index {index[0] if len(index) == 1 else index}"


def format_together(
    first: Floats, second: Floats, element: Callable[[float, float], str]
) -> str:
    """Print two arrays of one shape as one, with `element` for each two numbers."""
    # As complex numbers they get NumPy's nesting and its "..." for free.
    packed = np.asarray(first + 1j * second)

    def unpack(both: Any) -> str:
        return element(both.real, both.imag)

    return np.array2string(packed, separator=", ", formatter={"all": unpack})

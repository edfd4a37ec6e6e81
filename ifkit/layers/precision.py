"""The base of the layers that 16 bits would spoil."""

from typing import Any

import keras


class FullPrecisionLayer(keras.layers.Layer):
    """Computes in 32 bits or more under any global policy, unless given a `dtype`.

    In 16 bits, μ + ν rounds to above 1, and neighbouring inputs merge.
    """

    def __init__(self, dtype: Any = None, **kwargs: Any) -> None:
        wide = keras.config.dtype_policy().compute_dtype == "float64"
        super().__init__(dtype=dtype or ("float64" if wide else "float32"), **kwargs)

"""An output layer that may hesitate."""

from typing import Any, Self

import keras
from keras import ops

from ifkit._base.arrays import Tensor, namespace
from ifkit.layers.precision import FullPrecisionLayer


@keras.saving.register_keras_serializable(package="ifkit")
class IFSoftmax(FullPrecisionLayer):
    """Maps logits (..., classes + 1) to each class's membership μ, (..., classes).

    A softmax shares one vote among the classes and a last, undecided choice.
    A class's share is its μ, the other classes' shares are its ν, and so the
    undecided share is the π of every pair. Train it with `HesitantLoss`.

    The μ's alone fix the pairs, and have the shape that Keras's metrics take.
    `IFSoftmax.pairs` adds the ν's. With `as_pairs=True` the layer does that itself,
    to feed a layer that takes pairs, such as `IFDense`.

    >>> import numpy as np
    >>> mu = ops.convert_to_numpy(IFSoftmax()(np.log([[5.0, 3.0, 2.0]])))
    >>> IFSoftmax.pairs(mu).round(3)
    array([[[0.5, 0.3],
            [0.3, 0.5]]], dtype=float32)
    """

    def __init__(self, *, as_pairs: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.as_pairs = as_pairs

    @staticmethod
    def pairs(mu: Tensor) -> Tensor:
        """Return the pairs (..., classes, 2) that belong to the layer's output."""
        xp = namespace(mu)
        nu = xp.maximum(xp.sum(mu, axis=-1, keepdims=True) - mu, 0)
        return xp.stack([mu, nu], axis=-1)

    def call(self, logits: Tensor) -> Tensor:
        mu = ops.softmax(logits)[..., :-1]
        return self.pairs(mu) if self.as_pairs else mu

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        shape = (*input_shape[:-1], input_shape[-1] - 1)
        return (*shape, 2) if self.as_pairs else shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"as_pairs": self.as_pairs}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**{"as_pairs": True} | config)  # format 1 always held pairs

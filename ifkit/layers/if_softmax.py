"""An output layer that may hesitate."""

from typing import Any

import keras
from keras import ops

from ifkit._base.arrays import Tensor
from ifkit.layers.precision import FullPrecisionLayer


@keras.saving.register_keras_serializable(package="ifkit")
class IFSoftmax(FullPrecisionLayer):
    """Maps logits (..., classes + 1) to one pair a class, (..., classes, 2).

    A softmax shares one vote among the classes and a last, undecided choice.
    A class's share is its μ, the other classes' shares are its ν, and so the
    undecided share is the π of every pair. Train it with `HesitantLoss`, and
    give each metric as in `metrics=[PairMetric("accuracy")]`. A bare Keras metric
    takes μ and ν for two classes, so its score would mean nothing.

    >>> import numpy as np
    >>> ops.convert_to_numpy(IFSoftmax()(np.log([[5.0, 3.0, 2.0]]))).round(3)
    array([[[0.5, 0.3],
            [0.3, 0.5]]], dtype=float32)
    """

    def call(self, logits: Tensor) -> Tensor:
        mu = ops.softmax(logits)[..., :-1]
        nu = ops.relu(ops.sum(mu, axis=-1, keepdims=True) - mu)
        return ops.stack([mu, nu], axis=-1)

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return (*input_shape[:-1], input_shape[-1] - 1, 2)

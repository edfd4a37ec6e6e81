"""Keras's metrics, for a network that answers in pairs."""

from typing import Any, Self

import keras
from keras import ops

from ifkit._base.arrays import Tensor


@keras.saving.register_keras_serializable(package="ifkit")
class PairMetric(keras.metrics.Metric):
    """Any Keras metric of class probabilities, on the pairs of `IFSoftmax`.

    The metric sees μ / (1 − π): each class's share of the decided vote. It is an
    instance or a name, where `"accuracy"` is that of whole-number labels.

    >>> accuracy = PairMetric("accuracy")
    >>> float(accuracy([0, 1], [[[0.5, 0.3], [0.3, 0.5]]] * 2))
    0.5
    """

    def __init__(self, metric: Any = "accuracy", **kwargs: Any) -> None:
        if metric == "accuracy":
            metric = keras.metrics.SparseCategoricalAccuracy(name="accuracy")
        metric = keras.metrics.get(metric)
        if not isinstance(metric, keras.metrics.Metric):
            metric = keras.metrics.MeanMetricWrapper(metric, name=metric.__name__)
        super().__init__(**{"name": metric.name} | kwargs)
        self.metric = metric

    def update_state(
        self, y_true: Tensor, y_pred: Tensor, sample_weight: Tensor = None
    ) -> None:
        mu = ops.convert_to_tensor(y_pred)[..., 0]
        shares = ops.divide_no_nan(mu, ops.sum(mu, axis=-1, keepdims=True))
        self.metric.update_state(y_true, shares, sample_weight)

    def result(self) -> Tensor:
        return self.metric.result()

    def reset_state(self) -> None:
        self.metric.reset_state()

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"metric": keras.metrics.serialize(self.metric)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config | {"metric": keras.metrics.deserialize(config["metric"])})

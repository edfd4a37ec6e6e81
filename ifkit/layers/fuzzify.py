"""The layer that turns an image into an IF set."""

from dataclasses import astuple
from typing import Any, Self

import keras
import numpy as np
from keras import ops

from ifkit._base.arrays import Tensor
from ifkit.fuzzy.descriptions import KINDS, describe, from_description
from ifkit.fuzzy.fuzzification import require_instances
from ifkit.fuzzy.membership import (
    Membership,
    MinMax,
)
from ifkit.fuzzy.negation import Negation, Sugeno, Yager, sugeno, yager

# Where a learned λ or α can go. Inside these, float32 keeps the gradients finite.
LEARNED_RANGE = {Sugeno: (1e-4, 1e4), Yager: (0.05, 1.0)}


@keras.saving.register_keras_serializable(package="ifkit")
class Fuzzify(keras.layers.Layer):
    """(μ, ν, π) of each grey value: maps (batch, ..., 1) to (batch, ..., 3).

    `MinMax()` takes its bounds from each image by itself. To train on patches,
    fix them with `MinMax(low, high)`, so that a pixel's μ is the same in any crop.

    With `learn=True`, training moves λ within [0.0001, 10000] or α within
    [0.05, 1], from the value given; `layer.negation` holds the present one.

    >>> keras.ops.convert_to_numpy(Fuzzify()(np.array([[[0], [5], [10]]])))[0, 1]
    array([0.5 , 0.25, 0.25], dtype=float32)
    """

    def __init__(
        self,
        membership: Membership = MinMax(),
        negation: Negation = Sugeno(2.0),
        learn: bool = False,
        **kwargs: Any,
    ) -> None:
        # Under mixed precision, 16 bits would merge neighbouring grey values.
        super().__init__(**{"dtype": "float32"} | kwargs)
        require_instances(membership=membership, negation=negation)
        for function in (membership, negation):
            if type(function) not in KINDS.values():
                raise TypeError(f"Fuzzify takes {', '.join(KINDS)}: got {function!r}")
        self.membership, self._start, self.learn = membership, negation, learn

    @property
    def negation(self) -> Negation:
        """The negation, with its λ or α as learned so far."""
        if not (self.learn and self.built):
            return self._start
        parameter = float(ops.convert_to_numpy(self._parameter()))
        return KINDS[type(self._start).__name__](parameter)

    def build(self, input_shape: tuple[int | None, ...]) -> None:
        if len(input_shape) < 2 or input_shape[-1] != 1:
            raise ValueError(
                f"Fuzzify takes grey values of shape (batch, ..., 1), got "
                f"{input_shape}: add the last axis with images[..., None]"
            )
        if self.membership == MinMax() and len(input_shape) == 2:
            raise ValueError(
                "one number has no range to scale by: use MinMax(low, high)"
            )
        self.input_spec = keras.InputSpec(min_ndim=2, axes={-1: 1})
        if self.learn:
            start = keras.initializers.Constant(self._starting_logit())
            self.logit = self.add_weight((), start, name="logit")

    def call(self, images: Tensor) -> Tensor:
        mu = self.membership.each_image(ops.cast(images, self.compute_dtype))
        if self.learn:
            formula = sugeno if isinstance(self._start, Sugeno) else yager
            nu = formula(mu, self._parameter())
        else:
            nu = self._start(mu)
        return ops.concatenate([mu, nu, ops.relu(1 - mu - nu)], axis=-1)

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return (*input_shape[:-1], 3)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "membership": describe(self.membership),
            "negation": describe(self._start),
            "learn": self.learn,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        roles = "membership", "negation"
        return cls(**config | {role: from_description(config[role]) for role in roles})

    def _parameter(self) -> Tensor:
        """A sigmoid between the logarithms of the two ends: legal for any logit."""
        low, high = self._log_range()
        return ops.exp(high - (high - low) * ops.sigmoid(-self.logit))

    def _starting_logit(self) -> float:
        low, high = self._log_range()
        (start,) = astuple(self._start)  # type: ignore[call-overload]
        share = (np.log(max(start, np.exp(low))) - low) / (high - low)
        share = np.clip(share, 1e-3, 1 - 1e-3)  # at an end it could never move
        return float(np.log(share / (1 - share)))

    def _log_range(self) -> list[float]:
        return np.log(LEARNED_RANGE[type(self._start)]).tolist()

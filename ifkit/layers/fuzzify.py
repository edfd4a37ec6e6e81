"""The layer that turns an image, or a vector of features, into an IF set."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any, Self

import keras
import numpy as np
from keras import ops
from numpy.typing import ArrayLike

from ifkit._base.arrays import Tensor
from ifkit._base.scaling import column_ranges
from ifkit._base.validation import finite
from ifkit.fuzzy.descriptions import KINDS, describe, from_description
from ifkit.fuzzy.fuzzification import require_instances
from ifkit.fuzzy.membership import Membership, MinMax
from ifkit.fuzzy.negation import Negation, Sugeno, Yager
from ifkit.layers.precision import FullPrecisionLayer

# Where a learned λ or α can go. Inside these, float32 keeps the gradients finite.
LEARNED_RANGE = {Sugeno: (1e-4, 1e4), Yager: (0.05, 1.0)}


@keras.saving.register_keras_serializable(package="ifkit")
class Fuzzify(FullPrecisionLayer):
    """Each channel's μ, then each ν, then each π: maps (..., n) to (..., 3n).

    With `pairs=True` it gives (..., n, 2) instead, which `IFDense` takes.

    `membership` serves every channel, or is a list with one for each. `MinMax()`
    takes its bounds from each channel of each image by itself. To train on patches,
    fix them with `MinMax(low, high)`, so that a pixel's μ is the same in any crop.
    For vectors of features, `Fuzzify.from_data` fixes them from the training rows.

    With `learn=True`, training moves λ within [0.0001, 10000] or α within
    [0.05, 1], from the value given; `layer.negation` holds the present one.

    >>> keras.ops.convert_to_numpy(Fuzzify()(np.array([[[0], [5], [10]]])))[0, 1]
    array([0.5 , 0.25, 0.25], dtype=float32)
    """

    def __init__(
        self,
        membership: Membership | Sequence[Membership] = MinMax(),
        negation: Negation = Sugeno(2.0),
        learn: bool = False,
        pairs: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._listed = isinstance(membership, Sequence)
        self._memberships = tuple(np.atleast_1d(np.array(membership, object)))
        for each in self._memberships:
            require_instances(membership=each, negation=negation)
        for function in (*self._memberships, negation):
            if type(function) not in KINDS.values():
                raise TypeError(f"Fuzzify takes {', '.join(KINDS)}: got {function!r}")
        self.membership, self._start = membership, negation
        self.learn, self.pairs = learn, pairs

    @classmethod
    def from_data(cls, x: ArrayLike, **options: Any) -> Self:
        """Scale each channel by its range in `x`, of shape (samples, ..., n).

        >>> Fuzzify.from_data([[20, 1.5], [80, 1.9]], pairs=True).membership[0]
        MinMax(low=20.0, high=80.0)
        """
        data = finite("x", x)
        if data.ndim < 2 or not data.size:
            raise ValueError(f"x must have shape (samples, ..., n), got {data.shape}")
        low, high = column_ranges(data)
        high = np.where(high > low, high, low + np.maximum(1, np.abs(low)))
        return cls(list(map(MinMax, low, high, strict=True)), **options)

    @property
    def negation(self) -> Negation:
        """The negation, with its λ or α as learned so far."""
        if not (self.learn and self.built):
            return self._start
        parameter = float(ops.convert_to_numpy(self._parameter()))
        return KINDS[type(self._start).__name__](parameter)

    def build(self, input_shape: tuple[int | None, ...]) -> None:
        rank, channels = len(input_shape), input_shape[-1]
        unbounded = MinMax() in self._memberships
        if rank == 2 and unbounded:
            raise ValueError(
                "a feature by itself has no range to scale by: use MinMax(low, high), "
                "or Fuzzify.from_data(x)"
            )
        # Grey images without their last axis would be scaled column by column.
        may_be_grey = rank == 3 and channels != 1 and unbounded and not self._listed
        miscounted = self._listed and channels != len(self._memberships)
        if rank < 2 or not channels or may_be_grey or miscounted:
            raise ValueError(
                f"Fuzzify got the shape {input_shape}, whose last axis must be the "
                "channels: for grey images add the last axis with images[..., None], "
                "and otherwise give a list of one membership for each channel"
            )
        self.input_spec = keras.InputSpec(min_ndim=2, axes={-1: channels})
        if self.learn:
            start = keras.initializers.Constant(self._starting_logit())
            self.logit = self.add_weight((), start, name="logit")

    def call(self, images: Tensor) -> Tensor:
        mu = self._degrees(ops.cast(images, self.compute_dtype))
        if self.learn:
            nu = self._start.formula(mu, self._parameter())
        else:
            nu = self._start(mu)
        if self.pairs:
            return ops.stack([mu, nu], axis=-1)
        return ops.concatenate([mu, nu, ops.relu(1 - mu - nu)], axis=-1)

    def compute_output_shape(self, input_shape: tuple[Any, ...]) -> tuple[Any, ...]:
        *leading, channels = input_shape
        return (*leading, channels, 2) if self.pairs else (*leading, 3 * channels)

    def get_config(self) -> dict[str, Any]:
        memberships = list(map(describe, self._memberships))
        return super().get_config() | {
            "membership": memberships if self._listed else memberships[0],
            "negation": describe(self._start),
            "learn": self.learn,
            "pairs": self.pairs,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        saved = config["membership"]
        functions = {
            "membership": from_description(saved)
            if isinstance(saved, dict)
            else list(map(from_description, saved)),
            "negation": from_description(config["negation"]),
        }
        return cls(**config | functions)

    def _degrees(self, x: Tensor) -> Tensor:
        first, channels = self._memberships[0], x.shape[-1]
        if channels == 1 or not (self._listed or first == MinMax()):
            return first.each_image(x)
        each = zip(cycle(self._memberships), ops.unstack(x, axis=-1))
        return ops.stack([membership.each_image(c) for membership, c in each], axis=-1)

    def _parameter(self) -> Tensor:
        """A sigmoid between the logarithms of the two ends: legal for any logit."""
        low, high = self._log_range()
        return ops.exp(high - (high - low) * ops.sigmoid(-self.logit))

    def _starting_logit(self) -> float:
        low, high = self._log_range()
        start = self._start.parameter
        share = (np.log(max(start, np.exp(low))) - low) / (high - low)
        share = np.clip(share, 1e-3, 1 - 1e-3)  # at an end it could never move
        return float(np.log(share / (1 - share)))

    def _log_range(self) -> list[float]:
        return np.log(LEARNED_RANGE[type(self._start)]).tolist()

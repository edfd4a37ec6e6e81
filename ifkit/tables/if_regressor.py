"""The IF deep neural network, from a table to a prediction in the table's units."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ifkit._base.arrays import Floats
from ifkit._base.files import reading, replacing
from ifkit._base.validation import choose, finite
from ifkit.fuzzy.descriptions import describe, from_description
from ifkit.fuzzy.negation import Negation, Sugeno
from ifkit.fuzzy.pairs import IFP
from ifkit.tables import storage
from ifkit.tables.fuzzifier import WITH_GAPS, Fuzzifier, require_numeric

HELD_OUT = 0.15  # of the rows, to choose the round of training to end on
FEWEST_ROWS = 10


class IFDNNRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Fuzzifies each column, trains an `ifdnn`, and turns its pairs back into numbers.

    A missing input is full hesitation. Ranges come from the training rows alone, and
    a prediction never leaves the range of the training targets.

    :param hidden: The number of neurons in each hidden layer.
    :param target: `"numbers"`, or `"pairs"` if the columns of `y` are μ, ν, μ, ν, ...
    :param negation: Gives each number its ν.
    :param steps: The steps of training. It ends on the round that did best on 15%
        of the rows, which it holds out.
    :param random_state: Seeds Keras, and so NumPy's and Python's shared generators.

    :ivar network_: The trained Keras model.
    :ivar inputs_: The `Fuzzifier` of the inputs.
    :ivar history_: The training and validation error after each round.
    """

    def __init__(
        self,
        hidden: Sequence[int] = (8,),
        target: str = "numbers",
        negation: Negation = Sugeno(2.0),
        steps: int = 2000,
        learning_rate: float = 0.02,
        random_state: int | None = 0,
    ) -> None:
        self.hidden, self.target, self.negation = hidden, target, negation
        self.steps, self.learning_rate = steps, learning_rate
        self.random_state = random_state

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        """Train on `x` (samples, columns), and `y` (samples,) or (samples, columns)."""
        import keras

        from ifkit import models

        in_pairs = choose("target", self.target, {"numbers": False, "pairs": True})
        self.inputs_ = Fuzzifier(self.negation).fit(x)
        validate_data(self, x, ensure_min_samples=FEWEST_ROWS, **WITH_GAPS)
        inputs, values = self.inputs_.pairs(x), finite("y", require_numeric(y))
        if values.shape[:1] != inputs.shape[:1] or values.ndim > 2:
            raise ValueError(
                f"x has {len(inputs)} rows, and y the shape {values.shape}"
            )
        self._flat, rows = values.ndim == 1, values.reshape(len(values), -1)
        if in_pairs and rows.shape[1] % 2:
            raise ValueError("with target='pairs', y needs a μ and a ν for each output")
        self._outputs = None if in_pairs else Fuzzifier(self.negation).fit(rows)
        degrees = self._outputs.transform(rows) if self._outputs else rows
        targets = IFP.from_array(degrees.reshape(len(rows), -1, 2))

        rng = check_random_state(self.random_state)
        held, kept = np.split(rng.permutation(len(rows)), [round(HELD_OUT * len(rows))])
        keras.utils.set_random_seed(int(rng.randint(2**31)))
        self.network_ = models.ifdnn([inputs.shape[1], *self.hidden, targets.shape[1]])
        self.history_ = models.train(
            self.network_,
            inputs[kept],
            targets[kept],
            validation=(inputs[held], targets[held]),
            steps=self.steps,
            learning_rate=self.learning_rate,
        )
        return self

    def predict_pairs(self, x: ArrayLike) -> IFP:
        """Return the network's own answers: (samples, outputs)."""
        from ifkit import models

        check_is_fitted(self, "network_")
        return models.predict_pairs(self.network_, self.inputs_.pairs(x))

    def predict(self, x: ArrayLike) -> Floats:
        """Return answers in the form and the units of `y`."""
        pairs = self.predict_pairs(x)
        degrees = pairs.to_array().reshape(len(pairs), -1)
        values = self._outputs.inverse_transform(degrees) if self._outputs else degrees
        return values[:, 0] if self._flat else values

    def save(self, path: Path | str) -> None:
        """Write one `.keras` file, which also holds the columns' names and ranges."""
        check_is_fitted(self, "network_")
        state = {
            "parameters": self.get_params() | {"negation": describe(self.negation)},
            "inputs": storage.fitted(self.inputs_),
            "outputs": self._outputs and storage.fitted(self._outputs),
            "flat": self._flat,
        }
        with replacing(path) as draft:
            self.network_.save(draft)
            storage.add_to_zip(draft, type(self).__name__, state)

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read what `save` wrote. It runs no code from the file."""
        import keras

        from ifkit import layers  # noqa: F401 (registers them with Keras)

        with reading(path, "a saved IFDNNRegressor") as file:
            state = storage.read_from_zip(file, cls.__name__)
            negation = from_description(state["parameters"]["negation"])
            model = cls(**state["parameters"] | {"negation": negation})
            model.network_ = keras.saving.load_model(file, compile=False)
            model.inputs_ = storage.restore(Fuzzifier(negation), state["inputs"])
            outputs = state["outputs"]
            model._outputs = outputs and storage.restore(Fuzzifier(negation), outputs)
            model._flat, model.n_features_in_ = (
                state["flat"],
                model.inputs_.n_features_in_,
            )
        return model

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

"""The IF deep neural network, from a table to a prediction in the table's units."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import keras
import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from ifkit._base.arrays import Floats
from ifkit._base.files import reading, replacing
from ifkit._base.fitting import all_or_nothing, own_generator
from ifkit._base.validation import choose
from ifkit.fuzzy.descriptions import describe, from_description
from ifkit.fuzzy.negation import Negation, Sugeno
from ifkit.fuzzy.pairs import IFP
from ifkit.io.numeric import as_inputs, as_numbers
from ifkit.models.dense.if_network import ifdnn, predict_pairs
from ifkit.models.dense.training import train
from ifkit.tables import storage
from ifkit.tables.fuzzifier import Fuzzifier, as_pairs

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
    :param random_state: Seeds the first weights and the order of the rows. With a
        number, a fit leaves the shared random generators alone.

    :ivar network_: The trained Keras model.
    :ivar inputs_: The `Fuzzifier` of the inputs.
    :ivar history_: The `loss` and `val_loss` after each round. `save` leaves it out.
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

    @all_or_nothing
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        callbacks: Sequence[keras.callbacks.Callback] = (),
    ) -> Self:
        """Train on `X` (samples, columns), and `y` (samples,) or (samples, columns).

        `callbacks` are Keras's, and each round of training is an epoch to them.
        """
        in_pairs = choose("target", self.target, {"numbers": False, "pairs": True})
        rows = as_inputs(self, X, reset=True, gaps=True, ensure_min_samples=FEWEST_ROWS)
        values = as_numbers("y", y, ensure_2d=False)
        check_consistent_length(rows, values)
        self.inputs_ = Fuzzifier(self.negation).fit(X)
        self._flat, values = values.ndim == 1, values.reshape(len(rows), -1)
        self._outputs = None if in_pairs else Fuzzifier(self.negation).fit(values)
        inputs = self.inputs_.pairs(X)
        targets = self._outputs.pairs(values) if self._outputs else as_pairs("y", y)

        rng = own_generator(self.random_state)
        order, cut = rng.permutation(len(rows)), round(HELD_OUT * len(rows))
        held, kept, seed = order[:cut], order[cut:], int(rng.randint(2**30))
        hidden = np.atleast_1d(self.hidden).tolist()
        self.network_ = ifdnn([inputs.shape[1], *hidden, targets.shape[1]], seed=seed)
        self.history_ = train(
            self.network_,
            inputs[kept],
            targets[kept],
            validation=(inputs[held], targets[held]),
            steps=self.steps,
            learning_rate=self.learning_rate,
            callbacks=callbacks,
            seed=seed,
        )
        return self

    def predict_pairs(self, X: ArrayLike) -> IFP:
        """Return the network's own answers: (samples, outputs)."""
        check_is_fitted(self, "network_")
        as_inputs(self, X, reset=False, gaps=True)  # so that a refusal names this class
        return predict_pairs(self.network_, self.inputs_.pairs(X))

    def predict(self, X: ArrayLike) -> Floats:
        """Return answers in the form and the units of `y`."""
        pairs = self.predict_pairs(X)
        values = pairs.to_array().reshape(len(pairs), -1)
        if self._outputs:
            values = self._outputs.inverse_transform(values)
        return values[:, 0] if self._flat else values

    def save(self, path: Path | str) -> None:
        """Write one `.keras` file, which also holds the columns' names and ranges."""
        check_is_fitted(self, "network_")
        if Path(path).suffix != ".keras":
            raise ValueError(f"{path} must end in .keras")
        parameters = self.get_params() | {"negation": describe(self.negation)}
        if isinstance(self.random_state, np.random.RandomState):
            parameters["random_state"] = None
        state = {
            "parameters": parameters,
            "negation": describe(self.inputs_.negation),  # as it was during `fit`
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
        with reading(path, "a saved IFDNNRegressor") as file:
            state = storage.read_from_zip(file, cls.__name__)
            parameters, inputs = state["parameters"], state["inputs"]
            fitted = from_description(state.get("negation", parameters["negation"]))
            parameters["negation"] = from_description(parameters["negation"])
            columns = {name: inputs[name] for name in inputs if name.endswith("_in_")}
            model = storage.restore(cls(**parameters), columns)
            model.network_ = keras.saving.load_model(file, compile=False)
            model.inputs_ = storage.restore(Fuzzifier(fitted), inputs)
            outputs, model._flat = state["outputs"], state["flat"]
            model._outputs = outputs and storage.restore(Fuzzifier(fitted), outputs)
        return model

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

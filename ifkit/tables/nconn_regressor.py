"""The neutrosophic network on a table in which two columns make one number."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from ifkit._base.arrays import Floats, first_index
from ifkit._base.files import reading, replacing
from ifkit._base.validation import choose, finite
from ifkit.nconn.basis import Basis
from ifkit.nconn.estimator import NCONN
from ifkit.nconn.least_squares import outputs_at_ends
from ifkit.neutrosophic import NsN
from ifkit.tables import storage
from ifkit.tables.fuzzifier import require_numeric

BASIS = ("hidden", "alpha", "inputs", "bounds")
FORMS = {"interval": "lower and upper", "cu": "c and u"}


class NCONNRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """`NCONN` on plain arrays, so that any scorer and pipeline can use it.

    The columns of `x`, `y` and the predictions come in twos: lower and upper with
    `form="interval"`, or c and u of c + uI with `form="cu"`, where I runs from 0 to 1.
    For an exact input, give its column twice, or a u of 0. `hidden` and `alpha` are
    those of `NCONN`.

    :ivar basis_: The hidden layer.
    :ivar weights_: The weights at the two ends of I: (2, neurons, outputs).

    >>> x = np.linspace(0, 1, 30)[:, None] + [0, 0.1]
    >>> NCONNRegressor().fit(x, 2 * x).predict([[0.5, 0.6]]).round(3)
    array([[1. , 1.2]])
    """

    def __init__(
        self, form: str = "interval", hidden: int | None = None, alpha: float = 1.0
    ) -> None:
        self.form, self.hidden, self.alpha = form, hidden, alpha

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        """Find the weights by least squares."""
        inputs = self._numbers("x", x)
        validate_data(self, x)
        network = NCONN(self.hidden, alpha=self.alpha).fit(
            inputs, self._numbers("y", y)
        )
        self.basis_, self.weights_ = network.basis_, network._ends
        return self

    def predict(self, x: ArrayLike) -> Floats:
        """Return two columns for each output, in the same form."""
        check_is_fitted(self)
        validate_data(self, x, reset=False)
        ends = np.stack(self._numbers("x", x).ends)
        y = NsN.from_ends(*outputs_at_ends(self.basis_, ends, self.weights_))
        parts = (y.c, y.u) if self.form == "cu" else (y.lower, y.upper)
        return np.stack(parts, axis=-1).reshape(len(y), -1)

    def save(self, path: Path | str) -> None:
        """Write the fitted model as JSON."""
        check_is_fitted(self)
        state: dict[str, Any] = {
            "parameters": self.get_params(),
            "learned": storage.fitted(self) | {"basis_": None},
            "basis": {name: getattr(self.basis_, name) for name in BASIS},
        }
        with replacing(path) as draft:
            draft.write_text(storage.encode(type(self).__name__, state), "utf-8")

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read what `save` wrote."""
        with reading(path, "a saved NCONNRegressor") as file:
            state = storage.decode(file.read_bytes(), cls.__name__)
            model = storage.restore(cls(**state["parameters"]), state["learned"])
            model.basis_ = Basis(**state["basis"])
        return model

    def _numbers(self, name: str, table: ArrayLike) -> NsN:
        meaning = choose("form", self.form, FORMS)
        rows = finite(name, require_numeric(table))
        if rows.ndim != 2 or rows.shape[1] % 2:
            raise ValueError(
                f"{name} needs two columns for each number, {meaning}: "
                f"got the shape {rows.shape}"
            )
        first, second = rows[:, 0::2], rows[:, 1::2]
        if self.form == "cu":
            return NsN(first, second)
        if (turned := first > second).any():
            (row, column), _ = first_index(turned)
            raise ValueError(
                f"row {row} of {name} has the interval [{first[row, column]:g}, "
                f"{second[row, column]:g}]: put lower before upper, or use form='cu'"
            )
        return NsN.from_ends(first, second)

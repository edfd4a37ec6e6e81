"""The neutrosophic network on a table in which two columns make one number."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from ifkit._base.arrays import Floats
from ifkit._base.files import reading, replacing
from ifkit._base.fitting import all_or_nothing
from ifkit._base.validation import choose
from ifkit.io.numeric import as_inputs, as_numbers
from ifkit.nconn import both_ends, selection
from ifkit.nconn.basis import Basis
from ifkit.nconn.estimator import Callback
from ifkit.nconn.guard import Guard
from ifkit.nconn.least_squares import outputs_at_ends
from ifkit.tables import storage
from ifkit.tables.layout import Columns, Layout

BASIS = ("hidden", "alpha", "inputs", "bounds")


class NCONNRegressor(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """`NCONN` on plain tables, so that any scorer and pipeline can use it.

    The columns of `X`, `y` and the predictions come in twos, but for those listed as
    exact. Odd rows, and inputs beyond the training range, are treated as in `NCONN`.

    :param form: `"interval"` if the two are lower and upper, or `"cu"` if they are
        c and u of c + uI, where I runs from 0 to 1.
    :param hidden: As in `NCONN`.
    :param alpha: As in `NCONN`. Near 0, the smallest network is a straight line.
    :param ends: With `"both"`, each output sees the centre and the width of every
        input. `"own"` is the paper's form: each end of an output sees that end of
        the inputs alone, so a lower bound must follow from lower bounds.
    :param exact: The names or positions of the columns of `X` that are numbers by
        themselves, or `"all"`.
    :param exact_outputs: The same for `y`.

    :ivar basis_: The hidden layer.
    :ivar weights_: Of shape (1, neurons, 2 × outputs), or (2, neurons, outputs) with
        `ends="own"`.
    :ivar outliers_: The positions of the rows that `hidden=None` left out.

    >>> x = np.linspace(0, 1, 30)[:, None] + [0, 0.1]
    >>> NCONNRegressor().fit(x, 1 - x[:, ::-1]).predict([[0.2, 0.6]]).round(3)
    array([[0.4, 0.8]])
    """

    def __init__(
        self,
        form: str = "interval",
        hidden: int | None = None,
        alpha: float = 1.0,
        *,
        ends: str = "both",
        exact: Columns = (),
        exact_outputs: Columns = (),
    ) -> None:
        self.form, self.hidden, self.alpha, self.ends = form, hidden, alpha, ends
        self.exact, self.exact_outputs = exact, exact_outputs

    @all_or_nothing
    def fit(
        self, X: ArrayLike, y: ArrayLike, callbacks: Sequence[Callback] = ()
    ) -> Self:
        """Find the weights by least squares, and tell `callbacks` as `NCONN` does."""
        sees_both = choose("ends", self.ends, {"both": True, "own": False})
        rows, values = (
            as_inputs(self, X, reset=True),
            as_numbers("y", y, ensure_2d=False),
        )
        check_consistent_length(rows, values)
        self.flat_, values = values.ndim == 1, values.reshape(len(rows), -1)
        self.inputs_ = Layout.of("X", X, rows.shape[1], self.form, self.exact)
        self.outputs_ = Layout.of(
            "y", y, values.shape[1], self.form, self.exact_outputs
        )
        both = self.inputs_.to_ends("X", X, rows), self.outputs_.to_ends("y", y, values)

        def pose(x: Floats, y: Floats, hidden: int | None) -> Any:
            self.radii_ = both_ends.radius_ranges(x) if sees_both else None
            if self.radii_ is not None:
                x, y = both_ends.features(x, self.radii_), both_ends.side_by_side(y)
            return selection.pose(x, y, hidden, self.alpha)

        problem, self.outliers_ = pose(*both, self.hidden)
        if len(self.outliers_):  # their radii must not count as known
            inputs, targets = (np.delete(a, self.outliers_, axis=1) for a in both)
            problem, _ = pose(inputs, targets, problem.basis.hidden)
        self.basis_, self.weights_ = problem.basis, problem.solve()
        self.guard_: Guard | None = Guard.around(problem.x, problem.y)
        for callback in callbacks:
            callback(1, problem.error(self.weights_))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Return answers in the columns and the form of `y`."""
        check_is_fitted(self)
        x = self.inputs_.to_ends("X", X, as_inputs(self, X, reset=False))
        network = partial(
            outputs_at_ends, self.basis_, weights=self.weights_, guard=self.guard_
        )
        if self.radii_ is None:
            ends = network(x)
        else:
            ends = both_ends.outputs(network, x, self.radii_, self.inputs_.form == "cu")
        rows = self.outputs_.to_rows(ends)
        return rows[:, 0] if self.flat_ else rows

    def save(self, path: Path | str) -> None:
        """Write the fitted model as JSON."""
        check_is_fitted(self)
        parts = ("basis_", "guard_", "inputs_", "outputs_")
        state: dict[str, Any] = {
            "parameters": self.get_params(),
            "learned": storage.fitted(self) | dict.fromkeys(parts),
            "basis": {name: getattr(self.basis_, name) for name in BASIS},
            "guard": self.guard_,
            "layouts": [self.inputs_, self.outputs_],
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
            if state["format"] == 1:
                model._upgrade_format_1()
            else:
                model.inputs_, model.outputs_ = (Layout(*x) for x in state["layouts"])
                model.guard_ = state["guard"] and Guard(*map(np.array, state["guard"]))
        return model

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "ends" not in state:
            self._upgrade_format_1()

    def _upgrade_format_1(self) -> None:
        """Version 0.1 had the paper's form alone, with no exact column and no guard."""
        self.ends, self.exact, self.exact_outputs = "own", (), ()
        if hasattr(self, "weights_"):
            outputs = 2 * self.weights_.shape[-1]
            self.inputs_ = Layout.of("X", None, self.n_features_in_, self.form, ())
            self.outputs_ = Layout.of("y", None, outputs, self.form, ())
            self.radii_, self.guard_, self.flat_ = None, None, False
            self.outliers_ = np.arange(0)

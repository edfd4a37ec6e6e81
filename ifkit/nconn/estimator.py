"""The network as a scikit-learn estimator."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted

from ifkit._base.arrays import Floats
from ifkit._base.fitting import all_or_nothing, own_generator
from ifkit._base.progress import progress
from ifkit._base.validation import choose, count, finite, positive
from ifkit.io.numeric import check_columns
from ifkit.nconn import delta_rule, enclosure, samples, selection
from ifkit.nconn.guard import Guard
from ifkit.nconn.least_squares import Problem, half_sum_of_squares, outputs_at_ends
from ifkit.nconn.samples import Numbers
from ifkit.neutrosophic.numbers import NsN

type Callback = Callable[[int, Floats], object]
# The weights, and each pass's frozen and running E.
type Solution = tuple[Floats, list[Floats], list[Floats]]


class NCONN(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """y = Σ wⱼ qⱼ(x), with neutrosophic input, weights and output.

    As in the paper, each end of I has its own weights. `X` has shape (samples,) or
    (samples, inputs), and `y` (samples,) or (samples, outputs). Plain numbers count
    as c + 0I. If `X` or `y` is known only as an interval, its bounds stand in for
    the ends, crosswise for an output that falls, and predictions are intervals too.

    :param hidden: The paper's p; see `Basis` for several inputs. None takes the
        smallest value up to 16 whose leave-one-out error, by least squares, is
        within one standard error of the best. It also leaves out of the fit up to
        one row in 40, if the others cannot predict them and they would double the
        others' error.
    :param alpha: The slope α of the sigmoid.
    :param scale: Whether to scale each input by its range in the training data.
    :param guard: A polynomial swings wildly where it has seen no samples. So with
        `scale`, the network goes on beyond its inputs' range at the slope of the
        best straight line, and no output leaves the targets' range by more than
        half of that range. False gives the bare polynomial.
    :param solver: `"least_squares"`, or `"delta"` for the paper's rule (9), which
        alone uses the parameters below.
    :param learning_rate: λ. One that diverges is refused; None takes a safe one.
    :param max_iter: The most passes over the samples.
    :param tol: Stop once the network's E is at most this at both ends.
    :param random_state: Seeds the small random weights that the rule starts from.

    :ivar weights_: An NsN of shape (neurons,) or (neurons, outputs).
    :ivar error_: The finished network's E on its training data, at each end of I.
    :ivar hidden_: The `hidden` in use.
    :ivar outliers_: The positions of the rows that `hidden=None` left out.
    :ivar basis_: The hidden layer, a `Basis`.
    :ivar n_iter_: The number of passes; 1 for least squares.
    :ivar error_history_: The network's E after each pass, of shape (passes, 2).
    :ivar running_error_history_: The E summed during each pass as the weights moved.

    >>> x = NsN(np.linspace(0, 1, 50), 0.1)
    >>> model = NCONN().fit(x, 3 * x + NsN(1, 0.5))
    >>> model.predict(NsN(0.5, 0.1))
    2.5 + 0.8I
    """

    def __init__(
        self,
        hidden: int | None = None,
        *,
        alpha: float = 1.0,
        scale: bool = True,
        guard: bool = True,
        solver: str = "least_squares",
        learning_rate: float | None = None,
        max_iter: int = 200,
        tol: float | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.hidden, self.alpha, self.scale, self.solver = hidden, alpha, scale, solver
        self.learning_rate, self.max_iter, self.tol = learning_rate, max_iter, tol
        self.guard, self.random_state = guard, random_state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "guard" not in state:  # pickled by version 0.1
            state = state | {"guard": False, "_guard": None}
            names = state.pop("_names", None)
            if names and all(isinstance(name, str) for name in names):
                state["feature_names_in_"] = np.array(names, object)
        super().__setstate__(state)

    @classmethod
    def as_published(
        cls, hidden: int, alpha: float, learning_rate: float, max_iter: int, **more: Any
    ) -> Self:
        """The paper's algorithm exactly: rule (9), on inputs that are not scaled."""
        model = cls(hidden, alpha=alpha, scale=False, guard=False, solver="delta")
        return model.set_params(learning_rate=learning_rate, max_iter=max_iter, **more)

    @all_or_nothing
    def fit(self, X: Numbers, y: Numbers, callbacks: Sequence[Callback] = ()) -> Self:
        """Find the weights, and return the model.

        After each pass, each of `callbacks` gets its number and E at both ends.
        """
        solvers = {"least_squares": self._least_squares, "delta": self._delta_rule}
        solve = choose("solver", self.solver, solvers)
        inputs, targets = samples.as_neutrosophic({"X": X, "y": y})
        if not inputs.ndim or not targets.ndim:
            raise ValueError("X and y must be arrays of samples, not single numbers")
        check_columns(self, samples.as_table(X, inputs), reset=True)
        x_ends, y_ends = samples.paired_ends(inputs, targets)
        self._linear_x, self._linear_y = inputs.is_linear, targets.is_linear
        if not (self._linear_x and self._linear_y):
            y_ends = samples.match_ends(x_ends, y_ends)
        problem, self.outliers_ = selection.pose(
            x_ends, y_ends, self.hidden, self.alpha, self.scale
        )
        self._ends, frozen, running = solve(problem, callbacks)

        guarded = self.guard and self.scale
        self._guard = Guard.around(problem.x, problem.y) if guarded else None
        self.basis_, self.hidden_ = problem.basis, problem.basis.hidden
        start, end = self._ends.reshape(2, -1, *targets.shape[1:])
        self.weights_ = NsN.from_ends(start, end, inputs.indeterminacy)
        self.error_history_, self.running_error_history_ = np.array([frozen, running])
        self.error_, self.n_iter_ = frozen[-1], len(frozen)
        return self

    def predict(self, X: Numbers) -> NsN:
        """Return the straight line through the outputs at the two ends of I."""
        x = self._accept(X)
        start, end = self._outputs(x).reshape(2, *self._output_shape(x))
        y = NsN.from_ends(start, end, x.indeterminacy)
        return y if x.is_linear and self._linear_y else y.interval

    def enclose(self, X: Numbers) -> NsN:
        """Bound the output over each whole interval of X, under the weights of any I.

        For one input. The bounds are guaranteed. They are at most half a percent
        wider than the true range, plus a margin for rounding that grows with the
        size of the weights.
        """
        x = self._accept(X)
        if self.n_features_in_ != 1:
            raise ValueError(f"enclose needs one input, not {self.n_features_in_}")
        lower, upper = samples.ends("X", x.interval)
        bounds = enclosure.enclose(self.basis_, self._ends, lower, upper, self._guard)
        low, high = np.reshape(bounds, (2, *self._output_shape(x)))
        return NsN.from_bounds(low, high, x.indeterminacy)

    def error(self, X: Numbers, y: Numbers) -> Floats:
        """Return the paper's E = ½ Σ e² on these samples, at each end of I."""
        return half_sum_of_squares(np.subtract(*self._targets_and_outputs(X, y)))

    def score(
        self, X: Numbers, y: Numbers, sample_weight: ArrayLike | None = None
    ) -> float:
        """Return R², averaged over the outputs and the two ends of I."""
        both = (np.hstack([*ends]) for ends in self._targets_and_outputs(X, y))
        return float(r2_score(*both, sample_weight=sample_weight))

    def _least_squares(
        self, problem: Problem, callbacks: Sequence[Callback]
    ) -> Solution:
        if self.learning_rate is not None:
            raise ValueError("least squares has no learning_rate: set solver='delta'")
        weights = problem.solve()
        history = [problem.error(weights)]
        for callback in callbacks:
            callback(1, history[0])
        return weights, history, history

    def _delta_rule(self, problem: Problem, callbacks: Sequence[Callback]) -> Solution:
        passes = count("max_iter", self.max_iter)
        tol = -1 if self.tol is None else finite("tol", self.tol, low=0)
        rate = self.learning_rate
        rate = rate if rate is None else positive("learning_rate", rate)
        rate = delta_rule.stable_rate(problem, rate, passes)
        shape = len(problem.basis), problem.y.shape[-1]
        start = own_generator(self.random_state).uniform(-0.1, 0.1, shape)
        weights, frozen, running = np.stack([start, start]), [], []
        for number in progress(range(1, passes + 1), "NCONN", "pass"):
            weights, moving = delta_rule.one_pass(problem, weights, rate)
            running.append(moving)
            frozen.append(problem.error(weights))
            for callback in callbacks:
                callback(number, frozen[-1])
            if frozen[-1].max() <= tol:
                return weights, frozen, running
        if self.tol is not None:
            message = (
                f"E is {frozen[-1].max():.3g} after {passes} passes, above tol={tol:g}"
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=4)
        return weights, frozen, running

    def _accept(self, X: Numbers) -> NsN:
        check_is_fitted(self)
        [x] = samples.as_neutrosophic({"X": X}, self.weights_.indeterminacy)
        check_columns(self, samples.as_table(X, x), reset=False)
        return x if self._linear_x else x.interval

    def _output_shape(self, x: NsN) -> tuple[int, ...]:
        return x.shape[:1] + self.weights_.shape[1:]

    def _outputs(self, x: NsN) -> Floats:
        return outputs_at_ends(
            self.basis_, samples.ends("X", x), self._ends, self._guard
        )

    def _targets_and_outputs(self, X: Numbers, y: Numbers) -> tuple[Floats, Floats]:
        x = self._accept(X)
        [y] = samples.as_neutrosophic({"y": y}, x.indeterminacy)
        targets, outputs = samples.paired_ends(x, y)[1], self._outputs(x)
        if targets.shape != outputs.shape:
            raise ValueError(
                f"y must have shape {self._output_shape(x)}, got {y.shape}"
            )
        if x.is_linear and self._linear_y:
            return targets, outputs
        return np.sort(targets, axis=0), np.sort(outputs, axis=0)

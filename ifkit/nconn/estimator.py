"""The network as a scikit-learn estimator."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import r2_score
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from ifkit._base.arrays import Floats
from ifkit._base.validation import choose, count, finite, positive
from ifkit.nconn import delta_rule, enclosure, selection
from ifkit.nconn.basis import Basis, cross
from ifkit.nconn.least_squares import Problem, half_sum_of_squares, outputs_at_ends
from ifkit.neutrosophic.numbers import NsN, Range, share_range

type Numbers = NsN | ArrayLike

# What `hidden=None` tries: up to this `hidden`, and up to this many neurons in all.
MOST_HIDDEN, MOST_NEURONS = 16, 500


class NCONN(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """y = Σ wⱼ qⱼ(x), with neutrosophic input, weights and output.

    As in the paper, each end of I has its own weights. `x` has shape (samples,) or
    (samples, inputs), and `y` (samples,) or (samples, outputs). Plain numbers count
    as c + 0I. If `x` or `y` is known only as an interval, its lower and upper bounds
    stand in for the ends, and predictions are intervals too.

    Like any polynomial, the network is not to be trusted outside the range of x
    that it was fitted on.

    :param hidden: The paper's p; see `Basis` for several inputs. None takes the
        smallest value up to 16 whose leave-one-out error, by least squares, is
        within one standard error of the best.
    :param alpha: The slope α of the sigmoid.
    :param scale: Whether to scale each input by its range in the training data.
    :param solver: `"least_squares"`, or `"delta"` for the paper's rule (9), which
        alone uses the parameters below.
    :param learning_rate: λ. One that diverges is refused; None takes a safe one.
    :param max_iter: The most passes over the samples.
    :param tol: Stop once the network's E is at most this at both ends.
    :param random_state: Seeds the small random weights that the rule starts from.

    :ivar weights_: An NsN of shape (neurons,) or (neurons, outputs).
    :ivar error_: The finished network's E on its training data, at each end of I.
    :ivar hidden_: The `hidden` in use.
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
        solver: str = "least_squares",
        learning_rate: float | None = None,
        max_iter: int = 200,
        tol: float | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.hidden, self.alpha, self.scale, self.solver = hidden, alpha, scale, solver
        self.learning_rate, self.max_iter, self.tol = learning_rate, max_iter, tol
        self.random_state = random_state

    @classmethod
    def as_published(
        cls, hidden: int, alpha: float, learning_rate: float, max_iter: int, **more: Any
    ) -> Self:
        """The paper's algorithm exactly: rule (9), on inputs that are not scaled."""
        model = cls(hidden, alpha=alpha, scale=False, solver="delta")
        return model.set_params(learning_rate=learning_rate, max_iter=max_iter, **more)

    def fit(self, x: Numbers, y: Numbers) -> Self:
        """Find the weights, and return the model."""
        solvers = {"least_squares": self._least_squares, "delta": self._delta_rule}
        solve = choose("solver", self.solver, solvers)
        names = _column_names(x)
        x, y = _as_numbers({"x": x, "y": y})
        if not x.ndim or not y.ndim:
            raise ValueError("x and y must be arrays of samples, not single numbers")
        problem = self._pose(*_paired_ends(x, y))
        weights, frozen, running = solve(problem)

        self.basis_, self.hidden_ = problem.basis, problem.basis.hidden
        self.n_features_in_ = problem.basis.inputs
        self._ends, self._names = weights, names
        self._linear_x, self._linear_y = x.is_linear, y.is_linear
        start, end = weights.reshape(2, -1, *y.shape[1:])
        self.weights_ = NsN.from_ends(start, end, x.indeterminacy)
        self.error_history_, self.running_error_history_ = np.array([frozen, running])
        self.error_, self.n_iter_ = frozen[-1], len(frozen)
        return self

    def predict(self, x: Numbers) -> NsN:
        """Return the straight line through the outputs at the two ends of I."""
        x = self._accept(x)
        start, end = self._outputs(x).reshape(2, *self._output_shape(x))
        y = NsN.from_ends(start, end, x.indeterminacy)
        return y if x.is_linear and self._linear_y else y.interval

    def enclose(self, x: Numbers) -> NsN:
        """Bound the output over each whole interval of x, under the weights of any I.

        For one input. The bounds are guaranteed. They are at most half a percent
        wider than the true range, plus a margin for rounding that grows with the
        size of the weights.
        """
        x = self._accept(x)
        if self.n_features_in_ != 1:
            raise ValueError(f"enclose needs one input, not {self.n_features_in_}")
        ends = _ends("x", x.interval)
        low, high = enclosure.enclose(self.basis_, self._ends, *ends)
        shape = self._output_shape(x)
        return NsN._enclosing(
            (low.reshape(shape), high.reshape(shape)), x.indeterminacy
        )

    def error(self, x: Numbers, y: Numbers) -> Floats:
        """Return the paper's E = ½ Σ e² on these samples, at each end of I."""
        return half_sum_of_squares(np.subtract(*self._targets_and_outputs(x, y)))

    def score(self, x: Numbers, y: Numbers) -> float:
        """Return R², averaged over the outputs and the two ends of I."""
        targets, outputs = self._targets_and_outputs(x, y)
        return float(r2_score(np.hstack([*targets]), np.hstack([*outputs])))

    def _pose(self, x: Floats, y: Floats) -> Problem:
        inputs = x.shape[2]
        bounds = (x.min(axis=(0, 1)), x.max(axis=(0, 1))) if self.scale else None

        def basis(hidden: int) -> Basis:
            return Basis(hidden, self.alpha, inputs, bounds)

        if self.hidden is not None:
            return Problem(basis(self.hidden), x, y)
        sizes = [len(cross(p, inputs)) for p in range(1, MOST_HIDDEN + 1)]
        sizes = [size for size in sizes if size <= MOST_NEURONS]
        widest = Problem(basis(len(sizes)), x, y)
        return Problem(
            basis(1 + selection.simplest_adequate(widest, sizes)), x, y, widest
        )

    def _least_squares(
        self, problem: Problem
    ) -> tuple[Floats, list[Floats], list[Floats]]:
        if self.learning_rate is not None:
            raise ValueError("least squares has no learning_rate: set solver='delta'")
        weights = problem.solve()
        history = [problem.error(weights)]
        return weights, history, history

    def _delta_rule(
        self, problem: Problem
    ) -> tuple[Floats, list[Floats], list[Floats]]:
        passes = count("max_iter", self.max_iter)
        tol = -1 if self.tol is None else finite("tol", self.tol, low=0)
        rate = self.learning_rate
        rate = rate if rate is None else positive("learning_rate", rate)
        rate = delta_rule.stable_rate(problem, rate, passes)
        shape = len(problem.basis), problem.y.shape[-1]
        start = check_random_state(self.random_state).uniform(-0.1, 0.1, shape)
        weights, frozen, running = np.stack([start, start]), [], []
        for _ in range(passes):
            weights, moving = delta_rule.one_pass(problem, weights, rate)
            running.append(moving)
            frozen.append(problem.error(weights))
            if frozen[-1].max() <= tol:
                return weights, frozen, running
        if self.tol is not None:
            message = (
                f"E is {frozen[-1].max():.3g} after {passes} passes, above tol={tol:g}"
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return weights, frozen, running

    def _accept(self, x: Numbers) -> NsN:
        check_is_fitted(self)
        names = _column_names(x)
        if names and self._names and names != self._names:
            raise ValueError(f"x must have the columns {self._names}, got {names}")
        [x] = _as_numbers({"x": x}, self.weights_.indeterminacy)
        inputs = x.shape[1] if x.ndim > 1 else 1
        if inputs != self.n_features_in_:
            raise ValueError(
                f"x must have shape (samples, {self.n_features_in_}), got {x.shape}"
            )
        return x if self._linear_x else x.interval

    def _output_shape(self, x: NsN) -> tuple[int, ...]:
        return x.shape[:1] + self.weights_.shape[1:]

    def _outputs(self, x: NsN) -> Floats:
        return outputs_at_ends(self.basis_, _ends("x", x), self._ends)

    def _targets_and_outputs(self, x: Numbers, y: Numbers) -> tuple[Floats, Floats]:
        x = self._accept(x)
        [y] = _as_numbers({"y": y}, x.indeterminacy)
        y = y if self._linear_y else y.interval
        targets, outputs = _paired_ends(x, y)[1], self._outputs(x)
        if targets.shape != outputs.shape:
            raise ValueError(
                f"y must have shape {self._output_shape(x)}, got {y.shape}"
            )
        return targets, outputs


def _as_numbers(named: dict[str, Numbers], fitted: Range | None = None) -> list[NsN]:
    values = [v if isinstance(v, NsN) else finite(k, v) for k, v in named.items()]
    anchor = [NsN(0, 0, fitted)] if fitted else []
    return share_range(*values, *anchor)[: len(values)]


def _column_names(x: Numbers) -> list[Any]:
    return list(getattr(x, "columns", []))


def _ends(name: str, numbers: NsN) -> Floats:
    """Return the values at both ends of I, of shape (2, samples, columns)."""
    if numbers.ndim > 2 or 0 in numbers.shape[1:]:
        raise ValueError(
            f"{name} must have shape (samples,) or (samples, columns), "
            f"got {numbers.shape}"
        )
    samples, columns = (*numbers.shape, 1, 1)[:2]
    return np.stack(numbers.ends).reshape(2, samples, columns)


def _paired_ends(x: NsN, y: NsN) -> tuple[Floats, Floats]:
    inputs, targets = _ends("x", x), _ends("y", y)
    if inputs.shape[1] != targets.shape[1] or not inputs.size:
        raise ValueError(
            "x and y need the same number of samples, one or more: "
            f"got {inputs.shape[1]} and {targets.shape[1]}"
        )
    return inputs, targets

"""The paper's rule (9), w ← w + λ·e·q after each sample, at both ends of I."""

import math
from collections.abc import Iterable

import numpy as np
from scipy.linalg.lapack import dtrtrs

from ifkit._base.arrays import Floats
from ifkit.nconn.least_squares import Problem, half_sum_of_squares

STRIDE = 128
# Nearly parallel neurons leave a growth of 1 plus a trifle, which does no harm. A rate
# diverges if it would double an error in this many passes, or in the run if longer.
HORIZON = 1000


def one_pass(
    samples: Iterable[tuple[Floats, Floats]], weights: Floats, rate: float
) -> tuple[Floats, Floats]:
    """Return the weights after a pass, and the E summed while they moved."""
    weights, running = weights.copy(), np.zeros(2)
    for q_block, y_block in samples:
        for start in range(0, q_block.shape[1], STRIDE):
            q, y = (
                q_block[:, start : start + STRIDE],
                y_block[:, start : start + STRIDE],
            )
            # Sample k meets the updates of those before it:
            # e_k = y_k − q_k·w − λ Σ_{j<k} (q_k·q_j) e_j, a triangular system.
            ends = zip(rate * q @ q.mT, y - q @ weights, strict=True)
            errors = np.stack([dtrtrs(a.T, b, lower=1, unitdiag=1)[0] for a, b in ends])
            weights += rate * q.mT @ errors
            running += half_sum_of_squares(errors)
    return weights, running


def stable_rate(problem: Problem, rate: float | None, passes: int) -> float:
    """Return `rate`, or a safe one for None; refuse one under which passes diverge."""
    largest = max(np.square(q).sum(axis=-1).max() for q, _ in problem)
    # At 1 / ‖q‖² no step overshoots its sample. Two digits, rounded down.
    unit = 10.0 ** (math.floor(math.log10(1 / largest)) - 1)
    safe = float(f"{math.floor(1 / largest / unit) * unit:.2g}")
    if rate is None:
        return safe
    # Up to 2 / ‖q‖² no step can magnify an error. Past it, a whole pass decides.
    doubling = 2 ** (1 / max(passes, HORIZON))
    if rate * largest > 2 and (growth := _growth(problem, rate)) > doubling:
        factor = f"by {growth:.6g}" if math.isfinite(growth) else "beyond measure"
        raise ValueError(
            f"learning_rate={rate:g} diverges on these samples: each pass multiplies "
            f"the weights' error {factor}. learning_rate={safe:g} does not."
        )
    return rate


def _growth(problem: Problem, rate: float) -> float:
    """A pass maps w to Mw + b. Return the spectral radius of M."""
    size = len(problem.basis)
    no_targets = ((q, np.zeros_like(q)) for q, _ in problem)
    with np.errstate(over="ignore", invalid="ignore"):
        m, _ = one_pass(no_targets, np.stack([np.eye(size)] * 2), rate)
    return (
        float(np.abs(np.linalg.eigvals(m)).max()) if np.isfinite(m).all() else math.inf
    )

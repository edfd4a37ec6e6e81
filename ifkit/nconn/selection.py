"""How many neurons the data can support, by leave-one-out."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve_triangular

from ifkit._base.arrays import Floats
from ifkit.nconn.least_squares import Problem

# Past this many samples, a fixed random share of them is left out in turn.
MOST_LEFT_OUT = 10_000
# Squared errors under this, in units of the outputs' variance, are only rounding.
ROUNDING = 1e-24


def simplest_adequate(problem: Problem, sizes: Sequence[int]) -> int:
    """Return the index of the first size within one standard error of the best.

    The best size itself often wins by chance, and swings between the samples.
    """
    losses = leave_one_out_losses(problem, sizes)
    means = losses.mean(axis=1)
    if not np.isfinite(means).any():
        return 0
    best = losses[means.argmin()]
    limit = best.mean() + best.std() / np.sqrt(len(best)) + ROUNDING
    return int(np.argmax(means <= limit))


def leave_one_out_losses(problem: Problem, sizes: Sequence[int]) -> Floats:
    """Return each sample's squared error when the first `size` neurons fit the others.

    That error is the residual over 1 − leverage, and both build up neuron by
    neuron, so no refit is needed. Each output counts in units of its own spread.
    """
    rows = _rows_to_leave_out(problem.x)
    x, y = problem.x[:, rows], problem.y[:, rows]
    spread = y.std(axis=(0, 1))
    spread[spread == 0] = 1
    losses = np.zeros((len(sizes), len(rows)))
    for end, (kept, r, z) in enumerate(problem.triangles()):
        orthonormal = solve_triangular(r, problem.basis(x[end]).T[kept], trans="T")
        residual, freedom = y[end].copy(), np.ones(len(rows))
        stops = np.searchsorted(kept, sizes)
        for loss, start, stop in zip(losses, [0, *stops], stops, strict=False):
            residual -= orthonormal[start:stop].T @ z[start:stop]
            freedom -= np.square(orthonormal[start:stop]).sum(axis=0)
            if freedom.min() < 1e-9:  # some sample is fitted by itself alone
                loss += np.inf
            else:
                loss += np.square(residual / spread).sum(axis=1) / freedom**2
    return losses


def _rows_to_leave_out(x: Floats) -> np.ndarray:
    samples = x.shape[1]
    if samples <= MOST_LEFT_OUT:
        return np.arange(samples)
    return np.random.default_rng(0).choice(samples, MOST_LEFT_OUT, replace=False)

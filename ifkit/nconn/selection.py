"""How many neurons the data can support, by leave-one-out."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular

from ifkit._base.arrays import Floats
from ifkit._base.scaling import column_ranges, rescale
from ifkit.nconn.basis import Basis, cross
from ifkit.nconn.least_squares import Problem

type Rows = NDArray[np.intp]

# What `hidden=None` tries: up to this `hidden`, and up to this many neurons in all.
MOST_HIDDEN, MOST_NEURONS = 16, 500
# Past this many samples, a fixed random share of them is left out in turn.
MOST_LEFT_OUT = 10_000
# Losses are squared errors in units of the outputs' variance.
ROUNDING, NEGLIGIBLE = 1e-24, 1e-3
# A size is out of the question if it learns over this share of the rows by heart.
MOST_MEMORISED = 0.2
# From so many rows up, this share of them may be odd: the others predict them
# five times worse than usual. They are outliers if they double the others' error.
FEWEST_ROWS, MOST_ODD, ODD_LOSS, HARMFUL_LOSS = 12, 0.025, 5**2, 2**2


def pose(
    x: Floats, y: Floats, hidden: int | None, alpha: float, scale: bool = True
) -> tuple[Problem, Rows]:
    """Return the least-squares problem for these samples, and the rows left out of it.

    With `hidden=None`, the size is chosen on the rows that are not odd, since one
    huge error would hide every difference between sizes.
    """
    inputs, outliers = x.shape[2], np.arange(0)

    def problem(x: Floats, y: Floats, hidden: int, *wider: Problem) -> Problem:
        bounds = column_ranges(x) if scale else None
        return Problem(Basis(hidden, alpha, inputs, bounds), x, y, *wider)

    if hidden is not None:
        return problem(x, y, hidden), outliers
    sizes = [len(cross(p, inputs)) for p in range(1, MOST_HIDDEN + 1)]
    sizes = [size for size in sizes if size <= MOST_NEURONS]
    widest, rows = problem(x, y, len(sizes)), _rows_to_leave_out(x, y)
    losses = leave_one_out_losses(widest, sizes, rows)
    mispredicted, memorised = _odd_rows(losses)
    if (odd := mispredicted | memorised).any():
        losses = leave_one_out_losses(widest, sizes, rows[~odd])
    # A row that only has a neuron to itself, such as a rare category, goes last.
    for suspects in filter(np.any, (mispredicted, odd * memorised.any())):
        kept = np.delete(np.arange(x.shape[1]), rows[suspects])
        without = problem(x[:, kept], y[:, kept], len(sizes))
        cleaner = leave_one_out_losses(without, sizes, kept.searchsorted(rows[~odd]))
        if _means(losses).min() > HARMFUL_LOSS * _means(cleaner).min() + NEGLIGIBLE:
            widest, losses, outliers = without, cleaner, rows[suspects]
    return problem(widest.x, widest.y, 1 + _simplest_adequate(losses), widest), outliers


def leave_one_out_losses(problem: Problem, sizes: Sequence[int], rows: Rows) -> Floats:
    """Return each row's squared error when the first `size` neurons fit the others.

    That error is the residual over 1 − leverage, and both build up neuron by
    neuron, so no refit is needed. Each output counts in units of its own spread.
    The loss is infinite for a row on which the others say nothing.
    """
    x, y = problem.x[:, rows], problem.y[:, rows]
    spread = y.std(axis=(0, 1))
    losses = np.zeros((len(sizes), len(rows)))
    for end, (kept, r, z) in enumerate(problem.triangles()):
        orthonormal = solve_triangular(r, problem.basis(x[end]).T[kept], trans="T")
        residual, freedom = y[end].copy(), np.ones(len(rows))
        stops = np.searchsorted(kept, sizes)
        for loss, start, stop in zip(losses, [0, *stops], stops, strict=False):
            residual -= orthonormal[start:stop].T @ z[start:stop]
            freedom -= np.square(orthonormal[start:stop]).sum(axis=0)
            squares = np.square(rescale(residual, 0, spread)).sum(axis=1)
            unknown = np.full(len(rows), np.inf)
            loss += np.divide(squares, freedom**2, out=unknown, where=freedom >= 1e-9)
    return losses


def _means(losses: Floats) -> Floats:
    """Each size's mean loss, over the rows that can be predicted from the others."""
    known = np.isfinite(losses)
    means = losses.sum(axis=1, where=known) / np.maximum(known.sum(axis=1), 1)
    memorised, allowed = (~known).mean(axis=1), MOST_MEMORISED
    if losses.shape[1] < FEWEST_ROWS:  # only what a straight line memorises too
        allowed = min(allowed, memorised[1])
    return np.where(memorised <= allowed, means, np.inf)


def _simplest_adequate(losses: Floats) -> int:
    """Return the index of the first size within one standard error of the best.

    The best size itself often wins by chance, and swings between the samples.
    """
    means = _means(losses)
    if not np.isfinite(means).any():
        return 0
    best = losses[means.argmin()]
    best = best[np.isfinite(best)]
    limit = best.mean() + best.std() / np.sqrt(len(best)) + ROUNDING
    return int(np.argmax(means <= limit))


def _odd_rows(losses: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the rows that the others predict far worse than usual, and not at all."""
    rows = losses.shape[1]
    if rows < FEWEST_ROWS:
        return np.zeros(rows, bool), np.zeros(rows, bool)
    usual = np.nan_to_num(losses, posinf=0)
    worst = usual.argsort(axis=1)[:, -math.ceil(MOST_ODD * rows) :]
    np.put_along_axis(usual, worst, 0, axis=1)
    means = _means(np.where(np.isinf(losses), np.inf, usual))
    best = means.argmin()
    gross = losses[best] - usual[best] > ODD_LOSS * means[best]
    return gross & np.isfinite(losses[best]), np.isinf(losses[best])


def _rows_to_leave_out(x: Floats, y: Floats) -> Rows:
    samples = x.shape[1]
    if samples <= MOST_LEFT_OUT:
        return np.arange(samples)
    drawn = np.random.default_rng(0).choice(samples, MOST_LEFT_OUT, replace=False)
    extremes = [f(a, axis=1).ravel() for a in (x, y) for f in (np.argmin, np.argmax)]
    return np.unique(np.concatenate([drawn, *extremes]))

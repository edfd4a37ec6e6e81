"""Guaranteed bounds on a one-input network over whole intervals of its input."""

import numpy as np

from ifkit._base.arrays import Floats
from ifkit.nconn.basis import Basis
from ifkit.nconn.guard import Guard
from ifkit.nconn.least_squares import blocks, outputs_at_ends
from ifkit.neutrosophic.intervals import hull

# Nodes for each degree of the polynomial. The bounds are then 1 / cos(π/32) times
# as wide as the sampled range: half a percent more.
NODES_PER_DEGREE = 16


def enclose(
    basis: Basis, weights: Floats, lower: Floats, upper: Floats, guard: Guard | None
) -> tuple[Floats, Floats]:
    """Bound the outputs for x in [lower, upper], each (samples, 1), and any I.

    The network is a polynomial P of degree d in X, and X rises with x. If P is
    within r of some value at the m Chebyshev nodes of an interval, then it is within
    r / cos(dπ / 2m) of that value on all of it. The weights are linear in I, so
    the two ends of I are the extremes.
    """
    degree = max(len(basis) - 1, 1)
    count = NODES_PER_DEGREE * degree
    nodes = np.cos(np.pi * (np.arange(count) + 0.5) / count)
    widening = 1 / np.cos(np.pi * degree / (2 * count))
    edges = np.stack([lower, upper])
    left, right = basis.squash(guard.inside(edges) if guard else edges)
    low, high = np.empty((2, len(lower), weights.shape[-1]))
    for rows in blocks(len(lower), count):
        at = (left[rows] + right[rows]) / 2 + (right[rows] - left[rows]) / 2 * nodes
        values = basis.polynomials(at[..., None]) @ weights[:, None]
        least, most = values.min(axis=2), values.max(axis=2)
        middle, radius = (least + most) / 2, (most - least) / 2 * widening
        low[rows], high[rows] = (middle - radius).min(0), (middle + radius).max(0)
    if guard:  # it goes on in a straight line, whose extremes are at the edges
        at_edges = [
            outputs_at_ends(basis, np.stack([e, e]), weights, guard) for e in edges
        ]
        low, high = hull(guard.limit(low), guard.limit(high), *np.concatenate(at_edges))
    # Room for rounding: the recurrence errs by some d² units in its largest term.
    farthest = np.maximum(1, np.maximum(np.abs(left), np.abs(right)))
    size = basis.polynomials(farthest) @ np.abs(weights).max(axis=0)
    margin = 8 * len(basis) ** 2 * np.finfo(float).eps * size
    return low - margin, high + margin

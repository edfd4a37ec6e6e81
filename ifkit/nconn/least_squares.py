"""The best output weights for a basis.

Arrays here lead with an axis for the ends of I: two, or one for plain numbers.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular

from ifkit._base.arrays import Floats
from ifkit._base.progress import progress
from ifkit.nconn.basis import Basis
from ifkit.nconn.guard import Guard

# Samples go through in blocks of about this many neuron outputs, which fit in cache.
BLOCK = 2**15
QUICK = 4  # so few blocks are not worth a progress bar
# A neuron that adds less than this to the ones before it is a mix of them.
NOVELTY = 1e-11
# So is one that adds less than the rounding of that mix, whose weights may be huge.
ROUNDING = 2e-15


def blocks(samples: int, neurons: int, at_least: int = 1) -> Iterator[slice]:
    rows = max(BLOCK // neurons, at_least)
    return (slice(start, start + rows) for start in range(0, samples, rows))


def outputs_at_ends(
    basis: Basis, x: Floats, weights: Floats, guard: Guard | None = None
) -> Floats:
    """Map x (ends, samples, inputs) to (ends, samples, outputs), a block at a time."""
    outputs = np.empty((*x.shape[:2], weights.shape[-1]))
    for rows in blocks(x.shape[1], len(basis)):
        block = x[:, rows]
        if guard is None:
            outputs[:, rows] = basis(block) @ weights
        else:
            curve = basis(guard.inside(block)) @ weights
            outputs[:, rows] = guard.limit(curve + guard.beyond(block))
    return outputs


class Triangle(NamedTuple):
    """One end's normal form: `r @ weights[kept] = z`, with `r` upper triangular."""

    kept: NDArray[np.intp]
    r: Floats
    z: Floats


class Problem:
    """Inputs (ends, samples, inputs), targets (ends, samples, outputs) and a basis.

    `compressed` holds a few rows with the same sum of squared errors as all the
    samples: the R of a QR factorisation. The normal equations would be quicker, but
    they square a condition number that the paper's basis makes huge.
    """

    def __init__(
        self, basis: Basis, x: Floats, y: Floats, wider: Problem | None = None
    ) -> None:
        """A `wider` problem, whose basis begins with this one, saves a pass."""
        self.basis, self.x, self.y = basis, x, y
        self.compressed: Floats = wider.compressed if wider else self._compress()
        self._q = self.compressed[..., : len(basis)]
        self._y = self.compressed[..., -y.shape[-1] :]

    def __iter__(self) -> Iterator[tuple[Floats, Floats]]:
        """Yield the neurons' outputs and the targets, a block at a time."""
        for rows in self._blocks():
            yield self.basis(self.x[:, rows]), self.y[:, rows]

    def triangles(self) -> Iterator[Triangle]:
        """Yield each end's normal form, without the neurons that add nothing."""
        for q, y in zip(self._q, self._y, strict=True):
            kept = _independent_columns(q)
            rotation, r = np.linalg.qr(q[:, kept])
            yield Triangle(kept, r, rotation.T @ y)

    def solve(self) -> Floats:
        """Return the least-squares weights.

        If several fit equally well, these use the earliest neurons. The smallest
        weights would instead let the curve sag towards zero between the samples.
        """
        weights = np.zeros((len(self.x), len(self.basis), self.y.shape[-1]))
        for end, (kept, r, z) in zip(weights, self.triangles(), strict=True):
            end[kept] = solve_triangular(r, z)
        return weights

    def error(self, weights: Floats) -> Floats:
        """Return the paper's E at each end, for fixed weights."""
        return half_sum_of_squares(self._y - self._q @ weights)

    def _blocks(self) -> Iterator[slice]:
        return blocks(self.x.shape[1], len(self.basis), 8 * len(self.basis))

    def _compress(self) -> Floats:
        r = np.empty((len(self.x), 0, len(self.basis) + self.y.shape[-1]))
        total = len(list(self._blocks()))
        shown = progress(self, "NCONN", "block", total=total) if total > QUICK else self
        for q, y in shown:
            rows = np.concatenate([r, np.concatenate([q, y], axis=-1)], axis=1)
            r = np.asarray(np.linalg.qr(rows, mode="r"))
        return r


def half_sum_of_squares(errors: Floats) -> Floats:
    """The paper's (7) and (8): ½ Σ e² over samples and outputs, at each end."""
    return np.square(errors).sum(axis=(1, 2)) / 2


def _independent_columns(r: Floats) -> NDArray[np.intp]:
    """List the columns of a triangular matrix that are no mix of earlier ones."""
    rows, columns = r.shape
    scale = np.linalg.norm(r, axis=0).max()
    if rows >= columns and np.abs(r.diagonal()).min() > NOVELTY * scale:
        inverse = solve_triangular(r[:columns], np.eye(columns))
        if np.abs(inverse).max() * ROUNDING * scale < 1:
            return np.arange(columns)
    kept: list[int] = []
    directions = np.empty((min(r.shape), rows))
    inverse = np.zeros((len(directions),) * 2)  # of the kept columns' own triangle
    for j in range(columns):
        known, rest, n = directions[: len(kept)], r[:, j], len(kept)
        mix = inverse[:n, :n] @ (known @ rest)
        for _ in range(2):  # once leaves too much rounding behind
            rest = rest - (known @ rest) @ known
        size = np.linalg.norm(rest)
        if size > scale * max(NOVELTY, ROUNDING * np.abs(mix).max(initial=0)):
            directions[n], inverse[: n + 1, n] = rest / size, np.append(-mix, 1) / size
            kept.append(j)
    return np.array(kept)

"""Intuitionistic fuzzy c-means."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ifkit._base.arrays import Floats
from ifkit._base.fitting import all_or_nothing
from ifkit._base.scaling import column_ranges, rescale
from ifkit._base.validation import count, positive
from ifkit.fuzzy.clusterer import Clusterer
from ifkit.fuzzy.fuzzification import fuzzify
from ifkit.fuzzy.membership import MinMax
from ifkit.fuzzy.negation import Negation, Sugeno
from ifkit.fuzzy.pairs import IFP

type Callback = Callable[[int, Floats], object]

BINS, MANY_GREYS = 2048, 20_000
BLOCK = 1 << 14  # so many points, and their memberships, fit in the cache
FUZZINESS = (2.0, 1.5, 1.25, 1.1, 1.05, 1.02)  # what m="auto" tries, in turn
MERGED = 0.05  # two centres nearer than this share of a cluster's radius are one


class Settled(NamedTuple):
    centers: Floats
    steps: int
    converged: bool


class IFCM(Clusterer):
    """Fuzzy c-means on (μ, ν, π), where μ is each feature scaled to its range.

    It is a scikit-learn clusterer, and also runs where only NumPy is installed.

    :param n_clusters: The number of clusters.
    :param m: The fuzziness, above 1. With many features, too high an m pulls the
        centres onto one point, and such a fit is refused. `"auto"` takes 2, or else
        the highest of 1.5, 1.25, 1.1, 1.05 and 1.02 that keeps them apart.
    :param negation: It gives ν. With `Sugeno(0)` there is no hesitation, and this is
        ordinary fuzzy c-means on the scaled features.
    :param max_iter: The most steps.
    :param tol: Stop once no centre moves by this much in μ, ν or π.
    :param random_state: Seeds the k-means++ start. None takes a new seed each time.

    :ivar cluster_centers_: The centres in the data's units, by their first feature.
    :ivar center_pairs_: The centres as pairs.
    :ivar labels_: Each sample's cluster.
    :ivar m_: The fuzziness in use.

    >>> IFCM(n_clusters=2).fit([[0], [1], [9], [10]]).labels_
    array([0, 0, 1, 1])
    """

    def __init__(
        self,
        n_clusters: int = 4,
        m: float | Literal["auto"] = "auto",
        negation: Negation = Sugeno(2.0),
        max_iter: int = 1000,
        tol: float = 1e-6,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters, self.m, self.negation = n_clusters, m, negation
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if "_centers" in state and "m_" not in state:  # pickled by version 0.1
            self.m_, self._negation = state["m"], state["negation"]

    @all_or_nothing
    def fit(
        self, X: ArrayLike, y: None = None, callbacks: Sequence[Callback] = ()
    ) -> Self:
        """Find the centres of `X`, of shape (samples, features).

        After each step, each of `callbacks` gets its number and the centres.
        """
        if self.m != "auto" and positive("m", self.m) <= 1:
            raise ValueError(f"m must be above 1, got {self.m:g}")
        clusters = count("n_clusters", self.n_clusters)
        samples = self.accept(X, reset=True)
        if len(samples) < clusters:
            raise ValueError(f"n_samples={len(samples)} is below n_clusters={clusters}")
        rows, repeats, to_samples = _distinct(samples)
        self.low_, high = column_ranges(rows)
        self.span_, self._negation = high - self.low_, self.negation
        points = self._points(rows)
        for m in FUZZINESS if self.m == "auto" else [float(self.m)]:
            self.m_ = m
            start = self._start(rows, points, repeats)
            found = self._settle(points, repeats, start, callbacks)
            centers = found.centers[np.argsort(found.centers[:, 0], kind="stable")]
            nearest, radii = _nearest(points, repeats, centers)
            if not _have_merged(centers, radii):
                break
        else:
            raise ValueError(
                f"at m={m:g} the centres fall together, and say nothing of the data: "
                f"try m={(1 + m) / 2:g} or lower, or fewer clusters"
            )
        if not found.converged:
            message = f"the centres still moved after max_iter={self.max_iter} steps"
            warnings.warn(message, self.convergence_warning, stacklevel=3)
        self._centers, self.n_iter_ = centers, found.steps
        self.center_pairs_ = IFP(*np.split(centers, 3, axis=1)[:2])
        self.cluster_centers_ = self._in_units(centers)
        self.labels_ = to_samples(nearest)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return memberships of shape (samples, clusters); each row sums to 1.

        A value beyond the fitted range counts as the nearer end of that range.
        """
        rows, _, to_samples = _distinct(self.accept(X, reset=False))
        shares = np.empty((len(rows), len(self._centers)))
        for block in _blocks(rows):
            shares[block] = self._memberships(
                self._points(rows[block]), self._centers
            ).T
        return to_samples(shares)

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        """Return the cluster in which each sample has the largest membership."""
        return self.predict_proba(X).argmax(axis=1)

    def _points(self, rows: Floats) -> Floats:
        # Column by column in memory, along which `_squared_distances` runs.
        points = np.empty((len(rows), 3 * rows.shape[1]), order="F")
        for block in _blocks(rows):
            scaled = rescale(rows[block], self.low_, self.span_)
            pairs = fuzzify(scaled, MinMax(0, 1), self._negation)
            np.concatenate([pairs.mu, pairs.nu, pairs.pi], axis=1, out=points[block])
        return points

    def _in_units(self, centers: Floats) -> Floats:
        return self.low_ + centers[:, : len(self.low_)] * self.span_

    def _start(self, rows: Floats, points: Floats, repeats: NDArray) -> Floats:
        """Seed by k-means++; on many grey values, settle on their histogram first."""
        if rows.shape[1] == 1 and len(rows) > MANY_GREYS:
            bins = (points[:, 0] * BINS).astype(np.intp)
            counts, sums = (
                np.bincount(bins, w) for w in (repeats, repeats * rows[:, 0])
            )
            means, counts = sums[counts > 0] / counts[counts > 0], counts[counts > 0]
            if len(means) >= BINS // 8:  # or an outlier has squeezed the rest together
                coarse = self._points(means[:, None])
                start = self._start(means[:, None], coarse, counts)
                return self._settle(coarse, counts, start).centers
        state = self.random_state
        if not isinstance(state, np.random.RandomState):
            state = np.random.RandomState(state)
        seeds = _kmeans_plus_plus(
            points, repeats, min(self.n_clusters, len(points)), state
        )
        return np.resize(seeds, (self.n_clusters, points.shape[1]))

    def _settle(
        self,
        points: Floats,
        repeats: NDArray,
        centers: Floats,
        callbacks: Sequence[Callback] = (),
    ) -> Settled:
        tolerance = positive("tol", self.tol)
        for step in self.steps(count("max_iter", self.max_iter)):
            sums, totals = np.zeros_like(centers), np.zeros((len(centers), 1))
            for block in _blocks(points):
                weights = self._memberships(points[block], centers) ** self.m_
                weights *= repeats[block]
                sums += weights @ points[block]
                totals += weights.sum(axis=1, keepdims=True)
            moved = np.divide(sums, totals, centers.copy(), where=totals > 0)
            shift, centers = np.abs(moved - centers).max(), moved
            for callback in callbacks:
                callback(step + 1, self._in_units(centers))
            if shift < tolerance:
                return Settled(centers, step + 1, converged=True)
        return Settled(centers, self.max_iter, converged=False)

    def _memberships(self, points: Floats, centers: Floats) -> Floats:
        squared = _squared_distances(centers, points) + np.finfo(float).tiny
        # Relative to the nearest centre, so that no power overflows.
        closeness = (squared.min(axis=0) / squared) ** (1 / (self.m_ - 1))
        return closeness / closeness.sum(axis=0)


def _squared_distances(centers: Floats, points: Floats) -> Floats:
    squared = np.empty((len(centers), len(points)))
    for block in _blocks(points):
        for center, out in zip(centers, squared, strict=True):
            gaps = points[block].T - center[:, None]
            np.einsum("ij,ij->j", gaps, gaps, out=out[block])
    return squared


def _kmeans_plus_plus(
    points: Floats, repeats: NDArray, n: int, state: np.random.RandomState
) -> Floats:
    """Take each seed as the best of a few points, drawn far from the seeds so far."""
    chosen = [state.choice(len(points), p=repeats / repeats.sum())]
    closest = _squared_distances(points[chosen], points)[0]
    for _ in range(1, n):
        ladder = np.cumsum(repeats * closest)
        draws = state.uniform(size=2 + int(np.log(n))) * ladder[-1]
        trials = np.searchsorted(ladder, draws)
        after = np.minimum(closest, _squared_distances(points[trials], points))
        best = np.argmin(after @ repeats)
        chosen.append(trials[best])
        closest = after[best]
    return points[chosen]


def _nearest(
    points: Floats, repeats: NDArray, centers: Floats
) -> tuple[NDArray[np.intp], Floats]:
    """Return each point's nearest centre, and each cluster's RMS radius."""
    nearest, least = np.empty(len(points), np.intp), np.empty(len(points))
    for block in _blocks(points):
        squared = _squared_distances(centers, points[block])
        nearest[block], least[block] = squared.argmin(axis=0), squared.min(axis=0)
    sums, sizes = (
        np.bincount(nearest, w, len(centers)) for w in (repeats * least, repeats)
    )
    return nearest, np.sqrt(sums / np.maximum(sizes, 1))


def _have_merged(centers: Floats, radii: Floats) -> bool:
    gaps = np.sqrt(_squared_distances(centers, centers))
    np.fill_diagonal(gaps, np.inf)
    # Where there are fewer values than clusters, centres share one, with no radius.
    return bool(np.any(gaps.min(axis=1) + 1e-9 < MERGED * radii))


def _blocks(rows: Floats) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, len(rows), BLOCK))


def _distinct(x: NDArray) -> tuple[Floats, Floats, Callable[[NDArray], NDArray]]:
    """Return rows, how often each occurs, and the way from rows back to samples.

    An image has millions of pixels and few grey values, so it shrinks to those.
    """
    if x.shape[1] == 1 and x.dtype.kind in "iu" and x.itemsize <= 2:
        levels = np.subtract(x[:, 0], low := int(x.min()), dtype=np.intp)
        counts = np.bincount(levels)
        used, row = np.flatnonzero(counts), np.cumsum(counts > 0) - 1
        return (
            (used + low)[:, None].astype(float),
            counts[used].astype(float),
            lambda found: found[row].take(levels, axis=0),
        )
    some = x[:: len(x) // MANY_GREYS + 1, 0]
    if x.shape[1] > 1 or (
        len(x) > MANY_GREYS and len(np.unique(some)) > 0.99 * len(some)
    ):
        return x.astype(float), np.ones(len(x)), lambda found: found
    values, places, counts = np.unique(x[:, 0], return_inverse=True, return_counts=True)
    return (
        values[:, None].astype(float),
        counts.astype(float),
        lambda found: found[places],
    )

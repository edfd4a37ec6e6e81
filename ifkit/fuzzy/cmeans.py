"""Intuitionistic fuzzy c-means."""

import warnings
from collections.abc import Callable, Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from ifkit._base.arrays import Floats
from ifkit._base.validation import count, positive
from ifkit.fuzzy.fuzzification import fuzzify
from ifkit.fuzzy.membership import MinMax
from ifkit.fuzzy.negation import Negation, Sugeno
from ifkit.fuzzy.pairs import IFP

BINS, MANY_GREYS = 2048, 20_000
BLOCK = 1 << 14  # so many points, and their memberships, fit in the cache


class IFCM(ClusterMixin, BaseEstimator):
    """Fuzzy c-means on (μ, ν, π), where μ is each feature scaled to its range.

    `m` > 1 is the fuzziness. With `Sugeno(0)` there is no hesitation, and this is
    ordinary fuzzy c-means on the scaled features. After `fit`, `cluster_centers_`
    holds the centres in the data's units, sorted by the first feature,
    `center_pairs_` holds them as pairs, and `labels_` each sample's cluster.

    >>> IFCM(n_clusters=2).fit([[0], [1], [9], [10]]).labels_
    array([0, 0, 1, 1])
    """

    def __init__(
        self,
        n_clusters: int = 4,
        m: float = 2.0,
        negation: Negation = Sugeno(2.0),
        max_iter: int = 1000,
        tol: float = 1e-6,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters, self.m, self.negation = n_clusters, m, negation
        self.max_iter, self.tol, self.random_state = max_iter, tol, random_state

    def fit(self, x: ArrayLike, y: None = None) -> Self:
        """Find the centres of `x`, of shape (samples, features)."""
        if positive("m", self.m) <= 1:
            raise ValueError(f"m must be above 1, got {self.m:g}")
        clusters = count("n_clusters", self.n_clusters)
        samples = validate_data(self, x)
        if len(samples) < clusters:
            raise ValueError(f"n_samples={len(samples)} is below n_clusters={clusters}")
        rows, repeats, to_samples = _distinct(samples)
        self.low_, span = rows.min(axis=0), np.ptp(rows, axis=0)
        self.span_ = np.where(span > 0, span, 1)
        points = self._points(rows)
        centers = self._settle(points, repeats, self._start(rows, points, repeats))
        self._centers = centers[np.argsort(centers[:, 0], kind="stable")]
        mu, nu, _ = np.split(self._centers, 3, axis=1)
        self.center_pairs_ = IFP(mu, nu)
        self.cluster_centers_ = self.low_ + mu * self.span_
        nearest = (
            cdist(points[block], self._centers, "sqeuclidean").argmin(axis=1)
            for block in _blocks(points)
        )
        self.labels_ = to_samples(np.concatenate(list(nearest)))
        return self

    def predict_proba(self, x: ArrayLike) -> Floats:
        """Return memberships of shape (samples, clusters); each row sums to 1.

        A value beyond the fitted range counts as the nearer end of that range.
        """
        check_is_fitted(self)
        rows, _, to_samples = _distinct(validate_data(self, x, reset=False))
        return to_samples(self._memberships(self._points(rows), self._centers).T)

    def predict(self, x: ArrayLike) -> NDArray[np.intp]:
        """Return the cluster in which each sample has the largest membership."""
        return self.predict_proba(x).argmax(axis=1)

    def _points(self, rows: Floats) -> Floats:
        points = np.empty((len(rows), 3 * rows.shape[1]))
        for block in _blocks(rows):
            scaled = (rows[block] - self.low_) / self.span_
            pairs = fuzzify(scaled, MinMax(0, 1), self.negation)
            np.concatenate([pairs.mu, pairs.nu, pairs.pi], axis=1, out=points[block])
        return points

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
                return self._settle(coarse, counts, start)
        seeds, _ = kmeans_plusplus(
            points,
            min(self.n_clusters, len(points)),
            sample_weight=repeats,
            random_state=self.random_state,
        )
        return np.resize(seeds, (self.n_clusters, points.shape[1]))

    def _settle(self, points: Floats, repeats: NDArray, centers: Floats) -> Floats:
        tolerance = positive("tol", self.tol)
        for step in range(count("max_iter", self.max_iter)):
            sums, totals = np.zeros_like(centers), np.zeros((len(centers), 1))
            for block in _blocks(points):
                weights = self._memberships(points[block], centers) ** self.m
                weights *= repeats[block]
                sums += weights @ points[block]
                totals += weights.sum(axis=1, keepdims=True)
            moved = np.divide(sums, totals, centers.copy(), where=totals > 0)
            shift, centers = np.abs(moved - centers).max(), moved
            self.n_iter_ = step + 1
            if shift < tolerance:
                return centers
        message = f"the centres still moved after max_iter={self.max_iter} steps"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return centers

    def _memberships(self, points: Floats, centers: Floats) -> Floats:
        squared = cdist(centers, points, "sqeuclidean") + np.finfo(float).tiny
        # Relative to the nearest centre, so that no power overflows.
        closeness = (squared.min(axis=0) / squared) ** (1 / (self.m - 1))
        return closeness / closeness.sum(axis=0)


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

"""Weighted means of pairs."""

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike

from ifkit._base.arrays import Floats
from ifkit._base.blocks import each_row
from ifkit._base.validation import finite
from ifkit.fuzzy.formulas import SLACK
from ifkit.fuzzy.pairs import IFP, require_pairs, unchecked_pairs


def ifwa(a: IFP, weights: ArrayLike | None = None, axis: int = -1) -> IFP:
    """The IF weighted average ⟨1 − ∏(1 − μ)^w, ∏ν^w⟩ along an axis.

    `weights` has one number for each pair on that axis and sums to 1; by
    default all are equal. A weight of zero removes its pair.

    >>> ifwa(IFP([0.5, 1, 0.2], [0.3, 0, 0.6]), [0.5, 0, 0.5])
    ⟨0.3675, 0.4243⟩
    """
    require_pairs(a=a)
    axis = normalize_axis_index(axis, a.ndim)
    shares = _shares(weights, a.shape[axis])
    degrees = [
        x if axis == a.ndim - 1 else np.moveaxis(x, axis, -1) for x in (a.mu, a.nu)
    ]
    if not shares.all():  # 0 · log 0 would be NaN
        degrees, shares = [x[..., shares > 0] for x in degrees], shares[shares > 0]

    def kernel(mu: Floats, nu: Floats, mean_mu: Floats, mean_nu: Floats) -> None:
        with np.errstate(divide="ignore", invalid="ignore"):
            not_mu, nu = np.exp(np.log(1 - mu) @ shares), np.exp(np.log(nu) @ shares)
        # A small weight magnifies the rounding of a pair on the edge μ + ν = 1.
        mean_mu[...], mean_nu[...] = 1 - not_mu, np.minimum(nu, not_mu)

    rows = [x.reshape(-1, len(shares)) for x in degrees]
    means = np.empty((2, len(rows[0])))
    each_row(kernel, [*rows, *means], cost=4)
    return unchecked_pairs(*means.reshape(2, *degrees[0].shape[:-1]))


def ifwg(a: IFP, weights: ArrayLike | None = None, axis: int = -1) -> IFP:
    """The IF weighted geometric mean ⟨∏μ^w, 1 − ∏(1 − ν)^w⟩, called like `ifwa`.

    >>> ifwg(IFP([0.9, 0.1], [0.0, 0.75]))
    ⟨0.3, 0.5⟩
    """
    require_pairs(a=a)
    return ~ifwa(~a, weights, axis)


def _shares(weights: ArrayLike | None, length: int) -> Floats:
    if not length:
        raise ValueError("there are no pairs to average on this axis")
    if weights is None:
        return np.full(length, 1 / length)
    shares = finite("weights", weights, low=0)
    if shares.shape != (length,):
        raise ValueError(
            f"weights must have shape ({length},), one for each pair on the axis, "
            f"got {shares.shape}"
        )
    if abs(shares.sum() - 1) > SLACK:
        raise ValueError(
            f"weights must sum to 1, got {shares.sum():.7g}: divide them by their sum"
        )
    return shares

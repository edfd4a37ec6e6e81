"""Distance, similarity and entropy of pairs, each in [0, 1]."""

import numpy as np

from ifkit._base.arrays import Floats
from ifkit._base.blocks import each_number
from ifkit._base.validation import choose
from ifkit.fuzzy import kernels
from ifkit.fuzzy.pairs import IFP, require_pairs


def distance(
    a: IFP, b: IFP, metric: str = "euclidean", hesitation: bool = True
) -> Floats:
    """The distance between each pair of `a` and its partner in `b`.

    `"euclidean"` is `√(½(Δμ² + Δν² + Δπ²))` and `"hamming"` is
    `½(|Δμ| + |Δν| + |Δπ|)`. `hesitation=False` leaves out Δπ.

    >>> print(distance(IFP(1, 0), IFP(0, 0)))
    1.0
    >>> print(distance(IFP(1, 0), IFP(0, 0), "hamming", hesitation=False))
    0.5
    """
    require_pairs(a=a, b=b)
    size = choose("metric", metric, {"euclidean": np.square, "hamming": np.abs})

    def kernel(
        mu: Floats, nu: Floats, to_mu: Floats, to_nu: Floats, out: Floats
    ) -> None:
        mu_gap, nu_gap = mu - to_mu, nu - to_nu
        if hesitation and metric == "euclidean":
            # Δπ is −(Δμ + Δν), so the half sum of squares is (Δμ + Δν) Δμ + Δν².
            np.add(mu_gap, nu_gap, out)
            out *= mu_gap
            nu_gap *= nu_gap
            out += nu_gap
        else:
            pi_gap = size(mu_gap + nu_gap) if hesitation else 0
            out[...] = (size(mu_gap) + size(nu_gap) + pi_gap) / 2
        if kernels.largest(out) > 1:  # by rounding
            np.minimum(out, 1, out=out)
        if metric == "euclidean":
            np.sqrt(out, out)

    return each_number(kernel, (a.mu, a.nu, b.mu, b.nu), 1, cost=2)[0][()]


def similarity(
    a: IFP, b: IFP, metric: str = "euclidean", hesitation: bool = True
) -> Floats:
    """One minus `distance`.

    >>> print(similarity(IFP(0.5, 0.25), IFP(0.25, 0.25), "hamming"))
    0.75
    """
    return 1 - distance(a, b, metric, hesitation)


def entropy(a: IFP) -> Floats:
    """How undecided each pair is: (min(μ, ν) + π) / (max(μ, ν) + π).

    This is Szmidt and Kacprzyk's ratio of the distances to the nearer and the
    farther of ⟨1, 0⟩ and ⟨0, 1⟩.

    >>> entropy(IFP([1, 0.6, 0.3], [0, 0.2, 0.3]))
    array([0. , 0.5, 1. ])
    """
    require_pairs(a=a)
    return (1 - np.maximum(a.mu, a.nu)) / (1 - np.minimum(a.mu, a.nu))

"""The five formulas as they run fastest: in place on arrays, and on plain numbers."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ifkit._base.arrays import Floats
from ifkit._base.blocks import each_number
from ifkit.fuzzy import connectives as c
from ifkit.fuzzy.formulas import BUILT_IN, Formula

largest = partial(np.maximum.reduce, axis=None, initial=0)
smallest = partial(np.minimum.reduce, axis=None, initial=0)


def trim(mu: Floats, nu: Floats) -> None:
    """Take back what rounding pushed over μ + ν = 1, before a chain can magnify it."""
    total = mu + nu
    if largest(total) > 1:
        np.minimum(mu, 1, out=mu)
        np.subtract(1, mu, out=nu, where=total > 1)


def copy_if_inside(mu: Floats, nu: Floats) -> list[Floats] | None:
    """Return copies of both, or None unless all pairs are valid as they stand."""
    inside = []

    def kernel(mu: Floats, nu: Floats, own_mu: Floats, own_nu: Floats) -> None:
        own_mu[...], own_nu[...] = mu, nu
        # A NaN spreads, and fails each test.
        signs = smallest(mu) >= 0 and smallest(nu) >= 0
        with np.errstate(over="ignore"):
            inside.append(signs and largest(mu + nu) <= 1)

    copies = each_number(kernel, (mu, nu), 2)
    return copies if all(inside) else None


def _in_place(connective: c.Connective) -> Callable[..., Any]:
    """Return `connective.combine` with an `out`, which saves it a copy."""
    if connective is c.PROBABILISTIC_SUM:
        # As x + y (1 − x), which needs no array beside the result.
        return lambda x, y, out: np.add(
            np.multiply(np.subtract(1.0, x, out), y, out), x, out
        )
    ufuncs = {c.PRODUCT: np.multiply, c.MAXIMUM: np.maximum, c.MINIMUM: np.minimum}
    return ufuncs.get(connective) or (
        lambda x, y, out: np.copyto(out, connective.combine(x, y))
    )


def _kernel(formula: Formula) -> Callable[..., None]:
    (phi, psi), rounds = map(_in_place, formula), formula.phi not in _EXACT

    def kernel(
        a: Floats, b: Floats, x: Floats, y: Floats, mu: Floats, nu: Floats
    ) -> None:
        phi(a, x, out=mu)
        psi(b, y, out=nu)
        if rounds:
            trim(mu, nu)

    return kernel


# These round nothing; and on one number, Python's take a tenth of NumPy's time.
_EXACT: dict[c.Connective, c.Binary] = {c.MAXIMUM: max, c.MINIMUM: min}
ON_ARRAYS = {name: _kernel(formula) for name, formula in BUILT_IN.items()}
ON_NUMBERS = {
    name: [_EXACT.get(part, part.combine) for part in formula]
    for name, formula in BUILT_IN.items()
}

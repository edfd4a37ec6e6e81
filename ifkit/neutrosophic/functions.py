"""Neutrosophic functions y(x₁, …, xₙ, I)."""

import functools
from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from ifkit._base.arrays import Floats
from ifkit._base.validation import finite
from ifkit.neutrosophic.numbers import NsN, common_range, share_range


class NsFunction:
    """Wrap `formula(x1, …, xn, i)`, written for plain numbers, to take NsNs.

    Calling it applies the operations of `NsN`, and so encloses every value that the
    function takes as I runs over its range. The enclosure can be wider than need
    be. I has the range of the arguments, or [0, 1] if all are plain numbers.

    >>> y = NsFunction(lambda x, i: (2 - i) * x)
    >>> x = NsN(1, 1)
    >>> y(x), y.chord(x), y.at(0.5, x).item()
    ([1, 4], 2 + 0I, 2.25)
    """

    def __init__(self, formula: Callable[..., Any]) -> None:
        functools.update_wrapper(self, formula)
        self.formula = formula

    def __call__(self, *x: NsN | ArrayLike) -> NsN:
        i = NsN(0, 1, common_range(*x))
        return share_range(self.formula(*share_range(*x), i), i)[0]

    def at(self, i: ArrayLike, *x: NsN | ArrayLike) -> Floats:
        """Return the plain values when I is `i`, in the arguments and the formula."""
        values = [n.at(i) for n in share_range(*x)]
        return finite("the function's value", self.formula(*values, finite("i", i)))

    def chord(self, *x: NsN | ArrayLike) -> NsN:
        """Return the straight line through the values at the lowest and highest I.

        These are the targets of the paper's examples. In between, the function
        may leave that line, and even its interval.
        """
        low, high = common_range(*x)
        return NsN.from_ends(self.at(low, *x), self.at(high, *x), (low, high))

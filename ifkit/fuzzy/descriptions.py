"""Memberships and negations as plain dictionaries, the form in which they are saved."""

from dataclasses import asdict
from typing import Any

from ifkit._base.validation import choose
from ifkit.fuzzy.membership import Gaussian, MinMax, Sigmoid, Trapezoidal, Triangular
from ifkit.fuzzy.negation import NEGATIONS

MEMBERSHIPS = MinMax, Gaussian, Sigmoid, Triangular, Trapezoidal
KINDS: dict[str, Any] = {
    kind.__name__: kind for kind in (*MEMBERSHIPS, *NEGATIONS.values())
}


def describe(function: Any) -> dict[str, Any]:
    """Return the kind and the parameters of a built-in membership or negation.

    >>> describe(MinMax(0, 10))
    {'kind': 'MinMax', 'low': 0.0, 'high': 10.0}
    """
    if type(function) not in KINDS.values():
        raise TypeError(f"only {', '.join(KINDS)} can be saved: got {function!r}")
    return {"kind": type(function).__name__, **asdict(function)}


def from_description(description: dict[str, Any]) -> Any:
    """Undo `describe`."""
    fields = dict(description)
    return choose("function", fields.pop("kind"), KINDS)(**fields)

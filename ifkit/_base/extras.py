"""The error that a reader gets for a part of ifkit whose extra is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

type Extra = Literal["data", "networks", "teach", "cluster"]


class MissingExtraError(ModuleNotFoundError):
    """A library is missing, and the message says which extra brings it."""


@contextmanager
def needs_extra(extra: Extra) -> Iterator[None]:
    """Turn a library that is missing inside the block into a one-line remedy."""
    try:
        yield
    except ModuleNotFoundError as error:
        python = "" if extra == "data" else " with Python 3.14"
        raise MissingExtraError(
            f"this part of ifkit needs the extra {extra!r} ({error.name} is missing): "
            f'in your checkout of the book, run pip install ".[{extra}]"{python}',
            name=error.name,
        ) from None

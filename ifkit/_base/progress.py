"""The one progress bar, for terminals and notebooks alike."""

import os
from collections.abc import Iterable
from typing import Any

from tqdm.auto import tqdm

SWITCH = "IFKIT_PROGRESS"  # "0" hides every bar, as in the book's build


def progress(
    items: Iterable[Any] | None, description: str, unit: str, **options: Any
) -> tqdm:
    """Return a bar that shows only if the work takes over a second, and then goes."""
    hidden = os.environ.get(SWITCH) == "0"
    options = {"delay": 1, "leave": False} | options
    return tqdm(items, description, unit=unit, disable=hidden, **options)

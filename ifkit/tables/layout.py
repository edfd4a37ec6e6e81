"""Which columns of a table make which number."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ifkit._base.arrays import Floats, first_index
from ifkit._base.validation import choose
from ifkit.io import name_row
from ifkit.io.numeric import name_column

type Columns = str | Sequence[str | int]

FORMS = {"interval": "lower and upper", "cu": "c and u"}
OPTIONS = {"X": "exact", "y": "exact_outputs"}


class Layout(NamedTuple):
    """The positions of each number's two columns. An exact number's are the same."""

    form: str
    first: list[int]
    second: list[int]

    @classmethod
    def of(cls, name: str, table: Any, width: int, form: str, exact: Columns) -> Self:
        """Take the columns that are not `exact` two by two, from the left."""
        meaning = choose("form", form, FORMS)
        alone = _positions(name, list(getattr(table, "columns", [])), width, exact)
        paired = [column for column in range(width) if column not in alone]
        if len(paired) % 2:
            raise ValueError(
                f"{name} needs two columns for each number, {meaning}, and has "
                f"{len(paired)}: list a column that stands alone in {OPTIONS[name]}="
            )
        return cls(form, alone + paired[0::2], alone + paired[1::2])

    def to_ends(self, name: str, table: Any, rows: Floats) -> Floats:
        """Map the `rows` of `table` to the values at I = 0 and 1: (2, rows, n)."""
        first, second = rows[:, self.first], rows[:, self.second]
        if self.form == "cu":
            return np.stack([first, first + second * self._is_paired])
        if (turned := first > second).any():
            (row, k), _ = first_index(turned)
            raise ValueError(
                f"{name_row(table, row)} has the interval [{first[row, k]:g}, "
                f"{second[row, k]:g}] in {name_column(table, self.first[k])} of {name} "
                f"and {name_column(table, self.second[k])}: put lower before upper, "
                f"list exact columns in {OPTIONS[name]}=, or use form='cu'"
            )
        return np.stack([first, second])

    def to_rows(self, ends: Floats) -> Floats:
        """Undo `to_ends`. An exact column gets the middle of its two ends."""
        start, end = np.sort(ends, axis=0) if self.form == "interval" else ends
        rows = np.empty((len(start), len(self.first) + self._is_paired.sum()))
        rows[:, self.second] = end - start if self.form == "cu" else end
        rows[:, self.first] = np.where(self._is_paired, start, (start + end) / 2)
        return rows

    @property
    def _is_paired(self) -> NDArray[np.bool_]:
        return np.not_equal(self.first, self.second)


def _positions(name: str, labels: list[Any], width: int, exact: Columns) -> list[int]:
    if isinstance(exact, str):
        exact = range(width) if exact == "all" else [exact]
    found = set()
    for column in exact:
        if isinstance(column, str) and column in labels:
            found |= {i for i, label in enumerate(labels) if label == column}
        elif type(column) is not bool and column in range(-width, width):
            found.add(int(column) % width)
        else:
            raise ValueError(
                f"{OPTIONS[name]} lists {column!r}, and the columns of {name} are "
                f"{labels or list(range(width))}"
            )
    return sorted(found)

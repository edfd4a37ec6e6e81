"""The columns that were asked for: their names, and the type of each."""

import re
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ifkit.io.numerals import MISSING, OTHER_MARK, decimal_marks, typed
from ifkit.io.rows import Rows


def read_columns(
    rows: Rows, columns: Sequence[str] | None, text: Sequence[str], decimal: str | None
) -> pd.DataFrame:
    """Let pandas convert the columns that begin with numbers, and judge the rest."""
    heads = [set(cells) - MISSING for cells in zip(*rows.head.values(), strict=True)]
    names = rows.names
    kept = {_find(name, names) for name in text}

    # Whether 1.250 is about one: columns that fit one decimal mark alone may tell.
    marks = list(map(decimal_marks, heads))
    shown = {fitting[0] for fitting in marks if len(fitting) == 1}
    decimal = decimal or ("." if rows.separator == "," and "." in shown else None)
    usual = "," if rows.separator == ";" else "."
    likely = decimal or (shown.pop() if len(shown) == 1 else usual)

    grouped = {n for n, head in enumerate(heads) if OTHER_MARK[likely] in "".join(head)}
    numeric = {n for n, fitting in enumerate(marks) if likely in fitting}
    numeric -= kept | grouped
    whole = {n for n in numeric if not re.search("[.,eE]", "".join(heads[n]))}
    if whole and _has_leading_zero(rows):
        numeric -= whole
    table = _parse(rows, numeric, likely)
    # pandas types each piece of a file by itself, so a late word leaves a mixture.
    if mixed := {n for n in numeric if table[n].dtype.kind not in "iuf"}:
        table = _parse(rows, numeric - mixed, likely)
    rows.check(table)

    def values(n: int) -> Any:
        cells = table[n].to_numpy()
        if cells.dtype.kind not in "iuf":
            cells = typed(table[n].rename(names[n]), likely, decimal, n in kept)
        elif n in whole and (long := np.isfinite(cells) & (abs(cells) >= 1e15)).any():
            raise ValueError(
                f"line {table.index[long][0]} has over 15 digits in {names[n]!r}, "
                "which may be a code: name that column in text="
            )
        return _whole_if_possible(cells) if cells.dtype == float else cells

    if columns is None:
        columns = [x for n, x in enumerate(names) if rows.given[n] or table[n].count()]
    found = dict(enumerate(values(_find(name, names)) for name in columns))
    return pd.DataFrame(found, table.index).set_axis(columns, axis=1)


def _parse(rows: Rows, numeric: set[int], decimal: str) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        return rows.parse(
            rows.first,
            decimal=decimal,
            dtype={n: object for n in range(rows.width) if n not in numeric} or None,
            na_values={n: MISSING if n in numeric else [""] for n in range(rows.width)},
        )


def _find(wanted: str, names: list[str]) -> int:
    def plain(name: str) -> list[str]:
        return name.casefold().replace("_", " ").split()

    found = [n for n, name in enumerate(names) if name == wanted]
    found = found or [n for n, name in enumerate(names) if plain(name) == plain(wanted)]
    if not found:
        raise ValueError(f"it needs a column named {wanted!r}, and has {names}")
    if len(found) > 1:
        raise ValueError(f"two columns are named {wanted!r}: rename one")
    return found[0]


def _has_leading_zero(rows: Rows) -> bool:
    """Whether any cell is like 007, which pandas would read as 7."""
    inside = rf'[^\s"{re.escape(rows.separator)}]'
    return bool(re.search(rf"0(?<!{inside}0)\d+(?!{inside})".encode(), rows.data))


def _whole_if_possible(numbers: np.ndarray) -> np.ndarray:
    is_whole = (numbers == numbers.round()).all() and abs(numbers).max() < 2**53
    return numbers.astype(int) if is_whole else numbers

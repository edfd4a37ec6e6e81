"""The columns that were asked for: their names, and the type of each."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import pandas as pd

from ifkit.io.numerals import decimal_marks, typed
from ifkit.io.rows import Rows


def read_columns(
    rows: Rows, columns: Sequence[str] | None, text: Sequence[str], decimal: str | None
) -> pd.DataFrame:
    """Let pandas parse plain numbers, which is quick, and judge the rest as text."""
    head = rows.head[: 2 + 2000 // rows.width]
    marks = [decimal_marks(cells) for cells in zip_longest(*head, fillvalue="")]
    shown = {fitting[0] for fitting in marks if len(fitting) == 1}
    decimal = decimal or ("." if rows.separator == "," and "." in shown else None)
    usual = "," if rows.separator == ";" else "."
    likely = decimal or (shown.pop() if len(shown) == 1 else usual)
    as_text = {n for n, fitting in enumerate(marks) if likely not in fitting}
    table = rows.parse(as_text, likely)
    places = _places(rows.names, table)
    names = list(places) if columns is None else columns
    picked, kept = ([_find(name, places) for name in x] for x in (names, text))
    values = {n: cells.to_numpy() for n, cells in table.items()}
    doubted = {n for n in picked if n in kept or values[n].dtype.kind not in "if"}
    whole = {n for n in set(picked) - doubted if _is_whole(values[n])}
    # These may have been codes, such as 007.
    padded = whole and _has_leading_zero(rows)
    doubted |= {n for n in whole if padded or (abs(values[n]) >= 1e15).any()}
    if doubted - as_text:
        table = rows.parse(as_text | doubted, likely)
    for name, n in zip(names, picked, strict=True):
        if n in doubted:
            values[n] = typed(table[n].rename(name), likely, decimal, n in kept)
        if values[n].dtype == float and abs(values[n]).max() < 2**53:
            values[n] = values[n].astype(int) if _is_whole(values[n]) else values[n]
    found = dict(enumerate(values[n] for n in picked))
    return pd.DataFrame(found, table.index).set_axis(names, axis=1)


def _places(names: list[str], table: pd.DataFrame) -> dict[str, list[int]]:
    """Where each name is. A column with neither a name nor a cell is left out."""
    places: dict[str, list[int]] = {}
    for n, name in zip_longest(table, names):
        if name or (line := table[n].replace("", None).first_valid_index()):
            if names and not name and not any(names[n:]):
                raise ValueError(
                    f"line {line} has more cells than the header has names: add one "
                    "(row names need one too), or give header= or separator="
                )
            places.setdefault(name or f"column {len(places) + 1}", []).append(n)
    return places


def _find(wanted: str, places: dict[str, list[int]]) -> int:
    def plain(name: str) -> list[str]:
        return name.casefold().replace("_", " ").split()

    alike = (n for name in places if plain(name) == plain(wanted) for n in places[name])
    if not (found := places.get(wanted) or list(alike)):
        raise ValueError(f"it needs a column named {wanted!r}, and has {list(places)}")
    if len(found) > 1:
        raise ValueError(f"two columns are named {wanted!r}: rename one")
    return found[0]


def _has_leading_zero(rows: Rows) -> bool:
    b = np.frombuffer(rows.data, np.uint8)
    # A cell begins after a line break, a space, a quotation mark or the separator.
    begins = (b[:-2] <= ord('"')) | (b[:-2] == ord(rows.separator))
    at = np.flatnonzero(begins & (b[1:-1] == ord("0")) & (b[2:] - ord("0") < 10))
    return not np.isin(b.take(at + 3, mode="clip"), [*b":/.-"]).all()  # times, dates


def _is_whole(values: np.ndarray) -> bool:
    return not (np.floor(values) < values).any()

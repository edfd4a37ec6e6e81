"""Tables as people save them: the header, the rows under it, and their numbers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ifkit._base.files import reading, replacing
from ifkit._base.validation import choose
from ifkit.io import numerals
from ifkit.io.cells import read_cells

TITLE_ROWS = 50  # the header is looked for in so many rows
SUMMARY_ROWS = 8
SUMMARY = r"((grand|sub) ?)?(totals?|sum|mean|average|median|sd|std|stdev)[.:]?"
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def read_table(
    path: Path | str,
    columns: Sequence[str] | None = None,
    sheet: int | str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Return the table in a CSV, TSV or Excel file of up to 100 MB.

    The separator and the decimal mark are found out. Titles above the header, notes
    under the table and empty rows are left out. In a column of numbers, an empty
    cell, `NA`, `-` or `?` is NaN, and any other text is refused. Dates and codes
    such as `007` stay text.

    `columns` picks some by name, in any letter case. Where a file is ambiguous, the
    error says whether to give its `sheet`, its `decimal` mark, its `separator` or the
    line of its `header`. Text that is neither Unicode nor Western European needs its
    `encoding`, such as `"cp1251"`.
    """
    if decimal is not None:
        choose("decimal mark", decimal, numerals.OTHER_MARK)
    with reading(path, "a table") as file:
        cells, separator = read_cells(file, sheet, separator, encoding, decimal)
        text = _under_header(cells, _find_header(cells) if header is None else header)
        text = text if columns is None else _pick(text, columns)
        return _with_numbers(text, decimal, separator).reset_index(drop=True)


def name_row(data: Any, position: int) -> str:
    """Say which row of `data` is at `position`, for an error message."""
    if isinstance(data, pd.DataFrame | pd.Series):
        return f"row {data.index.tolist()[position]!r}"
    return f"row {position}"


def write_table(table: pd.DataFrame, path: Path | str) -> None:
    """Save a table as CSV, with its index if that has a name.

    Text that a spreadsheet would run as a formula gets an apostrophe in front.
    """
    if Path(path).suffix.lower() != ".csv":
        raise ValueError(f"{path} must end in .csv")
    flat = table.reset_index() if any(table.index.names) else table
    with replacing(path) as draft:
        safe = flat.map(_as_text).rename(columns=_as_text)
        # The mark at the start tells Excel that μ and ν are UTF-8.
        safe.to_csv(draft, index=False, encoding="utf-8-sig")


def _as_text(value: Any) -> Any:
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _find_header(cells: pd.DataFrame) -> int:
    """The fullest row of words, unless a row of data comes before it."""
    top = cells.head(TITLE_ROWS)
    # The corner above a column of names is often blank.
    filled = (
        (top != "").sum(axis=1).mask((top.iloc[:, 1:] != "").all(axis=1), top.shape[1])
    )
    has_number = numerals.is_number(top.stack()).groupby(level=0).any()
    words = filled[~has_number]
    if len(words) and words.max() > filled.max() / 2:
        line = words.idxmax()
        if not (filled[filled.index < line] >= words.max()).any():
            return line
    raise ValueError(
        "no row names all its columns in words: add one, or give its line as header=. "
        "If it is one column with decimal commas, give separator=';'"
    )


def _under_header(cells: pd.DataFrame, line: int) -> pd.DataFrame:
    if line not in cells.index:
        raise ValueError(f"line {line} is empty, so it is not the header")
    table = cells.loc[line:]
    table = table.loc[:, (table != "").any()]
    names, body = table.iloc[0], table.iloc[1:]
    if len(names) > 1 and len(body):
        # Such as a row of dashes under the header.
        body = body[~body.apply(numerals.is_missing).all(axis=1)]
        # A note is one cell of several words, under the last row.
        in_words = body.iloc[:, 0].str.contains(r"[^\d\s]\s+[^\d\s]")
        is_note = (body.iloc[:, 1:] == "").all(axis=1) & in_words
        body = body[~is_note[::-1].cummin()[::-1]]
    if body.empty:
        raise ValueError(f"there are no rows under its header, on line {line}")
    if names.iloc[-1] == "":
        extra = body.index[body.iloc[:, -1] != ""][0]
        raise ValueError(f"line {extra} has more cells than the header has names")
    if (sums := body.iloc[-SUMMARY_ROWS:, 0].str.fullmatch(SUMMARY, case=False)).any():
        raise ValueError(f"line {sums.idxmax()} sums up the others: remove it")
    labels = [name or f"column {i}" for i, name in enumerate(names, start=1)]
    if twice := [name for name in labels if labels.count(name) > 1]:
        raise ValueError(f"two columns are named {twice[0]!r}")
    if (again := (body == names).all(axis=1)).any():
        raise ValueError(f"line {again.idxmax()} repeats the header: remove it")
    return body.set_axis(labels, axis=1)


def _pick(table: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    def plain(name: str) -> list[str]:
        return name.casefold().replace("_", " ").split()

    picked = {}
    for wanted in [columns] if isinstance(columns, str) else columns:
        found = [name for name in table if plain(name) == plain(wanted)]
        found = [wanted] if wanted in found else found
        if len(found) != 1:
            raise ValueError(
                f"it needs one column named {wanted!r}, and has {list(table)}"
            )
        picked[wanted] = table[found[0]]
    return pd.DataFrame(picked)


def _with_numbers(
    text: pd.DataFrame, decimal: str | None, separator: str
) -> pd.DataFrame:
    given = {name: cells[~numerals.is_missing(cells)] for name, cells in text.items()}
    marks = {name: _marks(name, cells, decimal) for name, cells in given.items()}
    in_use = {fitting[0] for fitting in marks.values() if len(fitting) == 1}
    table = text.replace("", np.nan)
    for name, fitting in marks.items():
        if fitting:
            mark = _settle(name, given[name], fitting, in_use, separator)
            table[name] = numerals.to_numbers(given[name], mark)
    return table


def _marks(name: str, cells: pd.Series, decimal: str | None) -> list[str]:
    """The decimal marks that a column of numbers may have; none for one of text."""
    if cells.str.fullmatch(r"0\d+|\d{16,}").any():  # codes, whose digits all count
        return []
    fitting = [m for m in numerals.decimal_marks(cells) if decimal in (None, m)]
    if fitting or numerals.is_number(cells).mean() < 0.5:
        return fitting
    fits = max(
        (numerals.is_number(cells, m) for m in decimal or ".,"), key=pd.Series.sum
    )
    line = (~fits).idxmax()
    raise ValueError(
        f"line {line} has {cells[line]!r} among the numbers of {name!r}: mend it, or "
        "leave that column out of columns="
    )


def _settle(
    name: str, cells: pd.Series, fitting: list[str], in_use: set[str], separator: str
) -> str:
    """Whether 1.234 is about one or about a thousand."""
    if len(fitting) == 1 or (marked := cells[cells.str.contains("[.,]")]).empty:
        return fitting[0]
    if len(in_use) == 1:
        return next(iter(in_use))
    usual = "," if separator == ";" else "."
    if usual in marked.iloc[0]:
        return usual
    raise ValueError(
        f"{marked.iloc[0]!r} in {name!r}, on line {marked.index[0]}, may be in units "
        "or in thousands: give decimal='.' or decimal=','"
    )

"""Read a table as people save it, and write one."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from ifkit._base.files import reading, replacing
from ifkit._base.validation import choose
from ifkit.io.cells import read_text
from ifkit.io.columns import read_columns
from ifkit.io.numerals import OTHER_MARK
from ifkit.io.rows import Rows

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def read_table(
    path: Path | str,
    columns: Sequence[str] | None = None,
    sheet: int | str | None = None,
    decimal: str | None = None,
    header: int | Literal[False] | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    last: int | None = None,
    text: Sequence[str] = (),
) -> pd.DataFrame:
    """Return the table in a CSV, TSV or Excel file of up to 100 MB.

    Titles above the header and empty rows are left out. Where a file can be read in
    two ways, the error names the line and the option that settles it.

    `columns` picks some by name, in any letter case, and `text` names those to keep
    as text. `header` is the line of the names, counted from 1, or `False` if there
    are none, and `last` is the last line of data. `sheet` is a name or a place from
    0, `decimal` is `"."` or `","`, and `encoding` is such as `"cp1251"`.
    """
    columns, text = _listed(columns), _listed(text)
    call = dict(locals(), path=str(Path(path).expanduser().absolute()))
    if decimal is not None:
        choose("decimal mark", decimal, OTHER_MARK)
    with reading(path, "a table") as file:
        data, separator = read_text(file, sheet, separator, encoding, decimal or ".")
        rows = Rows(data, separator, header, last)
        table = read_columns(rows, columns, text, decimal)
    skipped = np.delete(np.arange(table.index[-1] + 1), table.index)
    # One string, since pandas copies and compares `attrs` at every step.
    table.attrs["origin"] = json.dumps([call, skipped], default=lambda x: x.tolist())
    return table.reset_index(drop=True)


def name_row(data: Any, position: int) -> str:
    """Say where a row of `data` is, for an error message: "line 19 of springs.csv".

    That needs a table from `read_table`, in which the row still holds the file's
    values. Any other row is named by its index label, or else by its `position`.
    """
    if not isinstance(data, pd.DataFrame | pd.Series):
        return f"row {position}"
    label = data.index.tolist()[position]
    with suppress(LookupError, OSError, TypeError, ValueError):
        call, skipped = json.loads(data.attrs["origin"])
        table, mine = read_table(**call), pd.DataFrame(data).iloc[[position]]
        saved = table.loc[[label], ~table.columns.duplicated()]
        if saved[list(mine)].equals(mine):
            line = np.delete(np.arange(len(table) + len(skipped)), skipped)[label]
            return f"line {line} of {Path(call['path']).name}"
    return f"row {label!r}"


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


def _listed(names: Any) -> Any:
    return None if names is None else [names] if isinstance(names, str) else list(names)


def _as_text(value: Any) -> Any:
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value

"""The cells of a CSV, TSV or Excel file, as text."""

import csv
import io
import re
import zipfile
from pathlib import Path
from typing import Any

import pandas as pd

MAX_BYTES, MAX_CELLS = 100 * 10**6, 30 * 10**6
WORKBOOKS = (".xlsx", ".xlsm", ".xls")
SNIFFED_LINES = 40
# A table has too few letters to tell the other code pages apart.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_cells(
    path: Path,
    sheet: int | str | None,
    separator: str | None,
    encoding: str | None,
    decimal: str | None,
) -> tuple[pd.DataFrame, str]:
    """Return the rows and columns that hold anything, by line, and the separator."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError("it is over the limit of 100 MB")
    if path.suffix.lower() in WORKBOOKS:
        cells, separator = _from_workbook(path, sheet, decimal or "."), ""
    else:
        cells, separator = _from_text(path, separator, encoding)
    cells = cells.fillna("").astype(str).apply(lambda column: column.str.strip())
    filled = cells != ""
    return cells.loc[filled.any(axis=1), filled.any(axis=0)], separator


def _from_text(
    path: Path, separator: str | None, encoding: str | None
) -> tuple[pd.DataFrame, str]:
    import charset_normalizer

    tried = [encoding] if encoding else ENCODINGS
    text = str(
        charset_normalizer.from_path(path, cp_isolation=tried, threshold=1).best() or ""
    )
    separator = separator or _sniff(text)
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
    )
    rows = {reader.line_num: row for row in reader if row}  # noqa: B035 (it moves)
    width = max(map(len, rows.values()))
    _require_size(len(rows), width)
    padded = [row + [""] * (width - len(row)) for row in rows.values()]
    return pd.DataFrame(padded, list(rows)), separator


def _sniff(text: str) -> str:
    from clevercsv import Sniffer

    # The end of a file has no title to mislead the sniffer.
    lines = [line for line in text[-50_000:].splitlines() if line.strip(",;\t ")]
    if not lines:
        raise ValueError("it holds no text")
    lines = lines[-SNIFFED_LINES:]
    # Numbers have commas of their own, so another mark on every line comes first.
    steady = [
        m
        for m in ";\t|"
        if {line.count(m) for line in lines} == {lines[0].count(m) or -1}
    ]
    dialect = Sniffer().sniff("\n".join(lines), steady or list(",;\t|"))
    return (dialect and dialect.delimiter) or "\0"


def _from_workbook(path: Path, sheet: int | str | None, decimal: str) -> pd.DataFrame:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > 10 * MAX_BYTES:
                raise ValueError("it unpacks to over the limit of 1 GB")
    with pd.ExcelFile(path) as book:
        for page in getattr(book.book, "worksheets", []):
            _require_size(page.max_row or 0, page.max_column or 0)
        names = book.sheet_names if sheet is None else [sheet]
        options = {"header": None, "dtype": object, "keep_default_na": False}
        pages = {name: pd.read_excel(book, name, **options) for name in names}
    used = {name: page for name, page in pages.items() if page.size}
    if len(used) != 1:
        found = f"tables on the sheets {list(used)}: choose one with sheet="
        raise ValueError(f"it has {found if used else 'no table'}")
    (cells,) = used.values()
    return cells.map(_as_text, decimal=decimal).set_axis(cells.index + 1)


def _as_text(value: Any, decimal: str) -> str:
    if isinstance(value, float):
        # With a fourth decimal, the point cannot pass for a mark of thousands.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value)).replace(".", decimal)
    return str(value).removesuffix(" 00:00:00")


def _require_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(f"{rows} × {columns} is over the limit of 30 million cells")

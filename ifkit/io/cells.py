"""A CSV, TSV or Excel file as text, and the separator of its cells."""

import io
import math
import re
import zipfile
from pathlib import Path

import clevercsv
from python_calamine import CellError, load_workbook

from ifkit.io.decoding import decode
from ifkit.io.numerals import is_number

MAX_BYTES, MAX_CELLS = 100 * 10**6, 30 * 10**6
XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how these files begin


def read_text(
    path: Path,
    sheet: int | str | None,
    separator: str | None,
    encoding: str | None,
    decimal: str,
) -> tuple[bytes, str]:
    """Return the file as UTF-8, and the separator of its cells."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError("it is over the limit of 100 MB")
    if (data := path.read_bytes()).startswith((XLSX, XLS)):
        return _from_workbook(data, sheet, decimal).encode(), "\t"
    text = data.decode(encoding) if encoding else decode(data)
    data = text.removeprefix("\ufeff").encode()
    data = data.replace(b"\0", b"")
    data = b"\n".join(data.splitlines()) if b"\r" in data else data
    return data, separator or _sniff(data[:30_000].decode(errors="ignore"))


def _sniff(text: str) -> str:
    text = re.sub(r'"[^"]*"', "x", text)
    block = max(text.split("\n\n"), key=len)  # the table, without its title
    sample = (block if block.count("\n") > 1 else text).split("\n")
    lines = [line[:300] for line in sample if line.strip()][:40] or [""]
    # Numbers have commas of their own, so another mark on every line comes first.
    steady = [mark for mark in ";\t|" if all(mark in line for line in lines)]
    dialect = clevercsv.Sniffer().sniff("\n".join(lines), steady or list(",;\t|"))
    if dialect and dialect.delimiter:
        return dialect.delimiter
    numbers = sum(map(is_number, (last := lines[-1].strip()).split()))
    if " " in last and (numbers == 1 or is_number(last)):
        raise ValueError(f"{last!r} may be one cell or several: give separator=")
    return " " if numbers > 1 else ","


def _from_workbook(data: bytes, sheet: int | str | None, decimal: str) -> str:
    """Return a sheet as text with tabs, a line for each row."""
    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(XLSX) else None
    if archive and sum(part.file_size for part in archive.filelist) > 10 * MAX_BYTES:
        raise ValueError("it unpacks to over the limit of 1 GB")
    names = (book := load_workbook(io.BytesIO(data))).sheet_names
    sheet = names[sheet] if isinstance(sheet, int) else sheet
    wanted = names if sheet is None else [sheet]
    pages = [book.get_sheet_by_name(name, load_merged_cells=True) for name in wanted]
    page, *more = [page for page in pages if page.end] or pages[:1]
    if more:
        raise ValueError(f"it has the sheets {names}: choose one with sheet=")
    part = f"xl/worksheets/sheet{names.index(page.name) + 1}.xml"
    if archive and part in archive.namelist():
        # A script stores nothing for a formula, or 0 and a flag to calculate it.
        stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        if (b"</f>" if stale else b"</f></c>") in archive.read(part):
            raise ValueError("its formulas have no results: save it from a spreadsheet")
    if math.prod(page.end or [0]) > MAX_CELLS:
        raise ValueError("it is over the limit of 30 million cells")
    rows: list = page.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, right) in page.merged_cell_ranges:
        for row in rows[top : bottom + 1]:
            for n in range(left, min(right + 1, len(row))):
                if n == left or not isinstance(row[left], str):  # a title counts once
                    row[n] = rows[top][left]

    def quoted(cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", decimal)
        text = cell.value if isinstance(cell, CellError) else str(cell)
        # A line break becomes \r, which starts no line, and `tidy` turns it back.
        return text and '"' + text.replace('"', '""').replace("\n", "\r") + '"'

    return "\n".join("\t".join(map(quoted, row)) for row in rows)

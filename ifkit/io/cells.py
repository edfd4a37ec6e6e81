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
    path: Path, sheet: int | str | None, encoding: str | None, decimal: str
) -> tuple[str, str | None]:
    """Return the text, and its separator if that is known."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError("it is over the limit of 100 MB")
    data = path.read_bytes()
    if data.startswith((XLSX, XLS)):
        rows = ([_written(x, decimal) for x in row] for row in _read_sheet(data, sheet))
        return "\n".join(map("\t".join, rows)), "\t"
    text = data.decode(encoding).removeprefix("\ufeff") if encoding else decode(data)
    if "\0" in text:
        raise ValueError("it is not text, or needs an encoding= such as 'utf-16-le'")
    return re.sub("\r\n?", "\n", text) if "\r" in text else text, None


def sniff(text: str) -> str:
    text = re.sub(r'"[^"]*"', "x", text[:30_000])
    block = max(text.split("\n\n"), key=len)  # the table, without its title
    sample = (block if block.count("\n") > 1 else text).split("\n")
    sample = [line[:300] for line in sample if line.strip()][:20] or [""]
    # Numbers have commas of their own, so another mark on every line comes first.
    steady = [mark for mark in ";\t|" if all(mark in line for line in sample)]
    dialect = clevercsv.Sniffer().sniff("\n".join(sample), steady or list(",;\t|"))
    if dialect and dialect.delimiter:
        return dialect.delimiter
    if len(words := sample[-1].split()) > 1 and any(map(is_number, words)):
        raise ValueError(f"{sample[-1]!r} may be one cell or several: give separator=")
    return ","


def quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _read_sheet(data: bytes, sheet: int | str | None) -> list[list]:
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
    if archive and _lacks_results(archive, names.index(page.name) + 1):
        raise ValueError("its formulas have no results: save it from a spreadsheet")
    if math.prod(page.end or [0]) > MAX_CELLS:
        raise ValueError("it is over the limit of 30 million cells")
    rows: list[list] = page.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, right) in page.merged_cell_ranges:
        for row in rows[top : bottom + 1]:
            for n in range(left, min(right + 1, len(row))):
                if n == left or not isinstance(row[left], str):  # a title counts once
                    row[n] = rows[top][left]
    return rows


def _lacks_results(archive: zipfile.ZipFile, number: int) -> bool:
    """Whether a sheet has formulas that were never calculated. Calamine cannot say."""
    part = f"xl/worksheets/sheet{number}.xml"
    if part not in archive.namelist():
        return False
    # A script stores nothing after a formula, or 0 and a flag to calculate it.
    flagged = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    return (b"</f>" if flagged else b"</f></c>") in archive.read(part)


def _written(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    text = cell.value if isinstance(cell, CellError) else str(cell)
    # Each row stays one line: `tidy` turns \r back into a line break.
    return text and quoted(text.replace("\n", "\r"))

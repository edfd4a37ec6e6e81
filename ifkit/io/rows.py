"""The header and the rows of a table, among titles, notes and empty lines."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from statistics import multimode
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from ifkit.io.cells import MAX_CELLS, quoted
from ifkit.io.numerals import is_number, tidy

HEAD_ROWS, MAX_COLUMNS = 50, 100_000
SUMMARY = re.compile(r"(?i)((grand|sub) ?)?(totals?|sum|mean|average|median)[.: ]*")
WORDS = re.compile(r"[^\d\s] +[^\d\s]")


class Rows:
    """A table's `names`, made up where none is `given`, and its first rows, `head`."""

    def __init__(
        self, text: str, separator: str, header: int | None, last: int | None
    ) -> None:
        self.separator, self.last, self.data = separator, last, text.encode()
        if last is not None:
            self.data = self._up_to(last)
        self.height = sum(1 for _ in io.BytesIO(self.data))
        start = self._up_to((header or 1) + HEAD_ROWS)
        unquoted = re.sub(r'\B"[^"]*"', "", start.decode()).split("\n")
        self.width = 1 + max(line.count(separator) for line in unquoted)
        if self.height * self.width > MAX_CELLS or self.width > MAX_COLUMNS:
            raise ValueError("it has over 30 million cells or 100,000 columns")

        few = min(HEAD_ROWS, 10 + 2000 // self.width)
        cells = self.parse(header or 1, nrows=few, dtype=object, na_filter=False)
        rows = [list(map(tidy, row)) for row in cells.to_numpy()]
        head = {n: row for n, row in zip(cells.index, rows, strict=True) if any(row)}
        if not head and not header:
            raise ValueError("it holds no text")
        top = _find_header(head) if header is None else header
        if header is not False and top not in head:
            raise ValueError(f"line {top}, counted from 1, holds no names")
        if top and self.width > 1 and set("".join(head.get(top + 1, []))) == {"-"}:
            del head[top + 1]  # a rule of dashes under the names
        margin = min(list(map(bool, row)).index(True) for row in head.values())
        self.given = head.get(top, [""] * self.width)
        self.names = [x or f"column {n + 1 - margin}" for n, x in enumerate(self.given)]
        self.head = {n: row for n, row in head.items() if n > top}
        if not self.head:
            raise ValueError(f"there are no rows under its header, on line {top}")
        self.top, self.first = top, min(self.head)

    @cached_property
    def lines(self) -> list[str]:
        return self.data.decode().split("\n")

    def parse(self, first: int, **options: Any) -> pd.DataFrame:
        """Return the rows that hold anything from line `first` on, indexed by line."""
        try:
            with self._stream(first, "nrows" not in options) as source:
                table = pd.read_csv(
                    source,
                    sep=self.separator,
                    names=range(self.width),
                    keep_default_na=False,
                    skipinitialspace=True,
                    skip_blank_lines=False,
                    **options,
                )
        except pd.errors.ParserError as error:
            if long := re.search(r"fields in line (\d+)", str(error)):
                line, why = first + int(long[1]) - 1, "more cells than the lines above"
            else:
                line = 1 + self.data.count(b"\n", 0, self.data.rfind(b'"'))
                why = "a stray quotation mark"
            raise ValueError(f"line {line} has {why}") from None
        table.index += first
        if first + len(table) <= self.height:
            table.index = self._first_lines(table, first)
        gaps, blank = table.index[table[0].isna()], f'{self.separator}" \t'
        empty = [line for line in gaps if not self.lines[line - 1].strip(blank)]
        return table.drop(empty) if empty else table

    def check(self, table: pd.DataFrame) -> None:
        """Refuse a row that may be no row of data."""
        named = [n for n, name in enumerate(self.given) if name]
        if named and (line := table.iloc[:, named[-1] + 1 :].first_valid_index()):
            raise ValueError(
                f"line {line} has more cells than the header has names: add one "
                "(row names need one too), or give header= or separator="
            )
        # A second header would have made every column text.
        is_text = len(named) > 1 and all(table[n].dtype.kind == "O" for n in named)
        if is_text and self.lines[self.top - 1] in self.lines[self.first :]:
            line = 1 + self.lines.index(self.lines[self.top - 1], self.first)
            raise ValueError(f"line {line} repeats the header: remove it")
        if self.last is None and (line := self._total_or_note(table)):
            why = "may be a total or a note: give the last line of the data as last="
            raise ValueError(f"line {line} {why}")

    def _up_to(self, line: int) -> bytes:
        return b"".join(islice(io.BytesIO(self.data), line))

    @contextmanager
    def _stream(self, first: int, whole: bool) -> Iterator[Path | io.BytesIO]:
        """The data from a line on. pandas shares only a file among the cores."""
        start = len(self._up_to(first - 1))
        if whole:
            with TemporaryDirectory() as folder:
                file = Path(folder, "rows")
                file.write_bytes(memoryview(self.data)[start:])
                yield file
        else:
            (stream := io.BytesIO(self.data)).seek(start)
            yield stream

    def _total_or_note(self, table: pd.DataFrame) -> int | None:
        """The line of a lone label such as Total, or of a last row of one cell."""
        for line, *row in table.tail(8).itertuples():
            for n, cell in enumerate(row):
                if SUMMARY.fullmatch(str(cell)) and (table[n] == cell).sum() == 1:
                    return line
        if not any(self.given[1:]) or pd.notna(row[1:]).any():
            return None
        is_apart = line > self.first and line - 1 not in table.index
        is_short = self.separator not in self.lines[line - 1]
        return line if is_apart or is_short or WORDS.search(str(row[0])) else None

    def _first_lines(self, table: pd.DataFrame, line: int) -> pd.Index:
        """Where each row begins, when quoted cells run over several lines."""
        starts = []
        for row in table.to_numpy(object):
            broken = [cell for cell in row if isinstance(cell, str) and "\n" in cell]
            end = line + "".join(broken).count("\n")
            # pandas reads on from a stray mark to the next one, swallowing rows.
            written = "\n".join(self.lines[line - 1 : end]) if broken else ""
            if any(quoted(cell) not in written for cell in broken):
                raise ValueError(f"line {line} has a stray quotation mark")
            starts.append(line)
            line = end + 1
        return pd.Index(starts)


def without_note(text: str, separator: str) -> str:
    """Drop prose with no separator that follows an empty line at the end."""
    above, _, note = text[-5000:].rstrip("\n").rpartition("\n\n")
    is_prose = " " in note and separator not in note and '"' not in note
    return text[:-5000] + above if is_prose and separator in above else text


def _find_header(head: dict[int, list[str]]) -> int:
    """The first row that reaches as far to the right as the rows below do."""
    reach = {n: max(i for i, cell in enumerate(row) if cell) for n, row in head.items()}
    usual = min(multimode(list(reach.values())[len(head) // 2 :]))
    line = next(n for n in head if reach[n] >= usual)
    data = [n for n, row in head.items() if any(map(is_number, row))]
    if reach.get(line - 1) and (line in data or not data):  # it lacks a name
        line -= 1
    # Among words alone, nothing but its place tells a title from the names.
    if line in data or (not data and line < max(head) and line + 1 not in head):
        raise ValueError(
            f"line {line} may not hold the names: give header=False, or their line as "
            "header=. For one column with decimal commas, give separator=';'"
        )
    return line

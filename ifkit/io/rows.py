"""The header and the rows of a table, among titles and empty lines."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from statistics import multimode

import numpy as np
import pandas as pd

from ifkit.io.cells import MAX_CELLS
from ifkit.io.numerals import MISSING, is_number, tidy

MAX_COLUMNS = 100_000
SUMMARY = re.compile(r"(?i)((grand|sub) ?)?(totals?|sum|mean|average|median)[.: ]*")


class Rows:
    """The names and the first rows of a table, and pandas to parse all its rows."""

    def __init__(
        self, data: bytes, separator: str, header: int | None, last: int | None
    ) -> None:
        ends = np.flatnonzero(np.frombuffer(data, np.uint8)[:-1] == ord("\n"))
        self.starts = np.r_[0, 0, ends + 1, len(data)]  # where each line begins
        self.starts = self.starts[: None if last is None else max(last, 0) + 2]
        self.data, self.separator, self.last = data[: self.starts[-1]], separator, last
        head = dict(islice((x for x in self._records(header or 1) if any(x[1])), 50))
        if not head and not header:
            raise ValueError("it holds no text")
        if header is not False and header not in (None, *head):
            raise ValueError(f"line {header}, counted from 1, holds no names")
        top = _find_header(head) if header is None else header
        if top and len(rule := head.get(top + 1, [])) > 1 and {*"".join(rule)} == {"-"}:
            del head[top + 1]  # a rule of dashes under the names
        self.names, self.head = head.get(top, []), [head[n] for n in head if n > top]
        if not self.head:
            raise ValueError(f"there are no rows under its header, on line {top}")
        self.first = min(line for line in head if line > top)
        self.width = max(map(len, [self.names, *self.head]))
        height = len(self.starts) - 1 - self.first
        if height * self.width > MAX_CELLS or self.width > MAX_COLUMNS:
            raise ValueError("it has over 30 million cells or 100,000 columns")
        numbers = [row[0] for row in self.head if len(row) == len(self.names) + 1 > 2]
        if separator != "," and numbers == [str(n + 1) for n in range(len(self.head))]:
            self.names.insert(0, "")  # R writes no name above its row numbers
        again = self.data.find(b"\n" + self._line(top), self.starts[self.first] - 1)
        if again > 0 and len(self.names) > 1:
            line = np.searchsorted(self.starts, again + 1)
            raise ValueError(f"line {line} repeats the header: remove it")

    def parse(self, as_text: set[int], decimal: str) -> pd.DataFrame:
        """Return the rows that hold anything, by line."""
        numeric = set(range(self.width)) - as_text
        try:
            table = pd.read_csv(
                self._from(self.first),
                sep=self.separator,
                names=range(self.width),
                dtype=dict.fromkeys(as_text, object) or None,
                decimal=decimal,
                na_values=dict.fromkeys(numeric, MISSING) if as_text else MISSING,
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
            )
        except pd.errors.ParserError:
            list(self._records(self.first, self.width))  # which names the line
            raise
        lines = pd.RangeIndex(self.first, len(self.starts) - 1)
        if len(lines) != len(table):  # a quoted cell has a line break
            lines = [line for line, _ in self._records(self.first, self.width)]
        table.index = lines
        gaps = table.index[table[0].isna() | (table[0] == "")]
        if empty := list(filter(self._is_empty, gaps)):
            table = table.drop(empty)
        return table if self.last else self._without_notes(table)

    def _from(self, line: int) -> io.BytesIO:
        (stream := io.BytesIO(self.data)).seek(self.starts.take(line, mode="clip"))
        return stream

    def _line(self, line: int) -> bytes:
        return self._from(line).readline()

    def _is_empty(self, line: int) -> bool:
        return not self._line(line).strip(f'{self.separator}" \t\n'.encode())

    def _records(self, first: int, width: int = 0) -> Iterator[tuple[int, list[str]]]:
        """Yield each row with its first line. Given a width, check the rows too."""
        text, line = map(bytes.decode, self._from(first)), first
        reader = csv.reader(
            text, delimiter=self.separator, skipinitialspace=True, strict=width > 0
        )
        try:
            for row in reader:
                if 0 < width < len(row):
                    raise ValueError(f"line {line} has more cells than the lines above")
                yield line, list(map(tidy, row))
                line = first + reader.line_num
        except csv.Error:
            raise ValueError(f"line {line} has a stray quotation mark") from None

    def _without_notes(self, table: pd.DataFrame) -> pd.DataFrame:
        """Drop prose that is set apart at the end, and refuse a doubtful last row."""
        above, _, note = self.data[-5000:].rstrip(b"\n").rpartition(b"\n\n")
        is_prose = b" " in note and not {*note} & {ord(self.separator), ord('"')}
        if above and is_prose and len(self.names) > 1:
            table = table.iloc[: max(len(table) - len(note.splitlines()), 1)]
        tail = {line: next(self._records(line))[1] for line in table.index[-8:]}
        doubts = [
            line
            for line, row in tail.items()
            for n, cell in enumerate(row)
            if SUMMARY.fullmatch(cell) and (table[n] == cell).sum() <= 1
        ]
        line, row = tail.popitem()
        if len(self.names) > 1 and not any(row[1:]):
            doubts += [line] if len(row) == 1 or self._is_empty(line - 1) else []
        if doubts:
            raise ValueError(
                f"line {doubts[0]} may be a total or a note: give the last line of "
                "the data as last="
            )
        return table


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

"""Numbers as people write them: 1234.5, 1,234.5, 1234,5 or 1.234,5."""

import pandas as pd

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", ".")
SPACES = " \u00a0\u202f'’"  # each of these marks thousands somewhere
OTHER_MARK = {".": ",", ",": "."}


def is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(MISSING)


def is_number(cells: pd.Series, decimal: str | None = None) -> pd.Series:
    """Mark the cells that are numbers with this decimal mark, or with either."""
    if decimal is None:
        return is_number(cells, ".") | is_number(cells, ",")
    whole = rf"(\d+|[1-9]\d{{0,2}}([{OTHER_MARK[decimal]}{SPACES}]\d{{3}})+)"
    digits = rf"({whole}([{decimal}]\d*)?|[{decimal}]\d+)"
    return cells.str.fullmatch(rf"[-+−]?{digits}([eE][-+]?\d+)?")


def decimal_marks(cells: pd.Series) -> list[str]:
    """Return the marks under which every cell is a number."""
    return [mark for mark in OTHER_MARK if is_number(cells, mark).all()]


def to_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Return whole numbers if all are, and else floats."""
    plain = cells.str.replace(f"[{OTHER_MARK[decimal]}{SPACES}]", "", regex=True)
    plain = plain.str.replace(decimal, ".").str.replace("−", "-")
    # Python's own `float` rounds exactly, and the parser of pandas does not.
    values = plain.astype(object).astype(float)
    whole = ((values % 1 == 0) & (values.abs() < 2**53)).all()
    return values.astype("int64") if whole else values

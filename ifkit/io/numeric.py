"""A user's table as an array, with refusals that point at the cell in their file."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_array, validate_data

from ifkit._base.arrays import Floats, first_index
from ifkit.io import name_row


def as_numbers(name: str, table: Any, gaps: bool = False, **rules: Any) -> Floats:
    """Return a DataFrame, Series or array as floats. `rules` are `check_array`'s.

    A masked value is a gap like any other, and gaps are NaN if they are allowed.
    """
    if table is None:
        raise ValueError(
            f"this requires {name} to be passed, but the target {name} is None"
        )
    numbers = check_array(
        _unpacked(table),
        dtype=np.float64,
        ensure_all_finite=False,
        input_name=name,
        **rules,
    )
    bad = np.isinf(numbers) if gaps else ~np.isfinite(numbers)
    if bad.any():
        (row, column), _ = first_index(bad.reshape(len(np.atleast_1d(bad)), -1))
        found = "an infinity" if np.isinf(numbers[bad][0]) else "a gap (NaN)"
        place = f" in {name_column(table, column)}" if numbers.ndim > 1 else ""
        raise ValueError(
            f"{name} must be finite, and {name_row(table, row)} has {found}{place}: "
            "mend it, or leave the row out"
        )
    return numbers


def as_inputs(estimator: object, X: Any, reset: bool, **rules: Any) -> Floats:
    """Return an estimator's `X` as by `as_numbers`, after `check_columns`."""
    if hasattr(X, "columns"):  # a missing column would otherwise show as a gap
        check_columns(estimator, X, reset)
        return as_numbers("X", X, **rules)
    check_columns(estimator, rows := as_numbers("X", X, **rules), reset)
    return rows


def check_columns(estimator: object, X: Any, reset: bool) -> None:
    """Have scikit-learn note the number and names of the columns, or compare them."""
    if isinstance(X, pd.DataFrame) and X.columns.has_duplicates:  # which it refuses
        X = X.set_axis([f"{name}.{i}" for i, name in enumerate(X.columns)], axis=1)
    validate_data(estimator, X, reset=reset, skip_check_array=True)


def name_column(table: Any, position: int) -> str:
    """Say which column of `table` is at `position`, for an error message."""
    if isinstance(table, pd.DataFrame):
        return f"column {table.columns.tolist()[position]!r}"
    return f"column {position}"


def _unpacked(table: Any) -> Any:
    if isinstance(table, np.ma.MaskedArray):
        return np.where(table.mask, np.nan, table.data)
    if not isinstance(table, pd.DataFrame | pd.Series):
        return table
    frame = pd.DataFrame(table).infer_objects()
    for label, cells in frame.items():
        if cells.dtype.kind not in "biuf" and cells.notna().any():
            raise ValueError(
                f"the column {label!r} does not hold numbers: leave it out, or turn "
                "it into columns of 0 and 1 with pandas.get_dummies"
            )
    return frame.to_numpy(float, na_value=np.nan).reshape(table.shape)

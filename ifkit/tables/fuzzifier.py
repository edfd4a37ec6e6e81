"""From the columns of a table to pairs, and back."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from ifkit._base.arrays import Floats
from ifkit.fuzzy.fuzzification import defuzzify, fuzzify
from ifkit.fuzzy.membership import MinMax
from ifkit.fuzzy.negation import Negation, Sugeno
from ifkit.fuzzy.pairs import IFP

WITH_GAPS: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class Fuzzifier(TransformerMixin, BaseEstimator):
    """Turns each column into two, μ and ν, by the range that it had in `fit`.

    A value beyond that range counts as its nearer end. A missing one, NaN, becomes
    ⟨0, 0⟩: full hesitation.

    >>> Fuzzifier().fit([[10], [20]]).pairs([[15], [np.nan], [99]])[:, 0]
    [⟨0.5, 0.25⟩, ⟨0, 0⟩, ⟨1, 0⟩]
    """

    def __init__(self, negation: Negation = Sugeno(2.0)) -> None:
        self.negation = negation

    def fit(self, x: ArrayLike, y: object = None) -> Self:
        """Learn each column's range, as `low_` and `span_`."""
        rows = validate_data(self, require_numeric(x), **WITH_GAPS)
        if (empty := np.isnan(rows).all(axis=0)).any():
            name = self._names()[empty.argmax()]
            raise ValueError(f"the column {name!r} has no value to learn a range from")
        self.low_ = np.nanmin(rows, axis=0)
        self.span_ = np.nanmax(rows, axis=0) - self.low_
        return self

    def pairs(self, x: ArrayLike) -> IFP:
        """Return a pair for each cell: (samples, columns)."""
        check_is_fitted(self)
        rows = validate_data(self, require_numeric(x), reset=False, **WITH_GAPS)
        known = ~np.isnan(rows)
        scaled = (rows - self.low_) / np.where(self.span_ > 0, self.span_, np.inf)
        pairs = fuzzify(np.where(known, scaled, 0), MinMax(0, 1), self.negation)
        return IFP(pairs.mu, pairs.nu * known)

    def transform(self, x: ArrayLike) -> Floats:
        """Return the same pairs as (samples, 2 × columns): μ, ν, μ, ν, ..."""
        pairs = self.pairs(x)
        return pairs.to_array().reshape(len(pairs), -1)

    def inverse_transform(self, degrees: ArrayLike) -> Floats:
        """Return to the columns' own units. Full hesitation comes back as NaN."""
        check_is_fitted(self)
        rows = check_array(degrees)
        pairs = IFP.from_array(rows.reshape(len(rows), self.n_features_in_, -1))
        values = self.low_ + self.span_ * defuzzify(pairs, MinMax(0, 1), self.negation)
        return np.where(pairs.accuracy > 0, values, np.nan)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray:
        """Return the names of the columns of `transform`."""
        check_is_fitted(self)
        names = self._names(input_features)
        return np.array([f"{n}_{d}" for n in names for d in ("mu", "nu")], dtype=object)

    def _names(self, given: Any = None) -> NDArray:
        return OneToOneFeatureMixin.get_feature_names_out(self, given)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def require_numeric(table: Any) -> Any:
    """Refuse, by name, a DataFrame's column of text."""
    if hasattr(table, "select_dtypes"):
        for name in table.infer_objects().select_dtypes(exclude=["number", "bool"]):
            raise ValueError(
                f"the column {name!r} does not hold numbers: leave it out, or turn "
                "it into columns of 0 and 1 with pandas.get_dummies"
            )
    return table

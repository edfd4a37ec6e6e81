"""The base of `IFCM`: scikit-learn's where that is installed, else a bare one.

The arithmetic needs NumPy alone, and is the same on both.
"""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ifkit._base.validation import finite, require_unmasked


class BareClusterer:
    """What a clusterer needs besides its arithmetic, in the install without extras."""

    convergence_warning: type[Warning] = UserWarning

    def fit_predict(self: Any, X: ArrayLike, y: None = None, **options: Any) -> NDArray:
        """Fit, and return each sample's cluster."""
        return self.fit(X, **options).labels_

    def accept(self, X: ArrayLike, reset: bool) -> NDArray:
        """Return finite samples, and note or check their columns."""
        if not reset and not hasattr(self, "cluster_centers_"):
            raise ValueError(
                f"this {type(self).__name__} is not fitted: call fit first"
            )
        samples = finite("X", X)
        if samples.ndim != 2 or not samples.size:
            raise ValueError(f"X must be (samples, features), got {samples.shape}")
        if reset:
            self.n_features_in_ = samples.shape[1]
        if samples.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {samples.shape[1]} features, not {self.n_features_in_}"
            )
        return samples

    def steps(self, most: int) -> Iterable[int]:
        return range(most)


if find_spec("sklearn") and find_spec("tqdm"):
    from sklearn.base import BaseEstimator, ClusterMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.validation import check_is_fitted, validate_data

    from ifkit._base.progress import progress

    class Clusterer(ClusterMixin, BaseEstimator):
        """The same on scikit-learn's checks, with its parameters and a progress bar."""

        convergence_warning: type[Warning] = ConvergenceWarning

        def accept(self, X: ArrayLike, reset: bool) -> NDArray[np.number]:
            if not reset:
                check_is_fitted(self)
            require_unmasked("X", X)
            return validate_data(self, X, reset=reset)

        def steps(self, most: int) -> Iterable[int]:
            return progress(range(most), "c-means", "step")

else:
    Clusterer = BareClusterer  # type: ignore[misc, assignment]

"""What every estimator's `fit` promises."""

import functools
from collections.abc import Callable
from typing import Any, cast


def all_or_nothing[F: Callable[..., Any]](fit: F) -> F:
    """Leave an estimator as it was if its `fit` is refused or interrupted."""

    @functools.wraps(fit)
    def undoable(estimator: object, *args: Any, **kwargs: Any) -> Any:
        before = vars(estimator).copy()
        try:
            return fit(estimator, *args, **kwargs)
        except BaseException:
            estimator.__dict__ = before
            raise

    return cast("F", undoable)

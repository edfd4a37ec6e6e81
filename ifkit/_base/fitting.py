"""What every estimator's `fit` promises."""

import functools
from collections.abc import Callable
from typing import Any, cast

import numpy as np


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


def own_generator(seed: int | np.random.RandomState | None) -> np.random.RandomState:
    """Return the seed's generator, or else a copy of NumPy's global one.

    With the copy, a global seed decides a fit, and the fit does not move it on.
    """
    if isinstance(seed, np.random.RandomState):
        return seed
    generator = np.random.RandomState(seed)
    if seed is None:
        generator.set_state(np.random.get_state())  # noqa: NPY002 (Keras seeds this one)
    return generator

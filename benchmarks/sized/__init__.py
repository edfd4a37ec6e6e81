"""Calls to time, on inputs of `times` the usual size. A group returns them by name."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ifkit import IFP

Calls = dict[str, Callable[[], Any]]
rng = np.random.default_rng(0)


def pairs(*shape: int) -> IFP:
    return IFP.from_array(rng.dirichlet([1, 1, 1], shape)[..., :2])

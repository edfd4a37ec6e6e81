"""One clock for every library. It needs nothing but Python, so peers can use it."""

import statistics
import time
import timeit
from collections.abc import Callable


def seconds(work: Callable[[], object], budget: float = 0.25, rounds: int = 5) -> float:
    """Return the median time of a call over some rounds, after a call to warm up."""
    work()
    start = time.perf_counter()
    work()
    once = time.perf_counter() - start
    calls = max(int(budget / rounds / max(once, 2e-7)), 1)
    return statistics.median(timeit.repeat(work, number=calls, repeat=rounds)) / calls

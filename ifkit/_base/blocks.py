"""Run a kernel over long arrays a block at a time, so that it works in the cache.

A kernel takes its inputs, and then the arrays in which to write its results. Its `cost`
is its time for a number, as a multiple of a sum's.
"""

import math
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from ifkit._base.arrays import Floats

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Larger blocks leave the cache; with smaller ones, threads queue for the interpreter.
BLOCK = 1 << 17
LEAST_SHARE = 80_000  # fewer sums are done before another thread wakes
THREADS = min(os.cpu_count() or 1, 4)  # more would only wait for the memory


def each_number(
    kernel: Callable[..., object],
    inputs: Sequence[Floats],
    results: int,
    cost: float = 1,
) -> list[Floats]:
    """Return the `results` arrays of a kernel that treats each place by itself."""
    together = np.broadcast(*inputs)
    # One allocation, which the system keeps for the next call; two it would give back.
    memory = np.empty((results, *together.shape))
    out = [memory[i, ...] for i in range(results)]
    if _threads(together.size * cost) == 1:
        kernel(*inputs, *out)
    elif all(x.size == together.size and x.flags.c_contiguous for x in inputs):
        each_row(kernel, [x.reshape(-1) for x in (*inputs, *out)], cost)
    else:
        each_row(kernel, [*np.broadcast_arrays(*inputs), *out], cost)
    return out


def each_row(
    kernel: Callable[..., object], arrays: Sequence[Floats], cost: float
) -> None:
    """Run a kernel that treats each row by itself."""
    rows, size = len(arrays[0]), arrays[0].size
    threads = min(_threads(size * cost), THREADS)
    blocks = threads * max(math.ceil(size / threads / BLOCK), 1)
    step = max(math.ceil(rows / blocks), 1)
    starts = iter(range(0, rows, step))  # shared, so nobody waits for a busy core

    def fill() -> None:
        for start in starts:
            kernel(*[x[start : start + step] for x in arrays])

    helpers = []
    with suppress(RuntimeError):  # Python gives out no threads once it is closing
        for _ in range(threads - 1):
            helpers.append(_pool(os.getpid()).submit(fill))
    fill()
    for helper in helpers:
        if not helper.cancel():
            helper.result()


def _threads(sums: float) -> int:
    """How many threads so much work could keep busy."""
    return int(sums // LEAST_SHARE) or 1


@cache
def _pool(process: int) -> Executor:
    """Threads take longer to start than a job, so they stay; a fork needs its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(THREADS - 1, "ifkit")

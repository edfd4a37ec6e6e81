"""Run a formula over long arrays a block at a time, so that it works in the cache."""

import os
from collections.abc import Callable, Sequence

import numpy as np

from ifkit.arrays import Floats

BLOCK = 1 << 14  # a formula's arrays of this size fit in a core's own cache
# A thread's blocks are larger, or the threads would queue for the interpreter.
THREAD_BLOCK, THREADS_FROM = 1 << 15, 1 << 19
MOST_THREADS = 4  # more would only wait for the memory


def each_number(
    formula: Callable[..., Sequence[Floats]], *arrays: Floats
) -> Sequence[Floats]:
    """Return `formula(*arrays)`, for a formula that treats each place by itself."""
    first = arrays[0]
    if first.size <= BLOCK or any(x.shape != first.shape for x in arrays):
        return formula(*arrays)
    results = each_row(formula, *(x.reshape(-1) for x in arrays))
    return [result.reshape(first.shape) for result in results]


def each_row(
    formula: Callable[..., Sequence[Floats]], *arrays: Floats
) -> Sequence[Floats]:
    """Return `formula(*arrays)`, for a formula that treats each row by itself."""
    rows, size = len(arrays[0]), arrays[0].size
    if size <= BLOCK:
        return formula(*arrays)
    threads = min(os.cpu_count() or 1, MOST_THREADS) if size >= THREADS_FROM else 1
    step = max((THREAD_BLOCK if threads > 1 else BLOCK) * rows // size, 1)
    samples = formula(*(x[:1] for x in arrays))
    results = [np.empty((rows, *one.shape[1:]), one.dtype) for one in samples]

    def fill(starts: Sequence[int]) -> None:
        for start in starts:
            block = slice(start, start + step)
            parts = formula(*[x[block] for x in arrays])
            for result, part in zip(results, parts, strict=True):
                result[block] = part

    starts = range(0, rows, step)
    if threads == 1:
        fill(starts)
        return results
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, (s.tolist() for s in np.array_split(starts, threads))))
    return results

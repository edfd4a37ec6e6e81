"""Run a kernel over long arrays a block at a time, so that it works in the cache.

A kernel takes its inputs, and then the arrays in which to write its results.
"""

import os
from collections.abc import Callable, Sequence

import numpy as np

from ifkit.arrays import Floats

BLOCK = 1 << 14  # a kernel's arrays of this size fit in a core's own cache
# A thread's blocks are larger, or the threads would queue for the interpreter.
THREAD_BLOCK, THREADS_FROM = 1 << 16, 1 << 19
MOST_THREADS = 4  # more would only wait for the memory


def each_number(
    kernel: Callable[..., object], inputs: Sequence[Floats], results: int
) -> list[Floats]:
    """Return the `results` arrays of a kernel that treats each place by itself."""
    together = np.broadcast(*inputs)
    # One allocation, which the system keeps for the next call; two it would give back.
    memory = np.empty((results, *together.shape))
    out = [memory[i, ...] for i in range(results)]
    if together.size <= BLOCK:
        kernel(*inputs, *out)
    elif all(x.size == together.size and x.flags.c_contiguous for x in inputs):
        each_row(kernel, [x.reshape(-1) for x in (*inputs, *out)])
    else:
        each_row(kernel, [*np.broadcast_arrays(*inputs), *out])
    return out


def each_row(kernel: Callable[..., object], arrays: Sequence[Floats]) -> None:
    """Run a kernel that treats each row by itself."""
    rows, size = len(arrays[0]), max(arrays[0].size, 1)
    threads = min(os.cpu_count() or 1, MOST_THREADS) if size >= THREADS_FROM else 1
    step = max((THREAD_BLOCK if threads > 1 else BLOCK) * rows // size, 1)

    def fill(starts: Sequence[int]) -> None:
        for start in starts:
            kernel(*[x[start : start + step] for x in arrays])

    starts = range(0, rows, step)
    if threads == 1:
        return fill(starts)
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, (s.tolist() for s in np.array_split(starts, threads))))

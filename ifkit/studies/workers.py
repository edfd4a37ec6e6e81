"""Spread a study's runs over this machine's cores, or over a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence

import joblib
from joblib.externals.loky import ProcessPoolExecutor, as_completed

# TensorFlow can crash a process that has compiled some 150 models.
RUNS_PER_WORKER = 25
THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "TF_NUM_INTEROP_THREADS",
    "TF_NUM_INTRAOP_THREADS",
)


def in_fresh_workers[T](tasks: Sequence[Callable[[], T]], jobs: int) -> Iterator[T]:
    """Yield each task's result as it finishes, replacing the workers now and then.

    `joblib.Parallel` would run one job in this process, which cannot be replaced.
    """
    batch = RUNS_PER_WORKER * jobs
    threads = dict.fromkeys(THREAD_LIMITS, str(max(joblib.cpu_count() // jobs, 1)))
    for start in range(0, len(tasks), batch):
        # The timeout makes orphans leave.
        pool = ProcessPoolExecutor(jobs, timeout=30, env=threads)
        try:
            futures = [pool.submit(task) for task in tasks[start : start + batch]]
            yield from (future.result() for future in as_completed(futures))
        finally:
            pool.shutdown(kill_workers=True)


def on_cluster[T](tasks: Sequence[Callable[[], T]], address: str) -> Iterator[T]:
    """Yield each task's result as the cluster finishes it."""
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("a cluster needs Dask: pip install distributed") from None

    with Client(address) as client, joblib.parallel_config("dask"):
        if any(threads > 1 for threads in client.nthreads().values()):
            raise ValueError(
                "runs in one process would share Keras's seed: "
                "start each worker with --nthreads 1"
            )
        parallel = joblib.Parallel(
            -1, return_as="generator_unordered", batch_size=1, pre_dispatch="all"
        )
        yield from parallel(joblib.delayed(task)() for task in tasks)

"""Spread a study's runs over this machine's cores, or over a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from itertools import batched, islice
from multiprocessing.connection import Connection

import joblib
from joblib.externals.loky import ProcessPoolExecutor

from ifkit._base.extras import needs_extra

# TensorFlow can crash a process that has compiled some 150 models.
RUNS_PER_WORKER = 25
THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "TF_NUM_INTEROP_THREADS",
    "TF_NUM_INTRAOP_THREADS",
)


def in_fresh_workers[T](tasks: Sequence[Callable[[], T]], jobs: int) -> Generator[T]:
    """Yield each task's result as it finishes, replacing the workers now and then.

    `joblib.Parallel` would run one job in this process, which cannot be replaced.
    """
    threads = dict.fromkeys(THREAD_LIMITS, str(max(joblib.cpu_count() // jobs, 1)))
    for batch in batched(tasks, RUNS_PER_WORKER * jobs, strict=False):
        # However this process ends, the system closes its end of the pipe.
        workers_end, our_end = multiprocessing.Pipe(duplex=False)
        pool = ProcessPoolExecutor(
            min(jobs, len(batch)),
            initializer=_end_with_the_command,
            initargs=(workers_end,),
            env=threads,
        )
        with workers_end, our_end:
            try:
                yield from _a_few_at_a_time(pool, batch, jobs)
            except BrokenExecutor as error:
                raise BrokenExecutor(
                    "a worker died, which most often means that memory ran out"
                ) from error
            finally:
                pool.shutdown(kill_workers=True)


def on_cluster[T](tasks: Sequence[Callable[[], T]], address: str) -> Generator[T]:
    """Yield each task's result as the cluster finishes it."""
    with needs_extra("cluster"):
        from distributed import Client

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


def _a_few_at_a_time[T](
    pool: Executor, tasks: Sequence[Callable[[], T]], jobs: int
) -> Generator[T]:
    """Queue no task, since loky cannot be stopped cleanly while some are waiting."""
    waiting = iter(tasks)
    running: set[Future[T]] = set()
    while True:
        running |= {pool.submit(task) for task in islice(waiting, jobs - len(running))}
        if not running:
            return
        done, running = wait(running, return_when=FIRST_COMPLETED)
        # A failure comes last, so that it loses no result.
        for future in sorted(done, key=lambda one: one.exception() is not None):
            yield future.result()


def _end_with_the_command(pipe: Connection) -> None:
    def watch() -> None:
        multiprocessing.connection.wait([pipe])
        os._exit(1)

    # Ctrl-C reaches the workers too, but it is for the command to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()

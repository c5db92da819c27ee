"""Share numbered tasks between the calling thread and a pool."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

import numba
from threadpoolctl import ThreadpoolController


@cache
def _cores() -> int:
    import joblib  # Slow to import, and small fits never ask.

    return joblib.cpu_count()  # Unlike os.cpu_count, it knows about affinity and container quotas.


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(_cores() - 1, 1), thread_name_prefix="fuzzyviz")


if hasattr(os, "register_at_fork"):  # A forked child inherits the pool, but not its threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)


def thread_count() -> int:
    """The cores at hand, capped by NUMBA_NUM_THREADS, OMP_NUM_THREADS and `threadpool_limits`."""
    limits = [_cores(), numba.config.NUMBA_NUM_THREADS]
    limits += [library.num_threads for library in _openmp().lib_controllers]
    if (setting := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        limits.append(int(setting))
    return max(min(limits), 1)


def share(work: Callable[[Iterator[int]], None], n_tasks: int) -> None:
    """Run `work` on several threads, which all draw from one iterator of task numbers.

    The caller works too, so a pool that is busy with other fits never holds this one up.
    """
    tasks = iter(list(range(n_tasks)))
    if n_tasks <= 1:
        return work(tasks)
    futures = []
    with suppress(RuntimeError):  # Pools take no work once the main thread has ended.
        for _ in range(min(thread_count(), n_tasks) - 1):
            futures.append(_pool().submit(work, tasks))
    try:
        work(tasks)
    finally:
        for future in futures:
            if not future.cancel():
                future.result()

"""Time and memory up to 10,000,000 rows, and other waits. Run `python -m benchmarks.scaling`."""

import os
import subprocess
import sys
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from benchmarks.publishing import duration, publish, table
from benchmarks.scenes import overlapping_blobs
from fuzzyviz import FCM, GG, GK, choose_n_clusters, validity_indices
from fuzzyviz.clustering import compile_kernels

P, C, ITERATIONS = 2, 4, 20
START_UP = """
from time import perf_counter
started = perf_counter()
from fuzzyviz.clustering import compile_kernels
imported = perf_counter()
compile_kernels()
print(imported - started, perf_counter() - imported)
"""


def best_time(work: Callable[[], object]) -> float:
    first = timeit.timeit(work, number=1)
    return min(first, *timeit.repeat(work, number=1, repeat=2 if first > 0.05 else 20))


def peak_bytes(work: Callable[[], object]) -> int:
    """The compiled code allocates nothing, so tracemalloc sees all of it."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def growth() -> None:
    rows = []
    for Method in FCM, GK, GG:
        for n in 1_000_000, 3_000_000, 10_000_000:
            X = overlapping_blobs(n, P, C)
            fixed = partial(
                Method(C, max_iter=ITERATIONS, tol=0, init="random", random_state=0).fit, X, warn=False
            )
            seconds, peak = best_time(fixed), peak_bytes(fixed)
            per_row = f"{seconds / n / ITERATIONS * 1e9:.2f} ns"
            rows.append(
                (
                    Method.__name__,
                    f"{n:,}",
                    duration(seconds),
                    per_row,
                    f"{peak / 1e6:.0f} MB",
                    f"{peak / n:.1f}",
                )
            )
    header = (
        "Method",
        "Rows",
        f"{ITERATIONS} iterations",
        "Per row and iteration",
        "Peak memory",
        "Bytes per row",
    )
    publish("scaling", table(header, rows))


def calls(Method: type[FCM | GK | GG], X: NDArray[np.float64]) -> dict[str, Callable[[], object]]:
    model = Method(C, random_state=0).fit(X, warn=False)
    single = Method(C, init="k-means++", random_state=0)
    return {
        "`fit`, one start": partial(single.fit, X, warn=False),
        "`fit`, default search": partial(model.fit, X, warn=False),
        "`trace`, default search": partial(model.trace, X, warn=False),
        "`predict_proba`": partial(model.predict_proba, X),
        "`validity_indices`": partial(validity_indices, X, model.memberships_, 2),
        "`choose_n_clusters`": partial(choose_n_clusters, model, X),
    }


def waits() -> None:
    sizes = 300, 20_000, 1_000_000
    rows = []
    for Method in FCM, GK, GG:
        by_size = [calls(Method, overlapping_blobs(n, P, C)) for n in sizes]
        rows += [
            (Method.__name__, name, *(duration(best_time(of[name])) for of in by_size)) for name in by_size[0]
        ]
    publish("waits", table(("Method", "Call", *(f"{n:,} rows" for n in sizes)), rows))


def start_up() -> None:
    with TemporaryDirectory() as cache:
        command, environment = [sys.executable, "-c", START_UP], os.environ | {"NUMBA_CACHE_DIR": cache}
        cold, *later = (subprocess.check_output(command, env=environment).split() for _ in range(4))
    importing, loading = np.array(later, dtype=float).min(axis=0)
    rows = [
        ("Import (mostly Numba and NumPy)", duration(importing)),
        ("`compile_kernels()`, the first time ever", duration(float(cold[1]))),
        ("`compile_kernels()`, from the disk cache", duration(loading)),
    ]
    publish("start-up", table(("Once per process", "Time"), rows))


def main() -> None:
    compile_kernels()
    growth()
    waits()
    start_up()


if __name__ == "__main__":
    main()

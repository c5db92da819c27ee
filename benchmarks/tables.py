"""Time and peak memory of reading, preparing and exporting a table, and of `fuzzyviz fit` as a whole.

Run `python -m benchmarks.tables`. Each measurement has a process of its own. Needs Linux or macOS.
"""

import contextlib
import io
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import publishing

ROW_COUNTS = (100_000, 1_000_000)
N_FEATURES, N_CLUSTERS = 4, 3


def write_blobs(path: Path, n_rows: int) -> list[float]:
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)
    groups = rng.integers(N_CLUSTERS, size=n_rows)
    frame = pd.DataFrame(rng.normal(size=(n_rows, N_FEATURES)) + 6 * groups[:, None]).add_prefix("x")
    frame.assign(label=groups).to_csv(path, index=False, float_format="%.6f")
    return [path.stat().st_size / 2**20]


def time_steps(path: Path) -> list[float]:
    import numpy as np

    from fuzzyviz import prepare, read_table
    from fuzzyviz.data.writing import results_csv

    started = perf_counter()
    table = read_table(path)
    read = perf_counter()
    dataset = prepare(table)
    prepared = perf_counter()
    memberships = np.random.default_rng(0).dirichlet(np.ones(N_CLUSTERS), len(table))
    fitted = perf_counter()
    results_csv(dataset, memberships, table)
    return [read - started, prepared - read, perf_counter() - fitted, peak_mb()]


def time_command(path: Path) -> list[float]:
    """Imports are part of the time, as they are for a user."""
    started = perf_counter()
    from fuzzyviz.cli import main as fuzzyviz

    with contextlib.redirect_stdout(io.StringIO()):
        if fuzzyviz(["fit", str(path), "-c", str(N_CLUSTERS), "-o", str(path.with_name("out.csv"))]):
            raise RuntimeError("fuzzyviz fit failed")
    return [perf_counter() - started, peak_mb()]


def peak_mb() -> float:
    units_per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / units_per_mb


def in_new_process(work: Callable[..., list[float]], *arguments: object) -> list[float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main() -> None:
    rows = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "blobs.csv")
        in_new_process(write_blobs, path, 1_000)
        in_new_process(time_command, path)  # Compiles the kernels, if they are not in the cache yet.
        for n_rows in ROW_COUNTS:
            (size,) = in_new_process(write_blobs, path, n_rows)
            read, prepare, export, peak = in_new_process(time_steps, path)
            command, command_peak = in_new_process(time_command, path)
            times = [f"{seconds:.2f} s" for seconds in (read, prepare, export)]
            rows.append(
                [
                    f"{n_rows:,}",
                    f"{size:.0f} MB",
                    *times,
                    f"{peak:.0f} MB",
                    f"{command:.1f} s",
                    f"{command_peak:.0f} MB",
                ]
            )
    header = [
        "Rows",
        "File",
        "Read",
        "Prepare",
        "Export",
        "Peak memory",
        "`fuzzyviz fit -o`",
        "Its peak memory",
    ]
    publishing.publish("tables", publishing.table(header, rows))


if __name__ == "__main__":
    main()

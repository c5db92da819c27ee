"""Read and write a million rows beside pandas and pyarrow, and time `fuzzyviz fit` on Iris.

Run `python -m benchmarks.tables [FOLDER]`, where FOLDER holds the source of an earlier version.
Each measurement has a process of its own, and this one imports nothing large. Needs Linux or macOS.
"""

import os
import resource
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from benchmarks.publishing import DOCS, duration, publish, table

N_ROWS, N_CLUSTERS, TRIES = 1_000_000, 3, 3
KINDS = {
    "4 features and a class code": {},
    "2 features": {"p": 2, "label": None},
    "10 ratings": {"p": 10, "label": None, "decimals": 0},
    "A text label": {"label": "words"},
    "IDs and a text label": {"label": "words", "ids": True},
    "Text in quotation marks": {"label": "towns"},
    "Semicolons and decimal commas": {"sep": ";"},
    "5% of the cells blank": {"blank": 0.05},
    "A footer": {"below": "\nSource: our lab\n"},
    "Odd lines at the very end": {"below": '1.5,2,oops,4,1\n# Checked\n1.5,2\n1.5,2,"3,4,1\n1.5,2,3,4,1\n'},
    "Every line a cell short": {"short": True},
}
LABELS = {"code": [0, 1, 2], "words": ["oak", "beech", "larch"], "towns": ["Rome, IT", "Malmö", "New York"]}


def write(
    path: Path,
    p: int = 4,
    label: str | None = "code",
    decimals: int = 6,
    ids: bool = False,
    sep: str = ",",
    blank: float = 0,
    below: str = "",
    short: bool = False,
) -> None:
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow import csv

    rng = np.random.default_rng(0)
    groups, columns = rng.integers(N_CLUSTERS, size=N_ROWS), {}
    if ids:
        columns["id"] = pc.binary_join_element_wise("S", pa.array(rng.permutation(N_ROWS)).cast("string"), "")
    for j in range(p):
        values = pa.array(rng.normal(3 + 2 * groups).round(decimals), mask=rng.random(N_ROWS) < blank)
        columns[f"x{j}"] = pc.replace_substring(values.cast("string"), ".", ",") if sep == ";" else values
    if label:
        columns["label"] = pa.array(LABELS[label]).take(groups)
    options = csv.WriteOptions(delimiter=sep, quoting_style="needed" if label == "towns" else "none")
    csv.write_csv(pa.table(columns), path, options)
    with path.open("a") as stream:
        stream.write(below)
    if short:
        path.write_bytes(path.read_bytes().replace(b"\n", b",note\n", 1))


def seconds(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def side_by_side(*contenders: Callable[[], object]) -> list[float]:
    """The best time of each, when they take turns."""
    return [min(each) for each in zip(*(map(seconds, contenders) for _ in range(TRIES)), strict=True)]


def first_reading(path: Path, source: Path) -> tuple[float, str, float]:
    """Its time, and the process's peak memory as text and as what the reading added to the imports."""
    sys.path.insert(0, str(source))
    from fuzzyviz import read_table

    read_table(b"x,y\n1.5,2\n")
    before, time = peak_mb(), seconds(partial(read_table, path))
    return time, f"{peak_mb():.0f} MB", peak_mb() - before


def reading(path: Path, kind: dict[str, Any]) -> dict[str, Any]:
    import pandas as pd

    _, peak, added = first_reading(path, DOCS.parent)
    from fuzzyviz import prepare, read_table

    options = {"sep": ";", "decimal": ","} if kind.get("sep") == ";" else {}
    # Left to itself, pandas would warn of words among the numbers, and stop at an open quotation mark.
    options |= {"quoting": 3, "low_memory": False} if "below" in kind else {}
    ours, theirs = side_by_side(partial(read_table, path), partial(pd.read_csv, path, **options))
    preparing = seconds(partial(prepare, read_table(path)))
    return {"ours": ours, "theirs": theirs, "preparing": preparing, "peak": peak, "added": added}


def writing(path: Path) -> list[float]:
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv

    from fuzzyviz import prepare, read_table
    from fuzzyviz.data.writing import results_csv

    dataset = prepare(cells := read_table(path))
    shares = np.random.default_rng(0).dirichlet(np.ones(N_CLUSTERS), len(dataset.values))
    results = {f"membership_{i + 1}": each for i, each in enumerate(shares.round(10).T)}
    same = pa.table(cells.cells.assign(**results, cluster=shares.argmax(axis=1) + 1))
    return side_by_side(
        partial(results_csv, dataset, shares, cells), lambda: csv.write_csv(same, pa.BufferOutputStream())
    )


def write_iris(path: Path) -> None:
    from sklearn.datasets import load_iris

    iris = load_iris(as_frame=True)
    iris.data.assign(species=iris.target_names[iris.target]).to_csv(path, index=False)


def command(source: Path, *arguments: object) -> None:
    """With compiled bytecode kept, as in an installed package."""
    env = os.environ | {"PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}
    words = [sys.executable, "-m", "fuzzyviz", *map(str, arguments)]
    subprocess.run(words, cwd=source, env=env, check=True, stdout=subprocess.DEVNULL)


def peak_mb() -> float:
    units_per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / units_per_mb


def in_new_process(work: Callable[..., Any], *arguments: object, **options: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments, **options).result()


def large_files(path: Path, earlier: Path | None) -> None:
    read, written = [], []
    for place, (name, kind) in enumerate(KINDS.items()):
        in_new_process(write, path, **kind)
        now = in_new_process(reading, path, kind)
        times = [duration(now["ours"]), duration(now["theirs"]), f"**{now['ours'] / now['theirs']:.1f}×**"]
        read.append([name, *times, duration(now["preparing"]), f"{now['peak']} (+{now['added']:.0f})"])
        if earlier:
            try:
                time, peak, added = in_new_process(first_reading, path, earlier)
                read[-1] += [duration(time), f"{peak} (+{added:.0f})"]
            except ValueError:
                read[-1] += ["refused", ""]
        if place % 3 == 0 and "below" not in kind:
            ours, theirs = in_new_process(writing, path)
            written.append([name, duration(ours), duration(theirs), f"**{ours / theirs:.1f}×**"])
    header = ["File", "`read_table`", "pandas", "Ratio", "`prepare`", "Peak memory"]
    publish("tables", table(header + ["Earlier: time", "Earlier: memory"] * bool(earlier), read))
    publish("writing", table(["File", "`results_csv`", "pyarrow", "Ratio"], written))


def iris(path: Path, earlier: Path | None) -> None:
    in_new_process(write_iris, path)
    sources, rows = [DOCS.parent, *[earlier] * bool(earlier)], []
    for options in (["-c", "3"], []):
        runs = [partial(command, source, "fit", path, *options) for source in sources]
        # The first round may have to compile.
        rounds = [list(map(seconds, runs)) for _ in range(TRIES + 1)][1:]
        now, *before = map(median, zip(*rounds, strict=True))
        rows.append([f"`{' '.join(['fuzzyviz fit iris.csv', *options])}`", duration(now)])
        rows[-1] += [cell for time in before for cell in (duration(time), f"**{now / time:.2f}×**")]
    publish("iris", table(["Command", "Time", *["Earlier", "Ratio"] * bool(earlier)], rows))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for part in (large_files, iris):
            part(Path(folder, "table.csv"), Path(sys.argv[1]).resolve() if sys.argv[1:] else None)

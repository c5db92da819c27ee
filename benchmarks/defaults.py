"""Are the default fits right? On labelled real tables and awkward generated ones, beside three peers.

Run `python -m benchmarks.defaults [FOLDER [HELD_OUT ...]]`. FOLDER holds CSV files of numeric features, then
a `label`. Files that are named after it get a mean of their own. mclust needs R (Debian's `r-cran-mclust`).
"""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean, geometric_mean, median
from time import process_time

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

import fuzzyviz
from benchmarks.awkward import KINDS, STRAY, Awkward, Floats, awkward_table
from benchmarks.publishing import duration, publish, table
from fuzzyviz.clustering import compile_kernels

Labels = NDArray[np.int64]
OURS = ("GG", "EM", "GK", "FCM")
PEERS = ("k-means", "GaussianMixture", "mclust")
# The safeguards were developed on seeds below 1000.
AWKWARD_SEEDS, FIT_SEEDS = range(1000, 1010), range(3)
RECOVERED, FAR_BEHIND, BLANK = 0.85, 0.2, 0.1

# On the raw columns. In over 15, four of the models that iterate within each step are left out as too slow.
MCLUST = """
suppressMessages(library(mclust))
d <- read.csv(commandArgs(TRUE)[1]); X <- d[names(d) != "label"]
models <- mclust.options("emModelNames")
if (ncol(X) > 15) models <- setdiff(models, c("VEE", "EVE", "VVE", "VEV"))
invisible(Mclust(faithful, G = 2, verbose = FALSE)); set.seed(0)
time <- system.time(fit <- Mclust(X, G = length(unique(d$label)), modelNames = models, verbose = FALSE))
cat(adjustedRandIndex(fit$classification, d$label), time[[1]] + time[[2]])
"""


def ours(name: str, X: Floats, c: int, seed: int, **parameters: object) -> Labels:
    return getattr(fuzzyviz, name)(c, random_state=seed, **parameters).fit(X, warn=False).labels_


FITS: dict[str, Callable[[Floats, int, int], Labels]] = {
    **{name: partial(ours, name) for name in OURS},
    "Published GG": partial(ours, "GG", covariance_type="full", noise=False),
    # These two refuse missing cells, which therefore get their column's mean.
    "k-means": lambda X, c, seed: KMeans(c, n_init=10, random_state=seed).fit_predict(np.nan_to_num(X)),
    "GaussianMixture": lambda X, c, seed: GaussianMixture(c, random_state=seed).fit_predict(np.nan_to_num(X)),
}


def labelled(path: Path) -> tuple[Floats, Labels]:
    frame = pd.read_csv(path)
    return scale(frame.drop(columns="label").to_numpy(float)), pd.factorize(frame["label"])[0]


def measure(path: Path) -> tuple[dict[str, float], dict[str, float]]:
    """Each contender's ARI on this file, and its seconds of processor time."""
    X, labels = labelled(path)
    aris, seconds = {}, {}
    for name, fit in FITS.items():
        started = process_time()
        found = [fit(X, labels.max() + 1, seed) for seed in FIT_SEEDS]
        seconds[name] = (process_time() - started) / len(found)
        aris[name] = fmean(adjusted_rand_score(labels, each) for each in found)
    output = subprocess.run(["Rscript", "-e", MCLUST, path], capture_output=True, check=True).stdout
    aris["mclust"], seconds["mclust"] = map(float, output.split())
    return aris, seconds


def real_tables(folder: Path, held_out: Sequence[str]) -> None:
    results = {path.stem: measure(path) for path in sorted(folder.glob("*.csv"))}
    if not results or not set(held_out) <= set(results):
        raise SystemExit(f"{folder} has no CSV files, or not those that are named.")
    names = [*FITS, "mclust"]

    def row(title: str, files: Sequence[str]) -> tuple[str, ...]:
        aris = (f"{fmean(results[file][0][name] for file in files):z.2f}" for name in names)
        times = (duration(fmean(results[file][1][name] for file in files)) for name in ("GG", "mclust"))
        return title, *aris, *times

    rows = [row(file + "†" * (file in held_out), [file]) for file in results]
    rows.append(row(f"**Mean of all {len(results)}**", list(results)))
    if held_out:
        rows.append(row(f"**Mean of the {len(held_out)} held out (†)**", held_out))
    behind = [f for f, (ari, _) in results.items() if ari["GG"] < median(map(ari.get, PEERS)) - FAR_BEHIND]
    ratios = [seconds["GG"] / seconds["mclust"] for _, seconds in results.values()]
    total = sum(s["GG"] for _, s in results.values()) / sum(s["mclust"] for _, s in results.values())
    publish(
        "labelled",
        table(("Table", *names, "GG's time", "mclust's"), rows),
        f"Tables on which GG is over {FAR_BEHIND} behind the median of the three peers: "
        f"{', '.join(behind) or 'none'}. Its time is {geometric_mean(ratios):.2f} of mclust's in the "
        f"geometric mean, {total:.2f} in total, "
        f"and over a third on {sum(ratio > 1 / 3 for ratio in ratios)} tables.",
    )


def blank_cells(folder: Path, held_out: Sequence[str]) -> None:
    def cells(files: Sequence[Path], draws: int) -> Iterator[str]:
        for name in OURS:
            whole, holed = [], []
            for (X, labels), seed in product(map(labelled, files), range(2000, 2000 + draws)):
                blank = np.random.default_rng(seed).random(X.shape) < BLANK
                for aris, rows in (whole, X), (holed, np.where(blank, np.nan, X)):
                    aris.append(adjusted_rand_score(labels, ours(name, rows, labels.max() + 1, seed)))
            yield f"{fmean(whole):.3f} → {fmean(holed):.3f}"

    small = [path for path in sorted(folder.glob("*.csv")) if len(labelled(path)[0]) <= 1000]
    aside = [path for path in small if path.stem in held_out]
    sets = [(f"The {len(small)} tables of up to 1,000 rows, 3 draws", small, 3)]
    sets += [(f"The {len(aside)} of those held out, 10 draws", aside, 10)]
    sets += [("Wine, 50 draws", list(folder.glob("wine.csv")), 50)]
    rows = [(title, *cells(files, draws)) for title, files, draws in sets if files]
    publish("blanks", table((f"Mean ARI, whole → with {BLANK:.0%} of cells blank", *OURS), rows))


def is_recovered(awkward: Awkward, found: Labels) -> bool:
    """ARI would hardly miss a rare group, so each group must also have a cluster that is mostly its own."""
    truth, found = awkward.labels[awkward.labels != STRAY], found[awkward.labels != STRAY]
    owners = pd.crosstab(truth, found).idxmax()
    return owners.nunique() == awkward.c and adjusted_rand_score(truth, found) > RECOVERED


def awkward_tables() -> None:
    hits = {}
    for kind in KINDS:
        tables = [awkward_table(kind, seed) for seed in AWKWARD_SEEDS]
        hits[kind] = [sum(is_recovered(t, fit(scale(t.X), t.c, 0)) for t in tables) for fit in FITS.values()]
    shares = np.mean(list(hits.values()), axis=0) / len(AWKWARD_SEEDS)
    rows = [*((kind, *own) for kind, own in hits.items()), ("**All**", *(f"{share:.0%}" for share in shares))]
    publish("awkward", table((f"Recovered of {len(AWKWARD_SEEDS)}", *FITS), rows))


def main(folder: str | None = None, *held_out: str) -> None:
    compile_kernels()
    with threadpool_limits(1):
        awkward_tables()
        if folder:
            real_tables(Path(folder), held_out)
            blank_cells(Path(folder), held_out)


if __name__ == "__main__":
    main(*sys.argv[1:])

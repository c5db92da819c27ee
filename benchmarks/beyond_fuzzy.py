"""k-means and EM beside scikit-learn's, and default GG on tables with more columns than rows.

Run `python -m benchmarks.beyond_fuzzy`.
"""

import warnings
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

import fuzzyviz
from benchmarks.fit_speed import ITERATIONS, ROUNDS, SHAPES, Shape, per_iteration, shape_name
from benchmarks.publishing import duration, publish, table
from benchmarks.scenes import overlapping_blobs
from fuzzyviz.clustering import compile_kernels

WIDE_SHAPE, FEW_ROWS = (10_000, 256, 12), ((60, 300, 3), (60, 1000, 3), (200, 1000, 5))
EM_ITERATIONS = 10


def side_by_side(theirs: Callable[[], int], ours: Callable[[int], int]) -> tuple[float, float]:
    """Each side's best time per iteration. Ours runs as many as theirs did."""
    times = []
    for _ in range(ROUNDS):
        seconds, iterations = per_iteration(theirs)
        times.append((seconds, per_iteration(partial(ours, iterations))[0]))
    return tuple(np.min(times, axis=0))


def kmeans(shape: Shape) -> tuple[float, float]:
    """From the same centres, on one cloud, where k-means keeps moving."""
    X, c = np.random.default_rng(0).normal(size=shape[:2]), shape[2]
    return side_by_side(
        lambda: KMeans(c, init=X[:c], n_init=1, max_iter=ITERATIONS, tol=0).fit(X).n_iter_,
        lambda iterations: fuzzyviz.KMeans(c, iterations, 0, X[:c]).fit(X, warn=False).n_iter_,
    )


def em(shape: Shape) -> tuple[float, float]:
    X, alike = overlapping_blobs(*shape), {"max_iter": EM_ITERATIONS, "tol": 0, "random_state": 0}
    return side_by_side(
        lambda: GaussianMixture(shape[2], init_params="random", **alike).fit(X).n_iter_,
        lambda _: fuzzyviz.EM(shape[2], init="random", **alike).fit(X, warn=False).n_iter_,
    )


def default_gg(shape: Shape) -> tuple[float, float]:
    """Whole fits, each counted as one iteration."""
    X, c = overlapping_blobs(*shape), shape[2]
    return side_by_side(
        lambda: KMeans(c, n_init=10, random_state=0).fit(X) and 1,
        lambda _: fuzzyviz.GG(c, random_state=0).fit(X, warn=False) and 1,
    )


def main() -> None:
    compile_kernels()
    warnings.simplefilter("ignore")
    rows = []
    for name, measure, shapes in (
        ("k-means, per iteration", kmeans, (*SHAPES, WIDE_SHAPE)),
        ("EM, per iteration", em, SHAPES),
        ("Default GG, against `KMeans(n_init=10)`", default_gg, FEW_ROWS),
    ):
        times = [measure(shape) for shape in shapes]
        rows += [
            (name, shape_name(shape), duration(theirs), duration(ours), f"{theirs / ours:.2g}×")
            for shape, (theirs, ours) in zip(shapes, times, strict=True)
        ]
        rows.append(("", "Geometric mean", "", "", f"**{geometric_mean(a / b for a, b in times):.2g}×**"))
    publish("beyond-fuzzy", table(("Work", "Rows × columns", "scikit-learn", "fuzzyviz", "Ratio"), rows))


if __name__ == "__main__":
    main()

"""Whole `fit` calls, per iteration run, against the fastest peer. Run `python -m benchmarks.fit_speed`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from statistics import geometric_mean
from time import perf_counter, sleep

import fuzzyviz
from benchmarks.peers import TIMED, Rows
from benchmarks.publishing import DOCS, duration, publish, table
from benchmarks.scenes import overlapping_blobs
from fuzzyviz.clustering import compile_kernels

Shape = tuple[int, int, int]
SHAPES = ((600, 2, 3), (200_000, 2, 4), (50_000, 10, 8), (20_000, 40, 5))
OTHER_SHAPES = ((150, 4, 3), (5000, 8, 25), (100_000, 1, 2), (3000, 100, 3))
# With their m. The kernel was tuned on the first two, and not on the others.
WIDE_SHAPES = (
    ((20_000, 384, 20), 2.0),
    ((5000, 100, 10), 1.3),
    ((30_000, 128, 4), 1.3),
    ((8000, 768, 6), 1.2),
    ((4000, 1000, 15), 1.1),
)
HUNDRED_COLUMNS = (3000, 100, 3), (12_000, 100, 6)
ITERATIONS, ROUNDS = 30, 3
# A peer this many times slower than the best over two iterations is not timed further.
HOPELESS = 4


@dataclass(frozen=True)
class Cell:
    method: str
    shape: Shape
    m: float
    peer: str
    iterations: int
    theirs: float
    ours: float

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


def per_iteration(fit: Callable[[], int]) -> tuple[float, int]:
    """The best time per iteration among as many calls as start within 0.1 s, and the iterations run."""
    sleep(0.1)  # BLAS threads spin for a while after their work, which would slow the next contender.
    best, deadline = float("inf"), perf_counter() + 0.1
    while (started := perf_counter()) < deadline:
        iterations = fit()
        best = min(best, (perf_counter() - started) / iterations)
    return best, iterations


def our_fit(method: str, X: Rows, c: int, m: float, iterations: int) -> int:
    model = getattr(fuzzyviz, method)(c, m, iterations, tol=0, init="random", random_state=0)
    return model.fit(X, warn=False).n_iter_


def measure(method: str, shape: Shape, m: float) -> Cell:
    problem = overlapping_blobs(*shape), shape[2], m
    peers = TIMED[method]
    trial = {name: per_iteration(partial(fit, *problem, 2))[0] for name, fit in peers.items()}
    contenders = [name for name in peers if trial[name] < HOPELESS * min(trial.values())]
    theirs, ours = [], []
    for _ in range(ROUNDS):
        theirs += [(*per_iteration(partial(peers[name], *problem, ITERATIONS)), name) for name in contenders]
        seconds, iterations, peer = min(theirs)
        contenders = [name for taken, _, name in theirs[-len(contenders) :] if taken < 1.25 * seconds] or [
            peer
        ]
        # As many iterations as that peer ran, so that fixed costs weigh the same on both sides.
        ours.append(per_iteration(partial(our_fit, method, *problem, iterations)))
    return Cell(method, shape, m, peer, iterations, seconds, min(t for t, ran in ours if ran == iterations))


def shape_name(shape: Shape) -> str:
    return "{:,} × {}, c = {}".format(*shape)


def report(name: str, cells: Sequence[Cell]) -> None:
    header = "Method", "Rows × columns", "m", "Fastest peer", "Iterations", "Peer", "fuzzyviz", "Ratio"
    rows = [
        (
            *(cell.method, shape_name(cell.shape), f"{cell.m:g}", cell.peer, cell.iterations),
            *(duration(cell.theirs), duration(cell.ours), f"{cell.ratio:.1f}×"),
        )
        for cell in cells
    ]
    ratios = [cell.ratio for cell in cells]
    summary = (
        f"Geometric mean **{geometric_mean(ratios):.1f}×**; from {min(ratios):.1f}× to {max(ratios):.1f}×."
    )
    publish(name, summary, table(header, rows))


def plot(cells: Sequence[Cell]) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 2.8), layout="constrained")
    for axes, method in zip(figure.subplots(1, 3, sharex=True, sharey=True), TIMED, strict=True):
        for m, offset, color in (2, -0.2, "#0072B2"), (1.6, 0.2, "#E69F00"):
            ratios = [cell.ratio for cell in cells if (cell.method, cell.m) == (method, m)]
            bars = axes.barh(
                [k + offset for k in range(len(ratios))], ratios, 0.38, color=color, label=f"m = {m}"
            )
            axes.bar_label(bars, fmt="%.1f×", padding=2, fontsize=8)
        axes.set(title=method, xscale="log", xlim=(1, 2.5 * max(cell.ratio for cell in cells)))
        axes.set_yticks(range(len(SHAPES)), map(shape_name, SHAPES))
        axes.xaxis.set_major_formatter("{x:g}×")
        axes.spines[["top", "right"]].set_visible(False)
    axes.invert_yaxis()
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.supxlabel("Times faster than the fastest peer", fontsize=10)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "fuzzyviz"}):
        figure.savefig(DOCS / "fit-speed.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    compile_kernels()
    cells = [measure(*cell) for cell in product(TIMED, SHAPES, (2.0, 1.6))]
    report("fit-speed", cells)
    plot(cells)
    others = list(zip(OTHER_SHAPES, (1.2, 3.0, 2.0, 1.5), strict=True))
    report("other-shapes", [measure(method, *other) for method, other in product(TIMED, others)])
    report("wide", [measure("FCM", *wide) for wide in WIDE_SHAPES])
    report("hundred-columns", [measure(*cell, 1.5) for cell in product(("GK", "GG"), HUNDRED_COLUMNS)])


if __name__ == "__main__":
    main()

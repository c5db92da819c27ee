"""Try several starts and keep the best."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.iteration import State, Stretch, finish
from fuzzyviz.clustering.points import Table
from fuzzyviz.clustering.starts import Start, random_start, spread_start, warmed_up


def score(state: State) -> float:
    return state.objective if state.clusters.method == "gg" else -state.objective


def candidates(rows: Floats, c: int, fit: Stretch, init_iter: int, rng: np.random.Generator) -> list[Start]:
    if fit.method == "fcm":
        return [spread_start(rows, c, fit, rng) for _ in range(5)]
    fit = replace(fit, norm=1 / fit.spreads[None])
    starts = [warmed_up(spread_start(rows, c, fit, rng), "fcm", fit, init_iter) for _ in range(4)]
    others = [spread_start(rows, c, fit, rng) for _ in range(3)] + [
        random_start(rows, c, rng) for _ in range(3)
    ]
    return starts + [warmed_up(s, "gk", fit, init_iter) if fit.method == "gg" else s for s in others]


def best_start(
    table: Table, starts: Sequence[Start], fit: Stretch, on_iteration: Callable[[], object]
) -> Start:
    if len(starts) == 1:
        return starts[0]
    ranks = []
    for start in starts:
        source = start.source
        for stretch in (*start.warm_ups, fit):
            state = finish(table, stretch, source, on_iteration)
            source = state.clusters
        ranks.append((not state.clusters.collapsed.any(), score(state)))
    best = starts[ranks.index(max(ranks))]
    return replace(best, description=f"{best.description} (the best of {len(starts)} starts)")

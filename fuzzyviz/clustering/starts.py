"""Where a fit begins: random memberships or centres, and then perhaps a warm-up."""

from dataclasses import dataclass, replace

import numpy as np

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.iteration import RandomMemberships, Source, Stretch


@dataclass(frozen=True, eq=False)
class Start:
    source: Source
    warm_ups: tuple[Stretch, ...]
    description: str


def random_start(rows: Floats, c: int, rng: np.random.Generator) -> Start:
    source = RandomMemberships(int(rng.integers(2**63)), rows[:1].repeat(c, axis=0))
    return Start(source, (), "random memberships")


def spread_start(rows: Floats, c: int, fit: Stretch, rng: np.random.Generator) -> Start:
    """Greedy k-means++: each centre is the best of a few rows drawn in proportion to squared distance."""
    z = rows * fit.norm if len(fit.norm) == 1 else rows @ fit.norm.T
    chosen = [rng.integers(len(z))]
    nearest = ((z - z[chosen[0]]) ** 2).sum(axis=1)
    for _ in range(1, c):
        cumulative = nearest.cumsum()
        drawn = np.searchsorted(cumulative, rng.random(2 + int(np.log(c))) * cumulative[-1])
        options = np.minimum(nearest, ((z - z[drawn, None]) ** 2).sum(axis=2))
        best = options.sum(axis=1).argmin()
        chosen.append(drawn[best])
        nearest = options[best]
    return Start(Clusters.with_norm(fit.m, rows[chosen], fit.norm), (), "k-means++ centres")


def warmed_up(start: Start, method: str, fit: Stretch, iterations: int) -> Start:
    if iterations == 0:
        return start
    warm_up = replace(fit, method="fcm" if method == "fcm" else "gk", max_iter=iterations)
    return Start(start.source, (*start.warm_ups, warm_up), f"{start.description}, then {method.upper()}")


def named_start(
    name: str, rows: Floats, c: int, fit: Stretch, init_iter: int, rng: np.random.Generator
) -> Start:
    if name == "random":
        return random_start(rows, c, rng)
    if name == "gk":
        return warmed_up(random_start(rows, c, rng), name, fit, init_iter)
    start = spread_start(rows, c, fit, rng)
    return start if name == "k-means++" else warmed_up(start, name, fit, init_iter)

"""The one loop: update the clusters, update the memberships, until they stop changing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from fuzzyviz.clustering import kernel, methods
from fuzzyviz.clustering.arrays import Floats, Integers, Method
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.points import Table


@dataclass(frozen=True, eq=False)
class RandomMemberships:
    """A start without clusters. Its memberships follow from the seed, so they need not be kept."""

    seed: int
    #: Not clusters yet: c copies of a point amid the data, about which the first moments are taken.
    centers: Floats

    def of_rows(self, rows: Integers) -> Floats:
        memberships = np.empty((len(self.centers), len(rows)))
        kernel.draw_memberships(self.seed, np.array(rows, dtype=np.int64), memberships)
        return memberships.T


Source = Clusters | RandomMemberships


@dataclass(frozen=True, eq=False)
class Stretch:
    """Iterations of one method: a warm-up, or the fit itself."""

    method: Method
    m: float
    max_iter: int
    tol: float
    #: FCM's fixed W: a (1, p) diagonal or a (p, p) lower triangle.
    norm: Floats
    #: GK's and GG's ridge, and the column spreads that are its units.
    reg: float
    spreads: Floats


@dataclass(frozen=True, eq=False)
class State:
    """Where a stretch stands after a whole iteration."""

    clusters: Clusters
    iteration: int
    objective: float
    change: float
    converged: bool


def iterate(
    table: Table, stretch: Stretch, source: Source, on_iteration: Callable[[], object], every_step: bool
) -> Iterator[State]:
    """Yield states from the memberships of `source` on. The table is left with those of the last."""
    c, p = source.centers.shape
    code = kernel.CODES[stretch.method]
    moments = np.empty((c, p + 1, p + 1))
    if isinstance(source, Clusters):
        source.sweep(table, moments)
    else:
        table.draw_memberships(source.seed, c)
        table.sweep(kernel.GIVEN, stretch.m, source.centers, np.ones((c, 1, p)), np.zeros(c), moments)
    centers = source.centers
    for iteration in range(1, stretch.max_iter + 1):
        on_iteration()
        centers, covariances, priors = centers.copy(), np.empty((c, p, p)), np.empty(c)
        methods.estimate(moments, centers, covariances, priors)
        whitening = stretch.norm[None].repeat(c, axis=0) if code == kernel.FCM else np.empty((c, p, p))
        learned = whitening, np.zeros(c), np.zeros((c, p)), np.zeros(c, dtype=np.bool_)
        if code != kernel.FCM:
            methods.learn_distances(code, stretch.reg, stretch.spreads, covariances, priors, *learned)
        clusters = Clusters(stretch.method, stretch.m, centers, covariances, priors, *learned)
        objective, change = clusters.sweep(table, moments)
        yield State(clusters, iteration, objective, change, change < stretch.tol)
        if change < stretch.tol:
            return


def finish(table: Table, stretch: Stretch, source: Source, on_iteration: Callable[[], object]) -> State:
    """The last state of a stretch."""
    *_, last = iterate(table, stretch, source, on_iteration, every_step=False)
    return last

"""The one loop: update the clusters, update the memberships, until the memberships stop changing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numba.extending import overload

from fuzzyviz.clustering import kernel, methods, rowwise
from fuzzyviz.clustering.arrays import Callback, Floats, Integers, Method
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.compiling import compiled_without_gil, interpreted
from fuzzyviz.clustering.lanes import WIDTH, lane_array
from fuzzyviz.clustering.points import Points, Table, by_row, given_moments, work_per_row

# Small data runs many iterations per call of the compiled loop: about this much work, some 20 ms.
_WORK_PER_BATCH = 300_000_000
_LONGEST_TRACED_BATCH = 64


@dataclass(frozen=True, eq=False)
class RandomMemberships:
    """A start without clusters. Its memberships follow from the seed, so they need not be kept."""

    seed: int
    #: Not clusters yet: c copies of a point amid the data, about which the first moments are taken.
    centers: Floats

    def of_rows(self, rows: Integers) -> Floats:
        """The memberships of the rows with these indices."""
        padded = np.zeros((-(-len(rows) // WIDTH), WIDTH), dtype=np.int64)
        padded.reshape(-1)[: len(rows)] = rows
        u = lane_array(len(self.centers), len(padded))
        rowwise.draw_memberships(self.seed, padded, u)
        return by_row(u, len(rows))


#: Anything that gives the points memberships.
Source = Clusters | RandomMemberships


@dataclass(frozen=True, eq=False)
class Stretch:
    """The settings for consecutive iterations of one method: a warm-up, or the fit itself."""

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
    #: What gave the memberships from which these clusters were estimated.
    previous: Source
    iteration: int
    objective: float
    change: float
    converged: bool


def _sweep(table: Any, code: int, m: float, v: Floats, W: Floats, offsets: Floats, moments: Floats) -> Any:
    """A pass as Python sees it: over threads, or over Dask's chunks."""
    return table.sweep(code, m, v, W, offsets, moments)


@overload(_sweep, inline="always", strict=False)
def _compiled_sweep(*_: Any) -> Any:
    """A pass as compiled code sees it: the table is a workspace, and goes straight to the kernel."""
    # A plain 0 has a type of its own in Numba, for which the kernel would be compiled a second time.
    first: Any = np.int64(0)
    return lambda table, code, m, v, W, offsets, moments: kernel.sweep(
        table, first, len(table[0]), code, m, v, W, offsets, moments
    )


@compiled_without_gil
def _advance(
    table: Any,
    code: int,
    m: float,
    reg: float,
    spreads: Floats,
    tol: float,
    count: int,
    origins: Floats,
    moments: Floats,
    history: tuple[Any, ...],
) -> int:
    """Run up to `count` iterations, and return how many ran. Iteration t fills slot t of the history,
    going round if there are fewer slots. Small data runs this compiled; large data, as plain Python."""
    centers, covariances, priors, whitening, offsets, ridges, collapsed, progress = history
    for iteration in range(count):
        t = iteration % len(centers)
        methods.estimate(moments, origins, centers[t], covariances[t], priors[t])
        if code != kernel.FCM:
            methods.learn_distances(
                code,
                reg,
                spreads,
                covariances[t],
                priors[t],
                whitening[t],
                offsets[t],
                ridges[t],
                collapsed[t],
            )
        origins = centers[t]
        objective, change = _sweep(table, code, m, origins, whitening[t], offsets[t], moments)
        progress[t, 0], progress[t, 1] = objective, change
        if change < tol:
            return iteration + 1
    return count


def iterate(
    table: Table, stretch: Stretch, source: Source, on_iteration: Callback, every_step: bool
) -> Iterator[State]:
    """Yield states, from the memberships of `source` on, and leave the table with those of the last.

    Without `every_step`, states may be skipped, and FCM, which needs no covariances, leaves them at zero.
    """
    c, p = source.centers.shape
    code = kernel.CODES[stretch.method]
    moments = np.empty((c, p + 1 if every_step or code != kernel.FCM else 1, p + 1))
    _take_moments(table, source, stretch.m, moments)

    whitening = (stretch.norm if code == kernel.FCM else np.zeros((p, p)))[None].repeat(c, axis=0)
    target: Table | kernel.Workspace = table
    advance, batch = interpreted(_advance), 1
    if isinstance(table, Points) and table.chunk_count(whitening) == 1:
        advance, target = _advance, table.workspace(c)
        batch = max(_WORK_PER_BATCH // (table.n * work_per_row(whitening) + c * p**3), 1)
        if every_step:
            batch = min(batch, _LONGEST_TRACED_BATCH)

    done = 0
    while done < stretch.max_iter:
        on_iteration()
        count = min(batch, stretch.max_iter - done)
        slots = count if every_step else min(count, 2)
        history = _blank_history(slots, whitening)
        settings = code, stretch.m, stretch.reg, stretch.spreads, stretch.tol
        count = advance(target, *settings, count, source.centers, moments, history)
        *arrays, progress = history
        for t in range(0 if every_step else max(count - 2, 0), count):
            clusters = Clusters(stretch.method, stretch.m, *[array[t % slots] for array in arrays])
            objective, change = progress[t % slots].tolist()
            if every_step or t == count - 1:
                yield State(clusters, source, done + t + 1, objective, change, change < stretch.tol)
            source = clusters
        if change < stretch.tol:
            return
        done += count


def finish(table: Table, stretch: Stretch, source: Source, on_iteration: Callback) -> State:
    """The last state of a stretch."""
    for state in iterate(table, stretch, source, on_iteration, every_step=False):
        last = state
    return last


def with_covariances(table: Table, state: State) -> State:
    """An FCM state with the covariances that `finish` left out."""
    c, p = state.clusters.centers.shape
    moments = np.empty((c, p + 1, p + 1))
    _take_moments(table, state.previous, state.clusters.m, moments)
    covariances = methods.estimates(moments, state.previous.centers)[1]
    state.clusters.assign(table)
    return replace(state, clusters=replace(state.clusters, covariances=covariances))


def _take_moments(table: Table, source: Source, m: float, moments: Floats) -> None:
    if isinstance(source, Clusters):
        source.sweep(table, moments)
    else:
        table.draw_memberships(source.seed, len(source.centers))
        given_moments(table, source.centers, m, moments)


def _blank_history(slots: int, whitening: Floats) -> tuple[Any, ...]:
    """Room for the arrays of `slots` Clusters, in the order of its fields, then objective and change."""
    c, _, p = whitening.shape
    return (
        np.empty((slots, c, p)),
        np.zeros((slots, c, p, p)),
        np.empty((slots, c)),
        whitening[None].repeat(slots, axis=0),
        np.zeros((slots, c)),
        np.zeros((slots, c, p)),
        np.zeros((slots, c), dtype=np.bool_),
        np.empty((slots, 2)),
    )

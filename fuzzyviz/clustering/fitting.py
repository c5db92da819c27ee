"""Run a start to its end: keeping the last state for a fit, or every half-step for a trace."""

from dataclasses import replace

import numpy as np

from fuzzyviz.clustering import methods
from fuzzyviz.clustering.arrays import Callback, Floats
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.iteration import State, Stretch, finish, iterate, with_covariances
from fuzzyviz.clustering.points import Points, Table
from fuzzyviz.clustering.starts import Start
from fuzzyviz.clustering.trace import Step


def _stretches(table: Table, start: Start, fit: Stretch) -> list[tuple[Table, Stretch]]:
    warm_up_table = table if start.sample is None else Points(start.sample)
    return [*((warm_up_table, warm_up) for warm_up in start.warm_ups), (table, fit)]


def run(table: Table, start: Start, fit: Stretch, on_iteration: Callback) -> State:
    """The last state. The table is left with its memberships."""
    source = start.source
    for rows, stretch in _stretches(table, start, fit):
        state = finish(rows, stretch, source, on_iteration)
        source = state.clusters
    return with_covariances(table, state) if fit.method == "fcm" else state


def run_traced(table: Table, start: Start, fit: Stretch, on_iteration: Callback) -> tuple[State, list[Step]]:
    """The same as `run`, and all the steps to it."""
    source, stretches = start.source, _stretches(table, start, fit)
    shown = None
    if not isinstance(source, Clusters):
        table.draw_memberships(source.seed, len(source.centers))
    elif source.method == "fcm":
        shown = replace(source, covariances=_scatter_about_centers(table, source))
    else:
        shown = source
        shown.assign(table)
    steps = [Step("start", stretches[0][1].method, bool(start.warm_ups), 0, shown, shown)]

    for rows, stretch in stretches:
        for state in iterate(rows, stretch, source, on_iteration, every_step=True):
            objective, change = state.objective, state.change
            if rows is not table:  # The curves of a warm-up on a sample are those of all rows, like the rest.
                on_iteration()
                objective, change = state.clusters.sweep(
                    table, np.empty((len(source.centers), 0, table.p + 1))
                )
            common = stretch.method, stretch is not fit, state.iteration, state.clusters
            steps += (
                Step("clusters", *common, shown),
                Step("memberships", *common, state.clusters, objective, change),
            )
            source = shown = state.clusters
    return state, steps


def _scatter_about_centers(table: Table, clusters: Clusters) -> Floats:
    """Covariances for clusters that are only centres so far, from the memberships that those give."""
    c, p = clusters.centers.shape
    moments = np.empty((c, p + 1, p + 1))
    clusters.sweep(table, moments)
    return methods.scatter(moments)

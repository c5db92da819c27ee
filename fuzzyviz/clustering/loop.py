"""The one loop: update the clusters, update the memberships, until the memberships stop changing."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numba import typeof, types

from fuzzyviz.clustering.arrays import Callback, Floats
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.engines.choosing import in_memory
from fuzzyviz.clustering.engines.numba import kernel
from fuzzyviz.clustering.engines.numba.compiling import (
    by_address,
    compiled_without_gil,
    in_place_of,
    interpreted,
)
from fuzzyviz.clustering.engines.numba.engine import NumbaEngine
from fuzzyviz.clustering.engines.protocol import Engine, Measure, Order, blank_moments
from fuzzyviz.clustering.history import Iteration, blank_history, slot
from fuzzyviz.clustering.matrices import WIDE, diagonals
from fuzzyviz.clustering.methods.covariances import link_metric, write_metrics
from fuzzyviz.clustering.methods.moments import scatter, write_statistics
from fuzzyviz.clustering.safeguards.models import NO_MODELLING, SHARED, Modelling, is_diagonal, write_modelled
from fuzzyviz.clustering.safeguards.noise import FIRST_PRIOR, Noise, background
from fuzzyviz.clustering.stages import Partition, Stage, State

_LONGEST_TRACED_BATCH = 64
# A random start draws memberships for every copy of a weighted row, if there are no more than this.
_MOST_RANDOM_COPIES, _COPIES_AT_ONCE = 2**22, 2**16


# By address, so that a fit without a covariance model need not wait for the models to be compiled.
_link_model, _call_model = by_address(
    types.intp(*map(typeof, (NO_MODELLING, 1.0, np.ones((1, 1, 1)), np.ones(1), np.ones((1, 1, 1)))))
)


class _Settings(NamedTuple):
    """A stage, in a form that compiled code can take."""

    #: The method's two rules. `metric` is 0 for a fixed norm.
    metric: Any
    rule: Any
    m: float
    bandwidths: Floats
    ridge: float
    spreads: Floats
    tol: float
    #: The numbers of clusters, without any noise cluster, and of rows.
    c: int
    n: float
    #: `write_modelled` with its settings and room, or 0 for the published rule.
    model: Any
    modelling: Modelling
    room: Floats
    #: As in `Measure`. Where there are any, a noise cluster is a background.
    log_widths: Floats


@compiled_without_gil
def alternate(
    engine: Any, settings: _Settings, count: int, centers: Floats, moments: Floats, history: Iteration
) -> int:
    """Run up to `count` iterations, from moments about `centers`, and return how many ran.

    Small data runs this compiled. Otherwise Python runs it, and the engine shares out each pass.
    """
    metric, rule, m, bandwidths, ridge, spreads, tol, c, n, model, modelling, room, log_widths = settings
    for t in range(count):
        new = slot(history, t)
        covariances, priors = new.covariances[: c if metric != 0 else 0], new.priors[:c]

        # Update the clusters.
        write_statistics(moments, centers, new.centers[:c], new.covariances, priors)
        if model != 0:
            new.progress[2] = _hold_to_model(model, (modelling, n, covariances, priors, room))
        if metric != 0:
            write_metrics(
                metric,
                ridge,
                spreads,
                covariances,
                priors,
                new.whitening,
                new.offsets,
                new.ridges,
                new.collapsed,
            )
        if len(moments) > c and len(log_widths) > 0:
            new.offsets[c], new.priors[c] = background(moments, n, log_widths)
        centers = new.centers

        # Update the memberships, and take their moments for the next round.
        measure = Measure(centers, new.whitening, new.offsets, bandwidths, m, covariances, log_widths)
        objective, change = _update_memberships(engine, rule, measure, moments)

        new.progress[0], new.progress[1] = objective, change
        if change < tol:
            return t + 1
    return count


def _update_memberships(engine: Any, rule: Any, measure: Measure, moments: Floats) -> tuple[float, float]:
    return engine.update_memberships(rule, measure, moments)


in_place_of(_update_memberships)(kernel.whole_pass)


def _hold_to_model(address: Any, arguments: Any) -> int:
    return write_modelled(*arguments)


in_place_of(_hold_to_model)(lambda address, arguments: _call_model(address, arguments))


def iterate(
    engine: Engine, stage: Stage, partition: Partition, on_iteration: Callback, every_step: bool
) -> Iterator[State]:
    """Yield states, from the memberships of `partition` on, and leave the engine with those of the last,
    which include any noise cluster's.

    Without `every_step`, states may be skipped. A fixed norm may leave covariances out: see `pending`.
    """
    method, (c, p), n = stage.method, partition.centers.shape, float(engine.weights.count)
    weight = engine.weights.total
    moments = moments_of(engine, partition, stage.m, _order(stage, c, n, every_step))
    height, bandwidths = moments.shape[1] - 1, np.ones(c)
    if method.bandwidths:
        bandwidths = method.bandwidths(diagonals(scatter(moments)), partition.centers)
    norm = np.zeros((height, p)) if method.metric else stage.norm
    whitening = norm[None].repeat(c + stage.has_noise, axis=0)
    if len(moments) != len(whitening) or stage.log_widths is not None:
        moments = _handed_over(partition, stage, moments)
    if stage.has_noise:
        whitening[c] = 0.0

    loop, target, rule, batch = _plan(engine, stage, whitening)
    settings = _settings(stage, rule, bandwidths, c, n, height)
    if every_step:
        batch = min(batch, _LONGEST_TRACED_BATCH)

    for done in range(0, stage.max_iter, batch):
        on_iteration()
        count = min(batch, stage.max_iter - done)
        history = blank_history(count if every_step else min(count, 2), whitening, height)
        if stage.noise_d2 < math.inf:
            history.offsets[:, c] = stage.noise_d2
        count = loop(target, settings, count, partition.centers, moments, history)
        # `pending` needs the clusters before the last, if these are without covariances.
        for t in range(0 if every_step else max(count - (1 if method.metric else 2), 0), count):
            new = slot(history, t)
            objective, change, _ = new.progress.tolist()
            clusters = _clusters(stage, settings, new)
            if clusters.noise:
                objective += weight * math.log1p(-clusters.noise.prior)
            if every_step or t == count - 1:
                yield State(clusters, partition, done + t + 1, objective, change, change < stage.tol, weight)
            partition = clusters
        if change < stage.tol:
            return


def _clusters(stage: Stage, settings: _Settings, new: Iteration) -> Clusters:
    arrays: list[Any] = list(new[:-1])
    c, noise, modelling = settings.c, None, None
    if len(new.priors) > c:
        noise = Noise(new.offsets.item(c), new.priors.item(c), stage.log_widths)
        arrays = [array[:c] for array in arrays]
    if settings.model != 0:
        modelling = Modelling(int(new.progress[2]), *settings.modelling[1:])
        if modelling.model < SHARED and new.covariances.shape[1] >= WIDE:
            # Copies, so that a trace lets go of the whole matrices.
            arrays = [(diagonals(each)[:, None] if each.ndim == 3 else each).copy() for each in arrays]
    return Clusters(stage.method.key, stage.m, settings.bandwidths, *arrays, settings.n, modelling, noise)  # type: ignore


def _order(stage: Stage, c: int, n: float, every_step: bool) -> Order:
    """The moments that a stage needs. Each step of a trace needs a size to be drawn with."""
    if stage.method.metric:
        return "diagonal" if stage.modelling and is_diagonal(stage.modelling, c, n) else 2
    if every_step:
        return drawn_order(len(stage.spreads))
    return "diagonal" if stage.method.bandwidths else 1


def drawn_order(p: int) -> Order:
    return 2 if p < WIDE else "diagonal"


def _settings(stage: Stage, rule: Any, bandwidths: Floats, c: int, n: float, height: int) -> _Settings:
    method, p = stage.method, len(stage.spreads)
    modelling = stage.modelling if method.metric else None
    return _Settings(
        link_metric(method.metric) if method.metric else 0,
        rule,
        stage.m,
        bandwidths,
        stage.ridge,
        stage.spreads,
        stage.tol,
        c,
        n,
        _link_model(write_modelled) if modelling else 0,
        modelling or NO_MODELLING,
        np.empty((3 if modelling else 0, height, p)),
        np.zeros(p * method.log_distance) if stage.log_widths is None else stage.log_widths,
    )


def _handed_over(partition: Partition, stage: Stage, moments: Floats) -> Floats:
    """The partition's moments, with a noise cluster's if and only if the stage has one."""
    c = len(partition.centers)
    if not stage.has_noise:
        return moments[:c]
    if len(moments) == c:
        moments = np.concatenate([moments, np.zeros((1, *moments.shape[1:]))])
    if not (isinstance(partition, Clusters) and partition.noise and partition.noise.prior):
        moments[c, 0, 0] = max(moments[c, 0, 0], FIRST_PRIOR * sum(moments[:, 0, 0].tolist()))
    return moments


def _plan(engine: Engine, stage: Stage, whitening: Floats) -> tuple[Any, Any, Any, int]:
    """The form of `alternate` to call, the engine and rule as it takes them, and the iterations per call."""
    rule = stage.method.update_memberships
    if type(engine) is NumbaEngine and engine.is_small(whitening):
        target = kernel.as_engine(engine.workspace(len(whitening)))
        return alternate, target, kernel.link_rule(rule), engine.batch(whitening)
    return interpreted(alternate), engine, rule, 1


def finish(engine: Engine, stage: Stage, partition: Partition, on_iteration: Callback) -> State:
    """The last state of a stage."""
    for state in iterate(engine, stage, partition, on_iteration, every_step=False):
        last = state
    return last


def moments_of(engine: Engine, partition: Partition, m: float, order: Order) -> Floats:
    """Give the engine the partition's memberships, and return their moments with w = u^m.

    Those of any noise cluster come last.
    """
    c, weights = len(partition.centers), engine.weights
    if isinstance(partition, Clusters):
        moments = blank_moments(c + (partition.noise is not None), engine.p, order)
        if partition.m == m:
            partition.update_memberships(engine, moments)
            return moments
        partition.assign(engine, with_noise=True)
        if partition.noise is not None:
            return engine.take_moments(np.concatenate([partition.centers, partition.centers[:1]]), m, order)
    else:
        engine.draw_memberships(partition.seed, c)
        if weights.values is not None and weights.whole and weights.copies <= _MOST_RANDOM_COPIES:
            return _moments_of_random_copies(engine, partition.seed, partition.centers, m, order)
    return engine.take_moments(partition.centers, m, order)


def _moments_of_random_copies(engine: Engine, seed: int, origins: Floats, m: float, order: Order) -> Floats:
    """Repeated rows would each draw their own memberships, so the copies of a weighted row do too."""
    parts, copies = [], engine.weights.copies
    for first in range(0, copies, _COPIES_AT_ONCE):
        rows = engine.weights.rows_of(np.arange(first, min(first + _COPIES_AT_ONCE, copies)))
        part = in_memory(engine.take(rows))
        part.draw_memberships(seed, len(origins), first)
        parts.append(part.take_moments(origins, m, order))
    return np.sum(parts, axis=0)

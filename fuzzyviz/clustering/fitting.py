"""Run a start to its end: keeping the last state for a fit, or every half-step for a trace."""

from dataclasses import replace

from fuzzyviz.clustering.arrays import Callback
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.engines.choosing import in_memory
from fuzzyviz.clustering.engines.protocol import Engine, blank_moments
from fuzzyviz.clustering.loop import drawn_order, finish, iterate, moments_of
from fuzzyviz.clustering.methods.moments import scatter
from fuzzyviz.clustering.pending import with_pending
from fuzzyviz.clustering.stages import Partition, Stage, State
from fuzzyviz.clustering.starts.seeding import Start
from fuzzyviz.clustering.trace import Step
from fuzzyviz.errors import ValidationError


def run(engine: Engine, start: Start, fit: Stage, on_iteration: Callback) -> State:
    """The last state, as `finish` gives it. The engine is left with its memberships."""
    partition = start.partition
    for stage in (*start.warm_ups, fit):
        state = finish(_engine_of(stage, engine), stage, partition, on_iteration)
        partition = state.clusters
    return state


def run_traced(
    engine: Engine, start: Start, fit: Stage, on_iteration: Callback, most_values: float
) -> tuple[State, list[Step]]:
    """The last state, and the steps to it: all, or the first that `most_values` has room for and the last."""
    partition, stages = start.partition, (*start.warm_ups, fit)
    shown = _begin(engine, partition)
    steps = [Step("start", stages[0].method.key, bool(start.warm_ups), 0, shown, shown)]
    room, skipped = most_values, 0

    for stage in stages:
        own = _engine_of(stage, engine)
        rows = own.twin()
        for state in iterate(own, stage, partition, on_iteration, every_step=True):
            _check_size(state.clusters, most_values)
            if room < 2 * state.clusters.compact.size or skipped:  # The last steps need two sets of clusters.
                del steps[-2:]
                skipped += 1
            room -= state.clusters.compact.size
            if (clusters := with_pending(rows, state.clusters, state.previous)) is not state.clusters:
                state = replace(state, clusters=clusters)
            objective, change = state.objective, state.change
            if stage.sample is not None:  # Its curves are those of all rows, like the rest.
                on_iteration()
                no_moments = blank_moments(len(partition.centers) + stage.has_noise, engine.p, 0)
                objective, change = state.clusters.update_memberships(engine, no_moments)
            common = stage.method.key, stage is not fit, state.iteration, state.clusters
            steps += (
                Step("clusters", *common, shown, skipped=skipped),
                Step("memberships", *common, state.clusters, objective, change),
            )
            partition = shown = state.clusters
    return state, steps


def _check_size(clusters: Clusters, most_values: float) -> None:
    if 2 * clusters.compact.size > most_values:
        c, p = clusters.centers.shape
        raise ValidationError(
            f"{c} whole covariances in {p:,} features are too many to step through. Choose fewer columns or "
            "clusters, or FCM; or fit without keeping the steps, as fuzzyviz fit does."
        )


def _engine_of(stage: Stage, engine: Engine) -> Engine:
    return engine if stage.sample is None else in_memory(stage.sample)


def _begin(engine: Engine, partition: Partition) -> Clusters | None:
    """Give the engine its first memberships, and return the clusters to show with them."""
    if not isinstance(partition, Clusters):
        engine.draw_memberships(partition.seed, len(partition.centers))
        return None
    if partition.record.metric:
        partition.assign(engine)
        return partition
    # Bare centres are drawn with the scatter of the memberships that they give.
    moments = moments_of(engine, partition, partition.m, drawn_order(engine.p))
    sized = replace(partition, compact=scatter(moments)[: len(partition.centers)])
    return with_pending(engine.twin(), sized, partition, about_means=False)

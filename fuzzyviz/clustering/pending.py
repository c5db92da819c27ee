"""Covariances that a fit did not need, worked out if anyone asks for them."""

from dataclasses import dataclass, replace

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.engines.protocol import Engine, MemoryEngine, Order
from fuzzyviz.clustering.loop import moments_of
from fuzzyviz.clustering.methods.moments import scatter, statistics
from fuzzyviz.clustering.stages import Partition


@dataclass(frozen=True, eq=False)
class _Pending:
    """The rows, and the memberships from which the clusters were estimated."""

    engine: Engine
    previous: Partition
    m: float
    about_means: bool

    def __call__(self, order: Order) -> Floats:
        origins = self.previous.centers
        moments = moments_of(self.engine.twin(), self.previous, self.m, order)[: len(origins)]
        return statistics(moments, origins)[1] if self.about_means else scatter(moments)


def with_pending(
    engine: Engine, clusters: Clusters, previous: Partition, about_means: bool = True
) -> Clusters:
    """Clusters with a fixed norm, able to give their whole covariances. Others have theirs already.

    They keep the engine, so it should be a `twin`, without memberships.
    """
    if clusters.record.metric or clusters.compact.shape[1] == engine.p:
        return clusters
    pending = _Pending(engine, previous, clusters.m, about_means)
    if isinstance(engine, MemoryEngine):
        return replace(clusters, pending=pending)
    return replace(clusters, compact=pending(2))  # The source of a Dask array may be gone by then.

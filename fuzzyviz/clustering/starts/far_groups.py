"""Find a small, far group, which a sample or a seeding can miss: it shows as a clump among the stray rows."""

from dataclasses import replace

import numpy as np

from fuzzyviz.clustering.arrays import Callback
from fuzzyviz.clustering.clusters import Clusters, whitening_of
from fuzzyviz.clustering.engines.choosing import in_memory
from fuzzyviz.clustering.engines.protocol import Engine
from fuzzyviz.clustering.loop import finish
from fuzzyviz.clustering.matrices import whitened
from fuzzyviz.clustering.stages import Stage
from fuzzyviz.clustering.starts.ranking import evidence
from fuzzyviz.clustering.starts.search import cheapest_merge
from fuzzyviz.clustering.starts.seeding import Start
from fuzzyviz.clustering.weights import RowWeights

_FEWEST_ROWS, _STRAYS_SEEN, _MERGE_SAMPLE = 5, 500, 3000
# Two rows of one cluster are at a mean D² of 2p. Rows within four times that count as neighbours.
_NEIGHBOURS_D2 = 8


def with_far_group(
    engine: Engine, clusters: Clusters, stage: Stage, on_iteration: Callback
) -> tuple[Start, Clusters] | None:
    """A start with one cluster moved to the densest clump of strays, and where it ends, if that is better."""
    strays = np.flatnonzero(np.asarray(clusters.strays(engine)))
    weights = RowWeights(
        len(strays), None if engine.weights.values is None else engine.weights.values[strays]
    )
    if weights.count < _FEWEST_ROWS:
        return None
    from scipy.spatial.distance import cdist  # Slow to import, and seldom needed.

    rows = clusters.completed(engine.take(strays[weights.scattered(_STRAYS_SEEN)]))
    standard = whitened(rows - rows[0], whitening_of(clusters.pooled))
    neighbours = cdist(standard, standard, "sqeuclidean") < _NEIGHBOURS_D2 * engine.p
    clump = rows[neighbours[neighbours.sum(axis=1).argmax()]]
    size = len(clump) / len(rows) * weights.count
    if size < _FEWEST_ROWS:
        return None

    kept, freed, _ = cheapest_merge(in_memory(engine.take(engine.weights.scattered(_MERGE_SAMPLE))), clusters)
    centers, covariances, priors = (
        clusters.centers.copy(),
        clusters.compact.copy(),
        clusters.priors.copy(),
    )
    pair = [kept, freed]
    centers[kept], priors[kept] = np.average(centers[pair], axis=0, weights=priors[pair]), priors[pair].sum()
    centers[freed], covariances[freed] = clump.mean(axis=0), clusters.pooled
    priors[freed] = size / engine.weights.count
    moved = Clusters.with_covariances(stage.method, stage.m, centers, covariances, priors / priors.sum())
    moved = replace(moved, noise=clusters.noise)

    # Only all rows can tell. Halving a large group is tighter, so the evidence alone decides.
    before, after = (finish(engine, stage, partition, on_iteration) for partition in (clusters, moved))
    if (evidence(after) - evidence(before)) * engine.weights.count < 1:
        return None
    return Start(moved, "an earlier run's clusters, with one moved to a small, far group"), after.clusters

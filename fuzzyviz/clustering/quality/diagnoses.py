"""What went wrong in a fit, in plain words, with what to try."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuzzyviz import phrases
from fuzzyviz.clustering.arrays import Flags, Floats, Integers
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.columns import collinear, total_covariance
from fuzzyviz.clustering.engines.choosing import in_memory
from fuzzyviz.clustering.engines.protocol import Engine
from fuzzyviz.clustering.inputs import column_name
from fuzzyviz.clustering.loop import moments_of
from fuzzyviz.clustering.methods.moments import scatter
from fuzzyviz.clustering.stages import Stage, State

# Two clusters are piled up if their centres are within this many standard deviations in every column ...
_PILED_GAP = 0.1
# ... and their memberships are this alike (a cosine). The arms of a cross share a centre, but not points.
_PILED_LIKENESS = 0.99
_LIKENESS_SAMPLE, _ROWS_FOR_A_VARIANCE = 2048, 100
_SPARE_ROWS, _CELLS_FOR_REPEATS = 16, 2**15
# Among more columns a repeat harms only whole covariances, and looking for one takes p³ steps.
_MOST_COLUMNS_COMPARED = 64
# A cluster is flat in a column if its own variance there is under both of these shares.
_FLAT_TO_RIDGE, _FLAT_TO_SPREAD = 1e-3, 1e-10
_MOST_NAMED = 6


class ClusteringWarning(UserWarning):
    """A fit finished, but its result needs a second look."""


@dataclass(frozen=True)
class Diagnosis:
    """One finding about a fit."""

    #: One of `DEGENERATE`, or "constant-column", "collinear-column", "few-rows" or "not-converged".
    kind: str
    message: str
    #: The indices of the clusters that the message names. It counts them from 1.
    clusters: tuple[int, ...] = ()
    #: The indices of the rows that it names, likewise.
    rows: tuple[int, ...] = ()

    def renumbered(self, order: Sequence[int] | Integers, rows: Integers | None = None) -> "Diagnosis":
        """The same finding for clusters listed in this order: cluster `order[i]` becomes cluster i.

        With `rows`, row k becomes row `rows[k]`: its place in the table that it came from.
        """
        if not self.clusters:
            return self
        clusters = tuple(sorted(list(order).index(i) for i in self.clusters))
        places = self.rows if rows is None else tuple(int(rows[k]) for k in self.rows)
        message = self.message.replace(_clusters_named(self.clusters), _clusters_named(clusters), 1)
        if places:
            message = message.replace(_rows_named(self.rows), _rows_named(places), 1)
        return Diagnosis(self.kind, message, clusters, places)


#: Findings which mean that the fit does not really have the clusters that were asked for.
DEGENERATE = frozenset({"pile-up", "empty", "tiny", "collapsed"})


def diagnose(
    engine: Engine, bounds: Floats, fit: Stage, state: State, sizes: Integers, names: Sequence[str] | None
) -> tuple[Diagnosis, ...]:
    """All findings. `sizes` counts the rows that belong mostly to each cluster."""
    found = [
        *_column_findings(engine, bounds, state.clusters, names),
        *_cluster_findings(engine, bounds, state.clusters, sizes.tolist()),
    ]
    if fit.method.learns_shape:
        found += _shape_findings(engine.weights.count, bounds, fit, state.clusters, sizes, names)
    if fit.tol > 0 and not state.converged:
        found.append(
            Diagnosis(
                "not-converged",
                f"Memberships were still changing by {state.change:.2g} at the cap of {fit.max_iter} "
                f"iteration{'s' * (fit.max_iter > 1)}. Try a higher cap (max_iter) or a looser "
                "tolerance (tol).",
            )
        )
    return tuple(found)


def listed(items: Sequence[str]) -> str:
    """At most `_MOST_NAMED` parts, of which the last may be "3 more"."""
    named = items if len(items) <= _MOST_NAMED else items[: _MOST_NAMED - 1]
    return phrases.listed(named, len(items))


def _rows_named(indices: Sequence[int]) -> str:
    return phrases.numbered("row", [k + 1 for k in indices])


def _clusters_named(indices: Sequence[int]) -> str:
    return f"cluster{'s' * (len(indices) > 1)} {listed([str(i + 1) for i in indices])}"


def _column_findings(
    engine: Engine, bounds: Floats, clusters: Clusters, names: Sequence[str] | None
) -> Iterator[Diagnosis]:
    varies = bounds[0] < bounds[1]
    if constant := [column_name(a, names) for a, changes in enumerate(varies.tolist()) if not changes]:
        yield Diagnosis(
            "constant-column",
            f"Every row has the same value in {listed(constant)}. That cannot help to tell clusters apart: "
            "try leaving it out.",
        )
    if engine.weights.count <= len(varies):  # With so few rows, some columns always follow from the others.
        return
    if repeats := [column_name(a, names) for a in _repeats(engine, clusters, varies)]:
        yield Diagnosis(
            "collinear-column",
            f"The values in {listed(repeats)} follow exactly from earlier columns, so the same "
            "information counts twice. Try leaving the repeat out.",
        )


def _repeats(engine: Engine, clusters: Clusters, varies: Flags) -> list[int]:
    """The columns that are linear in earlier ones."""
    p = len(varies)
    if clusters.modelling is None and clusters.record.metric:  # Its covariances tell, without another look.
        covariance = total_covariance(clusters.centers, clusters.covariances, clusters.priors)
        covariance.flat[:: p + 1] -= clusters.priors @ clusters.ridges
        return collinear(covariance, varies)
    if p > _MOST_COLUMNS_COMPARED and clusters.compact.shape[1] < p:
        return []
    for rows in _few_rows_then_many(engine):
        if engine.may_have_gaps:
            rows = rows[~np.isnan(rows).any(axis=1)]
        if len(rows) > p:
            rows = rows - rows[0]  # So that a column of one value is exactly 0.
            rows -= rows.sum(axis=0) / len(rows)
            products = rows.T @ rows
            if not (found := collinear(products, varies)) and 0 not in products.diagonal()[varies].tolist():
                return []
    return found if len(rows) > p else []


def _few_rows_then_many(engine: Engine) -> Iterator[Floats]:
    """A few more rows than columns can show that no column repeats. It takes many to show that one does."""
    yield engine.take(slice(engine.p + _SPARE_ROWS))
    yield engine.take(
        engine.weights.scattered(max(_CELLS_FOR_REPEATS // engine.p, _LIKENESS_SAMPLE, 2 * engine.p))
    )


def _cluster_findings(
    engine: Engine, bounds: Floats, clusters: Clusters, sizes: list[int]
) -> Iterator[Diagnosis]:
    piles = _piles(engine, bounds, clusters)
    if clusters.record.sums_to_one:
        advice = f"Try {'a smaller m, ' * clusters.record.has_m}fewer clusters or another start."
    else:
        advice = f"Nothing in {clusters.record.label} keeps clusters apart. Try fewer clusters, or FCM."
    for pile in piles:
        yield Diagnosis(
            "pile-up",
            f"The centres of {_clusters_named(pile)} have piled up in one place, and share the same points. "
            + advice,
            tuple(pile),
        )
    apart = [i for i in range(len(sizes)) if not any(i in pile for pile in piles)]
    if empty := [i for i in apart if sizes[i] == 0]:
        yield Diagnosis(
            "empty",
            f"No point belongs mostly to {_clusters_named(empty)}. Try fewer clusters or another start.",
            tuple(empty),
        )
    if single := [i for i in apart if sizes[i] == 1]:
        rows = tuple(np.flatnonzero(np.asarray(np.isin(engine.labels(), single))).tolist())
        yield Diagnosis(
            "tiny",
            f"There is only one point in {'each of ' * (len(single) > 1)}{_clusters_named(single)}, perhaps "
            f"an outlier. Check {_rows_named(rows)}, and try leaving {'them' if rows[1:] else 'it'} out or "
            "using fewer clusters.",
            tuple(single),
            rows,
        )


def _shape_findings(
    n: int, bounds: Floats, fit: Stage, clusters: Clusters, sizes: Integers, names: Sequence[str] | None
) -> Iterator[Diagnosis]:
    c, p = clusters.centers.shape
    variances = clusters.variances - clusters.ridges
    flat = variances < np.minimum(_FLAT_TO_RIDGE * clusters.ridges, _FLAT_TO_SPREAD * fit.spreads**2)
    flat &= (bounds[0] < bounds[1]) & ((sizes > 1) & ~clusters.collapsed)[:, None]
    if flat.any():
        which = tuple(np.flatnonzero(flat.any(axis=1)).tolist())
        where = listed([column_name(a, names) for a in np.flatnonzero(flat.any(axis=0)).tolist()])
        yield Diagnosis(
            "collapsed",
            f"Only the ridge gives {_clusters_named(which)} any thickness in {where}, where the points share "
            "one value. Try another start, fewer clusters, or leaving out columns with few distinct values.",
            which,
        )
    if collapsed := np.flatnonzero(clusters.collapsed).tolist():
        yield Diagnosis(
            "collapsed",
            f"The ridge had to grow, because {_clusters_named(collapsed)} collapsed onto a point, line or "
            "plane. Try fewer clusters, a larger ridge, or leaving out repeated rows and redundant columns.",
            tuple(collapsed),
        )
    fewest = min((size for size in sizes.tolist() if size > 1), default=n // c)
    if clusters.modelling is None and (fewest <= p or n < 2 * c * p):
        yield Diagnosis(
            "few-rows",
            f"There are too few rows per column for {clusters.record.label} to learn shapes: a cluster has "
            f"{fewest} row{'s' * (fewest > 1)} for {p} column{'s' * (p > 1)}. Try FCM, fewer columns or "
            "fewer clusters.",
        )


def _rough_variances(engine: Engine, clusters: Clusters) -> Floats:
    """Pending ones are taken from a sample, which spares a pass over all rows."""
    if not clusters.pending:
        return clusters.variances
    c = len(clusters.centers)
    sample = in_memory(engine.take(engine.weights.scattered(_ROWS_FOR_A_VARIANCE * c)))
    return scatter(moments_of(sample, clusters, clusters.m, "diagonal"))[:c, 0]


def _piles(engine: Engine, bounds: Floats, clusters: Clusters) -> list[list[int]]:
    """The sets of clusters that have become one. The engine has their memberships."""
    gaps = np.abs(clusters.centers - clusters.centers[:, None])
    # Clusters whose memberships need not sum to 1 do not compete for points, so likeness alone tells.
    close: Any = np.ones(gaps.shape[:2], dtype=np.bool_)
    if clusters.record.sums_to_one:
        # No standard deviation passes half the range, so the variances are seldom needed.
        if np.count_nonzero((gaps <= (bounds[1] - bounds[0]) * (_PILED_GAP / 2)).all(axis=2)) <= len(gaps):
            return []
        variances = _rough_variances(engine, clusters)
        close = (gaps * gaps <= (variances + variances[:, None]) * (_PILED_GAP**2 / 2)).all(axis=2)
    if np.count_nonzero(close) <= len(gaps):
        return []
    from scipy.sparse.csgraph import connected_components  # Slow to import, and seldom needed.

    u = np.asarray(engine.memberships()[engine.weights.scattered(_LIKENESS_SAMPLE)])
    products = u.T @ u
    lengths = np.sqrt(products.diagonal())
    count, pile_of = connected_components(close & (products > _PILED_LIKENESS * np.outer(lengths, lengths)))
    piles = [np.flatnonzero(pile_of == pile).tolist() for pile in range(count)]
    return [pile for pile in piles if len(pile) > 1]

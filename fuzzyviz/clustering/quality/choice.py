"""Choose the number of clusters, and show how one method and the classical indices fare at each."""

import math
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fuzzyviz.clustering import inputs
from fuzzyviz.clustering.arrays import Callback, Floats
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.filling import filled
from fuzzyviz.clustering.methods.record import Method
from fuzzyviz.clustering.quality.diagnoses import DEGENERATE
from fuzzyviz.clustering.quality.groups import GroupCount, count_groups
from fuzzyviz.clustering.quality.validity import INDICES, validity_indices
from fuzzyviz.errors import ValidationError

CHOICE_SAMPLE = 5000
# An index is flat if it varies by less than this share of its size, or for those of crispness of 1.
_FLAT = 1e-3
_OF_CRISPNESS = ("pc", "mpc", "pe")
_FOR_ROUND_CLUSTERS = ("xb", "silhouette", "mpc")
_FOR_SHAPED_CLUSTERS = ("fhv", "pd", "apd", "xb")


@dataclass(frozen=True, eq=False)
class ClusterChoice(GroupCount):
    """A recommended number of clusters, with one method's fits and their indices as a second opinion."""

    #: The c that were fitted, from 2 up.
    candidates: tuple[int, ...]
    #: Each index at each candidate.
    indices: dict[str, tuple[float, ...]]
    #: Where each index is best, among the fits that were not ruled out. A flat or tied index has no pick.
    picks: dict[str, int]
    #: The indices that suit this method and have a pick. They do not change `best`.
    deciding: tuple[str, ...]
    #: The fit at each candidate.
    clusters: tuple[Clusters, ...]
    #: Candidates whose fit has an empty, tiny, collapsed or piled-up cluster, which distorts the indices.
    ruled_out: tuple[int, ...]
    #: For each of those, what is wrong: "pile-up", "empty", "tiny" or "collapsed".
    faults: dict[int, str]


def choose_n_clusters(
    estimator: Any,
    X: ArrayLike,
    candidates: Iterable[int] | None = None,
    *,
    sample_weight: ArrayLike | None = None,
    on_iteration: Callback | None = None,
) -> ClusterChoice:
    """Recommend a number of clusters as `count_groups` does, and fit a copy of `estimator` at each c tried.

    `best` is 1 for data without groups. Large data is sampled. It emits no warnings.

    >>> from sklearn.datasets import make_blobs
    >>> from fuzzyviz import GG
    >>> choose_n_clusters(GG(random_state=0), make_blobs(300, centers=4, random_state=42)[0]).best
    4
    """
    if not isinstance(estimator.init, str):
        raise ValidationError("init must name a start: given centres fix the number of clusters.")
    count = count_groups(X, candidates, sample_weight=sample_weight, on_iteration=on_iteration)
    return with_indices(count, estimator, X, sample_weight, on_iteration)


def with_indices(
    count: GroupCount,
    estimator: Any,
    X: ArrayLike,
    sample_weight: ArrayLike | None,
    on_iteration: Callback | None,
) -> ClusterChoice:
    """Fit a copy of `estimator` at each c of the count, and compute the indices of those fits."""
    everything, _, population = inputs.checked_rows(X, sample_weight)
    sample, weights = population.subset(CHOICE_SAMPLE)
    rows = everything[sample].astype(np.float64)
    if inputs.has_gaps(rows):  # The same estimates at every c, so that they favour none.
        rows = filled(rows)

    fits = {c: _fit(estimator, c, rows, weights, on_iteration) for c in count.scores if c > 1}
    values = {
        c: validity_indices(rows, fit.memberships_, fit.clusters_.m, sample_weight=weights)
        for c, fit in fits.items()
    }
    flaws = {c: _flaws(fit) for c, fit in fits.items()}
    sound = [c for c in fits if flaws[c] == min(flaws.values())]
    picks = {key: pick for key in INDICES if (pick := _pick(key, {c: values[c][key] for c in sound}))}
    return ClusterChoice(
        count.scores,
        count.rows_used,
        count.rows,
        tuple(fits),
        {key: tuple(values[c][key] for c in fits) for key in INDICES},
        picks,
        tuple(key for key in _suited_to(fits[sound[0]].clusters_.record) if key in picks),
        tuple(fit.clusters_ for fit in fits.values()),
        tuple(c for c in fits if c not in sound),
        {c: _fault(fit) for c, fit in fits.items() if c not in sound},
    )


def _fit(estimator: Any, c: int, rows: Floats, weights: Floats | None, on_iteration: Callback | None) -> Any:
    model = copy(estimator)
    model.n_clusters = c
    return model.fit(rows, sample_weight=weights, on_iteration=on_iteration, warn=False)


def _flaws(fit: Any) -> int:
    """0 for a sound fit. Otherwise it grows with the number of clusters that are not real."""
    c, p = fit.centers_.shape
    fewest_rows = p + 1 if fit.clusters_.record.learns_shape and fit.clusters_.modelling is None else 2
    too_small = np.count_nonzero(np.bincount(fit.labels_, minlength=c) < fewest_rows)
    return max(int(too_small), sum(diagnosis.kind in DEGENERATE for diagnosis in fit.diagnoses_))


def _fault(fit: Any) -> str:
    """Of a fit with flaws. Those that have no diagnosis are clusters with too few rows for a shape."""
    return next((each.kind for each in fit.diagnoses_ if each.kind in DEGENERATE), "tiny")


def _pick(key: str, values: dict[int, float]) -> int | None:
    sign = 1 if INDICES[key].higher_is_better else -1
    ranked = sorted(((sign * value, c) for c, value in values.items() if math.isfinite(value)), reverse=True)
    if len(ranked) < 2:
        return None
    (best, pick), (second, _), (worst, _) = ranked[0], ranked[1], ranked[-1]
    size = 1.0 if key in _OF_CRISPNESS else max(abs(best), abs(worst))
    return pick if best > second and best - worst > _FLAT * size else None


def _suited_to(method: Method) -> tuple[str, ...]:
    return _FOR_SHAPED_CLUSTERS if method.learns_shape else _FOR_ROUND_CLUSTERS

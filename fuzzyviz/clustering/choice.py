"""Choose the number of clusters."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.validity import INDICES, validity_indices


@dataclass(frozen=True, eq=False)
class ClusterChoice:
    best: int
    candidates: tuple[int, ...]
    indices: dict[str, tuple[float, ...]]
    picks: dict[str, int]
    deciding: tuple[str, ...]
    explanation: str
    clusters: tuple[Clusters, ...]


def choose_n_clusters(
    estimator: Any,
    X: ArrayLike,
    candidates: Iterable[int] = range(2, 9),
    *,
    on_iteration: Callable[[], object] | None = None,
) -> ClusterChoice:
    x = np.asarray(X, dtype=float)
    counts = tuple(c for c in candidates if c <= len(x))
    fits = [
        clone(estimator).set_params(n_clusters=c).fit(x, on_iteration=on_iteration, warn=False)
        for c in counts
    ]
    values = [validity_indices(x, fit.memberships_, fit.m) for fit in fits]
    indices = {key: tuple(v[key] for v in values) for key in INDICES}
    picks = {
        key: counts[int((np.argmax if INDICES[key].higher_is_better else np.argmin)(v))]
        for key, v in indices.items()
    }
    key = "xb" if fits[0].clusters_.method == "fcm" else "fhv"
    return ClusterChoice(
        picks[key],
        counts,
        indices,
        picks,
        (key,),
        f"{INDICES[key].name} picks {picks[key]}.",
        tuple(f.clusters_ for f in fits),
    )

"""From an engine's weighted moments to centres, covariances and priors: the same for every method."""

import numpy as np

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.engines.numba.compiling import compiled

_EMPTY = 1e-250


@compiled
def write_statistics(
    moments: Floats, origins: Floats, centers: Floats, covariances: Floats, priors: Floats
) -> None:
    """With δ = x − origin and means weighted by w:  v = origin + mean δ,  F = mean δδᵀ − (mean δ)(mean δ)ᵀ,
    and P ∝ Σ w. Of the covariances, as much is written as the moments hold."""
    c, p = centers.shape
    all_weight = 0.0
    for i in range(c):
        all_weight += max(moments[i, 0, 0], _EMPTY)
    for i in range(c):
        weight = moments[i, 0, 0]
        priors[i] = max(weight, _EMPTY) / all_weight
        share = 1 / weight if weight > _EMPTY else 0.0  # A cluster without points stays where it is.
        for a in range(p):
            centers[i, a] = origins[i, a] + moments[i, 0, a + 1] * share
        for a in range(p if moments.shape[1] == 2 else 0):
            covariances[i, 0, a] = moments[i, 1, a + 1] * share - (moments[i, 0, a + 1] * share) ** 2
        for a in range(p if moments.shape[1] > 2 else 0):
            for b in range(a + 1):
                shifts = (moments[i, 0, a + 1] * share) * (moments[i, 0, b + 1] * share)
                covariances[i, a, b] = covariances[i, b, a] = moments[i, a + 1, b + 1] * share - shifts


def statistics(moments: Floats, origins: Floats) -> tuple[Floats, Floats, Floats]:
    """The centres, covariances and priors, as new arrays."""
    c, p = origins.shape
    results = np.empty((c, p)), np.empty((c, moments.shape[1] - 1, p)), np.empty(c)
    write_statistics(moments, origins, *results)
    return results


def scatter(moments: Floats) -> Floats:
    """The weighted mean of δδᵀ: a covariance about the moments' own origins, not about the means."""
    means = moments[:, 1:, 1:] / np.maximum(moments[:, :1, :1], _EMPTY)
    return means if means.shape[1] == 1 else np.where(np.tri(means.shape[1], dtype=np.bool_), means, means.mT)

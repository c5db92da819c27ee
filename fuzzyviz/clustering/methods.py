"""Update the clusters: from weighted moments to the distance that each method measures with."""

import math

import numpy as np

from fuzzyviz.clustering.arrays import Flags, Floats
from fuzzyviz.clustering.compiling import compiled, inlined
from fuzzyviz.clustering.kernel import GK

# A variance counts as zero below this share of the column's own variance in the cluster (rounding noise) ...
_FLAT = 1e-13
# ... or below this share of the column's squared spread in the data (a cluster shrunk to a point).
_POINT = 1e-20
_EMPTY = 1e-250


@compiled
def estimate(moments: Floats, origins: Floats, centers: Floats, covariances: Floats, priors: Floats) -> None:
    """Write the centres, fuzzy covariances and priors, from the kernel's moments about `origins`."""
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
        for a in range(moments.shape[1] - 1):
            for b in range(a + 1):
                shifts = (moments[i, 0, a + 1] * share) * (moments[i, 0, b + 1] * share)
                covariances[i, a, b] = covariances[i, b, a] = moments[i, a + 1, b + 1] * share - shifts


def estimates(moments: Floats, origins: Floats) -> tuple[Floats, Floats, Floats]:
    """`estimate` into new arrays."""
    c, p = origins.shape
    results = np.empty((c, p)), np.zeros((c, p, p)), np.empty(c)
    estimate(moments, origins, *results)
    return results


def scatter(moments: Floats) -> Floats:
    """The weighted mean of δ δᵀ: a covariance about the moments' own origins, not about the means."""
    lower = moments[:, 1:, 1:] / np.maximum(moments[:, :1, :1], _EMPTY)
    return lower + np.tril(lower, -1).mT


@inlined
def _invert_cholesky(covariance: Floats, ridge: float, spreads: Floats, inverse: Floats) -> float:
    """Write L⁻¹, where L Lᵀ = covariance + ridge · diag(spreads²). Return log det, or NaN if singular."""
    p = len(covariance)
    log_det = 0.0
    for a in range(p):
        variance = covariance[a, a] + ridge * spreads[a] ** 2
        pivot = variance
        for b in range(p):
            inverse[a, b] = 1.0 if a == b else 0.0
        # Gram-Schmidt: take out of feature a what the whitened features before it explain.
        for b in range(a):
            overlap = 0.0
            for j in range(b + 1):
                overlap += inverse[b, j] * covariance[a, j]
            pivot -= overlap**2
            for j in range(b + 1):
                inverse[a, j] -= overlap * inverse[b, j]
        if not (pivot > _FLAT * variance and pivot > _POINT * spreads[a] ** 2):
            return math.nan
        log_det += math.log(pivot)
        for b in range(a + 1):
            inverse[a, b] /= math.sqrt(pivot)
    return log_det


@compiled
def learn_distances(
    method: int,
    reg: float,
    spreads: Floats,
    covariances: Floats,
    priors: Floats,
    whitening: Floats,
    offsets: Floats,
    ridges: Floats,
    collapsed: Flags,
) -> None:
    """Add the ridge to each covariance F, and write the W and offset of the kernel's |W δ|² + offset."""
    c, p = len(priors), len(spreads)
    for i in range(c):
        size = 0.0  # trace(F) / p, each column in units of its own spread
        for a in range(p):
            size += covariances[i, a, a] / spreads[a] ** 2 / p
        ridge = max(reg * size, 0.0)
        collapsed[i] = False
        while True:
            log_det = _invert_cholesky(covariances[i], ridge, spreads, whitening[i])
            if not math.isnan(log_det) or not ridge < math.inf:
                break
            ridge = 10 * max(ridge, max(_FLAT * size, _POINT))
            collapsed[i] = True

        if method == GK:  # d² = det(F)^(1/p) δᵀF⁻¹δ
            factor, offsets[i] = math.exp(log_det / p), 0.0
        else:  # log d² = ½ δᵀF⁻¹δ + ½ log det F − log P
            factor, offsets[i] = 0.5, 0.5 * log_det - math.log(priors[i])

        for a in range(p):
            ridges[i, a] = ridge * spreads[a] ** 2
            covariances[i, a, a] += ridges[i, a]
            for b in range(a + 1):
                whitening[i, a, b] *= math.sqrt(factor)

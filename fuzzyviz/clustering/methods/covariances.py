"""From each cluster's covariance to the distance that it measures with, by way of the ridge."""

import math
from typing import Any

from numba import types

from fuzzyviz.clustering.arrays import Flags, Floats
from fuzzyviz.clustering.engines.numba.compiling import by_address, compilable, compiled, summing

link_metric, _call_metric = by_address(
    types.UniTuple(types.float64, 2)(types.float64, types.float64, types.intp)
)

# A variance counts as zero below this share of the column's own variance in the cluster (rounding noise) ...
_FLAT = 1e-13
# ... or below this share of the column's squared spread in the data (a cluster shrunk to a point).
_POINT = 1e-20


@summing
def dot(one: Floats, other: Floats, count: int) -> float:
    total = 0.0
    for j in range(count):
        total += one[j] * other[j]
    return total


@compilable
def on_diagonal(matrix: Floats, a: int) -> tuple[int, int]:
    """Where entry a of the diagonal is, in a matrix that may be only its diagonal (see `matrices`)."""
    return min(a, len(matrix) - 1), a


@compilable
def invert_cholesky(covariance: Floats, ridge: float, spreads: Floats, inverse: Floats) -> float:
    """Write L⁻¹, where L Lᵀ = covariance + ridge · diag(spreads²). Return log det, or NaN if singular."""
    height, p = covariance.shape
    log_det = 0.0
    for a in range(p):
        variance = pivot = covariance[on_diagonal(covariance, a)] + ridge * spreads[a] ** 2
        if height > 1:
            row, first = inverse[a], 0
            for b in range(p):
                row[b] = 0.0
            while first < a and covariance[a, first] == 0:  # So a diagonal matrix takes p² steps, not p³.
                first += 1
            # Gram-Schmidt: take out of feature a what the whitened features before it explain.
            for b in range(first, a):
                overlap = dot(inverse[b], covariance[a], b + 1)
                pivot -= overlap**2
                for j in range(b + 1):
                    row[j] -= overlap * inverse[b, j]
        if not (pivot > _FLAT * variance and pivot > _POINT * spreads[a] ** 2):
            return math.nan
        log_det += math.log(pivot)
        inverse[on_diagonal(inverse, a)] = scale = 1 / math.sqrt(pivot)
        for b in range(a if height > 1 else 0):
            inverse[a, b] *= scale
    return log_det


@compilable
def invert(covariance: Floats, ridge: float, spreads: Floats, inverse: Floats) -> float:
    """As `invert_cholesky`, but write the lower triangle of the inverse itself, (L⁻¹)ᵀL⁻¹."""
    log_det, (height, p) = invert_cholesky(covariance, ridge, spreads, inverse), covariance.shape
    for a in range(p):  # In place: row a needs only the rows from a on.
        scale = inverse[on_diagonal(inverse, a)]
        inverse[on_diagonal(inverse, a)] = scale**2
        for b in range(a if height > 1 else 0):
            inverse[a, b] *= scale
        for j in range(a + 1, height):
            overlap = inverse[j, a]
            for b in range(a + 1):
                inverse[a, b] += overlap * inverse[j, b]
    return log_det


@compiled
def write_metrics(
    metric: Any,
    reg: float,
    spreads: Floats,
    covariances: Floats,
    priors: Floats,
    whitening: Floats,
    offsets: Floats,
    ridges: Floats,
    collapsed: Flags,
) -> None:
    """Add the ridge to each covariance F, and write the W and offset of |W δ|² + offset.

    `metric` is the method's rule, from `link_metric`. The ridge grows tenfold while F is singular.
    """
    c, p = len(priors), len(spreads)
    for i in range(c):
        size = 0.0  # trace(F) / p, each column in units of its own spread
        for a in range(p):
            size += covariances[i][on_diagonal(covariances[i], a)] / spreads[a] ** 2 / p
        ridge = max(reg * size, 0.0)
        collapsed[i] = False
        while True:
            log_det = invert_cholesky(covariances[i], ridge, spreads, whitening[i])
            if not math.isnan(log_det) or not ridge < math.inf:
                break
            ridge = 10 * max(ridge, max(_FLAT * size, _POINT))
            collapsed[i] = True

        factor, offsets[i] = _call_metric(metric, (log_det, priors[i], p))
        for a in range(p):
            ridges[i, a] = ridge * spreads[a] ** 2
            covariances[i][on_diagonal(covariances[i], a)] += ridges[i, a]
        for a in range(whitening.shape[1]):
            for b in range(p):
                whitening[i, a, b] *= math.sqrt(factor)

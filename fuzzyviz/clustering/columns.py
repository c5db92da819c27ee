"""What the columns are like (their spread, and which repeat others)."""

import math

import numpy as np

from fuzzyviz.clustering.arrays import Flags, Floats
from fuzzyviz.clustering.engines.numba.compiling import compiled
from fuzzyviz.clustering.engines.protocol import Engine
from fuzzyviz.clustering.inputs import has_gaps
from fuzzyviz.clustering.methods.covariances import dot

SPREAD_SAMPLE = 2048
_NORMAL_IQR = 1.349
# A column is collinear if the earlier ones leave less than this share of its variance unexplained.
_COLLINEAR = 1e-10


def robust_spreads(engine: Engine, bounds: Floats) -> Floats:
    """A positive spread for each column that outliers do not inflate: the units of the ridge."""
    ordered = engine.take(engine.weights.scattered(SPREAD_SAMPLE))
    ordered.sort(axis=0)  # Missing cells go last.
    if has_gaps(ordered[-1]):
        known, columns = len(ordered) - np.isnan(ordered).sum(axis=0), np.arange(engine.p)
        tails = known // [[4], [20]]
        ranges = np.fmax(ordered[known - 1 - tails, columns] - ordered[tails, columns], 0)
    else:  # The same, with less indexing, which a small fit notices.
        ranges = [ordered[-1 - tail] - ordered[tail] for tail in (len(ordered) // 4, len(ordered) // 20)]
    # The second term serves columns that are almost all one value.
    spreads = np.maximum(ranges[0] / _NORMAL_IQR, ranges[1] / 100)
    if spreads.all():
        return spreads
    spreads = np.where(spreads > 0, spreads, bounds[1] - bounds[0])
    # A constant column borrows from the others, so that rescaling all the data still changes nothing.
    return np.where(spreads > 0, spreads, spreads.max() or 1.0)


def total_covariance(centers: Floats, covariances: Floats, priors: Floats) -> Floats:
    """The covariance of all clusters together: that within them plus that between them."""
    c, p = centers.shape
    offsets = centers - priors @ centers
    return (priors @ covariances.reshape(c, p * p)).reshape(p, p) + (offsets.T * priors) @ offsets


def collinear(covariance: Floats, varies: Flags) -> list[int]:
    """The varying columns that are linear in earlier ones."""
    found = varies.copy()
    _factorise(covariance, found, np.zeros(covariance.shape))
    return found.nonzero()[0].tolist()


@compiled
def _factorise(covariance: Floats, is_suspect: Flags, factor: Floats) -> None:
    """Cholesky's factorisation of the suspect columns. It skips collinear ones, and clears the others."""
    for a in range(len(factor)):
        for b in range(a):
            if factor[b, b]:
                factor[a, b] = (covariance[a, b] - dot(factor[a], factor[b], b)) / factor[b, b]
        unexplained = covariance[a, a] - dot(factor[a], factor[a], a)
        if covariance[a, a] <= 0:
            is_suspect[a] = False
        elif is_suspect[a] and unexplained > _COLLINEAR * covariance[a, a]:
            factor[a, a], is_suspect[a] = math.sqrt(unexplained), False


def independent(covariance: Floats, bounds: Floats) -> Flags:
    """Which columns are neither constant nor collinear."""
    kept = bounds[0] < bounds[1]
    kept[collinear(covariance, kept)] = False
    return kept

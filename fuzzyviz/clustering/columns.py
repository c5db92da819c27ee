"""What the columns are like (their spread, and which repeat others)."""

from contextlib import suppress

import numpy as np

from fuzzyviz.clustering.arrays import Flags, Floats
from fuzzyviz.clustering.engines.protocol import Engine
from fuzzyviz.clustering.inputs import has_gaps

SPREAD_SAMPLE = 2048
_NORMAL_IQR = 1.349
# A column is collinear if the earlier ones leave less than this share of its variance unexplained.
_COLLINEAR = 1e-10


def robust_spreads(engine: Engine, bounds: Floats) -> Floats:
    """A positive spread for each column that outliers do not inflate: the units of the ridge."""
    ordered = np.sort(engine.take(engine.weights.scattered(SPREAD_SAMPLE)), axis=0)  # Missing cells go last.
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
    """The varying columns that are linear in earlier ones, by a Cholesky factorisation that skips them."""
    kept = varies & (covariance.diagonal() > 0)
    own = covariance if kept.all() else covariance[np.ix_(kept, kept)]
    with suppress(np.linalg.LinAlgError):  # LAPACK's own is much quicker to find that there are none.
        if (np.linalg.cholesky(own).diagonal() ** 2 > _COLLINEAR * own.diagonal()).all():
            return []
    factor, found = np.zeros(covariance.shape), []
    for a, variance in enumerate(covariance.diagonal().tolist()):
        if kept[a]:
            unexplained = covariance[a] - factor @ factor[a]
            if unexplained[a] > _COLLINEAR * variance:
                factor[:, a] = unexplained / unexplained[a] ** 0.5
            else:
                found.append(a)
    return found


def independent(covariance: Floats, bounds: Floats) -> Flags:
    """Which columns are neither constant nor collinear."""
    kept = bounds[0] < bounds[1]
    kept[collinear(covariance, kept)] = False
    return kept

"""How well a row fits any cluster, from 0 to 1: the chance that one of its nearest cluster's lies farther.

With D² = δᵀF⁻¹δ over the row's q known cells, and a Gaussian cluster whose F was estimated from n_i rows,

    D² ν / (q (n_i + 1))  follows Fisher's F(q, ν),  with ν = n_i − q        (after Hotelling 1931)

which is D² ~ χ²(q) for a large cluster. One of under 2p rows is measured by its variances, with ν = n_i − 1.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtrc

from fuzzyviz.clustering.arrays import Flags, Floats

#: A row fits no cluster if its typicality is under this. One in a thousand rows of a Gaussian group is.
ATYPICAL = 1e-3
_FEWEST_ROWS = 3.0


def fits_no_cluster(typicality: ArrayLike) -> Flags:
    """Which of these typicalities are under `ATYPICAL`."""
    return np.less(typicality, ATYPICAL)


def has_ample_rows(sizes: Floats, p: int) -> Flags:
    """Which clusters have enough rows for their correlations to count."""
    return sizes >= 2 * p


def trusted(covariances: Floats, sizes: Floats) -> Floats:
    """The covariances, without the correlations of clusters that have too few rows for them."""
    _, height, p = covariances.shape
    if height == 1:
        return covariances
    return np.where(has_ample_rows(sizes, p)[:, None, None] | np.eye(p, dtype=np.bool_), covariances, 0.0)


def tail_chances(squared: Floats, rows: Floats, sizes: Floats) -> Floats:
    """Each row's typicality, from its D² to each cluster, (n, c), and the clusters' numbers of rows."""
    p, known = rows.shape[1], np.maximum(np.count_nonzero(~np.isnan(rows), axis=1), 1)
    size = np.maximum(sizes, _FEWEST_ROWS)[squared.argmin(axis=1)]
    freedom = size - np.where(has_ample_rows(size, p), known, 1)
    return fdtrc(known, freedom, squared.min(axis=1) * (freedom / (known * (size + 1))))

"""Validity indices: how good a fuzzy partition is, judged without true labels."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist

from fuzzyviz.clustering import columns, inputs, methods
from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.points import Points, given_moments
from fuzzyviz.errors import ValidationError

#: The silhouette compares all pairs of rows, so beyond this many it is that of a seeded sample.
SILHOUETTE_SAMPLE = 1000
_ROWS_AT_ONCE = 2**15


@dataclass(frozen=True)
class Index:
    name: str
    higher_is_better: bool
    about: str


INDICES = {
    "pc": Index("Partition coefficient", True, "How crisp the memberships are, from 1/c (all equal) to 1."),
    "mpc": Index(
        "Modified partition coefficient", True, "Crispness, rescaled to run from 0 to 1 for every c."
    ),
    "pe": Index("Partition entropy", False, "How undecided the memberships are, from 0 (crisp) to ln c."),
    "xb": Index("Xie–Beni", False, "Spread within clusters, over the gap between the two closest centres."),
    "silhouette": Index(
        "Fuzzy silhouette",
        True,
        "How much nearer points are to their own cluster than to the next, with clear members counting most.",
    ),
    "fhv": Index("Fuzzy hypervolume", False, "The total volume of the clusters' ellipsoids."),
    "pd": Index(
        "Partition density", True, "Membership in the clusters' cores, per unit of their total volume."
    ),
    "apd": Index(
        "Average partition density",
        True,
        "Membership in a cluster's core per unit of its volume, averaged over the clusters.",
    ),
}


def validity_indices(
    X: ArrayLike, memberships: ArrayLike, m: float, *, silhouette: bool = True
) -> dict[str, float]:
    """The indices of `INDICES` for any (n, c) memberships of the rows of X.

    An index that compares clusters is NaN for a single one. `silhouette=False` leaves that key out.

    >>> indices = validity_indices([[0], [1], [9], [10]], [[1, 0], [1, 0], [0, 1], [0, 1]], m=2)
    >>> indices["pc"], indices["fhv"]
    (1.0, 1.0)
    """
    m = inputs.real_number("m", m, 1)
    points = Points(inputs.as_rows(X))
    bounds = points.bounds()
    inputs.check_finite(bounds, None)
    u = _checked(memberships, points.n)
    n, c = u.shape

    squares = entropy = 0.0
    for first in range(0, n, _ROWS_AT_ONCE):
        part = u[first : first + _ROWS_AT_ONCE]
        squares += float((part * part).sum())
        entropy -= float((part * np.log(np.maximum(part, 1e-300))).sum())
    pc = squares / n
    indices = {"pc": pc, "mpc": 1 - c * (1 - pc) / (c - 1) if c > 1 else math.nan, "pe": entropy / n}

    points.set_memberships(u)
    origins = points.take(np.array([u[:, i].argmax() for i in range(c)]))
    centers = methods.estimates(_moments(points, origins, m, rows=1), origins)[0]
    scatter = np.trace(_moments(points, centers, m)[:, 1:, 1:], axis1=1, axis2=2).sum()
    gap = pdist(centers, "sqeuclidean").min() if c > 1 else math.nan
    indices["xb"] = math.inf if gap == 0 else float(scatter / (n * gap))
    if silhouette:
        sample = columns.sample_rows(n, SILHOUETTE_SAMPLE, np.random.default_rng(0))
        indices["silhouette"] = _fuzzy_silhouette(points.take(sample), u[sample])
    return indices | _volume_indices(points, bounds, u, centers)


def _checked(memberships: ArrayLike, n: int) -> Floats:
    u = np.asarray(memberships, dtype=np.float64)
    if u.ndim != 2 or len(u) != n or u.size == 0:
        raise ValidationError(f"memberships must have the shape ({n}, clusters), not {u.shape}.")
    if not 0 <= u.min() <= u.max() <= 1 + 1e-9:
        raise ValidationError("memberships must all lie between 0 and 1.")
    return u


def _moments(points: Points, centers: Floats, m: float, rows: int | None = None) -> Floats:
    moments = np.empty((len(centers), rows or points.p + 1, points.p + 1))
    given_moments(points, centers, m, moments)
    return moments


def _fuzzy_silhouette(rows: Floats, u: Floats) -> float:
    _, labels, sizes = np.unique(u.argmax(axis=1), return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return math.nan
    grouped, firsts = rows[labels.argsort(kind="stable")], sizes.cumsum() - sizes
    sums = np.add.reduceat(cdist(rows, grouped), firsts, axis=1)
    own = np.arange(len(rows)), labels
    within = sums[own] / np.maximum(sizes[labels] - 1, 1)
    sums[own] = np.inf
    between = (sums / sizes).min(axis=1)
    # A point alone in its cluster counts as 0.
    widths = (between - within) / np.maximum(np.maximum(between, within), 1e-300) * (sizes[labels] > 1)
    ranked = np.sort(u, axis=1)
    weights = ranked[:, -1] - ranked[:, -2]
    return float(widths @ weights / weights.sum()) if weights.any() else math.nan


def _volume_indices(points: Points, bounds: Floats, u: Floats, centers: Floats) -> dict[str, float]:
    """Gath and Geva's indices, whose covariances are weighted by u, not u^m."""
    moments = _moments(points, centers, 1.0)
    # A constant or collinear column would make every volume 0, so volumes are measured without them.
    kept = columns.independent(columns.total_covariance(*methods.estimates(moments, centers)), bounds)
    if not kept.any():
        return {"fhv": 0.0, "pd": math.inf, "apd": math.inf}
    covariances = methods.scatter(moments)[:, kept][:, :, kept]
    gaussians = Clusters.with_covariances("gg", 2.0, centers[:, kept], covariances, np.ones(len(centers)))
    log_volumes = gaussians.offsets  # With priors of 1, log d² = ½ δᵀF⁻¹δ + log √det F.

    cores = np.zeros(len(centers))
    for first in range(0, points.n, _ROWS_AT_ONCE):
        part = slice(first, first + _ROWS_AT_ONCE)
        inside = gaussians.log_distances(points.rows[part][:, kept]) < log_volumes + 0.5
        cores += np.einsum("ki,ki->i", u[part], inside)
    with np.errstate(all="ignore"):  # In hundreds of columns a volume can leave the range of floats.
        volumes = np.exp(log_volumes)
        densities = {"pd": cores.sum() / volumes.sum(), "apd": (cores / volumes).mean()}
    return {"fhv": float(volumes.sum())} | {key: float(value) for key, value in densities.items()}

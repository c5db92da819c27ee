"""Validity indices: how good a fuzzy partition is, judged without true labels."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fuzzyviz.clustering import columns, inputs
from fuzzyviz.clustering.arrays import Flags, Floats
from fuzzyviz.clustering.clusters import gaussians
from fuzzyviz.clustering.engines.choosing import in_memory
from fuzzyviz.clustering.engines.protocol import MemoryEngine
from fuzzyviz.clustering.filling import filled
from fuzzyviz.clustering.methods.moments import scatter, statistics
from fuzzyviz.clustering.safeguards.fuzzifier import FittedAuto
from fuzzyviz.errors import ValidationError

#: The silhouette compares all pairs of rows, so beyond this many it is that of a seeded sample.
SILHOUETTE_SAMPLE = 1000
NO_CORE = "A density is 0 if no row lies within one standard deviation of a centre, as in many columns."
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
    X: ArrayLike,
    memberships: ArrayLike,
    m: float | str,
    *,
    silhouette: bool = True,
    sample_weight: ArrayLike | None = None,
) -> dict[str, float]:
    """The indices of `INDICES` for any (n, c) memberships of the rows of X.

    An index that compares clusters is NaN for a single one. `silhouette=False` leaves that key out. For a
    method without a fuzzifier, m is 1. Memberships need not sum to 1: the indices of crispness and the
    silhouette take each row's as shares of their sum. m may be a fitted model's `m`, even "auto". A missing
    cell is taken from the most similar row that has it.

    >>> indices = validity_indices([[0], [1], [9], [10]], [[1, 0], [1, 0], [0, 1], [0, 1]], m=2)
    >>> indices["pc"], indices["fhv"]
    (1.0, 1.0)
    """
    m = inputs.real_number("m", m.value if isinstance(m, FittedAuto) else m, 1, hint=" (a model's is `m_`)")
    rows = inputs.as_rows(X)
    u, _ = inputs.weighted(_checked(memberships, len(rows)), sample_weight)
    engine = in_memory(*inputs.weighted(rows, sample_weight))
    bounds = engine.bounds()
    inputs.check_finite(bounds, None)
    if inputs.has_gaps(engine.rows):
        inputs.check_ranges(bounds, None)
        engine = in_memory(filled(engine.rows), engine.weights.values)
    n, c = engine.weights.total, u.shape[1]

    squares = entropy = 0.0
    for part, weights in _parts(engine):
        shares = _as_shares(u[part])
        squares += float((shares * shares * weights).sum())
        entropy -= float((shares * np.log(np.maximum(shares, 1e-300)) * weights).sum())
    pc = squares / n
    indices = {"pc": pc, "mpc": 1 - c * (1 - pc) / (c - 1) if c > 1 else math.nan, "pe": entropy / n}

    engine.set_memberships(u)
    origins = engine.take(np.array([u[:, i].argmax() for i in range(c)]))
    centers = statistics(engine.take_moments(origins, m, 1), origins)[0]
    within = engine.take_moments(centers, m, "diagonal")[:, 1, 1:].sum()
    gap = min((np.square(centers[:i] - centers[i]).sum(axis=1).min() for i in range(1, c)), default=math.nan)
    indices["xb"] = math.inf if gap == 0 else float(within / (n * gap))
    if silhouette:
        sample, own_weights = engine.weights.subset(SILHOUETTE_SAMPLE)
        indices["silhouette"] = _fuzzy_silhouette(engine.take(sample), _as_shares(u[sample]), own_weights)
    return indices | _volume_indices(engine, bounds, u, centers)


def _checked(memberships: ArrayLike, n: int) -> Floats:
    u = np.asarray(memberships, dtype=np.float64)
    if u.ndim != 2 or len(u) != n or u.size == 0:
        raise ValidationError(f"memberships must have the shape ({n}, clusters), not {u.shape}.")
    if not 0 <= u.min() <= u.max() <= 1 + 1e-9:
        raise ValidationError("memberships must all lie between 0 and 1.")
    return u


def _parts(engine: MemoryEngine) -> Iterator[tuple[slice, Floats | float]]:
    """Few enough rows at a time to need little memory, each part with its weights as a column."""
    weights = engine.weights.values
    for first in range(0, engine.n, _ROWS_AT_ONCE):
        part = slice(first, first + _ROWS_AT_ONCE)
        yield part, 1.0 if weights is None else weights[part, None]


def _as_shares(u: Floats) -> Floats:
    """Rows that sum to 1. A row of zeros is shared evenly."""
    sums = u.sum(axis=1, keepdims=True)
    return np.divide(u, sums, out=np.full_like(u, 1 / u.shape[1]), where=sums > 0)


def _fuzzy_silhouette(rows: Floats, u: Floats, weights: Floats | None) -> float:
    weights = np.ones(len(rows)) if weights is None else weights
    _, labels, sizes = np.unique(u.argmax(axis=1), return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return math.nan
    totals = np.bincount(labels, weights)
    sums = np.column_stack([_distances(rows, labels == i) @ weights[labels == i] for i in range(len(sizes))])
    own = np.arange(len(rows)), labels
    within = sums[own] / np.maximum(totals[labels] - weights, 1e-300)
    sums[own] = np.inf
    between = (sums / totals).min(axis=1)
    # A point alone in its cluster counts as 0.
    widths = (between - within) / np.maximum(np.maximum(between, within), 1e-300) * (sizes[labels] > 1)
    ranked = np.sort(u, axis=1)
    clarity = (ranked[:, -1] - ranked[:, -2]) * weights
    return float(widths @ clarity / clarity.sum()) if clarity.any() else math.nan


def _distances(rows: Floats, is_member: Flags) -> Floats:
    """From each row to each member, by |a − b|² = |a|² + |b|² − 2 a·b about the members' own middle."""
    rows = rows - np.median(rows[is_member], axis=0)
    lengths = np.einsum("kj,kj->k", rows, rows)
    both = lengths[:, None] + lengths[is_member]
    squares = both - 2 * rows @ rows[is_member].T
    return np.sqrt(squares * (squares > 1e-13 * both))  # Anything less is the rounding error of equal rows.


def _volume_indices(engine: MemoryEngine, bounds: Floats, u: Floats, centers: Floats) -> dict[str, float]:
    """Gath and Geva's indices, whose covariances are weighted by u, not u^m."""
    moments = engine.take_moments(centers, 1.0, 2)
    # A constant or collinear column would make every volume 0, so volumes are measured without them.
    kept = columns.independent(columns.total_covariance(*statistics(moments, centers)), bounds)
    if not kept.any():
        return {"fhv": 0.0, "pd": math.inf, "apd": math.inf}
    covariances = scatter(moments)[:, kept][:, :, kept]
    mixture = gaussians(centers[:, kept], covariances, np.ones(len(centers)))
    log_volumes = mixture.offsets  # With priors of 1, log d² = ½ δᵀF⁻¹δ + log √det F.

    cores = np.zeros(len(centers))
    for part, weights in _parts(engine):
        inside = mixture.log_distances(engine.rows[part][:, kept]) < log_volumes + 0.5
        cores += np.einsum("ki,ki->i", u[part] * weights, inside)
    with np.errstate(all="ignore"):  # In hundreds of columns a volume can leave the range of floats.
        volumes = np.exp(log_volumes)
        densities = {"pd": cores.sum() / volumes.sum(), "apd": (cores / volumes).mean()}
    return {"fhv": float(volumes.sum())} | {key: float(value) for key, value in densities.items()}

"""Fill in missing cells, for work that needs whole rows: seeking starts, choosing c, and validity indices.

One Gaussian is fitted to the rows as they are. What it expects in a missing cell respects correlations, but
may lie between groups. So where a row has a close neighbour that has the cell, the guess starts from there:

    x_M = neighbour_M + F_MK F_KK⁻¹ (x_K − neighbour_K),    for missing cells M and known cells K
"""

import numpy as np

from fuzzyviz.clustering.arrays import Flags, Floats, Integers
from fuzzyviz.clustering.clusters import gaussians
from fuzzyviz.clustering.engines.choosing import in_memory
from fuzzyviz.clustering.engines.protocol import Engine, blank_moments
from fuzzyviz.clustering.methods.moments import statistics
from fuzzyviz.clustering.weights import RowWeights

_SAMPLE, _NEIGHBOURS, _ROWS_AT_ONCE = 3000, 500, 2048
_EM_ITERATIONS = 6
# Correlations are learned with this many rows per column, and in no more columns than this.
_ROWS_PER_COLUMN, _MOST_COLUMNS = 5, 64


def filled(rows: Floats) -> Floats:
    """A copy of the rows without missing cells. It does not depend on the columns' units."""
    order = RowWeights(len(rows))
    sample = np.ma.masked_invalid(rows[order.scattered(_SAMPLE)].astype(np.float64))
    middles, deviations = sample.mean(axis=0).filled(0), sample.std(axis=0).filled(0)
    standard = (rows - middles) / np.where(deviations > 0, deviations, 1.0)

    n, p = sample.shape
    center, covariance = np.zeros((1, p)), np.ones((1, 1, p))
    if n >= _ROWS_PER_COLUMN * p and p <= _MOST_COLUMNS:
        engine = in_memory(standard[order.scattered(_SAMPLE)])
        center, covariance = one_gaussian(engine, center, np.eye(p)[None], _EM_ITERATIONS, ridge=0.1 / n)

    expected = gaussians(center, covariance, np.ones(1)).completed(standard)
    neighbours = expected[_nearest(expected, np.isnan(rows), order.scattered(_NEIGHBOURS))]
    guesses = neighbours + gaussians(0 * center, covariance, np.ones(1)).completed(standard - neighbours)
    return np.where(np.isnan(rows), guesses * deviations + middles, rows)


def one_gaussian(
    engine: Engine, center: Floats, covariance: Floats, iterations: int, ridge: float = 0.0
) -> tuple[Floats, Floats]:
    """The mean and covariance of rows with missing cells, by EM from a first guess."""
    moments = blank_moments(1, engine.p, 2)
    for _ in range(iterations):
        gaussians(center, covariance, np.ones(1)).update_memberships(engine, moments)
        center, covariance, _ = statistics(moments, center)
        covariance += ridge * np.eye(engine.p)
    return center, covariance


def _nearest(expected: Floats, is_missing: Flags, candidates: Integers) -> Integers:
    """Each row's nearest candidate in the columns that it has, or the row itself if none is close.

    A cell that both lack adds 1 to the squared distance, as a row's own missing cells do.
    """
    nearest, others = np.arange(len(expected)), expected[candidates]
    theirs = np.hstack([others**2, -2 * others, is_missing[candidates]])
    holed = np.flatnonzero(is_missing.any(axis=1))
    for part in np.array_split(holed, len(holed) // _ROWS_AT_ONCE + 1):
        lacks = is_missing[part]
        known = np.where(lacks, 0.0, expected[part])
        d2 = np.hstack([~lacks, known, lacks]) @ theirs.T + (known**2).sum(axis=1, keepdims=True)
        is_close = d2.min(axis=1) < lacks.sum(axis=1)
        nearest[part[is_close]] = candidates[d2[is_close].argmin(axis=1)]
    return nearest

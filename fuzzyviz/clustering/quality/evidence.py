"""The rows on which groups are counted: few enough to be quick, and with no valley that is an artefact."""

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.filling import filled
from fuzzyviz.clustering.safeguards.ties import tie_floors
from fuzzyviz.clustering.weights import RowWeights

MOST_ROWS, MOST_COLUMNS = 2000, 50
_MOST_MISSING = 0.25
# A column is skewed if one tail is this many times the other, and coarse with ties of so many deviations.
_SKEWED, _COARSE = 1.5, 0.3
# Among fewer distinct rows than this, every column looks as if it were measured finely.
_ROWS_TO_TELL_COPIES = 20


def observations(everything: Floats, weights: RowWeights) -> Floats:
    """At most `MOST_ROWS` complete rows of equal weight, in standard units, without constant columns."""
    sample, shares = weights.subset(MOST_ROWS)
    rows = everything[sample].astype(np.float64)
    if (missing := np.isnan(rows).mean(axis=1)).any():
        # Rows that are largely guessed could form a group of their own.
        kept = missing <= max(_MOST_MISSING, float(np.median(missing)))
        rows, shares = filled(rows[kept]), None if shares is None else shares[kept]
    if shares is not None:
        rows = rows[_equally_weighted(shares)]
    else:
        distinct, copies = np.unique(rows, axis=0, return_counts=True)
        if _ROWS_TO_TELL_COPIES <= len(distinct) < len(rows) and _is_finely_measured(distinct):
            rows = distinct[_equally_weighted(copies.astype(np.float64))]
    return _standardised(rows[:, np.ptp(rows, axis=0) > 0])


def unskewed(rows: Floats) -> Floats | None:
    """The rows with each skewed column on a logarithmic scale, or None if no column is.

    A tight group beside a wide one, as in sizes or concentrations, has its valley only on that scale. A
    logarithm makes no valley in a log-concave cloud, but it would between the steps of a coarse column.
    """
    logged = rows.copy()
    for column in logged.T:
        low, median, high = np.quantile(column, [0.05, 0.5, 0.95])
        side = 1 if high - median > median - low else -1
        short, long = sorted([median - low, high - median])
        offsets = side * (column - median)
        below, above = -offsets.min(), offsets.max()
        if long > _SKEWED * short and above > below > 0 and _tie_widths(column[:, None])[0] < _COARSE:
            # This origin puts the median halfway between the extremes.
            column[:] = side * np.log(offsets + below + below**2 / (above - below))
    return None if np.array_equal(logged, rows) else _standardised(logged)


def untied(rows: Floats) -> Floats:
    """Tied values spread evenly over the interval that they stand for: no valley parts yes from no."""
    return rows + np.random.default_rng(0).uniform(-0.5, 0.5, rows.shape) * _tie_widths(rows)


def main_axes(rows: Floats) -> Floats:
    """The columns themselves or, beyond `MOST_COLUMNS`, that many principal axes."""
    if rows.shape[1] <= MOST_COLUMNS:
        return np.eye(rows.shape[1])
    return np.asarray(np.linalg.eigh(rows.T @ rows)[1][:, -min(MOST_COLUMNS, len(rows) - 1) :])


def _standardised(rows: Floats) -> Floats:
    rows = (rows - rows.mean(axis=0)) / np.ptp(rows, axis=0)  # So that squaring cannot underflow.
    return np.asarray(rows / rows.std(axis=0))


def _tie_widths(rows: Floats) -> Floats:
    return np.sqrt(12 * tie_floors(np.sort(rows.T), np.ones(rows.shape[1])))


def _is_finely_measured(distinct: Floats) -> bool:
    """Whether equal rows must be copies of one observation, which are no further evidence of a valley."""
    return sum(2 * len(np.unique(column)) > len(distinct) for column in distinct.T) >= 2


def _equally_weighted(weights: Floats) -> Integers:
    """A systematic sample in proportion to the weights, of Kish's effective size (Σw)² / Σw²."""
    shares = weights / weights.sum()
    size = round(1 / float(shares @ shares))
    return np.searchsorted(shares.cumsum()[:-1], (np.arange(size) + 0.5) / size)

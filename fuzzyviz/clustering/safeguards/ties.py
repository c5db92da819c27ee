"""No gain from splitting on tied values.

A cluster whose rows share one value in some column has no variance there, and an unbounded likelihood. So a
tied value is taken to stand for an interval of width h, whose variance h²/12 is added to every cluster's.

    in a column of steps (yes/no, ratings, counts)    h = the step
    where a share q of the rows has one value         h = √(2π) q σ, the width of that share of a normal

A split on a fair yes/no column then narrows it from ¼ + 1/12 to 1/12. That gains ½ log 4 a row, which is
exactly the log 2 that the split costs.
"""

import math

import numpy as np

from fuzzyviz.clustering.arrays import Floats

# A floor under this share of the column's variance is only the rounding of a measurement.
_NEGLIGIBLE = 1e-3


def tie_floors(ordered: Floats, deviations: Floats) -> Floats:
    """h²/12 for each column, from its deviation and a row of its sorted values, missing ones last."""
    floors = np.zeros(len(ordered))
    has_ties = (ordered[:, 1:] == ordered[:, :-1]).any(axis=1) & (ordered > ordered[:, :1]).any(axis=1)
    if not has_ties.any():
        return floors
    ordered, deviations = ordered[has_ties], deviations[has_ties]
    known = np.count_nonzero(~np.isnan(ordered), axis=1)

    # Runs of equal values, of one column after the other. The gap is infinite before a column's first.
    gaps = np.fmin(np.diff(ordered, prepend=-np.inf), np.inf).ravel()
    starts = np.flatnonzero(gaps)
    counts, before = np.diff(starts, append=len(gaps)), gaps[starts]
    nearest = np.where(counts > 1, np.minimum(before, np.append(before[1:], np.inf)), 0.0)

    steps = np.sort(np.where(np.isnan(ordered), np.nan, nearest.repeat(counts).reshape(ordered.shape)))
    step = steps[np.arange(len(steps)), known // 2]  # That of the median row.
    commonest = counts.repeat(counts).reshape(ordered.shape).max(axis=1)
    own = np.maximum(step, math.sqrt(2 * math.pi) * (commonest - 1) / known * deviations) ** 2 / 12
    floors[has_ties] = own * (own > _NEGLIGIBLE * deviations**2)
    return floors

"""Where the bulk of each column lies. It sets the safeguards' scales, so none of them depends on units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.safeguards.ties import tie_floors

# The bulk is the values within twice the 10–90% range of that range: ±6.4 deviations of a normal column.
_FENCE = 2.0
# The box is this much wider than the bulk, so that it is thinner than any group, even of few rows.
_MARGIN = 1.25
_MOST_QUANTILES = 20


@dataclass(frozen=True, eq=False)
class Survey:
    """One number for each column in each field."""

    lows: Floats
    highs: Floats
    #: The standard deviation of the bulk.
    deviations: Floats
    #: The variance that ties stand for (see `ties`).
    floors: Floats
    #: The width that the values would cover if packed evenly: exp(entropy), from the gaps between quantiles.
    #: Beside the deviation it is small for a column that falls into clumps.
    packed: Floats

    @cached_property
    def widths(self) -> Floats:
        """The sides of a box that holds the bulk, and the intervals that its ties stand for."""
        return np.maximum((self.highs - self.lows) * _MARGIN + np.sqrt(12 * self.floors), self.deviations)


def survey(rows: Floats, bounds: Floats) -> Survey:
    """Of a sample from data with these bounds. Missing cells are passed over."""
    ordered, columns = np.sort(np.ascontiguousarray(rows.T)), np.arange(rows.shape[1])
    known = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=1), 1)
    low, high = ordered[columns, known // 10], ordered[columns, known - 1 - known // 10]
    reach = np.where(high > low, _FENCE * (high - low), np.inf)
    in_bulk = ((low - reach)[:, None] <= ordered) & (ordered <= (high + reach)[:, None])
    first, size = in_bulk.argmax(axis=1), np.maximum(np.count_nonzero(in_bulk, axis=1), 1)
    lows, highs = ordered[columns, first], ordered[columns, first + size - 1]
    means = ordered.sum(axis=1, where=in_bulk) / size
    deviations = np.sqrt(((ordered - means[:, None]) ** 2).sum(axis=1, where=in_bulk) / size)
    floors = tie_floors(ordered, deviations)

    count, end = min(int(known.max() ** 0.5), _MOST_QUANTILES), size // 50
    quantiles = ordered[columns, first + end + np.arange(count + 1)[:, None] * (size - 1 - 2 * end) // count]
    gaps = np.hypot((quantiles[1:] - quantiles[:-1]) * count, np.sqrt(24 * floors) + deviations / known)
    packed = np.exp(np.log(np.maximum(gaps, 1e-300)).mean(axis=0))

    if not (
        varies := lows < highs
    ).all():  # If the sample missed a column's other values, they are one step away.
        extent = bounds[1] - bounds[0]
        own, by_bounds = (lows, highs, deviations, floors, packed), (*bounds, extent, extent**2 / 12, extent)
        lows, highs, deviations, floors, packed = np.where(varies, own, by_bounds)
        # A constant column borrows from the others, so that rescaling all the data still changes nothing.
        packed[deviations == 0] = deviations[deviations == 0] = deviations.max() or 1.0
    return Survey(lows, highs, deviations, floors, packed)

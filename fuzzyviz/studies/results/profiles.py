"""What each cluster's rows are like, feature by feature."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

FEWEST_ORDERED_COLUMNS = 4
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# The start of a name such as x1 or V2, which numbers a column without placing it in a series.
_MERELY_NUMBERED = re.compile(
    r"(x|v|f|q|emb|embedding|var|col|column|feature|item|pixel|attr|attribute|pc|dim)?\W*_?", re.I
)


@dataclass(frozen=True, eq=False)
class Moments:
    """Weighted sums over groups of rows, shaped (groups, features). Missing cells add nothing."""

    origin: Floats
    counts: Floats
    sums: Floats
    squares: Floats

    @classmethod
    def of(cls, values: Floats, groups: NDArray[np.intp], c: int, weights: Floats) -> Self:
        origin, sums = np.zeros(values.shape[1]), np.zeros((3, c, values.shape[1]))
        for j, column in enumerate(values.T):
            counted = np.where(np.isnan(column), 0, weights)
            origin[j] = column[counted.argmax()] if counted.any() else 0  # Far-off data loses no digits.
            deviations = np.where(counted > 0, column - origin[j], 0)
            for power in range(3):
                sums[power, :, j] = np.bincount(groups, counted * deviations**power, c)
        return cls(origin, *sums)

    @property
    def means(self) -> Floats:
        return self.origin + _ratio(self.sums, self.counts)

    @property
    def variances(self) -> Floats:
        return np.maximum(_ratio(self.squares, self.counts) - _ratio(self.sums, self.counts) ** 2, 0)

    @property
    def whole(self) -> "Moments":
        """All groups as one."""
        return Moments(self.origin, *(each.sum(axis=0, keepdims=True) for each in self._parts))

    @property
    def others(self) -> "Moments":
        """For each group, all the other groups as one."""
        return Moments(self.origin, *(each.sum(axis=0) - each for each in self._parts))

    @property
    def _parts(self) -> tuple[Floats, Floats, Floats]:
        return self.counts, self.sums, self.squares


@dataclass(frozen=True, eq=False)
class Profiles:
    """The rows of each cluster, in the file's units and as they were fitted."""

    in_units: Moments
    as_fitted: Moments

    @property
    def standard_means(self) -> Floats:
        """Each cluster's mean, in standard deviations of all rows from the mean of all rows."""
        whole = self.as_fitted.whole
        spreads = np.sqrt(whole.variances)
        return (self.as_fitted.means - whole.means) / np.where(spreads > 0, spreads, np.inf)

    @property
    def separation(self) -> Floats:
        """η²: the share of each feature's variance that lies between the clusters."""
        shares = _ratio(self.as_fitted.counts, self.as_fitted.whole.counts)
        return np.minimum(np.nansum(shares * self.standard_means**2, axis=0), 1)

    @property
    def ranking(self) -> NDArray[np.intp]:
        """The features, from the one that separates best."""
        return np.argsort(-self.separation, kind="stable")

    @property
    def contrasts(self) -> Floats:
        """Cohen's d between each cluster and all other rows; 0 where either has no value."""
        own, others = self.as_fitted, self.as_fitted.others
        # The floor orders features that vary in neither part, and keeps rounding from passing for a contrast.
        variances = (own.variances + others.variances) / 2 + 1e-9 * own.whole.variances
        return np.nan_to_num(_ratio(own.means - others.means, np.sqrt(variances)))


def series_positions(features: tuple[str, ...]) -> Floats | None:
    """Where the columns stand on one axis, if their names make them a series: 0 h, 6 h, 24 h, or months."""
    if len(features) < FEWEST_ORDERED_COLUMNS:
        return None
    starts = [name[:3].lower() for name in features]
    if all(start in MONTHS for start in starts) and len(set(starts)) == len(starts):
        return np.arange(1.0, len(features) + 1)
    parts = [re.fullmatch(r"(\D*?)((?:^-)?\d+(?:\.\d+)?)(\D*)", name) for name in features]
    found = [part.groups() for part in parts if part]
    if len(found) < len(features) or len({(before, after) for before, _, after in found}) > 1:
        return None
    positions, before = np.array([float(number) for _, number, _ in found]), found[0][0]
    if not (np.diff(positions) > 0).all() or (before and _MERELY_NUMBERED.fullmatch(before)):
        return None
    return positions


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.full(np.broadcast(above, below).shape, np.nan), where=below > 0)

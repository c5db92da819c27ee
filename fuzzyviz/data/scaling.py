"""Put columns on a common scale for fitting, and take results back to the file's own units.

NaN is a missing cell: it counts for nothing, and stays NaN.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.errors import ValidationError

Floats = NDArray[np.float64]

Preparation = Literal["none", "standard", "minmax", "log", "rows"]
Scale = Literal["auto", "if-uneven", Preparation]
"""What can be asked for: a preparation, or one of two rules that choose between "none" and "standard"."""

# Past this ratio between column spreads, the widest column alone decides a Euclidean distance.
SPREAD_RATIO_LIMIT = 20
SKEWNESS_LIMIT = 1.0
MOST_COORDINATES = 3
# Beyond this, a column at a time is several times quicker, and needs no copy of the table.
MANY_ROWS = 50_000

PHRASES: dict[Preparation, str] = {
    "none": "not rescaled",
    "standard": "standardised",
    "minmax": "scaled to 0–1",
    "log": "standardised, after logarithms",
    "rows": "each row standardised",
}


@dataclass(frozen=True, eq=False)
class Scaling:
    """Fitted value = (plotted value − offset) / unit, column by column.

    The plotted value is the file's own, or its logarithm, or its z-score within its row. Axes and covariances
    are in plotted values, since only there is a cluster an ellipse.
    """

    kind: Preparation
    offset: Floats
    unit: Floats
    shifts: dict[int, float] = field(default_factory=dict)
    """The columns that are plotted as log10(value + shift), each with its shift."""

    @property
    def phrase(self) -> str:
        """A few words on the preparation that is in force."""
        return PHRASES["standard" if self.kind == "log" and not self.shifts else self.kind]

    def apply(self, values: Floats) -> Floats:
        """Rows of the file, as they are fitted."""
        return _row_scores(values) if self.kind == "rows" else self.place_points(values)

    def restore_points(self, points: Floats) -> Floats:
        """Fitted points in the file's units. A centre of standardised rows has none, and stays as it is."""
        restored = points * self.unit + self.offset
        for j, shift in self.shifts.items():
            restored[..., j] = 10 ** restored[..., j] - shift
        return restored

    def place_points(self, points: Floats) -> Floats:
        """The reverse of `restore_points`, for centres that someone has placed."""
        return points if self.kind == "none" else (_logarithms(points, self.shifts) - self.offset) / self.unit

    def restore_covariances(self, covariances: Floats) -> Floats:
        return covariances * np.outer(self.unit, self.unit)

    def point_names(self, features: Sequence[str]) -> tuple[str, ...]:
        """What the coordinates of `restore_points` are."""
        return tuple(f"row z-score({name})" if self.kind == "rows" else name for name in features)

    def axis_names(self, features: Sequence[str]) -> tuple[str, ...]:
        """What the axes of a plot are, and those of `restore_covariances`."""
        names = list(self.point_names(features))
        for j, shift in self.shifts.items():
            names[j] = f"log10({names[j]} + {shift:.15g})" if shift else f"log10({names[j]})"
        return tuple(names)


def are_coordinates(features: Sequence[str]) -> bool:
    """Whether the names are x, y and z, or those that stand in for none. Then the picture is the data."""
    plain = all(re.fullmatch(r"[xyz]|column_\d+", name, re.IGNORECASE) for name in features)
    return plain and len(features) <= MOST_COORDINATES


def fit_scaling(
    values: Floats, scale: Scale = "auto", weights: Floats | None = None, *, coordinates: bool = False
) -> Scaling:
    """Measure the columns. "auto" standardises all but `coordinates`, so that units do not matter."""
    if scale not in get_args(Scale):
        raise ValidationError(f"The scale must be one of {', '.join(get_args(Scale))}, not {scale!r}.")
    if weights is not None:
        values, weights = values[weights > 0], weights[weights > 0]
    if scale == "auto":
        scale = "none" if coordinates else "standard"
    elif scale == "if-uneven":
        scale = "standard" if spread_ratio(values) > SPREAD_RATIO_LIMIT else "none"

    p = values.shape[1]
    if scale == "rows" and p < 3:
        raise ValidationError(f"Standardising each row needs at least 3 features, and the data has {p}.")
    if scale == "none" or scale == "rows":
        return Scaling(scale, np.zeros(p), np.ones(p))
    if scale == "minmax":
        return Scaling(scale, np.fmin.reduce(values), _or_one(extents(values)))
    shifts = _shifts_of_skewed(values, weights) if scale == "log" else {}
    mean, spread = _mean_and_spread(_logarithms(values, shifts), weights)
    return Scaling(scale, mean, _or_one(spread), shifts)


def extents(values: Floats) -> Floats:
    return np.fmax.reduce(values) - np.fmin.reduce(values)


def spreads(values: Floats) -> Floats:
    """Each column's standard deviation; exactly 0 for a constant one."""
    return _mean_and_spread(values)[1]


def spread_ratio(values: Floats) -> float:
    """How many times wider the widest column is than the narrowest one that varies."""
    varying = (every := spreads(values))[every > 0]
    return float(varying.max() / varying.min()) if varying.size else 1.0


def _mean(values: Floats, weights: Floats | None) -> Floats:
    if not (gaps := np.isnan(values)).any():
        return np.average(values, 0, weights)
    with np.errstate(invalid="ignore"):  # The mean of nothing is missing too.
        return np.average(np.where(gaps, 0, values), 0, weights) / np.average(~gaps, 0, weights)


def _mean_and_spread(values: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    if values.ndim == 2 and len(values) > MANY_ROWS:
        by_column = np.array([_mean_and_spread(column.copy(), weights) for column in values.T])
        return by_column[:, 0], by_column[:, 1]
    mean, extent = _mean(values, weights), extents(values)
    size = np.exp2(np.frexp(extent)[1])  # Dividing by it loses no digit, and no square underflows.
    return mean, np.where(extent > 0, size * np.sqrt(_mean(((values - mean) / size) ** 2, weights)), 0.0)


def _or_one(sizes: Floats) -> Floats:
    return np.where(sizes > 0, sizes, 1.0)


def _row_scores(values: Floats) -> Floats:
    """Each row's shape, without its level and size. A flat row has none, and becomes zeros."""
    mean, spread = _mean_and_spread(values.T)
    return np.ascontiguousarray(((values.T - mean) * (spread > 0) / _or_one(spread)).T)


def _logarithms(values: Floats, shifts: dict[int, float]) -> Floats:
    values = np.array(values, np.float64) if shifts else values
    for j, shift in shifts.items():
        if (values[..., j] + shift <= 0).any():
            raise ValidationError(
                f"Feature {j + 1} is fitted as a logarithm, so its values must be above {0 - shift:g}."
            )
        values[..., j] = np.log10(values[..., j] + shift)
    return values


def _shifts_of_skewed(values: Floats, weights: Floats | None) -> dict[int, float]:
    """The columns with a long tail to the right that a logarithm shortens, and no negative value."""
    shifts = {}
    for j, column in enumerate(values.T):
        if (column < 0).any() or (skewness := _skewness(column, weights)) <= SKEWNESS_LIMIT:
            continue
        # Zeros are lifted by the smallest other value: 1 for counts, and the same step in any unit.
        shift = float(column[column > 0].min()) if (column == 0).any() else 0.0
        if (
            abs(_skewness(np.log10(column + shift), weights)) < 0.9 * skewness
        ):  # A yes/no column gains nothing.
            shifts[j] = shift
    return shifts


def _skewness(column: Floats, weights: Floats | None) -> float:
    mean, spread = _mean_and_spread(column, weights)
    return float(_mean(((column - mean) / spread) ** 3, weights)) if spread else 0.0

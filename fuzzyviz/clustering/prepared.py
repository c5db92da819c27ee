"""Catch raw rows that are given to an estimator which was fitted on prepared ones.

Nothing in such rows is invalid, so they would get confident memberships, usually all in one cluster.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.errors import ValidationError

_ROWS_LOOKED_AT = 500
# Rows pass for raw if this share of their cells is within the raw columns' ranges, give or take a margin ...
_WITHIN, _MARGIN = 0.8, 0.2
# ... and they are likelier raw than prepared by these logarithms: for a typical row, and for all together.
_ROW_EVIDENCE, _EVIDENCE = 0.5, 12.0


class Spread(NamedTuple):
    """Each column's mean, standard deviation and range."""

    means: Floats
    deviations: Floats
    lows: Floats
    highs: Floats

    @classmethod
    def of(cls, rows: Floats) -> Self:
        if np.isfinite(some := _some(rows)).all():  # Masks would take as long as a small fit.
            return cls(some.mean(axis=0), some.std(axis=0), some.min(axis=0), some.max(axis=0))
        some = np.ma.masked_invalid(some)
        return cls(*(each(axis=0).filled(0) for each in (some.mean, some.std, some.min, some.max)))


class Prepared(np.ndarray):
    """Rescaled rows that remember what the raw ones were like. Arithmetic on them gives plain arrays."""

    raw: Spread | None = None

    @classmethod
    def of(cls, prepared: Floats, raw: Floats) -> "Prepared":
        rows = prepared.view(cls)
        rows.raw = Spread.of(raw)
        return rows

    def __array_finalize__(self, source: Any) -> None:
        self.raw = getattr(source, "raw", None)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)


class RawGuard(NamedTuple):
    raw: Spread
    fitted: Spread

    @classmethod
    def of(cls, X: object) -> Self | None:
        if not isinstance(X, Prepared) or X.raw is None or len(X.raw.means) != X.shape[1]:
            return None
        return cls(X.raw, Spread.of(np.asarray(X)))

    def check(self, rows: Floats) -> None:
        """Weigh the two readings of the rows against each other, each as independent normal columns."""
        varies = (self.raw.deviations > 0) & (self.fitted.deviations > 0)
        some = _some(rows)[:, varies]
        if not (some := some[~np.isnan(some).all(axis=1)]).size:
            return
        with np.errstate(over="ignore", invalid="ignore"):
            as_raw, as_fitted = (
                ((some - each.means[varies]) / each.deviations[varies]) ** 2 for each in self
            )
            narrowing = np.log(self.fitted.deviations[varies] / self.raw.deviations[varies])
            evidence = np.median(np.nansum((as_fitted - as_raw) / 2 + narrowing, axis=1))
        lows, highs = self.raw.lows[varies], self.raw.highs[varies]
        is_within = np.abs(some - (lows + highs) / 2) <= (0.5 + _MARGIN) * (highs - lows)
        is_plausible = is_within.sum() >= _WITHIN * np.sum(~np.isnan(some))
        if is_plausible and evidence > max(_ROW_EVIDENCE, _EVIDENCE / len(some)):
            raise ValidationError(
                "These rows seem to be in the file's own units, but the estimator was fitted on dataset.X, "
                "which is rescaled. Give it dataset.scaling.apply(rows), or give raw rows to "
                "fuzzyviz.describe(estimator, dataset).model."
            )


def _some(rows: Floats) -> Floats:
    return rows[:: len(rows) // _ROWS_LOOKED_AT + 1]

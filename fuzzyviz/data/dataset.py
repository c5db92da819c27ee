"""Points that are ready to cluster, whatever their source."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from fuzzyviz.data.scaling import Scale, Scaling, are_coordinates, extents, fit_scaling


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows of numbers in their own units, with the scaling under which they are fitted."""

    name: str
    values: NDArray[np.float64]
    """NaN stands for a missing cell. Every row has at least one number."""
    features: tuple[str, ...]
    scaling: Scaling
    rows: NDArray[np.intp]
    """Where each point stands in the table it came from, counted from 0."""
    labels: NDArray[Any] | None = None
    """The true group of each point; None or NaN for a point that has none, such as an outlier."""
    notes: tuple[str, ...] = ()
    """What was done to the table, in plain sentences that may quote the user's text."""
    weights: NDArray[np.float64] | None = None
    """How much each point counts in a fit; None if all count alike."""
    left_out: dict[str, NDArray[np.intp]] = field(default_factory=dict)
    """The table's other rows, counted from 0, under the reason why they are no points."""
    row_names: pd.Series | None = None
    """Each point's ID or name, under the name of their column."""
    moved: tuple[tuple[int, int, float], ...] = ()
    """The cells that were set by hand, and so differ from the table's. See `edits.Cell`."""
    textbook: bool = False
    """It is there to teach the published algorithms, so it is fitted without safeguards unless asked."""

    @classmethod
    def from_values(
        cls,
        name: str,
        values: ArrayLike,
        features: tuple[str, ...] = ("x", "y"),
        labels: NDArray[Any] | None = None,
        scale: Scale = "auto",
    ) -> Self:
        points = np.ascontiguousarray(values, dtype=np.float64)
        scaling = fit_scaling(points, scale, coordinates=are_coordinates(features))
        return cls(name, points, features, scaling, np.arange(len(points)), labels)

    @cached_property
    def X(self) -> NDArray[np.float64]:
        """The points as the estimators see them."""
        from fuzzyviz.clustering.prepared import Prepared  # Reading a file need not wait for Numba.

        X = self.scaling.apply(self.values)
        return X if self.scaling.kind == "none" else Prepared.of(X, self.values)

    @property
    def filled(self) -> NDArray[np.float64]:
        """`X` with its column's mean in each missing cell: for a rough picture, never for a fit."""
        missing = np.isnan(self.X)
        if not missing.any():
            return self.X
        means = np.where(missing, 0, self.X).sum(axis=0) / np.maximum((~missing).sum(axis=0), 1)
        return np.where(missing, means, self.X)

    @cached_property
    def groups(self) -> NDArray[np.intp] | None:
        """The labels as 0, 1, 2, …, with −1 for a point that has none."""
        return None if self.labels is None else pd.factorize(self.labels)[0]

    @cached_property
    def group_names(self) -> list[str]:
        """The label of each of `groups`."""
        return [] if self.labels is None else [str(label) for label in pd.factorize(self.labels)[1]]

    @cached_property
    def fingerprint(self) -> str:
        """Equal for two data sets only if every result and picture of them would be equal."""
        digest = sha256(
            repr((self.name, self.features, self.scaling.kind, self.notes, self.weights is None)).encode()
        )
        for array in (
            self.values,
            self.scaling.offset,
            self.scaling.unit,
            self.rows,
            self.groups,
            self.weights,
        ):
            if array is not None:
                digest.update(np.ascontiguousarray(array).data)
        if self.row_names is not None:
            digest.update(pd.util.hash_pandas_object(self.row_names, categorize=False).to_numpy().data)
        return digest.hexdigest()

    def rounded_centers(self, centers: NDArray[np.float64]) -> tuple[tuple[float, ...], ...]:
        """Fitted centres, restored to five digits of each axis: finer than a pixel, and short in a link."""
        restored = self.scaling.restore_points(centers)
        steps = self.scaling.restore_points(centers + 1e-4 * extents(self.X)) - restored
        decimals = -np.floor(np.log10(np.where(steps > 0, steps, 1e-13))).astype(int)
        rows = zip(restored.tolist(), decimals.tolist(), strict=True)
        return tuple(tuple(map(round, row, digits)) for row, digits in rows)

    def moved_to(self, X: NDArray[np.float64]) -> Self:
        """The same rows at other fitted positions."""
        # Standardising each row once more would move them again.
        scaling = replace(self.scaling, kind="none") if self.scaling.kind == "rows" else self.scaling
        return replace(self, values=scaling.restore_points(X), scaling=scaling)

    def sample(self, size: int) -> Self:
        """At most `size` points, always the same ones, in their order and under the same scaling."""
        if len(self.values) <= size:
            return self
        # A sample of rows that weigh nothing could not be fitted.
        pool = np.arange(len(self.values)) if self.weights is None else np.flatnonzero(self.weights)
        return self.subset(pool[sample_positions(len(pool), size)])

    def subset(self, chosen: NDArray[np.intp]) -> Self:
        """The points at these positions, under the same scaling."""
        weights = None if self.weights is None else self.weights[chosen]
        labels = None if self.labels is None else self.labels[chosen]
        names = None if self.row_names is None else self.row_names.iloc[chosen]
        return replace(
            self,
            values=self.values[chosen],
            rows=self.rows[chosen],
            labels=labels,
            weights=weights,
            row_names=names,
        )


def sample_positions(n_points: int, size: int) -> NDArray[np.intp]:
    """The positions of a fixed random sample, in order."""
    if n_points <= size:
        return np.arange(n_points)
    return np.sort(np.random.default_rng(0).choice(n_points, size, replace=False))

"""A Dask array as a `Table`: the same kernel on each chunk, and the chunks' moments added up."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from dask.base import compute
from dask.delayed import delayed

from fuzzyviz.clustering import kernel
from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.inputs import check_finite
from fuzzyviz.clustering.points import Points
from fuzzyviz.errors import ValidationError


@dataclass(frozen=True)
class _Recipe:
    """How to give a chunk its current memberships. Nothing of the size of the data outlives a pass."""

    c: int
    seed: int | None = None
    #: The arguments of `Points.assign`.
    distances: tuple[Any, ...] = ()

    def apply(self, chunk: Floats, first_row: int) -> Points:
        points = Points(chunk)
        if self.seed is not None:
            points.draw_memberships(self.seed, self.c, first_row)
        elif self.distances:
            points.assign(*self.distances)
        return points


def _sweep(
    chunk: Floats, first_row: int, before: _Recipe, arguments: tuple[Any, ...], shape: tuple[int, ...]
) -> tuple[float, float, Floats]:
    moments = np.empty(shape)
    return *before.apply(chunk, first_row).sweep(*arguments, moments=moments), moments  # type: ignore[misc]


class DaskPoints:
    """Rows in a Dask array. Memberships and labels stay lazy."""

    def __init__(self, X: Any) -> None:
        if X.ndim != 2 or X.dtype.kind not in "biuf":
            raise ValidationError(
                f"A Dask array must be 2-D and hold real numbers, not {X.ndim}-D {X.dtype}."
            )
        if np.isnan(X.shape).any():
            X = X.copy().compute_chunk_sizes()
        self.n, self.p = X.shape
        if X.size == 0:
            raise ValidationError(f"The Dask array is empty: its shape is {X.shape}.")
        self._rows = X.rechunk({1: -1})
        self._chunks = list(self._rows.to_delayed().ravel())
        self._first_rows = np.cumsum([0, *self._rows.chunks[0][:-1]]).tolist()
        self._recipe = _Recipe(0)

    def take(self, rows: Integers) -> Floats:
        return np.asarray(self._rows[rows], dtype=np.float64)

    def bounds(self) -> Floats:
        parts = np.array(compute(*[delayed(_bounds)(chunk) for chunk in self._chunks]))
        return np.array([parts[:, 0].min(axis=0), parts[:, 1].max(axis=0)])

    def draw_memberships(self, seed: int, c: int) -> None:
        self._recipe = _Recipe(c, seed)

    def sweep(
        self, method: int, m: float, centers: Floats, whitening: Floats, offsets: Floats, moments: Floats
    ) -> tuple[float, float]:
        arguments = method, m, centers, whitening, offsets
        task = partial(_sweep, before=self._recipe, arguments=arguments, shape=moments.shape)
        results = compute(*map(delayed(task), self._chunks, self._first_rows))
        objectives, changes, parts = zip(*results, strict=True)
        moments[:] = sum(parts)
        if method != kernel.GIVEN:
            self.assign(*arguments)
        return sum(objectives), max(changes)

    def assign(self, method: int, m: float, centers: Floats, whitening: Floats, offsets: Floats) -> None:
        self._recipe = _Recipe(len(centers), distances=(method, m, centers, whitening, offsets))

    def memberships(self) -> Any:
        c = self._recipe.c
        task = partial(_memberships, recipe=self._recipe)
        return da.map_blocks(task, self._rows, chunks=(self._rows.chunks[0], (c,)), meta=np.empty((0, c)))

    def labels(self) -> Any:
        return self.memberships().argmax(axis=1)


def _bounds(chunk: Floats) -> Floats:
    return Points(chunk).bounds()


def _memberships(chunk: Floats, recipe: _Recipe) -> Floats:
    points = recipe.apply(chunk, 0)
    if points.n:
        check_finite(points.bounds(), None)
    return points.memberships()

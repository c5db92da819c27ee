"""Data laid out for the kernel, and the threads that share a pass over it."""

from typing import Protocol

import numpy as np

from fuzzyviz.clustering import kernel
from fuzzyviz.clustering.arrays import Floats, Integers


class Table(Protocol):
    """What the iteration needs of its data, whether that is in memory or in Dask."""

    n: int
    p: int

    def take(self, rows: Integers) -> Floats: ...

    def bounds(self) -> tuple[Floats, Floats]: ...

    def draw_memberships(self, seed: int, c: int) -> None: ...

    def sweep(
        self, method: int, m: float, centers: Floats, whitening: Floats, offsets: Floats, moments: Floats
    ) -> tuple[float, float]: ...


class Points:
    """Rows in feature-major blocks, with the one membership matrix that each pass overwrites."""

    def __init__(self, rows: Floats) -> None:
        self.n, self.p = rows.shape
        self.rows = rows
        self.blocks = np.empty((-(-self.n // kernel.BLOCK), self.p, kernel.BLOCK))
        view = np.ascontiguousarray(rows, dtype=np.float64).view()
        view.flags.writeable = False
        kernel.pack(view, self.blocks)
        self.memberships = np.empty((0, self.n))

    def take(self, rows: Integers) -> Floats:
        return self.rows[rows]

    def bounds(self) -> tuple[Floats, Floats]:
        return self.blocks.min(axis=(0, 2)), self.blocks.max(axis=(0, 2))

    def reserve(self, c: int) -> Floats:
        if len(self.memberships) != c:
            self.memberships = np.zeros((c, self.n))
        return self.memberships

    def draw_memberships(self, seed: int, c: int) -> None:
        kernel.draw_memberships(seed, np.arange(self.n), self.reserve(c))

    def sweep(
        self, method: int, m: float, centers: Floats, whitening: Floats, offsets: Floats, moments: Floats
    ) -> tuple[float, float]:
        memberships = self.reserve(len(centers))
        return kernel.sweep(
            self.blocks, 0, len(self.blocks), method, m, centers, whitening, offsets, memberships, moments
        )

    def labels(self) -> Integers:
        labels = np.empty(self.n, dtype=np.int64)
        kernel.strongest(self.memberships, labels)
        return labels

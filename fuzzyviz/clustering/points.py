"""Rows laid out for the kernel, and passes over them."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from fuzzyviz.clustering import kernel, rowwise, threads
from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.lanes import WIDTH, lane_array

# Work is counted in rough arithmetic steps, of which a core does some 20 billion a second.
_WORK_PER_MEMBERSHIP = 12
_WORK_PER_CHUNK = 3_000_000
_MOST_CHUNKS = 64
_CELLS_PER_COPY = 2**16


def work_per_row(whitening: Floats) -> int:
    """About what one row costs in a pass that measures with these (c, 1 or p, p) matrices."""
    c, rows, p = whitening.shape
    return c * ((rows + 2) * p + _WORK_PER_MEMBERSHIP)


class Table(Protocol):
    """What a fit needs of its data, whether that is in memory or in Dask."""

    n: int
    p: int

    def take(self, rows: Integers) -> Floats:
        """The rows with these indices, in memory."""

    def bounds(self) -> Floats:
        """Each column's least and greatest value, (2, p). NaN where a column is not finite."""

    def draw_memberships(self, seed: int, c: int) -> None:
        """Make the current memberships random."""

    def sweep(
        self, method: int, m: float, centers: Floats, whitening: Floats, offsets: Floats, moments: Floats
    ) -> tuple[float, float]:
        """`kernel.sweep` over all rows."""

    def assign(self, method: int, m: float, centers: Floats, whitening: Floats, offsets: Floats) -> None:
        """Only update the memberships, which Dask can put off until they are needed."""

    def memberships(self) -> Any:
        """The current memberships, (n, c)."""

    def labels(self) -> Any:
        """Each row's cluster of largest membership."""


class Points:
    """A `Table` in memory: one copy of the rows, and one membership matrix that each pass overwrites."""

    def __init__(self, rows: Floats) -> None:
        self.n, self.p = rows.shape
        self.rows = rows
        self._x = _in_groups(rows)
        self._workspace: kernel.Workspace | None = None

    def take(self, rows: Integers) -> Floats:
        return self.rows[rows].astype(np.float64, copy=False)

    def bounds(self) -> Floats:
        bounds = np.array([[np.inf], [-np.inf]]).repeat(self.p, axis=1)
        step = max(
            _CELLS_PER_COPY // (self.p * WIDTH), 1
        )  # Column after column, within what the cache holds.
        for first in range(0, len(self._x), step):
            rowwise.find_bounds(self._x, first, min(first + step, len(self._x)), bounds)
        return bounds

    def workspace(self, c: int) -> kernel.Workspace:
        if self._workspace is None or len(self._workspace[2]) != c:
            u = lane_array(c, len(self._x))
            u.fill(0.0)
            self._workspace = kernel.make_workspace(self._x, self.n, u)
        return self._workspace

    def draw_memberships(self, seed: int, c: int, first_row: int = 0) -> None:
        rows = np.arange(first_row, first_row + len(self._x) * WIDTH, dtype=np.int64)
        rowwise.draw_memberships(seed, rows.reshape(-1, WIDTH), self.workspace(c)[2])

    def set_memberships(self, memberships: Floats) -> None:
        u = self.workspace(memberships.shape[1])[2]
        by_row(u, self.n)[:] = memberships

    def chunk_count(self, whitening: Floats) -> int:
        """Into how many pieces a pass is cut. Threads have no say, so results cannot depend on them."""
        by_work = self.n * work_per_row(whitening) // _WORK_PER_CHUNK
        by_memory = max(self.n // (4 * len(whitening) * self.p), 2)  # Each chunk has its own moments.
        count = min(by_work, by_memory, len(self._x), _MOST_CHUNKS)
        return max(count - count % 2, 1)

    def sweep(
        self, method: int, m: float, centers: Floats, whitening: Floats, offsets: Floats, moments: Floats
    ) -> tuple[float, float]:
        workspace, groups, count = self.workspace(len(centers)), len(self._x), self.chunk_count(whitening)
        if count == 1:
            return kernel.sweep(workspace, 0, groups, method, m, centers, whitening, offsets, moments)
        parts, results = np.empty((count, *moments.shape)), np.empty((count, 2))

        def work(chunks: Iterator[int]) -> None:
            own = kernel.make_workspace(*workspace[:3])
            # Sums go to cache lines of this thread's own: writing next to another thread stalls both.
            sums = lane_array(1, moments.size // WIDTH + 1).ravel()[: moments.size].reshape(moments.shape)
            for k in chunks:
                first, last = groups * k // count, groups * (k + 1) // count
                results[k] = kernel.sweep(own, first, last, method, m, centers, whitening, offsets, sums)
                parts[k] = sums

        threads.share(work, count)
        parts.sum(axis=0, out=moments)
        return float(results[:, 0].sum()), float(results[:, 1].max())

    def assign(self, method: int, m: float, centers: Floats, whitening: Floats, offsets: Floats) -> None:
        self.sweep(method, m, centers, whitening, offsets, np.empty((len(centers), 0, self.p + 1)))

    def memberships(self) -> Floats:
        return by_row(self._current(), self.n)

    def labels(self) -> Integers:
        labels = np.empty((len(self._x), 1, WIDTH), dtype=np.int64)
        rowwise.find_strongest(self._current(), labels)
        return labels.reshape(-1)[: self.n]

    def _current(self) -> Floats:
        assert self._workspace is not None, "No pass has given these points memberships yet."
        return self._workspace[2]


def given_moments(table: Table, origins: Floats, m: float, moments: Floats) -> None:
    """Write the moments about `origins` of the table's memberships as they are."""
    c, p = origins.shape
    table.sweep(kernel.GIVEN, m, origins, np.ones((c, 1, p)), np.zeros(c), moments)


def by_row(u: Floats, n: int) -> Floats:
    """The kernel's memberships u[i, g], seen as an (n, c) matrix."""
    return u.reshape(len(u), u.shape[1] * WIDTH)[:, :n].T


def _in_groups(rows: Floats) -> Floats:
    """The float64 table x[g, a], from rows of any layout. The last row fills up the last group."""
    n, p = rows.shape
    whole, rest = divmod(n, WIDTH)
    x = lane_array(whole + (rest > 0), p)
    x[:whole] = rows[: n - rest].reshape(whole, WIDTH, p).mT
    if rest:
        x[whole, :, :rest] = rows[n - rest :].T
        x[whole, :, rest:] = rows[-1:].T
    return x

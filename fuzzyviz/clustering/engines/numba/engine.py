"""Rows laid out for the kernel, and passes over them on one thread or several."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Self

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.engines.numba import kernel, rowwise, threads
from fuzzyviz.clustering.engines.numba.lanes import WIDTH, lane_array
from fuzzyviz.clustering.engines.protocol import Measure, MemoryEngine
from fuzzyviz.clustering.matrices import WIDE
from fuzzyviz.clustering.methods.rules import MembershipRule

# Work is counted in rough arithmetic steps, of which a core does some 20 billion a second.
_WORK_PER_MEMBERSHIP = 12
_WORK_PER_CHUNK = 3_000_000
_WORK_PER_BATCH = 300_000_000
# With less work or fewer centres, `products` does not repay its copy of the rows.
_WORK_FOR_PRODUCTS, _CENTERS_FOR_PRODUCTS = 2_500_000, 5
_MOST_CHUNKS = 64
_CELLS_IN_CACHE = 2**16
_NO_WEIGHTS, _NO_BOUNDS = np.empty((0, 1, WIDTH)), np.array([[np.inf], [-np.inf]])
#: One thread's pass, from a first group to a last, into its own moments.
Pass = Callable[[int, int, Floats], tuple[float, float]]


def _work_per_row(whitening: Floats) -> int:
    """About what one row costs in a pass that has these (c, height, p) matrices."""
    c, rows, p = whitening.shape
    return c * ((max(rows, 1) + 2) * p + _WORK_PER_MEMBERSHIP)


class NumbaEngine(MemoryEngine):
    """One copy of the rows, and one membership matrix that each pass overwrites."""

    may_have_gaps = False

    def __init__(self, rows: Floats, weights: Floats | None = None) -> None:
        super().__init__(rows, weights)
        self._x, self._bounds = _in_groups(rows)
        self._row_weights = _NO_WEIGHTS
        if weights is not None:
            self._row_weights = _zeros(1, len(self._x))
            self._row_weights.reshape(-1)[: self.n] = weights
        self._workspace: kernel.Workspace | None = None
        self._workspaces: dict[int, kernel.Workspace] = {}

    def bounds(self) -> Floats:
        return self._bounds

    def twin(self) -> Self:
        twin = super().twin()
        twin._workspace, twin._workspaces = None, {}
        return twin

    def workspace(self, c: int) -> kernel.Workspace:
        if c not in self._workspaces:
            # A search goes to and fro between c and c + 1, but only small workspaces are worth keeping.
            if self.n * c > _CELLS_IN_CACHE:
                self._workspace, self._workspaces = None, {}
            self._workspaces[c] = kernel.make_workspace(
                self._x, self.n, self._row_weights, _zeros(c, len(self._x))
            )
        elif self._workspace is not self._workspaces[c]:
            self._workspaces[c].u.fill(0.0)  # No change is to be measured from another run's memberships.
        self._workspace = self._workspaces[c]
        return self._workspace

    def draw_memberships(self, seed: int, c: int, first_row: int = 0) -> None:
        rowwise.draw_memberships(seed, first_row, self.workspace(c).u)

    def set_memberships(self, memberships: Floats) -> None:
        self.workspace(memberships.shape[1])
        self.memberships()[:] = memberships

    def batch(self, whitening: Floats) -> int:
        """How many iterations take some 20 ms."""
        c, height, p = whitening.shape
        return max(_WORK_PER_BATCH // (self.n * _work_per_row(whitening) + c * height**2 * p), 1)

    def is_small(self, whitening: Floats) -> bool:
        """Whether a pass is the kernel's alone, on one thread, so that compiled code can run it."""
        work = self.n * _work_per_row(whitening)
        return work < (_WORK_FOR_PRODUCTS if self.p >= WIDE else 2 * _WORK_PER_CHUNK)

    def update_memberships(
        self, rule: MembershipRule, measure: Measure, moments: Floats
    ) -> tuple[float, float]:
        workspace, address = self.workspace(len(measure.centers)), kernel.link_rule(rule)
        # The covariances of a wide pass may be much more work than its distances.
        is_by_moments = self.p >= WIDE and moments.shape[1] > measure.whitening.shape[1]
        tallest = moments if is_by_moments else measure.whitening
        if self.is_small(tallest):
            return kernel.run_pass(workspace, 0, len(self._x), address, measure, moments)
        count = self._chunk_count(tallest)
        if self._has_products(measure, moments):
            from fuzzyviz.clustering.engines.numba import blas, products  # SciPy's BLAS is slow to import.

            seen = products.centered(measure.centers, self._origin)

            def by_products() -> Pass:
                own = kernel.make_workspace(*workspace[:4], products.BLOCK)
                more = seen, products.make_room(self.p), own.w.reshape(len(own.w), -1)
                return lambda a, b, sums: products.run_pass(own, a, b, address, measure, sums, *more)

            with blas.on_calling_thread():
                return self._in_chunks(by_products, count, moments)

        def by_kernel() -> Pass:
            own = kernel.make_workspace(*workspace[:4])
            return lambda a, b, sums: kernel.run_pass(own, a, b, address, measure, sums)

        return self._in_chunks(by_kernel, count, moments)

    def _has_products(self, measure: Measure, moments: Floats) -> bool:
        """Whether a pass has whole matrices, or enough centres that share a wide row."""
        c, moment_rows, _ = moments.shape
        has_many_centers = moment_rows < 2 and c >= _CENTERS_FOR_PRODUCTS
        has_matrices = moment_rows > 2 or (moment_rows < 2 and measure.whitening.shape[1] > 1)
        return self.p >= WIDE and (has_many_centers or has_matrices)

    def _chunk_count(self, matrices: Floats) -> int:
        """Into how many pieces a pass is cut. Threads have no say, so results cannot depend on them."""
        c, height, _ = matrices.shape
        by_work = self.n * _work_per_row(matrices) // _WORK_PER_CHUNK
        by_memory = max(self.n // (4 * c * max(height, WIDTH)), 2)  # Each chunk has its own moments.
        count = min(by_work, by_memory, len(self._x), _MOST_CHUNKS)
        return max(count - count % 2, 1)

    def _in_chunks(self, make_pass: Callable[[], Pass], count: int, moments: Floats) -> tuple[float, float]:
        groups, parts, results = len(self._x), np.empty((count, *moments.shape)), np.empty((count, 2))

        def work(chunks: Iterator[int]) -> None:
            run = make_pass()
            # Sums go to cache lines of this thread's own: writing next to another thread stalls both.
            sums = lane_array(1, moments.size // WIDTH + 1).ravel()[: moments.size].reshape(moments.shape)
            for k in chunks:
                results[k] = run(groups * k // count, groups * (k + 1) // count, sums)
                parts[k] = sums

        threads.share(work, count)
        parts.sum(axis=0, out=moments)
        return float(results[:, 0].sum()), float(results[:, 1].max())

    @cached_property
    def _origin(self) -> Floats:
        """A point amid the data, which no outlier drags away: the median of nine rows."""
        rows = np.arange(9) * self.n // 9
        return np.sort(self._x[rows // WIDTH, :, rows % WIDTH], axis=0)[4]

    def memberships(self) -> Floats:
        u = self._current()
        return u.reshape(len(u), u.shape[1] * WIDTH)[:, : self.n].T

    def labels(self) -> Integers:
        labels = np.empty((len(self._x), 1, WIDTH), dtype=np.int64)
        rowwise.find_strongest(self._current(), labels)
        return labels.reshape(-1)[: self.n]

    def _current(self) -> Floats:
        assert self._workspace is not None, "No pass has given these points memberships yet."
        return self._workspace.u


def _zeros(rows: int, columns: int) -> Floats:
    table = lane_array(rows, columns)
    table.fill(0.0)
    return table


def _in_groups(rows: Floats) -> tuple[Floats, Floats]:
    """The float64 table x[g, a], from rows of any layout, and its bounds. The last row fills up the end."""
    n, p = rows.shape
    whole, rest = divmod(n, WIDTH)
    x = lane_array(whole + (rest > 0), p)
    if rest:
        x[whole, :, :rest] = rows[n - rest :].T
        x[whole, :, rest:] = rows[-1:].T
    source, step = rows[: n - rest].reshape(whole, WIDTH, p).mT, max(_CELLS_IN_CACHE // (p * WIDTH), 1)
    found = []

    def work(pieces: Iterator[int]) -> None:
        bounds = _NO_BOUNDS.repeat(p, axis=1)
        for first in (step * piece for piece in pieces):
            x[first : min(first + step, whole)] = source[first : first + step]
            rowwise.find_bounds(x, first, min(first + step, len(x)), bounds)
        found.append(bounds)

    threads.share(work, -(-len(x) // step))
    return x, found[0] if len(found) == 1 else np.array([np.min(found, axis=0)[0], np.max(found, axis=0)[1]])

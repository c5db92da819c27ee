"""Weights of rows. A row of whole weight k stands for k copies of itself, in samples and counts too."""

from functools import cached_property

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers

_GOLDEN_RATIO = (5**0.5 - 1) / 2
# Rows of fractional weights are sampled as at least this many copies, so that a light row still gets some.
_FEWEST_COPIES = 3000


class RowWeights:
    """The positive weights of n rows, or None for weights of 1.

    Samples are drawn from the list of `copies`: each row, in order, repeated in proportion to its weight.
    """

    def __init__(self, n: int, values: Floats | None = None) -> None:
        self.n, self.values = n, values
        self.total: float = n if values is None else float(values.sum())
        #: Whether the weights count rows. Others say only how much rows matter beside each other.
        self.whole = values is None or (self.total < 2**53 and bool((values % 1 == 0).all()))
        #: How many observations the data amounts to.
        self.count = int(self.total) if self.whole else n
        self.copies = self.count if self.whole else max(n, _FEWEST_COPIES)

    def rows_of(self, copies: Integers) -> Integers:
        """The row of which each of these is a copy."""
        if self.values is None:
            return copies
        return np.searchsorted(self._ends[:-1], (copies + 0.5) * (self.total / self.copies), side="right")

    def sample(self, size: int, rng: np.random.Generator) -> Integers:
        """The rows of all copies or, if there are more, of `size` random ones, in order."""
        if self.copies <= size:
            return self.rows_of(np.arange(self.copies))
        return self.rows_of(np.sort(rng.choice(self.copies, size, replace=False, shuffle=False)))

    def scattered(self, size: int) -> Integers:
        """Like `sample`, without a seed. Golden-ratio steps fall in with no period of the row order."""
        if self.copies <= size:
            return self.rows_of(np.arange(self.copies))
        return self.rows_of(np.sort((np.arange(size) * _GOLDEN_RATIO % 1 * self.copies).astype(np.int64)))

    def subset(self, size: int) -> tuple[Integers, Floats | None]:
        """At most `size` rows that stand for all, the same each time, and any weights they still need."""
        if not self.whole and self.n <= size:
            return np.arange(self.n), self.values
        return self.sample(size, np.random.default_rng(0)), None

    def sizes(self, labels: Integers, c: int) -> Integers:
        """How many observations have each label."""
        if self.values is None or not self.whole:
            return np.asarray(np.bincount(labels, minlength=c))
        return np.bincount(np.asarray(labels), self.values, minlength=c).astype(np.int64)

    @cached_property
    def _ends(self) -> Floats:
        assert self.values is not None
        return self.values.cumsum()

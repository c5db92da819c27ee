"""What a fit needs of its rows, wherever they are kept.

An engine holds the rows and their current memberships. A pass gives each row new memberships, and at the
same time adds up the weighted moments from which the next clusters follow. So one pass is one iteration.

Cluster i's moments are the matrix Σ w (1, δ)(1, δ)ᵀ, with δ = x − v_i: Σ w in the corner, Σ w δ in the rest
of the first row, and Σ w δδᵀ in the lower triangle below. δ is taken from the centre, not from zero, so that
far-off data loses no digits. Where only variances are wanted, a second row of Σ w δ² replaces the triangle.
"""

from abc import ABC, abstractmethod
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.methods.rules import MembershipRule, keep_memberships
from fuzzyviz.clustering.weights import RowWeights


class Measure(NamedTuple):
    """What a pass needs to know of the clusters. It measures |W δ|² + offset to each."""

    centers: Floats
    #: W: a lower triangle, (c, p, p), or a diagonal, (c, 1, p). With no rows, nothing is measured.
    whitening: Floats
    offsets: Floats
    bandwidths: Floats
    m: float
    #: Only rows with missing cells need these two. The F of the clusters that measure with their own; and
    #: where the distance is a density's log d², the logarithms of the sides of any background's box.
    covariances: Floats = np.empty((0, 0, 0))
    log_widths: Floats = np.empty(0)


#: Which moments a pass takes: none, those of the centres, and with them those of variances or covariances.
Order = Literal[0, 1, "diagonal", 2]


def blank_moments(c: int, p: int, order: Order) -> Floats:
    return np.empty((c, 2 if order == "diagonal" else (0, 1, p + 1)[order], p + 1))


class Engine(ABC):
    """n rows of p columns, with their weights and memberships."""

    #: False if it is known that no cell is missing.
    may_have_gaps = True

    def __init__(self, rows: Any, weights: Floats | None) -> None:
        self.rows = rows
        self.n, self.p = rows.shape
        self.weights = RowWeights(self.n, weights)

    @abstractmethod
    def bounds(self) -> Floats:
        """Each column's least and greatest value, (2, p), missing cells apart. Without any: ∞ and −∞."""

    @abstractmethod
    def draw_memberships(self, seed: int, c: int, first_row: int = 0) -> None:
        """Give the rows the `random_memberships` of the row numbers from `first_row` on."""

    @abstractmethod
    def update_memberships(
        self, rule: MembershipRule, measure: Measure, moments: Floats
    ) -> tuple[float, float]:
        """One pass. Fill `moments`, and return the objective and the largest change of a membership."""

    @abstractmethod
    def memberships(self) -> Any:
        """The current memberships, (n, c)."""

    def labels(self) -> Any:
        """Each row's cluster of largest membership."""
        return self.memberships().argmax(axis=1)

    def assign(self, rule: MembershipRule, measure: Measure) -> None:
        """A pass for the memberships alone, which Dask can put off until they are needed."""
        self.update_memberships(rule, measure, blank_moments(len(measure.centers), self.p, 0))

    def take_moments(self, origins: Floats, m: float, order: Order) -> Floats:
        """The moments about `origins` of the memberships as they are, with w = u^m."""
        c = len(origins)
        moments, nothing = blank_moments(c, self.p, order), np.empty((c, 0, self.p))
        self.update_memberships(
            keep_memberships, Measure(origins, nothing, np.zeros(c), np.ones(c), m), moments
        )
        return moments

    def twin(self) -> Self:
        """An engine with the same rows, and memberships of its own."""
        twin = object.__new__(type(self))  # `copy` takes five times as long.
        vars(twin).update(vars(self))
        return twin

    def take(self, rows: Integers | slice) -> Floats:
        """These rows, in memory. Those of an array of indices are a copy."""
        return np.asarray(self.rows[rows], dtype=np.float64)


class MemoryEngine(Engine):
    """An engine whose rows and memberships are NumPy arrays."""

    rows: Floats

    @abstractmethod
    def set_memberships(self, memberships: Floats) -> None:
        """Make these (n, c) memberships the current ones."""

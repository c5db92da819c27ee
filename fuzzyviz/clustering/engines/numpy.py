"""The plain engine: a pass in NumPy. The compiled one computes the same, and this is the one to read."""

from typing import Any, Self

import numpy as np

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.engines.protocol import Measure, MemoryEngine
from fuzzyviz.clustering.engines.random import random_memberships
from fuzzyviz.clustering.matrices import whitened
from fuzzyviz.clustering.methods.rules import FARTHEST, Constants, MembershipRule


class NumpyEngine(MemoryEngine):
    """Arrays are (c, n), so that a rule's `u[i]` is every row's membership in cluster i."""

    def __init__(self, rows: Floats, weights: Floats | None = None) -> None:
        super().__init__(rows, weights)
        self._u = np.zeros((0, self.n))

    def update_memberships(
        self, rule: MembershipRule, measure: Measure, moments: Floats
    ) -> tuple[float, float]:
        deltas = [self.rows - center for center in measure.centers]
        return self._apply(rule, measure, deltas, measure.offsets, moments)[1:]

    def _apply(
        self, rule: MembershipRule, measure: Measure, deltas: Any, offsets: Floats, moments: Floats
    ) -> tuple[Floats, float, float]:
        """The pass, given each cluster's δ to every row. Return the weights, objective and largest change."""
        c = len(measure.centers)
        distances = np.zeros((c, self.n))
        for i, W in enumerate(measure.whitening):
            if len(W):
                distances[i] = np.fmin((whitened(deltas[i], W) ** 2).sum(axis=1) + offsets[i], FARTHEST)

        before = self._u if len(self._u) == c else np.zeros((c, self.n))
        u, w = before.copy(), np.zeros((c, self.n))
        with np.errstate(all="ignore"):  # A rule works out both sides of `if_less`, even a 0/0 it discards.
            parts = rule(distances, u, w, Constants(measure.m, self.p, measure.bandwidths))
        self._u = u

        row_weights = 1.0 if self.weights.values is None else self.weights.values
        w *= row_weights
        for i in range(c if moments.size else 0):
            one_and_delta = np.column_stack([np.ones(self.n), deltas[i]])
            if moments.shape[1] == 2:
                moments[i] = w[i] @ one_and_delta, w[i] @ one_and_delta**2
            else:
                moments[i] = (w[i] * one_and_delta.T[: moments.shape[1]]) @ one_and_delta
        return w, float(np.sum(row_weights * parts)), float(np.abs(u - before).max(initial=0))

    def twin(self) -> Self:
        twin = super().twin()
        twin.rows = self.rows.copy()  # These are the caller's, who may change them.
        return twin

    def bounds(self) -> Floats:
        lows, highs = self.rows.min(axis=0, initial=np.inf), self.rows.max(axis=0, initial=-np.inf)
        return np.array([lows, highs], dtype=np.float64)

    def draw_memberships(self, seed: int, c: int, first_row: int = 0) -> None:
        self.set_memberships(random_memberships(seed, first_row + np.arange(self.n), c))

    def set_memberships(self, memberships: Floats) -> None:
        self._u = memberships.T

    def memberships(self) -> Floats:
        return self._u.T

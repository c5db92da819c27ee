"""Rows with missing cells. A row is placed by the values that it has.

For each cluster, a row is completed with the values that bring it nearest: with A = WᵀW, missing cells M and
known cells K,

    δ_M = −A_MM⁻¹ A_MK δ_K

Its |W δ|² is then the distance in the known columns alone: the partial distance of Hathaway and Bezdek (2001)
for a plain norm, and the marginal Mahalanobis distance for a learned one. A mixture's log d² gains
½ log det(A_MM/π), which makes the density marginal too. The moments are those of the completed row, plus the
covariance of δ_M given δ_K, as in the EM of Ghahramani and Jordan (1994), so that no cluster shrinks.
"""

from collections.abc import Callable
from typing import Self

import numpy as np

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.engines.numba import completion
from fuzzyviz.clustering.engines.numpy import NumpyEngine
from fuzzyviz.clustering.engines.protocol import Measure, MemoryEngine
from fuzzyviz.clustering.engines.random import random_memberships
from fuzzyviz.clustering.methods.rules import MembershipRule

_CELLS_AT_ONCE = 2**18


class GapEngine(MemoryEngine):
    """It gives the whole rows to an engine of the usual kind, and the others to NumPy in blocks."""

    def __init__(
        self, rows: Floats, weights: Floats | None, usual: Callable[[Floats, Floats | None], MemoryEngine]
    ) -> None:
        super().__init__(rows, weights)
        is_whole, step = ~np.isnan(rows).any(axis=1), max(_CELLS_AT_ONCE // self.p, 1)
        holed = np.flatnonzero(~is_whole)
        parts = [(np.flatnonzero(is_whole), usual)] * bool(is_whole.any())
        parts += [(holed[first : first + step], Block) for first in range(0, len(holed), step)]
        self._parts = [
            (part, make(rows[part], None if weights is None else weights[part])) for part, make in parts
        ]

    def update_memberships(
        self, rule: MembershipRule, measure: Measure, moments: Floats
    ) -> tuple[float, float]:
        objective = change = 0.0
        moments[:], own = 0.0, np.zeros(moments.shape)
        unknown = np.zeros(measure.centers.shape)
        for _, engine in self._parts:
            part, moved = engine.update_memberships(rule, measure, own)
            objective, change = objective + part, max(change, moved)
            moments += own
            if isinstance(engine, Block):
                unknown += engine.missing_weights
        if moments.shape[1] > 1 and not len(measure.covariances):
            # A fixed norm knows no covariances, so missing cells are taken to vary as the known ones do.
            known, columns = moments[:, :1, 0] - unknown, np.arange(1, self.p + 1)
            moments[:, np.minimum(columns, moments.shape[1] - 1), columns] *= 1 + unknown / np.maximum(
                known, 1e-3 * unknown + 1e-300
            )
        return objective, change

    def twin(self) -> Self:
        twin = super().twin()
        twin._parts = [(part, engine.twin()) for part, engine in self._parts]
        return twin

    def bounds(self) -> Floats:
        lows, highs = np.fmin.reduce(self.rows, initial=np.inf), np.fmax.reduce(self.rows, initial=-np.inf)
        return np.array([lows, highs], dtype=np.float64)

    def draw_memberships(self, seed: int, c: int, first_row: int = 0) -> None:
        self.set_memberships(random_memberships(seed, first_row + np.arange(self.n), c))

    def set_memberships(self, memberships: Floats) -> None:
        for part, engine in self._parts:
            engine.set_memberships(memberships[part])

    def memberships(self) -> Floats:
        u = np.empty((self.n, self._parts[0][1].memberships().shape[1]))
        for part, engine in self._parts:
            u[part] = engine.memberships()
        return u

    def completed(self, measure: Measure) -> Floats:
        """The rows with each missing cell at its clusters' values, averaged by the current memberships."""
        rows = self.rows.astype(np.float64)
        for part, engine in self._parts:
            if isinstance(engine, Block):
                u = engine.memberships() + 1e-300
                guesses = engine.completion(measure)[0] + measure.centers[:, None]
                guess = np.einsum("ki,ika->ka", u / u.sum(axis=1, keepdims=True), guesses)
                rows[part] = np.where(np.isnan(engine.rows), guess, engine.rows)
        return rows


class Block(NumpyEngine):
    """Rows that each miss some cells."""

    def __init__(self, rows: Floats, weights: Floats | None) -> None:
        super().__init__(rows, weights)
        self._is_missing = np.isnan(rows)
        counts = self._is_missing.sum(axis=1)
        self._missing = np.nonzero(self._is_missing)[1].copy(), np.concatenate([[0], counts.cumsum()])
        self._most_missing = int(counts.max())
        self.missing_weights = np.zeros(0)

    def update_memberships(
        self, rule: MembershipRule, measure: Measure, moments: Floats
    ) -> tuple[float, float]:
        w, objective, change = self._apply(rule, measure, *self.completion(measure), moments)
        self.missing_weights = w @ self._is_missing
        for i, F in enumerate(measure.covariances if moments.shape[1] > 1 else ()):
            W, squares = measure.whitening[i], moments[i, 1:, 1:]
            if len(W) == 1:
                doubt = self.missing_weights[i] * F[0]
                squares += doubt if len(squares) == 1 else np.diag(doubt)
            else:
                (A, units), sums = _in_own_units(W), np.zeros_like(W)
                completion.add_doubt(A, *self._missing, completion.make_room(self._most_missing), w[i], sums)
                sums *= ((W @ F) * W).sum() / self.p / units / units[:, None]  # WᵀW is a multiple of F⁻¹.
                squares += sums.diagonal() if len(squares) == 1 else sums
        return objective, change

    def completion(self, measure: Measure) -> tuple[Floats, Floats]:
        """Each row's δ and offset in each cluster."""
        deltas = np.ascontiguousarray(np.where(self._is_missing, 0.0, self.rows - measure.centers[:, None]))
        offsets, is_density = measure.offsets[:, None].repeat(self.n, axis=1), len(measure.log_widths) > 0
        for i, W in enumerate(measure.whitening):
            if not W.any():  # A background is flat, so each missing cell takes one side from its box.
                offsets[i] -= self._is_missing @ measure.log_widths if is_density else 0
                continue
            units, log_dets = W[0], np.zeros(self.n)
            if len(W) > 1:
                A, units = _in_own_units(W)
                deltas[i] *= units
                completion.complete(
                    A, *self._missing, completion.make_room(self._most_missing), deltas[i], log_dets
                )
                deltas[i] /= units
            if is_density:
                offsets[i] += log_dets / 2 + self._is_missing @ np.log(units / np.pi**0.5)
        return deltas, offsets


def _in_own_units(W: Floats) -> tuple[Floats, Floats]:
    """WᵀW with a diagonal of 1, and by what each column's δ must be multiplied to suit it."""
    units = np.sqrt((W * W).sum(axis=0))
    return (W / units).T @ (W / units), units

"""Where a fit begins: random memberships or centres, and then perhaps a warm-up."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers, Method
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.columns import sample_rows
from fuzzyviz.clustering.compiling import compiled, inlined
from fuzzyviz.clustering.inputs import LARGEST_VALUE, as_floats
from fuzzyviz.clustering.iteration import RandomMemberships, Source, Stretch
from fuzzyviz.clustering.points import Table
from fuzzyviz.errors import ValidationError

NAMES = ("auto", "random", "k-means++", "fcm", "gk")
_SAMPLE = 3000
_ROWS_PER_CLUSTER_AND_COLUMN = 10


@dataclass(frozen=True, eq=False)
class Start:
    """All that decides a run: running it again gives the same steps."""

    source: Source
    description: str
    warm_ups: tuple[Stretch, ...] = ()
    #: The rows that the warm-ups run on, if not all.
    sample: Floats | None = None

    def then(self, method: Method, fit: Stretch, iterations: int) -> "Start":
        """This start, followed by a warm-up."""
        if iterations == 0:
            return self
        warm_up = replace(fit, method=method, max_iter=iterations)
        return Start(self.source, f"{self.description}, then {method.upper()}", (*self.warm_ups, warm_up))


def seeding_rows(table: Table, c: int, rng: np.random.Generator) -> Floats:
    """The rows from which starts are chosen: all, or of large data a sample with enough for each cluster."""
    size = max(_SAMPLE, _ROWS_PER_CLUSTER_AND_COLUMN * c * (table.p + 2))
    return table.take(sample_rows(table.n, table.n if table.n <= 2 * size else size, rng))


def given_start(centers: object, c: int, p: int, fit: Stretch) -> Start:
    array = as_floats(centers, (c, p))
    if array is None or np.abs(array).max() > LARGEST_VALUE:
        raise ValidationError(f"init must name a start, or be a ({c}, {p}) array of finite centres.")
    return Start(Clusters.with_norm(fit.m, array, fit.norm), "the given centres")


def random_start(rows: Floats, c: int, rng: np.random.Generator) -> Start:
    middle = np.sort(rows[:9], axis=0)[min(len(rows), 9) // 2]  # One far outlier must not be the origin.
    source = RandomMemberships(int(rng.integers(2**63)), middle[None].repeat(c, axis=0))
    return Start(source, "random memberships")


def spread_start(rows: Floats, c: int, fit: Stretch, rng: np.random.Generator, greedy: bool = True) -> Start:
    """k-means++ in the norm of `fit`. The greedy form takes each centre as the best of a few draws."""
    whitened = rows * fit.norm if len(fit.norm) == 1 else rows @ fit.norm.T
    draws = rng.random((c, 2 + 2 * int(math.log(c)) if greedy else 1))
    chosen = np.empty(c, dtype=np.int64)
    _choose_spread_rows(np.ascontiguousarray(whitened.T), draws, np.empty((3, len(rows))), chosen)
    return Start(Clusters.with_norm(fit.m, rows[chosen], fit.norm), "k-means++ centres")


def named_start(
    name: str, rows: Floats, c: int, fit: Stretch, init_iter: int, rng: np.random.Generator
) -> Start:
    """The start that `init=name` asks for."""
    if name == "random":
        return random_start(rows, c, rng)
    fit = replace(fit, tol=0.0)  # A warm-up that was asked for runs its whole length.
    if name == "gk":
        return random_start(rows, c, rng).then("gk", fit, init_iter)
    start = spread_start(rows, c, fit, rng)
    return start.then("fcm", fit, init_iter) if name == "fcm" else start


@inlined
def _nearest_with(columns: Floats, row: int, nearest: Floats, result: Floats) -> float:
    """Write each row's squared distance to its nearest centre if `row` were one too, and return the sum."""
    for k in range(len(result)):
        result[k] = 0.0
    for a in range(len(columns)):
        center = columns[a, row]
        for k in range(len(result)):
            result[k] += (columns[a, k] - center) * (columns[a, k] - center)
    cost = 0.0
    for k in range(len(result)):
        result[k] = min(result[k], nearest[k])
        cost += result[k]
    return cost


@compiled
def _choose_spread_rows(columns: Floats, draws: Floats, scratch: Floats, chosen: Integers) -> None:
    """Draw rows in proportion to their squared distance from those chosen so far."""
    n = columns.shape[1]
    nearest, best, trial = scratch[0], scratch[1], scratch[2]
    for k in range(n):
        nearest[k] = math.inf
    cost = math.inf
    for i in range(len(chosen)):
        lowest = math.inf
        for j in range(draws.shape[1] if i > 0 else 1):
            row = int(draws[i, j] * n)
            if 0 < cost < math.inf:
                row, left = 0, draws[i, j] * cost - nearest[0]
                while left >= 0 and row < n - 1:
                    row += 1
                    left -= nearest[row]
            trial_cost = _nearest_with(columns, row, nearest, trial)
            if j == 0 or trial_cost < lowest:
                chosen[i], lowest, best, trial = row, trial_cost, trial, best
        nearest, best, cost = best, nearest, lowest

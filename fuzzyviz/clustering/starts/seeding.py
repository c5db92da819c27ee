"""Where a fit begins: random memberships or centres, and then perhaps a warm-up."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.engines.numba.compiling import compiled, inlined
from fuzzyviz.clustering.engines.protocol import Engine
from fuzzyviz.clustering.inputs import as_floats
from fuzzyviz.clustering.matrices import whitened
from fuzzyviz.clustering.methods.record import Recipe
from fuzzyviz.clustering.methods.registry import METHODS
from fuzzyviz.clustering.safeguards.noise import Noise
from fuzzyviz.clustering.stages import Partition, RandomMemberships, Stage
from fuzzyviz.defaults import LARGEST_VALUE
from fuzzyviz.errors import ValidationError

_NAMED = {
    "random": Recipe("random"),
    "k-means++": Recipe("greedy"),
    "fcm": Recipe("greedy", "fcm"),
    "gk": Recipe("random", "gk"),
}
_SAMPLE = 3000
_ROWS_PER_CLUSTER_AND_COLUMN = 10


@dataclass(frozen=True, eq=False)
class Start:
    """All that decides a run: running it again gives the same steps."""

    partition: Partition
    description: str
    warm_ups: tuple[Stage, ...] = ()

    def then(self, warm_up: Stage) -> "Start":
        """This start, followed by a warm-up."""
        return Start(
            self.partition, f"{self.description}, then {warm_up.method.label}", (*self.warm_ups, warm_up)
        )


def at_another_m(start: Start, fit: Stage, m: float) -> tuple[Start, Stage]:
    """The same run at this m. Warm-ups that had an m of their own keep it."""
    partition = start.partition
    if isinstance(partition, Clusters) and partition.m == fit.fuzzifier:
        partition = replace(partition, m=m)
    warm_ups = [
        replace(each, fuzzifier=m) if each.fuzzifier == fit.fuzzifier else each for each in start.warm_ups
    ]
    return Start(partition, start.description, tuple(warm_ups)), replace(fit, fuzzifier=m)


def learns_shapes(init: object) -> bool:
    """Whether `init` names a start whose warm-up learns shapes."""
    warm_up = _NAMED[init].warm_up if isinstance(init, str) and init in _NAMED else None
    return warm_up is not None and METHODS[warm_up].learns_shape


def seeding_rows(engine: Engine, c: int, rng: np.random.Generator) -> Floats:
    """The rows from which starts are chosen: all, or of large data a sample with enough for each cluster.

    Weighted rows are repeated in proportion, so these need no weights.
    """
    size, copies = max(_SAMPLE, _ROWS_PER_CLUSTER_AND_COLUMN * c * (engine.p + 2)), engine.weights.copies
    if copies <= 2 * size and engine.weights.values is None:
        return np.asarray(engine.rows, dtype=np.float64)  # Without a copy.
    return engine.take(engine.weights.sample(copies if copies <= 2 * size else size, rng))


def named_start(
    name: str, rows: Floats, c: int, fit: Stage, init_iter: int, rng: np.random.Generator
) -> Start:
    """The start that `init=name` asks for. A warm-up that was asked for runs its whole length."""
    recipe = _NAMED[name]
    return make_start(recipe, rows, c, replace(fit, tol=0.0) if recipe.warm_up else fit, init_iter, rng)


def make_start(
    recipe: Recipe, rows: Floats, c: int, fit: Stage, init_iter: int, rng: np.random.Generator
) -> Start:
    if recipe.seeding == "random":
        start = _random_start(rows, c, rng)
    else:
        start = _spread_start(rows, c, fit, rng, greedy=recipe.seeding == "greedy")
    if recipe.warm_up is None or init_iter == 0:
        return start
    return start.then(replace(fit, method=METHODS[recipe.warm_up], max_iter=init_iter, log_widths=None))


def bare_centers(centers: Floats, fit: Stage) -> Clusters:
    """Centres as the clusters that give this fit its first memberships."""
    clusters = Clusters.with_norm(METHODS[fit.method.seeded_by], fit.fuzzifier, centers, fit.norm)
    if fit.noise_d2 < math.inf:
        return replace(clusters, noise=Noise(fit.noise_d2))
    return clusters


def given_start(centers: object, c: int, p: int, fit: Stage) -> Start:
    array = as_floats(centers, (c, p))
    if array is None or np.abs(array).max() > LARGEST_VALUE:
        raise ValidationError(f"init must name a start, or be a ({c}, {p}) array of finite centres.")
    return Start(bare_centers(array, fit), "the given centres")


def _random_start(rows: Floats, c: int, rng: np.random.Generator) -> Start:
    middle = np.sort(rows[:9], axis=0)[min(len(rows), 9) // 2]  # One far outlier must not be the origin.
    partition = RandomMemberships(int(rng.integers(2**63)), middle[None].repeat(c, axis=0))
    return Start(partition, "random memberships")


def _spread_start(rows: Floats, c: int, fit: Stage, rng: np.random.Generator, greedy: bool) -> Start:
    """k-means++ in the norm of `fit`. The greedy form takes each centre as the best of a few draws."""
    columns = np.ascontiguousarray(whitened(rows, fit.norm).T)
    draws = rng.random((c, 2 + 2 * int(math.log(c)) if greedy else 1))
    chosen = np.empty(c, dtype=np.int64)
    _choose_spread_rows(columns, draws, np.empty((3, len(rows))), chosen)
    return Start(bare_centers(rows[chosen], fit), "k-means++ centres")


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

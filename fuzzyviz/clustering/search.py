"""Try several starts and keep the best: `n_init`, and `init="auto"`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from fuzzyviz.clustering.arrays import Callback, Floats, Method
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.iteration import State, Stretch, finish, with_covariances
from fuzzyviz.clustering.merit import guarded_merit, merit
from fuzzyviz.clustering.points import Points, Table
from fuzzyviz.clustering.starts import Start, random_start, spread_start

# Each candidate is a seeding and a warm-up. Of equally good ones the first wins.
_CANDIDATES: dict[Method, tuple[tuple[str, Method | None], ...]] = {
    "fcm": (("greedy", None),) * 4 + (("plain", None), ("random", None)),
    "gk": (("greedy", None), ("random", None), ("plain", None), ("greedy", "fcm")) * 2
    + (("random", None),) * 2,
    "gg": (("greedy", "fcm"), ("greedy", "gk"), ("random", "gk"), ("plain", "gk")) * 2
    + (("random", "fcm"), ("plain", "fcm"), ("greedy", None), ("random", "gk")),
}
# A candidate need only show which optimum it is heading for.
_ROUGH_TOL, _ROUGH_ITERATIONS = 1e-3, 100
# Runs closer in merit than this have found the same optimum.
_TIE = 1e-4
# A move must gain more. Mending a wrong grouping does, and small gains tend to come from piling centres up.
_WORTH_A_MOVE = 1e-2
_SPLITS_TRIED = 2
# An optimum that few candidates reach hints at a better one that none did. Small data can afford to look.
_ENOUGH_AGREEMENT, _EXTRA_ROUNDS, _SMALL_DATA = 4, 2, 100_000


@dataclass
class Contest:
    """Runs starts on one table, and remembers the best."""

    table: Table
    fit: Stretch
    judge: Callable[[State, int], float]
    on_iteration: Callback
    merits: list[float] = field(default_factory=list)
    best: tuple[float, Start, State] | None = None

    def enter(self, start: Start, margin: float = _TIE) -> bool:
        """Run a start, and say whether it leads."""
        source = start.source
        for stretch in (*start.warm_ups, self.fit):
            state = finish(self.table, stretch, source, self.on_iteration)
            source = state.clusters
        value = self.judge(state, self.table.n)
        self.merits.append(value)
        if leads := self.best is None or value > self.best[0] + margin:
            self.best = value, start, state
        return leads

    def agreement(self) -> int:
        """How many starts have reached the best optimum."""
        top = max(self.merits)
        return sum(value > top - _TIE for value in self.merits)

    def leader(self) -> tuple[Start, State]:
        assert self.best is not None, "No start has been entered."
        return self.best[1:]


def best_of(starts: Iterable[Start], table: Table, fit: Stretch, on_iteration: Callback) -> Start:
    """The start whose whole run ends best."""
    contest = Contest(table, fit, merit, on_iteration)
    for start in starts:
        contest.enter(start)
    winner = contest.leader()[0]
    return replace(winner, description=f"{winner.description} (the best of {len(contest.merits)} starts)")


def auto_start(
    rows: Floats,
    is_sample: bool,
    c: int,
    fit: Stretch,
    init_iter: int,
    rounds: int,
    rng: np.random.Generator,
    on_iteration: Callback,
) -> Start:
    """Run a mix of starts roughly, then try to improve on the best by moving one cluster at a time."""
    rough = replace(fit, tol=max(fit.tol, _ROUGH_TOL), max_iter=min(fit.max_iter, _ROUGH_ITERATIONS))
    if fit.method != "fcm":  # GK and GG do not depend on the columns' units, so their starts must not.
        rough = replace(rough, norm=_standardising_norm(rows, fit.spreads))
    contest = Contest(Points(rows), rough, guarded_merit, on_iteration)
    for done in range(rounds + (_EXTRA_ROUNDS if rows.size * c <= _SMALL_DATA else 0)):
        if done >= rounds and contest.agreement() >= _ENOUGH_AGREEMENT:
            break
        for start in _candidates(rows, c, rough, init_iter, rng):
            contest.enter(start)
    for _ in range(c):
        moves = _moves(contest.table, contest.leader()[1], rough)
        if not any(contest.enter(start, _WORTH_A_MOVE) for start in moves):
            break

    winner = contest.leader()[0]
    where = f", on a sample of {len(rows):,} rows" if is_sample else ""
    description = f"{winner.description} (the best of {len(contest.merits)} starts{where})"
    if is_sample:  # Only the sample's own run is sure to end in the optimum that won.
        return Start(winner.source, description, (*winner.warm_ups, rough), rows)
    return replace(winner, description=description)


def _candidates(
    rows: Floats, c: int, fit: Stretch, init_iter: int, rng: np.random.Generator
) -> Iterator[Start]:
    for seeding, warm_up in _CANDIDATES[fit.method]:
        if seeding == "random":
            start = random_start(rows, c, rng)
        else:
            start = spread_start(rows, c, fit, rng, greedy=seeding == "greedy")
        yield start.then(warm_up, fit, init_iter) if warm_up else start


def _standardising_norm(rows: Floats, spreads: Floats) -> Floats:
    """One over each column's standard deviation, with the most extreme values pulled in."""
    ordered, extreme = np.sort(rows, axis=0), len(rows) // 50
    deviations = ordered.clip(ordered[extreme], ordered[-1 - extreme]).std(axis=0)
    return 1 / np.where(ordered[extreme] < ordered[-1 - extreme], deviations, spreads)[None]


def _moves(table: Table, state: State, fit: Stretch) -> Iterator[Start]:
    """Starts that merge the two clusters that overlap most, and split one of the bulkiest others.

    That mends the usual bad optimum among many clusters: two centres in one group, and one between two.
    """
    c = len(state.clusters.centers)
    if c < 3:
        return
    if fit.method == "fcm":
        state = with_covariances(table, state)
    clusters = state.clusters
    clusters.assign(table)
    u = table.memberships()
    products = u.T @ u
    lengths = np.sqrt(products.diagonal()) + 1e-100
    overlaps = products / lengths / lengths[:, None] - 2 * np.eye(c)
    kept, freed = sorted(divmod(int(overlaps.argmax()), c))
    if lengths.min() < 1:  # A cluster with next to no points is cheaper to give up than any other.
        kept = freed = int(lengths.argmin())

    norm = np.diag(fit.norm[0]) if len(fit.norm) == 1 else fit.norm
    variances, axes = np.linalg.eigh(norm @ clusters.covariances @ norm.T)
    variances = np.maximum(variances, 1e-300)
    bulk = variances.mean(axis=1) if fit.method == "fcm" else np.exp(np.log(variances).mean(axis=1))
    others = [i for i in np.argsort(-bulk * lengths**2).tolist() if i not in (kept, freed)]
    for split in others[:_SPLITS_TRIED]:
        centers, covariances = clusters.centers.copy(), clusters.covariances.copy()
        centers[kept] = (centers[kept] + centers[freed]) / 2
        step = np.linalg.solve(norm, axes[split, :, -1]) * variances[split, -1] ** 0.5
        centers[split], centers[freed] = centers[split] - step, centers[split] + step
        covariances[freed] = covariances[split]
        if fit.method == "fcm":
            source = Clusters.with_norm(fit.m, centers, fit.norm)
        else:
            source = Clusters.with_covariances(fit.method, fit.m, centers, covariances, np.full(c, 1 / c))
        yield Start(source, "an earlier run's clusters, with two merged and one split")

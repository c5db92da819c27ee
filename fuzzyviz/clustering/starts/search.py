"""Try several starts and keep the best: `n_init`, and `init="auto"`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fuzzyviz.clustering.arrays import Callback, Floats
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.engines.choosing import in_memory
from fuzzyviz.clustering.engines.protocol import Engine, MemoryEngine
from fuzzyviz.clustering.filling import filled
from fuzzyviz.clustering.fitting import run
from fuzzyviz.clustering.inputs import has_gaps
from fuzzyviz.clustering.matrices import diagonals, whitened
from fuzzyviz.clustering.safeguards.survey import Survey, survey
from fuzzyviz.clustering.stages import Stage, State
from fuzzyviz.clustering.starts.ranking import merit
from fuzzyviz.clustering.starts.seeding import Start, bare_centers, make_start, named_start, seeding_rows

# Candidates stop early: by then it is clear which optimum each is heading for.
_ROUGH_TOL, _ROUGH_ITERATIONS = 1e-3, 100
# Two runs count as the same optimum if their merits differ by less: 0.01% of J, or 1e-4 of log L per row.
_TIE = 1e-4
# A merge and split is kept if merit rises by this much. Smaller gains tend to come from piling centres up.
_WORTH_A_MOVE = 1e-2
# Beyond so many rows × columns² × clusters, it must lead within a few iterations.
_COSTLY, _BRIEF_ITERATIONS = 2e8, 6
_SPLITS_TRIED, _POWER_STEPS = 2, 12
# If fewer than 4 candidates reach the best optimum, a still better one may have been missed. Then up to 2
# more rounds of candidates are run, provided that rows × columns × clusters is at most 100,000.
_ENOUGH_AGREEMENT, _EXTRA_ROUNDS, _SMALL_DATA = 4, 2, 100_000


@dataclass
class Contest:
    """Runs starts on one engine, and remembers the best."""

    engine: Engine
    fit: Stage
    on_iteration: Callback
    merits: list[float] = field(default_factory=list)
    best: tuple[float, Start, State] | None = None

    def enter(self, start: Start, margin: float = _TIE) -> bool:
        """Run a start, and say whether it leads."""
        state = run(self.engine, start, self.fit, self.on_iteration)
        value = merit(state)
        self.merits.append(value)
        if leads := self.best is None or value > self.best[0] + margin:
            self.best = value, start, state
        return leads

    def is_quick_to_lead(self, start: Start) -> bool:
        """Whether a start leads after a few iterations. A hopeless one tends to run to the cap."""
        brief = replace(self.fit, max_iter=min(self.fit.max_iter, _BRIEF_ITERATIONS))
        return merit(run(self.engine, start, brief, self.on_iteration)) > max(self.merits)

    def agreement(self, tie: float) -> int:
        """How many starts have reached the best optimum."""
        top = max(self.merits)
        return sum(value > top - tie for value in self.merits)

    def leader(self) -> tuple[Start, State]:
        assert self.best is not None, "No start has been entered."
        return self.best[1:]


def roughly(fit: Stage, tol: float = _ROUGH_TOL) -> Stage:
    return replace(fit, tol=max(fit.tol, tol), max_iter=min(fit.max_iter, _ROUGH_ITERATIONS))


@dataclass
class Search:
    """What all ways of finding a start share: the rows to try starts on, and the random numbers."""

    engine: Engine
    bounds: Floats
    c: int
    init_iter: int
    rounds: int
    rng: np.random.Generator
    on_iteration: Callback

    @cached_property
    def drawn(self) -> Floats:
        return seeding_rows(self.engine, self.c, self.rng)

    @cached_property
    def has_gaps(self) -> bool:
        return self.engine.may_have_gaps and has_gaps(self.drawn)

    @cached_property
    def rows(self) -> Floats:
        """The rows that were drawn, with any missing cells filled in."""
        return filled(self.drawn) if self.has_gaps else self.drawn

    @cached_property
    def survey(self) -> Survey:
        return survey(self.drawn, self.bounds)

    @property
    def sample(self) -> Floats | None:
        """The rows on which starts are tried, unless those are the engine's own."""
        return self.rows if len(self.rows) < self.engine.weights.copies or self.has_gaps else None

    @cached_property
    def trials(self) -> MemoryEngine:
        if (
            self.sample is None
            and self.engine.weights.values is None
            and isinstance(self.engine, MemoryEngine)
        ):
            return self.engine.twin()
        if self.sample is not None or self.engine.weights.whole:
            return in_memory(self.rows)
        # Repeating rows only comes near to fractional weights.
        return in_memory(self.engine.take(np.arange(self.engine.n)), self.engine.weights.values)

    def named_start(self, name: str, fit: Stage) -> Start:
        """Of `rounds` starts of this name, the one whose whole run ends best."""
        rows = self.rows
        starts = [named_start(name, rows, self.c, fit, self.init_iter, self.rng) for _ in range(self.rounds)]
        if len(starts) == 1:
            return starts[0]
        contest = Contest(self.engine, fit, self.on_iteration)
        for start in starts:
            contest.enter(start)
        winner = contest.leader()[0]
        return replace(winner, description=f"{winner.description} (the best of {len(starts)} starts)")

    def auto_start(self, fit: Stage) -> Start:
        """The best start for a method without safeguards."""
        return self.winner(self.contest(fit))

    def contest(self, fit: Stage) -> Contest:
        """That of the method's own candidates."""
        rows, rough = self.rows, roughly(fit)
        if fit.method.learns_shape:  # Such a method does not depend on units, so its starts must not.
            rough = replace(rough, norm=_standardising_norm(rows, fit.spreads))
        recipes = fit.method.candidates
        return self.hold(
            rough,
            lambda: (make_start(each, rows, self.c, rough, self.init_iter, self.rng) for each in recipes),
            _EXTRA_ROUNDS if self.trials.rows.size * self.c <= _SMALL_DATA else 0,
        )

    def hold(self, rough: Stage, candidates: Callable[[], Iterable[Start]], extra_rounds: int = 0) -> Contest:
        """Run rounds of candidates, then try to improve on the best by moving one cluster at a time."""
        contest = Contest(self.trials, rough, self.on_iteration)
        for done in range(self.rounds + extra_rounds):
            if done >= self.rounds and contest.agreement(_TIE) >= _ENOUGH_AGREEMENT:
                break
            for start in candidates():
                contest.enter(start)
        for _ in range(self.c):
            moves = _moves(self.trials, contest.leader()[1], rough)
            if rough.method.learns_shape and self.trials.rows.size * self.engine.p * self.c > _COSTLY:
                moves = filter(contest.is_quick_to_lead, moves)
            if not any(contest.enter(start, _WORTH_A_MOVE) for start in moves):
                break
        return contest

    def winner(self, contest: Contest) -> Start:
        start = contest.leader()[0]
        if self.sample is not None:  # Only the sample's own run is sure to end in the optimum that won.
            start = self.on_trial_rows(replace(start, warm_ups=(*start.warm_ups, contest.fit)))
        return self.described(start, len(contest.merits))

    def on_trial_rows(self, start: Start) -> Start:
        return replace(start, warm_ups=tuple(replace(stage, sample=self.sample) for stage in start.warm_ups))

    def described(self, start: Start, tried: int) -> Start:
        is_sample = len(self.rows) < self.engine.weights.copies
        where = f", on a sample of {len(self.rows):,} rows" if is_sample else ""
        return replace(start, description=f"{start.description} (the best of {tried} starts{where})")


def _standardising_norm(rows: Floats, spreads: Floats) -> Floats:
    """One over each column's standard deviation, with the most extreme values pulled in."""
    ordered, extreme = np.sort(rows, axis=0), len(rows) // 50
    deviations = ordered.clip(ordered[extreme], ordered[-1 - extreme]).std(axis=0)
    return 1 / np.where(ordered[extreme] < ordered[-1 - extreme], deviations, spreads)[None]


def cheapest_merge(engine: Engine, clusters: Clusters) -> tuple[int, int, Floats]:
    """A cluster to keep and one to free by merging them, and the length |u_i| of each cluster's memberships.

    They are the two that overlap most, by the cosine u_i · u_j / (|u_i| |u_j|).
    """
    c = len(clusters.centers)
    clusters.assign(engine)
    u = engine.memberships()
    if engine.weights.values is not None:
        u = u * np.sqrt(engine.weights.values / engine.weights.values.mean())[:, None]
    products = u.T @ u
    lengths = np.sqrt(products.diagonal()) + 1e-100
    overlaps = products / lengths / lengths[:, None] - 2 * np.eye(c)
    kept, freed = sorted(divmod(int(overlaps.argmax()), c))
    if lengths.min() < 1:  # A cluster with next to no points is cheaper to give up than any other.
        kept = freed = int(lengths.argmin())
    return kept, freed, lengths


def _moves(engine: MemoryEngine, state: State, fit: Stage) -> Iterator[Start]:
    """Starts that merge the two clusters that overlap most, and split one of the bulkiest others.

    That mends the usual bad optimum among many clusters: two centres in one group, and one between two.
    The idea is that of split-and-merge EM, after Ueda, Nakano, Ghahramani and Hinton (2000).

    A cluster's bulk is |u_i|² times the mean of its variances along its axes: the geometric mean if the
    method learns shapes. A split puts two centres at ± one standard deviation along the longest axis.
    """
    c = len(state.clusters.centers)
    if c < 3:
        return
    clusters = state.clusters
    kept, freed, lengths = cheapest_merge(engine, clusters)

    w = engine.memberships().T ** clusters.m * (
        1.0 if engine.weights.values is None else engine.weights.values
    )
    w /= w.sum(axis=1, keepdims=True) + 1e-300
    if fit.method.learns_shape:  # WᵀW = f F⁻¹ gives det F, and its corner gives f = W₀₀² F₀₀.
        W = diagonals(clusters.whitening)
        bulk = np.exp(-2 * np.log(W).mean(axis=1)) * W[:, 0] ** 2 * clusters.variances[:, 0]
    else:
        bulk = (w * clusters.measured(engine).T).sum(axis=1)
    others = [i for i in np.argsort(-bulk * lengths**2).tolist() if i not in (kept, freed)]
    for split in others[:_SPLITS_TRIED]:
        centers, covariances = clusters.centers.copy(), clusters.compact.copy()
        centers[kept] = (centers[kept] + centers[freed]) / 2
        step = _longest_axis((engine.rows - centers[split]) * np.sqrt(w[split, :, None]), fit.norm)
        centers[split], centers[freed] = centers[split] - step, centers[split] + step
        covariances[freed] = covariances[split]
        if fit.method.learns_shape:
            moved = Clusters.with_covariances(fit.method, fit.m, centers, covariances, np.full(c, 1 / c))
            moved = replace(moved, noise=clusters.noise)
        else:
            moved = bare_centers(centers, fit)
        yield Start(moved, "an earlier run's clusters, with two merged and one split")


def _longest_axis(deltas: Floats, norm: Floats) -> Floats:
    """One standard deviation along the longest axis, in this norm, of the covariance Σ δδᵀ.

    The power method finds it well enough, from the longest δ on, and needs no p × p matrix.
    """
    plain = whitened(deltas, norm)
    shares = plain @ plain[(plain * plain).sum(axis=1).argmax()]
    for _ in range(_POWER_STEPS):
        shares = plain @ (shares / (np.abs(shares).max() + 1e-300) @ plain)
    shares /= np.abs(shares).max() + 1e-300
    return shares @ deltas / max(np.linalg.norm(shares), 1.0)

"""The safeguarded search: a Gaussian mixture that chooses its covariance model, beside a background."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fuzzyviz import defaults
from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.engines.choosing import in_memory
from fuzzyviz.clustering.engines.protocol import Engine
from fuzzyviz.clustering.fitting import run
from fuzzyviz.clustering.loop import finish
from fuzzyviz.clustering.methods.record import Recipe
from fuzzyviz.clustering.methods.registry import METHODS
from fuzzyviz.clustering.safeguards import models
from fuzzyviz.clustering.stages import Stage, State
from fuzzyviz.clustering.starts.far_groups import with_far_group
from fuzzyviz.clustering.starts.ranking import merit
from fuzzyviz.clustering.starts.search import Search, roughly
from fuzzyviz.clustering.starts.seeding import Start, make_start

# A warm-up with this m is nearly crisp, so that its centres stay apart in any number of columns.
_CRISP_M, _WARM_TOL = 1.25, 0.02
_SCOUT_TOL = 1e-2
# Beyond this many columns, a warm-up that learns shapes costs more than it finds.
_COLUMNS_FOR_SHAPES = 40
# Plain candidates tend to agree even when wrong, so they alone settle nothing.
_ENOUGH_AGREEMENT = 5
# Rough runs that end this close in merit have reached the same place.
_SAME_PLACE = 2e-3


@dataclass(frozen=True, eq=False)
class Findings:
    """The scout's best clusters, and the way to them."""

    clusters: Clusters
    #: The winning start, and the stages that follow its warm-ups. The last ended at `clusters`.
    start: Start
    stages: tuple[Stage, ...]
    starts_tried: int
    has_strays: bool
    #: Whether enough starts ended there to make a better optimum unlikely.
    is_settled: bool


def scout(search: Search, fit: Stage, modelling: models.Modelling | None, with_background: bool) -> Findings:
    survey, engine = search.survey, search.engine
    stage = replace(roughly(fit, _SCOUT_TOL), norm=1 / survey.deviations[None], modelling=modelling)
    if fit.method.scout:
        stage = replace(stage, method=METHODS[fit.method.scout], fuzzifier=defaults.M)
    if with_background:
        stage = replace(stage, log_widths=np.log(survey.widths))
    contest = search.hold(stage, lambda: _candidates(search, stage))
    start, state = contest.leader()
    start, stages = search.on_trial_rows(start), [replace(stage, sample=search.sample)]
    if search.has_gaps:
        last, state = _with_gaps(search, stage, state.clusters)
        stages.append(last)

    clusters, has_strays = state.clusters, with_background and _needs_background(engine, state.clusters)
    for _ in range(search.c - 1):
        if not (has_strays and (found := with_far_group(engine, clusters, stage, search.on_iteration))):
            break
        start, clusters, stages = *found, [stage]
        has_strays = _needs_background(engine, clusters)
    is_settled = contest.agreement(_SAME_PLACE) >= _ENOUGH_AGREEMENT
    return Findings(clusters, start, tuple(stages), len(contest.merits), has_strays, is_settled)


def _with_gaps(search: Search, stage: Stage, clusters: Clusters) -> tuple[Stage, State]:
    """Go on with the rows as they are. Filled-in cells blur correlations, so those get a second hearing."""
    engine, stages = in_memory(search.drawn), [replace(stage, sample=search.drawn)]
    if (modelling := stage.modelling) and modelling.model == models.CHEAPEST:
        freer = models.SCALED, models.BLENDED, models.FULL
        affordable = (model for model in freer if models.is_affordable(model, search.c, *search.drawn.shape))
        stages += [replace(stages[0], modelling=modelling._replace(model=model)) for model in affordable]
    runs = [(each, finish(engine, each, clusters, search.on_iteration)) for each in stages]
    return max(runs, key=lambda each: merit(each[1]))


def _needs_background(engine: Engine, clusters: Clusters) -> bool:
    """Whether it adds 2 log n to log L: more than BIC asks, because the clusters were fitted beside it."""
    gain, n = (
        clusters.objective(engine) - replace(clusters, noise=None).objective(engine),
        engine.weights.count,
    )
    return gain / engine.weights.total > max(2 * math.log(n) / n, _SAME_PLACE)


def _candidates(search: Search, stage: Stage) -> Iterator[Start]:
    """Plain starts, which find round groups, and then deep ones, which find long groups and crossing ones."""
    survey, c, rows = search.survey, search.c, search.rows
    bulk = rows.clip(survey.lows, survey.highs)

    def warm_up(scales: Floats) -> Stage:
        norm = np.exp(np.log(scales).mean()) / scales  # Its determinant is 1, as that of GK's norms is.
        # No row of the box is farther from its middle than this.
        reach = math.inf if stage.log_widths is None else float(((survey.widths * norm / 2) ** 2).sum())
        modelling = stage.modelling and stage.modelling._replace(model=models.FULL)
        crisp = replace(stage, fuzzifier=_CRISP_M, tol=max(stage.tol, _WARM_TOL), norm=norm[None])
        return replace(crisp, modelling=modelling, noise_d2=reach, log_widths=None)

    def start(recipe: Recipe, seeds: Floats, settings: Stage) -> Start:
        made = make_start(recipe, seeds, c, settings, search.init_iter, search.rng)
        at_m = f" at m = {settings.fuzzifier:g}" * len(made.warm_ups)
        return Start(made.partition, made.description + at_m, made.warm_ups)

    standard, packed = warm_up(survey.deviations), warm_up(survey.packed)
    n, p = rows.shape
    goes_deep = models.is_affordable(models.FULL, c, n, p) and p <= _COLUMNS_FOR_SHAPES
    # Seeds among all rows can land on a far group, or on a typing error.
    for seeds in (bulk,) if goes_deep and np.array_equal(bulk, rows) else (bulk, rows):
        for settings in standard, packed:
            yield start(Recipe("greedy", "fcm"), seeds, settings)
    if goes_deep:
        fuzzy = replace(standard, fuzzifier=defaults.M, tol=stage.tol / 10)
        for recipe in Recipe("random", "gk"), Recipe("plain", "gk"), Recipe("greedy", "gk"):
            for settings in fuzzy, standard:
                yield start(recipe, bulk, settings)


def route(search: Search, found: Findings, fit: Stage) -> Start:
    """A start for the fit that leads to the scout's optimum.

    The scout's own iterations are one more warm-up, unless the fit gets there without them.
    """
    start = found.start
    if search.sample is None and len(found.stages) == 1:
        short = start
        if not fit.has_noise:
            short = replace(start, warm_ups=tuple(replace(w, noise_d2=math.inf) for w in start.warm_ups))
        rough = roughly(fit, _SCOUT_TOL)
        reached = run(search.trials, short, rough, search.on_iteration)
        scouted = finish(search.trials, rough, found.clusters, search.on_iteration)
        if abs(merit(reached) - merit(scouted)) < _SAME_PLACE:
            return search.described(short, found.starts_tried)
    start = start.then(found.stages[0])
    return search.described(replace(start, warm_ups=(*start.warm_ups, *found.stages[1:])), found.starts_tried)

"""A rough frame skips the search for a start, which is most of a fit's work, and begins as the page did."""

from collections.abc import Sequence
from dataclasses import replace

from fuzzyviz import defaults
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.studies.fit import OnIteration
from fuzzyviz.studies.run import Run, run
from fuzzyviz.studies.settings import Settings

# The iterations beyond this take half a fit's time, and seldom show in the picture.
TOL = 1e-3


def can_skip_search(searched: Sequence[Run], dataset: Dataset, wanted: Sequence[Settings]) -> bool:
    """Whether the starts that won the page's search can serve again, for other points, m or warm-up."""
    if dataset.features != searched[0].dataset.features or len(wanted) != len(searched):
        return False
    return any(each.settings.init == defaults.AUTO for each in searched) and all(
        new == replace(old.settings, m=new.m, warmup=new.warmup)
        for new, old in zip(wanted, searched, strict=True)
    )


def rough_run(
    searched: Run, dataset: Dataset, wanted: Settings, step: int | None, in_time: OnIteration
) -> Run:
    """From the start of `searched`. `step` is the one that will be looked at, or None for the last."""
    earlier = searched.trace
    assert earlier.route is not None
    start, fit = earlier.route
    if wanted.m is None and wanted.record.has_m:  # Only a search could take it from the data again.
        wanted = replace(wanted, m=searched.m)
    if step is None:
        fit = replace(fit, tol=max(fit.tol, TOL))

    kept = [each for each in earlier.steps if each.warm_up]
    is_same_warm_up = dataset is searched.dataset and wanted.warmup == searched.settings.warmup
    if step is None and is_same_warm_up and kept and (warmed := kept[-1].clusters):
        # At the end of a run the warm-up's m hardly shows, so the page's own warm-up serves again.
        start = replace(start, partition=warmed, warm_ups=())
        result = run(dataset, wanted, in_time, replace(earlier, route=(start, fit)))
        steps = (*kept, *result.trace.steps[1:])
        return replace(result, trace=replace(result.trace, steps=steps, random_start=earlier.random_start))

    warm_ups = tuple(
        replace(each, max_iter=wanted.warmup) if each.max_iter == searched.settings.warmup else each
        for each in start.warm_ups
    )
    return run(dataset, wanted, in_time, replace(earlier, route=(replace(start, warm_ups=warm_ups), fit)))

"""A rough frame skips the search for a start, which is most of a fit's work, and begins as the page did."""

from collections.abc import Sequence
from dataclasses import replace

from fuzzyviz import defaults
from fuzzyviz.clustering import Trace
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.studies.run import Run
from fuzzyviz.studies.settings import Settings


def can_skip_search(searched: Sequence[Run], dataset: Dataset, wanted: Sequence[Settings]) -> bool:
    """Whether the starts that won the page's search can serve again, for other points, m or warm-up."""
    if dataset.features != searched[0].dataset.features or len(wanted) != len(searched):
        return False
    return any(each.settings.init == defaults.AUTO for each in searched) and all(
        new == replace(old.settings, m=new.m, warmup=new.warmup)
        for new, old in zip(wanted, searched, strict=True)
    )


def lent(searched: Run, wanted: Settings) -> tuple[Settings, Trace]:
    """The settings of a rough run, and the trace that it is to be like."""
    assert searched.trace.route is not None
    start, fit = searched.trace.route
    warm_ups = tuple(
        replace(each, max_iter=wanted.warmup) if each.max_iter == searched.settings.warmup else each
        for each in start.warm_ups
    )
    like = replace(searched.trace, route=(replace(start, warm_ups=warm_ups), fit))
    if wanted.m is None and wanted.record.has_m:  # Only a search could take it from the data again.
        wanted = replace(wanted, m=searched.m)
    return wanted, like

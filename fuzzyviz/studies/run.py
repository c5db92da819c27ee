"""One fit of one data set, kept half-step by half-step."""

from dataclasses import dataclass
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.clustering import Clusters, Trace
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.limits import MAX_TRACED_VALUES
from fuzzyviz.studies.fit import Fit, OnIteration, estimator_for
from fuzzyviz.studies.settings import Settings


@dataclass(frozen=True, eq=False)
class Replay:
    """A trace with its data: all that a figure needs."""

    dataset: Dataset
    trace: Trace
    order: NDArray[np.intp]
    """The trace's clusters in the order in which they are numbered and coloured."""

    @property
    def c(self) -> int:
        return len(self.order)

    @property
    def final_clusters(self) -> Clusters:
        return next(step.clusters for step in reversed(self.trace.steps) if step.clusters)

    @property
    def sums_to_one(self) -> bool:
        return self.trace.steps[-1].record.sums_to_one

    def memberships(self, step: int = -1, points: NDArray[np.intp] | None = None) -> NDArray[np.float64]:
        return self.trace.memberships(step, points)[:, self.order]


@dataclass(frozen=True, eq=False)
class Run(Replay, Fit):
    """A fit together with its trace."""

    seconds: float

    def memberships(self, step: int = -1, points: NDArray[np.intp] | None = None) -> NDArray[np.float64]:
        is_known = points is None and step in (-1, len(self.trace.steps) - 1)
        return self.final_memberships if is_known else super().memberships(step, points)


def run(
    dataset: Dataset, settings: Settings, on_iteration: OnIteration = None, like: Trace | None = None
) -> Run:
    """`like` is as for `Estimator.trace`."""
    model, options = estimator_for(dataset, settings, on_iteration)
    began = perf_counter()
    trace = model.trace(dataset.X, most_values=MAX_TRACED_VALUES, like=like, **options)
    seconds, order = perf_counter() - began, np.arange(settings.c)
    return Run(dataset=dataset, order=order, settings=settings, model=model, trace=trace, seconds=seconds)

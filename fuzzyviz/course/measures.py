"""The numbers that a lesson can show, chart and make claims about. What is shown is what is checked."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from math import log, nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.clustering import INDICES, Clusters, validity_indices
from fuzzyviz.clustering.safeguards.fuzzifier import critical_m
from fuzzyviz.course.lesson import Experiment
from fuzzyviz.course.settings import Values, settings_of
from fuzzyviz.course.sources import Source
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.errors import ValidationError
from fuzzyviz.studies.agreement import adjusted_rand, wrong_points
from fuzzyviz.studies.choice import recommend_c
from fuzzyviz.studies.results.findings import is_shared
from fuzzyviz.studies.run import Run, run


def run_of(experiment: Experiment, changes: Values | None = None) -> Run:
    values = experiment.values(changes)
    return _run(experiment.sources[values["dataset"]], tuple(values.items()))


@lru_cache(maxsize=32)
def _run(source: Source, items: tuple[tuple[str, Any], ...]) -> Run:
    values = dict(items)
    return run(source.dataset(values), settings_of(values)).numbered_steadily()


@dataclass(frozen=True, eq=False)
class Moment:
    """One step of a run, with any point that is picked."""

    experiment: Experiment
    run: Run
    row: int = 0
    """Counted from 1."""
    step: int = -1

    @cached_property
    def u(self) -> NDArray[np.float64]:
        return self.run.trace.memberships(self.step)

    @property
    def clusters(self) -> Clusters:
        if (clusters := self.run.trace.steps[self.step].clusters) is None:
            raise ValidationError("There are no clusters yet at this step.")
        return clusters

    @property
    def point(self) -> NDArray[np.intp]:
        if not len(found := np.flatnonzero(self.run.dataset.rows == self.row - 1)):
            raise ValidationError("This measure is of one point, so it needs a row of the data.")
        return found

    @property
    def x(self) -> NDArray[np.float64]:
        return self.run.dataset.X[self.point]

    @property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.u.argmax(axis=1), minlength=self.run.c)

    @property
    def objectives(self) -> list[float]:
        steps = self.run.trace.steps[: self.step + 1 or None]
        return [step.objective for step in steps if step.objective is not None and not step.warm_up]

    @property
    def thicknesses(self) -> NDArray[np.float64]:
        return np.sqrt(np.linalg.eigvalsh(self.clusters.shapes)[:, 0].clip(0))

    @property
    def opening(self) -> Run:
        """The run that the lesson opens on."""
        opening = run_of(self.experiment)
        data, own = self.run.dataset, opening.dataset
        if data.values.shape != own.values.shape or not data.name.startswith(own.name):
            raise ValidationError(
                "This measure compares with the lesson's opening run, which has other data."
            )
        return opening


@dataclass(frozen=True)
class Measure:
    label: str
    of: Callable[[Moment], Any]
    """NaN where it means nothing."""
    digits: str = ".2f"


def _ari(now: Moment) -> float:
    groups = now.run.dataset.groups
    return nan if groups is None else adjusted_rand(groups, now.u.argmax(axis=1))


def _setbacks(now: Moment) -> int:
    scores = np.array([now.run.settings.record.objective.score(value) for value in now.objectives])
    return int(np.sum(np.diff(scores) < -1e-9 * np.abs(scores[1:])))


def _prior(now: Moment) -> float:
    return now.clusters.priors.max() if "prior" in now.clusters.record.learns else nan


def _spread(now: Moment) -> float:
    centers = now.clusters.centers
    return float(np.linalg.norm(centers - centers.mean(axis=0), axis=1).mean())


def _shift(now: Moment) -> float:
    gaps = now.clusters.centers[:, None] - now.opening.final_clusters.centers
    return np.linalg.norm(gaps, axis=2).min(axis=1).max()


def _noise(now: Moment) -> float:
    return now.clusters.noise_memberships(now.x)[0]


def _index(key: str, now: Moment) -> float:
    data = now.run.dataset
    return validity_indices(data.X, now.u, now.run.m, sample_weight=data.weights)[key]


def _groups(now: Moment) -> int:
    """Counting takes far longer than a fit, and is the same for every setting."""
    data = now.run.dataset
    is_own = any(source.whole is data for source in now.experiment.sources.values())
    return _counted_once(data) if is_own else recommend_c(data).best


@lru_cache(maxsize=32)
def _counted_once(dataset: Dataset) -> int:
    return recommend_c(dataset).best


MEASURES = {
    "ari": Measure("Match with the true groups (ARI)", _ari),
    "objective": Measure("Objective", lambda now: (now.objectives or [nan])[-1], ",.1f"),
    "setbacks": Measure("Iterations that lost ground", _setbacks, ".0f"),
    "iterations": Measure("Iterations", lambda now: now.run.trace.steps[now.step].iteration, ".0f"),
    "strongest": Measure("Mean strongest membership", lambda now: now.u.max(axis=1).mean()),
    "shared": Measure("Shared points, %", lambda now: 100 * np.mean(is_shared(now.u)), ".0f"),
    "largest": Measure("Points in the largest cluster", lambda now: now.sizes.max(), ",.0f"),
    "smallest": Measure("Points in the smallest cluster", lambda now: now.sizes.min(), ",.0f"),
    "prior": Measure("Largest weight P", _prior),
    "volume": Measure(
        "Total volume Σ √det F", lambda now: np.sqrt(np.linalg.det(now.clusters.covariances)).sum()
    ),
    "thickest": Measure("Thickest cluster's σ", lambda now: now.thicknesses.max()),
    "thinnest": Measure("Thinnest cluster's σ", lambda now: now.thicknesses.min()),
    "spread": Measure("Spread of the centres", _spread),
    "shift": Measure("Farthest move of a centre", _shift),
    "changed": Measure(
        "Points that changed cluster",
        lambda now: wrong_points(now.opening.assigned, now.u.argmax(axis=1)).sum(),
        ",.0f",
    ),
    "warnings": Measure("Warnings", lambda now: len(now.run.diagnoses), ".0f"),
    "groups": Measure("Groups, by counting valleys", _groups, ".0f"),
    "critical_m": Measure("Critical m*", lambda now: critical_m(now.run.dataset.filled)),
    "membership": Measure("Ringed point's strongest membership", lambda now: now.u[now.point].max()),
    "weight": Measure(
        "Ringed point's weight", lambda now: (now.u[now.point].max() * (1 - _noise(now))) ** now.run.m, ".3f"
    ),
    "noise": Measure("Noise cluster's share of it", _noise),
    "typicality": Measure(
        "Chance of a point so far out", lambda now: now.clusters.typicality(now.x)[0], ".3f"
    ),
    "nearest": Measure(
        "Ringed point's least d²", lambda now: np.exp(now.clusters.log_distances(now.x).min())
    ),
    "decades": Measure(
        "log₁₀ of the ringed point's greatest d²",
        lambda now: now.clusters.log_distances(now.x).max() / log(10),
        ".0f",
    ),
    **{key: Measure(index.name, partial(_index, key), ".3f") for key, index in INDICES.items()},
}


def label_of(name: str, result: Run) -> str:
    return result.settings.record.objective.name if name == "objective" else MEASURES[name].label


def moment_of(experiment: Experiment, changes: Values, step: int = -1) -> Moment:
    result = run_of(experiment, changes)
    return Moment(
        experiment, result, experiment.values(changes)["row"], min(step, len(result.trace.steps) - 1)
    )


def measure(name: str, experiment: Experiment, changes: Values, step: int = -1) -> float:
    return float(MEASURES[name].of(moment_of(experiment, changes, step)))


def reading(name: str, now: Moment) -> float:
    """NaN where there is nothing to measure, as when no point is picked."""
    try:
        return float(MEASURES[name].of(now))
    except ValidationError:
        return nan

"""One fit, with everything that follows from it. The other modules here put it into words and tables."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fuzzyviz import defaults
from fuzzyviz.clustering import Estimator, GroupCount
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.tables import Table
from fuzzyviz.defaults import SHARED_BELOW
from fuzzyviz.phrases import cluster_name
from fuzzyviz.studies.fit import Numbered
from fuzzyviz.studies.results.profiles import Moments, Profiles
from fuzzyviz.studies.results.stability import Stability, measure_stability

# Where memberships need not sum to 1, a row is shared if its second is at least this share of its first.
RIVALLING = 0.5


def is_shared(memberships: NDArray[np.float64]) -> NDArray[np.bool_]:
    """For memberships that sum to 1, as the player counts them."""
    return 100 * memberships.max(axis=1) + 0.5 < SHARED_BELOW


@dataclass(frozen=True, eq=False)
class Findings(Numbered):
    """Everything that it gives out is numbered by `order`."""

    dataset: Dataset
    model: Estimator
    order: NDArray[np.intp]
    table: Table | None = None
    names: tuple[str, ...] = ()
    choice: GroupCount | None = None
    """How many groups the data seems to have, if that was asked."""
    stability: Stability | None = None

    @property
    def c(self) -> int:
        return len(self.order)

    @property
    def cluster_names(self) -> list[str]:
        return [cluster_name(self.names, i) for i in range(self.c)]

    @property
    def features(self) -> tuple[str, ...]:
        """The names of `values`' columns."""
        return self.dataset.scaling.point_names(self.dataset.features)

    @property
    def values(self) -> NDArray[np.float64]:
        """The rows in the file's units. If each was standardised, its level meant nothing, and stays out."""
        return self.dataset.X if self.dataset.scaling.kind == "rows" else self.dataset.values

    @cached_property
    def memberships(self) -> NDArray[np.float64]:
        return self.final_memberships

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.assigned, minlength=self.c)

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        return np.ones(len(self.assigned)) if self.dataset.weights is None else self.dataset.weights

    @cached_property
    def runner_up(self) -> NDArray[np.intp]:
        """Each row's second strongest cluster, or on a tie the nearer one."""
        return np.lexsort((self.distances, -self.memberships, np.arange(self.c) == self.assigned[:, None]))[
            :, 0
        ]

    @cached_property
    def distances(self) -> NDArray[np.float64]:
        return self.model.clusters_.log_distances(self.dataset.X)[:, self.order]

    @cached_property
    def ambiguity(self) -> NDArray[np.float64]:
        """Each row's second membership over its first."""
        first, second = self.at(self.memberships, self.assigned), self.at(self.memberships, self.runner_up)
        return np.divide(second, first, out=np.zeros(len(first)), where=(first > 0) & (self.c > 1))

    @cached_property
    def typicality(self) -> NDArray[np.float64]:
        return self.model.clusters_.typicality(self.dataset.X)

    @cached_property
    def is_stray(self) -> NDArray[np.bool_]:
        """It fits no cluster, or the fit gave most of it to a noise cluster."""
        return self.model.clusters_.is_stray(self.dataset.X, self.typicality)

    @cached_property
    def is_described(self) -> NDArray[np.bool_]:
        """Where the fit has set stray rows aside, so do the means: one code of −999 would swamp them."""
        return ~(self.is_stray & self.model.noise_)

    @cached_property
    def profiles(self) -> Profiles:
        weights = self.weights * self.is_described
        return Profiles(
            *(Moments.of(each, self.assigned, self.c, weights) for each in (self.values, self.dataset.X))
        )

    def with_stability(
        self, resamples: int = defaults.RESAMPLES, on_progress: Callable[[float], object] | None = None
    ) -> Self:
        stability = measure_stability(self.dataset, self.model, self.assigned, resamples, on_progress)
        return replace(self, stability=stability)

    @staticmethod
    def at(values: NDArray[np.float64], clusters: NDArray[np.intp]) -> NDArray[np.float64]:
        """Each row's value for its own one of `clusters`."""
        return np.take_along_axis(values, clusters[:, None], axis=1)[:, 0]

"""Every half-step of a fit."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers, Method
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.iteration import RandomMemberships


@dataclass(frozen=True, eq=False)
class Step:
    """The start, or one half of an iteration."""

    kind: Literal["start", "clusters", "memberships"]
    method: Method
    warm_up: bool
    #: Counted within the stretch (a warm-up, or the fit itself). The start is 0.
    iteration: int
    #: The clusters as they stand after this step. None at a start from random memberships.
    clusters: Clusters | None
    #: The clusters that gave the current memberships. None while these are the random ones.
    memberships_from: Clusters | None
    #: On "memberships" steps: Σ w d² for FCM and GK, the mixture log-likelihood for GG.
    objective: float | None = None
    #: On "memberships" steps: the largest change of any membership.
    change: float | None = None


@dataclass(frozen=True, eq=False)
class Trace:
    """A fit, half-step by half-step. It keeps clusters only, and recomputes memberships from them."""

    X: Floats = field(repr=False)
    steps: tuple[Step, ...] = field(repr=False)
    start: str
    converged: bool
    #: Iterations of the fit itself, without any warm-up.
    n_iter: int
    random_start: RandomMemberships | None = field(default=None, repr=False)

    def memberships(self, step: int = -1, rows: Integers | None = None) -> Floats:
        """The memberships after `steps[step]`, of all rows or of those with the given indices."""
        clusters = self.steps[step].memberships_from
        if clusters is not None:
            return clusters.memberships(self.X if rows is None else self.X[rows])
        assert self.random_start is not None
        n = len(self.X)
        return self.random_start.of_rows(np.arange(n) if rows is None else np.asarray(rows) % n)

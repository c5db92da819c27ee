"""Every half-step of a fit."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.methods.record import Method
from fuzzyviz.clustering.methods.registry import METHODS
from fuzzyviz.clustering.methods.wording import RANDOM_CAPTION, Caption
from fuzzyviz.clustering.safeguards import wording
from fuzzyviz.clustering.stages import RandomMemberships, Stage
from fuzzyviz.clustering.starts.seeding import Start


@dataclass(frozen=True, eq=False)
class Step:
    """The start, or one half of an iteration."""

    kind: Literal["start", "clusters", "memberships"]
    #: The key of the method that is running. `record` is the method itself.
    method: str
    warm_up: bool
    #: Counted within the stage (a warm-up, or the fit itself). The start is 0.
    iteration: int
    #: The clusters as they stand after this step. None at a start from random memberships.
    clusters: Clusters | None
    #: The clusters that gave the current memberships. None while these are the random ones.
    memberships_from: Clusters | None
    #: On "memberships" steps: the value of `record.objective`.
    objective: float | None = None
    #: On "memberships" steps: the largest change of any membership.
    change: float | None = None
    #: How many iterations just before this step were left out, for want of room.
    skipped: int = 0

    @property
    def record(self) -> Method:
        return METHODS[self.method]

    @property
    def caption(self) -> Caption:
        """The formulas that this step applied. At a start they are those that gave its memberships."""
        if self.clusters is None:
            return RANDOM_CAPTION
        if self.kind == "clusters":
            return wording.clusters_caption(self.clusters)
        return wording.memberships_caption(self.clusters)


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
    #: A sentence for each safeguard that acted in the fit itself.
    safeguards: tuple[str, ...] = ()
    #: The start and the stage that were run, for `Estimator.trace(like=...)`.
    route: tuple[Start, Stage] | None = field(default=None, repr=False)

    def memberships(self, step: int = -1, rows: Integers | None = None) -> Floats:
        """The memberships after `steps[step]`, of all rows or of those with the given indices."""
        clusters = self.steps[step].memberships_from
        if clusters is not None:
            return clusters.memberships(self.X if rows is None else self.X[rows])
        assert self.random_start is not None
        n = len(self.X)
        return self.random_start.of_rows(np.arange(n) if rows is None else np.asarray(rows) % n)

"""What a run is made of: a partition to begin with, stages of one method each, and the states they reach."""

import math
from dataclasses import dataclass, field

from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.engines.random import random_memberships
from fuzzyviz.clustering.methods.record import Method
from fuzzyviz.clustering.safeguards.models import Modelling


@dataclass(frozen=True, eq=False)
class RandomMemberships:
    """A start without clusters. Its memberships follow from the seed, so they need not be kept."""

    seed: int
    #: Not clusters yet: c copies of a point amid the data, about which the first moments are taken.
    centers: Floats

    def of_rows(self, rows: Integers) -> Floats:
        """The memberships of the rows with these indices."""
        return random_memberships(self.seed, rows, len(self.centers))


#: Anything that gives every row memberships.
Partition = Clusters | RandomMemberships


@dataclass(frozen=True, eq=False)
class Stage:
    """The settings for consecutive iterations of one method: a warm-up, or the fit itself."""

    method: Method
    #: The m of whichever methods of the run have one.
    fuzzifier: float
    max_iter: int
    tol: float
    #: The W of methods with a fixed norm: a (1, p) diagonal or a (p, p) lower triangle.
    norm: Floats
    #: The ridge of methods that learn shapes, and the column spreads that are its units.
    ridge: float
    spreads: Floats
    #: The rows that it runs on, if not all.
    sample: Floats | None = field(default=None, repr=False)
    #: The safeguards: any covariance model; Davé's δ²; and for a mixture, the sides of a background's box.
    modelling: Modelling | None = None
    noise_d2: float = math.inf
    log_widths: Floats | None = None

    @property
    def has_noise(self) -> bool:
        return self.log_widths is not None or self.noise_d2 < math.inf

    @property
    def m(self) -> float:
        """The exponent of the weights w = u^m."""
        return self.fuzzifier if self.method.has_m else 1.0


@dataclass(frozen=True, eq=False)
class State:
    """Where a stage stands after a whole iteration."""

    clusters: Clusters
    #: What gave the memberships from which these clusters were estimated. `finish` keeps it up to date
    #: only for a fixed norm.
    previous: Partition
    iteration: int
    objective: float
    change: float
    converged: bool
    #: The rows' total weight, over which the objective is summed.
    weight: float

"""`Method`: all that the rest of fuzzyviz knows about a method. No other code tests a method's name."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

from fuzzyviz import defaults
from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.methods.rules import MembershipRule, Metric
from fuzzyviz.clustering.methods.wording import Arithmetic, Caption

if TYPE_CHECKING:
    from fuzzyviz.clustering.estimator import Estimator


@dataclass(frozen=True)
class Objective:
    """The number by which a method's progress is shown."""

    name: str
    #: A log-likelihood is a sum of logarithms, so runs differ by an amount per row. Other objectives are
    #: positive costs, and runs differ by a ratio.
    is_likelihood: bool

    @property
    def higher_is_better(self) -> bool:
        return self.is_likelihood

    def score(self, value: float) -> float:
        """The value signed so that higher is better. Applied to a score, it gives the value back."""
        return value if self.higher_is_better else -value


COST = Objective("Objective J", is_likelihood=False)
LOG_LIKELIHOOD = Objective("Log-likelihood", is_likelihood=True)


class Recipe(NamedTuple):
    """How a start is made: "random" memberships, or "greedy" or "plain" k-means++; then any warm-up."""

    seeding: Literal["random", "greedy", "plain"]
    #: The key of the method that runs first.
    warm_up: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Method:
    """A method's names, rules, settings and wording."""

    #: As in links, the command, and `Clusters.method`.
    key: str
    label: str
    name: str
    #: Who published it, as a paper would cite them.
    origin: str
    #: What it does, to follow its name and a colon.
    about: str
    #: What it may vary, to follow its label in a sentence.
    freedom: str
    #: Whether it is offered at first sight, or one click further.
    in_front: bool = False
    #: The class that fits it. `estimator` is the same with scikit-learn's interface, which is slow to import.
    bare_estimator: "Callable[..., Estimator]"

    metric: Metric | None = None
    #: Whether the metric gives log d², because d² would overflow.
    log_distance: bool = False
    update_memberships: MembershipRule
    #: Each cluster's fixed bandwidth, from the first weighted means of δ² in each column, and the centres.
    bandwidths: Callable[[Floats, Floats], Floats] | None = None
    objective: Objective
    #: What each cluster has of its own in the distance, beside its centre.
    learns: frozenset[Literal["shape", "volume", "prior"]] = frozenset()
    sums_to_one: bool = True
    #: Whether every membership is 0 or 1.
    crisp: bool = False

    #: Without a fuzzifier a point's weight is its membership, and the method's clusters have m = 1.
    has_m: bool = True
    #: The estimator's name for the ridge, if it has one.
    ridge_parameter: str | None = None
    #: The named starts that it accepts. Every method accepts given centres.
    starts: tuple[str, ...] = defaults.STARTS
    #: What `init="auto"` tries. Of equally good ones the first wins.
    candidates: tuple[Recipe, ...] = ()
    #: The key of the method whose memberships bare centres give, at a start.
    seeded_by: str = "fcm"
    #: The key of a method that always runs first, to its end. The start is chosen for that one.
    refines: str | None = None
    #: The key of the mixture that finds its covariance model and its stray rows, if it is not one itself.
    scout: str | None = None

    clusters_caption: Caption
    memberships_caption: Caption
    #: The latter where a fixed norm is not the Euclidean one.
    rescaled_caption: Caption | None = None
    arithmetic: Arithmetic

    @property
    def estimator(self) -> "Callable[..., Estimator]":
        return getattr(import_module("fuzzyviz.clustering.scikit"), self.bare_estimator.__name__)

    @property
    def learns_shape(self) -> bool:
        return "shape" in self.learns

    @property
    def has_warm_up(self) -> bool:
        """Whether the estimator has `init_iter`."""
        return any(start in defaults.WARM_STARTS for start in self.starts)

    @property
    def has_noise(self) -> bool:
        """Whether the estimator has `noise`. It has `covariance_type` if the method learns shapes."""
        return self.scout is not None or self.objective.is_likelihood

    def __repr__(self) -> str:
        return f"METHODS[{self.key!r}]"

"""EM for a Gaussian mixture, after Dempster, Laird and Rubin (1977).

    update the clusters (M)      v_i, F_i and P_i as in GG, but with the weights w = u
    update the memberships (E)   d² as in GG,  u_i ∝ 1/d² ∝ P_i N(x; v_i, F_i)

GG at m = 2 gives the same memberships from the same clusters, and differs only in weighting by u². Here
each iteration raises the log-likelihood, up to the ridge.
"""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from fuzzyviz import defaults
from fuzzyviz.clustering.estimator import Estimator, RandomState
from fuzzyviz.clustering.methods import gg
from fuzzyviz.clustering.methods.operations import PerCluster, Value, exp, log
from fuzzyviz.clustering.methods.record import LOG_LIKELIHOOD, Method
from fuzzyviz.clustering.methods.rules import Constants, least
from fuzzyviz.clustering.methods.wording import Arithmetic, Caption, Heading


def update_memberships(log_d2: PerCluster, u: PerCluster, w: PerCluster, constants: Constants) -> Value:
    """u_i ∝ 1/d_i², each relative to the nearest cluster's: Bayes' rule. Returns the log density."""
    nearest, total_pull = least(log_d2), 0.0
    for i in range(len(u)):
        u[i] = exp(nearest - log_d2[i])
        total_pull += u[i]
    scale = 1.0 / total_pull
    for i in range(len(u)):
        u[i] = w[i] = u[i] * scale
    return log(total_pull) - nearest - constants.p * gg.HALF_LOG_2PI


@dataclass(eq=False, repr=False)
class EM(Estimator):
    """A Gaussian mixture. It has the parameters, but for m, and attributes of `GG`.

    Its starts are those of GG at m = 2.

    Examples
    --------
    >>> EM(n_clusters=2, init=[[0], [9]]).fit([[0], [1], [2], [9], [10]]).priors_.round(2).tolist()
    [0.6, 0.4]
    """

    _key = "em"
    n_clusters: int = defaults.N_CLUSTERS
    max_iter: int = defaults.MAX_ITER
    tol: float = defaults.TOL
    init: str | ArrayLike = defaults.INIT
    init_iter: int = defaults.INIT_ITER
    n_init: int = defaults.N_INIT
    random_state: RandomState = None
    reg_covar: float = defaults.RIDGE
    covariance_type: str = defaults.AUTO
    noise: bool | str = defaults.AUTO


METHOD = Method(
    key="em",
    label="EM",
    name="Gaussian mixture by EM",
    origin="Dempster, Laird and Rubin 1977",
    about="as GG at m = 2, but points weigh u, not u².",
    freedom=f"{gg.METHOD.freedom}, with points weighing u",
    bare_estimator=EM,
    metric=gg.metric,
    log_distance=True,
    update_memberships=update_memberships,
    objective=LOG_LIKELIHOOD,
    learns=gg.METHOD.learns,
    has_m=False,
    ridge_parameter="reg_covar",
    candidates=gg.METHOD.candidates,
    clusters_caption=Caption(
        ("v_{i} = Σ u x / Σ u", "F_{i} = Σ u δδ^{⊤} / Σ u", "P_{i} ∝ Σ u"),
        "Each cluster takes its points' mean, covariance and weight, by u (GG at m = 2: by u²); δ = x − v.",
    ),
    memberships_caption=Caption(
        (gg.DISTANCE, "u_{i} ∝ 1/d_{i}²"),
        "Each point is shared out by how likely each cluster is to produce it, as in GG at m = 2.",
    ),
    arithmetic=Arithmetic(
        between=Heading("pull", "1/d²"),
        log_between=lambda log_d2, _: -log_d2,
        note=gg.METHOD.arithmetic.note,
        weight=Heading("weight", "u"),
    ),
)

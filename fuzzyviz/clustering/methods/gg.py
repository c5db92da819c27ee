"""After Gath and Geva (1989). Each cluster learns its own shape, volume and weight.

    update the clusters      v_i and F_i as in GK,  P_i = Σ_k w_ik / Σ_jk w_jk
    update the memberships   d² = (√det F_i / P_i) exp(½ δᵀF_i⁻¹δ),  u_i ∝ (1/d²)^(1/(m−1))

1/d² is cluster i's part in the density of a Gaussian mixture, times (2π)^(p/2). The exponential would
overflow, so the rules work with log d². Progress is shown by the mixture's log-likelihood, which can fall.
"""

import math
from dataclasses import dataclass

from fuzzyviz import defaults
from fuzzyviz.clustering.estimator import FuzzyEstimator
from fuzzyviz.clustering.methods.operations import PerCluster, Value, exp, log
from fuzzyviz.clustering.methods.record import LOG_LIKELIHOOD, Method, Recipe
from fuzzyviz.clustering.methods.rules import Constants, least, share_out
from fuzzyviz.clustering.methods.wording import BY_PULL, CENTER, COVARIANCE, SHARE, Caption

HALF_LOG_2PI = math.log(2 * math.pi) / 2
DISTANCE = "d_{i}² = (√(det F_{i}) / P_{i}) exp(½ δ^{⊤}F_{i}^{−1}δ)"


def metric(log_det: float, prior: float, p: int) -> tuple[float, float]:
    """log d² = ½ · δᵀF⁻¹δ + (½ log det F − log P)"""
    return 0.5, 0.5 * log_det - math.log(prior)


def update_memberships(log_d2: PerCluster, u: PerCluster, w: PerCluster, constants: Constants) -> Value:
    """u_i ∝ (1/d_i²)^(1/(m−1)), each 1/d² relative to the nearest cluster's."""
    m, nearest = constants.m, least(log_d2)
    total_pull = total_closeness = 0.0
    for i in range(len(log_d2)):
        closeness = exp(nearest - log_d2[i])
        pull = closeness if m == 2 else exp((nearest - log_d2[i]) * (1 / (m - 1)))
        u[i], w[i] = pull, closeness
        total_pull += pull
        total_closeness += closeness
    log_density = log(total_closeness) - nearest - constants.p * HALF_LOG_2PI
    share_out(u, w, total_pull, m)
    return log_density


@dataclass(eq=False, repr=False)
class GG(FuzzyEstimator):
    """Gath-Geva. It has the parameters and attributes of `FuzzyEstimator`, and these.

    Parameters
    ----------
    reg_covar : float, default=1e-6
        The ridge, as `reg` of `GK`.

    Attributes
    ----------
    priors_ : array of shape (n_clusters,)
        They sum to 1.
    objective_, score_ : float
        Both are the log-likelihood of the data under the mixture with these centres, covariances and priors.
    """

    _key = "gg"
    reg_covar: float = defaults.RIDGE
    covariance_type: str = defaults.AUTO
    noise: bool | str = defaults.AUTO


METHOD = Method(
    key="gg",
    label="GG",
    name="Gath-Geva",
    origin="Gath and Geva 1989",
    about="each cluster learns its shape, volume and weight.",
    freedom="learns each cluster's shape, volume and weight",
    in_front=True,
    bare_estimator=GG,
    metric=metric,
    log_distance=True,
    update_memberships=update_memberships,
    objective=LOG_LIKELIHOOD,
    learns=frozenset({"shape", "volume", "prior"}),
    ridge_parameter="reg_covar",
    candidates=(
        Recipe("greedy", "fcm"),
        Recipe("greedy", "gk"),
        Recipe("random", "gk"),
        Recipe("plain", "gk"),
    )
    * 2
    + (Recipe("random", "fcm"), Recipe("plain", "fcm"), Recipe("greedy"), Recipe("random", "gk")),
    clusters_caption=Caption(
        (CENTER, COVARIANCE, "P_{i} ∝ Σ u^{m}"),
        "Each cluster takes its points' mean, covariance and weight, by uᵐ (EM: by u); δ = x − v.",
    ),
    memberships_caption=Caption(
        (DISTANCE, SHARE),
        "Shares u follow each cluster's likelihood. δ: x − centre; F: covariance; P: weight.",
    ),
    arithmetic=BY_PULL,
)

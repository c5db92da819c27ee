"""After Gustafson and Kessel (1978). Each cluster learns its own shape, at a fixed volume.

    update the clusters      v_i as in FCM,  F_i = Σ_k w_ik δδᵀ / Σ_k w_ik,  with δ = x_k − v_i
    update the memberships   d² = det(F_i)^(1/p) δᵀF_i⁻¹δ,  u_i ∝ (1/d²)^(1/(m−1)) as in FCM

Both half-steps lower J = Σ w d², up to the ridge.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fuzzyviz import defaults
from fuzzyviz.clustering import inputs
from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.estimator import FuzzyEstimator
from fuzzyviz.clustering.methods import fcm, norms
from fuzzyviz.clustering.methods.record import COST, Method, Recipe
from fuzzyviz.clustering.methods.wording import BY_PULL, CENTER, COVARIANCE, SHARE, Caption


def metric(log_det: float, prior: float, p: int) -> tuple[float, float]:
    """d² = det(F)^(1/p) · δᵀF⁻¹δ + 0. The factor gives every cluster's norm the determinant 1."""
    return math.exp(log_det / p), 0.0


@dataclass(eq=False, repr=False)
class GK(FuzzyEstimator):
    """Gustafson-Kessel. It has the parameters and attributes of `FuzzyEstimator`, and these.

    Parameters
    ----------
    reg : float, default=1e-6
        The ridge: reg · trace(F)/p is added to each covariance's diagonal, with every column in units of its
        own robust spread. 0 is the published algorithm.
    distance : "euclidean"
        The learned norm takes the place of any other, so other values are refused.

    Attributes
    ----------
    norm_matrices_ : array of shape (n_clusters, p, p)
        The A of each cluster's δᵀAδ, with det A = 1. `norm_matrices` and `centers` are aliases.
    """

    _key = "gk"
    reg: float = defaults.RIDGE
    distance: str = "euclidean"
    distance_params: Mapping[str, Any] | None = None
    covariance_type: str = defaults.AUTO
    noise: bool | str = defaults.AUTO

    @property
    def centers(self) -> Floats:
        return self.centers_

    @property
    def norm_matrices_(self) -> Floats:
        return self.clusters_.norm_matrices

    @property
    def norm_matrices(self) -> Floats:
        return self.norm_matrices_

    def check_parameters(self) -> None:
        super().check_parameters()
        inputs.one_of("distance", self.distance, ["euclidean"], " for GK, which learns its own norm")
        norms.check_distance(self.distance, self.distance_params)


METHOD = Method(
    key="gk",
    label="GK",
    name="Gustafson-Kessel",
    origin="Gustafson and Kessel 1978",
    about="each cluster learns its shape, at a fixed volume.",
    freedom="learns each cluster's shape but gives all the same volume",
    in_front=True,
    bare_estimator=GK,
    metric=metric,
    update_memberships=fcm.update_memberships,
    objective=COST,
    scout="gg",
    learns=frozenset({"shape"}),
    ridge_parameter="reg",
    candidates=(Recipe("greedy"), Recipe("random"), Recipe("plain"), Recipe("greedy", "fcm")) * 2
    + (Recipe("random"),) * 2,
    clusters_caption=Caption(
        (CENTER, COVARIANCE), "Each cluster takes its points' weighted mean and shape; δ = x − v."
    ),
    memberships_caption=Caption(
        ("d_{i}² = det(F_{i})^{1/p} δ^{⊤}F_{i}^{−1}δ", SHARE),
        "Each point is shared out by a distance that is short along a cluster.",
    ),
    arithmetic=BY_PULL,
)

"""Fuzzy c-means, after Bezdek (1981). Clusters differ in position only.

    update the clusters      v_i = Σ_k w_ik x_k / Σ_k w_ik,  with w = u^m
    update the memberships   d² = |x − v_i|²,  u_i ∝ (1/d²)^(1/(m−1))

Both half-steps lower J = Σ w d². The first is the same for every method, and is in `moments.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fuzzyviz import defaults
from fuzzyviz.clustering import inputs
from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.engines.protocol import Engine
from fuzzyviz.clustering.estimator import FuzzyEstimator
from fuzzyviz.clustering.methods import norms
from fuzzyviz.clustering.methods.operations import PerCluster, Value, if_less, power
from fuzzyviz.clustering.methods.record import COST, Method, Recipe
from fuzzyviz.clustering.methods.rules import Constants, least, share_out
from fuzzyviz.clustering.methods.wording import BY_PULL, CENTER, PLAIN_DISTANCE, SHARE, Caption


def update_memberships(d2: PerCluster, u: PerCluster, w: PerCluster, constants: Constants) -> Value:
    """u_i ∝ (1/d_i²)^(1/(m−1)). Each 1/d² is taken relative to the nearest cluster's, so none overflows."""
    m, nearest, total_pull = constants.m, least(d2), 0.0
    for i in range(len(d2)):
        closeness = if_less(nearest, d2[i], nearest / d2[i], 1.0)  # 1 on a centre, not 0/0
        pull = power(closeness, 1 / (m - 1))
        u[i], w[i] = pull, closeness
        total_pull += pull
    return nearest * share_out(u, w, total_pull, m)  # This equals the point's Σ w d².


@dataclass(eq=False, repr=False)
class FCM(FuzzyEstimator):
    """Fuzzy c-means. It has the parameters and attributes of `FuzzyEstimator`, and these.

    Parameters
    ----------
    distance : {"euclidean", "seuclidean", "mahalanobis"}, default="euclidean"
    distance_params : dict or None, default=None
        "V" (variances) for "seuclidean" or "VI" (an inverse covariance) for "mahalanobis", as in SciPy.
        Without it they come from the data.

    Examples
    --------
    >>> model = FCM(n_clusters=2, init=[[0], [9]]).fit([[0], [1], [9], [10]])
    >>> model.predict_proba([[5], [1]]).round(2).tolist()
    [[0.5, 0.5], [1.0, 0.0]]
    """

    _key = "fcm"
    distance: str = "euclidean"
    distance_params: Mapping[str, Any] | None = None
    noise: bool | str = defaults.AUTO

    def check_parameters(self) -> None:
        super().check_parameters()
        norms.check_distance(inputs.one_of("distance", self.distance, norms.KEYS), self.distance_params)

    def _norm(self, engine: Engine, bounds: Floats) -> Floats:
        return norms.fixed_norm(self.distance, self.distance_params, engine, bounds)


METHOD = Method(
    key="fcm",
    label="FCM",
    name="Fuzzy c-means",
    origin="Bezdek 1981",
    about="clusters are round.",
    freedom="takes every cluster to be round",
    in_front=True,
    bare_estimator=FCM,
    update_memberships=update_memberships,
    objective=COST,
    scout="gg",
    candidates=(Recipe("greedy"),) * 4 + (Recipe("plain"), Recipe("random")),
    clusters_caption=Caption((CENTER,), "Each centre moves to the weighted mean of all points."),
    memberships_caption=Caption(
        (PLAIN_DISTANCE, SHARE), "Each point is shared out by plain distance; δ = x − v."
    ),
    rescaled_caption=Caption(
        ("d_{i}² = δ^{⊤}A δ", SHARE),
        "Each point is shared out by distance, with A rescaling the columns; δ = x − v.",
    ),
    arithmetic=BY_PULL,
)

"""Possibilistic c-means, after Krishnapuram and Keller (1993). It goes on from a finished FCM run.

    once, from FCM's result   η_i = Σ_k w_ik d²_ik / Σ_k w_ik,  with w = u^m
    update the clusters       v_i as in FCM
    update the memberships    u_i = 1 / (1 + (d_i²/η_i)^(1/(m−1)))

A membership says how typical a point is of one cluster, whatever the others do. So a point's memberships need
not sum to 1, and an outlier has none. Both half-steps lower J = Σ [w d² + η (1 − u)^m]. Nothing in J keeps
the clusters apart: where groups touch, two often end in the same place.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fuzzyviz import defaults
from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.estimator import Estimator, RandomState
from fuzzyviz.clustering.methods.operations import PerCluster, Value, if_less, maximum, minimum, power
from fuzzyviz.clustering.methods.record import COST, Method
from fuzzyviz.clustering.methods.rules import Constants
from fuzzyviz.clustering.methods.wording import CENTER, PLAIN_DISTANCE, Arithmetic, Caption, Heading
from fuzzyviz.clustering.safeguards.fuzzifier import FuzzifierParameter
from fuzzyviz.clustering.stages import State

# A cluster of identical rows has η = 0. This much of |v|² keeps them typical, though v is rounded.
_NARROWEST = 1e-28


def bandwidths(squares: Floats, centers: Floats) -> Floats:
    """η, the weighted mean of d²: the sum of each column's weighted mean of δ²."""
    return np.maximum(squares.sum(axis=1), _NARROWEST * (centers**2).sum(axis=1) + 1e-300)


def update_memberships(d2: PerCluster, u: PerCluster, w: PerCluster, constants: Constants) -> Value:
    """u_i = 1 / (1 + (d_i²/η_i)^(1/(m−1))). Beyond η the ratio is turned over, so that it cannot overflow."""
    m, cost = constants.m, 0.0
    for i in range(len(d2)):
        eta = constants.bandwidths[i]
        odds = power(minimum(d2[i], eta) / maximum(d2[i], eta), 1 / (m - 1))
        u[i] = if_less(d2[i], eta, 1.0, odds) / (1.0 + odds)
        w[i] = u[i] * power(u[i], m - 1)
        atypicality = if_less(d2[i], eta, odds, 1.0) / (1.0 + odds)  # 1 − u, without losing digits
        cost += eta * power(atypicality, m - 1)  # At this u, that equals w d² + η (1 − u)^m.
    return cost


@dataclass(eq=False, repr=False)
class PCM(Estimator):
    """Possibilistic c-means, with the parameters and attributes of `Estimator`, and these.

    `init` and `n_init` start the FCM run that comes first, and `max_iter` and `tol` hold for both.

    Parameters
    ----------
    m : float or "auto", default="auto"
        The fuzzifier, above 1. Near 1, memberships fall from 1 to 0 sharply at d² = η.

    Attributes
    ----------
    bandwidths_ : array of shape (n_clusters,)
        η: the squared distance at which a membership is ½.

    Examples
    --------
    >>> model = PCM(n_clusters=2, init=[[0], [9]]).fit([[0], [1], [2], [8], [9], [10]])
    >>> model.predict_proba([[5]]).round(2).tolist()
    [[0.04, 0.04]]
    """

    _key = "pcm"
    n_clusters: int = defaults.N_CLUSTERS
    m: Any = FuzzifierParameter()  # noqa: RUF009
    max_iter: int = defaults.MAX_ITER
    tol: float = defaults.TOL
    init: str | ArrayLike = defaults.INIT
    n_init: int = defaults.N_INIT
    random_state: RandomState = None

    def _remember(self, state: State) -> None:
        super()._remember(state)
        self.bandwidths_ = state.clusters.bandwidths


METHOD = Method(
    key="pcm",
    label="PCM",
    name="Possibilistic c-means",
    origin="Krishnapuram and Keller 1993",
    about="each round cluster rates each point by itself, so an outlier belongs to none.",
    freedom="lets each round cluster rate the points without regard to the others",
    bare_estimator=PCM,
    update_memberships=update_memberships,
    bandwidths=bandwidths,
    objective=COST,
    sums_to_one=False,
    starts=defaults.COLD_STARTS,
    refines="fcm",
    clusters_caption=Caption((CENTER,), "Each centre moves to the mean of the points most typical of it."),
    memberships_caption=Caption(
        (PLAIN_DISTANCE, "u_{i} = 1 / (1 + (d_{i}²/η_{i})^{1/(m−1)})"),
        "Each cluster rates each point by itself; η is its mean d² under FCM, and δ = x − v.",
    ),
    arithmetic=Arithmetic(
        between=Heading("remoteness", "(d²/η)^{1/(m−1)}"),
        log_between=lambda log_d2, clusters: (log_d2 - np.log(clusters.bandwidths)) / (clusters.m - 1),
        has_total=False,
        note="Each typicality is 1 / (1 + remoteness). They need not sum to 1.",
        membership=Heading("typicality", "u"),
    ),
)

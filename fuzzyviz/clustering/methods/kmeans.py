"""k-means, by the iteration of Lloyd (1982). It is what FCM becomes as m falls to 1.

    update the clusters      v_i = the mean of the cluster's points
    update the memberships   u_i = 1 for the nearest centre, and 0 for the others

Both half-steps lower J = Σ u d², the sum of squared distances from each point to its centre.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fuzzyviz import defaults
from fuzzyviz.clustering.estimator import Estimator, RandomState
from fuzzyviz.clustering.methods import fcm
from fuzzyviz.clustering.methods.operations import PerCluster, Value, if_less
from fuzzyviz.clustering.methods.record import COST, Method
from fuzzyviz.clustering.methods.rules import Constants, least
from fuzzyviz.clustering.methods.wording import PLAIN_DISTANCE, Arithmetic, Caption, Heading


def update_memberships(d2: PerCluster, u: PerCluster, w: PerCluster, constants: Constants) -> Value:
    """The nearest centre gets the whole point. Of equally near ones, the first does."""
    nearest, left = least(d2), 1.0
    for i in range(len(d2)):
        share = if_less(nearest, d2[i], 0.0, left)
        u[i] = w[i] = share
        left -= share
    return nearest


@dataclass(eq=False, repr=False)
class KMeans(Estimator):
    """k-means, with the parameters and attributes of `Estimator`. Its starts have no warm-up.

    Examples
    --------
    >>> KMeans(n_clusters=2, init=[[0], [9]]).fit([[0], [1], [9], [10]]).predict_proba([[4.9]]).tolist()
    [[1.0, 0.0]]
    """

    _key = "kmeans"
    n_clusters: int = defaults.N_CLUSTERS
    max_iter: int = defaults.MAX_ITER
    tol: float = defaults.TOL
    init: str | ArrayLike = defaults.INIT
    n_init: int = defaults.N_INIT
    random_state: RandomState = None


METHOD = Method(
    key="kmeans",
    label="k-means",
    name="k-means",
    origin="Lloyd 1982",
    about="clusters are round, and each point is in exactly one.",
    freedom="takes every cluster to be round, and gives each point wholly to one",
    bare_estimator=KMeans,
    update_memberships=update_memberships,
    objective=COST,
    crisp=True,
    has_m=False,
    starts=defaults.COLD_STARTS,
    candidates=fcm.METHOD.candidates,
    seeded_by="kmeans",
    clusters_caption=Caption(("v_{i} = Σ u x / Σ u",), "Each centre moves to the mean of its own points."),
    memberships_caption=Caption(
        (PLAIN_DISTANCE, "u_{i} = 1 if d_{i}² is least, else 0"),
        "Each point goes wholly to its nearest centre; δ = x − v.",
    ),
    arithmetic=Arithmetic(
        between=Heading("over the least", "d²/min d²"),
        log_between=lambda log_d2, _: np.subtract(
            log_d2, log_d2.min(), out=np.zeros(len(log_d2)), where=log_d2 > log_d2.min()
        ),
        has_total=False,
        note="The nearest cluster gets the whole point.",
        weight=Heading("weight", "u"),
    ),
)

"""Other packages' fits behind one interface. See docs/benchmarks.md for how to install them."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import fcmeans
import numpy as np
import skfuzzy
import soft_clustering
from numpy.typing import NDArray
from sklearn.mixture import GaussianMixture
from tribbleclustering import cfcm

Rows = NDArray[np.float64]
#: Fit (X, c, m, most iterations) from a random start with the tightest tolerance; return the iterations run.
TimedFit = Callable[[Rows, int, float, int], int]
#: Fit (X, c, seed) at the package's defaults; return the labels.
DefaultFit = Callable[[Rows, int, int], Any]


def _counting(model: Any) -> TimedFit:
    """fuzzy-c-means reports no iteration count, and its GG would first run a whole GK."""
    updates: list[None] = []

    class Counted(model):
        def _init_u(self, X: Rows) -> None:
            fcmeans.FCM._init_u(self, X)

        def _update_u(self, X: Rows) -> None:
            updates.append(None)
            super()._update_u(X)

    def fit(X: Rows, c: int, m: float, iterations: int) -> int:
        updates.clear()
        # Its GG can end on a singular matrix. The iterations up to then still show its speed.
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            Counted(n_clusters=c, m=m, max_iter=iterations, error=1e-9, random_state=0).fit(X)
        return len(updates)

    return fit


def _tribble(X: Rows, c: int, m: float, iterations: int) -> int:
    return cfcm.fuzzy_c_means_64(X, c, m, max_iter=iterations, random_state=0)[2]


def _scikit_fuzzy(X: Rows, c: int, m: float, iterations: int) -> int:
    return skfuzzy.cmeans(X.T, c, m, error=0, maxiter=iterations + 1, seed=0)[5]


def _soft(model: Any, X: Rows, c: int, m: float, iterations: int) -> int:
    fitted = model(random_state=0, m=m, max_iter=iterations, tol=0.0, init="random")
    fitted.fit_predict(X, c)
    return len(fitted.objective_trajectory_)


def _soft_gg(X: Rows, c: int, m: float, iterations: int) -> int:
    return soft_clustering.GathGeva(c, m, iterations, 0.0, init="random", random_state=0).fit(X).n_iter_


def _mixture(X: Rows, c: int, m: float, iterations: int) -> int:
    with warnings.catch_warnings(action="ignore"):
        return (
            GaussianMixture(c, tol=0, max_iter=iterations, init_params="random", random_state=0)
            .fit(X)
            .n_iter_
        )


TIMED: dict[str, dict[str, TimedFit]] = {
    "FCM": {
        "fuzzy-c-means": _counting(fcmeans.FCM),
        "tribble-clustering": _tribble,
        "scikit-fuzzy": _scikit_fuzzy,
        "soft-clustering": partial(_soft, soft_clustering.FCM),
    },
    "GK": {"fuzzy-c-means": _counting(fcmeans.GK), "soft-clustering": partial(_soft, soft_clustering.GK)},
    "GG": {"fuzzy-c-means": _counting(fcmeans.GG), "soft-clustering": _soft_gg, "GaussianMixture": _mixture},
}


def _fcmeans_labels(model: Any, X: Rows, c: int, seed: int, n_init: int = 1) -> Any:
    fitted = model(n_clusters=c, random_state=seed, n_init=n_init)
    fitted.fit(X)
    return fitted.u.argmax(axis=1)


def _soft_labels(model: Any, X: Rows, c: int, seed: int) -> Any:
    return model(random_state=seed).fit_predict(X, c).argmax(axis=1)


AT_DEFAULTS: dict[str, dict[str, DefaultFit]] = {
    "FCM": {
        "fuzzy-c-means": partial(_fcmeans_labels, fcmeans.FCM),
        "soft-clustering": partial(_soft_labels, soft_clustering.FCM),
    },
    "GK": {
        "fuzzy-c-means": partial(_fcmeans_labels, fcmeans.GK),
        "soft-clustering": partial(_soft_labels, soft_clustering.GK),
    },
    "GG": {
        "fuzzy-c-means": partial(_fcmeans_labels, fcmeans.GG),
        "fuzzy-c-means, n_init=10": partial(_fcmeans_labels, fcmeans.GG, n_init=10),
        "soft-clustering": lambda X, c, seed: (
            soft_clustering.GathGeva(c, random_state=seed).fit(X).memberships_.argmax(axis=1)
        ),
        "GaussianMixture": lambda X, c, seed: GaussianMixture(c, random_state=seed).fit_predict(X),
    },
}

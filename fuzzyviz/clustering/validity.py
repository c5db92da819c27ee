"""Validity indices: how good a fuzzy partition is, without true labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist
from scipy.special import xlogy

from fuzzyviz.clustering.arrays import Floats

SILHOUETTE_SAMPLE = 1000


@dataclass(frozen=True)
class Index:
    name: str
    higher_is_better: bool
    about: str


INDICES = {
    "pc": Index("Partition coefficient", True, "How crisp the memberships are, from 1/c (all equal) to 1."),
    "mpc": Index(
        "Modified partition coefficient", True, "Crispness rescaled to run from 0 to 1 for every c."
    ),
    "pe": Index("Partition entropy", False, "How undecided the memberships are, from 0 (crisp) to ln c."),
    "xb": Index("Xie–Beni", False, "Spread within clusters, over the gap between the two closest centres."),
    "silhouette": Index(
        "Fuzzy silhouette",
        True,
        "How much nearer points are to their own cluster than to the next, with clear members counting most.",
    ),
    "fhv": Index("Fuzzy hypervolume", False, "The total volume of the clusters' ellipsoids."),
    "pd": Index(
        "Partition density", True, "Membership in the clusters' cores, per unit of their total volume."
    ),
    "apd": Index(
        "Average partition density",
        True,
        "Membership in a cluster's core per unit of its volume, averaged over clusters.",
    ),
}


def validity_indices(
    X: ArrayLike, memberships: ArrayLike, m: float, *, silhouette: bool = True
) -> dict[str, float]:
    x, u = np.asarray(X, dtype=float), np.asarray(memberships, dtype=float)
    n, c = u.shape
    w = u**m
    with np.errstate(all="ignore"):
        v = w.T @ x / np.maximum(w.sum(axis=0), 1e-300)[:, None]
        pc = (u**2).sum() / n
        out = {"pc": pc, "mpc": 1 - c * (1 - pc) / (c - 1), "pe": -xlogy(u, u).sum() / n}
        out["xb"] = (w * cdist(x, v, "sqeuclidean")).sum() / (n * pdist(v, "sqeuclidean").min(initial=np.inf))
        if silhouette:
            rows = np.random.default_rng(0).choice(n, min(n, SILHOUETTE_SAMPLE), replace=False)
            out["silhouette"] = _silhouette(x[rows], u[rows])
        volumes, cores = np.empty(c), np.empty(c)
        for i in range(c):
            delta = x - v[i]
            f = (delta.T * u[:, i]) @ delta / max(u[:, i].sum(), 1e-300)
            volumes[i] = np.sqrt(abs(np.linalg.det(f)))
            cores[i] = u[((delta @ np.linalg.pinv(f)) * delta).sum(axis=1) < 1, i].sum()
        out |= {"fhv": volumes.sum(), "pd": cores.sum() / volumes.sum(), "apd": (cores / volumes).mean()}
    return {key: float(value) for key, value in out.items()}


def _silhouette(x: Floats, u: Floats) -> float:
    from sklearn.metrics import silhouette_samples

    labels = u.argmax(axis=1)
    if not 1 < len(set(labels)) < len(x):
        return float("nan")
    top = np.sort(u, axis=1)
    return float(np.average(silhouette_samples(x, labels), weights=top[:, -1] - top[:, -2] + 1e-300))

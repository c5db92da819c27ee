"""The published equations, transcribed point by point, as an independent check on the kernel."""

import numpy as np
from scipy.special import logsumexp, softmax


def update_clusters(X, u, m, reg=0.0, spreads=None):
    w = u**m
    centers = np.array([(w_i[:, None] * X).sum(axis=0) / w_i.sum() for w_i in w.T])
    covariances = np.array(
        [np.einsum("k,ka,kb->ab", w_i, X - v, X - v) / w_i.sum() for w_i, v in zip(w.T, centers, strict=True)]
    )
    if reg:
        for F in covariances:
            F += reg * np.trace(F / np.outer(spreads, spreads)) / len(F) * np.diag(spreads**2)
    return centers, covariances, w.sum(axis=0) / w.sum()


def log_distances(method, X, centers, covariances, priors):
    p, columns = X.shape[1], []
    for v, F, prior in zip(centers, covariances, priors, strict=True):
        inverse = np.eye(p) if method == "fcm" else np.linalg.inv(F)
        form = np.einsum("ka,ab,kb->k", X - v, inverse, X - v)
        if method == "gg":
            columns.append(np.log(np.sqrt(np.linalg.det(F)) / prior) + form / 2)
        else:
            columns.append(np.log(form * (np.linalg.det(F) ** (1 / p) if method == "gk" else 1)))
    return np.transpose(columns)


def update_memberships(log_d2, m):
    return softmax(-log_d2 / (m - 1), axis=1)


def objective(method, u, log_d2, m, p):
    if method == "gg":
        return (logsumexp(-log_d2, axis=1) - p / 2 * np.log(2 * np.pi)).sum()
    return (u**m * np.exp(log_d2)).sum()

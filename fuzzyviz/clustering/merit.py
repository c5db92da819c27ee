"""Which of two finished runs of one method is the better."""

import math

import numpy as np
from scipy.special import gammaln

from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.iteration import State

# How alike the clusters' covariances may be taken to be, as the number of imaginary rows behind that belief.
_PRIOR_ROWS = (4.0 ** np.arange(-1, 6))[:, None, None]


def own_score(state: State) -> float:
    """The method's own criterion, higher being better: −Σ w d², or for GG the log-likelihood."""
    return state.objective if state.clusters.method == "gg" else -state.objective


def merit(state: State, n: int) -> float:
    """`own_score` on a scale where a difference does not depend on the data's units or on n."""
    if state.clusters.method == "gg":
        return (state.objective - _cost_of_tiny(state.clusters, n)) / n
    return -math.log(max(state.objective, 1e-300))


def guarded_merit(state: State, n: int) -> float:
    """`merit`, but GG gains nothing from shapes that its rows are too few to support."""
    guard = _shape_evidence(state.clusters, n) / n if state.clusters.method == "gg" else 0.0
    return merit(state, n) + guard


def _shape_evidence(clusters: Clusters, n: int) -> float:
    """What to add to the log-likelihood to integrate the covariances out, up to a constant.

    A likelihood grows without bound as a cluster flattens onto a few rows. Averaged over an inverse-Wishart
    prior about the pooled covariance it does not. The prior is as strong as suits this run best.
    """
    p = clusters.centers.shape[1]
    pooled = (clusters.priors[:, None, None] * clusters.covariances).sum(axis=0)
    # The eigenvalues of F⁻¹ · pooled. None can be under the cluster's prior, but for rounding.
    ratios = 2 * np.linalg.eigvalsh(clusters.whitening @ pooled @ clusters.whitening.mT)
    scales = _PRIOR_ROWS * np.maximum(ratios, clusters.priors[:, None])
    sizes = n * clusters.priors[:, None]
    before = (_PRIOR_ROWS + p + 1) / 2
    after, halves = before + sizes / 2, np.arange(p) / 2
    terms = gammaln(after - halves) - gammaln(before - halves)
    terms += before * np.log(scales) - after * np.log(scales + sizes)
    return float(terms.sum(axis=(1, 2)).max())


def _cost_of_tiny(clusters: Clusters, n: int) -> float:
    """A cluster with too few rows to have a shape must gain much to be kept, as one on a far outlier does."""
    p = clusters.centers.shape[1]
    parameters = (p + 1) * (p + 2) / 2
    return np.count_nonzero(n * clusters.priors < p + 0.5) * parameters * math.log(n)

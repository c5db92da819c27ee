"""Which of two finished runs of one method is the better. Higher is better throughout."""

import math

import numpy as np
from scipy.special import gammaln

from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.safeguards.models import Modelling, parameter_count, price
from fuzzyviz.clustering.stages import State

# The strengths κ of the prior that are tried, in imaginary rows: ¼, 1, 4, … 1,024.
_PRIOR_ROWS = (4.0 ** np.arange(-1, 6))[:, None, None]
_LEANING = 0.1
_FEW_ROWS = 5


def merit(state: State) -> float:
    """The one ranking of runs with the same safeguards. It is `evidence`, and for a mixture with a covariance
    model, a leaning to clusters that differ in many columns:  − 0.1 Σ_a S_aa / σ_a².

    S is the pooled covariance and σ the columns' deviations, so that sum is what k-means lowers. Likelihood
    alone is as content with a split that only describes one odd column, or a group's heavy tails.
    """
    clusters, value = state.clusters, evidence(state)
    if clusters.modelling is None or not clusters.record.objective.is_likelihood:
        return value
    return value - _LEANING * float(clusters.priors @ clusters.variances @ clusters.modelling.deviations**-2)


def evidence(state: State) -> float:
    """The objective on a scale where a difference depends on neither the data's units nor its size.

    That is −log J for a cost J. For a likelihood L of n rows it is log L / n, less a price for covariances.
    """
    clusters, n = state.clusters, int(state.clusters.n)
    if not clusters.record.objective.is_likelihood:
        return -math.log(max(state.objective, 1e-300))
    per_row = state.objective / state.weight
    if clusters.modelling is None:
        return per_row - _price_of_tiny(clusters, n) / n + _shape_evidence(clusters, n) / n
    return per_row - _price_of_model(clusters, clusters.modelling, n) / n


def _price_of_model(clusters: Clusters, modelling: Modelling, n: int) -> float:
    """BIC's, with 2(p + 1) more parameters for each cluster of only a few rows; and ½ Σ n_i trace(F_i⁻¹H)
    for the floors H, which is what log L loses when tied values are spread over their intervals."""
    sizes, p = clusters.sizes, modelling.varying
    parameters = parameter_count(modelling.model, len(sizes), p)
    parameters += 2 * (p + 1) * sum(size < _FEW_ROWS for size in sizes.tolist())
    spreading = 0.0
    if np.count_nonzero(modelling.floors):
        spreading = sizes @ (clusters.whitening**2).sum(axis=1) @ modelling.floors  # WᵀW = ½ F⁻¹
    return float(parameters * price(n) / 2 + spreading)


def _shape_evidence(clusters: Clusters, n: int) -> float:
    """What to add to the log-likelihood to integrate the covariances out, up to a constant.

    A likelihood grows without bound as a cluster flattens onto a few rows. Its average over a prior on the
    covariances does not. The prior is the conjugate one, an inverse Wishart with ν = κ + p + 1 degrees of
    freedom and scale κS, whose mean is the pooled covariance S = Σ P_i F_i. For a cluster of n_i = n P_i
    rows, the standard marginal likelihood of that model, over the likelihood at F_i, has the logarithm

        log Γ_p((ν + n_i)/2) − log Γ_p(ν/2) + Σ_a [ν/2 · log κλ_a − (ν + n_i)/2 · log(κλ_a + n_i)]

    plus a multiple of n_i. Here λ_a are the eigenvalues of F_i⁻¹S, and log Γ_p(x) is Σ_a log Γ(x − a/2), for
    a from 0 to p − 1, plus a constant. It is summed over the clusters, at the κ that makes the sum largest.
    """
    p = clusters.centers.shape[1]
    pooled = clusters.pooled
    eigenvalues = 2 * np.linalg.eigvalsh(clusters.whitening @ pooled @ clusters.whitening.mT)  # WᵀW = ½ F⁻¹
    scales = _PRIOR_ROWS * np.maximum(eigenvalues, clusters.priors[:, None])  # λ ≥ P_i, but for rounding.
    sizes = n * clusters.priors[:, None]
    before = (_PRIOR_ROWS + p + 1) / 2
    after, halves = before + sizes / 2, np.arange(p) / 2
    terms = gammaln(after - halves) - gammaln(before - halves)
    terms += before * np.log(scales) - after * np.log(scales + sizes)
    return float(terms.sum(axis=(1, 2)).max())


def _price_of_tiny(clusters: Clusters, n: int) -> float:
    """k log n for each cluster of p rows or fewer, where k = (p + 1)(p + 2)/2 counts its parameters.

    That is twice what Schwarz's BIC charges. Such a cluster has too few rows for a shape, so its likelihood
    is the ridge's doing. One on a far outlier gains more than this price, and one on a chance clump does not.
    """
    p = clusters.centers.shape[1]
    parameters = (p + 1) * (p + 2) / 2
    return np.count_nonzero(n * clusters.priors < p + 0.5) * parameters * math.log(n)

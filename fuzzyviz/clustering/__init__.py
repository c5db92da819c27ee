"""Fuzzy c-means, Gustafson-Kessel and Gath-Geva clustering. Nothing here draws or reads files."""

from fuzzyviz.clustering.choice import ClusterChoice, choose_n_clusters
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.diagnoses import DEGENERATE, ClusteringWarning, Diagnosis
from fuzzyviz.clustering.estimators import FCM, GG, GK
from fuzzyviz.clustering.gath_geva import GathGeva
from fuzzyviz.clustering.trace import Step, Trace
from fuzzyviz.clustering.validity import INDICES, SILHOUETTE_SAMPLE, Index, validity_indices
from fuzzyviz.clustering.warm import compile_kernels

__all__ = [
    "DEGENERATE",
    "FCM",
    "GG",
    "GK",
    "INDICES",
    "SILHOUETTE_SAMPLE",
    "ClusterChoice",
    "ClusteringWarning",
    "Clusters",
    "Diagnosis",
    "GathGeva",
    "Index",
    "Step",
    "Trace",
    "choose_n_clusters",
    "compile_kernels",
    "validity_indices",
]

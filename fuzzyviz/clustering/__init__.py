"""The methods, one file each in `methods/`, and what runs them. Nothing here draws or reads files."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.estimator import Estimator
from fuzzyviz.clustering.methods.record import Method, Objective
from fuzzyviz.clustering.methods.registry import METHODS
from fuzzyviz.clustering.methods.wording import Arithmetic, Caption
from fuzzyviz.clustering.quality.choice import CHOICE_SAMPLE, ClusterChoice, choose_n_clusters, with_indices
from fuzzyviz.clustering.quality.diagnoses import DEGENERATE, ClusteringWarning, Diagnosis
from fuzzyviz.clustering.quality.groups import GroupCount, count_groups
from fuzzyviz.clustering.quality.validity import INDICES, SILHOUETTE_SAMPLE, Index, validity_indices
from fuzzyviz.clustering.safeguards.typicality import ATYPICAL, fits_no_cluster
from fuzzyviz.clustering.trace import Step, Trace
from fuzzyviz.clustering.warm import compile_kernels

if TYPE_CHECKING:
    from fuzzyviz.clustering.methods.transductive import GathGeva
    from fuzzyviz.clustering.scikit import EM, FCM, GG, GK, PCM, KMeans

__all__ = [
    "ATYPICAL",
    "CHOICE_SAMPLE",
    "DEGENERATE",
    "EM",
    "FCM",
    "GG",
    "GK",
    "INDICES",
    "METHODS",
    "PCM",
    "SILHOUETTE_SAMPLE",
    "Arithmetic",
    "Caption",
    "ClusterChoice",
    "ClusteringWarning",
    "Clusters",
    "Diagnosis",
    "Estimator",
    "GathGeva",
    "GroupCount",
    "Index",
    "KMeans",
    "Method",
    "Objective",
    "Step",
    "Trace",
    "choose_n_clusters",
    "compile_kernels",
    "count_groups",
    "fits_no_cluster",
    "validity_indices",
    "with_indices",
]


def __getattr__(name: str) -> Any:
    """The estimators are imported on first use, since they bring scikit-learn with them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = ".methods.transductive" if name == "GathGeva" else ".scikit"
    return getattr(import_module(home, __name__), name)

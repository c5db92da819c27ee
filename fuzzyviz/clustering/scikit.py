"""The estimators that fuzzyviz exports: each method's own class, with scikit-learn's interface added.

The command and the app fit with the bare classes, since importing scikit-learn takes longer than most fits.
"""

from typing import Any

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from fuzzyviz.clustering import inputs
from fuzzyviz.clustering.engines.protocol import Engine
from fuzzyviz.clustering.estimator import Estimator
from fuzzyviz.clustering.methods import em, fcm, gg, gk, kmeans, pcm
from fuzzyviz.clustering.safeguards.fuzzifier import FittedAuto


class ScikitEstimator(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator, Estimator
):
    """What pipelines, searches and DataFrames need of an `Estimator`."""

    transform = Estimator.transform  # `set_output` only reaches a method of the class itself.

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        parameters = super().get_params(deep)
        if isinstance(parameters.get("m"), FittedAuto):
            parameters["m"] = vars(self)["m"]
        return parameters

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _check_names(self, X: Any, reset: bool) -> None:
        if hasattr(X, "columns") or hasattr(self, "feature_names_in_"):
            with inputs.as_validation_error():
                validate_data(self, X, reset=reset, skip_check_array=True)

    def _new_rows(self, X: Any, sample_weight: ArrayLike | None = None) -> Engine:
        if not hasattr(self, "clusters_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        return super()._new_rows(X, sample_weight)


class FCM(fcm.FCM, ScikitEstimator):
    __doc__ = fcm.FCM.__doc__


class GK(gk.GK, ScikitEstimator):
    __doc__ = gk.GK.__doc__


class GG(gg.GG, ScikitEstimator):
    __doc__ = gg.GG.__doc__


class KMeans(kmeans.KMeans, ScikitEstimator):
    __doc__ = kmeans.KMeans.__doc__


class EM(em.EM, ScikitEstimator):
    __doc__ = em.EM.__doc__


class PCM(pcm.PCM, ScikitEstimator):
    __doc__ = pcm.PCM.__doc__

"""GG behind the transductive interface that existing Gath-Geva scripts use."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from fuzzyviz import defaults
from fuzzyviz.clustering import inputs
from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.estimator import RandomState
from fuzzyviz.clustering.scikit import GG
from fuzzyviz.clustering.trace import Trace


class GathGeva(BaseEstimator):
    """Gath-Geva clustering that partitions the data it is fitted to, and no other.

    The parameters and fitted attributes are those of `GG`, but `init` is "fcm" or "random", and a bad
    parameter is refused at once.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> GathGeva(random_state=0).fit_predict(load_iris().data).shape
    (150, 3)
    """

    memberships_: Floats
    labels_: Integers
    centers_: Floats
    covariances_: Floats
    priors_: Floats

    def __init__(
        self,
        n_clusters: int = defaults.N_CLUSTERS,
        m: float = defaults.M,
        max_iter: int = 100,
        tol: float = defaults.TOL,
        reg_covar: float = defaults.RIDGE,
        init: str = "fcm",
        init_iter: int = defaults.INIT_ITER,
        random_state: RandomState = None,
    ) -> None:
        self.n_clusters, self.m, self.max_iter, self.tol = n_clusters, m, max_iter, tol
        self.reg_covar, self.init, self.init_iter, self.random_state = (
            reg_covar,
            init,
            init_iter,
            random_state,
        )
        self._estimator().check_parameters()

    def fit(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None, **options: Any
    ) -> Self:
        """Cluster the rows of X. The options are those of `GG.fit`."""
        self._adopt(self._estimator().fit(X, y, sample_weight, **options))
        return self

    def trace(self, X: ArrayLike, **options: Any) -> Trace:
        """`fit`, but return every half-step."""
        estimator = self._estimator()
        trace = estimator.trace(X, **options)
        self._adopt(estimator)
        return trace

    def fit_predict(self, X: ArrayLike, y: object = None, **options: Any) -> Floats:
        """Fit, and return the memberships (where `GG` returns labels)."""
        return self.fit(X, **options).memberships_

    def predict(self, X: ArrayLike | None = None) -> Integers:
        """The labels of the fitted rows."""
        self._check_partition(X)
        return self.labels_

    def predict_proba(self, X: ArrayLike | None = None) -> Floats:
        """The memberships of the fitted rows."""
        self._check_partition(X)
        return self.memberships_

    def _estimator(self) -> GG:
        init = inputs.one_of("init", self.init, ("fcm", "random"))
        shared = self.n_clusters, self.m, self.max_iter, self.tol, init, self.init_iter
        return GG(*shared, random_state=self.random_state, reg_covar=self.reg_covar)

    def _adopt(self, estimator: GG) -> None:
        for name, value in vars(estimator).items():
            if name.endswith("_"):
                setattr(self, name, value)
        self.merit_, self.covariances_ = estimator.merit_, estimator.covariances_

    def _check_partition(self, X: ArrayLike | None) -> None:
        if X is not None:
            raise NotImplementedError(
                "GathGeva only partitions the data it was fitted to: call this without an argument, "
                "or use fuzzyviz.GG, which assigns new points."
            )
        if not hasattr(self, "memberships_"):
            raise NotFittedError("This GathGeva is not fitted yet: call fit first.")

"""FCM, GK and GG as scikit-learn estimators."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin

from fuzzyviz.clustering import search, starts
from fuzzyviz.clustering.arrays import Floats, Integers, Method
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.diagnoses import ClusteringWarning, Diagnosis
from fuzzyviz.clustering.iteration import Stretch, iterate
from fuzzyviz.clustering.points import Points
from fuzzyviz.clustering.trace import Step, Trace
from fuzzyviz.errors import ValidationError


class _Base(ClusterMixin, BaseEstimator):
    _method: Method

    def __init__(
        self,
        n_clusters=3,
        m=2.0,
        max_iter=300,
        tol=1e-5,
        init="auto",
        init_iter=20,
        n_init=1,
        random_state=None,
    ):
        self.n_clusters, self.m, self.max_iter, self.tol = n_clusters, m, max_iter, tol
        self.init, self.init_iter, self.n_init, self.random_state = init, init_iter, n_init, random_state

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        on_iteration: Callable[[], object] | None = None,
        warn: bool = True,
        feature_names: Sequence[str] | None = None,
    ) -> Self:
        self.trace(X, on_iteration=on_iteration, warn=warn, feature_names=feature_names)
        return self

    def trace(
        self,
        X: ArrayLike,
        *,
        on_iteration: Callable[[], object] | None = None,
        warn: bool = True,
        feature_names: Sequence[str] | None = None,
    ) -> Trace:
        rows = np.asarray(X, dtype=float)
        n, p = rows.shape
        c, tick = self.n_clusters, on_iteration or (lambda: None)
        if c > n:
            raise ValidationError(f"{c} clusters need at least {c} rows, but there are {n}.")
        if not self.m > 1:
            raise ValidationError(f"m must be above 1, not {self.m}.")
        spreads = rows.std(axis=0)
        spreads[spreads == 0] = 1
        reg = float(getattr(self, "reg", getattr(self, "reg_covar", 1e-6)))
        fit = Stretch(self._method, float(self.m), self.max_iter, self.tol, np.ones((1, p)), reg, spreads)
        rng, table = np.random.default_rng(self.random_state), Points(rows)
        if not isinstance(self.init, str):
            options = [
                starts.Start(
                    Clusters.with_norm(fit.m, np.array(self.init), fit.norm), (), "the given centres"
                )
            ]
        elif self.init == "auto":
            options = search.candidates(rows, c, fit, self.init_iter, rng)
        else:
            options = [
                starts.named_start(self.init, rows, c, fit, self.init_iter, rng) for _ in range(self.n_init)
            ]
        start = search.best_start(table, options, fit, tick)
        source, stretches = start.source, (*start.warm_ups, fit)
        current = None
        if isinstance(source, Clusters):
            current = replace(source, covariances=np.tile(np.diag(spreads**2) / c**2, (c, 1, 1)))
        steps = [Step("start", stretches[0].method, bool(start.warm_ups), 0, current, current)]
        for stretch in stretches:
            for state in iterate(table, stretch, source, tick, True):
                common = stretch.method, stretch is not fit, state.iteration, state.clusters
                steps.append(Step("clusters", *common, current))
                steps.append(Step("memberships", *common, state.clusters, state.objective, state.change))
                source = current = state.clusters
        self.clusters_, self.memberships_, self.labels_ = state.clusters, table.memberships.T, table.labels()
        self.centers_, self.covariances_, self.priors_ = current.centers, current.covariances, current.priors
        self.norm_matrices_ = current.norm_matrices
        self.n_iter_, self.converged_, self.objective_ = state.iteration, state.converged, state.objective
        self.score_ = search.score(state)
        self.diagnoses_ = (
            ()
            if state.converged or not self.tol
            else (
                Diagnosis(
                    "not_converged",
                    "The memberships were still changing at the iteration cap. Try a higher cap.",
                ),
            )
        )
        for diagnosis in self.diagnoses_ if warn else ():
            warnings.warn(diagnosis.message, ClusteringWarning, stacklevel=2)
        random = None if isinstance(start.source, Clusters) else start.source
        return Trace(rows, tuple(steps), start.description, state.converged, state.iteration, random)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return self.clusters_.memberships(X)

    def predict(self, X: ArrayLike) -> Integers:
        return self.predict_proba(X).argmax(axis=1)


class FCM(_Base):
    _method = "fcm"


class GK(_Base):
    _method = "gk"

    def __init__(
        self,
        n_clusters=3,
        m=2.0,
        max_iter=300,
        tol=1e-5,
        init="auto",
        init_iter=20,
        n_init=1,
        random_state=None,
        reg=1e-6,
    ):
        super().__init__(n_clusters, m, max_iter, tol, init, init_iter, n_init, random_state)
        self.reg = reg


class GG(_Base):
    _method = "gg"

    def __init__(
        self,
        n_clusters=3,
        m=2.0,
        max_iter=300,
        tol=1e-5,
        init="auto",
        init_iter=20,
        n_init=1,
        random_state=None,
        reg_covar=1e-6,
    ):
        super().__init__(n_clusters, m, max_iter, tol, init, init_iter, n_init, random_state)
        self.reg_covar = reg_covar


GathGeva: Any = GG

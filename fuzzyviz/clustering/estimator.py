"""What the estimators of all methods share: the way from rows to a result. `scikit.py` builds on it."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from inspect import signature
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from fuzzyviz import defaults
from fuzzyviz.clustering import columns, fitting, inputs
from fuzzyviz.clustering.arrays import Callback, Floats, Integers
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.engines.choosing import engine_for
from fuzzyviz.clustering.engines.protocol import Engine
from fuzzyviz.clustering.methods.registry import METHODS
from fuzzyviz.clustering.pending import with_pending
from fuzzyviz.clustering.prepared import Prepared, RawGuard
from fuzzyviz.clustering.quality.diagnoses import ClusteringWarning, diagnose
from fuzzyviz.clustering.safeguards import plan, wording
from fuzzyviz.clustering.safeguards.fuzzifier import FuzzifierParameter
from fuzzyviz.clustering.stages import Stage, State
from fuzzyviz.clustering.starts import seeding
from fuzzyviz.clustering.starts.ranking import merit
from fuzzyviz.clustering.starts.search import Search
from fuzzyviz.clustering.trace import Trace
from fuzzyviz.errors import ValidationError

RandomState = int | np.random.Generator | np.random.RandomState | None


def _do_nothing() -> None:
    pass


def _is_auto(value: object) -> bool:
    return isinstance(value, str) and value == defaults.AUTO


class Estimator:
    """The base of every method's estimator, which is a dataclass of its parameters.

    Parameters
    ----------
    n_clusters : int, default=3
    max_iter : int, default=300
    tol : float, default=1e-5
        Stop once no membership changes by this much. 0 runs all `max_iter` iterations.
    init : {"auto", "random", "k-means++", "fcm", "gk"} or array of shape (n_clusters, p), default="auto"
        "auto" searches over several starts. "random" draws memberships. "fcm" (from k-means++) and "gk"
        (from random memberships) first run `init_iter` iterations of that method.
    n_init : int, default=1
        Keep the best of this many starts, or with "auto" of this many rounds of candidates.
    random_state : int, Generator, RandomState or None, default=None
    covariance_type : str, default="auto"
        For methods that learn shapes: "auto", the published "full", or another of `COVARIANCE_MODELS`.
    noise : "auto", True or False, default="auto"
        For FCM, GK, GG and EM: whether a noise cluster takes the weight of stray rows. "auto" here, and for
        `covariance_type` and `m`, is the published algorithm unless `init` is "auto" and any ridge is over 0.

    Attributes
    ----------
    memberships_ : array of shape (n, n_clusters)
    labels_ : array of shape (n,)
    centers_ : array of shape (n_clusters, p)
    covariances_ : array of shape (n_clusters, p, p)
    clusters_ : Clusters
    n_iter_ : int
        Without any warm-up.
    converged_ : bool
    objective_ : float
        The method's own: a cost that it lowers, or a log-likelihood.
    score_ : float
        The same, signed so that higher is better.
    merit_ : float
        What the search and `n_init` rank by. Compare runs of one method, data set, `m_` and safeguards.
    m_, covariance_type_, noise_
        What was used.
    safeguards_ : tuple of str
        A sentence for each safeguard that acted.
    diagnoses_ : tuple of Diagnosis
    seed_ : int
        As `random_state`, it repeats this fit, even one that was given no seed.
    """

    _key: ClassVar[str]
    n_clusters: int
    max_iter: int
    tol: float
    init: str | ArrayLike
    n_init: int
    random_state: RandomState
    # For the methods that do not have these parameters.
    m: Any = 1.0
    init_iter: int = 0
    covariance_type: str = defaults.PUBLISHED_COVARIANCE
    noise: bool | str = False

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        sample_weight: ArrayLike | None = None,
        *,
        on_iteration: Callback | None = None,
        warn: bool = True,
        feature_names: Sequence[str] | None = None,
    ) -> Self:
        """Cluster the rows of X, which may be a Dask array, and have missing cells. `y` is ignored.

        A row whose `sample_weight` is k counts as k rows. `on_iteration()` is called regularly; an exception
        from it ends the fit, and leaves the estimator as it was. `warn=False` keeps `diagnoses_` from being
        emitted as warnings. Messages name columns by `feature_names`, or else by a DataFrame's own names.
        """
        self._fit(X, sample_weight, on_iteration or _do_nothing, warn, feature_names, traced=False)
        return self

    def trace(
        self,
        X: ArrayLike,
        *,
        sample_weight: ArrayLike | None = None,
        on_iteration: Callback | None = None,
        warn: bool = True,
        feature_names: Sequence[str] | None = None,
        most_values: float = math.inf,
        like: Trace | None = None,
    ) -> Trace:
        """`fit`, but return every half-step. The trace refers to X, so leave X unchanged.

        Once their covariances hold about `most_values` numbers, steps are left out, up to the last iteration.
        `like`, a trace of the same columns and settings but for m, lends its start and safeguards.
        """
        if inputs.is_dask(X):
            raise ValidationError("A trace needs its rows in memory: trace a sample of the Dask array.")
        trace = self._fit(
            X, sample_weight, on_iteration or _do_nothing, warn, feature_names, True, most_values, like
        )
        assert trace is not None
        return trace

    @property
    def covariances_(self) -> Floats:
        return self.clusters_.covariances  # On demand, since FCM's distances have no use for them.

    @property
    def merit_(self) -> float:
        return merit(self._state)  # On demand, since it would take a good part of a small fit's time.

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The membership of each row of X in each cluster, (n, c). It is lazy for a Dask array."""
        engine = self._new_rows(X)
        self.clusters_.assign(engine)
        return engine.memberships()

    def predict(self, X: ArrayLike) -> Integers:
        """The cluster in which each row of X has its largest membership."""
        engine = self._new_rows(X)
        self.clusters_.assign(engine)
        return engine.labels()

    def transform(self, X: ArrayLike) -> Floats:
        """The distance from each row of X to each cluster, (n, c), as in `Clusters.distances`."""
        engine = self._new_rows(X)
        return self.clusters_.distances(engine)

    def score(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> float:
        """The objective of the fitted clusters on X, signed so that higher is better. `y` is ignored."""
        engine = self._new_rows(X, sample_weight)
        if inputs.is_dask(X):
            inputs.check_finite(engine.bounds(), None)
        return self.clusters_.record.objective.score(self.clusters_.objective(engine))

    def typicality(self, X: ArrayLike) -> Floats:
        """How well each row of X fits any cluster, from 0 to 1, (n,). It is lazy for a Dask array."""
        rows = self._new_rows(X).rows
        if inputs.is_dask(X):
            return rows.map_blocks(self.clusters_.typicality, drop_axis=1, meta=np.empty(0))
        return self.clusters_.typicality(rows)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters, as they were given."""
        return {name: vars(self)[name] for name in sorted(signature(type(self)).parameters)}

    def check_parameters(self) -> None:
        """Raise `ValidationError` for a parameter that no data could make right. `fit` begins with this."""
        method = METHODS[self._key]
        inputs.whole_number("n_clusters", self.n_clusters, 1)
        if method.has_m and not _is_auto(self.m):
            inputs.real_number("m", self.m, 1, may_equal=False)
        inputs.whole_number("max_iter", self.max_iter, 1)
        inputs.real_number("tol", self.tol, 0)
        inputs.whole_number("init_iter", self.init_iter, 0)
        inputs.whole_number("n_init", self.n_init, 1)
        if isinstance(self.init, str):
            inputs.one_of("init", self.init, method.starts, " or an array of centres")
        if method.ridge_parameter:
            inputs.real_number(method.ridge_parameter, getattr(self, method.ridge_parameter), 0)
        inputs.one_of("covariance_type", self.covariance_type, (defaults.AUTO, *defaults.COVARIANCE_MODELS))
        if not isinstance(self.noise, bool | np.bool_):
            inputs.one_of("noise", self.noise, [defaults.AUTO], " or True or False")

    def _norm(self, engine: Engine, bounds: Floats) -> Floats:
        """The fixed norm: of this method or, if it learns its own, of a start from centres and a warm-up."""
        return np.ones((1, engine.p))

    def _fit(
        self,
        X: Any,
        sample_weight: ArrayLike | None,
        on_iteration: Callback,
        warn: bool,
        names: Sequence[str] | None,
        traced: bool,
        most_values: float = math.inf,
        like: Trace | None = None,
    ) -> Trace | None:
        self.check_parameters()
        rows = inputs.as_table(X)
        names = inputs.column_names(X, names, rows.shape[1])
        engine = everything = engine_for(*inputs.weighted(rows, sample_weight))
        if engine.n < len(rows):  # Rows of no weight take no part, but get memberships at the end.
            everything = engine_for(rows)
            inputs.check_finite(everything.bounds(), names)
        bounds = self._checked_bounds(engine, names)

        fit, seed = self._stage(engine, bounds), inputs.as_seed(self.random_state)
        counts = int(self.n_clusters), int(self.init_iter), int(self.n_init)
        search = Search(engine, bounds, *counts, np.random.default_rng(seed), on_iteration)
        wishes = self._wishes(fit)
        if like and like.route:
            start, fit = seeding.at_another_m(*like.route, fit.fuzzifier)
        else:
            start, fit = self._start(search, fit, wishes)
        if traced:
            state, steps = fitting.run_traced(engine, start, fit, on_iteration, most_values)
        else:
            state = fitting.run(engine, start, fit, on_iteration)
            if not fit.method.metric:
                state = replace(state, clusters=with_pending(engine.twin(), state.clusters, state.previous))

        if fit.has_noise:  # The engine still has the noise cluster's memberships among the others.
            state.clusters.assign(engine)
        labels = engine.labels()
        diagnoses = diagnose(engine, bounds, fit, state, engine.weights.sizes(labels, self.n_clusters), names)
        if everything is not engine:
            state.clusters.assign(everything)
            labels = everything.labels()
        self._remember_columns(X, engine.p)
        self.memberships_, self.labels_, self.diagnoses_ = everything.memberships(), labels, diagnoses
        self.seed_ = seed
        self.safeguards_ = tuple(wording.sentences(state.clusters, wishes.choose_m, names))
        self._remember(state)
        for diagnosis in diagnoses if warn else ():
            warnings.warn(diagnosis.message, ClusteringWarning, stacklevel=3)
        if not traced:
            return None
        random = None if isinstance(start.partition, Clusters) else start.partition
        outcome = state.converged, state.iteration, random, self.safeguards_
        return Trace(rows, tuple(steps), start.description, *outcome, (start, fit))

    def _checked_bounds(self, engine: Engine, names: Sequence[str] | None) -> Floats:
        if engine.weights.count < self.n_clusters:
            raise ValidationError(
                f"n_clusters={self.n_clusters} needs at least {self.n_clusters} rows, "
                f"but the data has {engine.weights.count}."
            )
        bounds = engine.bounds()
        inputs.check_finite(bounds, names)
        inputs.check_ranges(bounds, names)
        return bounds

    def _stage(self, engine: Engine, bounds: Floats) -> Stage:
        """The settings of the fit itself. Those that this method lacks have defaults, for its warm-ups."""
        method = METHODS[self._key]
        needs_ridge = method.learns_shape or seeding.learns_shapes(self.init)
        return Stage(
            method,
            float(self.m) if method.has_m and not _is_auto(self.m) else defaults.M,
            int(self.max_iter),
            float(self.tol),
            self._norm(engine, bounds),
            float(getattr(self, method.ridge_parameter)) if method.ridge_parameter else defaults.RIDGE,
            columns.robust_spreads(engine, bounds) if needs_ridge else np.ones(engine.p),
        )

    def _wishes(self, fit: Stage) -> plan.Wishes:
        """The safeguards belong to `init="auto"`. Otherwise only those that are asked for by name apply."""
        noise = self.noise if isinstance(self.noise, str) else bool(self.noise)
        if _is_auto(self.init) and fit.ridge > 0:
            choose_m = _is_auto(self.m) and not fit.method.objective.is_likelihood
            return plan.Wishes(self.covariance_type, noise, choose_m)
        named = defaults.PUBLISHED_COVARIANCE if _is_auto(self.covariance_type) else self.covariance_type
        return plan.Wishes(named, noise is True)

    def _start(self, search: Search, fit: Stage, wishes: plan.Wishes) -> tuple[seeding.Start, Stage]:
        """The start, and the stage with the safeguards that the data calls for."""
        if fit.method.refines:
            start, first = self._start(search, replace(fit, method=METHODS[fit.method.refines]), wishes)
            return start.then(first), replace(first, method=fit.method)
        if _is_auto(self.init):
            return plan.safeguarded_start(search, fit, wishes)
        fit = plan.with_wishes(search, fit, wishes)
        if isinstance(self.init, str):
            return search.named_start(self.init, fit), fit
        return seeding.given_start(self.init, search.c, search.engine.p, fit), fit

    def _check_names(self, X: Any, reset: bool) -> None:
        """For a subclass that remembers a DataFrame's column names, or with `reset=False` compares them."""

    def _remember_columns(self, X: Any, p: int) -> None:
        self._check_names(X, reset=True)
        self.n_features_in_, self._raw_guard = p, RawGuard.of(X)

    def _remember(self, state: State) -> None:
        clusters = self.clusters_ = state.clusters
        self.centers_ = clusters.centers
        if "prior" in clusters.record.learns:
            self.priors_ = clusters.priors
        self.m_, self.noise_ = clusters.m, clusters.noise is not None
        if clusters.record.learns_shape:
            self.covariance_type_ = clusters.covariance_type
        self.n_iter_ = state.iteration
        self.converged_ = state.converged
        self.objective_ = state.objective
        self.score_ = clusters.record.objective.score(state.objective)
        self._state = replace(state, previous=clusters)
        self._n_features_out = len(clusters.centers)

    def _new_rows(self, X: Any, sample_weight: ArrayLike | None = None) -> Engine:
        """X in an engine, if it suits the fitted clusters."""
        engine = engine_for(*inputs.weighted(inputs.as_table(X), sample_weight))
        self._check_names(X, reset=False)
        if engine.p != self.n_features_in_:
            raise ValidationError(
                f"X has {engine.p} features, but {type(self).__name__} is expecting {self.n_features_in_} "
                "features as input."
            )
        if not inputs.is_dask(X):  # Dask's chunks are checked as they are computed.
            inputs.check_finite(engine.bounds(), inputs.column_names(X, None, engine.p))
            if self._raw_guard and not isinstance(X, Prepared):
                self._raw_guard.check(engine.rows)
        return engine


@dataclass(eq=False, repr=False)
class FuzzyEstimator(Estimator):
    """An `Estimator` with a fuzzifier and warm-ups, as FCM, GK and GG are.

    Parameters
    ----------
    m : float or "auto", default="auto"
        The fuzzifier, above 1. Near 1 the memberships are almost crisp. "auto" is 2 wherever that is safe.
    init_iter : int, default=20
        The length of a warm-up.
    """

    n_clusters: int = defaults.N_CLUSTERS
    m: Any = FuzzifierParameter()  # noqa: RUF009
    max_iter: int = defaults.MAX_ITER
    tol: float = defaults.TOL
    init: str | ArrayLike = defaults.INIT
    init_iter: int = defaults.INIT_ITER
    n_init: int = defaults.N_INIT
    random_state: RandomState = None

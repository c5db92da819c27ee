"""FCM, GK and GG as scikit-learn estimators."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import validate_data

from fuzzyviz.clustering import columns, fitting, inputs, norms, search, starts
from fuzzyviz.clustering.arrays import Callback, Floats, Integers, Method
from fuzzyviz.clustering.clusters import Clusters
from fuzzyviz.clustering.diagnoses import ClusteringWarning, diagnose
from fuzzyviz.clustering.iteration import State, Stretch
from fuzzyviz.clustering.merit import own_score
from fuzzyviz.clustering.points import Points, Table
from fuzzyviz.clustering.trace import Trace
from fuzzyviz.errors import ValidationError

RandomState = int | np.random.Generator | np.random.RandomState | None


def _as_table(X: Any) -> Table:
    if inputs.is_dask(X):
        from fuzzyviz.clustering.distributed import DaskPoints  # Dask is optional.

        return DaskPoints(X)
    return Points(inputs.as_rows(X))


def _do_nothing() -> None:
    pass


class FuzzyClustering(ClusterMixin, BaseEstimator):
    """What FCM, GK and GG share. The parameters and attributes are described at `FCM`."""

    _method: ClassVar[Method]

    def __init__(
        self,
        n_clusters: int,
        m: float,
        max_iter: int,
        tol: float,
        init: str | ArrayLike,
        init_iter: int,
        n_init: int,
        random_state: RandomState,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.max_iter = max_iter
        self.tol = tol
        self.init = init
        self.init_iter = init_iter
        self.n_init = n_init
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        on_iteration: Callback | None = None,
        warn: bool = True,
        feature_names: Sequence[str] | None = None,
    ) -> Self:
        """Cluster the rows of X, which may be a Dask array. `y` is ignored.

        `on_iteration()` is called regularly; an exception from it ends the fit, and leaves the estimator as
        it was. `warn=False` keeps `diagnoses_` from being emitted as warnings. Messages name columns by
        `feature_names`, or else by a DataFrame's own names.
        """
        self._fit(X, on_iteration or _do_nothing, warn, feature_names, traced=False)
        return self

    def trace(
        self,
        X: ArrayLike,
        *,
        on_iteration: Callback | None = None,
        warn: bool = True,
        feature_names: Sequence[str] | None = None,
    ) -> Trace:
        """`fit`, but return every half-step. The trace refers to X, so leave X unchanged."""
        if inputs.is_dask(X):
            raise ValidationError("A trace needs its rows in memory: trace a sample of the Dask array.")
        trace = self._fit(X, on_iteration or _do_nothing, warn, feature_names, traced=True)
        assert trace is not None
        return trace

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The membership of each row of X in each cluster, (n, c). It is lazy for a Dask array."""
        return self._assign(X).memberships()

    def predict(self, X: ArrayLike) -> Integers:
        """The cluster in which each row of X has its largest membership."""
        return self._assign(X).labels()

    def check_parameters(self) -> None:
        """Raise `ValidationError` for a parameter that no data could make right. `fit` begins with this."""
        inputs.whole_number("n_clusters", self.n_clusters, 1)
        inputs.real_number("m", self.m, 1, may_equal=False)
        inputs.whole_number("max_iter", self.max_iter, 1)
        inputs.real_number("tol", self.tol, 0)
        inputs.whole_number("init_iter", self.init_iter, 0)
        inputs.whole_number("n_init", self.n_init, 1)
        if isinstance(self.init, str):
            inputs.one_of("init", self.init, starts.NAMES, " or an array of centres")

    def _ridge(self) -> float:
        """The ridge of this method or, for FCM, of a GK warm-up."""
        return 1e-6

    def _norm(self, table: Table, bounds: Floats) -> Floats:
        """The norm of this method or, for GK and GG, of a start from centres and an FCM warm-up."""
        return np.ones((1, table.p))

    def _fit(
        self, X: Any, on_iteration: Callback, warn: bool, names: Sequence[str] | None, traced: bool
    ) -> Trace | None:
        self.check_parameters()
        table = _as_table(X)
        names = inputs.column_names(X, names, table.p)
        if table.n < self.n_clusters:
            raise ValidationError(
                f"n_clusters={self.n_clusters} needs at least {self.n_clusters} rows, "
                f"but the data has {table.n}."
            )
        bounds = table.bounds()
        inputs.check_finite(bounds, names)
        inputs.check_ranges(bounds, names)

        uses_ridge = self._method != "fcm" or (isinstance(self.init, str) and self.init == "gk")
        spreads = columns.robust_spreads(table, bounds) if uses_ridge else np.ones(table.p)
        norm = self._norm(table, bounds)
        fit = Stretch(
            self._method, float(self.m), int(self.max_iter), float(self.tol), norm, self._ridge(), spreads
        )
        seed = inputs.as_seed(self.random_state)
        start = self._start(table, fit, np.random.default_rng(seed), on_iteration)
        if traced:
            state, steps = fitting.run_traced(table, start, fit, on_iteration)
        else:
            state = fitting.run(table, start, fit, on_iteration)

        labels = table.labels()
        sizes = np.asarray(np.bincount(labels, minlength=self.n_clusters))
        diagnoses = diagnose(table, bounds, fit, state, sizes, names)
        self._remember_columns(X, table.p)
        self.memberships_, self.labels_, self.diagnoses_ = table.memberships(), labels, diagnoses
        self.seed_ = seed
        self._remember(state)
        for diagnosis in diagnoses if warn else ():
            warnings.warn(diagnosis.message, ClusteringWarning, stacklevel=3)
        if not traced:
            return None
        assert isinstance(table, Points)
        random = None if isinstance(start.source, Clusters) else start.source
        return Trace(table.rows, tuple(steps), start.description, state.converged, state.iteration, random)

    def _start(
        self, table: Table, fit: Stretch, rng: np.random.Generator, on_iteration: Callback
    ) -> starts.Start:
        c, init_iter, n_init = int(self.n_clusters), int(self.init_iter), int(self.n_init)
        if not isinstance(self.init, str):
            return starts.given_start(self.init, c, table.p, fit)
        rows = starts.seeding_rows(table, c, rng)
        if self.init == "auto":
            return search.auto_start(rows, len(rows) < table.n, c, fit, init_iter, n_init, rng, on_iteration)
        options = [starts.named_start(self.init, rows, c, fit, init_iter, rng) for _ in range(n_init)]
        return options[0] if n_init == 1 else search.best_of(options, table, fit, on_iteration)

    def _remember_columns(self, X: Any, p: int) -> None:
        if hasattr(X, "columns") or hasattr(self, "feature_names_in_"):
            validate_data(self, X, skip_check_array=True)
        self.n_features_in_ = p

    def _remember(self, state: State) -> None:
        self.clusters_ = state.clusters
        self.centers_ = state.clusters.centers
        self.covariances_ = state.clusters.covariances
        self.n_iter_ = state.iteration
        self.converged_ = state.converged
        self.objective_ = state.objective
        self.score_ = own_score(state)

    def _assign(self, X: Any) -> Table:
        """X as a table that holds its memberships in the fitted clusters."""
        if not hasattr(self, "clusters_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        table = _as_table(X)
        if hasattr(X, "columns") or hasattr(self, "feature_names_in_"):
            with inputs.as_validation_error():
                validate_data(self, X, reset=False, skip_check_array=True)
        if table.p != self.n_features_in_:
            raise ValidationError(
                f"X has {table.p} features, but {type(self).__name__} is expecting {self.n_features_in_} "
                "features as input."
            )
        if isinstance(table, Points):  # Dask's chunks are checked as they are computed.
            inputs.check_finite(table.bounds(), inputs.column_names(X, None, table.p))
        self.clusters_.assign(table)
        return table


class FCM(FuzzyClustering):
    """Fuzzy c-means (Bezdek 1981): clusters that differ in position only.

    Parameters
    ----------
    n_clusters : int, default=3
    m : float, default=2.0
        The fuzzifier, above 1. Near 1 the memberships are almost crisp.
    max_iter : int, default=300
    tol : float, default=1e-5
        Stop once no membership changes by this much. 0 runs all `max_iter` iterations.
    init : {"auto", "random", "k-means++", "fcm", "gk"} or array of shape (n_clusters, p), default="auto"
        "auto" searches over several starts. "random" draws memberships. "fcm" (from k-means++) and "gk"
        (from random memberships) first run `init_iter` iterations of that method.
    init_iter : int, default=20
    n_init : int, default=1
        Keep the best of this many starts, or with "auto" of this many rounds of candidates.
    random_state : int, Generator, RandomState or None, default=None
    distance : {"euclidean", "seuclidean", "mahalanobis"}, default="euclidean"
    distance_params : dict or None, default=None
        "V" (variances) for "seuclidean" or "VI" (an inverse covariance) for "mahalanobis", as in SciPy.
        Without it they come from the data.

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
        Σ u^m d², which the method lowers.
    score_ : float
        −`objective_`, so that higher is better.
    diagnoses_ : tuple of Diagnosis
    seed_ : int
        As `random_state`, it repeats this fit, even one that was given no seed.

    Examples
    --------
    >>> model = FCM(n_clusters=2, init=[[0], [9]]).fit([[0], [1], [9], [10]])
    >>> model.predict_proba([[5], [1]]).round(2).tolist()
    [[0.5, 0.5], [1.0, 0.0]]
    """

    _method = "fcm"

    def __init__(
        self,
        n_clusters: int = 3,
        m: float = 2.0,
        max_iter: int = 300,
        tol: float = 1e-5,
        init: str | ArrayLike = "auto",
        init_iter: int = 20,
        n_init: int = 1,
        random_state: RandomState = None,
        distance: str = "euclidean",
        distance_params: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(n_clusters, m, max_iter, tol, init, init_iter, n_init, random_state)
        self.distance = distance
        self.distance_params = distance_params

    def check_parameters(self) -> None:
        super().check_parameters()
        norms.check_distance(inputs.one_of("distance", self.distance, norms.KEYS), self.distance_params)

    def _norm(self, table: Table, bounds: Floats) -> Floats:
        return norms.fixed_norm(self.distance, self.distance_params, table, bounds)


class GK(FuzzyClustering):
    """Gustafson-Kessel (1978): each cluster learns its own shape, at a fixed volume.

    It has the parameters and attributes of `FCM`, and these.

    Parameters
    ----------
    reg : float, default=1e-6
        The ridge: reg · trace(F)/p is added to each covariance's diagonal, with every column in units of its
        own robust spread. 0 is the published algorithm.
    distance : "euclidean"
        The learned norm takes the place of any other, so other values are refused.

    Attributes
    ----------
    norm_matrices_ : array of shape (n_clusters, p, p)
        The A of each cluster's δᵀAδ, with det A = 1. `norm_matrices` and `centers` are aliases.
    """

    _method = "gk"

    def __init__(
        self,
        n_clusters: int = 3,
        m: float = 2.0,
        max_iter: int = 300,
        tol: float = 1e-5,
        init: str | ArrayLike = "auto",
        init_iter: int = 20,
        n_init: int = 1,
        random_state: RandomState = None,
        reg: float = 1e-6,
        distance: str = "euclidean",
        distance_params: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(n_clusters, m, max_iter, tol, init, init_iter, n_init, random_state)
        self.reg = reg
        self.distance = distance
        self.distance_params = distance_params

    @property
    def centers(self) -> Floats:
        return self.centers_

    @property
    def norm_matrices(self) -> Floats:
        return self.norm_matrices_

    def check_parameters(self) -> None:
        super().check_parameters()
        inputs.real_number("reg", self.reg, 0)
        inputs.one_of("distance", self.distance, ["euclidean"], " for GK, which learns its own norm")
        norms.check_distance(self.distance, self.distance_params)

    def _ridge(self) -> float:
        return float(self.reg)

    def _remember(self, state: State) -> None:
        super()._remember(state)
        self.norm_matrices_ = state.clusters.norm_matrices


class GG(FuzzyClustering):
    """Gath-Geva (1989): each cluster learns its own shape, volume and weight.

    It has the parameters (but for `distance` and `distance_params`) and attributes of `FCM`, and these.

    Parameters
    ----------
    reg_covar : float, default=1e-6
        The ridge, as `reg` of `GK`.

    Attributes
    ----------
    priors_ : array of shape (n_clusters,)
        They sum to 1.
    objective_, score_ : float
        Both are the log-likelihood of the data under the Gaussian mixture with these centres, covariances and
        priors. Higher is better, but GG need not raise it at every step.
    """

    _method = "gg"

    def __init__(
        self,
        n_clusters: int = 3,
        m: float = 2.0,
        max_iter: int = 300,
        tol: float = 1e-5,
        init: str | ArrayLike = "auto",
        init_iter: int = 20,
        n_init: int = 1,
        random_state: RandomState = None,
        reg_covar: float = 1e-6,
    ) -> None:
        super().__init__(n_clusters, m, max_iter, tol, init, init_iter, n_init, random_state)
        self.reg_covar = reg_covar

    def check_parameters(self) -> None:
        super().check_parameters()
        inputs.real_number("reg_covar", self.reg_covar, 0)

    def _ridge(self) -> float:
        return float(self.reg_covar)

    def _remember(self, state: State) -> None:
        super()._remember(state)
        self.priors_ = state.clusters.priors

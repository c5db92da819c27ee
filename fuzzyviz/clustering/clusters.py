"""The clusters at one moment of a fit, and the memberships that they give any points."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fuzzyviz import defaults
from fuzzyviz.clustering.arrays import Flags, Floats
from fuzzyviz.clustering.engines.choosing import in_memory
from fuzzyviz.clustering.engines.gaps import GapEngine
from fuzzyviz.clustering.engines.protocol import Engine, Measure, Order, blank_moments
from fuzzyviz.clustering.inputs import unmasked
from fuzzyviz.clustering.matrices import diagonals, seen_along, unfolded
from fuzzyviz.clustering.methods.covariances import link_metric, write_metrics
from fuzzyviz.clustering.methods.record import Method
from fuzzyviz.clustering.methods.registry import METHODS
from fuzzyviz.clustering.methods.rules import keep_distances
from fuzzyviz.clustering.methods.wording import Arithmetic
from fuzzyviz.clustering.safeguards import typicality, wording
from fuzzyviz.clustering.safeguards.models import Modelling
from fuzzyviz.clustering.safeguards.noise import Noise
from fuzzyviz.errors import ValidationError

_MOSTLY = 0.5


@dataclass(frozen=True, eq=False)
class Clusters:
    """c clusters in p features, in the units of the data."""

    #: The method's key. `record` is the method itself.
    method: str
    #: Points weigh u^m. It is 1 for a method without a fuzzifier.
    m: float
    #: The d² at which a possibilistic membership is ½. They are 1 for other methods.
    bandwidths: Floats = field(repr=False)
    centers: Floats
    #: The `covariances` as they are kept: whole, as diagonals (see `matrices`), or with a height of 0.
    compact: Floats = field(repr=False)
    priors: Floats
    #: An engine measures |W δ|² + offset. W is lower triangular, (c, p, p), or only a diagonal, (c, 1, p).
    whitening: Floats = field(repr=False)
    offsets: Floats = field(repr=False)
    #: What was added to each covariance's diagonal, (c, p), and where that had to exceed the usual ridge.
    ridges: Floats = field(repr=False)
    collapsed: Flags = field(repr=False)
    #: How many rows they were estimated from. Clusters that were given count as exact.
    n: float = field(default=1e9, repr=False)
    #: The safeguards that shaped them: a covariance model, and a noise cluster.
    modelling: Modelling | None = field(default=None, repr=False)
    noise: Noise | None = field(default=None, repr=False)
    #: Works out the part of the covariances that a fixed norm did not need.
    pending: Callable[[Order], Floats] | None = field(default=None, repr=False)

    @classmethod
    def with_norm(cls, method: Method, m: float, centers: Floats, norm: Floats) -> "Clusters":
        """Clusters that are only centres so far. `norm` is the W that they all measure with."""
        c, p = centers.shape
        return cls(
            method.key,
            m if method.has_m else 1.0,
            np.ones(c),
            np.array(centers, dtype=np.float64, order="C"),
            np.empty((c, 0, p)),
            np.full(c, 1 / c),
            norm[None].repeat(c, axis=0),
            np.zeros(c),
            np.zeros((c, p)),
            np.zeros(c, dtype=np.bool_),
        )

    @classmethod
    def with_covariances(
        cls, method: Method, m: float, centers: Floats, covariances: Floats, priors: Floats
    ) -> "Clusters":
        """Clusters of the given shapes, with a ridge only where one is singular."""
        c, p = centers.shape
        centers, covariances, priors = (np.array(a, order="C") for a in (centers, covariances, priors))
        spreads = np.sqrt(np.abs(diagonals(covariances)).max(axis=0))
        spreads[spreads == 0] = 1.0
        learned = np.empty(covariances.shape), np.empty(c), np.empty((c, p)), np.empty(c, dtype=np.bool_)
        write_metrics(link_metric(method.metric), 0.0, spreads, covariances, priors, *learned)
        return cls(method.key, m, np.ones(c), centers, covariances, priors, *learned)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds covariances, never the rows that they are pending from."""
        return {**vars(self), "compact": self.covariances, "pending": None} if self.pending else vars(self)

    @cached_property
    def covariances(self) -> Floats:
        """Fuzzy covariances, (c, p, p). Those of a method that learns shapes include the ridge."""
        return self.pending(2) if self.pending else unfolded(self.compact)

    @cached_property
    def variances(self) -> Floats:
        """Their diagonals, (c, p)."""
        if self.compact.shape[1]:
            return diagonals(self.compact)
        return diagonals(self.pending("diagonal")) if self.pending else np.zeros(self.centers.shape)

    @property
    def record(self) -> Method:
        return METHODS[self.method]

    @property
    def arithmetic(self) -> Arithmetic:
        """The method's, with any noise cluster's part in the weights."""
        return wording.arithmetic(self)

    @property
    def covariance_type(self) -> str:
        return defaults.COVARIANCE_MODELS[self.modelling.model if self.modelling else -1]

    @property
    def sizes(self) -> Floats:
        """Each cluster's share of the rows, by weight."""
        return self.n * self.priors

    @property
    def pooled(self) -> Floats:
        """The mean covariance, Σ P F, of clusters that learn shapes. It is as compact as theirs."""
        return (self.priors[:, None, None] * self.compact).sum(axis=0)

    @property
    def is_euclidean(self) -> bool:
        """Whether every cluster measures plain distance."""
        return not self.record.metric and self.whitening.shape[1] == 1 and bool((self.whitening == 1).all())

    @cached_property
    def norm_matrices(self) -> Floats:
        """The matrices A of the quadratic forms δᵀAδ that the distances use, (c, p, p)."""
        if self.whitening.shape[1] == 1:
            return unfolded(self.whitening**2)
        return self.whitening.mT @ self.whitening

    @property
    def shapes(self) -> Floats:
        """The inverse of each cluster's metric, sized to its spread: the ellipsoid that its distance sees."""
        return unfolded(self._compact_shapes())

    def shapes_along(self, basis: Floats) -> Floats:
        """basisᵀ `shapes` basis, (c, q, q), without making p × p matrices where diagonals will do."""
        return seen_along(self._compact_shapes(), basis)

    def covariances_along(self, basis: Floats) -> Floats:
        """The same for `covariances`. Pending ones are not kept, since a trace has many."""
        if self.pending and "covariances" not in vars(self):
            return seen_along(self.pending(2), basis)
        return seen_along(self.compact if self.record.metric else self.covariances, basis)

    def memberships(self, X: ArrayLike) -> Floats:
        """The membership of each row of X in each cluster, (n, c)."""
        engine = self._engine(X)
        self.assign(engine)
        return engine.memberships()

    def noise_memberships(self, X: ArrayLike) -> Floats:
        """The part u₀ of each row of X that the noise cluster takes before it is weighed, or 0, (n,)."""
        engine = self._engine(X)
        return np.zeros(engine.n) if self.noise is None else self._noise_memberships(engine)

    def typicality(self, X: ArrayLike) -> Floats:
        """How well each row of X fits its nearest cluster, from 0 to 1, (n,). See `fits_no_cluster`."""
        engine, covariances = self._engine(X), self.compact
        if not self.record.metric:
            has_ample_rows = typicality.has_ample_rows(self.sizes, engine.p).any()
            covariances = self.covariances if has_ample_rows else self.variances[:, None]
        if self.record.bandwidths:  # Such a cluster weighs only its core, so it gets its whole mean d².
            covariances = covariances * (self.bandwidths / (self._mean_d2() + 1e-300))[:, None, None]
        if self.modelling is None:
            covariances = typicality.trusted(covariances, self.sizes)
        whitening = gaussians(self.centers, covariances, self.priors).whitening * math.sqrt(2)
        return typicality.tail_chances(self._squared(engine, whitening), engine.rows, self.sizes)

    def is_stray(self, X: ArrayLike, typicalities: Floats) -> Flags:
        """Which rows of X, given their `typicality`, fit no cluster or go mostly to the noise cluster."""
        return typicality.fits_no_cluster(typicalities) | (self.noise_memberships(X) > _MOSTLY)

    def completed(self, X: ArrayLike) -> Floats:
        """X with each missing cell at what the clusters expect there, averaged by membership."""
        engine = self._engine(X)
        if not isinstance(engine, GapEngine):
            return engine.rows
        self.assign(engine)
        return engine.completed(self._measure())

    def log_distances(self, X: ArrayLike) -> Floats:
        """log d² from each row of X to each cluster, (n, c). It is −inf where d is 0."""
        measured = self.measured(self._engine(X))
        with np.errstate(divide="ignore"):
            return measured if self.record.log_distance else np.log(measured)

    def project(self, basis: ArrayLike, origin: ArrayLike) -> "Clusters":
        """The marginal clusters in the coordinates (x − origin) @ basis, for an orthonormal (p, q) basis."""
        axes = np.asarray(basis, dtype=np.float64)
        centers = (self.centers - np.asarray(origin, dtype=np.float64)) @ axes
        if self.record.metric:
            covariances = self.covariances_along(axes)
            projected = Clusters.with_covariances(self.record, self.m, centers, covariances, self.priors)
            return replace(projected, n=self.n)
        if self.is_euclidean:
            norm = np.ones((1, axes.shape[1]))
        elif self.whitening.shape[1] == 1:
            norm = whitening_of(seen_along(self.whitening[:1] ** -2, axes)[0])
        else:
            norm = whitening_of(axes.T @ np.linalg.solve(self.norm_matrices[0], axes))
        projected = Clusters.with_norm(self.record, self.m, centers, norm)
        projected = replace(
            projected, n=self.n, priors=self.priors, pending=lambda _: self.covariances_along(axes)
        )
        if not self.record.bandwidths:
            return projected
        # A bandwidth is a mean squared distance, so it shrinks as those do.
        seen, whole = projected._mean_d2(), self._mean_d2()
        shares = np.divide(seen, whole, out=np.ones(len(seen)), where=(seen > 0) & (whole > 0))
        return replace(projected, bandwidths=self.bandwidths * shares)

    def update_memberships(self, engine: Engine, moments: Floats) -> tuple[float, float]:
        """Give the engine memberships and write their moments. Return the objective and largest change.

        Any noise cluster takes part, and comes last.
        """
        measure = self._measure(with_noise=self.noise is not None)
        objective, change = engine.update_memberships(self.record.update_memberships, measure, moments)
        return objective + engine.weights.total * math.log1p(-self.noise.prior if self.noise else 0), change

    def objective(self, engine: Engine) -> float:
        count = len(self.centers) + (self.noise is not None)
        return self.update_memberships(engine, blank_moments(count, engine.p, 0))[0]

    def strays(self, engine: Engine) -> Any:
        """Which of the engine's rows the noise cluster takes more than half of."""
        return self._noise_memberships(engine) > _MOSTLY

    def _noise_memberships(self, engine: Engine) -> Any:
        self.assign(engine, with_noise=True)
        return engine.memberships()[:, -1]

    def assign(self, engine: Engine, with_noise: bool = False) -> None:
        """Only give the engine its memberships."""
        engine.assign(self.record.update_memberships, self._measure(with_noise))

    def distances(self, engine: Engine) -> Any:
        """Finite distances from the engine's rows, (n, c), of which the least is to the strongest cluster.

        They are d, in bandwidths if there are any. An exponential d would overflow, so it is given as
        √(2 log(d²/d₀²)), where d₀ is the least d anywhere: Mahalanobis' distance, with a handicap.
        """
        measured = self.measured(engine)
        if not self.record.log_distance:
            return np.sqrt(measured) / np.sqrt(self.bandwidths)
        least = self.offsets.min()
        if isinstance(engine, GapEngine):  # Each row has the offsets of the columns that it has.
            least = (measured - self._squared(engine, self.whitening)).min(axis=1, keepdims=True)
        return np.sqrt(2 * np.maximum(measured - least, 0))

    def _squared(self, engine: Engine, whitening: Floats) -> Floats:
        """|W δ|² alone."""
        c = len(self.centers)
        engine.assign(keep_distances, Measure(self.centers, whitening, np.zeros(c), np.ones(c), 1.0))
        return engine.memberships()

    def measured(self, engine: Engine) -> Any:
        """d², or log d² for a method with `log_distance`, from the engine's rows, (n, c)."""
        engine.assign(keep_distances, self._measure())
        return engine.memberships()

    def _measure(self, with_noise: bool = False) -> Measure:
        method, (c, p) = self.record, self.centers.shape
        centers, whitening, offsets = self.centers, self.whitening, self.offsets
        log_widths = np.zeros(p * method.log_distance)
        if with_noise and self.noise is not None:
            rows = np.array([*range(c), 0])  # Any centre will do for a cluster whose W is 0.
            centers, whitening, offsets = centers.take(rows, 0), whitening.take(rows, 0), offsets.take(rows)
            whitening[c], offsets[c] = 0.0, self.noise.offset
            log_widths = log_widths if self.noise.log_widths is None else self.noise.log_widths
        covariances = self.compact[: c if method.metric else 0]
        # Compiled rules refuse read-only bandwidths, which a model mapped from disk has.
        return Measure(centers, whitening, offsets, self.bandwidths.copy(), self.m, covariances, log_widths)

    def _compact_shapes(self) -> Floats:
        if self.record.metric:
            return self.compact
        W, sizes = self.whitening[0], self._mean_d2() / self.centers.shape[1]
        return sizes[:, None, None] * (W**-2 if len(W) == 1 else np.linalg.inv(W.T @ W))

    def _mean_d2(self) -> Floats:
        if self.whitening.shape[1] == 1:
            return np.maximum((self.whitening[:, 0] ** 2 * self.variances).sum(axis=1), 0)
        return np.maximum((self.norm_matrices * self.covariances).sum(axis=(1, 2)), 0)

    def _engine(self, X: ArrayLike) -> Engine:
        rows, p = np.asarray(unmasked(X), dtype=np.float64), self.centers.shape[1]
        if rows.ndim != 2 or rows.shape[1] != p:
            raise ValidationError(f"These clusters take an array of shape (rows, {p}), not {rows.shape}.")
        return in_memory(rows)


def gaussians(centers: Floats, covariances: Floats, priors: Floats) -> Clusters:
    """A Gaussian mixture. Its |W δ|² is ½ δᵀF⁻¹δ, and its offsets are log(√det F / P)."""
    return Clusters.with_covariances(METHODS["gg"], 2.0, centers, covariances, priors)


def whitening_of(covariance: Floats) -> Floats:
    """The lower triangular W with WᵀW = covariance⁻¹, or for a diagonal its diagonal."""
    gaussian = gaussians(np.zeros((1, covariance.shape[1])), covariance[None], np.ones(1))
    return gaussian.whitening[0] * np.sqrt(2)

"""The clusters at one moment of a fit, and the memberships that they give any points."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from fuzzyviz.clustering import kernel, methods
from fuzzyviz.clustering.arrays import Flags, Floats, Method
from fuzzyviz.clustering.points import Points, Table
from fuzzyviz.errors import ValidationError


@dataclass(frozen=True, eq=False)
class Clusters:
    """c clusters in p features, in the units of the data."""

    method: Method
    m: float
    centers: Floats
    #: Fuzzy covariances, (c, p, p). GK's and GG's include the ridge.
    covariances: Floats = field(repr=False)
    priors: Floats
    #: The kernel measures |W δ|² + offset. W is lower triangular, (c, p, p), or only a diagonal, (c, 1, p).
    whitening: Floats = field(repr=False)
    offsets: Floats = field(repr=False)
    #: What was added to each covariance's diagonal, (c, p), and where that had to exceed the usual ridge.
    ridges: Floats = field(repr=False)
    collapsed: Flags = field(repr=False)

    @classmethod
    def with_norm(cls, m: float, centers: Floats, norm: Floats) -> "Clusters":
        """FCM clusters that are only centres so far. `norm` is the W that they all measure with."""
        c, p = centers.shape
        return cls(
            "fcm",
            m,
            np.array(centers, dtype=np.float64, order="C"),
            np.zeros((c, p, p)),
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
        """GK or GG clusters of the given shapes, with a ridge only where one is singular."""
        c, p = centers.shape
        centers, covariances, priors = (np.array(a, order="C") for a in (centers, covariances, priors))
        spreads = np.sqrt(np.abs(covariances.diagonal(axis1=1, axis2=2)).max(axis=0))
        spreads[spreads == 0] = 1.0
        learned = np.empty((c, p, p)), np.empty(c), np.empty((c, p)), np.empty(c, dtype=np.bool_)
        methods.learn_distances(kernel.CODES[method], 0.0, spreads, covariances, priors, *learned)
        return cls(method, m, centers, covariances, priors, *learned)

    @property
    def norm_matrices(self) -> Floats:
        """The matrices A of the quadratic forms δᵀAδ that the distances use, (c, p, p)."""
        if self.whitening.shape[1] == 1:
            return self.whitening**2 * np.eye(self.centers.shape[1])
        return self.whitening.mT @ self.whitening

    @property
    def shapes(self) -> Floats:
        """The inverse of each cluster's metric, sized to its spread: the ellipsoid that its distance sees."""
        if self.method != "fcm":
            return self.covariances
        sizes = (self.norm_matrices * self.covariances).sum(axis=(1, 2)) / self.centers.shape[1]
        return np.maximum(sizes, 0)[:, None, None] * np.linalg.inv(self.norm_matrices[0])

    def sweep(self, table: Table, moments: Floats) -> tuple[float, float]:
        """Give the table its memberships and write their moments. Return the objective and largest change."""
        code = kernel.CODES[self.method]
        return table.sweep(code, self.m, self.centers, self.whitening, self.offsets, moments)

    def assign(self, table: Table) -> None:
        """Only give the table its memberships."""
        table.assign(kernel.CODES[self.method], self.m, self.centers, self.whitening, self.offsets)

    def memberships(self, X: ArrayLike) -> Floats:
        """The membership of each row of X in each cluster, (n, c)."""
        points = self._points(X)
        self.assign(points)
        return points.memberships()

    def log_distances(self, X: ArrayLike) -> Floats:
        """log d² from each row of X to each cluster, (n, c). It is −inf on a centre of FCM or GK."""
        points = self._points(X)
        points.assign(kernel.DISTANCES, self.m, self.centers, self.whitening, self.offsets)
        with np.errstate(divide="ignore"):
            return points.memberships() if self.method == "gg" else np.log(points.memberships())

    def project(self, basis: ArrayLike, origin: ArrayLike) -> "Clusters":
        """The marginal clusters in the coordinates (x − origin) @ basis, for an orthonormal (p, q) basis."""
        axes = np.asarray(basis, dtype=np.float64)
        centers = (self.centers - np.asarray(origin, dtype=np.float64)) @ axes
        covariances = axes.T @ self.covariances @ axes
        if self.method != "fcm":
            return Clusters.with_covariances(self.method, self.m, centers, covariances, self.priors)
        if self.whitening.shape[1] == 1 and (self.whitening == 1).all():
            norm = np.ones((1, axes.shape[1]))
        else:
            norm = whitening_of(axes.T @ np.linalg.solve(self.norm_matrices[0], axes))
        projected = Clusters.with_norm(self.m, centers, norm)
        projected.covariances[:], projected.priors[:] = covariances, self.priors
        return projected

    def _points(self, X: ArrayLike) -> Points:
        rows, p = np.asarray(X, dtype=np.float64), self.centers.shape[1]
        if rows.ndim != 2 or rows.shape[1] != p:
            raise ValidationError(f"These clusters take an array of shape (rows, {p}), not {rows.shape}.")
        return Points(rows)


def whitening_of(covariance: Floats) -> Floats:
    """The lower triangular W with WᵀW = covariance⁻¹."""
    one = Clusters.with_covariances("gg", 2.0, np.zeros((1, len(covariance))), covariance[None], np.ones(1))
    return one.whitening[0] * np.sqrt(2)

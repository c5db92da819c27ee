"""Which plane of the data is looked at, and how its points and shapes land on the axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.clustering import Clusters, fits_no_cluster
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.errors import ValidationError
from fuzzyviz.figures.separating import separating_basis

if TYPE_CHECKING:
    from fuzzyviz.figures.framing import Framing

PCA_SAMPLE = 20_000
SEPARATING_SAMPLE = 5_000
MARGIN = 0.05
FLATTERY = "This plane is chosen to part the fitted clusters, so it flatters the fit."

Axes = tuple[int, int] | Literal["clusters"] | None


@dataclass(frozen=True)
class View:
    """A viewer's choices. None of them changes the fit."""

    axes: Axes = "clusters"
    """Two features by position; None for the first two principal components; or "clusters" for the plane that
    best separates the fitted clusters. Data with two features has only their plane."""
    by_label: bool = False
    """Colour the points by their true label, if they have one, in place of their memberships."""
    names: tuple[str, ...] = ()
    """What the clusters are called. One without a name, or with an empty one, goes by its number."""
    cluster: int | None = None
    """The cluster (from 0) whose membership the heatmap shows, or None for a blend of all."""
    fcm_covariances: bool = False
    """Draw FCM's fuzzy covariances, which its distance ignores, in place of its circles."""
    has_ellipses: bool = True
    """Without them, the frame keeps no room for them."""
    point: int | None = None
    """The point (from 0) whose arithmetic is shown."""
    aspect: float = 1.6
    """Width over height of the area that the plot should fill."""
    size: float = 1.0
    """Below 1 for a small panel: its markers shrink by this factor, and its heatmap needs fewer cells."""
    window: tuple[tuple[float, float], tuple[float, float]] | None = None
    """Fixed ranges for x and y, in place of a frame around the points."""
    equal_scales: bool = False
    """Never stretch an axis, however flat the scene."""
    framing: "Framing | None" = None
    """That of an earlier picture, for axes that must hold still."""
    plane: "Plane | None" = None
    """Likewise, in place of the one that `axes` would give."""
    only_step: int | None = None
    """The one step that will be looked at, which spares working out the others' memberships."""

    @classmethod
    def of_fields(cls, values: Mapping[str, Any], dataset: Dataset, aspect: float) -> Self:
        """The axes and the picked row, as a link or a lesson names them."""
        point = np.flatnonzero(dataset.rows == values["row"] - 1)
        mixed: dict[str, Axes] = {"pca": None, "clusters": "clusters"} if len(dataset.features) > 2 else {}
        return cls(
            axes=mixed.get(values["plane"], (values["x"], values["y"])),
            point=int(point[0]) if len(point) else None,
            aspect=aspect,
            equal_scales=values["scales"] == "equal",
        )


@dataclass(frozen=True, eq=False)
class Plane:
    """Fitted points go to the plane by an orthonormal `basis`, and from there to the axes' own units."""

    basis: NDArray[np.float64]
    origin: NDArray[np.float64]
    unit: NDArray[np.float64]
    offset: NDArray[np.float64]
    titles: tuple[str, ...]
    directions: NDArray[np.float64] | None = None
    """If the axes mix features: how a point moves when each grows by a standard deviation, shaped (p, 2)."""
    flatters: bool = False

    @classmethod
    def of(cls, dataset: Dataset, axes: Axes, fits: Sequence[Clusters]) -> Self:
        """`fits` are the final clusters of all the fits that share the plane."""
        p = len(dataset.features)
        mixes = axes is None or (isinstance(axes, str) and axes == "clusters")
        if mixes and min(dataset.values.shape) > 2:
            return cls._separating(dataset, fits) if axes and fits else cls._principal(dataset)
        shown: list[Any] = [0] if p == 1 else [0, 1] if mixes else list(axes or ())
        if len(set(shown)) != min(p, 2) or not set(shown) <= set(range(p)):
            raise ValidationError(f"axes must be two different features from 0 to {p - 1}; got {axes}.")
        scaling = dataset.scaling
        titles = tuple(scaling.axis_names(dataset.features)[i] for i in shown)
        return cls(np.eye(p)[:, shown], np.zeros(p), scaling.unit[shown], scaling.offset[shown], titles)

    @classmethod
    def _principal(cls, dataset: Dataset) -> Self:
        X = dataset.sample(PCA_SAMPLE).filled
        variances, directions = np.linalg.eigh(np.cov(X, rowvar=False))
        basis, shares = directions[:, :-3:-1], variances[:-3:-1].clip(min=0) / (variances.sum() or 1)
        # A direction's sign is arbitrary. As in scikit-learn, its largest entry is made positive.
        basis = basis * np.sign(basis[np.abs(basis).argmax(axis=0), [0, 1]])
        titles = tuple(f"PC{i + 1} ({share:.0%} of the variance)" for i, share in enumerate(shares))
        return cls._mixing(X, basis, titles, flatters=False)

    @classmethod
    def _separating(cls, dataset: Dataset, fits: Sequence[Clusters]) -> Self:
        X = dataset.sample(SEPARATING_SAMPLE).X
        # Rows that a fit has set aside would otherwise decide the plane.
        is_stray = [fits_no_cluster(each.typicality(X)) for each in fits if each.noise is not None]
        X = X[~strays] if 0 < (strays := np.any(is_stray, axis=0)).sum() < len(X) / 2 else X
        partitions = [clusters.memberships(X).argmax(axis=1) for clusters in fits]
        X = fits[0].completed(X)
        basis = separating_basis(X, partitions)
        return cls._mixing(X, basis, ("Best separating direction", "Second direction"), flatters=True)

    @classmethod
    def _mixing(
        cls, X: NDArray[np.float64], basis: NDArray[np.float64], titles: tuple[str, ...], flatters: bool
    ) -> Self:
        directions = basis * X.std(axis=0)[:, None]
        return cls(basis, X.mean(axis=0), np.ones(2), np.zeros(2), titles, directions, flatters)

    @property
    def hides_features(self) -> bool:
        return self.basis.shape[0] > self.basis.shape[1]

    def to_axes(self, X: NDArray[np.float64]) -> NDArray[np.float64]:
        return (X - self.origin) @ self.basis * self.unit + self.offset

    def grid(self, *ticks: NDArray[np.float64]) -> NDArray[np.float64]:
        """Where these ticks of the axes cross, row by row, in fitted units within the plane."""
        fitted = [(each - self.offset[axis]) / self.unit[axis] for axis, each in enumerate(ticks)]
        return np.array(np.meshgrid(*fitted, copy=False)).reshape(len(ticks), -1).T

    def moved(self, point: NDArray[np.float64], position: NDArray[np.float64]) -> NDArray[np.float64]:
        """A fitted point, slid within the plane to a position on the axes. Its hidden coordinates stay."""
        return point + self.basis @ ((position[: len(self.unit)] - self.to_axes(point)) / self.unit)

    def frame(self, positions: NDArray[Any], aspect: float) -> NDArray[np.float64]:
        """A [low, high] row for each axis: all the positions, a margin, and room to fill `aspect`."""
        low, high = positions.min(axis=0), positions.max(axis=0)
        sides = (high - low) / self.unit * (1 + 2 * MARGIN)
        proportions = np.array([aspect, 1.0])[: len(sides)]
        halves = proportions * (np.max(sides / proportions) or 1.0) * self.unit / 2
        return np.column_stack([(low + high) / 2 - halves, (low + high) / 2 + halves])

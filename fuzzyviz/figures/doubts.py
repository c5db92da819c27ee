"""Marks for points that need a second look: those that fit no cluster, and those whose place is estimated."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.clustering import Clusters
from fuzzyviz.figures import style
from fuzzyviz.figures.points import markers
from fuzzyviz.figures.view import Plane
from fuzzyviz.phrases import counted


@dataclass(frozen=True, eq=False)
class Doubts:
    """A flag for each point that is drawn."""

    strays: NDArray[np.bool_]
    estimated: NDArray[np.bool_]
    """A cell that the plane needs is missing."""

    @classmethod
    def of(cls, X: NDArray[np.float64], clusters: Clusters, plane: Plane, with_strays: bool = True) -> Self:
        strays = clusters.is_stray(X, clusters.typicality(X)) if with_strays else np.zeros(len(X), np.bool_)
        return cls(strays, np.isnan(X) @ plane.basis.any(axis=1))

    @property
    def remarks(self) -> NDArray[Any] | None:
        """For each point's tooltip."""
        if not (self.strays.any() or self.estimated.any()):
            return None
        phrases = np.array(
            ["", ", fits no cluster", ", position estimated", ", fits no cluster, position estimated"], object
        )
        return phrases[self.strays + 2 * self.estimated]

    def layers(self, positions: NDArray[np.float64], size: float) -> list[dict[str, Any]]:
        ring = {"color": style.CLEAR, "line": {"color": style.NEUTRAL, "width": 1.75}}
        halo = {"color": style.translucent(style.NEUTRAL, 0.22)}
        kinds = ("Strays", self.strays, ring), ("Estimated", self.estimated, halo)
        return [
            markers(positions[flags], size=size + 7, **look) | {"name": name}
            for name, flags, look in kinds
            if flags.any()
        ]


def explained(panels: Sequence[Doubts]) -> list[str]:
    """A sentence for each kind of mark that any panel has."""
    strays, estimated = (max(int(each.strays.sum()) for each in panels), int(panels[0].estimated.sum()))
    ringed = counted(strays, "point") if len(panels) == 1 else "points"
    return [f"Grey rings: {ringed} that no final cluster fits."] * (strays > 0) + [
        f"Halos: {counted(estimated, 'position')} estimated, for lack of a cell."
    ] * (estimated > 0)

"""The layers that show the clusters themselves: centres, their trails, and ellipses."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.clustering import Clusters
from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Track
from fuzzyviz.figures.view import Plane
from fuzzyviz.studies.run import Replay

STANDARD_DEVIATIONS = 2
_TURN = np.linspace(0, 2 * np.pi, 65)
UNIT_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])


@dataclass(frozen=True, eq=False)
class ClusterHistory:
    """The centres after each of their updates in a run, seen in the plane."""

    centers: NDArray[np.float64]
    """On the axes, shaped (updates, clusters, 2)."""
    update_of_step: NDArray[np.intp]
    """−1 before there are any clusters."""

    @classmethod
    def of(cls, replay: Replay, plane: Plane) -> Self:
        updates, update_of_step = _updates(replay)
        centers = plane.to_axes(np.array([each.centers for each in updates]))
        return cls(centers[:, replay.order], update_of_step)


@dataclass(frozen=True, eq=False)
class Ellipses:
    corners: NDArray[np.float64]
    """On the axes, shaped (updates, clusters, 2, corners)."""
    update_of_step: NDArray[np.intp]

    @classmethod
    def of(cls, replay: Replay, plane: Plane, fcm_covariances: bool, only_step: int | None = None) -> Self:
        updates, update_of_step = _updates(replay)
        if only_step is not None:
            updates = [updates[update_of_step[min(only_step, len(update_of_step) - 1)]]]
            update_of_step = update_of_step.clip(max=0)
        centers = plane.to_axes(np.array([each.centers for each in updates]))
        shapes = np.array(
            [(u.covariances_along if fcm_covariances else u.shapes_along)(plane.basis) for u in updates]
        )
        return cls(outlines(centers, shapes, plane)[:, replay.order], update_of_step)

    @property
    def layers(self) -> list[dict[str, Any]]:
        return [
            line("Ellipses", style.color(i), 2.5)
            | {name: Track.of_frames(corners[:, k], self.update_of_step) for k, name in enumerate("xy")}
            for i, corners in enumerate(self.corners.swapaxes(0, 1))
        ]


def _updates(replay: Replay) -> tuple[list[Clusters], NDArray[np.intp]]:
    """The clusters after each of their updates, and which of those each step shows."""
    moves = [
        step.clusters if index == 0 or step.kind == "clusters" else None
        for index, step in enumerate(replay.trace.steps)
    ]
    return [each for each in moves if each], np.cumsum([each is not None for each in moves]) - 1


def outlines(centers: NDArray[np.float64], shapes: NDArray[np.float64], plane: Plane) -> NDArray[np.float64]:
    """For (…, 2) centres and (…, 2, 2) shapes, the (…, 2, corners) positions two standard deviations out."""
    variances, directions = np.linalg.eigh(shapes)
    half_axes = STANDARD_DEVIATIONS * directions * np.sqrt(variances.clip(min=0))[..., None, :]
    return centers[..., None] + half_axes @ UNIT_CIRCLE * plane.unit[:, None]


def trail_layers(history: ClusterHistory, size: float) -> list[dict[str, Any]]:
    so_far = np.column_stack([np.zeros_like(history.update_of_step), history.update_of_step + 1])
    return [
        line("Trails", style.color(i), 1.75 * size)
        | {"mode": "lines+markers", "marker": {"size": 4.5 * size, "color": style.color(i)}}
        | {name: Track(history.centers[:, i, k], so_far) for k, name in enumerate("xy")}
        for i in range(history.centers.shape[1])
    ]


def centers_layer(history: ClusterHistory, size: float, coordinates: str) -> dict[str, Any]:
    clusters = range(history.centers.shape[1])
    return {
        "type": "scatter",
        "name": "Centres",
        "mode": "markers+text",
        **{
            name: Track.of_frames(history.centers[..., k], history.update_of_step)
            for k, name in enumerate("xy")
        },
        "marker": {
            "size": 22 * size,
            "color": style.DARK,
            "line": {"color": [style.color(i) for i in clusters], "width": 3 * size},
        },
        "text": [str(i + 1) for i in clusters],
        "hovertext": [str(i + 1) for i in clusters],
        "textfont": {"color": "white", "size": round(14 * size**0.5), "weight": 700},
        "hovertemplate": f"<b>Centre %{{hovertext}}</b><br>{coordinates}<extra></extra>",
    }


def spokes_layer(history: ClusterHistory, position: NDArray[np.float64]) -> dict[str, Any]:
    """Lines from one point to every centre: the distances in its arithmetic."""
    ends = np.stack(np.broadcast_arrays(position, history.centers, np.nan), axis=2)
    paths = ends.reshape(len(ends), -1, 2)
    return line(None, style.MARK, 1.25) | {
        name: Track.of_frames(paths[..., k], history.update_of_step) for k, name in enumerate("xy")
    }


def with_casings(layers: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Dark edges under lines, which would otherwise vanish in a dense cloud of their own colour."""
    casings = [
        line(each["name"], style.DARK, each["line"]["width"] + 2.5) | {"x": each["x"], "y": each["y"]}
        for each in layers
    ]
    return casings + layers


def line(layer: str | None, color: str, width: float) -> dict[str, Any]:
    return {
        "type": "scatter",
        "name": layer or "",
        "mode": "lines",
        "line": {"color": color, "width": width, "simplify": False},
        "hoverinfo": "skip",
    }

"""The layer of points, and the rings that single some of them out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Track
from fuzzyviz.figures.frames import Frames


def marker_size(n_points: int, zoom: float = 1.0) -> float:
    """Pixels across: large enough for a projector, and smaller as points crowd."""
    return round(float(np.clip(zoom * 34 / max(n_points, 1) ** 0.26, 2.5, 13)) * 2) / 2


def points_layer(
    frames: Frames, positions: NDArray[np.float64], size: float, coordinates: str
) -> dict[str, Any]:
    """Colour shows all of a point's memberships, and the symbol its strongest one."""
    dataset, steps = frames.replay.dataset, frames.frame_of_step
    shares = "".join(
        f"<br>{style.glyph(i)} cluster {i + 1}: %{{customdata[{i}]}}%" for i in range(frames.replay.c)
    )
    trace = {
        "type": "scatter",
        "name": "Points",
        "mode": "markers",
        "x": positions[:, 0],
        "y": positions[:, 1],
        "marker": {
            "size": size,
            "color": Track.of_frames(frames.colors, steps),
            "symbol": Track.of_frames(style.symbols(frames.assigned), steps),
        },
        "text": (dataset.rows[frames.points] + 1).astype(np.int32),
        "customdata": Track.of_frames(frames.percents, steps),
    }
    heading = "<b>Row %{text}</b>"
    if dataset.labels is not None and dataset.groups is not None:
        groups, first, where = np.unique(
            dataset.groups[frames.points], return_index=True, return_inverse=True
        )
        labels = dataset.labels[frames.points[first]]
        names = [
            style.literal(label) if group >= 0 else "none"
            for group, label in zip(groups, labels, strict=True)
        ]
        trace["hovertext"] = np.array(names, dtype=object)[where].tolist()
        heading += ", label %{hovertext}"
    return trace | {"hovertemplate": f"{heading}<br>{coordinates}{shares}<extra></extra>"}


def rings(positions: NDArray[np.float64], size: float, width: float) -> dict[str, Any]:
    return markers(positions, size=size, color=style.CLEAR, line={"color": style.MARK, "width": width})


def grey_points(positions: NDArray[np.float64]) -> dict[str, Any]:
    return markers(positions, size=marker_size(len(positions)), color=style.NEUTRAL)


def markers(positions: NDArray[np.float64], **marker: Any) -> dict[str, Any]:
    x, y = positions.T
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, "hoverinfo": "skip"}

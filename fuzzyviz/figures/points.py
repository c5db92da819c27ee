"""The layer of points, and the rings that single some of them out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.ImageColor import getrgb

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Track
from fuzzyviz.figures.frames import Frames
from fuzzyviz.figures.view import View
from fuzzyviz.phrases import cluster_name

MOST_KEY_ENTRIES = 12
LONGEST_KEY_ENTRY, LONGEST_ID = 28, 60


def marker_size(n_points: int, zoom: float = 1.0) -> float:
    """Pixels across: large enough for a projector, and smaller as points crowd."""
    return round(float(np.clip(zoom * 34 / max(n_points, 1) ** 0.26, 2.5, 13)) * 2) / 2


def points_layer(
    frames: Frames,
    positions: NDArray[np.float64],
    size: float,
    coordinates: str,
    view: View,
    remarks: NDArray[Any] | None = None,
) -> dict[str, Any]:
    """Colour shows all of a point's memberships, or its true label, and the symbol its strongest cluster."""
    dataset, steps = frames.replay.dataset, frames.frame_of_step
    colors = Track.of_frames(frames.colors, steps)
    if view.by_label and dataset.groups is not None:
        colors = Track.of_frames(label_colors(dataset.groups[frames.points])[None], np.zeros_like(steps))
    return hover(dataset, frames.points, frames.replay.c, view, coordinates, remarks) | {
        "type": "scatter",
        "name": "Points",
        "mode": "markers",
        "x": positions[:, 0],
        "y": positions[:, 1],
        "marker": {
            "size": size,
            "color": colors,
            "symbol": Track.of_frames(_symbols(frames), steps),
        },
        "customdata": Track.of_frames(frames.percents, steps),
    }


def ties(frames: Frames) -> NDArray[np.bool_]:
    """In each frame, the points with two strongest clusters, to the nearest per cent."""
    strongest = np.take_along_axis(frames.percents, frames.assigned[..., None], axis=2)[..., 0]
    return np.asarray(sum(frames.percents[..., i] == strongest for i in range(frames.replay.c))) > 1


def _symbols(frames: Frames) -> NDArray[np.uint8]:
    return np.where(ties(frames), np.uint8(style.STAR), style.symbols(frames.assigned))


def hover(
    dataset: Dataset,
    points: NDArray[np.intp],
    c: int,
    view: View,
    coordinates: str,
    remarks: NDArray[Any] | None = None,
) -> dict[str, Any]:
    """What a trace of these points says of one. Its `customdata` must be the memberships in per cent."""
    shares = "".join(
        f"<br>{style.glyph(i)} {style.literal(cluster_name(view.names, i))}: %{{customdata[{i}]}}%"
        for i in range(c)
    )
    parts = []
    if dataset.row_names is not None:
        names = dataset.row_names.iloc[points].tolist()
        parts.append(
            np.array([f": {style.literal(name, LONGEST_ID)}" if name else "" for name in names], object)
        )
    if dataset.groups is not None:
        labels = np.array(
            [f", label {style.literal(name)}" for name in [*dataset.group_names, "none"]], object
        )
        parts.append(labels[dataset.groups[points]])
    if remarks is not None:
        parts.append(remarks)
    details = {"hovertext": np.sum(parts, axis=0).tolist()} if parts else {}
    heading = "<b>Row %{text}</b>" + "%{hovertext}" * bool(parts)
    return details | {
        "text": (dataset.rows[points] + 1).astype(np.int32),
        "hovertemplate": f"{heading}<br>{coordinates}{shares}<extra></extra>",
    }


def label_colors(groups: NDArray[np.intp]) -> NDArray[np.uint8]:
    """RGB for each point: the colour of the cluster with its group's number, and grey if it has no label."""
    rgb = np.array([getrgb(color) for color in (style.NEUTRAL, *style.PALETTE)], np.uint8)
    return rgb[np.where(groups >= 0, groups % len(style.PALETTE) + 1, 0)]


def color_key(dataset: Dataset, view: View) -> list[dict[str, Any]]:
    """An annotation that names the colours, once they stand for more than the centres' numbers."""
    if view.by_label and dataset.labels is not None:
        entries = [("●", name) for name in dataset.group_names]
    else:
        entries = [
            (style.glyph(i), cluster_name(view.names, i)) for i in range(len(view.names) * any(view.names))
        ]
    lines = [
        f'<span style="color:{style.color(i)}">{glyph}</span> {style.literal(name, LONGEST_KEY_ENTRY)}'
        for i, (glyph, name) in enumerate(entries[:MOST_KEY_ENTRIES])
    ]
    if len(entries) > MOST_KEY_ENTRIES:
        lines.append(f"and {len(entries) - MOST_KEY_ENTRIES:,} more")
    corner = {"xref": "x domain", "yref": "y domain", "x": 0, "y": 1, "xanchor": "left", "yanchor": "top"}
    look = {"showarrow": False, "align": "left", "borderpad": 4, "font": {"size": round(14 * view.size**0.5)}}
    return [corner | look | {"text": "<br>".join(lines)}] if lines else []


def rings(positions: NDArray[np.float64], size: float, width: float) -> dict[str, Any]:
    return markers(positions, size=size, color=style.CLEAR, line={"color": style.MARK, "width": width})


def grey_points(positions: NDArray[np.float64]) -> dict[str, Any]:
    return markers(positions, size=marker_size(len(positions)), color=style.NEUTRAL)


def markers(positions: NDArray[np.float64], **marker: Any) -> dict[str, Any]:
    x, y = positions.T
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, "hoverinfo": "skip"}

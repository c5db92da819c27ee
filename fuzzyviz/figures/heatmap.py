"""The membership that a point would have anywhere in the plane."""

from typing import Any

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray

from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Track
from fuzzyviz.figures.clusters import line
from fuzzyviz.figures.frames import Frames
from fuzzyviz.figures.view import Plane

CELLS = 120 * 120
# Cells in all frames together. A long run with many clusters gets a coarser grid.
CELL_BUDGET = 6_000_000
CONTOURS = (25, 50, 75, 90)


def fields(
    frames: Frames, plane: Plane, grid: NDArray[np.float64]
) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """Memberships at positions on the axes, shaped (fields, positions, clusters), and each step's field."""
    in_plane, sources = np.ascontiguousarray(plane.from_axes(grid)), frames.sources
    seen = [source.project(plane.basis, plane.origin) for source in sources if source]
    values = np.array([clusters.memberships(in_plane) for clusters in seen], dtype=np.float32)
    # Random memberships belong to the points alone: they have no field.
    return values[..., frames.replay.order], frames.frame_of_step - (sources[0] is None)


def heatmap_layers(
    frames: Frames, plane: Plane, window: NDArray[np.float64], cluster: int | None, cells: int = CELLS
) -> list[dict[str, Any]]:
    """All clusters blended, or one with contours and a colour bar."""
    cells = min(cells, CELL_BUDGET // (len(frames.key_steps) * (frames.replay.c + 4)))
    sides = window[:, 1] - window[:, 0]
    counts = np.maximum(sides / plane.unit * np.sqrt(cells / np.prod(sides / plane.unit)), 2).astype(int)
    dx, dy = sides / counts
    x, y = window[0, 0] + dx * (np.arange(counts[0]) + 0.5), window[1, 0] + dy * (np.arange(counts[1]) + 0.5)
    values, field_of_step = fields(frames, plane, np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2))
    values = values.reshape(len(values), len(y), len(x), -1)

    placed = {
        "legendgroup": "Heatmap",
        "x0": x[0],
        "dx": dx,
        "y0": y[0],
        "dy": dy,
        "zsmooth": "fast",
        "hoverinfo": "skip",
    }
    if cluster is None:
        pixels = Track.of_frames(style.blend(values, opacity=0.3), field_of_step)
        return [placed | {"type": "image", "source": pixels}]

    scale = style.membership_scale(style.PALETTE[cluster % len(style.PALETTE)], 0.5, (0, *CONTOURS, 100))
    scale["colorbar"]["title"] = {"text": f"Membership in cluster {cluster + 1}", "side": "right"}
    z = Track.of_frames(style.percent(values[..., cluster]), field_of_step)
    paths = [_contour_path(x, y, field) for field in values[..., cluster]]
    contours = {name: Track.of_frames([p[:, k] for p in paths], field_of_step) for k, name in enumerate("xy")}
    return [placed | scale | {"type": "heatmap", "z": z}, line("Heatmap", style.NEUTRAL, 1) | contours]


def _contour_path(x: NDArray[Any], y: NDArray[Any], field: NDArray[Any]) -> NDArray[np.float64]:
    """All the contour lines as one path, with NaN where the pen lifts."""
    generator = contour_generator(x, y, field, line_type="ChunkCombinedNan")
    chunks: list[Any] = [generator.lines(level / 100)[0][0] for level in CONTOURS]
    lift = np.full((1, 2), np.nan)
    return np.vstack([lift, *(part for chunk in chunks if chunk is not None for part in (chunk, lift))])

"""The membership that a point would have anywhere in the plane."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray

from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Track
from fuzzyviz.figures.clusters import line
from fuzzyviz.figures.frames import Frames
from fuzzyviz.figures.framing import Framing
from fuzzyviz.figures.shading import heatmap_colors, percent
from fuzzyviz.figures.view import Plane, View

CELLS = 24_000
# Cells in all frames together: a run with more than 50 frames gets fewer than 120 × 120.
CELL_BUDGET = 720_000
# For a single frame, of which a moving hand needs thirty a second.
MOVING_CELLS = 14_400
CONTOURS = (25, 50, 75, 90)


def fields(frames: Frames, plane: Plane, grid: NDArray[np.float64]) -> Iterator[NDArray[np.float64]]:
    """The memberships at positions in the plane, for each frame. A frame of random memberships has none."""
    for source in filter(None, frames.sources):
        yield source.project(plane.basis, plane.origin).memberships(grid)[:, frames.replay.order]


def field_track(frames: Frames, values: Sequence[NDArray[Any]]) -> Track:
    """A track of what was made from each of `fields`."""
    return Track.of_frames(values, frames.frame_of_step - (frames.sources[0] is None))


def heatmap_layers(frames: Frames, plane: Plane, framing: Framing, view: View) -> list[dict[str, Any]]:
    """All clusters blended, or one with contours and a colour bar."""
    most = CELLS if view.only_step is None else MOVING_CELLS
    cells = min(most, CELL_BUDGET / len(frames.key_steps)) * view.size**2
    sides, window = framing.covered, framing.ranges(framing.covered)
    on_screen = sides * framing.stretch / plane.unit
    counts = np.maximum(on_screen * np.sqrt(cells / np.prod(on_screen)), 2).astype(int)
    dx, dy = sides / counts
    x, y = window[0, 0] + dx * (np.arange(counts[0]) + 0.5), window[1, 0] + dy * (np.arange(counts[1]) + 0.5)
    memberships = fields(frames, plane, plane.grid(x, y))

    placed = {
        "x0": x[0],
        "dx": dx,
        "y0": y[0],
        "dy": dy,
        "zsmooth": "fast",
        "hoverinfo": "skip",
        "name": "Heatmap",
    }
    if (cluster := view.cluster) is None:
        pixels = [
            heatmap_colors(u, frames.replay.sums_to_one).reshape(len(y), len(x), 4) for u in memberships
        ]
        return [placed | {"type": "image", "source": field_track(frames, pixels)}]

    scale = style.membership_scale(style.SHADES[cluster % len(style.SHADES)], 0.5, (0, *CONTOURS, 100))
    scale["colorbar"]["title"] = {"text": f"Membership in cluster {cluster + 1}", "side": "right"}
    heights = [u[:, cluster].reshape(len(y), len(x)).copy() for u in memberships]
    paths = [_contour_path(x, y, height) for height in heights]
    contours = {name: field_track(frames, [path[:, k] for path in paths]) for k, name in enumerate("xy")}
    z = field_track(frames, [percent(height) for height in heights])
    return [placed | scale | {"type": "heatmap", "z": z}, line("Heatmap", style.NEUTRAL, 1) | contours]


def _contour_path(x: NDArray[Any], y: NDArray[Any], field: NDArray[Any]) -> NDArray[np.float64]:
    """All the contour lines as one path, with NaN where the pen lifts."""
    generator = contour_generator(x, y, field, line_type="ChunkCombinedNan")
    chunks: list[Any] = [generator.lines(level / 100)[0][0] for level in CONTOURS]
    lift = np.full((1, 2), np.nan)
    return np.vstack([lift, *(part for chunk in chunks if chunk is not None for part in (chunk, lift))])

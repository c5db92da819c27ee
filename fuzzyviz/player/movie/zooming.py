"""Zoom out for the ellipses of the early steps, as `assets/framing.js` does in the player."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# The share of the way from its edge to its middle over which a heatmap fades in.
SOFT_EDGE = 0.4


def widened(layout: dict[str, Any]) -> NDArray[np.float64]:
    """A [low, high] row for each axis."""
    ranges = np.array([layout["xaxis"]["range"], layout["yaxis"]["range"]])
    middle = ranges.mean(axis=1, keepdims=True)
    factor = np.max(layout["meta"]["early"]["sides"] / np.ptp(ranges, axis=1), initial=1)
    return middle + factor * (ranges - middle)


def with_soft_edges(traces: list[dict[str, Any]], ranges: NDArray[np.float64]) -> list[dict[str, Any]]:
    """A heatmap is worked out only around the data, so it fades out if these ranges show its edge."""
    return [
        trace if trace["type"] == "scatter" else _faded(trace, np.ptp(ranges, axis=1)) for trace in traces
    ]


def _faded(heatmap: dict[str, Any], sides: NDArray[np.float64]) -> dict[str, Any]:
    name = "source" if heatmap["type"] == "image" else "z"
    cells = heatmap[name].copy()
    if not len(cells) or np.all(sides <= np.multiply(cells.shape[1::-1], [heatmap["dx"], heatmap["dy"]])):
        return heatmap
    up, across = (np.abs(np.linspace(-1, 1, count)) ** 3 for count in cells.shape[:2])
    inside = ((1 - np.cbrt(up[:, None] + across)) / SOFT_EDGE).clip(0, 1)
    # The last channel is the opacity, or the membership that sets it.
    opacity = np.atleast_3d(cells)[..., -1]
    opacity[:] = opacity * inside**2 * (3 - 2 * inside)
    return heatmap | {name: cells}

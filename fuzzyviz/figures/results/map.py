"""Where the rows and the centres lie at the end of a fit."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.data.dataset import sample_positions
from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Animation
from fuzzyviz.figures.clusters import ClusterHistory, centers_layer
from fuzzyviz.figures.directions import direction_arrows
from fuzzyviz.figures.doubts import Doubts, explained
from fuzzyviz.figures.plot import plane_layout
from fuzzyviz.figures.points import color_key, hover, label_colors, marker_size, rings
from fuzzyviz.figures.shading import percent, point_colors
from fuzzyviz.figures.view import FLATTERY, Plane, View
from fuzzyviz.phrases import counted
from fuzzyviz.studies.results.findings import Findings

# Points are SVG, which prints sharply but is slow in tens of thousands.
MOST_POINTS, MOST_RINGS = 2_000, 300
FEWEST_OF_A_CLUSTER = 20
# A plot that is narrower than this for its height has no room for arrows beside the points.
ROOMY = 1.3


def cluster_map(
    found: Findings, view: View, ringed: NDArray[np.intp] | None = None, with_key: bool = True
) -> tuple[dict[str, Any], str]:
    """The figure and its caption. `ringed` are positions in the data set; `view.point` is singled out.

    Without a key the clusters' names are only in the tooltips, for a page that lists them beside the plot.
    """
    dataset, clusters = found.dataset, found.model.clusters_
    plane = Plane.of(dataset, view.axes, [clusters])
    ringed = np.array([], np.intp) if ringed is None else ringed[:MOST_RINGS]
    picked = np.array([] if view.point is None else [view.point], np.intp)
    points = np.unique(np.concatenate([drawn_points(found, MOST_POINTS), ringed, picked]))
    X = clusters.completed(dataset.X[points])
    positions, centers = plane.to_axes(X), plane.to_axes(clusters.centers[found.order])

    is_framed = found.is_described[points] | np.isin(points, [*ringed, *picked])
    has_arrows = plane.directions is not None and view.aspect >= ROOMY
    aspect = view.aspect if has_arrows else min(view.aspect, ROOMY)
    window = plane.frame(np.vstack([positions[is_framed], centers]), aspect)
    outside = int(np.sum(((positions < window[:, 0]) | (positions > window[:, 1])).any(axis=1)))

    doubts = Doubts.of(dataset.X[points], clusters, plane)
    key = color_key(dataset, view if with_key else replace(view, names=()))
    if len(plane.titles) == 1:  # Each cluster's points get a line of their own.
        heights = found.assigned[points] + np.random.default_rng(0).uniform(-0.25, 0.25, len(points))
        positions, centers = np.column_stack([positions, heights]), np.column_stack([centers, range(found.c)])
        layout = style.layout(
            xaxis=style.axis(style.literal(plane.titles[0]), range=window[0].tolist()),
            yaxis={"visible": False},
        )
        coordinates, arrows = "%{x:.5~g}", []
    else:
        layout, coordinates = plane_layout(plane, window), "(%{x:.5~g}, %{y:.5~g})"
        if not outside:  # The ranges may then grow to fill a box of any shape.
            layout["xaxis"]["constrain"] = layout["yaxis"]["constrain"] = "range"
        arrows = (
            direction_arrows(dataset.features, plane, window, positions, view.size, bool(key))
            if has_arrows
            else []
        )
    layout["annotations"] = arrows + key

    size, memberships = marker_size(len(points), 0.85), found.memberships[points]
    colors = point_colors(memberships, clusters.record.sums_to_one)
    if view.by_label and dataset.groups is not None:
        colors = label_colors(dataset.groups[points])
    marker = {
        "size": size,
        "color": [f"rgb({red},{green},{blue})" for red, green, blue in colors.tolist()],
        "symbol": style.symbols(found.assigned[points]).tolist(),
        "line": {"width": 0},
    }
    cloud = hover(dataset, points, found.c, view, coordinates, doubts.remarks) | {
        "type": "scatter",
        "name": "Points",
        "mode": "markers",
        "x": positions[:, 0],
        "y": positions[:, 1],
        "marker": marker,
        "customdata": np.column_stack([percent(memberships), dataset.rows[points] + 1]).tolist(),
    }
    history = ClusterHistory(centers[None], np.zeros(1, np.intp))
    layers = [
        cloud,
        *doubts.layers(positions, size),
        rings(positions[np.searchsorted(points, ringed)], size + 4, 1),
        centers_layer(history, 0.9, coordinates) | {"hovertemplate": None, "hoverinfo": "skip"},
        rings(positions[np.searchsorted(points, picked)], 24, 3) | {"name": "Picked"},
    ]
    notes = [*_notes(found, plane, points, outside, bool(arrows)), *explained([doubts])]
    return Animation(layout, layers).at(0), " ".join(notes)


def drawn_points(found: Findings, most: int) -> NDArray[np.intp]:
    """A fixed sample of about this many rows, which leaves no small cluster out."""
    members = (np.flatnonzero(found.assigned == i) for i in range(found.c))
    some_of_each = [rows[sample_positions(len(rows), FEWEST_OF_A_CLUSTER)] for rows in members]
    return np.unique(np.concatenate([sample_positions(len(found.assigned), most), *some_of_each]))


def _notes(
    found: Findings, plane: Plane, points: NDArray[np.intp], outside: int, has_arrows: bool
) -> list[str]:
    notes = [FLATTERY] * plane.flatters
    if has_arrows:
        notes.append("Arrows show where features grow.")
    if outside:
        notes.append(f"Beyond the frame: {counted(outside, 'stray row')}.")
    if len(points) < len(found.assigned):
        notes.append(f"{len(points):,} of the {counted(len(found.assigned), 'row')} are drawn.")
    return notes

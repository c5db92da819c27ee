"""The main plot: a plane of the data, or membership curves where there is one feature."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Animation
from fuzzyviz.figures.clusters import (
    ClusterHistory,
    Ellipses,
    centers_layer,
    line,
    spokes_layer,
    trail_layers,
    with_casings,
)
from fuzzyviz.figures.directions import direction_arrows
from fuzzyviz.figures.doubts import Doubts
from fuzzyviz.figures.frames import Frames
from fuzzyviz.figures.framing import Framing
from fuzzyviz.figures.heatmap import field_track, fields, heatmap_layers
from fuzzyviz.figures.points import color_key, grey_points, marker_size, points_layer, rings
from fuzzyviz.figures.view import Plane, View

# The player has a switch for each of these, which hides the traces of that name.
LAYERS = {
    "Points": "The data. Colour shows all of a point's memberships; its symbol, the strongest",
    "Centres": "The numbered centres of the clusters",
    "Trails": "The way each centre has come",
    "Ellipses": "The shape that each cluster's distance sees, two standard deviations out",
    "Heatmap": "The membership that a point would have anywhere in the plane",
    "Strays": "Rings around the points that fit no cluster at the end of the run",
    "Estimated": "Halos around the points that lack a cell, placed where their clusters expect them",
    "Curves": "The membership that a point would have anywhere on the line",
}
DENSE_POINTS = 1_500
BARE_POINTS = 1_000
CURVE_SAMPLES = 400
# With one feature, the points lie in a band under the curves and the centres ride above them.
RUG = (-0.16, -0.05)
CENTER_HEIGHT = 1.08


def frame_for(all_frames: Sequence[Frames], plane: Plane, view: View) -> Framing:
    """One frame for runs that draw the same points."""
    first = all_frames[0].replay
    positions = plane.to_axes(first.final_clusters.completed(first.dataset.X[all_frames[0].points]))
    replays = [frames.replay for frames in all_frames if len(plane.titles) == 2 and view.has_ellipses]
    ellipses = [Ellipses.of(replay, plane, view.fcm_covariances) for replay in replays]
    framing = Framing.of(positions, [each.corners for each in ellipses], plane, view)
    return framing if view.window else framing.with_room_for(ellipses)


def main_plot(
    frames: Frames,
    plane: Plane,
    view: View,
    marked: NDArray[np.bool_] | None = None,
    framing: Framing | None = None,
    doubts: Doubts | None = None,
    annotations: list[dict[str, Any]] | None = None,
) -> Animation:
    """`marked` is a mask over the whole data set, of points to ring. Panels may share their `annotations`."""
    X, final = frames.replay.dataset.X, frames.replay.final_clusters
    positions, doubts = plane.to_axes(final.completed(X[frames.points])), doubts or doubts_of(frames, plane)
    framing = framing or frame_for([frames], plane, view)
    window = framing.ranges(framing.shown)
    history = ClusterHistory.of(frames.replay, plane)
    chosen = None if view.point is None else plane.to_axes(final.completed(X[[view.point]]))

    if len(plane.titles) == 1:
        layout, coordinates = _curves_layout(plane, window), "%{x:.5~g}"
        under, over = _curve_layers(frames, plane, window), []
        positions = _at_height(positions, np.random.default_rng(0).uniform(*RUG, positions.shape))
        history = replace(history, centers=_at_height(history.centers, CENTER_HEIGHT))
        chosen = None if chosen is None else _at_height(chosen, np.mean(RUG))
    else:
        layout, coordinates = _framed_layout(plane, framing, view), "(%{x:.5~g}, %{y:.5~g})"
        under = heatmap_layers(frames, plane, framing, view)
        over = Ellipses.of(frames.replay, plane, view.fcm_covariances, view.only_step).layers
        if view.cluster is not None:
            layout["margin"]["r"] = 92

    if annotations is None:
        dataset, key = frames.replay.dataset, color_key(frames.replay.dataset, view)
        annotations = direction_arrows(dataset.features, plane, window, positions, view.size, bool(key)) + key
    layout["annotations"] = annotations
    over += trail_layers(history, view.size)
    if len(positions) > DENSE_POINTS:
        over = with_casings(over)
    size = marker_size(len(positions), view.size)
    over += doubts.layers(positions, size)
    if marked is not None:
        over.append(rings(positions[marked[frames.points]], size + 3.5, 1))
    if chosen is not None:
        over += [spokes_layer(history, chosen[0]), rings(chosen, 18, 2.5)]
    points, centers = (
        points_layer(frames, positions, size, coordinates, view, doubts.remarks),
        centers_layer(history, view.size, coordinates),
    )
    return Animation(layout, [*under, points, *over, centers])


def doubts_of(frames: Frames, plane: Plane) -> Doubts:
    """A teaching scene is left unmarked unless a safeguard acted: there, a poor fit is the lesson."""
    replay = frames.replay
    with_strays = bool(replay.trace.safeguards) or not replay.dataset.textbook
    return Doubts.of(replay.dataset.X[frames.points], replay.final_clusters, plane, with_strays)


def bare_plot(dataset: Dataset, view: View) -> Animation:
    """Points that have not been clustered, such as the first few of a drawing."""
    plane = Plane.of(dataset, view.axes, [])
    positions = plane.to_axes(dataset.sample(BARE_POINTS).filled)
    window = np.array(view.window) if view.window else plane.frame(positions, view.aspect)
    if len(plane.titles) == 1:
        return Animation(_curves_layout(plane, window), [grey_points(_at_height(positions, np.mean(RUG)))])
    return Animation(plane_layout(plane, window), [grey_points(positions)])


def plane_layout(plane: Plane, window: NDArray[np.float64]) -> dict[str, Any]:
    """Equal scales in the units of the fit, so that what FCM takes for a circle looks like one."""
    x, y = (
        style.axis(style.literal(title), range=limits.tolist(), constrain="domain", mirror=True)
        for title, limits in zip(plane.titles, window, strict=True)
    )
    return style.layout(xaxis=x, yaxis=y | {"scaleanchor": "x", "scaleratio": plane.unit[0] / plane.unit[1]})


def _framed_layout(plane: Plane, framing: Framing, view: View) -> dict[str, Any]:
    layout = plane_layout(plane, framing.ranges(framing.shown))
    layout["meta"] = {"leeway": framing.leeway(), "early": framing.early}
    layout["yaxis"]["scaleratio"] *= framing.stretch[1] / framing.stretch[0]
    for axis, stretch in zip((layout["xaxis"], layout["yaxis"]), framing.stretch, strict=True):
        if stretch > 1:
            axis["title"]["text"] += f" (stretched {stretch:,.0f}×)"
        if view.size < 1:  # A small panel cannot spare a margin for its ticks.
            axis |= {"ticks": "inside", "ticklabelposition": "inside", "nticks": 6}
            axis["tickfont"] = {"size": 12, "color": style.NEUTRAL}
    if view.size < 1:
        layout["margin"] = {"l": 22, "r": 1, "t": 4, "b": 22}
    return layout


def _curves_layout(plane: Plane, window: NDArray[np.float64]) -> dict[str, Any]:
    return style.layout(
        xaxis=style.axis(style.literal(plane.titles[0]), range=window[0].tolist()),
        yaxis=style.axis(
            "Membership", range=[-0.2, 1.16], tickvals=[0, 0.5, 1], showgrid=True, fixedrange=True
        ),
    )


def _curve_layers(frames: Frames, plane: Plane, window: NDArray[np.float64]) -> list[dict[str, Any]]:
    x = np.linspace(window[0, 0], window[0, 1], CURVE_SAMPLES)
    values = list(fields(frames, plane, plane.grid(x)))
    return [
        line("Curves", style.color(i), 3)
        | {"x": x, "y": field_track(frames, [u[:, i].astype(np.float32) for u in values])}
        for i in range(frames.replay.c)
    ]


def _at_height(positions: NDArray[np.float64], height: Any) -> NDArray[np.float64]:
    return np.concatenate(np.broadcast_arrays(positions, height), axis=-1)

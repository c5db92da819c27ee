"""The two small figures beside the main plot: the convergence curves and the membership matrix."""

from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.clustering import METHODS, Trace
from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Animation, Track
from fuzzyviz.figures.clusters import line
from fuzzyviz.figures.frames import Frames

MATRIX_POINTS = 240
# The whole per cents from 0 to 100.
LEVELS = 101
SMALLEST_CHANGE = 1e-16
# Pixels by which a heading reaches over its own axis's ticks.
HEADING_OVERHANG = 44


def convergence_curves(trace: Trace) -> Animation:
    """The objective above the largest change of a membership, with a cursor at the current step."""
    n_steps = len(trace.steps)
    measured = [(index, step) for index, step in enumerate(trace.steps) if step.kind == "memberships"]
    first, name = measured[0][1], trace.steps[-1].record.objective.name
    # The left axis serves one warm-up: if there is any, one whose objective is not the fit's.
    unlike = (step for _, step in measured if step.record.objective.name != name)
    on_left = next(unlike, first).method
    fit_curves, warm_up_curves, changes = [], [], []
    for (warm_up, method), stretch in groupby(measured, lambda pair: (pair[1].warm_up, pair[1].method)):
        x, objective, change = np.array(
            [(i, step.objective, step.change) for i, step in stretch], dtype=float
        ).T
        color = style.NEUTRAL if warm_up else style.ACCENT
        changes.append(_curve(x, change.clip(min=SMALLEST_CHANGE), "y2", color))
        if warm_up and method == on_left:
            warm_up_curves.append(_curve(x, objective, "y5", color))
        elif METHODS[method].objective.name == name:
            fit_curves.append(_curve(x, objective, "y", style.ACCENT))  # The colour of its ticks.

    cursor = Track.of_frames(np.repeat(np.arange(float(n_steps))[:, None], 2, axis=1), np.arange(n_steps))
    cursors = [line(None, style.MARK, 1.5) | {"x": cursor, "y": [0, 1], "yaxis": y} for y in ("y3", "y4")]
    full_height = {"visible": False, "fixedrange": True, "range": [0, 1]}
    title = "Half-step (shaded: warm-up)" if first.warm_up else "Half-step"
    layout = style.layout(
        margin={"l": 52, "r": 10, "t": 26, "b": 36},
        xaxis=style.small_axis(title, range=[-0.02 * n_steps, 1.02 * (n_steps - 1)], anchor="y2", nticks=4),
        yaxis=_objective_axis(fit_curves) | {"domain": [0.6, 1], "showgrid": not warm_up_curves},
        yaxis2=_change_axis(changes) | {"domain": [0, 0.42]},
        yaxis3=full_height | {"overlaying": "y"},
        yaxis4=full_height | {"overlaying": "y2"},
        annotations=[style.heading(f"<b>{name}</b>", 1), style.heading("<b>Largest change of u</b>", 0.42)],
    )
    if warm_up_curves:
        _add_warm_up_axis(layout, warm_up_curves, on_left)
    return Animation(layout, fit_curves + warm_up_curves + changes + _warm_up_bands(trace) + cursors)


def _warm_up_bands(trace: Trace) -> list[dict[str, Any]]:
    """Traces and not shapes, so that the player can paint them while a hand moves."""
    end = sum(step.warm_up for step in trace.steps)
    band = line(None, style.CLEAR, 0) | {"x": [0, end, end, 0], "y": [0, 0, 1, 1]}
    band |= {"fill": "toself", "fillcolor": style.translucent(style.NEUTRAL, 0.18)}
    return [band | {"yaxis": y} for y in ("y3", "y4") if end]


def _objective_axis(curves: list[dict[str, Any]]) -> dict[str, Any]:
    values = np.concatenate([np.empty(0), *(curve["y"] for curve in curves)])
    return style.small_axis(nticks=5, automargin=True, **style.distinct_ticks(values))


def _change_axis(curves: list[dict[str, Any]]) -> dict[str, Any]:
    """Its range is stated, so that the player can paint the curves before Plotly has seen them."""
    powers = np.log10(np.concatenate([curve["y"] for curve in curves]))
    low, high = np.nanmin(powers, initial=-1), np.nanmax(powers, initial=-1)
    limits = [float(low - 0.08 * (high - low) - 0.1), float(high + 0.08 * (high - low) + 0.1)]
    return style.small_axis(showgrid=True, nticks=4, type="log", exponentformat="power", range=limits)


def _add_warm_up_axis(layout: dict[str, Any], curves: list[dict[str, Any]], method: str) -> None:
    """A warm-up measures something else, so each curve gets ticks and a heading on its own side."""
    layout["yaxis5"] = _objective_axis(curves) | {"overlaying": "y", "tickmode": "auto"}
    layout["yaxis"]["side"] = "right"
    fit_heading = layout["annotations"][0]
    fit_heading |= {"x": 1, "xanchor": "right", "xshift": HEADING_OVERHANG}
    warm_up_heading = style.heading(f"<b>Warm-up: {METHODS[method].objective.name}</b>", 1)
    warm_up_heading["xshift"] = -HEADING_OVERHANG
    fit_heading["yshift"] = warm_up_heading["yshift"] = 5  # Clear of the topmost ticks.
    layout["annotations"].append(warm_up_heading)
    layout["margin"]["r"] = layout["margin"]["l"]
    for axis, heading, color in (
        (layout["yaxis"], fit_heading, style.ACCENT_TEXT),
        (layout["yaxis5"], warm_up_heading, style.NEUTRAL),
    ):
        axis["tickfont"]["color"] = heading["font"]["color"] = color


def membership_matrix(frames: Frames) -> Animation:
    """U itself, a row for each cluster. Points are ordered by where they end up, so that blocks emerge."""
    final, assigned = frames.percents[-1].astype(int), frames.assigned[-1]
    ranked = np.lexsort((-final.max(axis=1), assigned))
    shown = ranked[np.linspace(0, len(ranked) - 1, min(len(ranked), MATRIX_POINTS)).astype(int)]
    z = frames.percents[:, shown].transpose(0, 2, 1)
    c, n = frames.replay.c, len(frames.replay.dataset.values)
    count = f"{n:,}" if len(shown) == n else f"A sample of {len(shown)}"

    heatmap = {
        "type": "heatmap",
        "z": Track.of_frames(z + LEVELS * np.arange(c, dtype=np.int32)[:, None], frames.frame_of_step),
        "customdata": Track.of_frames(z, frames.frame_of_step),
        "hovertemplate": "Cluster %{y}: %{customdata}%<extra></extra>",
        "x0": 1,
        "dx": 1,
        "y0": 1,
        "dy": 1,
    }
    layout = style.layout(
        margin={"l": 52, "r": 10, "t": 22, "b": 26},
        xaxis=style.small_axis(
            f"{count} points, by final cluster", range=[0.5, len(shown) + 0.5], showticklabels=False, ticks=""
        ),
        yaxis=style.small_axis("Cluster", range=[c + 0.5, 0.5], dtick=1 + c // 9, tick0=1),
        annotations=[style.heading("<b>Memberships</b>: full colour is 100%", 1)],
    )
    return Animation(layout, [heatmap | _scale_for_each_cluster(c)])


def _scale_for_each_cluster(c: int) -> dict[str, Any]:
    """A heatmap has one colour scale, so each cluster gets a stretch of it: from clear to its own colour."""
    top = c * LEVELS - 1
    stops = [[(i * LEVELS + 100 * end) / top, style.color(i, end)] for i in range(c) for end in (0, 1)]
    return {"zmin": 0, "zmax": top, "colorscale": stops, "showscale": False}


def _curve(x: NDArray[np.float64], y: NDArray[np.float64], yaxis: str, color: str) -> dict[str, Any]:
    dotted = {"mode": "lines+markers", "marker": {"size": 4, "color": color}, "hoverinfo": "x+y"}
    return line(None, color, 2) | dotted | {"x": x, "y": y, "yaxis": yaxis}

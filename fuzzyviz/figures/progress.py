"""The two small figures beside the main plot: the convergence curves and the membership matrix."""

from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.clustering import Trace
from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Animation, Track
from fuzzyviz.figures.clusters import line
from fuzzyviz.figures.frames import Frames

MATRIX_POINTS = 240
SMALLEST_CHANGE = 1e-16


def objective_name(method: str) -> str:
    """GG's Σ w d² can rise on the way to a better fit, so its progress is shown by the likelihood."""
    return "Log-likelihood" if method == "gg" else "Objective J"


def convergence_curves(trace: Trace) -> Animation:
    """The objective above the largest change of a membership, with a cursor at the current step."""
    n_steps = len(trace.steps)
    measured = [(index, step) for index, step in enumerate(trace.steps) if step.kind == "memberships"]
    curves = []
    for (warm_up, _), stretch in groupby(measured, lambda pair: (pair[1].warm_up, pair[1].method)):
        x, objective, change = np.array(
            [(i, step.objective, step.change) for i, step in stretch], dtype=float
        ).T
        color = style.NEUTRAL if warm_up else style.ACCENT
        if warm_up:  # It has another method's objective, so only the curve's shape can be shown.
            shape = 0.05 + 0.9 * (objective - objective.min()) / (np.ptp(objective) or 1)
            curves.append(_curve(x, shape, "y3", color) | {"hoverinfo": "skip"})
        else:
            curves.append(_curve(x, objective, "y", color))
        curves.append(_curve(x, change.clip(min=SMALLEST_CHANGE), "y2", color))

    cursor = Track.of_frames(np.repeat(np.arange(float(n_steps))[:, None], 2, axis=1), np.arange(n_steps))
    cursors = [line(None, style.MARK, 1.5) | {"x": cursor, "y": [0, 1], "yaxis": y} for y in ("y3", "y4")]
    full_height = {"visible": False, "fixedrange": True, "range": [0, 1]}
    title = "Half-step (grey: warm-up, own objective)" if measured[0][1].warm_up else "Half-step"
    layout = style.layout(
        margin={"l": 52, "r": 10, "t": 22, "b": 36},
        xaxis=style.small_axis(title, range=[-0.02 * n_steps, 1.02 * (n_steps - 1)], anchor="y2", nticks=4),
        yaxis=style.small_axis(domain=[0.6, 1], showgrid=True, nticks=6, tickformat=",.8~g", automargin=True),
        yaxis2=style.small_axis(
            domain=[0, 0.42], showgrid=True, nticks=4, type="log", exponentformat="power"
        ),
        yaxis3=full_height | {"overlaying": "y"},
        yaxis4=full_height | {"overlaying": "y2"},
        annotations=[
            style.heading(f"<b>{objective_name(trace.steps[-1].method)}</b>", 1),
            style.heading("<b>Largest change of u</b>", 0.42),
        ],
    )
    return Animation(layout, curves + cursors)


def membership_matrix(frames: Frames) -> Animation:
    """U itself, a row for each cluster. Points are ordered by where they end up, so that blocks emerge."""
    final, assigned = frames.percents[-1].astype(int), frames.assigned[-1]
    ranked = np.lexsort((-final.max(axis=1), assigned))
    shown = ranked[np.linspace(0, len(ranked) - 1, min(len(ranked), MATRIX_POINTS)).astype(int)]
    z = frames.percents[:, shown].transpose(0, 2, 1)
    c, n = frames.replay.c, len(frames.replay.dataset.values)
    count = f"{n:,}" if len(shown) == n else f"{len(shown)} of {n:,}"

    scale = style.membership_scale(style.ACCENT, 1, (0, 50, 100))
    scale["colorbar"]["tickfont"] = {"size": 12}
    heatmap = {
        "type": "heatmap",
        "z": Track.of_frames(z, frames.frame_of_step),
        "x0": 1,
        "dx": 1,
        "y0": 1,
        "dy": 1,
    }
    layout = style.layout(
        margin={"l": 52, "r": 46, "t": 22, "b": 26},
        xaxis=style.small_axis(
            f"{count} points, by final cluster", range=[0.5, len(shown) + 0.5], showticklabels=False, ticks=""
        ),
        yaxis=style.small_axis("Cluster", range=[c + 0.5, 0.5], dtick=1 + c // 9, tick0=1),
        annotations=[style.heading("<b>Membership matrix</b>", 1)],
    )
    return Animation(layout, [heatmap | scale | {"hovertemplate": "Cluster %{y}: %{z}%<extra></extra>"}])


def _curve(x: NDArray[np.float64], y: NDArray[np.float64], yaxis: str, color: str) -> dict[str, Any]:
    dotted = {"mode": "lines+markers", "marker": {"size": 4, "color": color}, "hoverinfo": "x+y"}
    return line(None, color, 2) | dotted | {"x": x, "y": y, "yaxis": yaxis}

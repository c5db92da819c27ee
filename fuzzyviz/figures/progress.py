"""The two small figures beside the main plot: the convergence curves and the membership matrix."""

from typing import Any

import numpy as np

from fuzzyviz.clustering import Step, Trace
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
    warm_up = [(index, step) for index, step in measured if step.warm_up]
    main = [(index, step) for index, step in measured if not step.warm_up]
    cursor = Track.of_frames(np.repeat(np.arange(float(n_steps))[:, None], 2, axis=1), np.arange(n_steps))
    small = {"tickfont": {"size": 12}, "fixedrange": True, "nticks": 4}
    hidden = {"visible": False, "fixedrange": True}

    layout = style.layout(
        margin={"l": 52, "r": 10, "t": 22, "b": 36},
        xaxis=style.axis("Half-step", range=[-0.02 * n_steps, 1.02 * (n_steps - 1)], anchor="y2", **small),
        yaxis=style.axis(domain=[0.6, 1], showgrid=True, **small),
        yaxis2=style.axis(domain=[0, 0.42], type="log", exponentformat="power", showgrid=True, **small),
        # A warm-up minimises another method's objective, so its curve has a scale of its own.
        yaxis3=hidden | {"overlaying": "y"},
        yaxis4=hidden | {"overlaying": "y2", "range": [0, 1]},
        yaxis5=hidden | {"overlaying": "y", "range": [0, 1]},
        annotations=[
            _heading(objective_name(trace.steps[-1].method), 1),
            _heading("Largest change of u", 0.42),
        ],
    )
    layout["xaxis"]["title"]["font"] = {"size": 12}
    if warm_up:
        aside = {
            "text": "grey: warm-up's J",
            "x": 1,
            "xanchor": "right",
            "font": {"size": 12, "color": style.NEUTRAL},
        }
        layout["annotations"].append(_heading("", 1) | aside)
    return Animation(
        layout,
        [
            _curve(main, "objective", "y", style.ACCENT),
            _curve(warm_up, "objective", "y3", style.NEUTRAL),
            _curve(main, "change", "y2", style.ACCENT),
            _curve(warm_up, "change", "y2", style.NEUTRAL),
            *(line(None, style.MARK, 1.5) | {"x": cursor, "y": [0, 1], "yaxis": y} for y in ("y4", "y5")),
        ],
    )


def membership_matrix(frames: Frames) -> Animation:
    """U itself, a row for each cluster. Points keep one order, by where they end up, so that blocks emerge."""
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
        xaxis=style.axis(
            f"{count} points, by final cluster",
            range=[0.5, len(shown) + 0.5],
            showticklabels=False,
            ticks="",
            fixedrange=True,
        ),
        yaxis=style.axis(
            "Cluster", range=[c + 0.5, 0.5], dtick=1 + c // 9, tick0=1, tickfont={"size": 12}, fixedrange=True
        ),
        annotations=[_heading("Membership matrix", 1)],
    )
    for name in ("xaxis", "yaxis"):
        layout[name]["title"]["font"] = {"size": 12}
    return Animation(layout, [heatmap | scale | {"hovertemplate": "Cluster %{y}: %{z}%<extra></extra>"}])


def _curve(steps: list[tuple[int, Step]], measure: str, yaxis: str, color: str) -> dict[str, Any]:
    values = np.array([getattr(step, measure) for _, step in steps], dtype=float)
    return line(None, color, 2) | {
        "mode": "lines+markers",
        "marker": {"size": 4, "color": color},
        "x": np.array([index for index, _ in steps], dtype=float),
        "y": values.clip(min=SMALLEST_CHANGE) if measure == "change" else values,
        "yaxis": yaxis,
        "hoverinfo": "x+y",
    }


def _heading(text: str, height: float) -> dict[str, Any]:
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": height, "xanchor": "left", "yanchor": "bottom"}
    return place | {"text": f"<b>{text}</b>", "showarrow": False, "font": {"size": 13}}

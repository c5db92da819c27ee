"""Figures of a sweep: the valley score and the indices over c, and a cross-section of memberships over m."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from fuzzyviz.clustering import ClusterChoice, GroupCount
from fuzzyviz.figures import style
from fuzzyviz.studies.fuzzifier import ALONG, FitAtM

DASHES = ("solid", "dash", "dashdot", "dot", "longdash")


def score_figure(count: GroupCount, current: int) -> dict[str, Any]:
    """The valley score from c = 1. A star marks the best, and a ring a close runner-up."""
    counts, scores = list(count.scores), list(count.scores.values())
    curve = _curve(counts, scores, count.best, style.ACCENT, 1.5)
    notes = {count.best: "<b>no groups</b>" if count.best == 1 else "<b>recommended</b>"}
    if count.runner_up:
        curve["marker"]["symbol"][counts.index(count.runner_up)] = "circle-open-dot"
        curve["marker"]["size"][counts.index(count.runner_up)] = 20
        notes[count.runner_up] = "runner-up"
    low, high = min(scores), max(scores)
    room = 0.2 * max(high - low, 1)
    layout = _layout_over_c(counts, current, 16, "Clusters c", "Valley score")
    layout["yaxis"] |= {
        "range": [low - room, high + 1.3 * room],
    }
    layout["margin"] |= {"l": 64, "b": 60}
    layout["annotations"] = [
        {
            "x": c,
            "y": count.scores[c],
            "text": text,
            "showarrow": False,
            "font": {"size": 16},
            "yshift": 28 if c == count.best else -24,
            "xanchor": {counts[0]: "left", counts[-1]: "right"}.get(c, "center"),
            "xshift": {counts[0]: -12, counts[-1]: 12}.get(c, 0),
        }
        for c, text in notes.items()
    ]
    return {"data": [curve], "layout": layout}


def index_figure(choice: ClusterChoice, key: str, current: int) -> dict[str, Any]:
    """One index against c, without the fits that were ruled out. A star marks its pick."""
    counts, values = list(choice.candidates), np.array(choice.indices[key])
    values[np.isin(counts, choice.ruled_out) | ~np.isfinite(values)] = np.nan
    layout = _layout_over_c(counts, current, 14)
    layout["yaxis"] |= {"tickformat": ".4~g", "nticks": 4}
    known = values[np.isfinite(values)]
    if key not in choice.picks and len(known):  # What is called flat must look it.
        layout["yaxis"]["range"] = [min(known.min(), 0) - 0.05, max(1.1 * known.max(), 1)]
    return {
        "data": [_curve(counts, values.tolist(), choice.picks.get(key), style.NEUTRAL, 1)],
        "layout": layout,
    }


def _layout_over_c(counts: list[int], current: int, font: int, x: str = "", y: str = "") -> dict[str, Any]:
    common = {"fixedrange": True, "automargin": True, "tickfont": {"size": font}}
    ticks = {"range": [counts[0] - 0.5, counts[-1] + 0.5], "dtick": 1 + len(counts) // 13, "tickangle": 0}
    axes = {"xaxis": style.axis(x, **ticks, **common), "yaxis": style.axis(y, showgrid=True, **common)}
    for axis in axes.values():
        axis["title"] |= {"font": {"size": font}, "standoff": 12}
    return style.layout(
        **axes,
        margin={"l": 40, "r": 6, "t": 8, "b": 24},
        shapes=[style.band(style.MARK, x0=current - 0.4, x1=current + 0.4, yref="y domain")],
        hoverdistance=60,
    )


def _curve(
    counts: list[int], values: list[float], star: int | None, color: str, size: float
) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": counts,
        "y": values,
        "cliponaxis": False,
        "line": {"color": color, "width": 2 * size},
        "marker": {
            "symbol": ["star" if c == star else "circle" for c in counts],
            "size": [size * (17 if c == star else 8) for c in counts],
            "opacity": 1,
            "line": {"width": 2, "color": color},
        },
        "hovertemplate": "c = %{x}: %{y:.3~g}<extra></extra>",
    }


def cross_section_figure(
    fits: Mapping[float, FitAtM], current: float, one: int, other: int
) -> dict[str, Any]:
    """The membership in one cluster along the line to another's centre, with a curve for each m."""
    colors = sample_colorscale("Plasma", np.linspace(0.36, 0.84, len(fits)).tolist())
    data = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": f"m = {m:g}",
            "x": ALONG,
            "y": fit.cross_section(one, other)[:, 0],
            "line": {
                "color": color,
                "width": 5 if m == current else 2.5,
                "dash": "solid" if m == current else DASHES[place % len(DASHES)],
            },
            "hovertemplate": "%{y:.3f}",
        }
        for place, ((m, fit), color) in enumerate(zip(fits.items(), colors, strict=True))
    ]
    stops = {"tickvals": [0, 0.5, 1], "ticktext": [f"centre {one + 1}", "halfway", f"centre {other + 1}"]}
    layout = style.layout(
        xaxis=style.axis(
            "Position on the line through the two centres", showgrid=True, fixedrange=True, **stops
        ),
        yaxis=style.axis(
            f"Membership in cluster {one + 1}", range=[-0.03, 1.03], showgrid=True, fixedrange=True
        ),
        margin={"l": 56, "r": 8, "t": 34, "b": 46},
        hovermode="x",
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "itemwidth": 44},
    )
    return {"data": data, "layout": layout}

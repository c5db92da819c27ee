"""Figures of a sweep: the validity indices over c, and a cross-section of the memberships over m."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from fuzzyviz.clustering import INDICES, ClusterChoice
from fuzzyviz.figures import style
from fuzzyviz.studies.fuzzifier import ALONG, FitAtM

COLUMNS = 4
DASHES = ("solid", "dash", "dashdot", "dot", "longdash")


def indices_figure(choice: ClusterChoice, current: int) -> dict[str, Any]:
    """A small plot for each index, the deciding ones first. A star marks its pick, a band the current c."""
    names = sorted(choice.indices, key=lambda name: name not in choice.deciding)
    layout = style.layout(
        margin={"l": 46, "r": 6, "t": 42, "b": 40}, annotations=[], shapes=[], hoverdistance=60
    )
    data = []
    for place, name in enumerate(names):
        row, column = divmod(place, COLUMNS)
        suffix, index, pick = place + 1 if place else "", INDICES[name], choice.picks.get(name)
        x, y = f"x{suffix}", f"y{suffix}"
        color = style.ACCENT if name in choice.deciding else style.NEUTRAL
        shared: dict[str, Any] = {"fixedrange": True, "tickfont": {"size": 12}}
        layout[f"xaxis{suffix}"] = style.axis(
            "Clusters c" if row else "",
            domain=[column * 0.263, column * 0.263 + 0.21],
            anchor=y,
            dtick=1 + len(choice.candidates) // 11,
            range=[choice.candidates[0] - 0.5, choice.candidates[-1] + 0.5],
            **shared,
        )
        layout[f"yaxis{suffix}"] = style.axis(
            domain=[0, 0.37] if row else [0.63, 1],
            anchor=x,
            nticks=4,
            showgrid=True,
            tickformat=".3~g",
            **shared,
        )
        direction = "↑ higher" if index.higher_is_better else "↓ lower"
        layout["annotations"].append(
            {
                "text": f"<b>{index.name}</b><br>{direction} is better · picks {pick or 'none'}",
                "showarrow": False,
                "align": "left",
            }
            | {
                "xref": f"{x} domain",
                "yref": f"{y} domain",
                "x": 0,
                "y": 1,
                "xanchor": "left",
                "yanchor": "bottom",
            }
        )
        layout["shapes"].append(
            {
                "type": "rect",
                "xref": x,
                "yref": f"{y} domain",
                "x0": current - 0.4,
                "x1": current + 0.4,
                "y0": 0,
                "y1": 1,
            }
            | {"fillcolor": style.translucent(style.MARK, 0.13), "line": {"width": 0}, "layer": "below"}
        )
        picked = np.array(choice.candidates) == pick
        data.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "xaxis": x,
                "yaxis": y,
                "x": list(choice.candidates),
                "y": np.where(
                    np.isin(choice.candidates, choice.ruled_out), np.nan, choice.indices[name]
                ).tolist(),
                "connectgaps": True,
                "line": {"color": color},
                "marker": {
                    "symbol": np.where(picked, "star", "circle").tolist(),
                    "size": np.where(picked, 17, 8).tolist(),
                    "opacity": 1,
                    "line": {"width": 0},
                },
                "unselected": {"marker": {"opacity": 1}},
                "hovertemplate": "c = %{x}: %{y:.4~g}<br>Click to see it<extra></extra>",
            }
        )
    return {"data": data, "layout": layout}


def cross_section_figure(
    fits: Mapping[float, FitAtM], current: float, one: int, other: int
) -> dict[str, Any]:
    """The membership in one cluster along the line to another's centre, with a curve for each m."""
    colors = sample_colorscale("Plasma", np.linspace(0.28, 0.8, len(fits)).tolist())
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

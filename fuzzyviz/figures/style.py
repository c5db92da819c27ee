"""Colours, symbols and layout that every figure shares. All of it reads on light and on dark."""

from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.ImageColor import getrgb

# Okabe and Ito's colour-blind-safe set, with its blue lifted for dark screens and without its yellow, which
# vanishes on white; then three of Paul Tol's.
PALETTE = ("#1580c4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999933", "#aa4499", "#44aa99")
# For faint areas. Thinned, that orange would be cream on white and olive on black, so a redder one stands in.
SHADES = (PALETTE[0], "#ff7d14", *PALETTE[2:])
# Plotly's numbers for circle, triangle, square, diamond, cross, downward triangle and x.
# Seven symbols against nine colours give 63 clusters a pair of their own.
SYMBOLS = (0, 5, 1, 2, 3, 6, 4)
GLYPHS = "●▲■◆✚▼✖"
# For a point that has no one strongest cluster.
STAR = 17

NEUTRAL = "#868c96"
# An evenly shared point. Towards any darker grey, orange would pass through olive.
SHARED = "#c3c0c9"
DARK = "#20242e"
ACCENT = "#7059d8"
ACCENT_TEXT = "#806ae4"
MARK = "#f0265a"
FAINT = "rgba(134,140,150,0.25)"
CLEAR = "rgba(0,0,0,0)"
FAMILY = "'Source Sans', 'Source Sans Pro', system-ui, sans-serif"

# plotly.js would otherwise show a button that uploads the chart.
CONFIG = {"showSendToCloud": False, "displaylogo": False}


def color(cluster: int, opacity: float = 1.0) -> str:
    return translucent(PALETTE[cluster % len(PALETTE)], opacity)


def translucent(hex_color: str, opacity: float) -> str:
    red, green, blue = getrgb(hex_color)[:3]
    return f"rgba({red},{green},{blue},{opacity})"


def symbols(clusters: NDArray[np.intp]) -> NDArray[np.uint8]:
    return np.array(SYMBOLS, dtype=np.uint8).take(clusters, mode="wrap")


def glyph(cluster: int) -> str:
    return GLYPHS[cluster % len(GLYPHS)]


def literal(text: object, longest: int | None = None) -> str:
    """A user's text, safe from Plotly's tags, hover templates and TeX, and cut short if it must be."""
    if longest and len(str(text)) > longest:
        text = f"{str(text)[: longest - 1]}…"
    return escape(str(text), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "standoff": 4, "font": {"size": 14}},
        "showgrid": False,
        "gridcolor": FAINT,
        "zeroline": False,
        "showline": True,
        "linecolor": FAINT,
        "ticks": "outside",
        "ticklen": 3,
        "tickcolor": FAINT,
        **settings,
    }


def small_axis(title: str = "", **settings: Any) -> dict[str, Any]:
    made = axis(title, tickfont={"size": 12}, fixedrange=True, **settings)
    made["title"]["font"] = {"size": 12}
    return made


def distinct_ticks(values: NDArray[np.float64]) -> dict[str, Any]:
    """An axis's range around the values, never so narrow that its ticks would all read the same."""
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0, 0)
    middle = (low + high) / 2
    half = max(0.58 * (high - low), 1e-5 * abs(middle)) or 1
    return {"range": [float(middle - half), float(middle + half)], "tickformat": ",.8~g"}


def heading(text: str, height: float) -> dict[str, Any]:
    """An annotation at the left, just above this share of the figure's height."""
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": height, "xanchor": "left", "yanchor": "bottom"}
    return place | {"text": text, "showarrow": False, "font": {"size": 13}}


def band(hex_color: str, **place: Any) -> dict[str, Any]:
    """A faint rectangle behind the data, from 0 to 1 in any direction that `place` leaves open."""
    fill = {"type": "rect", "fillcolor": translucent(hex_color, 0.12), "line": {"width": 0}, "layer": "below"}
    return fill | {"x0": 0, "x1": 1, "y0": 0, "y1": 1} | place


def layout(**settings: Any) -> dict[str, Any]:
    return {
        "template": {"layout": {}},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"size": 14, "family": FAMILY},
        "margin": {"l": 52, "r": 8, "t": 8, "b": 42},
        "hovermode": "closest",
        "hoverlabel": {
            "bgcolor": DARK,
            "bordercolor": NEUTRAL,
            "font": {"color": "white", "size": 14, "family": FAMILY},
        },
        "showlegend": False,
        **settings,
    }


def membership_scale(hex_color: str, opacity: float, ticks: tuple[int, ...]) -> dict[str, Any]:
    """Heatmap settings for memberships given in per cent, with a colour bar from 0 to 1."""
    return {
        "zmin": 0,
        "zmax": 100,
        "colorscale": [[0, translucent(hex_color, 0)], [1, translucent(hex_color, opacity)]],
        "colorbar": {
            "thickness": 10,
            "xpad": 4,
            "ypad": 4,
            "outlinecolor": FAINT,
            "tickvals": ticks,
            "ticktext": [f"{tick / 100:g}" for tick in ticks],
        },
    }

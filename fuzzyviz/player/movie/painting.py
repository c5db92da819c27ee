"""Paint Plotly traces with Matplotlib. As in `assets/painter.js`, all styling comes from the traces."""

import re
from html import unescape
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba

from fuzzyviz.figures import style

# Matplotlib's marker for each of Plotly's symbols, and its size beside a circle's.
MARKERS = {
    0: ("o", 1),
    1: ("s", 0.95),
    2: ("D", 0.9),
    3: ("P", 1.2),
    4: ("X", 1.15),
    5: ("^", 1.05),
    6: ("v", 1.05),
    style.STAR: ("*", 1.4),
}


def set_up_axes(axes: Axes, layout: dict[str, Any]) -> None:
    """Ranges, titles, and the annotations that stand on the axes."""
    x, y = layout["xaxis"], layout["yaxis"]
    axes.set(xlim=x["range"], ylim=y["range"], aspect=y.get("scaleratio", "auto"), autoscale_on=False)
    for axis, settings in ((axes.xaxis, x), (axes.yaxis, y)):
        axis.set_label_text(_plain(settings["title"]["text"]), fontsize=11, parse_math=False)
        if "tickvals" in settings:
            axis.set_ticks(settings["tickvals"])
    axes.locator_params("x", nbins=5)
    axes.tick_params(labelsize=10, length=2, color=style.NEUTRAL)
    axes.spines[:].set_color(rgba(style.FAINT))


def paint_annotations(axes: Axes, layout: dict[str, Any]) -> list[Artist]:
    artists: list[Artist] = []
    for note in (note for note in layout.get("annotations", []) if note.get("xref") == "x"):
        place = note["x"], note["y"]
        if note["text"]:
            anchors = {"ha": note["xanchor"], "va": note["yanchor"], "size": note["font"]["size"] * 0.8}
            artists.append(axes.text(*place, _plain(note["text"]), parse_math=False, **anchors))
        else:
            arrow = {"arrowstyle": "-|>", "color": note["arrowcolor"], "shrinkA": 0, "shrinkB": 0}
            artists.append(axes.annotate("", place, (note["ax"], note["ay"]), arrowprops=arrow))
    return artists


def paint(axes: Axes, trace: dict[str, Any]) -> list[Artist]:
    """`trace` is one step's, with its arrays as they are: see `Animation.arrays_at`."""
    if trace["type"] != "scatter":
        return _cells(axes, trace)
    if not (len(trace["x"]) and len(trace["y"])):
        return []
    artists: list[Artist] = []
    if line := trace.get("line"):
        artists += axes.plot(trace["x"], trace["y"], color=rgba(line["color"]), linewidth=line["width"])
    if "marker" in trace:
        artists += _markers(axes, trace["x"], trace["y"], trace["marker"])
    if "text" in trace["mode"]:
        font = trace["textfont"] | {"ha": "center", "va": "center_baseline", "clip_on": True}
        font["size"] *= 0.9  # Matplotlib's font is wider than the app's.
        labels = zip(trace["x"], trace["y"], trace["text"], strict=False)
        artists += [axes.text(x, y, text, **font) for x, y, text in labels]
    return artists


def rgba(color: str) -> tuple[float, float, float, float]:
    if not color.startswith("rgba"):
        return to_rgba(color)
    red, green, blue, opacity = map(float, re.findall(r"[\d.]+", color))
    return red / 255, green / 255, blue / 255, opacity


def _plain(markup: str) -> str:
    """A user's own tags are escaped, so any line break here is the figure's."""
    return unescape(markup.replace("<br>", "\n"))


def _cells(axes: Axes, trace: dict[str, Any]) -> list[Artist]:
    cells = trace["source" if trace["type"] == "image" else "z"]
    if not len(cells):
        return []
    left, bottom = trace["x0"] - trace["dx"] / 2, trace["y0"] - trace["dy"] / 2
    extent = left, left + cells.shape[1] * trace["dx"], bottom, bottom + len(cells) * trace["dy"]
    if trace["type"] == "heatmap":
        scale = LinearSegmentedColormap.from_list(
            "", [(at, rgba(color)) for at, color in trace["colorscale"]]
        )
        cells = scale(cells / trace["zmax"], bytes=True)
    smooth: dict[str, Any] = {"interpolation": "bilinear", "resample": False}
    return [axes.imshow(cells, extent=extent, origin="lower", aspect=axes.get_aspect(), **smooth)]


def _markers(axes: Axes, x: Any, y: Any, marker: dict[str, Any]) -> list[Artist]:
    colors = marker["color"]
    faces = np.broadcast_to(rgba(colors), (len(x), 4)) if isinstance(colors, str) else colors / 255
    edge = marker.get("line", {"color": style.CLEAR, "width": 0})
    edges = [rgba(color) for color in np.atleast_1d(edge["color"])]
    symbols = np.broadcast_to(marker.get("symbol", 0), len(x))
    artists: list[Artist] = []
    for symbol in np.unique(symbols):
        (shape, size), has_it = MARKERS[symbol], symbols == symbol
        look = {
            "marker": shape,
            "facecolors": faces[has_it],
            "edgecolors": edges,
            "linewidths": edge["width"],
        }
        artists.append(axes.scatter(x[has_it], y[has_it], (size * marker["size"]) ** 2, **look))
    return artists

"""A run on pixels: the pixels in colour space, and the picture with its segments and membership maps."""

import re
from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.data.dataset import sample_positions
from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Animation, Track
from fuzzyviz.figures.clusters import line
from fuzzyviz.figures.frames import Frames
from fuzzyviz.studies.run import Replay

DRAWN_PIXELS = 1_400
AXES = ("Main direction of colour", "Second direction")
# Far beyond any colour, however the plot is framed.
BACKDROP_REACH = 5_000
# Between two tiles, as a share of a tile's longer side. A heading stands in the upper gap.
GAP_ACROSS, GAP_DOWN = 0.05, 0.17
# Width over height of the room that the tiles have.
TILES_ASPECT = 0.85


def some_pixels(replay: Replay) -> Replay:
    """The same run, seen in a sample of its pixels."""
    sample = replay.dataset.subset(sample_positions(len(replay.dataset.values), DRAWN_PIXELS))
    return Replay(sample, replace(replay.trace, X=sample.X), replay.order)


def in_own_colors(plot: Animation, replay: Replay) -> Animation:
    """Each point in its pixel's colour, and each centre in its final one. Symbols still tell the clusters."""
    colors = Track.of_frames(_bytes(replay.dataset.values)[None], np.zeros(len(replay.trace.steps), np.intp))
    of_centers = _center_colors(replay)
    in_place_of = {style.color(i): color for i, color in enumerate(of_centers)}

    def recolored(trace: dict[str, Any]) -> dict[str, Any]:
        name, marker = trace.get("name"), trace.get("marker", {})
        if name == "Points":
            return trace | {"marker": marker | {"color": colors}}
        if name == "Centres":
            return trace | {"marker": marker | {"line": marker["line"] | {"color": of_centers}}}
        if name == "Trails":
            own = {"color": in_place_of[trace["line"]["color"]]}
            return trace | {"line": trace["line"] | own, "marker": marker | own}
        return trace

    # The pixels' colours say which way each channel grows, so arrows are not needed.
    layout: dict[str, Any] = plot.layout | {"annotations": []}
    for axis, words in zip(("xaxis", "yaxis"), AXES, strict=True):
        title = layout[axis]["title"]
        layout[axis] = layout[axis] | {
            "title": title | {"text": re.sub(r"PC\d \(.*?\)", words, title["text"])}
        }
    return Animation(layout, [_backdrop(), *map(recolored, plot.data)])


def _backdrop() -> dict[str, Any]:
    """Grey under the whole plot, on which white pixels and black ones both show."""
    x, y = BACKDROP_REACH * np.array([[-1.0, 1, 1, -1], [-1, -1, 1, 1]])
    grey = {"fill": "toself", "fillcolor": style.translucent(style.NEUTRAL, 0.3)}
    return line(None, style.CLEAR, 1) | grey | {"x": x, "y": y}


def _center_colors(replay: Replay) -> list[str]:
    centers = _bytes(replay.final_clusters.centers[replay.order])
    return [f"rgba({red},{green},{blue},1)" for red, green, blue in centers.tolist()]


def picture_tiles(replay: Replay, shape: tuple[int, int], only_step: int | None) -> Animation:
    """The picture, each pixel in its strongest centre's colour, and a map for each cluster."""
    frames, (height, width) = Frames.of(replay, len(replay.dataset.values), only_step), shape
    pixels, steps = _opaque(replay.dataset.values), frames.frame_of_step
    # Before there are centres, one colour stands for all.
    blank = _opaque(replay.dataset.values.mean(axis=0, keepdims=True)).repeat(len(pixels), axis=0)
    segments = [
        blank if source is None else _opaque(source.centers[replay.order])[assigned]
        for source, assigned in zip(frames.sources, frames.assigned, strict=True)
    ]
    tiles: list[tuple[str, dict[str, Any]]] = [
        ("<b>Picture</b>", _image(Track.of_frames(pixels.reshape(1, *shape, 4), np.zeros_like(steps)))),
        ("<b>Segments</b>", _image(Track.of_frames(np.reshape(segments, (-1, *shape, 4)), steps))),
    ]
    for i, color in enumerate(_center_colors(replay)):
        z = Track.of_frames(frames.percents[..., i].reshape(-1, *shape), steps)
        key = f'<span style="color:{color};stroke:{style.NEUTRAL};stroke-width:0.5px">{style.glyph(i)}</span>'
        name = f"{key} <b>Cluster {i + 1}</b>"
        tiles.append((name, _membership_map(z)))

    gap, heading = GAP_ACROSS * max(shape), GAP_DOWN * max(shape)

    def size_needed(across: int) -> float:
        return max(across * (width + gap) / TILES_ASPECT, ceil(len(tiles) / across) * (height + heading))

    across = min(range(1, len(tiles) + 1), key=size_needed)
    data, headings = [], []
    for place, (name, trace) in enumerate(tiles):
        left, top = place % across * (width + gap), place // across * (height + heading)
        data.append(trace | {"x0": left + 0.5, "dx": 1, "y0": top + 0.5, "dy": 1, "zsmooth": "fast"})
        headings.append(style.heading(name, top) | {"xref": "x", "yref": "y", "x": left})
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    layout = style.layout(
        margin=dict.fromkeys("lrtb", 2),
        xaxis=hidden | {"range": [0, across * (width + gap) - gap]},
        yaxis=hidden | {"range": [top + height, -heading], "scaleanchor": "x", "constraintoward": "top"},
        annotations=headings,
    )
    return Animation(layout, data)


def _image(source: Track) -> dict[str, Any]:
    return {"type": "image", "source": source, "hoverinfo": "skip"}


def _membership_map(percents: Track) -> dict[str, Any]:
    scale = {"zmin": 0, "zmax": 100, "colorscale": [[0, style.DARK], [1, "#ffffff"]], "showscale": False}
    return scale | {"type": "heatmap", "z": percents, "hovertemplate": "%{z}%<extra></extra>"}


def _bytes(colors: NDArray[np.float64]) -> NDArray[np.uint8]:
    return colors.round().clip(0, 255).astype(np.uint8)


def _opaque(colors: NDArray[np.float64]) -> NDArray[np.uint8]:
    return _bytes(np.column_stack([colors, np.full(len(colors), 255)]))

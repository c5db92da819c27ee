"""Arrows that show which way each feature grows, in a plane that mixes the features."""

from math import cos, sin
from textwrap import wrap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.figures import style
from fuzzyviz.figures.view import Plane

MOST_ARROWS = 6
LONGEST_NAME, SIDE_WIDTH = 22, 12
# Arrows stand around the rim of the plot, clear of the points. Places are in half-sides from its middle.
RIM = np.array([0.96, 0.86])
TICKS_INSIDE = 0.12
# From here outwards a name is broken into short lines, which need room above or below their arrow.
SIDE, SIDE_HEIGHT = 0.5, 0.7
CLOSEST_TIPS = np.array([0.7, 0.4])
LABEL_REACH = np.array([0.22, 0.22])
# To get clear of the points, an arrow may stand this far round the rim from where it points.
TURNS = np.array([[[cos(a), -sin(a)], [sin(a), cos(a)]] for a in (0, 0.2, -0.2, 0.4, -0.4, 0.6, -0.6)])
LONGEST_ARROW, SHORTEST_SHARE = 0.3, 0.35


def direction_arrows(
    features: tuple[str, ...],
    plane: Plane,
    window: NDArray[np.float64],
    positions: NDArray[np.float64],
    size: float,
    has_key: bool,
) -> list[dict[str, Any]]:
    """Annotations. Each shows how a point moves when its feature alone grows by a standard deviation."""
    if plane.directions is None or not plane.directions.any():
        return []
    middle, halves = window.mean(axis=1), np.ptp(window, axis=1) / 2
    lengths = np.linalg.norm(plane.directions, axis=1)
    longest = np.argsort(-lengths)[: np.sum(lengths >= SHORTEST_SHARE * lengths.max())]
    ways, points = plane.directions[longest] / halves, ((positions - middle) / halves).T.copy()
    places = _on_rim(ways, size)
    has_room = _is_clear_of_key(places, has_key)
    tips: dict[int, NDArray[np.float64]] = {}
    while has_room.any() and len(tips) < round(MOST_ARROWS * size**2):
        first = has_room.argmax()
        nearby = _on_rim(TURNS @ ways[first], size)
        is_free = _is_clear_of_key(nearby, has_key)
        for tip in tips.values():
            is_free &= _is_apart(nearby, tip, size)
        tip = tips[longest[first]] = _emptiest(nearby[is_free], points, size)
        has_room &= _is_apart(places, tip, size)
        has_room[first] = False

    shafts = plane.directions / lengths.max() * LONGEST_ARROW * halves.min()
    annotations = []
    for feature, tip in tips.items():
        end = middle + tip * halves
        place = {"x": float(end[0]), "y": float(end[1]), "xref": "x", "yref": "y"}
        annotations += [place | _arrow(end - shafts[feature]), place | _label(features[feature], tip, size)]
    return annotations


def _on_rim(ways: NDArray[np.float64], size: float) -> NDArray[np.float64]:
    # A small panel has its ticks inside, on the left and at the bottom.
    rim = RIM - TICKS_INSIDE * (ways < 0) * (size < 1)
    x, y = (ways / np.max(np.abs(ways) / rim, axis=1, keepdims=True)).T
    lowest = TICKS_INSIDE * (size < 1) - SIDE_HEIGHT
    return np.column_stack([x, np.where(np.abs(x) < SIDE, y, y.clip(lowest, SIDE_HEIGHT))])


def _is_clear_of_key(places: NDArray[np.float64], has_key: bool) -> NDArray[np.bool_]:
    return ~(has_key & (places[:, 0] < -0.25) & (places[:, 1] > 0.25))


def _is_apart(places: NDArray[np.float64], tip: NDArray[np.float64], size: float) -> NDArray[np.bool_]:
    return np.any(np.abs(places - tip) * size**2 > CLOSEST_TIPS, axis=1)


def _emptiest(places: NDArray[np.float64], points: NDArray[np.float64], size: float) -> NDArray[np.float64]:
    """The first of the places at which an arrow and its name would cover the fewest of the (2, n) points."""
    reach = LABEL_REACH / size
    middles = places.clip(reach - 1, 1 - reach)
    covered = np.all(np.abs(points - middles[..., None]) < reach[:, None], axis=1)
    return places[covered.sum(axis=1).argmin()]


def _arrow(start: NDArray[np.float64]) -> dict[str, Any]:
    tail = {"ax": float(start[0]), "ay": float(start[1]), "axref": "x", "ayref": "y"}
    return tail | {"text": "", "arrowhead": 2, "arrowwidth": 1.5, "arrowcolor": style.NEUTRAL}


def _label(name: str, tip: NDArray[np.float64], size: float) -> dict[str, Any]:
    """Beyond the tip upwards or downwards, and inwards from a side, so that it stays inside the plot."""
    short = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
    lines = [short]
    if abs(tip[0]) >= SIDE:
        broken = wrap(short.replace("_", "_ "), SIDE_WIDTH, break_long_words=False)
        lines = [line.replace("_ ", "_") for line in broken]
    return {
        "text": "<br>".join(map(style.literal, lines)),
        "showarrow": False,
        "xanchor": "center" if abs(tip[0]) < SIDE else "right" if tip[0] > 0 else "left",
        "yanchor": "bottom" if tip[1] > 0 else "top",
        "font": {"size": round(13 * size**0.5)},
    }

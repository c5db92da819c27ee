"""A scene so small that a reader looks at each point. None may be faint, or hidden."""

from dataclasses import replace
from typing import Any

import numpy as np
from PIL.ImageColor import getrgb

from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Animation

FEW_POINTS = 60
# Up to this many, a reader counts them, and would miss one that lies under a centre.
COUNTABLE = 20


def for_few_points(plot: Animation, count: int) -> Animation:
    def redrawn(trace: dict[str, Any]) -> dict[str, Any]:
        if trace.get("name") == "Points" and count <= FEW_POINTS:
            return _with_dark_ties(trace)
        return _hollow(trace) if trace.get("name") == "Centres" and count <= COUNTABLE else trace

    return replace(plot, data=list(map(redrawn, plot.data)))


def _with_dark_ties(points: dict[str, Any]) -> dict[str, Any]:
    """A tie has the palest colour of all, and in these scenes it is often the subject."""
    marker, grey = points["marker"], np.array(getrgb(style.NEUTRAL), np.uint8)
    colors = np.where(marker["symbol"].values[:, None] == style.STAR, grey, marker["color"].values)
    return points | {"marker": marker | {"color": replace(marker["color"], values=colors)}}


def _hollow(centers: dict[str, Any]) -> dict[str, Any]:
    """Rings, with their numbers above them."""
    return centers | {
        "marker": centers["marker"] | {"color": style.CLEAR, "size": 1.25 * centers["marker"]["size"]},
        "textposition": "top center",
        "textfont": centers["textfont"] | {"color": style.NEUTRAL, "size": centers["textfont"]["size"] + 2},
    }

"""From memberships to colours, for every point and heatmap cell of every frame."""

import numpy as np
from numpy.typing import NDArray
from PIL.ImageColor import getrgb

from fuzzyviz.clustering.compiling import compiled
from fuzzyviz.figures.style import NEUTRAL, PALETTE

HEATMAP_OPACITY = 0.32
# Steps of 8 cannot be seen through so faint a layer, and make a heatmap far quicker to compress and send.
COARSER_RGB = 0x00070707
_COLORS = np.array([getrgb(color) for color in PALETTE], dtype=np.float64)
_GREY = np.array(getrgb(NEUTRAL), dtype=np.float64)


def point_colors(memberships: NDArray[np.float64]) -> NDArray[np.uint8]:
    """RGB for each row: its clusters' colours in the shares u², and grey for the rest.

    A crisp point has its cluster's colour. A shared one turns grey, and so never looks like a third cluster.
    """
    return _shaded(memberships, 3)


def heatmap_colors(memberships: NDArray[np.float64]) -> NDArray[np.uint8]:
    """RGBA for each row: the same mix, but fading away, not greying, as the shares become equal."""
    shades = _shaded(memberships, 4)
    shades.view("<u4")[:] |= COARSER_RGB
    return shades


def percent(memberships: NDArray[np.float64]) -> NDArray[np.uint8]:
    return (memberships * 100 + 0.5).astype(np.uint8)


def _shaded(memberships: NDArray[np.float64], channels: int) -> NDArray[np.uint8]:
    n, c = memberships.shape
    shades = np.empty((n, channels), dtype=np.uint8)
    _shade(np.ascontiguousarray(memberships.T), _COLORS.take(range(c), axis=0, mode="wrap"), _GREY, shades)
    return shades


@compiled
def _shade(
    u: NDArray[np.float64], colors: NDArray[np.float64], grey: NDArray[np.float64], shades: NDArray[np.uint8]
) -> None:
    c, n = u.shape
    for k in range(n):
        red = green = blue = total = 0.0
        for i in range(c):
            share = u[i, k] ** 2
            red += share * colors[i, 0]
            green += share * colors[i, 1]
            blue += share * colors[i, 2]
            total += share
        if shades.shape[1] == 3:
            rest, scale = 1 - total, 1.0
        else:
            rest, scale = 0.0, 1 / total
            crispness = max(c * total - 1, 0.0) / max(c - 1, 1)
            shades[k, 3] = 255 * HEATMAP_OPACITY * np.sqrt(crispness) + 0.5
        shades[k, 0] = scale * red + rest * grey[0] + 0.5
        shades[k, 1] = scale * green + rest * grey[1] + 0.5
        shades[k, 2] = scale * blue + rest * grey[2] + 0.5

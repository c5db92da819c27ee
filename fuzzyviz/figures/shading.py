"""From memberships to colours, for every point and heatmap cell of every frame.

Colours are blended in Oklab. The way back to RGB is slow, so it is done once, for a table of all blends.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL.ImageColor import getrgb

from fuzzyviz.figures import oklab
from fuzzyviz.figures.style import PALETTE, SHADES, SHARED

HEATMAP_OPACITY = 0.27
# Steps of 8 cannot be seen through so faint a layer, and make a heatmap far quicker to compress and send.
COARSER_RGB = np.uint32(0x00070707)
# The table's cells along each axis of Oklab. Neighbours differ by a third of what the eye can tell apart.
CELLS = 48

_RGB = np.array([getrgb(color) for color in (*PALETTE, *SHADES, SHARED)], dtype=np.uint8)
_LAB = oklab.from_rgb(_RGB)
_CORNER, _CELL = _LAB.min(axis=0), np.ptp(_LAB, axis=0) / (CELLS - 1)
# Each colour's place in the table. A blend's place is the same blend of these.
_PLACES = ((_LAB - _CORNER) / _CELL).astype(np.float32)
_GREY = _PLACES[-1, :, None]
_FOR_POINTS, _FOR_AREAS = np.hsplit(_PLACES[:-1].T - _GREY, 2)
_STRIDES = np.array([CELLS**2, CELLS, 1], dtype=np.float32)


def point_colors(memberships: NDArray[np.float64], sums_to_one: bool = True) -> NDArray[np.uint8]:
    """RGB for each row: its clusters' colours in the shares u², and paler the more evenly it is shared.

    A crisp point has its cluster's colour. A shared one turns grey, and so never looks like a third cluster.
    """
    shares, total, crispness = _shares(memberships, sums_to_one)
    # The eye takes a slight loss of colour for dirt, so most of the fading comes late.
    faded = 1 - crispness
    pixels = _as_bytes(_blended(_FOR_POINTS, shares, (1 - faded * np.sqrt(faded)) / total))
    return np.stack([pixels[:, 0], pixels[:, 1], pixels[:, 2]], axis=1)


def heatmap_colors(memberships: NDArray[np.float64], sums_to_one: bool = True) -> NDArray[np.uint8]:
    """RGBA for each row: the same blend, but fading away, not greying, as the shares become equal."""
    shares, total, crispness = _shares(memberships, sums_to_one)
    pixels = _as_bytes(_blended(_FOR_AREAS, shares, np.reciprocal(total)) | COARSER_RGB)
    pixels[:, 3] = 255 * HEATMAP_OPACITY * crispness + 0.5
    return pixels


def percent(memberships: NDArray[np.float64]) -> NDArray[np.uint8]:
    return (memberships * 100 + 0.5).astype(np.uint8)


def _shares(memberships: NDArray[np.float64], sums_to_one: bool) -> tuple[NDArray[np.float32], ...]:
    """u², shaped (clusters, rows) as NumPy is quickest so; Σ u²; and crispness, from 0 for a tie to 1."""
    shares = np.square(memberships.T, dtype=np.float32, order="C")
    c, total = len(shares), shares.sum(axis=0) + 1e-30
    if sums_to_one:
        squared = (c * total - 1) / max(c - 1, 1)
    else:  # A point that is wholly typical of two clusters is shared between them.
        squared = total / np.maximum(memberships.sum(axis=1, dtype=np.float32), 1) ** 2
    return shares, total, np.sqrt(squared.clip(0, 1))


def _blended(
    from_grey: NDArray[np.float32], shares: NDArray[np.float32], factor: NDArray[np.float32]
) -> NDArray[np.uint32]:
    """The colours at grey + factor · Σ share · (colour − grey)."""
    places = from_grey.take(range(len(shares)), axis=1, mode="wrap") @ shares
    places *= factor
    places += _GREY
    return _table().take(_cells(places), mode="clip")


def _cells(places: NDArray[np.float32]) -> NDArray[np.intp]:
    return (_STRIDES @ np.rint(places, out=places)).astype(np.intp)


def _as_bytes(words: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return words.view(np.uint8).reshape(-1, 4)


@cache
def _table() -> NDArray[np.uint32]:
    """The four bytes of each cell's colour, as one number."""
    pixels = np.zeros((CELLS**3, 4), dtype=np.uint8)
    pixels[:, :3] = oklab.to_rgb(_CORNER + _CELL * np.indices((CELLS,) * 3).reshape(3, -1).T)
    pixels[_cells(_PLACES.T.copy()), :3] = _RGB  # A crisp point matches its ellipse exactly.
    return pixels.view("<u4").ravel()

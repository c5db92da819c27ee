"""Turn strokes of the pointer into points."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzzyviz.errors import ValidationError

SHEET = ((0.0, 16.0), (0.0, 10.0))
MAX_DRAWN_POINTS = 5_000
SPRAY_SPREAD = 0.25
POINTS_PER_UNIT_LENGTH = 14


def stroke_points(path: ArrayLike, already_drawn: int) -> NDArray[np.float64]:
    """One point for a click; for a drag, a spray that is even along the path however fast the hand moved."""
    corners = np.clip(np.array(path, dtype=float).reshape(-1, 2), *np.transpose(SHEET))
    travelled = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(corners, axis=0).T))])
    count = 1 if len(corners) == 1 else 3 + int(travelled[-1] * POINTS_PER_UNIT_LENGTH)
    if already_drawn + count > MAX_DRAWN_POINTS:
        raise ValidationError(f"A drawing holds at most {MAX_DRAWN_POINTS:,} points. Undo a stroke to go on.")
    if count == 1:
        return corners.round(3)
    stops = np.linspace(0, travelled[-1], count)
    along = np.column_stack([np.interp(stops, travelled, axis) for axis in corners.T])
    return np.random.default_rng(already_drawn).normal(along, SPRAY_SPREAD).round(3)

"""Which part of the plane a plot shows, and at what scales."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, floor, log, log10
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.figures.clusters import Ellipses
from fuzzyviz.figures.view import Plane, View

# The frame grows for ellipses in steps of this share of the data's sides, so that it mostly stays as it is
# when a setting moves.
STEP = 0.04
# How far it grows: for final ellipses, as a share of the data's longer side; for passing ones, of each side.
FINAL_REACH, PASSING_REACH = 0.5, 0.04
# The player zooms out for the steps of larger ellipses, but to no more than this many times the frame.
WIDEST = 3
MARGIN = 0.03
# From one size of a frame to the next, while a slider spreads the points out.
GROWTH = 1.3
# The sides, as shares of its own, of the frames that a frame can stand in for.
LIKENESS = (0.8, 1.1)
# A flat scene is stretched by a whole factor, until its points take up at most this share of the plot.
STRETCHED_SHARE = 0.75
# The heatmap also covers plots that are this much narrower or wider than the view expects.
ASPECT_RANGE = (0.75, 1.15)


@dataclass(frozen=True, eq=False)
class Framing:
    """Three rectangles around one middle. Their sides are in the axes' own units."""

    middle: NDArray[np.float64]
    needed: NDArray[np.float64]
    """Holds the points and the ellipses."""
    shown: NDArray[np.float64]
    """The same, with room to fill the view's aspect."""
    covered: NDArray[np.float64]
    """By the heatmap."""
    stretch: NDArray[np.float64]
    """For each axis, 1 at equal scales."""
    early: dict[str, Any] | None = None
    """Before the step `until`, the ellipses need these larger `sides`: see `framing.js`."""

    @classmethod
    def of(
        cls, positions: NDArray[np.float64], outlines: Sequence[NDArray[np.float64]], plane: Plane, view: View
    ) -> Self:
        """`outlines` has the ellipses of each run that shares the frame, shaped (updates, c, 2, corners)."""
        if view.window or len(plane.titles) == 1:
            window = np.array(view.window) if view.window else plane.frame(positions, view.aspect)
            sides = np.ptp(window, axis=1)
            return cls(window.mean(axis=1), sides, sides, sides, np.ones(len(sides)))

        low, high = _bounds(positions, outlines, plane.unit)
        sides = (high - low) * (1 + 2 * MARGIN) / plane.unit
        # Arrows for the features stand at the rim and show true angles, so their plot is kept as it is.
        has_arrows = plane.directions is not None
        stretch = np.ones(2)
        if not (view.equal_scales or has_arrows):
            of_points = np.array([np.ptp(column) for column in positions.T]) / (high - low).clip(min=1e-300)
            stretch = _stretch(sides / [view.aspect, 1], of_points)

        def filling(aspect: float) -> NDArray[np.float64]:
            return np.array([aspect, 1]) * (np.max(sides * stretch / [aspect, 1]) or 1) * plane.unit / stretch

        shown = filling(view.aspect)
        covered = np.max([filling(view.aspect * share) for share in ASPECT_RANGE], axis=0)
        needed = shown if has_arrows else np.maximum(sides * plane.unit, shown / 4)
        return cls((low + high) / 2, needed, shown, covered, stretch)

    def with_room_for(self, runs: Sequence[Ellipses]) -> Self:
        """The same frame, with room for the ellipses that outgrow it on their way."""
        until, sides, most = 0, self.needed, WIDEST * self.shown
        for run in runs:
            spans = 2 * np.abs(run.corners - self.middle[:, None]).max(axis=(1, 3))
            # One that is cut even at the end, or at the widest, gains nothing from a smaller picture.
            is_helped = np.all(spans <= most, axis=1) & np.any(
                spans > np.maximum(self.needed, spans[-1]), axis=1
            )
            if is_helped.any():
                until = max(
                    until, int(np.searchsorted(run.update_of_step, is_helped.nonzero()[0][-1], "right"))
                )
                sides = np.maximum(sides, spans[is_helped].max(axis=0) * (1 + MARGIN))
        return replace(self, early={"until": until, "sides": sides.tolist()} if until else None)

    def holding(self, positions: NDArray[np.float64]) -> Self | None:
        """The same frame for points that have moved; None if they have left it."""
        sides = 2 * np.abs(positions - self.middle).max(axis=0)
        needed = np.clip(sides * (1 + MARGIN), self.needed, self.shown)
        return replace(self, needed=needed) if np.all(sides <= self.shown) else None

    def can_stand_in_for(self, other: Self) -> bool:
        """Whether another frame is so like this one that changing to it would only make the picture jump."""
        reach = (other.needed + 2 * np.abs(other.middle - self.middle)) / self.needed
        return bool(np.all((LIKENESS[0] <= reach) & (reach <= LIKENESS[1]) & (other.stretch == self.stretch)))

    def grown_around(self, positions: NDArray[np.float64]) -> Self:
        """The same frame if it holds these points, or else a few sizes larger."""
        excess = np.max(2 * np.abs(positions - self.middle) / self.needed, initial=1)
        factor = GROWTH ** ceil(log(excess, GROWTH))
        needed, shown, covered = (factor * sides for sides in (self.needed, self.shown, self.covered))
        return replace(self, needed=needed, shown=shown, covered=covered)

    def ranges(self, sides: NDArray[np.float64]) -> NDArray[np.float64]:
        """A [low, high] row for each axis."""
        return np.column_stack([self.middle - sides / 2, self.middle + sides / 2])

    def leeway(self) -> dict[str, Any]:
        """How far a browser may crop or widen the ranges to fill its box: see `framing.js`."""
        return {"least": (self.needed / self.shown).tolist(), "most": (self.covered / self.shown).tolist()}


def _bounds(
    positions: NDArray[np.float64], outlines: Sequence[NDArray[np.float64]], unit: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The corners of the points and ellipses. One wild ellipse must not shrink the data to a speck."""
    low, high = (np.array([limit(column) for column in positions.T]) for limit in (np.min, np.max))
    sides, beyond = high - low, np.zeros((2, 2))
    for corners in outlines:
        final = corners[-1:], FINAL_REACH * np.max(sides / unit) * unit
        for part, reach in (final, (corners, PASSING_REACH * sides)):
            overhang = [low - part.min(axis=(0, 1, 3)), part.max(axis=(0, 1, 3)) - high]
            beyond = np.fmax(beyond, np.minimum(overhang, reach))
    step = STEP * np.where(sides > 0, sides, unit)
    below, above = np.ceil(beyond / step - 1e-6) * step
    return low - below, high + above


def _stretch(shares: NDArray[np.float64], of_points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Round factors for sides that would fill these relative shares of the plot's width and height.

    The points take up these parts of the sides. Where ellipses are much larger, those may fill the plot.
    """
    stretch = np.ones(2)
    # A side that is only rounding error stays flat.
    if shares.min() > 1e-7 * shares.max() and (room := STRETCHED_SHARE * shares.max() / shares.min()) >= 2:
        room /= max(of_points[shares.argmin()], STRETCHED_SHARE)
        power = 10 ** floor(log10(room))
        stretch[shares.argmin()] = room // power * power
    return stretch

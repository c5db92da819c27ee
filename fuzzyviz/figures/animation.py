"""A Plotly figure whose data changes from step to step.

The figure says once how everything looks; tracks say which numbers each step puts into it. A notebook takes
one step as a figure, and the player sends the whole record to the browser.
"""

from base64 import b64encode
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from io import BytesIO
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image


@dataclass(frozen=True, eq=False)
class Track:
    """At each step, an attribute is `values[start:stop]`. Steps that show the same thing share their rows."""

    values: NDArray[Any]
    spans: NDArray[np.intp]

    @classmethod
    def of_frames(cls, frames: NDArray[Any] | Sequence[NDArray[Any]], frame_of_step: ArrayLike) -> Self:
        """Step s shows `frames[frame_of_step[s]]`, or nothing where that is −1. Lengths may differ."""
        if isinstance(frames, np.ndarray):
            values, lengths = frames.reshape(-1, *frames.shape[2:]), frames.shape[1:2] * len(frames)
        else:
            values, lengths = np.concatenate(frames), tuple(map(len, frames))
        spans = np.array([*pairwise(accumulate(lengths, initial=0)), (0, 0)])
        return cls(values, spans.take(np.asarray(frame_of_step), axis=0))

    def at(self, step: int) -> NDArray[Any]:
        start, stop = self.spans[step]
        return self.values[start:stop]


@dataclass(frozen=True, eq=False)
class Animation:
    """Plotly's `data` and `layout`, where any attribute of a trace may be a `Track`.

    A trace's `name` names its layer. A track for `color` holds RGB rows; one for `source`, RGBA pixels.
    """

    layout: dict[str, Any]
    data: list[dict[str, Any]] = field(default_factory=list)

    def arrays_at(self, step: int) -> list[dict[str, Any]]:
        """The traces at one step, with colours and pixels still as arrays."""
        return [_resolve(trace, step) for trace in self.data]

    def at(self, step: int) -> dict[str, Any]:
        """The figure at one step, as a dictionary that Plotly accepts."""
        traces = [_for_plotly(trace) for trace in self.arrays_at(step)]
        return {"data": [t for t in traces if t.get("source") != ""], "layout": deepcopy(self.layout)}


def _resolve(value: Any, step: int) -> Any:
    if isinstance(value, dict):
        return {key: _resolve(item, step) for key, item in value.items()}
    return value.at(step) if isinstance(value, Track) else value


def _for_plotly(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _for_plotly(item, key) for key, item in value.items()}
    if name == "color" and isinstance(value, np.ndarray):
        return [f"rgb({red},{green},{blue})" for red, green, blue in value.tolist()]
    if name == "source":
        return _png_address(value) if len(value) else ""
    return value


def _png_address(pixels: NDArray[np.uint8]) -> str:
    file = BytesIO()
    Image.fromarray(pixels).save(file, "png", compress_level=1)
    return "data:image/png;base64," + b64encode(file.getvalue()).decode()

"""A show as deflated bytes: the length of a JSON header, the header, then the arrays that it points to."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from fuzzyviz.figures.animation import Animation, Track

# A browser can view a buffer as 8-byte floats only from a multiple of 8.
ALIGNMENT = 8


def pack(show: Mapping[str, object], level: int = 1) -> bytes:
    chunks: list[bytes] = []
    offsets: dict[bytes, int] = {}
    size = 0

    def describe(value: Any) -> Any:
        nonlocal size
        if isinstance(value, Animation):
            return {"data": value.data, "layout": value.layout}
        if isinstance(value, Track):
            return {"track": value.values, "spans": value.spans}
        if isinstance(value, np.generic):
            return value.item()
        array = np.ascontiguousarray(value, dtype=np.int32 if value.dtype == np.int64 else None)
        content = array.tobytes()
        if content not in offsets:  # Panels that show the same points send them once.
            offsets[content], padding = size, bytes(-len(content) % ALIGNMENT)
            chunks.extend((content, padding))
            size += len(content) + len(padding)
        return {"dtype": array.dtype.type.__name__, "offset": offsets[content], "shape": array.shape}

    header = json.dumps(show, default=describe, separators=(",", ":"), allow_nan=False).encode()
    header += b" " * (-len(header) % ALIGNMENT)
    # Even the quickest compression spares a classroom's network most of the heatmaps' bytes.
    return zlib.compress(b"".join([len(header).to_bytes(ALIGNMENT, "little"), header, *chunks]), level)

"""Work on millions of cells at once. Arrow and NumPy release the GIL, so threads can share it."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Part = TypeVar("Part")
Result = TypeVar("Result")

MOST_THREADS = 4  # Each needs scratch space.
CELLS_AT_ONCE = 2**16


def on_all_cores(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    with ThreadPoolExecutor(min(pa.cpu_count(), MOST_THREADS)) as pool:
        return list(pool.map(work, parts))


def parts_of(cells: pd.Series) -> list[slice]:
    return [slice(first, first + CELLS_AT_ONCE) for first in range(0, len(cells), CELLS_AT_ONCE)]


def in_one_piece(cells: pd.Series) -> pa.Array:
    """A copy of a column of text, whose buffers hold these cells and no others."""
    return pa.concat_arrays(pa.chunked_array(pa.array(cells)).chunks)


def matching(texts: pa.Array, pattern: str) -> NDArray[np.bool_]:
    """Which texts contain the pattern. It is RE2's, so that `\\w` and `\\b` know only ASCII."""
    return np.array(pc.match_substring_regex(texts, pattern), bool)


def joined(texts: pa.Array, between: str = "\n") -> pa.Array:
    """The texts as one. A search through that is far quicker than a search in each."""
    return pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), between)


def bytes_of(texts: pa.Array) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """Arrow's own buffers: text i is `codes[starts[i] : starts[i + 1]]`."""
    _, starts, codes = texts.buffers()
    return np.frombuffer(codes, np.uint8), np.frombuffer(starts, np.int32, len(texts) + 1, 4 * texts.offset)


def initials(cells: pd.Series | pa.ChunkedArray) -> NDArray[np.uint8]:
    """The first byte of each cell, or 0 if it is empty. A NUL counts as 1."""
    column = pa.chunked_array(pa.array(cells)) if isinstance(cells, pd.Series) else cells
    parts = [np.zeros(0, np.uint8)]
    for codes, starts in map(bytes_of, column.chunks):
        first = codes.take(starts[:-1], mode="clip").clip(1) if codes.size else np.uint8(0)
        parts.append(first * (starts[1:] > starts[:-1]))
    return np.concatenate(parts)

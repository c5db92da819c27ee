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
FEWEST_BYTES_TO_SHARE = 2**18


def on_all_cores(work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    with ThreadPoolExecutor(min(pa.cpu_count(), MOST_THREADS)) as pool:
        return list(pool.map(work, parts))


def matching(texts: pa.Array | pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    """Which texts contain the pattern. It is RE2's, so that `\\w` and `\\b` know only ASCII."""
    step = len(texts) // (pa.cpu_count() if texts.nbytes > FEWEST_BYTES_TO_SHARE else 1) + 1
    parts = (texts[start : start + step] for start in range(0, len(texts) + 1, step))
    return np.concatenate(on_all_cores(lambda part: pc.match_substring_regex(part, pattern), parts))


def joined(texts: pa.Array, between: str = "\n") -> pa.Array:
    """The texts as one. A search through that is far quicker than a search in each."""
    return pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), between)


def in_one_piece(cells: pd.Series) -> pa.Array:
    """A copy of a column of text, whose buffers hold these cells and no others."""
    return pa.concat_arrays(pa.chunked_array(pa.array(cells)).chunks)

"""A text's lines: one at a time for Python, or in blocks for pyarrow."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from fuzzyviz.data.limits import MAX_LINES, check_limit

LONGEST_LINE = 1_000_000
BYTES_PER_BLOCK = 900_000
LINE_END = re.compile(rb"\r\n?|\n")
CR, LF = b"\r\n"

Text = bytes | memoryview
"""In UTF-8."""


class Lines:
    """Lines count from 0. A block is only split into its lines when one of them is asked for."""

    def __init__(self, text: Text) -> None:
        self._blocks, self._firsts = (blocks := list(_cut(text))), [0]
        self._lines_of = lru_cache(2)(lambda k: bytes(blocks[k]).splitlines())
        for k, block in enumerate(blocks):
            self._firsts.append(self._firsts[-1] + _count_lines(block))
            check_limit(len(self), MAX_LINES, "lines", "The file has")
            if len(block) > LONGEST_LINE:
                check_limit(max(map(len, self._lines_of(k))), LONGEST_LINE, "bytes", "A line has")

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, i: int) -> str:
        k = bisect(self._firsts, i) - 1
        line = self._lines_of(k)[i - self._firsts[k]].decode()
        return line.removeprefix("\ufeff") + "\n"  # Files that were joined have a byte-order mark each.

    def since(self, first: int) -> Iterator[str]:
        return map(self.__getitem__, range(first, len(self)))

    def blocks_since(self, first: int) -> Iterator[tuple[slice, Text]]:
        """Which lines each block has, and its text."""
        for k, (start, stop) in enumerate(pairwise(self._firsts)):
            if first <= start:
                yield slice(start, stop), self._blocks[k]
            elif first < stop:
                yield slice(first, stop), b"\n".join(self._lines_of(k)[first - start :]) + b"\n"


def _cut(text: Text) -> Iterator[Text]:
    start = 0
    while start < len(text):
        line_end = LINE_END.search(text, start + BYTES_PER_BLOCK)
        stop = line_end.end() if line_end else len(text)
        yield text[start:stop]
        start = stop


def _count_lines(block: Text) -> int:
    codes = np.frombuffer(block, np.uint8)
    n_ends = np.count_nonzero(codes[:-1] == LF)
    if CR in codes:
        n_ends += np.count_nonzero((codes[:-1] == CR) & (codes[1:] != LF))
    return int(n_ends) + 1

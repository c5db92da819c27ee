"""A text's lines: one at a time for Python, or in runs that pyarrow can parse as they stand."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fuzzyviz.data.bulk import matching, on_all_cores
from fuzzyviz.data.limits import MAX_LINES, check_limit
from fuzzyviz.data.tables.formats.decoding import BYTES_SAMPLED
from fuzzyviz.data.tables.table import PlainLines

LONGEST_LINE = 1_000_000
BYTES_AT_ONCE = 2**20
LINES_PER_RUN = 2**14
LINES_PER_MATCH = 8  # To begin a match takes as long as to go through a line.
MOST_LEADING_GAPS = 8
CR, LF = b"\r\n"


class Lines:
    """Line i is `text[starts[i] : starts[i + 1]]`, in UTF-8."""

    def __init__(self, text: bytes) -> None:
        codes, has_returns, counts = np.frombuffer(text, np.uint8), CR in text, list[int]()

        def starts_after(first: int) -> NDArray[np.int32]:
            part = codes[first : first + BYTES_AT_ONCE + 1]
            is_end = part[:-1] == LF
            if has_returns:
                is_end |= (part[:-1] == CR) & (part[1:] != LF)
            counts.append(int(np.count_nonzero(is_end)))
            check_limit(sum(counts), MAX_LINES, "lines", "The file has")
            return np.flatnonzero(is_end).astype(np.int32) + (first + 1)

        starts = on_all_cores(starts_after, range(0, len(text), BYTES_AT_ONCE))
        self.text, self.starts = text, np.concatenate([[0], *starts, [len(text)]], dtype=np.int32)
        check_limit(np.diff(self.starts).max(), LONGEST_LINE, "bytes", "A line has")

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, i: int) -> str:
        line = self.text[self.starts.item(i) : self.starts.item(i + 1)].decode().rstrip("\r\n")
        return line.removeprefix("\ufeff") + "\n"  # Files that were joined have a byte-order mark each.

    def since(self, first: int) -> Iterator[str]:
        return map(self.__getitem__, range(first, len(self)))

    def unpadded(self, separator: str) -> "Lines":
        """Without the spaces that line its columns up, unless they could be within quotation marks."""
        text = self.text
        pads = [(f"{edge}{' ' * n}", edge) for edge, n in product((separator, "\n"), (16, 8, 4, 2, 1))]
        for padded, bare in [("\t", " "), *pads, (" \n", "\n"), (" \r", "\r")] if separator == " " else pads:
            if padded.encode() in text[:BYTES_SAMPLED] and b'"' not in text:
                text = text.replace(padded.encode(), bare.encode())
        return self if text is self.text else Lines(text)

    def plain_runs(self, first: int, width: int, separator: str, quotes: bool) -> dict[int, int]:
        """Where each run of plain lines starts and stops, from line `first` on."""
        if not separator.isascii():
            return {}
        edges = np.concatenate([np.arange(first, len(self), LINES_PER_MATCH), [len(self)]])
        buffers = [None, pa.py_buffer(self.starts[edges]), pa.py_buffer(self.text)]
        groups = pa.Array.from_buffers(pa.binary(), len(edges) - 1, buffers)
        quotes = quotes and b'"' in self.text  # A shorter pattern is far quicker in a thousand columns.
        is_plain = matching(groups, rf"^(?:{_plain_line(width, separator, quotes)}(?:\r\n?|\n))*$")
        stretches = edges[np.diff(is_plain, prepend=False, append=False)].reshape(-1, 2).tolist()
        return {
            at: min(at + LINES_PER_RUN, end)
            for top, end in stretches
            for at in range(top, end, LINES_PER_RUN)
        }

    def run(self, first: int, stop: int) -> PlainLines:
        leading = np.frombuffer(self.text, np.uint8)[self.starts[first:stop].astype(np.intp)]
        n_rows = int(np.count_nonzero((leading != CR) & (leading != LF)))
        return PlainLines(first + 1, n_rows, memoryview(self.text)[self.starts[first] : self.starts[stop]])


def _plain_line(width: int, separator: str, quotes: bool) -> str:
    """A pattern for one row of standard CSV, neither blank nor like a comment, or for a line with no row."""
    between, breaks = rf"\x{ord(separator):02x}", r"\r\n\t\v\f" if separator == " " else r"\r\n"

    def filled(not_first: str = "") -> str:
        in_quotes = f'|"(?:[^"{breaks}{not_first}]|"")(?:[^"{breaks}]|"")*"'
        return f'(?:[^{between}{breaks} "{not_first}][^{between}{breaks}]*{in_quotes * quotes})'

    first = filled(r"#%/\xef")  # The last begins a byte-order mark.
    if width == 1:  # Here an empty line is a row.
        return first
    if separator == " ":
        return f"(?:{first}{(between + filled()) * (width - 1)})?"
    later = f"{between}(?:{filled()}" + '|""' * quotes + ")?"
    for j in range(1, width):  # The row's first filled cell is further left, or it is this one.
        first = f"(?:{first}{later}|{between * j}{filled()})" if j <= MOST_LEADING_GAPS else first + later
    return f"(?:{first})?"

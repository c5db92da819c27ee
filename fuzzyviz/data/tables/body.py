"""Gather the rows below the header into columns. Each keeps its place, even a blank one or a comment."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from fuzzyviz.data.bulk import on_all_cores
from fuzzyviz.data.limits import check_table_size
from fuzzyviz.data.tables.layout import COMMENT_MARKS, Layout, is_comment, is_full_row
from fuzzyviz.data.tables.numerals import is_number
from fuzzyviz.data.tables.table import TEXT, PlainLines, Row, RowsByReason
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import counted, numbered

BYTES_PER_BLOCK = 2**20
BLANK = "blank"


@dataclass(frozen=True)
class Body:
    cells: pd.DataFrame
    set_aside: RowsByReason
    notes: list[str]


@dataclass
class _OddRows:
    """Rows, counted from 0, that were not like the others."""

    blank: list[int] = field(default_factory=list)
    comments: list[int] = field(default_factory=list)
    like_comments: list[int] = field(default_factory=list)
    short: list[int] = field(default_factory=list)


def read_body(rows: Iterable[Row | PlainLines], layout: Layout, separator: str | None) -> Body:
    """Odd rows are mended and written as standard CSV, and pyarrow parses them with all the others."""
    odd, delimiter = _OddRows(), separator if separator and separator.isascii() else ","
    cells = _parsed(_as_csv(rows, layout, separator, delimiter, odd), len(layout.names), delimiter)
    set_aside = {
        BLANK: np.array(odd.blank, np.intp),
        "a comment": np.array(odd.comments, np.intp),
        "the header again": _repeated_headers(cells, layout),
    }
    notes = [
        sentence.format(numbered("row", [row + 1 for row in found]))
        for found, sentence in (
            (odd.like_comments, "Taken as data despite a comment mark, since the numbers are there: {}."),
            (odd.short, "Too few cells in {}: the last columns are taken as blank there."),
        )
        if found
    ]
    return Body(cells, set_aside, notes)


def _as_csv(
    rows: Iterable[Row | PlainLines], layout: Layout, separator: str | None, delimiter: str, odd: _OddRows
) -> Iterator[bytes | memoryview]:
    width, n_rows, n_waiting = len(layout.names), 0, 0
    # `writerow` returns what `write` returns.
    writer = csv.writer(SimpleNamespace(write=str.encode), delimiter=delimiter, quoting=csv.QUOTE_ALL)

    def blank_rows() -> bytes:
        check_table_size(n_rows + n_waiting, width)
        odd.blank += range(n_rows, n_rows + n_waiting)
        return writer.writerow([""] * width) * n_waiting

    for row in rows:
        if not (any(row.cells) if isinstance(row, Row) else row.n_rows):
            n_waiting += isinstance(row, Row)
            continue
        if n_waiting:
            yield blank_rows()
            n_rows, n_waiting = n_rows + n_waiting, 0
        if isinstance(row, Row):
            yield writer.writerow(_mended(row, n_rows, layout, separator, odd))
        else:
            yield row.text
        n_rows += 1 if isinstance(row, Row) else row.n_rows
        check_table_size(n_rows, width)
    if not n_rows:
        raise ValidationError("The file has column names, but no rows below them.")
    if 0 < n_waiting <= n_rows:  # More blank rows at the foot than the table has are a spreadsheet's padding.
        yield blank_rows()


def _mended(row: Row, position: int, layout: Layout, separator: str | None, odd: _OddRows) -> list[str]:
    """A row at the table's width. One whose cells may stand in the wrong columns is refused."""
    cells, width = row.cells, len(layout.names)
    if len(cells) == width and not cells[0].startswith(COMMENT_MARKS):
        return cells
    if is_comment(cells) and is_full_row(row, width, layout.numeric):
        odd.like_comments.append(position)
    elif is_comment(cells) or (len(cells) != width and _is_prose(cells)):
        odd.comments.append(position)
        return cells if len(cells) == width else [(separator or " ").join(cells), *[""] * (width - 1)]
    filled = [cell for cell in cells if cell]
    if len(cells) > width and separator == "\t" and len(filled) == width:
        cells = filled  # Tabs that were doubled to line the columns up.
    if any(cells[width:]) or (len(cells) < width and separator == " "):
        raise ValidationError(
            f"Line {row.line} has {counted(len(cells), 'cell')}, but the table has "
            f"{counted(width, 'column')}. Mend that line, or set the separator."
        )
    if len(cells) < width:
        odd.short.append(position)
    return cells[:width] + [""] * (width - len(cells))


def _is_prose(cells: list[str]) -> bool:
    text = "".join(cells)
    return not any(map(is_number, cells)) and sum(map(str.isdigit, text)) <= sum(map(str.isalpha, text))


def _parsed(pieces: Iterable[bytes | memoryview], width: int, delimiter: str) -> pd.DataFrame:
    names = [str(j) for j in range(width)]

    def blocks() -> Iterator[list[bytes | memoryview]]:
        block, size = list[bytes | memoryview](), 0
        for piece in pieces:
            if size > BYTES_PER_BLOCK:
                yield block
                block, size = [], 0
            block.append(piece)
            size += len(piece)
        yield block

    def parse(block: list[bytes | memoryview]) -> pa.Table:
        text = b"".join(block)
        return read_csv(
            pa.py_buffer(text),
            ReadOptions(column_names=names, block_size=len(text), use_threads=False),
            ParseOptions(delimiter=delimiter, newlines_in_values=True),
            ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )

    columns = pa.concat_tables(on_all_cores(parse, blocks())).columns
    return pd.DataFrame({j: pd.array(column, dtype=TEXT) for j, column in enumerate(columns)}, copy=False)


def _repeated_headers(cells: pd.DataFrame, layout: Layout) -> NDArray[np.intp]:
    """Files that were joined, or printed in pages, repeat their header. Numbers may repeat by chance."""
    if layout.header_line is None or all(map(is_number, filter(None, layout.names))):
        return np.array([], np.intp)
    rows = np.flatnonzero(cells[0].eq(layout.names[0]))
    return rows[cells.iloc[rows].eq(layout.names).all(axis=1).to_numpy(bool)] if rows.size else rows

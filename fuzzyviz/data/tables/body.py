"""Gather the rows below the header into columns. Each keeps its place, even a blank one or a comment."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from fuzzyviz.data.limits import check_table_size
from fuzzyviz.data.tables.layout import Layout, is_comment, is_full_row
from fuzzyviz.data.tables.numerals import is_number
from fuzzyviz.data.tables.table import TEXT, ParsedRows, Row, RowsByReason
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import counted, numbered

CELLS_PER_BLOCK = 2**17
BLANK = "blank"


@dataclass(frozen=True)
class Body:
    cells: pd.DataFrame
    set_aside: RowsByReason
    notes: list[str]


@dataclass
class _OddLines:
    """Lines that were not like the others."""

    blank: list[int] = field(default_factory=list)
    comments: list[int] = field(default_factory=list)
    like_comments: list[int] = field(default_factory=list)
    short: list[int] = field(default_factory=list)


def read_body(rows: Iterable[Row | ParsedRows], layout: Layout, separator: str | None) -> Body:
    odd = _OddLines()
    parts = list(_in_columns(rows, layout, separator, odd))
    lines, table = _in_order(parts, odd.blank, len(layout.names))
    cells = pd.DataFrame({j: pd.array(column, dtype=TEXT) for j, column in enumerate(table)}, copy=False)

    def rows_on(found: list[int]) -> NDArray[np.intp]:
        """Counted from 0. The padding at the foot has none."""
        places = lines.searchsorted(np.array(found, np.int32))
        return places[places < len(lines)]

    set_aside = {
        BLANK: rows_on(odd.blank),
        "a comment": rows_on(odd.comments),
        "the header again": _repeated_headers(cells, layout),
    }
    notes = [
        sentence.format(numbered("row", (rows_on(found) + 1).tolist()))
        for found, sentence in (
            (odd.like_comments, "Taken as data despite a comment mark, since the numbers are there: {}."),
            (odd.short, "Too few cells in {}: the last columns are taken as blank there."),
        )
        if found
    ]
    return Body(cells, set_aside, notes)


def _in_columns(
    rows: Iterable[Row | ParsedRows], layout: Layout, separator: str | None, odd: _OddLines
) -> Iterator[ParsedRows]:
    """All rows but the blank ones. Python's strings are large, so only a block of them is kept at a time."""
    width, n_rows, lines, cells = len(layout.names), 0, list[int](), list[str]()
    for row in rows:
        if isinstance(row, ParsedRows):
            odd.short = sorted([*odd.short, *row.short])
            yield row
        elif row.line < layout.first_line:
            continue
        elif not any(row.cells):
            odd.blank.append(row.line)
        else:
            lines.append(row.line)
            cells += _mended(row, layout, separator, odd)
        if len(cells) >= CELLS_PER_BLOCK:
            check_table_size(n_rows := n_rows + len(lines), width)
            yield ParsedRows(np.array(lines, np.int32), _columns(cells, width))
            lines, cells = [], []
    yield ParsedRows(np.array(lines, np.int32), _columns(cells, width))


def _in_order(parts: list[ParsedRows], blank: list[int], width: int) -> tuple[NDArray[np.int32], pa.Table]:
    """Each row's line, and the cells, with the blank rows in their places."""
    parts = sorted(parts, key=lambda part: part.lines[:1].tolist())
    table = pa.concat_tables(part.cells for part in parts)
    if not (n_filled := len(table)):
        raise ValidationError("The file has column names, but no rows below them.")
    lines = np.concatenate([*(part.lines for part in parts), np.array(blank, np.int32)])
    n_rows = n_filled + bisect(blank, int(lines[:n_filled].max()))
    if len(lines) > 2 * n_rows:  # More blank rows at the foot than the table has are a spreadsheet's padding.
        lines = lines[:n_rows]
    check_table_size(len(lines), width)
    in_order = np.sort(lines, kind="stable")
    # To move rows is to copy them, so those above the first misplaced one stay where they are.
    top = int(np.append(lines[:n_filled] == in_order[:n_filled], False).argmin())
    rest = pa.concat_tables([table[top:], _columns([""] * width, width)])
    moved = rest.take(np.minimum(lines[top:].argsort(kind="stable"), len(rest) - 1))
    return in_order, pa.concat_tables([table[:top], moved])


def _columns(cells: list[str], width: int) -> pa.Table:
    return pa.table({str(j): pa.array(cells[j::width], pa.string()) for j in range(width)})


def _mended(row: Row, layout: Layout, separator: str | None, odd: _OddLines) -> list[str]:
    """A row at the table's width. One whose cells may stand in the wrong columns is refused."""
    cells, width = row.cells, len(layout.names)
    is_marked = is_comment(cells)
    if is_marked and is_full_row(row, width, layout.numeric):
        odd.like_comments.append(row.line)
    elif is_marked or (len(cells) != width and _is_prose(cells)):
        odd.comments.append(row.line)
        return cells if len(cells) == width else [(separator or " ").join(cells), *[""] * (width - 1)]
    if len(cells) > width and separator == "\t" and sum(map(bool, cells)) == width:
        cells = list(filter(None, cells))  # Tabs that were doubled to line the columns up.
    if any(cells[width:]) or (len(cells) < width and separator == " "):
        raise ValidationError(
            f"Line {row.line} has {counted(len(cells), 'cell')}, but the table has "
            f"{counted(width, 'column')}. Mend that line, or set the separator."
        )
    if len(cells) < width:
        odd.short.append(row.line)
    return cells[:width] + [""] * (width - len(cells))


def _is_prose(cells: list[str]) -> bool:
    text = "".join(cells)
    return not any(map(is_number, cells)) and sum(map(str.isdigit, text)) <= sum(map(str.isalpha, text))


def _repeated_headers(cells: pd.DataFrame, layout: Layout) -> NDArray[np.intp]:
    """Files that were joined, or printed in pages, repeat their header. Numbers may repeat by chance."""
    if layout.header_line is None or all(map(is_number, filter(None, layout.names))):
        return np.array([], np.intp)
    rows = np.flatnonzero(cells[0].eq(layout.names[0]))
    return rows[cells.iloc[rows].eq(layout.names).all(axis=1).to_numpy(bool)] if rows.size else rows

"""Rows from text: CSV, TSV and columns between spaces."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, SupportsInt

import numpy as np

from fuzzyviz.data.limits import MAX_COLUMNS
from fuzzyviz.data.tables.formats.arff import is_arff, open_arff
from fuzzyviz.data.tables.formats.blocks import LEFT_OVER, SHORT, WHOLE, BlockParser
from fuzzyviz.data.tables.formats.decoding import as_utf8
from fuzzyviz.data.tables.formats.lines import Lines
from fuzzyviz.data.tables.layout import (
    MOST_LINES_SAMPLED,
    find_layout,
    first_rows,
    is_comment,
    rows_with_numbers,
)
from fuzzyviz.data.tables.numerals import is_number
from fuzzyviz.data.tables.table import FileRows, ParsedRows, ReadOptions, Row
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import numbered, quoted

# In order of trust: a tab or a semicolon is seldom there by chance, while a space often is.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}

_OTHER_FORMATS = {
    "PDF": rb"%PDF-",
    "JSON": rb'\s*(\[\s*[\[{]|{\s*")',
    "HTML or XML": rb"\s*<(!doctype|html|\?xml)",
}
_SEVERAL_NUMBERS = re.compile(r"[-+.\d]+(?:[ \t;|,]+[-+.\d]+)+")


def open_text(data: memoryview, options: ReadOptions) -> FileRows:
    if options.sheet is not None:
        raise ValidationError("This file is text, not a workbook, so it has no sheets.")
    for kind, start in _OTHER_FORMATS.items():
        if re.match(start, data, re.IGNORECASE):
            raise ValidationError(
                f"This file is {kind}, which cannot be read. Save the table as CSV or xlsx."
            )
    text, encoding, notes = as_utf8(data, options.encoding)
    lines, top = Lines(text), options.skip_lines
    head = list(islice(lines.since(top), MOST_LINES_SAMPLED))
    if is_arff(head):
        return open_arff(lines.since(top), top + 1, notes)

    separator = options.separator
    if head and (declared := re.fullmatch(r'"?sep=([^"])"?\W*', head[0].rstrip("\n"), re.IGNORECASE)):
        separator, head, top = separator or declared[1], head[1:], top + 1
    sample_lines = Lines("".join(head).encode())
    separator = separator or max(SEPARATORS, key=lambda candidate: _merit(sample_lines, candidate, options))
    form = f"with {SEPARATORS.get(separator, quoted(separator))} between the cells"
    if separator != " " and not any(separator in line for line in head):
        form = "in one column"

    def in_bulk(width: int, first_line: int) -> Iterator[Row | ParsedRows]:
        parser = BlockParser(lines, width, separator, options.quotes is not False)
        cells, kinds = parser.parse(first_line - 1), parser.kinds
        splitter = _Splitter(lines, top, separator, options.quotes)
        yield from splitter.rows(np.flatnonzero(kinds[top:] == LEFT_OVER) + top, keep_empty=width == 1)
        if splitter.strays:
            where = numbered("line", splitter.strays)
            notes.append(f"A quotation mark that is never closed is read as text: {where}.")
        if (kinds[splitter.continued] >= WHOLE).any():  # Those lines only looked like rows.
            cells = cells.filter(~np.isin(np.flatnonzero(kinds >= WHOLE), splitter.continued))
            kinds[splitter.continued] = LEFT_OVER
        numbers = np.arange(1, len(lines) + 1, dtype=np.int32)
        yield ParsedRows(numbers[kinds >= WHOLE], cells, numbers[kinds == SHORT].tolist())

    rows = _Splitter(lines, top, separator, options.quotes).rows(range(top, len(lines)))
    return FileRows(rows, f"{encoding} text {form}.", separator, in_bulk, notes=notes)


class _Splitter:
    """Reads rows one by one, and tells a stray quotation mark from a cell with a line break in it."""

    def __init__(self, lines: Lines, top: int, separator: str, quotes: bool | None) -> None:
        self.lines, self.separator, self.quotes = lines, separator, quotes
        self.first = next((at for at in range(top, len(lines)) if lines[at].strip(" \n")), top)
        self.strays: list[int] = []
        self.continued: list[int] = []  # The lines that begin within a cell.

    def rows(self, positions: Iterable[SupportsInt], keep_empty: bool = False) -> Iterator[Row]:
        """The rows that start on these lines, which count from 0."""
        for at in map(int, positions):
            if self.continued and at <= self.continued[-1]:
                continue
            try:
                cells = next(_reader([self.lines[at]], self.separator, self.quotes is not False))
                if cells and cells[-1].endswith("\n"):  # A quotation mark is still open.
                    cells = self._with_open_quote(at)
            except csv.Error:
                raise ValidationError(
                    f"Line {at + 1} has an unclosed quotation mark, or a very long cell. Mend it, or set "
                    "quotation marks to be plain text."
                ) from None
            if len(cells) > 1 or any(cells) or keep_empty:
                yield Row(at + 1, cells or [""])

    def _with_open_quote(self, at: int) -> list[str]:
        line, below = self.lines[at], next(filter(str.strip, self.lines.since(at + 1)), None)
        is_first = at == self.first
        if self.quotes is None and (below is None or _are_rows(line, below, self.separator, is_first)):
            self.strays.append(at + 1)
            return _cells_of(line, self.separator)
        reader = _reader(self.lines.since(at), self.separator, strict=True)
        cells: list[str] = next(reader)
        self.continued += range(at + 1, at + reader.line_num)
        return cells


def _reader(lines: Iterable[str], separator: str, quotes: bool = True, strict: bool = False) -> Any:
    if separator == " ":
        lines = (each.replace("\t", " ").strip() + "\n" for each in lines)
    return csv.reader(lines, _dialect(separator, quotes, strict))


@cache
def _dialect(separator: str, quotes: bool, strict: bool) -> Any:
    """To make one takes longer than to read a line."""
    quote = '"' if quotes else None
    return csv.reader([], delimiter=separator, skipinitialspace=True, quotechar=quote, strict=strict).dialect


def _cells_of(line: str, separator: str) -> list[str]:
    """The cells of one line, taken by itself."""
    try:
        return next(_reader([line], separator, strict=True), [])
    except csv.Error:
        return next(_reader([line], separator, quotes=False), [])


def _are_rows(first: str, second: str, separator: str, is_first: bool) -> bool:
    """Whether two lines are whole rows, rather than one row with a line break in a cell."""
    above, below = _cells_of(first, separator), _cells_of(second, separator)
    if len(above) != len(below) or len(above) < 2:
        return False
    share_numbers = any(is_number(a) and is_number(b) for a, b in zip(above, below, strict=True))
    return share_numbers or (is_first and 2 * sum(map(is_number, below)) >= len(below))


def _merit(head: Lines, separator: str, options: ReadOptions) -> tuple[bool, ...]:
    """How much the first lines look like a table of numbers under this separator, weightiest sign first."""
    sample: list[Row] = []
    with suppress(ValidationError):  # The head may end inside a quoted cell. A real fault comes up again.
        sample.extend(first_rows(_Splitter(head, 0, separator, options.quotes).rows(range(len(head)))))
    if not sample:
        return ()
    if len(sample[-1].cells) > MAX_COLUMNS:
        return (True,)
    body = rows_with_numbers(sample)
    layout = find_layout(sample, options.header, separator)
    widths = {len(row.cells) for row in sample if row.line >= layout.first_line}
    has_header = any(layout.names) and not layout.fault and not any(map(_is_several_numbers, layout.names))
    if len(layout.names) == 1:  # Any title would pass for the header of a single column.
        has_header &= not is_comment(sample[0].cells) and [row.line for row in sample[:2]] == [1, 2]
    return (
        2 * len(body) > sum(row.line >= layout.first_line for row in sample),
        bool(body),
        has_header,
        not any(_is_several_numbers(cell) for row in body for cell in row.cells),
        len(layout.names) > 1,
        len(widths) == 1,
    )


def _is_several_numbers(cell: str) -> bool:
    return _SEVERAL_NUMBERS.fullmatch(cell) is not None and not is_number(cell)

"""Let pyarrow parse each line that is one row. It would misread the others, which are left over."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow.csv import ConvertOptions, ParseOptions, ReadOptions, read_csv

from fuzzyviz.data.bulk import initials, joined, matching, on_all_cores
from fuzzyviz.data.limits import check_table_size
from fuzzyviz.data.tables.formats.lines import Lines, Text
from fuzzyviz.data.tables.layout import COMMENT_MARKS

MOST_CELLS_ADDED = 50  # To a short line, before the table's size has been checked.
ODD_INITIALS = [mark.encode()[0] for mark in (*COMMENT_MARKS, "\ufeff")]

# What a line turns out to be.
LEFT_OVER, EMPTY, WHOLE, SHORT = range(4)


class BlockParser:
    def __init__(self, lines: Lines, width: int, separator: str, quotes: bool) -> None:
        self.lines, self.width, self.separator, self.quotes = lines, width, separator, quotes
        self.between = rf"\x{ord(separator):02x}"  # As it stands in a pattern.
        self.schema = pa.schema((str(j), pa.string()) for j in range(width))
        self.kinds = np.full(len(lines), LEFT_OVER, np.uint8)

    def parse(self, first: int) -> pa.Table:
        """The rows from line `first` on, counted from 0. Afterwards `kinds` says which lines they are."""
        blocks = self.lines.blocks_since(first) if self.separator.isascii() else ()
        tables = on_all_cores(lambda block: self._rows(*block), blocks)
        return pa.concat_tables(tables or [self.schema.empty_table()])

    def _rows(self, span: slice, text: Text) -> pa.Table:
        kinds = self.kinds[span]
        # To sort the lines takes longer than to parse them, so that waits until there is a fault.
        if (cells := self._if_standard(text, len(kinds))) is not None:
            kinds[:] = WHOLE
        else:
            rows, kinds[:] = self._sorted_out(bytes(text))
            cells = self._parsed(joined(rows)[0].as_buffer())
        if (is_odd := _may_be_no_data(cells)).any():
            kinds[np.flatnonzero(kinds >= WHOLE)[is_odd]] = LEFT_OVER
            cells = cells.filter(~is_odd)
        check_table_size(int(np.count_nonzero(self.kinds >= WHOLE)), self.width)
        return cells

    def _if_standard(self, text: Text, n_lines: int) -> pa.Table | None:
        """The cells, if each line is a whole row and none is padded with spaces."""
        with suppress(pa.ArrowInvalid):
            if self.separator != " " and len(cells := self._parsed(text)) == n_lines:
                has_spaces = ord(" ") in np.frombuffer(text, np.uint8)
                return None if has_spaces and any(ord(" ") in initials(each) for each in cells) else cells
        return None

    def _sorted_out(self, text: bytes) -> tuple[pa.Array, NDArray[np.int_]]:
        """The lines that make rows, as standard CSV; and the kind of every line."""
        lines, row = pa.array(text.splitlines(), pa.string()), self._row_pattern(self.quotes and b'"' in text)
        kinds, is_odd = np.full(len(lines), WHOLE), ~matching(lines, row)
        mended, is_short = self._filled_up(self._unpadded(lines.filter(is_odd)))
        kinds[is_odd] = np.where(matching(mended, row), np.where(is_short, SHORT, WHOLE), LEFT_OVER)
        lines = pc.replace_with_mask(lines, is_odd, mended)
        # In one column, an empty line is a blank row.
        kinds[pc.binary_length(lines).to_numpy() == 0] = EMPTY if self.width > 1 else LEFT_OVER
        return lines.filter(kinds >= WHOLE), kinds

    def _unpadded(self, lines: pa.Array) -> pa.Array:
        """Without the spaces that line columns up, unless those could be within quotation marks."""
        if self.separator == " ":
            lines, padding = pc.ascii_trim_whitespace(lines), "[ \t]{2,}|\t"
        else:
            lines, padding = pc.ascii_ltrim(lines, " "), f"{self.between} +"
        bare = pc.replace_substring_regex(lines, padding, self.separator.replace("\\", r"\\"))
        quotes_a_separator = f'^[^"]*(?:"[^"]*"[^"]*)*"[^"]*[{self.between}\t]'
        return pc.if_else(matching(lines, quotes_a_separator), lines, bare)

    def _filled_up(self, lines: pa.Array) -> tuple[pa.Array, NDArray[np.bool_]]:
        """With blank cells added to short lines; and which those are. One with no number may be prose."""
        lacking = self.width - 1 - pc.count_substring(lines, self.separator).to_numpy()
        has_number = matching(lines, f"(?:^|{self.between})-?[0-9]+(?:[.,][0-9]+)?(?:{self.between}|$)")
        is_short = has_number & (lacking > 0) & (lacking <= MOST_CELLS_ADDED)
        blanks = pc.binary_repeat(self.separator, lacking * is_short)
        return pc.binary_join_element_wise(lines, blanks, ""), is_short

    def _row_pattern(self, quotes: bool) -> str:
        """A whole row of standard CSV. Between spaces no cell is blank, and a tab counts as a space."""
        tabs, may_be_blank = ("\t\v\f", "") if self.separator == " " else ("", "?")
        bare, in_quotes = f'[^{self.between}{tabs} "][^{self.between}{tabs}]*', f'"(?:[^"{tabs}]|"")*"'
        cell = f"(?:{bare}|{in_quotes})" if quotes else f"(?:{bare})"
        return f"^{self.between.join([cell + may_be_blank] * self.width)}$"

    def _parsed(self, text: Text) -> pa.Table:
        # pyarrow drops a byte-order mark at the very start, and forgives an open quotation mark at the end.
        spare_row = self.separator * (self.width - 1) + '""'
        text = b"\n".join([b"", text, spare_row.encode(), b""])
        return read_csv(
            pa.py_buffer(text),
            ReadOptions(column_names=self.schema.names, block_size=len(text), use_threads=False),
            ParseOptions(delimiter=self.separator, quote_char=self.quotes and '"', newlines_in_values=True),
            ConvertOptions(column_types=self.schema, check_utf8=False),
        )[:-1]


def _may_be_no_data(cells: pa.Table) -> NDArray[np.bool_]:
    """Rows that are blank, or start like a comment or another file."""
    first = initials(cells[0])
    is_blank = first == 0
    for column in cells.columns[1:]:
        if is_blank.any():
            is_blank &= initials(column) == 0
    return is_blank | np.isin(first, ODD_INITIALS, kind="sort")

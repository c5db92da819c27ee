"""Decide, column by column, whether it holds numbers, and what its points and commas mean."""

from collections.abc import Container
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fuzzyviz.data.bulk import initials, on_all_cores
from fuzzyviz.data.tables import numerals
from fuzzyviz.data.tables.numerals import Floats
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import named, quoted

OTHER_MARK = {".": ",", ",": "."}
CELLS_SAMPLED = 100


@dataclass
class NumericColumns:
    values: dict[str, Floats] = field(default_factory=dict)
    doubtful: dict[str, Floats] = field(default_factory=dict)
    """Columns with some numbers, but more text."""
    reformatted: set[str] = field(default_factory=set)
    description: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Ambiguity:
    """A column with cells like 1.234 or 1,234, which have decimals or thousands."""

    text: pd.Series
    """Those cells, by row."""
    with_point: Floats
    with_comma: Floats

    @property
    def mark(self) -> str:
        """The mark that stands in the first such cell."""
        return "." if "." in self.text.iloc[0] else ","

    @property
    def readings(self) -> str:
        first = self.text.index[0]
        low, high = sorted((self.with_point[first], self.with_comma[first]), key=abs)
        return f"{low:.10g} or {high:.10g}"

    @property
    def ends_in_zero(self) -> NDArray[np.bool_]:
        return self.text.str.endswith("0").to_numpy(bool)

    @property
    def bare(self) -> Floats:
        """The sizes of the numbers that have no mark at all, without the usual codes for a gap."""
        sizes = np.unique(np.abs(self.with_point[self.with_point == self.with_comma]))
        return np.setdiff1d(sizes[sizes < 1000], [0, 1, 9, 99, 999])

    def signs_of_thousands(self) -> int:
        """Beside 950, a cell 45.000 has thousands: 950 would be written 950.000, and would dwarf 45."""
        if not (self.bare >= 100).any():
            return 0
        as_decimals = np.minimum(np.abs(self.with_point), np.abs(self.with_comma))[self.text.index]
        signs = self.ends_in_zero.any(), self.bare.max() > np.median(as_decimals), len(self.bare) > 1
        return sum(map(bool, signs))


@dataclass
class _Column:
    values: Floats
    """With a decimal point, where a cell has two readings."""
    marks: set[str]
    """The decimal marks that its cells prove."""
    is_reformatted: bool
    unit: str = ""
    is_mostly_text: bool = False
    share_of_lists: float = 0.0
    ambiguity: _Ambiguity | None = None


def read_numbers(
    cells: pd.DataFrame,
    is_point: NDArray[np.bool_],
    decimal: str | None,
    separator: str | None,
    stored: Container[str] = (),
) -> NumericColumns:
    """Parse the columns in which most filled cells of the points' rows are numbers.

    1.234 and 1,234 each have two readings. `decimal` decides, or else the other numbers of the column, or
    else those of the file. In a `stored` column a workbook gave the numbers, always with a point.
    """
    found = NumericColumns()
    text = {name: cells[name] for name in cells.columns}
    read = on_all_cores(lambda name: _column(text[name], is_point, decimal, name in stored), text)
    columns = {name: column for name, column in zip(text, read, strict=True) if column}
    for name, column in list(columns.items()):
        if column.is_mostly_text:
            found.doubtful[name] = columns.pop(name).values
            continue
        found.values[name] = column.values
        if column.unit:
            found.description.append(f"{quoted(name)} is read without its unit, {quoted(column.unit)}.")
        elif column.is_reformatted:
            found.reformatted.add(name)
    marks = {name: column.marks for name, column in columns.items()}
    ambiguities = {name: column.ambiguity for name, column in columns.items() if column.ambiguity}
    like_lists = {name: column.share_of_lists for name, column in columns.items() if column.share_of_lists}

    # A cell "1,2" may list two answers, so it proves a decimal comma only where most cells agree.
    proven = {name: each for name, each in marks.items() if name not in like_lists}
    marks_of_file = set().union(*proven.values())
    for name, share in like_lists.items():
        if decimal == "," or "," in marks_of_file or (separator != "," and share >= 0.5):
            marks_of_file.add(",")
        elif name not in ambiguities and (marks_of_file or (separator == "," and share < 1)):
            found.doubtful[name] = found.values.pop(name)
            found.reformatted.discard(name)
            found.notes.append(f'{quoted(name)} is taken as text: it seems to hold lists, like "1,2".')
            del marks[name]

    unproven = []
    for name, ambiguity in ambiguities.items():
        mark = decimal or _decimal_mark(ambiguity, marks[name], marks_of_file)
        if mark is None:
            mark = _usual_mark(ambiguity, name, separator)
            unproven += [name] if separator != "," and not marks_of_file else []
        if mark == ",":
            found.values[name] = ambiguity.with_comma
            found.reformatted.add(name)
        if mark != ambiguity.mark:
            found.description.append(f"The marks in {quoted(name)} stand between thousands.")
        else:
            marks[name].add(mark)
    if unproven:
        found.notes.append(
            f"The points in {named(unproven)} are taken as decimal marks, though they could stand between "
            f"thousands ({ambiguities[unproven[0]].readings}). If they do, set the decimal mark to a comma."
        )
    if with_commas := [name for name in marks if "," in marks[name]]:
        found.description.append(f"Decimal commas in {named(with_commas)}.")
    return found


def _column(
    cells: pd.Series, is_point: NDArray[np.bool_], decimal: str | None, stored: bool
) -> _Column | None:
    """A few cells show the decimal mark. Only those that do not follow them need a closer look."""
    first, spread = cells.iloc[:CELLS_SAMPLED].tolist(), range(0, len(cells), len(cells) // CELLS_SAMPLED + 1)
    mark = next(filter(None, (numerals.proven_mark(cells.iloc[i]) for i in spread if is_point[i])), "")
    mark = mark if decimal in (None, mark) and not (stored and mark == ",") else ""
    if mark or any(map(numerals.is_number, first)):
        values = numerals.simple_numbers(cells, mark)
    elif numerals.are_words(cells):
        return None
    else:
        values = np.full(len(cells), np.nan)
    column = _Column(values, set(mark), mark == ",", numerals.shared_unit(first))
    is_odd = ~np.isfinite(values)
    if (is_odd | ~is_point).all():
        is_odd[:] = True
    elif is_odd.any():
        is_odd &= initials(cells) > 0
    if is_odd.any():
        _look_closer(column, cells, is_odd, is_point, stored)
        if not is_odd.all() and (column.marks != set(mark) or (column.ambiguity and not mark)):
            column = _Column(values, set(), False, column.unit)  # Now every cell is evidence.
            _look_closer(column, cells, np.ones_like(is_odd), is_point, stored)
    return None if np.isnan(values[0]) and np.isnan(values).all() else column


def _look_closer(
    column: _Column, cells: pd.Series, chosen: NDArray[np.bool_], is_point: NDArray[np.bool_], stored: bool
) -> None:
    """Fill in the values of the chosen cells, and what they show of the column."""
    text = numerals.without_unit((cells if chosen.all() else cells[chosen]).str.strip(), column.unit)
    with_point, with_comma, is_plain = numerals.both_readings(text)
    has_point, has_comma, counts = np.isfinite(with_point), np.isfinite(with_comma), is_point[chosen]
    column.values[chosen] = values = np.select([has_point, has_comma], [with_point, with_comma], np.nan)
    is_numeric = has_point | has_comma
    n_numbers, others = np.count_nonzero(is_point & ~np.isnan(column.values)), ~is_numeric & counts
    if not is_numeric.any() and chosen.all():
        return
    if n_numbers <= others.sum():
        column.is_mostly_text = bool(n_numbers <= (~numerals.missing(text[others])).sum())
    column.is_reformatted |= bool((is_numeric & ~is_plain).any())
    proof = {".": has_point & ~has_comma & counts, ",": has_comma & ~has_point & counts}
    shown = {mark for mark, rows in proof.items() if rows.any()}
    if (
        shown == {","}
        and not column.marks
        and all(map(numerals.is_like_a_list, text[proof[","]].unique()[:50]))
    ):
        column.share_of_lists = proof[","].sum() / is_numeric.sum()
    column.marks |= shown
    if not stored and (rows := np.flatnonzero(has_comma & (with_comma != values))).size:
        other = column.values.copy()
        other[chosen] = np.where(has_comma, with_comma, values)
        column.ambiguity = _Ambiguity(text.iloc[rows], column.values, other)


def _decimal_mark(ambiguity: _Ambiguity, marks_of_column: set[str], marks_of_file: set[str]) -> str | None:
    """The mark that the numbers bear out. The column's own count for more than the rest of the file."""
    if marks_of_column:
        return next(iter(marks_of_column)) if len(marks_of_column) == 1 else None
    signs = ambiguity.signs_of_thousands()
    if signs < 3 and len(marks_of_file) == 1:
        return next(iter(marks_of_file))
    return OTHER_MARK[ambiguity.mark] if signs >= 2 else None


def _usual_mark(ambiguity: _Ambiguity, name: str, separator: str | None) -> str:
    """With no proof, 1.234 is a decimal unless something hints otherwise. The user must settle the rest."""
    all_round = len(ambiguity.text) > 2 and ambiguity.ends_in_zero.all()
    is_suspect = separator == ";" or (separator != "," and (all_round or (ambiguity.bare >= 10).any()))
    if ambiguity.mark == "." and not is_suspect:
        return "."
    row = ambiguity.text.index[0]
    raise ValidationError(
        f"{quoted(ambiguity.text.iloc[0])} in row {row + 1} of {quoted(name)} could have decimals or "
        f"thousands: {ambiguity.readings}. Set the decimal mark to a point or a comma."
    )

"""A file's table as it was read, and the choices that decide how it is read."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from fuzzyviz.errors import ValidationError

# Arrow keeps a column of text in one buffer: a fraction of the memory of as many Python strings.
TEXT = pd.ArrowDtype(pa.string())

WEIGHT_COLUMN = "sample_weight"
"""The name under which fuzzyviz writes the weights of rows, and takes them without being asked."""

RowsByReason = dict[str, NDArray[np.intp]]
"""Rows, counted from 0, under the reason why they are not clustered."""


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for reading a file. What is left as None is worked out from the file."""

    sheet: str | None = None
    separator: str | None = None
    """One character. A space stands for any run of spaces and tabs."""
    decimal: str | None = None
    """The decimal mark of numbers that can be read in two ways, such as 1,234."""
    encoding: str | None = None
    header: bool | None = None
    """Whether the first line that is not skipped holds the column names."""
    skip_lines: int = 0
    quotes: bool | None = None
    """Whether quotation marks enclose cells, or are characters like any other, as in 5" pipe."""
    fill_merged: bool = True
    """Whether a workbook's merged cell gives its value to every row that it spans."""
    use_hidden: bool = True
    """Whether the rows and columns that a workbook hides are used like the others."""

    def __post_init__(self) -> None:
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise ValidationError(f"The separator must be one character, like ';', not {self.separator!r}.")
        if self.decimal not in (None, ".", ","):
            raise ValidationError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.skip_lines < 0:
            raise ValidationError(f"The number of lines to skip must be 0 or more, not {self.skip_lines}.")


class Row(NamedTuple):
    line: int
    """Where the row starts in the file, counted from 1."""
    cells: list[str]


class ParsedRows(NamedTuple):
    """Rows that need no mending, in columns of text."""

    lines: NDArray[np.int32]
    cells: pa.Table
    short: Sequence[int] = ()
    """The lines that were filled up with blank cells."""


@dataclass(frozen=True)
class FileRows:
    """What each file format hands to the reader: all of its rows, titles and comments included."""

    rows: Iterator[Row]
    description: str
    separator: str | None = None
    in_bulk: Callable[[int, int], Iterator[Row | ParsedRows]] | None = None
    """The same rows again, far quicker but in another order, given the table's width and its first line."""
    sheets: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    """Complete once `rows` has run out."""
    names: tuple[str, ...] = ()
    """The column names, in a format that declares them."""
    categorical: frozenset[int] = frozenset()
    """The columns that are declared to be no measurements, even if they hold digits."""
    defaults: dict[int, str] = field(default_factory=dict)
    """Columns that exist only if a row fills them, and what the other rows then hold."""
    stored: Container[int] = ()
    """The columns in which a workbook has stored fractions as numbers. Complete once `rows` has run out."""
    hidden_lines: Iterable[range] = ()
    hidden_columns: Iterable[range] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """Every row below a file's header, each in its place, whether or not it will be clustered."""

    name: str
    cells: pd.DataFrame
    """Every cell as the text that the file has."""
    numbers: dict[str, NDArray[np.float64]]
    """The columns that hold mostly numbers. NaN stands for a cell that holds none."""
    description: tuple[str, ...]
    """How the file was read, in plain sentences."""
    notes: tuple[str, ...] = ()
    """What was odd about the file, and should be said wherever its results are shown."""
    sheets: tuple[str, ...] = ()
    unnamed: frozenset[str] = frozenset()
    """The columns that have no name in the file."""
    reformatted: frozenset[str] = frozenset()
    """The columns whose numbers are not written plainly, such as 1.234,5."""
    doubtful_numbers: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    """Columns that are taken for text, but have some numbers. They are features only on request."""
    set_aside: RowsByReason = field(default_factory=dict)
    """The rows that are taken for no points, such as comments and totals."""
    hidden_columns: frozenset[str] = frozenset()
    """The columns that the workbook hides, if those are not to be used."""

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.cells.columns)

    @property
    def possible_numbers(self) -> dict[str, NDArray[np.float64]]:
        """Every column that can be a feature or the weights, in the file's order."""
        found = self.numbers | self.doubtful_numbers
        return {name: found[name] for name in self.columns if name in found}

    @cached_property
    def is_point(self) -> NDArray[np.bool_]:
        """False for each row that is set aside."""
        return all_but(len(self), self.set_aside.values())

    def present(self, name: str) -> NDArray[np.float64]:
        """A column's numbers, without its gaps and the rows that are set aside."""
        values = self.numbers[name]
        return values[self.is_point & ~np.isnan(values)]

    def __len__(self) -> int:
        return len(self.cells)


def all_but(n_rows: int, exceptions: Iterable[NDArray[np.intp]]) -> NDArray[np.bool_]:
    mask = np.ones(n_rows, bool)
    for rows in exceptions:
        mask[rows] = False
    return mask


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names in order, with a repeated one numbered: x, x_2, x_3."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, copy = name, 1
        while candidate in taken:
            copy += 1
            candidate = f"{name}_{copy}"
        taken[candidate] = None
    return list(taken)

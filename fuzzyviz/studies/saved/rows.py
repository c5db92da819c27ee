"""From new rows, in whatever form, to the numbers that a model's clusters measure."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fuzzyviz.clustering import inputs
from fuzzyviz.clustering.prepared import Prepared
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.scaling import Scaling
from fuzzyviz.data.tables import Table, read_table
from fuzzyviz.data.tables.numerals import missing
from fuzzyviz.defaults import LARGEST_VALUE
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import named, quoted


def raw_values(rows: Any, columns: tuple[str, ...]) -> NDArray[np.float64]:
    """The model's columns, in its order, with NaN for a missing cell."""
    if isinstance(rows, str | Path):
        rows = read_table(rows)
    if isinstance(rows, Table):
        values = np.column_stack(list(model_columns(rows, columns).values()))
        values[~rows.is_point] = np.nan  # Comments and totals.
        return values
    if isinstance(rows, Dataset):
        return rows.values[:, _places(rows.features, columns)]
    if isinstance(rows, pd.DataFrame):
        rows = rows.iloc[:, _places(tuple(map(str, rows.columns)), columns)]
    if isinstance(rows, Prepared):
        raise ValidationError("A saved model prepares rows itself: give it the dataset, not dataset.X.")
    values = inputs.as_rows(rows).astype(np.float64, copy=False)
    if values.shape[1] != len(columns):
        raise ValidationError(
            f"The model takes {named(columns)}, but the rows have {values.shape[1]} columns."
        )
    return values


def model_columns(table: Table, columns: tuple[str, ...]) -> dict[str, NDArray[np.float64]]:
    """The table's numbers for each of the model's columns, under the table's own names."""
    numbers, found = table.possible_numbers, {}
    for name in (table.columns[place] for place in _places(table.columns, columns)):
        cells = table.cells[name]
        if name not in numbers and len(words := cells[table.is_point & ~missing(cells)]):
            raise ValidationError(
                f"{quoted(name)} must hold numbers, but starts with {quoted(words.iloc[0])}."
            )
        found[name] = numbers[name] if name in numbers else np.full(len(table), np.nan)
    return found


def prepared(values: NDArray[np.float64], columns: tuple[str, ...], scaling: Scaling) -> NDArray[np.float64]:
    for j, shift in scaling.shifts.items():
        if (rows := np.flatnonzero(values[:, j] + shift <= 0)).size:
            raise ValidationError(
                f"The model takes a logarithm of {quoted(columns[j])}, which must be above {0 - shift:g}, "
                f"but row {rows[0] + 1} has {values[rows[0], j]:g}. Leave the cell blank if it is missing."
            )
    if (huge := np.argwhere(np.abs(values) > LARGEST_VALUE)).size:
        row, j = huge[0]
        raise ValidationError(
            f"{values[row, j]:g} in row {row + 1} of {quoted(columns[j])} is too large to compute with."
        )
    return scaling.apply(values)


def _places(given: tuple[str, ...], columns: tuple[str, ...]) -> list[int]:
    """Where each of the model's columns stands. Spaces around and within a name do not count."""
    tidy = [" ".join(name.split()) for name in given]
    wanted = [" ".join(name.split()) for name in columns]
    if lacking := [name for name in wanted if name not in tidy]:
        needs = "a column" if len(lacking) == 1 else "columns"
        raise ValidationError(
            f"The model needs {needs} that the table lacks: {named(lacking)}. It has {named(given)}."
        )
    if repeated := [name for name in wanted if tidy.count(name) > 1]:
        raise ValidationError(f"The table has more than one column {quoted(repeated[0])}.")
    return [tidy.index(name) for name in wanted]

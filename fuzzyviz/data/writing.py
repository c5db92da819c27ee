"""Write data and results as standard CSV: UTF-8, commas between cells, decimal points."""

import codecs
import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fuzzyviz.data.bulk import in_one_piece, joined, on_all_cores
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.tables.table import TEXT, WEIGHT_COLUMN, Table, distinct_names
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import cluster_name

CELLS_PER_BLOCK = 500_000
FEWEST_ROWS_PER_BLOCK = 5_000
MEMBERSHIP_DECIMALS = 10

# A spreadsheet runs a cell that starts like a formula, unless it is only a signed number: -2.5, -3 °C.
_FORMULA_START = r"^(?:[\p{Z}\p{Cc}]*[=+@-]|[\t\r])"
_SIGNED_NUMBER = r"^ *(?:-+|[+-][$€£¥]?[0-9.,]+(?:[eE][+-]?[0-9]+)? ?[A-Za-z°%/]{0,6}) *$"
# Cells between commas, of which none needs quotation marks or could be a formula.
_PLAIN_CELL = r'(?:-[0-9.]+(?:[eE][+-]?[0-9]+)?|[^\x00-\x20\x7f-\xff=+@",-][^",\r\n]*)?'
_ALL_PLAIN = f"^{_PLAIN_CELL}(?:,{_PLAIN_CELL})*$"

Column: TypeAlias = pa.Array | NDArray[Any]
"""Text or numbers."""


def results_csv(
    dataset: Dataset, memberships: NDArray[np.float64], table: Table | None = None, **extras: Any
) -> bytes:
    """Each row with its memberships and its cluster, counted from 1.

    With a `table`, these are all of its rows and columns, and a row that was left out has empty results.
    """
    return _joined(results_blocks(dataset, memberships, table, **extras))


def results_blocks(
    dataset: Dataset,
    memberships: NDArray[np.float64],
    table: Table | None = None,
    *,
    cluster_names: Sequence[str] = (),
    scores: Mapping[str, NDArray[np.float64]] | None = None,
) -> Iterator[bytes]:
    """`results_csv` in pieces, for a file too large to hold twice.

    Named clusters add a column, and so does each of `scores`, which have a number for every point.
    """
    if len(memberships) != len(dataset.values):
        raise ValidationError(
            f"There are memberships for {len(memberships)} of {len(dataset.values)} points."
        )
    given = _own_columns(dataset) if table is None else _original_columns(table)
    if table is not None and dataset.moved:
        given = pd.concat([given, _moves(dataset, given.index)], axis=1)
    point_of_row = np.full(len(given), -1)
    point_of_row[slice(None) if table is None else dataset.rows] = np.arange(len(memberships))
    names = [*given.columns, *(f"membership_{i + 1}" for i in range(memberships.shape[1])), "cluster"]
    names += [*["cluster_name"] * bool(cluster_names), *(scores or ())]
    called = _names(cluster_names)

    def with_results(rows: slice) -> list[Column]:
        points = point_of_row[rows]
        shares = np.where(points[:, None] >= 0, memberships[points], np.nan)
        cluster = pa.array(shares.argmax(axis=1), mask=points < 0)
        results = [*shares.round(MEMBERSHIP_DECIMALS).T, pc.add(cluster, 1).cast(pa.string())]
        if cluster_names:
            results.append(called.take(cluster))
        for score in (scores or {}).values():
            results.append(np.where(points >= 0, score[points], np.nan).round(MEMBERSHIP_DECIMALS))
        return _columns(given.iloc[rows]) + results

    yield _header(names, given, cluster_names)
    for rows in _slices(len(given), len(names)):
        yield _lines(with_results(rows))


def clusters_csv(
    dataset: Dataset,
    centers: NDArray[np.float64],
    covariances: NDArray[np.float64],
    priors: NDArray[np.float64],
    cluster_names: Sequence[str] = (),
) -> bytes:
    """One row for each cluster. Takes centres and covariances as fitted, and writes the data's own units.

    Where those cannot be restored, the column's name says what it holds: cov_log10(mass)_length.
    """
    centers = dataset.scaling.restore_points(centers)
    covariances = dataset.scaling.restore_covariances(covariances)
    axes, (j, k) = dataset.scaling.axis_names(dataset.features), np.triu_indices(len(dataset.features))
    names = [
        "cluster",
        "prior",
        *(f"center_{name}" for name in dataset.scaling.point_names(dataset.features)),
    ]
    names += [f"cov_{axes[a]}_{axes[b]}" for a, b in zip(j, k, strict=True)]
    values = np.column_stack([np.arange(1, len(centers) + 1), priors, centers, covariances[:, j, k]])
    # With p² columns and few rows, it is far quicker to go row by row.
    called = _fields(_names(cluster_names))
    lines = (_line(pa.concat_arrays([_fields(row), called[i : i + 1]])) for i, row in enumerate(values))
    return _header(names + ["cluster_name"] * bool(cluster_names), None, cluster_names) + b"".join(lines)


def dataset_csv(dataset: Dataset) -> bytes:
    """The points, labels and weights, with every digit that is needed to read the same numbers back."""
    return _frame_csv(_own_columns(dataset))


def left_out_rows(dataset: Dataset, table: Table) -> pd.DataFrame:
    """Each row of the table that is not clustered: its number from 1, the reason, and its cells."""
    rows = np.concatenate([np.array([], np.intp), *dataset.left_out.values()])
    reasons = np.repeat(
        np.array(list(dataset.left_out), object), [len(each) for each in dataset.left_out.values()]
    )
    frame = table.cells.iloc[rows].set_axis(distinct_names(["row", "reason", *table.columns])[2:], axis=1)
    frame.insert(0, "reason", pd.Series(reasons, frame.index, TEXT))
    frame.insert(0, "row", rows + 1)
    return frame.sort_index().reset_index(drop=True)


def left_out_csv(dataset: Dataset, table: Table) -> bytes:
    return _frame_csv(left_out_rows(dataset, table))


def write_file(path: Path, blocks: Iterable[bytes]) -> None:
    """Write beside `path`, then move into place: whatever goes wrong, no half-written file is left."""
    target = path.resolve()
    draft = target.with_name(f".fuzzyviz-{token_hex(6)}.part")
    try:
        try:
            with draft.open("xb") as stream:
                stream.writelines(blocks)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)  # A private file stays private.
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ValidationError(f"Cannot write {path}: {error.strerror}.") from None


def _frame_csv(frame: pd.DataFrame) -> bytes:
    blocks = (_lines(_columns(frame.iloc[rows])) for rows in _slices(*frame.shape))
    return _header(list(frame.columns), frame) + _joined(blocks)


def _moves(dataset: Dataset, rows: pd.Index) -> pd.Series:
    """Says which rows were fitted at other values than the table's own."""
    moves = pd.Series("", index=rows, dtype=TEXT, name="moved_to")
    for row, feature, value in dataset.moved:
        moves.iloc[row - 1] = f"{moves.iloc[row - 1]}; {dataset.features[feature]} = {value!r}".removeprefix(
            "; "
        )
    return moves


def _own_columns(dataset: Dataset) -> pd.DataFrame:
    *features, label, weight = distinct_names([*dataset.features, "label", WEIGHT_COLUMN])
    frame = pd.DataFrame(dataset.values, columns=features, copy=False)
    if dataset.labels is not None:
        frame[label] = pd.Series(dataset.labels).convert_dtypes().astype("string").fillna("").astype(TEXT)
    if dataset.weights is not None:
        frame[weight] = dataset.weights
    return frame


def _original_columns(table: Table) -> pd.DataFrame:
    """The file's own cells, except that 1.234,5 becomes 1234.5: it would be misread beside the results."""
    cells = table.cells.copy(deep=False)
    for name in table.reformatted:
        cells[name] = pd.array(pc.coalesce(_spelt(table.numbers[name]), pa.array(cells[name])), TEXT)
    return cells


def _slices(n_rows: int, n_columns: int) -> Iterator[slice]:
    step = max(CELLS_PER_BLOCK // n_columns, FEWEST_ROWS_PER_BLOCK)
    return (slice(start, start + step) for start in range(0, n_rows, step))


def _columns(frame: pd.DataFrame) -> list[Column]:
    return [
        in_one_piece(column) if column.dtype == TEXT else column.to_numpy() for _, column in frame.items()
    ]


def _spelt(numbers: NDArray[Any]) -> pa.Array:
    """The shortest spelling that reads back as the same number; null for NaN."""
    return pa.array(numbers, from_pandas=True).cast(pa.string())


def _fields(column: Column) -> pa.Array:
    """The cells as they stand in the file: no text is a formula, and it is quoted where it must be."""
    if isinstance(column, np.ndarray):
        return _spelt(column).fill_null("")
    cells = column.fill_null("")
    together = joined(cells, ",")
    has_no_comma = together[0].as_buffer().to_pybytes().count(b",") == len(cells) - 1
    if has_no_comma and pc.match_substring_regex(together.cast(pa.binary()), _ALL_PLAIN)[0].as_py():
        return cells
    matches = partial(pc.match_substring_regex, cells)
    is_formula = pc.and_not(matches(_FORMULA_START), matches(_SIGNED_NUMBER))
    cells = pc.if_else(is_formula, pc.binary_join_element_wise("'", cells, ""), cells)
    in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(matches(r'[",\r\n]'), in_quotes, cells)


def _names(names: Sequence[str]) -> pa.Array:
    return pa.array([cluster_name(names, i) for i in range(len(names))], pa.string())


def _header(names: Sequence[str], frame: pd.DataFrame | None = None, words: Sequence[str] = ()) -> bytes:
    """`frame` and `words` are the text that will follow it."""
    header = _line(_fields(pa.array(distinct_names(names), pa.string())))
    texts = [] if frame is None else [pa.array(column) for _, column in frame.items() if column.dtype == TEXT]
    is_ascii = header.isascii() and all(word.isascii() for word in words)
    is_ascii = is_ascii and all(pc.all(pc.string_is_ascii(text), min_count=0).as_py() for text in texts)
    return header if is_ascii else codecs.BOM_UTF8 + header  # Without the mark, Excel garbles accents.


def _line(fields: pa.Array, between: str = ",") -> bytes:
    return joined(fields, between)[0].as_buffer().to_pybytes() + b"\r\n"


def _lines(columns: list[Column]) -> bytes:
    return _line(pc.binary_join_element_wise(*on_all_cores(_fields, columns), ","), "\r\n")


def _joined(blocks: Iterable[bytes]) -> bytes:
    whole = io.BytesIO()
    whole.writelines(blocks)
    return whole.getvalue()

"""Read a file into a table, in memory, and say how it was read."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, tee
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa

from fuzzyviz.data.limits import BYTES_PER_MB, MAX_COLUMNS, MAX_FILE_MB, check_limit
from fuzzyviz.data.tables.body import Body, read_body
from fuzzyviz.data.tables.formats.delimited import open_text
from fuzzyviz.data.tables.formats.workbooks import is_workbook, open_workbook
from fuzzyviz.data.tables.layout import Layout, find_layout, first_rows
from fuzzyviz.data.tables.numeric_columns import read_numbers
from fuzzyviz.data.tables.summaries import find_summaries
from fuzzyviz.data.tables.table import FileRows, ReadOptions, Row, Table, all_but, distinct_names
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import named, numbered


def read_table(
    source: bytes | str | Path, name: str | None = None, options: ReadOptions | None = None
) -> Table:
    """Read CSV, TSV, space-separated text, ARFF or a workbook, from a path or from its bytes.

    The content decides the format, not the name. A file that cannot be read raises `ValidationError`.

    >>> read_table(b"size;mass\\n1,5;20\\n2,5;30\\n").numbers["size"]
    array([1.5, 2.5])
    """
    options = options or ReadOptions()
    file = _open(memoryview(source) if isinstance(source, bytes) else _load(Path(source)), options)
    layout, body, description = _find_table(file, options)
    file = replace(file, rows=iter(()), in_bulk=None)  # Lets go of the file's bytes.
    cells, names = _named_columns(body.cells, layout, file.defaults)
    notes, set_aside = [*file.notes, *layout.notes, *body.notes], dict(body.set_aside)

    measured = [name for j, name in names.items() if j not in file.categorical]
    stored = {name for j, name in names.items() if j in file.stored}
    is_point = all_but(len(cells), set_aside.values())
    numbers = read_numbers(cells[measured], is_point, options.decimal, file.separator, stored)
    pa.default_memory_pool().release_unused()  # Arrow would hold on to its scratch space.
    if not file.names:  # A format that declares its columns has no room for totals.
        set_aside["a summary of other rows"] = find_summaries(cells, numbers.values, is_point)

    # Only in a workbook, where every line below the header is a row.
    is_hidden = np.zeros(len(cells), bool)
    for lines in file.hidden_lines:
        is_hidden[max(lines.start - layout.first_line, 0) : max(lines.stop - layout.first_line, 0)] = True
    hidden_rows = np.flatnonzero(is_hidden & all_but(len(cells), set_aside.values()))
    hidden_columns = [name for j, name in names.items() if any(j in span for span in file.hidden_columns)]
    if options.use_hidden:
        notes += _explain_hidden((hidden_rows + 1).tolist(), hidden_columns)
    else:
        set_aside["hidden in the workbook"] = hidden_rows

    return Table(
        name=name or ("table" if isinstance(source, bytes) else Path(source).name),
        cells=cells,
        numbers=numbers.values,
        description=(*description, *numbers.description),
        notes=(*notes, *numbers.notes),
        sheets=file.sheets,
        unnamed=frozenset(name for j, name in names.items() if not layout.names[j].strip()),
        reformatted=frozenset(numbers.reformatted),
        doubtful_numbers=numbers.doubtful,
        set_aside={reason: rows for reason, rows in set_aside.items() if rows.size},
        hidden_columns=frozenset(() if options.use_hidden else hidden_columns),
    )


def _load(path: Path) -> memoryview:
    try:
        check_limit(path.stat().st_size / BYTES_PER_MB, MAX_FILE_MB, "MB", "The file has")
        with path.open("rb") as stream:
            if path.is_file():
                return np.fromfile(stream, np.uint8).data  # NumPy gets its memory sooner than `read` does.
            return memoryview(stream.read(MAX_FILE_MB * BYTES_PER_MB + 1))  # A pipe may never end.
    except OSError as error:
        raise ValidationError(f"Cannot read {path}: {error.strerror}.") from None


def _open(data: memoryview, options: ReadOptions) -> FileRows:
    check_limit(len(data) / BYTES_PER_MB, MAX_FILE_MB, "MB", "The file has")
    return open_workbook(bytes(data), options) if is_workbook(data) else open_text(data, options)


def _find_table(file: FileRows, options: ReadOptions) -> tuple[Layout, Body, list[str]]:
    ahead, again = tee(dropwhile(lambda row: not any(row.cells), file.rows))
    sample = list(first_rows(ahead))
    del ahead  # Or it would keep every row that the other goes on to.
    if not sample:
        raise ValidationError(
            "No rows are left below the skipped lines." if options.skip_lines else "The file is empty."
        )
    check_limit(len(sample[-1].cells), MAX_COLUMNS, "columns")
    description = [file.description]
    if file.names:
        layout = Layout(list(file.names), sample[0].line)
    else:
        layout = find_layout(sample, options.header, file.separator)
        description += _describe(layout, sample)
    if layout.fault:
        raise ValidationError(layout.fault)
    rows = file.in_bulk(len(layout.names), layout.first_line) if file.in_bulk else again
    return layout, read_body(rows, layout, file.separator), description


def _describe(layout: Layout, sample: list[Row]) -> Iterator[str]:
    if layout.header_line is None:
        yield "No header: the columns are numbered."
    else:
        yield f"The column names are on line {layout.header_line}."
    if above := [row.line for row in sample if row.line < (layout.header_line or layout.first_line)]:
        yield f"Skipped above the table: {numbered('line', above)}."


def _named_columns(
    cells: pd.DataFrame, layout: Layout, defaults: dict[int, str]
) -> tuple[pd.DataFrame, dict[int, str]]:
    """The columns that have a name or a value, and the name that each position in the file got."""
    given = [" ".join(normalize("NFC", text).split()) for text in layout.names]
    kept = [j for j, text in enumerate(given) if (text and j not in defaults) or cells[j].ne("").any()]
    for j, default in defaults.items():
        cells[j] = cells[j].replace("", default)
    names = dict(zip(kept, distinct_names(given[j] or f"column_{j + 1}" for j in kept), strict=True))
    return cells[kept].rename(columns=names), names


def _explain_hidden(rows: list[int], columns: list[str]) -> Iterator[str]:
    if rows:
        yield f"Hidden in the workbook, but read like the others: {numbered('row', rows)}."
    if columns:
        yield f"Columns that are hidden in the workbook, but read like the others: {named(columns)}."

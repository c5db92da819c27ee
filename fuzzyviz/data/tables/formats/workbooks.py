"""Rows from one sheet of a workbook: xlsx, xlsb, xls or ods."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from fuzzyviz.data.tables.formats.sheet_choice import choose_sheet
from fuzzyviz.data.tables.formats.surveys import Survey, survey_sheets
from fuzzyviz.data.tables.layout import first_rows, rows_with_numbers
from fuzzyviz.data.tables.table import FileRows, ReadOptions, Row
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import named, quoted

ZIP_START, XLS_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_SAVE_AGAIN = "Open the workbook in a spreadsheet program, and save it again."
BARE_FORMULAS = (
    f"The sheet has formulas whose results were never saved, so their cells are blank. {_SAVE_AGAIN}"
)
ZERO_FORMULAS = f"All formulas of the sheet give 0, as if they had never been calculated. {_SAVE_AGAIN}"
# A locked xlsx is an xls-like container with this stream. A locked xls has a FilePass record after its first.
_LOCKED = re.compile(
    re.escape("EncryptedPackage".encode("utf-16-le"))
    + rb"|\x09\x08\x10\x00\x00\x06\x05\x00.{12}(?:\x86\x00\x00\x00)?\x2f\x00",
    re.DOTALL,
)


def is_workbook(data: bytes | memoryview) -> bool:
    return data[:4] in (ZIP_START, XLS_START)


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets to choose from; none if the file is no workbook that can be opened."""
    with suppress(ValidationError), _damage_explained():
        return tuple(_Workbook(data).surveys)
    return ()


def open_workbook(data: bytes, options: ReadOptions) -> FileRows:
    with _damage_explained():
        workbook = _Workbook(data)
        name = workbook.chosen_sheet(options.sheet)
        sheet, survey = workbook.sheet(name), workbook.surveys[name]
        merged = workbook.merged_cells(name) if options.fill_merged else []
        if survey.has_bare_formulas and not rows_with_numbers(list(first_rows(_rows(sheet, set())))):
            raise ValidationError(BARE_FORMULAS)
    others = [other for other in workbook.surveys if other != name]
    description = f"Sheet {quoted(name)} of a workbook" + (
        f" that also has {named(others)}." if others else "."
    )
    if merged:
        description += " A merged cell counts for each of its rows."
    stored: set[int] = set()
    return FileRows(
        (row for row in _filled_down(_rows(sheet, stored), merged) if row.line > options.skip_lines),
        description,
        sheets=tuple(workbook.surveys),
        notes=[BARE_FORMULAS] * survey.has_bare_formulas + [ZERO_FORMULAS] * survey.has_zero_formulas,
        stored=stored,
        hidden_lines=survey.hidden_rows,
        hidden_columns=[_from_first_value(columns, sheet) for columns in survey.hidden_columns],
    )


@contextmanager
def _damage_explained() -> Iterator[None]:
    """Damage can surface as any error of the zip, XML or Rust code. A Rust panic is not even an Exception."""
    try:
        yield
    except (ValidationError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except PasswordError:
        raise ValidationError("This workbook has a password. Save a copy without one.") from None
    except BaseException:
        raise ValidationError("This file is a damaged workbook, or none. Save it as xlsx or CSV.") from None


class _Workbook:
    def __init__(self, data: bytes) -> None:
        archive = None if data.startswith(XLS_START) else ZipFile(io.BytesIO(data))
        if _is_locked(archive) if archive else _LOCKED.search(data):
            raise PasswordError
        surveys = survey_sheets(archive) if archive else []
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.surveys = {name: Survey() for name in self.book.sheet_names}
        self.surveys.update(zip(self.book.sheet_names, surveys, strict=False))
        self.loaded: CalamineSheet | None = None

    def sheet(self, name: str) -> CalamineSheet:
        if self.loaded is None or self.loaded.name != name:
            self.loaded = self.book.get_sheet_by_name(
                name, load_merged_cells=self.surveys[name].may_have_merges
            )
        return self.loaded

    def chosen_sheet(self, name: str | None) -> str:
        if name is not None and name not in self.surveys:
            raise ValidationError(f"There is no sheet {quoted(name)}, only {named(self.surveys)}.")
        visible = [
            each.name
            for each in self.book.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
        ]
        if name is None:  # A sheet of bare formulas wins a tie, to say why it is blank.
            visible.sort(key=lambda each: not (self.surveys[each].has_bare_formulas and self._is_bare(each)))
        name = name or choose_sheet((each, self._sample(each)) for each in visible)
        if name is None:
            raise ValidationError("This workbook has no visible sheet.")
        return name

    def _sample(self, name: str) -> list[Row]:
        return list(first_rows(_rows(self.sheet(name), set())))

    def _is_bare(self, name: str) -> bool:
        return not rows_with_numbers(self._sample(name))

    def merged_cells(self, name: str) -> list[tuple[range, int]]:
        """The lines and the column of each merged cell that spans several rows."""
        sheet, merged = self.sheet(name), self.surveys[name].merged
        if self.surveys[name].may_have_merges:
            merged = [(range(top + 1, end[0] + 2), left) for (top, left), end in sheet.merged_cell_ranges]
        return [
            (lines, _from_first_value(range(j, j + 1), sheet).start) for lines, j in merged if len(lines) > 1
        ]


def _is_locked(archive: ZipFile) -> bool:
    manifest = "META-INF/manifest.xml"
    if manifest not in archive.namelist():
        return False
    with archive.open(manifest) as stream:
        return b"encryption-data" in stream.read(1_000_000)


def _from_first_value(columns: range, sheet: CalamineSheet) -> range:
    """calamine's rows start at the first column that has a value."""
    offset = sheet.start[1] if sheet.start else 0
    return range(columns.start - offset, columns.stop - offset)


def _rows(sheet: CalamineSheet, stored: set[int]) -> Iterator[Row]:
    """The rows as text. Adds to `stored` each column in which a fraction is a number, not text."""
    if sheet.start is None:
        return
    with _damage_explained():
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for line, values in enumerate(rows, start=1):
            cells = [value if isinstance(value, str) else _text(value) for value in values]
            for j, value in enumerate(values):
                if j not in stored and isinstance(value, float) and value % 1:
                    stored.add(j)
            yield Row(line, cells)


def _filled_down(rows: Iterable[Row], merged: list[tuple[range, int]]) -> Iterator[Row]:
    """Only the top row under a merged cell has its value in the file."""
    starting = defaultdict(list)
    for lines, column in merged:
        starting[lines.start].append((column, lines.stop))
    running: dict[int, tuple[str, int]] = {}
    for row in rows:
        if running and any(row.cells):
            running = {column: each for column, each in running.items() if each[1] > row.line}
            for column, (text, _) in running.items():
                row.cells[column] = row.cells[column] or text
        for column, stop in starting.get(row.line, ()):
            if 0 <= column < len(row.cells):
                running[column] = row.cells[column], stop
        yield row


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")  # A workbook keeps whole numbers as floats too.
    return str(getattr(value, "value", value))  # An error, such as #DIV/0!, has its text in `value`.

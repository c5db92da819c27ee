"""Turn cells into numbers, however they are written: 1234.5, 1,234.5, 1.234,5, (1 234,5) or 12 kg."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from fuzzyviz.data.bulk import bytes_of, in_one_piece, initials, parts_of

Floats = NDArray[np.float64]

MISSING = frozenset(
    {"", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none"}
)

_SPACES = " \u00a0\u202f\u2009"
# The typesetter's minus, and the wide digits of East Asian keyboards.
_TO_ASCII = str.maketrans("−－＋．，０１２３４５６７８９", "--+.,0123456789")
_EXPONENT = "(?:[eE][+-]?[0-9]+)?"
PLAIN_NUMBER = rf"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+){_EXPONENT}"
_THOUSANDS_MARKS = {".": f"[,'’{_SPACES}]", ",": f"[.'’{_SPACES}]"}
_NUMBER_WITH = {
    mark: rf"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{thousands}[0-9]{{3}})+)(?:[{mark}][0-9]+)?"
    rf"|[{mark}][0-9]+){_EXPONENT}"
    for mark, thousands in _THOUSANDS_MARKS.items()
}
_UNIT = re.compile(
    rf"[+−(-]?([$€£¥])[{_SPACES}]?[0-9.,-]+\)?"
    rf"|[+−(-]?[0-9][0-9.,]*(?:[{_SPACES}]?([%$€£¥]|°[CF]?)|[{_SPACES}]([^\W\d_][\w/]{{0,5}}))"
)
_MAYBE_NUMBER = f"[(+＋−－-]?[0-9０-９.,．，'’{_SPACES}]+(?:[eE][+＋−－-]?[0-9０-９]+|[)−－-])?"
_SWAP_MARKS = bytes.maketrans(b".,", b",.")
_ANY_NUMBER = re.compile("|".join([PLAIN_NUMBER, *_NUMBER_WITH.values(), _UNIT.pattern]))


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return _ANY_NUMBER.fullmatch((cell if cell.isascii() else cell.translate(_TO_ASCII)).strip()) is not None


def is_word(cell: str) -> bool:
    return cell.strip().lower() not in MISSING and not is_number(cell)


def missing(cells: pd.Series) -> NDArray[np.bool_]:
    return cells.str.strip().str.lower().isin(MISSING).to_numpy(bool)


def are_whole(values: Floats) -> bool:
    return bool((values == np.round(values)).all())


def rounding_of(cell: str, value: float) -> float:
    """Half a unit in the last place that was written: 0.005 for 16.50 and for 16,50."""
    written = len(re.sub(r"[eE].*|\D", "", cell).lstrip("0"))
    return 0.5 * 10.0 ** (np.floor(np.log10(abs(value))) + 1 - written) if value else 0.0


def shared_unit(first_cells: list[str]) -> str:
    """The unit or currency sign that most of a column's first numbers carry, if there is one."""
    first = [cell for cell in map(str.strip, first_cells) if cell.lower() not in MISSING]
    units = Counter(match[match.lastindex or 0] for cell in first if (match := _UNIT.fullmatch(cell)))
    unit, count = max(units.items(), key=lambda each: each[1], default=("", 0))
    is_name = len(unit) > 2 and unit.istitle()  # As in "12 Main" or "3 May".
    return unit if 2 * count > len(first) and not is_name else ""


def without_unit(text: pd.Series, unit: str) -> pd.Series:
    if unit:  # A word must match whole: in a column of metres, "500 mm" is not 500.
        pattern = f"[{_SPACES}]{unit}$" if unit[0].isalpha() else re.escape(unit)
        return text.str.replace(pattern, "", regex=True).str.strip()
    return text


def proven_mark(cell: str) -> str:
    """The decimal mark of a number like 12.5 or 0,125, which has no other reading and is not a list: 1,2."""
    number = re.fullmatch("[+-]?[0-9]+([.,])[0-9]+", cell)
    if not number or is_like_a_list(cell) or all(re.fullmatch(each, cell) for each in _NUMBER_WITH.values()):
        return ""
    return number[1]


def is_like_a_list(cell: str) -> bool:
    """Two rising digits, as a survey writes a choice of two answers."""
    return len(cell) == 3 and cell[1] == "," and "0" < cell[0] < cell[2]


def simple_numbers(cells: pd.Series, mark: str) -> Floats:
    """The cells that are digits around this decimal mark, or with no mark whole numbers, by Arrow's cast.

    The others are NaN, and so may their neighbours be: `both_readings` is slower, but reads them all.
    """
    values = np.empty(len(cells))
    for rows in parts_of(cells):
        values[rows] = _cast(in_one_piece(cells.iloc[rows]), mark)
    return values


def _cast(texts: pa.Array, mark: str) -> Floats | float:
    codes, starts = bytes_of(texts)
    if mark == ",":
        codes = np.frombuffer(codes.tobytes().translate(_SWAP_MARKS), np.uint8)
    if not codes.size or (not mark and ord(".") in codes):
        return np.nan
    # One NA would make the cast fail, so only the cells that end in a digit are shown to it.
    is_shown = (codes.take(starts[1:] - 1) - ord("0") < 10) & (starts[1:] > starts[:-1])
    buffers = [pa.py_buffer(each) for each in (np.packbits(is_shown, bitorder="little"), starts, codes)]
    try:
        return np.asarray(pa.Array.from_buffers(texts.type, len(texts), buffers).cast(pa.float64()))
    except pa.ArrowInvalid:
        return np.nan


def are_words(cells: pd.Series) -> bool:
    """Whether each cell is blank or begins with an ASCII letter."""
    letters = initials(cells).tobytes().replace(b"\0", b"")
    return not letters or letters.isalpha()


def both_readings(text: pd.Series) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Each cell's value if the decimal mark is a point, and if it is a comma, or NaN; and if it is plain."""
    with_point, with_comma = np.full((2, len(text)), np.nan)
    is_plain = np.zeros(len(text), bool)
    rows = np.flatnonzero(text.str.fullmatch(_MAYBE_NUMBER).to_numpy(bool))
    if rows.size:
        codes, spellings = pd.factorize(text.iloc[rows])
        text = pd.Series(spellings)
        plain = text.str.fullmatch(PLAIN_NUMBER).to_numpy(bool)
        point, comma = np.full((2, len(text)), np.nan)
        point[plain] = _floats(text[plain])
        if not plain.all():
            if (unusual := text.str.contains("[−０-９]")).any():
                text = text.mask(unusual, text[unusual].str.translate(_TO_ASCII))
            # The accountant's minus: (2.5) and 2.5-.
            text = text.str.replace(r"^\(([0-9.,]+)\)$|^([0-9.,]+)-$", r"-\1\2", regex=True)
        for mark, values in ((".", point), (",", comma)):
            if (fits := np.isnan(values) & text.str.fullmatch(_NUMBER_WITH[mark]).to_numpy(bool)).any():
                digits = text[fits].str.replace(_THOUSANDS_MARKS[mark], "", regex=True)
                values[fits] = _floats(digits.str.replace(",", ".", regex=False))
        with_point[rows], with_comma[rows], is_plain[rows] = point[codes], comma[codes], plain[codes]
    return with_point, with_comma, is_plain


def _floats(text: pd.Series) -> Floats:
    # Arrow rounds correctly, so a number that was written in full comes back bit for bit.
    return np.asarray(text.astype("float64[pyarrow]"), np.float64)

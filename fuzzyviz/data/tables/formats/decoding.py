"""UTF-8 from bytes in any encoding."""

import re

import pyarrow as pa
from charset_normalizer import from_bytes

from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import quoted

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
BYTES_SAMPLED = 200_000


def as_utf8(data: memoryview, given: str | None) -> tuple[memoryview, str, list[str]]:
    """The text, the name of its encoding, and any doubt about that."""
    text, encoding = data, given or "utf_8"
    try:
        if given or not _is_utf8(data):
            encoding = given or _encoding_of(bytes(data))
            text = memoryview(str(data, encoding).encode())
    except LookupError:
        raise ValidationError(f"{quoted(encoding)} is not a known encoding. Try utf-8 or cp1250.") from None
    except UnicodeError:
        raise ValidationError(f"The file is not {quoted(encoding)} text. Set another encoding.") from None
    start = bytes(text[:BYTES_SAMPLED])
    if start.count(b"\0") > len(re.findall(rb"\r\n?|\n", start)):
        raise _not_text()
    notes = _show_doubtful_word(data[:BYTES_SAMPLED]) if (given, encoding) == (None, "cp1252") else []
    return text, ENCODINGS.get(encoding, encoding), notes


def _is_utf8(data: memoryview) -> bool:
    """Arrow checks without the copies that decoding makes."""
    ends = pa.array([0, len(data)], pa.int32()).buffers()[1]
    try:
        pa.StringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _encoding_of(data: bytes) -> str:
    # A table is not prose, so no reading is ranked or refused for looking messy: the first that fits wins.
    matches = from_bytes(data, cp_isolation=list(ENCODINGS), threshold=10, preemptive_behaviour=False)
    fitting = {name for match in matches for name in match.could_be_from_charset}
    if not fitting:
        raise _not_text()
    return min(fitting, key=list(ENCODINGS).index)


def _show_doubtful_word(start: memoryview) -> list[str]:
    """Nearly any bytes are valid Windows-1252, and a table has too few words to tell it from its kin."""
    text = str(start, "cp1252")
    if garbled := re.search(r"[À-ÿ]{4,20}", text):  # No Western word has so many accents in a row.
        raise ValidationError(
            f"This file is neither UTF-8 nor Western text: a word comes out as {quoted(garbled[0])}. "
            "Set its encoding, such as cp1251 for Cyrillic or cp1253 for Greek."
        )
    word = re.search(r"\w{0,20}[^\x00-\x7f\xa0](?:\w|[^\x00-\x7f]){0,20}", text)
    return (
        [f"Read as Western text. If {quoted(word[0])} is garbled, set the file's encoding."] if word else []
    )


def _not_text() -> ValidationError:
    return ValidationError(
        "This file is binary, or text in an unusual encoding. Save it as CSV or xlsx, or set its encoding."
    )

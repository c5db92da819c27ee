"""Keep a user's text from being taken for Markdown."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")

# Streamlit looks for links, :emoji: and arrows after the backslashes are gone, so these are cut in two by
# an invisible character instead.
_FOUND_AFTER_PARSING = re.compile(
    r":(?=[\w+-]+[:/]|//)|@(?=\w)|www(?=\.)|(?<!\S)(?:<(?=-)|-(?=[->](?!\S))|[<>~](?==))", re.IGNORECASE
)
_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    """Markdown that shows `text` as it is, on one line."""
    one_line = " ".join(text.split())
    return _PUNCTUATION.sub(r"\\\g<0>", _FOUND_AFTER_PARSING.sub(rf"\g<0>{_WORD_JOINER}", one_line))

"""A visitor's own picture, for a lesson on pixels. Only its shrunk copy is kept, like an upload."""

import streamlit as st

from fuzzyviz.course.pictures.reading import (
    CLUSTERED_PIXELS,
    MAX_MEGAPIXELS,
    MAX_PICTURE_MB,
    PICTURE_SUFFIXES,
    read_pixels,
)
from fuzzyviz.course.sources import picture_source
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import printable, quoted
from fuzzyviz.ui import internals
from fuzzyviz.ui.state.visitor import visitor
from fuzzyviz.ui.text import plain

REFUSAL, FILES = "picture's refusal", "pictures sent"
LONGEST_NAME = 40


@st.dialog("A picture of your own")
def ask_for_picture() -> None:
    key = f"picture_file_{st.session_state.setdefault(FILES, 0)}"
    file = st.file_uploader(
        f"A PNG or JPEG of up to {MAX_PICTURE_MB} MB and {MAX_MEGAPIXELS} million pixels",
        list(PICTURE_SUFFIXES),
        key=key,
        max_upload_size=MAX_PICTURE_MB,
    )
    st.caption(f"It is shrunk to {CLUSTERED_PIXELS:,} pixels. It stays in memory, and only you can see it.")
    if refusal := st.session_state.pop(REFUSAL, None):
        st.error(plain(refusal))
    if file is None:
        return
    st.session_state[FILES] += 1
    internals.forget_uploaded_file(file.file_id)
    try:
        picture = picture_source(printable(file.name)[:LONGEST_NAME], read_pixels(file.getvalue()))
        visitor().uploads.keep_picture(picture)
    except ValidationError as error:
        st.session_state[REFUSAL] = f"{quoted(file.name)} was not used. {error}"
        st.rerun(scope="fragment")
    st.rerun()

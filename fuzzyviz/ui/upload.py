"""The sidebar's upload panel. The file lives in its visitor's session, and nowhere else."""

from dataclasses import replace

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fuzzyviz.data.limits import MAX_FILE_MB
from fuzzyviz.data.phrases import counted, quoted
from fuzzyviz.data.scaling import Scale
from fuzzyviz.ui.text import plain
from fuzzyviz.ui.upload_dialog import open_dialog
from fuzzyviz.ui.upload_state import Choices, Upload, UploadState

__all__ = ["Upload", "upload_panel"]

STATE_KEY = "upload_state"


def upload_panel(scale: Scale) -> Upload | None:
    """Draw the panel, and return the last upload that could be used."""
    state: UploadState = st.session_state.setdefault(STATE_KEY, UploadState())
    state.draft = None  # A run of the whole page closes the dialog.
    key = f"upload_file_{state.n_files}"
    st.file_uploader(
        "Your table: CSV, text, Excel or ARFF",
        key=key,
        on_change=_take_file,
        args=(state, key),
        max_upload_size=MAX_FILE_MB,
        help="Drop a table with a row for each point. It stays in memory, and only you can see it.",
    )
    with st.container(gap="xsmall"):
        if state.arrived:
            with st.spinner("Reading the file…"):
                state.receive(*state.arrived, Choices(scale=scale))
                state.arrived = None
        if state.accepted:
            state.accepted = state.accepted.under(replace(state.accepted.choices, scale=scale))
        upload = state.accepted.upload if state.accepted else None

        if refused := state.refused:
            st.error(plain(f"{quoted(refused.name)} was not used. {refused.problem}"))
            with st.container(horizontal=True, gap="xsmall"):
                if refused.data and st.button(
                    "Reading options", width="stretch", help="Say how the file should be read."
                ):
                    open_dialog(state, refused.under(replace(refused.choices, scale=scale)))
                st.button(
                    "Dismiss", on_click=setattr, args=(state, "refused", None), help="Forget this file."
                )
        if state.accepted and upload:
            st.caption(plain(_summary(upload)))
            if st.button(
                "Preview and columns",
                icon=":material/table:",
                width="stretch",
                help="See how the file was read, and choose its features and label.",
            ):
                open_dialog(state, state.accepted)
    return upload


def _take_file(state: UploadState, key: str) -> None:
    """Move the file out of the widget, which forgets it whenever it is not on the page."""
    file = st.session_state[key]
    if file is None:
        return
    state.arrived = (file.name, file.getvalue())
    state.n_files += 1
    # Streamlit would keep every file of a widget that is gone until the visitor leaves.
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def _summary(upload: Upload) -> str:
    n_rows, n_features = upload.dataset.values.shape
    left_out = f" ({len(upload.table) - n_rows:,} left out)" if n_rows < len(upload.table) else ""
    return f"{upload.table.name}: {counted(n_rows, 'row')}{left_out}, {counted(n_features, 'feature')}"

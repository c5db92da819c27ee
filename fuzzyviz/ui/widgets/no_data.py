"""What a page says in place of a fit when nothing is uploaded or drawn."""

import streamlit as st

from fuzzyviz.ui.state.tab import is_waiting_for_tab
from fuzzyviz.ui.state.visitor import visitor

NOT_YET = {
    "upload": "**No table yet.** Drop a file on the sidebar: a row per point, a column per feature.",
    "drawn": "**Nothing is drawn yet.** The sheet to draw on is on the Explore page.",
}
LOST = {
    "upload": "**The table is not here.** A link cannot hold an upload, and the server forgets it "
    "two minutes after its tab has gone. The settings are kept: upload the file to go on.",
    "drawn": "**The drawing is not here.** A link cannot hold one: it stays in the tab where it was drawn. "
    "The settings are kept: draw on the Explore page, or upload the drawing's CSV file.",
}


def say_why_there_is_no_data() -> None:
    me = visitor()
    if is_waiting_for_tab(me):
        st.caption("Looking for this tab's data…")
    elif me.data_is_lost:
        st.warning(LOST[me.experiment["source"]], icon=":material/warning:")
    else:
        st.info(NOT_YET[me.experiment["source"]], icon=":material/info:")

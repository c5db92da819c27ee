"""The browser's side of a visit: its address and history, and what its tab keeps across a reload."""

from importlib.resources import files
from urllib.parse import urlencode

import streamlit as st

from fuzzyviz.ui import internals
from fuzzyviz.ui.errors import guarded
from fuzzyviz.ui.state.link import from_query, to_query
from fuzzyviz.ui.state.visitor import Visitor, visitor

SCRIPT = (files("fuzzyviz.ui") / "assets" / "tab.js").read_text(encoding="utf-8")
KEY = "tab"


def read_address(me: Visitor) -> None:
    """Take the experiment from the address on a first visit, and when the browser goes back or forward."""
    query = st.query_params.to_dict()
    # On any other run the browser may still be sending the address from before the latest change.
    if me.link_number == 0 or ("v" in query and internals.came_by_history()):
        me.open(from_query(query))
        me.has_chosen = bool(query)


def is_waiting_for_tab(me: Visitor) -> bool:
    """The address names data that the server does not have, but that the tab may have kept."""
    return me.data_is_lost and not me.tab_has_answered


def update_tab(me: Visitor) -> None:
    """A change becomes a new entry of the history. Anything else only corrects the current entry."""
    query, going = to_query(me.experiment), me.next_page
    if me.edited and not going:
        st.query_params.from_dict(query)
    state = {
        "page": me.page,
        "query": urlencode(query),
        "link": me.link_number,
        "goTo": going and f"./{going[0]}?{urlencode(to_query(going[1]))}",
        "visit": me.uploads.token,
        "answered": me.tab_has_answered,
        "waiting": is_waiting_for_tab(me),
        "hasUpload": me.uploads.accepted is not None or me.uploads.picture is not None,
        "drawing": me.drawing.for_tab(),
    }
    component = st.components.v2.component("fuzzyviz_tab", js=SCRIPT, isolate_styles=False)
    component(
        key=KEY, data=state, on_kept_change=guarded(_take_what_was_kept), on_reconnected_change=lambda: None
    )
    me.edited, me.next_page = False, None


def _take_what_was_kept() -> None:
    me, kept = visitor(), st.session_state[KEY].get("kept")
    if kept is None or me.tab_has_answered:
        return
    me.tab_has_answered = True
    me.uploads.take_over(str(kept.get("visit")))
    if kept.get("drawing") and me.drawing.for_tab() is None:
        me.drawing.restore(kept["drawing"])

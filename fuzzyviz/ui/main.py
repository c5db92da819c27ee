"""What runs on every change: read the address, draw the sidebar, then the page."""

from functools import partial
from importlib.resources import files

import streamlit as st

from fuzzyviz import defaults
from fuzzyviz.clustering import compile_kernels
from fuzzyviz.ui.controls.data import data_controls
from fuzzyviz.ui.controls.fit import fit_controls, m_control
from fuzzyviz.ui.errors import errors_shown
from fuzzyviz.ui.live.turns import TURNS
from fuzzyviz.ui.pages import PAGES
from fuzzyviz.ui.pages.page import Page
from fuzzyviz.ui.state.chosen_data import ChosenData, chosen_data
from fuzzyviz.ui.state.tab import read_address, update_tab
from fuzzyviz.ui.state.visitor import Visitor, visitor
from fuzzyviz.ui.text import plain
from fuzzyviz.ui.widgets.no_data import say_why_there_is_no_data
from fuzzyviz.ui.widgets.recommendation import open_at_recommended_c, say_recommended_c

# Past this many rows, the results of a page are not kept once the visitor has left it.
LARGE_DATA = 50_000
STYLE, WORDMARK, LOGO = (
    (files("fuzzyviz.ui") / "assets" / name).read_text(encoding="utf-8")
    for name in ("style.css", "wordmark.svg", "logo.svg")
)


def main() -> None:
    me = visitor()
    read_address(me)
    st.set_page_config(page_icon=LOGO, layout="wide", initial_sidebar_state=310)
    st.html(f"<style>{STYLE}</style>")
    st.logo(WORDMARK, size="medium")
    entries = [
        st.Page(partial(_visit, me, page), title=page.title, url_path=page.path, default=page is PAGES[0])
        for page in PAGES
    ]
    with TURNS.drawing_a_page():
        st.navigation(entries, position="top").run()


def _visit(me: Visitor, page: Page) -> None:
    if not me.has_chosen and page.title != me.page:
        me.open_on(page.opening())
    if page.has_sidebar:
        with st.sidebar, st.container(), errors_shown():
            data_controls()
    tab, messages = st.container(key="tab_holder"), st.container()
    m_bar = st.container(key="m_bar")
    m_twin_place = m_bar.empty() if page.has_m_bar else None
    data = None
    with messages, errors_shown():
        data = chosen_data(me)
        me.suit(data.dataset if data else None)
        if data:
            open_at_recommended_c(data.dataset)
        data = data and data.edited(me.experiment)
    if data and len(data.dataset.values) > LARGE_DATA and page.title != me.page:
        me.results.clear()
    me.page, me.stage = page.title, me.stage if page.title == me.page else None
    with tab:
        update_tab(me)
    m_place = me.this_runs_m = None
    if page.has_sidebar:
        with st.sidebar, errors_shown():
            m_place = fit_controls(page.stand_ins, page.runs(), data.dataset if data else None, m_twin_place)

    with messages, errors_shown():
        for notice in me.notices:
            st.warning(plain(notice), icon=":material/warning:")
        me.notices.clear()
        _compile_once()
        if data and page.has_sidebar and not page.speaks_of_c:
            say_recommended_c(data.as_given)  # Moving a point by hand should not wait for a new count.
    with errors_shown():
        _draw(page, data)
    if me.experiment["m"] is None and (m := me.this_runs_m or defaults.M) != me.fitted_m:
        me.fitted_m = m  # Only the fit could tell, so the slider is drawn once more.
        if m_place:
            m_control(m_place, m_twin_place)


def _draw(page: Page, data: ChosenData | None) -> None:
    if data and len(data.dataset.values):
        page.draw(data)
    elif page.draw_without_data:
        page.draw_without_data()
    elif data or visitor().experiment["source"] == "upload":  # Otherwise an error has said why.
        say_why_there_is_no_data()


@st.cache_resource(
    max_entries=1, show_spinner="Compiling the algorithms for this machine. This happens only once…"
)
def _compile_once() -> None:
    compile_kernels(defaults.METHOD)  # The others are compiled when they are first chosen.

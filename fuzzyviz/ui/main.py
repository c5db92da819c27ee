"""What runs on every change: read the link, draw the sidebar, then the page."""

from collections.abc import Callable
from importlib.resources import files

import streamlit as st

from fuzzyviz.errors import ValidationError
from fuzzyviz.ui import state
from fuzzyviz.ui.data_controls import data_controls
from fuzzyviz.ui.fields import defaults
from fuzzyviz.ui.fit_controls import fit_controls
from fuzzyviz.ui.link import to_query
from fuzzyviz.ui.pages import clusters, compare, explore, lessons, starts
from fuzzyviz.ui.runs import compile_all
from fuzzyviz.ui.sources import Source, current_source, strokes
from fuzzyviz.ui.text import plain

PAGES: dict[str, Callable[[Source], None]] = {
    "Explore": explore.page,
    "Compare": compare.page,
    "Starts": starts.page,
    "Clusters": clusters.page,
    "Lessons": lessons.page,
}
SIDEBAR_STAND_INS = {"Compare": {"method": compare.sidebar}, "Starts": {"init": starts.sidebar}}
# Past this many rows, the results of a page are not kept once the visitor has left it.
LARGE_DATA = 50_000
STYLE = (files("fuzzyviz.ui") / "style.css").read_text(encoding="utf-8")
WORDMARK = (files("fuzzyviz.ui") / "wordmark.svg").read_text(encoding="utf-8")
LOGO = (files("fuzzyviz.ui") / "logo.svg").read_text(encoding="utf-8")


def main() -> None:
    st.set_page_config(page_icon=LOGO, layout="wide", initial_sidebar_state=310)
    st.html(f"<style>{STYLE}</style>")
    st.logo(WORDMARK, size="medium")
    pages = {
        title: st.Page(_show_page(title), title=title, url_path=title.lower(), default=title == "Explore")
        for title in PAGES
    }
    st.session_state["pages"] = pages
    chosen = st.navigation(list(pages.values()), position="top")
    state.read_link()
    _leave_missing_data()

    has_sidebar = chosen.title != "Lessons"
    if has_sidebar:
        with st.sidebar:
            data_controls()
    if _began_to_draw() and has_sidebar and chosen.title != "Explore":
        st.switch_page(pages["Explore"], query_params=to_query(state.experiment()))
    dataset = current_source().dataset
    state.fit_to_data(dataset)
    if len(dataset.values) > LARGE_DATA and chosen.title != st.session_state.get("last_page"):
        state.forget_results()
    st.session_state["last_page"] = chosen.title
    if has_sidebar:
        with st.sidebar:
            fit_controls(SIDEBAR_STAND_INS.get(chosen.title, {}))
    state.write_link()
    with st.container():
        for notice in st.session_state.pop("notices", []):
            st.warning(plain(notice), icon=":material/warning:")
        _compile_once()
    chosen.run()


def _show_page(title: str) -> Callable[[], None]:
    def show() -> None:
        try:
            PAGES[title](st.session_state["last_source"])
        except ValidationError as error:
            st.error(plain(str(error)))

    return show


@st.cache_resource(
    max_entries=1, show_spinner="Compiling the algorithms for this machine. This happens only once…"
)
def _compile_once() -> None:
    compile_all()


def _began_to_draw() -> bool:
    """The visitor has just chosen Draw, with nothing drawn yet: only Explore has a sheet to draw on."""
    before = st.session_state.get("last_source")
    return (
        state.experiment()["source"] == "drawn"
        and not strokes()
        and bool(before and len(before.dataset.values))
    )


def _leave_missing_data() -> None:
    """A link can name uploaded or drawn data, but cannot bring it."""
    now = state.experiment()
    present = {"upload": st.session_state.get("chosen_upload"), "drawn": strokes()}
    if (
        st.session_state.get("from_link")
        and not present.get(now["source"], True)
        and "last_source" not in st.session_state
    ):
        state.notify(
            "This link was made with uploaded or drawn data, which a link cannot hold. "
            "Its settings are loaded: upload the data's CSV file, and check its columns. "
            "A preset stands in until then."
        )
        st.session_state["awaiting_upload"] = {
            name: now[name] for name in (*state.TIED_TO_DATA, *state.TIED_TO_COLUMNS)
        }
        if (now["source"], now["scale"]) == ("drawn", "auto"):
            now["scale"] = "none"  # As the drawing was fitted.
        now.update(defaults(*st.session_state["awaiting_upload"]), source="upload")

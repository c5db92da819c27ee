"""The sections that are mostly tables: of rows, of another column, and of stability."""

from hashlib import sha256

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from fuzzyviz import defaults
from fuzzyviz.figures.results.map import MOST_RINGS
from fuzzyviz.phrases import counted
from fuzzyviz.studies.results import tables
from fuzzyviz.studies.results.crosstab import closest_columns, cross_table, unfitted_columns
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.studies.results.sentences import stability_sentence
from fuzzyviz.ui.controls.tied import change, tied
from fuzzyviz.ui.errors import guarded
from fuzzyviz.ui.results.counts import SHADING_CAPTION, counts_html
from fuzzyviz.ui.results.frames import MOST_ROWS, show_frame
from fuzzyviz.ui.results.plots import show_map
from fuzzyviz.ui.results.summary import color_key
from fuzzyviz.ui.state.findings import check_stability
from fuzzyviz.ui.state.visitor import visitor
from fuzzyviz.ui.text import plain
from fuzzyviz.ui.widgets.fitting import progress_bar

MOST_FEATURES = 30


def row_list(found: Findings) -> None:
    kinds, kind = tables.row_kinds(found), visitor().experiment["rows"]
    kind = kind if kind in kinds else kinds[0]
    left, right = st.columns([3, 2])
    with left:
        with st.container(horizontal=True, gap="xsmall"):
            tied(
                st.selectbox,
                "Which rows",
                "rows",
                options=kinds,
                shown=kind,
                format_func=tables.ROW_KINDS.__getitem__,
                label_visibility="collapsed",
                width=190,
                help="Which rows are listed, and in which order.",
            )
            sought = st.text_input(
                "Search",
                key="row search",
                type="search",
                placeholder="Search rows",
                label_visibility="collapsed",
                help="Looks through all the rows of this list, by name, ID, row number or cluster.",
            )
        points = tables.rows_of_kind(found, kind)
        if sought.strip():
            points = tables.matching_rows(found, points, sought)
        if len(points):
            _row_table(found, points[:MOST_ROWS])
        else:
            st.info("No row of this list matches the search." if sought.strip() else "There is no such row.")
        hint = "Click a row to see it in the plot, or a heading to sort." * bool(len(points))
        more = f"These are the first {MOST_ROWS:,} of {len(points):,}." * (len(points) > MOST_ROWS)
        st.caption(f"{tables.CAPTIONS[kind]} {more} {hint}")
    with right:
        color_key(found)
        show_map(found, aspect=1.1)


def _row_table(found: Findings, points: NDArray[np.intp]) -> None:
    # Streamlit keeps a selection by its place in the table, so other rows need another table.
    key = f"rows {sha256(found.dataset.rows[points].tobytes()).hexdigest()[:12]}"

    def pick() -> None:
        cells = st.session_state[key].selection.cells
        visitor().change(row=int(found.dataset.rows[points[cells[0][0]]]) + 1 if cells else 0)

    frame = tables.row_table(found, points, found.profiles.ranking[:MOST_FEATURES])
    show_frame(
        frame, "The rows", rows_in_view=11, key=key, on_select=guarded(pick), selection_mode="single-cell"
    )


def crossing(found: Findings) -> None:
    if not (columns := unfitted_columns(found.dataset, found.table)):
        st.info("Every column of this data was fitted, so there is none to compare the clusters with.")
        return
    closest = visitor().remember(
        "closest columns", (found.model, found.table), lambda: closest_columns(found)
    )
    columns = list(dict.fromkeys([*(each.column for each in closest), *columns]))
    column = st.selectbox(
        "A column that was not fitted",
        columns,
        key=f"crossed {hash(frozenset(columns))}",
        width=320,
        help="Those that the clusters follow most closely come first. Varied numbers are cut into quarters.",
    )
    crossed = cross_table(found, column)
    st.markdown(plain(crossed.sentence))
    st.html(counts_html(found, crossed))
    st.caption(SHADING_CAPTION)


def stability(found: Findings) -> None:
    if found.stability is None:
        st.markdown(
            "A membership of 0.99 says how well a row suits this fit, not whether other rows would have "
            f"given the same fit. To find out, refit on {defaults.RESAMPLES} resamples of the rows."
        )
        if st.button("Check stability", type="primary", help="Any other change cancels it."):
            with progress_bar(f"Refitting {defaults.RESAMPLES} times…") as report:
                check_stability(found, report)
            st.rerun()
        return
    unstable = tables.rows_of_kind(found, "unstable")
    st.markdown(plain(stability_sentence(found)))
    left, right = st.columns([3, 2])
    with left:
        show_frame(tables.stability_table(found), "The stability of each cluster", bars=["Mean overlap"])
        st.caption(tables.CAPTIONS["stability"])
        if len(unstable):
            st.button(
                f"List the {counted(len(unstable), 'unstable row')}",
                on_click=change(section="rows", rows="unstable"),
                help="Goes to Rows.",
            )
    with right:
        which = f"{MOST_RINGS} least stable" if len(unstable) > MOST_RINGS else "unstable"
        color_key(found)
        show_map(found, unstable, 1.1, f"Red rings: the {which} rows." * bool(len(unstable)))

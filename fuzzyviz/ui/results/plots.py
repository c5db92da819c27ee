"""The sections that are mostly pictures: the overview, and the features."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from fuzzyviz.figures.results import features
from fuzzyviz.figures.results.map import cluster_map
from fuzzyviz.figures.results.series import series_caption, series_plot
from fuzzyviz.studies.results import tables
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.studies.results.profiles import series_positions
from fuzzyviz.ui.controls.tied import tied
from fuzzyviz.ui.controls.view import view_of
from fuzzyviz.ui.results.frames import show_frame
from fuzzyviz.ui.results.summary import portraits
from fuzzyviz.ui.state.visitor import visitor
from fuzzyviz.ui.text import plain
from fuzzyviz.ui.widgets.charts import chart, grid

HEIGHT = 340
BOXES_AT_FIRST, MOST_BOXES = 6, 24
DETAILS = {
    "means": "Means and spreads",
    "boxes": "Distributions",
    "lines": "Rows as lines",
    "centers": "Fitted centres",
}


def overview(found: Findings) -> None:
    with st.container(horizontal=True, key="overview"):
        with st.container(key="portraits", gap="xsmall"):
            portraits(found)
            if series_positions(found.dataset.features) is not None:
                _lines(found)
        with st.container(key="map", gap="xsmall"):
            show_map(found)
        with st.container(key="profiles", gap="xsmall"):
            about = "Each cluster's mean in the main features"
            chart(features.profile_plot(found), "profiles", HEIGHT, about)
            st.caption(features.profile_caption(found))


def show_map(
    found: Findings, ringed: NDArray[np.intp] | None = None, aspect: float = 1.7, note: str = ""
) -> None:
    def pick(point: dict[str, Any]) -> None:
        if details := point.get("customdata"):
            visitor().change(row=int(details[found.c]))

    view = replace(view_of(visitor().experiment, found.dataset, aspect), names=found.names)
    # Rings mean one thing at a time.
    view = replace(view, size=0.9, point=view.point if ringed is None else None)
    figure, caption = cluster_map(found, view, ringed, with_key=False)
    chart(figure, "map", HEIGHT, "The rows, coloured by cluster", pick if ringed is None else None)
    note = note or _picked(found, view.point)
    if caption or note:
        st.caption(plain(f"{note} {caption}"))


def _picked(found: Findings, point: int | None) -> str:
    if point is None:
        return ""
    dataset, cluster = found.dataset, found.assigned[point]
    name = "" if dataset.row_names is None else f" ({dataset.row_names.iloc[point]})"
    place = f"{found.cluster_names[cluster]}, with membership {found.memberships[point, cluster]:.2f}"
    return f"Ringed: row {dataset.rows[point] + 1:,}{name}, in {place}."


def feature_details(found: Findings) -> None:
    is_wide = len(found.dataset.features) > 1
    detail = visitor().experiment["detail"]
    detail = "means" if detail == "lines" and not is_wide else detail
    tied(
        st.radio,
        "Show",
        "detail",
        options=[each for each in DETAILS if is_wide or each != "lines"],
        shown=detail,
        format_func=DETAILS.__getitem__,
        horizontal=True,
        label_visibility="collapsed",
        help="Ways to look at the features.",
    )
    if detail == "boxes":
        _boxes(found)
    elif detail == "lines":
        _lines(found)
    else:
        frame = tables.feature_table(found, detail == "centers")
        feature, separation, *clusters = frame.columns
        order = feature, *clusters, separation  # So that a phone shows the clusters without scrolling.
        show_frame(frame, "The features", bars=[separation], rows_in_view=13, column_order=order)
        st.caption(tables.CAPTIONS[detail])


def _boxes(found: Findings) -> None:
    names, ranking = found.dataset.features, found.profiles.ranking.tolist()
    shown, plots = ranking, st.container()
    st.caption(features.DISTRIBUTION_CAPTION)
    if len(names) > BOXES_AT_FIRST:
        shown = st.multiselect(
            "Features, from the one that separates best",
            ranking,
            ranking[:BOXES_AT_FIRST],
            names.__getitem__,
            key=f"boxes {hash((names, tuple(ranking)))}",
            max_selections=MOST_BOXES,
            help="Each gets a plot of its distribution in every cluster.",
        )
    with plots:
        for place, (cell, feature) in enumerate(zip(grid(len(shown), 3), shown, strict=True)):
            with cell:
                figure, height = (
                    features.distribution_plot(found, feature),
                    features.distribution_height(found),
                )
                chart(figure, f"box_{place}", height, "A feature's distribution in each cluster")


def _lines(found: Findings) -> None:
    for cluster, cell in enumerate(grid(found.c, 2 if found.c in (2, 4) else 3)):
        with cell:
            chart(series_plot(found, cluster), f"lines_{cluster}", 220, "A cluster's rows, as lines")
    st.caption(series_caption(found))

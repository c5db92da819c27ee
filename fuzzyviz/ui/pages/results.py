"""Results: what the clusters are, and how sure that is."""

from contextlib import nullcontext

import streamlit as st

from fuzzyviz.studies.fit import fit
from fuzzyviz.ui.controls.tied import tied
from fuzzyviz.ui.controls.view import plane_and_color_controls, view_of
from fuzzyviz.ui.live.staging import in_their_colors
from fuzzyviz.ui.pages.page import Page
from fuzzyviz.ui.results import plots, rows
from fuzzyviz.ui.results.naming import naming
from fuzzyviz.ui.results.new_rows import new_rows
from fuzzyviz.ui.results.summary import headline
from fuzzyviz.ui.state.chosen_data import ChosenData
from fuzzyviz.ui.state.findings import findings_of
from fuzzyviz.ui.state.visitor import checkpoint, visitor
from fuzzyviz.ui.widgets.downloads import results_downloads
from fuzzyviz.ui.widgets.fitting import busy
from fuzzyviz.ui.widgets.heading import heading
from fuzzyviz.ui.widgets.recommendation import of_upload
from fuzzyviz.ui.widgets.safeguards import safeguards_line

SECTIONS = {
    "overview": ("Overview", plots.overview),
    "features": ("Features", plots.feature_details),
    "rows": ("Rows", rows.row_list),
    "crosstab": ("Cross-table", rows.crossing),
    "stability": ("Stability", rows.stability),
    "new": ("New rows", new_rows),
}


def page(data: ChosenData) -> None:
    me, dataset = visitor(), data.dataset
    tools, tell_safeguards = heading(dataset), safeguards_line(dataset, [me.settings])
    stage, count = st.container(key="results", gap="xsmall"), of_upload(dataset)
    with busy(f"Fitting {len(dataset.values):,} points…"):
        result = me.remember(
            "fit",
            (dataset.fingerprint, me.settings),
            lambda: fit(dataset, me.settings, checkpoint).numbered_steadily(),
        )
        (result,) = in_their_colors([result], "numbers")
        found = findings_of(result, data.table, count)
    tell_safeguards([result])
    with tools:
        naming(found)
        if len(dataset.features) > 2 or dataset.labels is not None:
            with (
                st.popover("View", icon=":material/visibility:", help="The plot's axes and colours."),
                st.container(width=320),
            ):
                plane_and_color_controls(dataset)
        results_downloads(found, view_of(me.experiment, dataset))
    # The check of stability has a bar of its own.
    with (
        nullcontext() if me.experiment["section"] == "stability" else busy("Describing the clusters…"),
        stage,
    ):
        headline(found)
        tied(
            st.segmented_control,
            "Section",
            "section",
            format_func=lambda section: SECTIONS[section][0],
            required=True,
            label_visibility="collapsed",
            width="stretch",
            help="What is shown below.",
        )
        with st.container(gap="xsmall", key=f"section {me.experiment['section']}"):
            SECTIONS[me.experiment["section"]][1](found)


PAGE = Page("Results", page, speaks_of_c=True)

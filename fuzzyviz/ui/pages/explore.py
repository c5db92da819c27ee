"""Explore: one fit, half-step by half-step."""

import streamlit as st

from fuzzyviz.errors import ValidationError
from fuzzyviz.player.show import build_show, still_show
from fuzzyviz.studies.settings import METHOD_NAMES
from fuzzyviz.ui import state
from fuzzyviz.ui.component import add_strokes, pick_into, player, restart_from_drag
from fuzzyviz.ui.downloads import downloads
from fuzzyviz.ui.heading import heading
from fuzzyviz.ui.runs import fitted, show_diagnoses
from fuzzyviz.ui.sources import Source
from fuzzyviz.ui.text import plain
from fuzzyviz.ui.view_controls import view_controls, view_of


def page(source: Source) -> None:
    dataset, settings = source.dataset, state.settings()
    view = view_of(state.experiment(), dataset)
    drawing = state.experiment()["source"] == "drawn" and st.session_state.get("pen", True)
    tools = heading(dataset)
    refusal, stage = st.container(), st.container()

    try:
        run = fitted(dataset, settings)
    except ValidationError as error:
        if not drawing:
            refusal.error(plain(str(error)))
        words = "Click for a point, or drag to spray some." if drawing else "Change a setting or the data."
        with stage:
            show = still_show(dataset, view, "Nothing to cluster yet", words)
            player(show, **({"draw": add_strokes} if drawing else {}))
        return

    show = build_show([run], view, [METHOD_NAMES[settings.method]])
    click = {"draw": add_strokes} if drawing else {"pick": pick_into("row")}
    with stage:
        player(show, drag=restart_from_drag(run, view), **click)
    with tools:
        if run.diagnoses:
            st.badge("Check this fit: see below", icon=":material/warning:", color="orange")
        view_controls(dataset)
        downloads(source, show, run)
    show_diagnoses(run)

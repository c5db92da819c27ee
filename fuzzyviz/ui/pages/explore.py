"""Explore: one fit, half-step by half-step."""

from dataclasses import replace
from functools import partial

import streamlit as st

from fuzzyviz.errors import ValidationError
from fuzzyviz.player.show import build_show, still_show
from fuzzyviz.ui.controls.view import view_controls, view_of
from fuzzyviz.ui.live.stage import Plan
from fuzzyviz.ui.live.staging import staged
from fuzzyviz.ui.pages.page import Page
from fuzzyviz.ui.state.chosen_data import ChosenData, chosen_data
from fuzzyviz.ui.state.fields import Experiment, preset_fields
from fuzzyviz.ui.state.findings import names_of
from fuzzyviz.ui.state.tab import is_waiting_for_tab
from fuzzyviz.ui.state.visitor import visitor
from fuzzyviz.ui.text import plain
from fuzzyviz.ui.widgets.downloads import downloads
from fuzzyviz.ui.widgets.fitting import fitted, show_diagnoses
from fuzzyviz.ui.widgets.heading import heading
from fuzzyviz.ui.widgets.no_data import say_why_there_is_no_data
from fuzzyviz.ui.widgets.player import add_strokes, pick_into, player
from fuzzyviz.ui.widgets.safeguards import safeguards_line

PLAN = Plan("numbers")
OPENING_PRESET = "triangle"


def page(data: ChosenData) -> None:
    me, dataset = visitor(), data.dataset
    view = view_of(me.experiment, dataset)
    drawing = me.experiment["source"] == "drawn" and me.drawing.pen
    tools = heading(dataset)
    with tools:
        verdict = st.container(width="content")
        if len(dataset.values):
            view_controls(dataset, [me.settings])
    tell_safeguards = safeguards_line(dataset, [me.settings])
    refusal, stage = st.container(), st.container()
    if me.data_is_lost:
        with refusal:
            say_why_there_is_no_data()

    try:
        run = fitted(dataset, me.settings)
    except ValidationError as error:
        if not (drawing and len(dataset.values) < me.settings.c):
            refusal.error(plain(str(error)))
        words = "Click for a point, or drag to spray some." if drawing else "Change a setting or the data."
        with stage:
            show = still_show(dataset, view, "Nothing to cluster yet", words)
            player(show, draw=add_strokes if drawing else None)
        return

    tell_safeguards([run])
    view = replace(view, names=names_of(run))
    show = staged(PLAN, data, [run], view, partial(build_show, titles=[me.settings.record.name]))
    if not me.has_chosen and me.experiment["preset"] == OPENING_PRESET:
        show["introduce"] = True
        verdict.badge("Try it: drag a point, or the m slider", icon=":material/touch_app:", color="violet")
    pick, draw = (None, add_strokes) if drawing else (pick_into("row"), None)
    with stage:
        player(show, pick, draw)
    if run.diagnoses:
        verdict.badge("Check this fit: see below", icon=":material/warning:", color="orange")
    with tools:
        downloads(data, show, run)
    show_diagnoses(run)


def empty_sheet() -> None:
    me = visitor()
    if (data := chosen_data(me)) and not is_waiting_for_tab(me):
        page(data)
    else:
        say_why_there_is_no_data()


def opening() -> Experiment:
    """Only at the start of a visit. From another page, the data comes along."""
    return preset_fields(OPENING_PRESET) if visitor().page is None else {}


PAGE = Page("Explore", page, draw_without_data=empty_sheet, has_m_bar=True, opening=opening)

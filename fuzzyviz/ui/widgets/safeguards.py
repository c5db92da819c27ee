"""One line above the plot: the switch for the safeguards, and what they did."""

from collections.abc import Callable, Sequence

import streamlit as st

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.studies.fit import Fit, m_of
from fuzzyviz.studies.settings import Settings
from fuzzyviz.ui.controls.fit import safeguards_switch
from fuzzyviz.ui.state.visitor import visitor
from fuzzyviz.ui.text import plain


def safeguards_line(dataset: Dataset, runs: Sequence[Settings]) -> Callable[[Sequence[Fit]], None]:
    """Draws the switch. Call the result with the fits, once there are any, to finish the line."""
    # Always there, or the player below would be made anew when the line comes or goes.
    line, place = st.container(), None
    if not dataset.textbook or any(each.is_safeguarded(dataset) for each in runs):
        with line.container(horizontal=True, vertical_alignment="center", wrap=False, key="safeguards_line"):
            if not dataset.textbook:
                safeguards_switch(dataset, runs)
            place = st.container()

    def finish(fits: Sequence[Fit]) -> None:
        visitor().this_runs_m = m_of(fits)
        if place:
            place.caption(plain(what_acted(fits)))

    return finish


def what_acted(fits: Sequence[Fit]) -> str:
    by_methods: dict[str, list[str]] = {}
    for sentence in dict.fromkeys(sentence for each in fits for sentence in each.model.safeguards_):
        labels = [each.settings.record.label for each in fits if sentence in each.model.safeguards_]
        by_methods.setdefault(", ".join(dict.fromkeys(labels)), []).append(sentence)
    if by_methods:
        return " ".join(f"{who}: " * (len(fits) > 1) + " ".join(what) for who, what in by_methods.items())
    if any(each.is_safeguarded for each in fits):
        return "None was needed: the search found a start for the published algorithm."
    if any(each.settings.allows_safeguards for each in fits):
        return "Off: this is the published algorithm."
    return "This method, start or ridge always runs as published."

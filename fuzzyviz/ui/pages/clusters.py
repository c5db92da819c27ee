"""Clusters: sweep c to choose it, and sweep m to see what it does."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fuzzyviz.clustering import CHOICE_SAMPLE, INDICES, ClusterChoice
from fuzzyviz.clustering.quality.validity import NO_CORE
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.figures.sweeps import cross_section_figure, index_figure, score_figure
from fuzzyviz.figures.thumbnail import thumbnails
from fuzzyviz.phrases import listed
from fuzzyviz.player.show import build_show
from fuzzyviz.studies.choice import sweep_c
from fuzzyviz.studies.fuzzifier import SWEEP_SAMPLE, sweep_m
from fuzzyviz.studies.run import Run
from fuzzyviz.ui.controls.tied import change, tied
from fuzzyviz.ui.controls.view import view_controls, view_of
from fuzzyviz.ui.errors import errors_shown
from fuzzyviz.ui.pages.page import Page
from fuzzyviz.ui.state.chosen_data import ChosenData
from fuzzyviz.ui.state.visitor import checkpoint, visitor
from fuzzyviz.ui.text import plain
from fuzzyviz.ui.widgets.charts import card, chart, grid
from fuzzyviz.ui.widgets.downloads import downloads
from fuzzyviz.ui.widgets.fitting import busy, fitted, show_diagnoses
from fuzzyviz.ui.widgets.heading import heading
from fuzzyviz.ui.widgets.player import pick_into, player
from fuzzyviz.ui.widgets.recommendation import recommendation
from fuzzyviz.ui.widgets.safeguards import safeguards_line

ABOUT_THE_SCORE = (
    "Between two real groups lies a valley, where points are sparser. Each of the c − 1 borders that link "
    "the clusters scores up to +1 for a valley, and down to −1 for cutting through a cloud. "
    "The score judges the data, so it is the same for every method."
)
FAULTS = {
    "pile-up": "centres in one place",
    "empty": "an empty cluster",
    "tiny": "a tiny cluster",
    "collapsed": "a collapsed cluster",
}


def page(data: ChosenData) -> None:
    dataset, settings = data.dataset, visitor().settings
    with (tools := heading(dataset)):
        if settings.record.has_m:
            tied(
                st.segmented_control,
                "Sweep",
                "sweep",
                format_func={"c": "How many clusters?", "m": "How fuzzy?"}.__getitem__,
                required=True,
                label_visibility="collapsed",
                help="Sweep the number of clusters c, or the fuzzifier m.",
            )
        view_controls(dataset, [settings])

    tell_safeguards = safeguards_line(dataset, [settings])
    run = fitted(dataset, settings)
    tell_safeguards([run])
    choice = None
    with st.container(gap="xsmall"), errors_shown():
        if visitor().experiment["sweep"] == "c" or not settings.record.has_m:
            choice = _sweep_c(dataset)
        else:
            _sweep_m(run)
    title = f"{settings.record.label} with c = {settings.c}" + f", m = {run.m:.3g}" * settings.record.has_m
    show = build_show([run], view_of(visitor().experiment, dataset), [title]) | {"reveal": visitor().cues}
    player(show, pick=pick_into("row"))
    show_diagnoses(run)
    if choice:
        with st.container(gap="xsmall"):
            _indices(choice)
    with tools:
        downloads(data, show, run)


def _sweep_c(dataset: Dataset) -> ClusterChoice:
    now, count = visitor().experiment, recommendation(dataset)
    with st.container(horizontal=True, gap="medium", key="count"):
        with st.container(gap="xsmall", key="count_words"):
            st.subheader(count.headline.rstrip("."), anchor=False)
            st.markdown(plain(count.reasons))
            st.caption(ABOUT_THE_SCORE)
            with st.container(horizontal=True, vertical_alignment="bottom"):
                about = "The search goes on beyond this c for as long as the best is among the last three."
                tied(st.number_input, "Try at least up to", "max_c", width=190, help=about)
                if count.best not in (1, now["c"]):
                    st.button(
                        f"Use c = {count.best}",
                        type="primary",
                        on_click=change(c=count.best),
                        help="Set the sidebar's c to the recommended number.",
                    )
        with st.container(key="count_plot"):
            about = "The valley score against the number of clusters"
            chart(score_figure(count, now["c"]), "score", 340, about, _show_clicked)

    settings = replace(visitor().settings, c=2, centers=None)
    with busy(f"Fitting for c = 2 to {max(count.scores)}…"):
        choice = visitor().remember(
            "sweep c",
            (dataset.fingerprint, settings, now["max_c"]),
            lambda: sweep_c(dataset, settings, count, checkpoint),
        )
    _partitions(dataset, choice)
    return choice


def _partitions(dataset: Dataset, choice: ClusterChoice) -> None:
    now = visitor().experiment
    figures = thumbnails(dataset, choice.clusters, view_of(now, dataset, aspect=1.05))
    for column, c, figure in zip(grid(len(figures), 7), choice.candidates, figures, strict=True):
        with column:
            label = f"**c = {c} ★**" if c == choice.best else f"c = {c}"
            fault = f"ruled out: {FAULTS[choice.faults[c]]}" if c in choice.faults else ""
            card(figure, str(c), label, partial(_show, c), fault, c == now["c"] and not now["centers"])
    sampled = f" to a sample of {CHOICE_SAMPLE:,} rows" * (choice.rows > CHOICE_SAMPLE)
    placed = ", but that run starts from the centres that you placed" if now["centers"] else ""
    st.caption(
        f"The fits of {visitor().settings.record.label}{sampled}."
        " Click one, or its point on a curve, to play it. "
        f"The player below has c = {now['c']}"
        f"{', the shaded band in the plots' * (now['c'] in choice.scores)}{placed}."
        + " A fit that is ruled out has no say in the second opinion; the valley score does not rest on it."
        * bool(choice.faults)
    )


def _indices(choice: ClusterChoice) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="second_opinion"):
        st.markdown(f"**A second opinion.** {_second_opinion(choice)}", width="stretch")
        with st.popover("What the indices measure", help="A sentence on each."):
            st.markdown("\n".join(f"- **{index.name}.** {plain(index.about)}" for index in INDICES.values()))
    with st.container(horizontal=True, key="indices"):
        for key in sorted(INDICES, key=lambda key: key not in choice.deciding):
            index = INDICES[key]
            better = "↑ higher" if index.higher_is_better else "↓ lower"
            pick = f"★ picks {choice.picks[key]}" if key in choice.picks else "no pick"
            with st.container(gap=None):
                st.markdown(f"**{index.name}**  \n{better} is better · {pick}")
                figure = index_figure(choice, key, visitor().experiment["c"])
                chart(figure, f"index_{key}", 150, f"{index.name} against c: {pick}", _show_clicked)


def _second_opinion(choice: ClusterChoice) -> str:
    picks = sorted(set(choice.picks.values()))
    if not picks:
        words = "No classical index tells these fits apart."
    elif len(picks) == 1:
        words = f"Every classical index that has a pick picks {picks[0]}."
    else:
        words = f"The classical indices disagree, and pick {listed([str(c) for c in picks])}."
    if choice.best == 1:
        words += " They start at c = 2, so none can say that there are no groups."
    if len(choice.picks) < len(INDICES):
        words += " An index has no pick if it is flat, or its best value is tied."
    if 0 in choice.indices["pd"]:
        words += f" {NO_CORE}"
    if choice.ruled_out:
        words += " Their lines break where a fit is ruled out."
    return words


def _show_clicked(point: dict[str, Any]) -> None:
    if point["x"] > 1:  # One cluster has nothing to play.
        _show(int(point["x"]))


def _show(c: int) -> None:
    visitor().change(c=c, centers=None)  # The sweep's fits make their own starts.
    visitor().cues += 1


def _sweep_m(run: Run) -> None:
    now = visitor().experiment
    with busy("Fitting for each m…"):
        fits = visitor().remember(
            "sweep m", (run.dataset.fingerprint, run.settings), lambda: sweep_m(run, checkpoint)
        )
    figure, side = st.columns([2, 1], gap="medium")
    with side:
        with st.container(horizontal=True):
            for name, label in (("from_cluster", "From centre"), ("to_cluster", "To centre")):
                tied(
                    st.selectbox,
                    label,
                    name,
                    options=range(1, run.c + 1),
                    help="As numbered in the plot below.",
                )
        rows = [
            {
                "m": f"{m:g}",
                "Mean strongest membership": f"{fit.strongest:.2f}",
                "ARI": None if fit.ari is None else f"{fit.ari:z.2f}",
            }
            for m, fit in fits.items()
        ]
        st.table(pd.DataFrame(rows).dropna(axis=1), border="horizontal", hide_index=True)
    with figure:
        if now["from_cluster"] == now["to_cluster"]:
            st.info("Choose two different centres to draw a line between.")
        else:
            section = cross_section_figure(fits, run.m, now["from_cluster"] - 1, now["to_cluster"] - 1)
            chart(section, "section", 360, "Membership along the line between two centres, for several m")
    sampled = f" on a sample of {SWEEP_SAMPLE:,} rows" if len(run.dataset.values) > SWEEP_SAMPLE else ""
    st.caption(
        f"Each curve is a fit of its own{sampled}; the thick one has the sidebar's m. "
        "Near m = 1 the border is a cliff, and as m grows it becomes a slope."
    )


PAGE = Page("Clusters", page, speaks_of_c=True)

"""Starts: many seeds of each start, the optima that they reach, and a replay of any one."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fuzzyviz.data.limits import check_clusters, check_repeated_covariances
from fuzzyviz.figures.outcomes import outcomes_figure, plotted_value
from fuzzyviz.figures.thumbnail import thumbnails
from fuzzyviz.figures.view import View
from fuzzyviz.phrases import counted
from fuzzyviz.player.messages import Show
from fuzzyviz.player.show import build_show
from fuzzyviz.studies.settings import Settings
from fuzzyviz.studies.starts import Outcome, StartStudy, starts_of, study_starts
from fuzzyviz.studies.verdict import verdict
from fuzzyviz.ui.controls.tied import change, tied
from fuzzyviz.ui.controls.view import view_controls, view_of
from fuzzyviz.ui.pages.page import Page
from fuzzyviz.ui.state.chosen_data import ChosenData
from fuzzyviz.ui.state.fields import FIT_FIELDS, defaults, preset_fields
from fuzzyviz.ui.state.visitor import visitor
from fuzzyviz.ui.widgets.charts import card, chart, grid
from fuzzyviz.ui.widgets.downloads import downloads
from fuzzyviz.ui.widgets.fitting import fitted, progress_bar, show_diagnoses
from fuzzyviz.ui.widgets.heading import heading
from fuzzyviz.ui.widgets.player import pick_into, player

OPTIMA_PER_PAGE = 3
STORIES = {"four-in-a-row": "Where the FCM start wins", "two-strips": "Where it loses"}


def sidebar() -> None:
    tied(st.slider, "Seeds for each start", "seeds", step=5, help="Consecutive seeds, from the one below.")


def page(data: ChosenData) -> None:
    dataset, now = data.dataset, visitor().experiment
    with (tools := heading(dataset)):
        for preset, label in STORIES.items():
            story = _story(preset)
            st.button(
                label,
                type="primary" if story.items() <= now.items() else "secondary",
                on_click=change(**story),
                help=f"Load GG on {preset.replace('-', ' ')}.",
            )
        view_controls(dataset, [visitor().settings])

    check_clusters(now["c"], len(dataset.values))
    settings = replace(visitor().settings, init="random", centers=None)
    if settings.record.learns_shape:
        check_repeated_covariances(now["c"], len(dataset.features))
    with progress_bar(f"Fitting {now['seeds'] * len(starts_of(settings)):,} times…") as on_progress:
        key = dataset.fingerprint, settings, now["seeds"]
        study = visitor().remember(
            "starts", key, lambda: study_starts(dataset, settings, now["seeds"], on_progress)
        )

    said = visitor().remember("verdict", study, lambda: verdict(study))
    if len(study.dataset.values) < len(dataset.values):
        said += f" Every run fits the same sample of {len(study.dataset.values):,} rows."
    if visitor().settings.is_safeguarded(dataset):
        said += " These named starts run the published method, without the other pages' safeguards."
    st.markdown(said)
    view, chosen = view_of(now, study.dataset), _chosen(study, settings)
    with st.container(horizontal=True):
        with st.container(key="study", gap="xsmall"):
            chart(
                outcomes_figure(study, chosen),
                "outcomes",
                215,
                "Every run's outcome, in a row for each start",
                lambda point: _replay(study.outcomes[point["customdata"]]),
            )
            _optima(study, chosen, view)
        with st.container(key="replay"):
            show = _player(study, chosen, view)
    with tools:
        downloads(data, show)


def _story(preset: str) -> dict[str, Any]:
    return defaults(*FIT_FIELDS, "scale") | preset_fields(preset)


def _optima(study: StartStudy, playing: Settings, view: View) -> None:
    """The best optimum, then the most frequent ones."""
    best, *others = study.optima
    ranked = [best, *sorted(others, key=len, reverse=True)]
    summary = f"**{len(ranked)} optima**: the best, then by count." if others else "**One optimum.**"
    with st.container(horizontal=True, vertical_alignment="center", gap=None, key="optima"):
        st.markdown(f"{summary}  \nClick one, or a dot, to replay it.", width="stretch")
        pages = -(-len(ranked) // OPTIMA_PER_PAGE)
        page = st.pagination(pages, max_visible_pages=1, key=f"optima_{id(study)}") if pages > 1 else 1
    shown = ranked[(page - 1) * OPTIMA_PER_PAGE : page * OPTIMA_PER_PAGE]

    def pictures() -> list[dict[str, Any]]:
        return thumbnails(study.dataset, [study.clusters_of(each[0]) for each in shown], view)

    figures = visitor().remember("optima", (study, view.axes, page), pictures)
    for place, column in enumerate(grid(len(shown), OPTIMA_PER_PAGE)):
        optimum, first = shown[place], shown[place][0]
        score = (
            f"ARI {first.ari:z.2f}"
            if first.ari is not None
            else f"{first.settings.record.objective.name} {plotted_value(first):.5g}"
        )
        starts = Counter(outcome.settings.init for outcome in optimum)
        caption = ", ".join(
            f"{start}\N{NO-BREAK SPACE}{starts[start]}" for start in study.starts if starts[start]
        )
        caption = re.sub(r"(?<=-)|(?=\+)", "\N{WORD JOINER}", caption)  # No break within "k-means++".
        with column:
            label = f"**{counted(len(optimum), 'run')}**  \n{score}"
            card(
                figures[place],
                str(place),
                label,
                partial(_replay, first),
                caption + ("" if first.sound else " (a cluster has failed)"),
                any(outcome.settings == playing for outcome in optimum),
            )
    if pages > 1:
        st.caption(f"Page {page} of {pages}", text_alignment="right")


def _replay(outcome: Outcome) -> None:
    visitor().change(replay_init=outcome.settings.init, replay_seed=outcome.settings.seed)
    visitor().cues += 1


def _chosen(study: StartStudy, settings: Settings) -> Settings:
    """The run to replay. At first it is the best, from the classic start if that got there."""
    now, best = visitor().experiment, [outcome.settings for outcome in study.optima[0]]
    if now["replay_init"] in study.starts:
        return replace(settings, init=now["replay_init"], seed=now["replay_seed"])
    return next((each for each in best if each.init == "fcm"), best[0])


def _player(study: StartStudy, chosen: Settings, view: View) -> Show:
    now = visitor().experiment
    replay = fitted(study.dataset, chosen, "replay")
    title = f"{chosen.record.label} from {chosen.start}, seed {chosen.seed}"
    if not 0 <= chosen.seed - now["seed"] < now["seeds"]:  # Only a link can ask for this.
        title += " (not one of the runs above)"
    show = build_show([replay], view, [title]) | {"cue": visitor().cues}
    player(show, pick=pick_into("row"))
    show_diagnoses(replay)
    return show


PAGE = Page("Starts", page, stand_ins={"init": sidebar}, opening=partial(_story, "four-in-a-row"))

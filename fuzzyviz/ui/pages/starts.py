"""Starts: many seeds of each start, the optima that they reach, and a replay of any one."""

from collections import Counter
from dataclasses import replace

import streamlit as st

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.figures.outcomes import outcomes_figure, plotted_value, thumbnail
from fuzzyviz.figures.progress import objective_name
from fuzzyviz.figures.view import View
from fuzzyviz.player.show import build_show
from fuzzyviz.studies.run import run
from fuzzyviz.studies.settings import Settings
from fuzzyviz.studies.starts import STUDIED_STARTS, Outcome, StartStudy, study_starts
from fuzzyviz.ui import state
from fuzzyviz.ui.charts import chart
from fuzzyviz.ui.component import pick_into, player
from fuzzyviz.ui.fields import FIT_FIELDS, defaults, preset_fields
from fuzzyviz.ui.heading import heading
from fuzzyviz.ui.runs import check_size, fitted, progress_bar, show_diagnoses
from fuzzyviz.ui.sources import Source
from fuzzyviz.ui.state import bound
from fuzzyviz.ui.view_controls import view_controls, view_of

SHOWN_OPTIMA = 5
STORIES = {"four-in-a-row": "Where the FCM start wins", "two-strips": "Where it loses"}


def sidebar() -> None:
    st.slider("Seeds for each start", **bound("seeds"), step=5, help="Consecutive seeds, from the one below.")


def page(source: Source) -> None:
    dataset, now = source.dataset, state.experiment()
    with heading(dataset):
        for preset, label in STORIES.items():
            story = defaults(*FIT_FIELDS, "scale") | preset_fields(preset)
            st.button(
                label, on_click=state.change, kwargs=story, help=f"Load GG on {preset.replace('-', ' ')}."
            )
        view_controls(dataset)

    check_size(dataset, now["c"])
    settings = replace(state.settings(), init="random", centers=None)
    with progress_bar(f"Fitting {now['seeds'] * len(STUDIED_STARTS):,} times…") as on_progress:
        key = dataset.fingerprint, settings, now["seeds"]
        study = state.remember(
            "starts", key, lambda: study_starts(dataset, settings, now["seeds"], on_progress)
        )

    st.markdown(_verdict(study, dataset))
    chart(
        outcomes_figure(study),
        "outcomes",
        290,
        "Every run's outcome, in a row for each start",
        lambda point: _replay(study.outcomes[point["customdata"]]),
    )
    view = view_of(now, study.dataset)
    _optima(study, view)
    _player(study, settings, view)


def _verdict(study: StartStudy, dataset: Dataset) -> str:
    rates, bar, method = (
        study.success_rates(),
        study.ari_to_succeed,
        study.outcomes[0].settings.method.upper(),
    )
    goal = "reaches the best optimum seen" if bar is None else f"finds the true groups (ARI ≥ {bar:.2f})"
    low, high = min(rates.values()), max(rates.values())

    def starts_with(rate: float) -> str:
        return " or ".join(f"**{start}**" for start in rates if rates[start] == rate)

    if high == 0:
        verdict = f"{method} never {goal}, whatever the start: the method or c does not suit this data."
    elif low == high:
        verdict = f"{method} {goal} in {high:.0%} of runs, whatever the start."
    else:
        verdict = f"{method} {goal} in {high:.0%} of runs from {starts_with(high)}, and in {low:.0%} from {starts_with(low)}."
    sampled = len(study.dataset.values) < len(dataset.values)
    return verdict + (
        f" Every run fits the same sample of {len(study.dataset.values):,} rows." if sampled else ""
    )


def _optima(study: StartStudy, view: View) -> None:
    """The best optimum, then the most frequent ones."""
    best, *others = study.optima
    shown = [best, *sorted(others, key=len, reverse=True)][:SHOWN_OPTIMA]
    count = len(study.optima)
    summary = (
        f"**{count} distinct optima.** The best comes first, then the most frequent."
        if others
        else "**One optimum.**"
    )
    st.markdown(f"{summary} Click one, or any dot above, to replay that run.")

    def pictures() -> list[dict[str, object]]:
        return [thumbnail(run(study.dataset, each[0].settings).numbered_steadily(), view) for each in shown]

    figures = state.remember("optima", (study, view.axes), pictures)
    for place, (column, optimum) in enumerate(
        zip(st.columns(SHOWN_OPTIMA, gap="xsmall"), shown, strict=False)
    ):
        first = optimum[0]
        measure = "ARI" if first.ari is not None else objective_name(first.settings.method)
        starts = Counter(outcome.settings.init for outcome in optimum)
        with column.container(border=True, key=f"optimum_{place}", gap=None):
            chart(figures[place], f"thumbnail_{place}", 120, f"The clusters of optimum {place + 1}")
            st.button(
                f"**{len(optimum)} of {len(study.outcomes):,}** · {measure} {plotted_value(first):z.{2 if first.ari is not None else 1}f}",
                key=f"replay_{place}",
                type="tertiary",
                on_click=_replay,
                args=(first,),
            )
            st.caption(", ".join(f"{start} {starts[start]}" for start in STUDIED_STARTS if starts[start]))


def _replay(outcome: Outcome) -> None:
    state.change(replay_init=outcome.settings.init, replay_seed=outcome.settings.seed)
    st.session_state["replays"] = st.session_state.get("replays", 0) + 1


def _player(study: StartStudy, settings: Settings, view: View) -> None:
    now = state.experiment()
    chosen = study.optima[0][0].settings
    if now["replay_init"]:
        chosen = replace(settings, init=now["replay_init"], seed=now["replay_seed"])
    replay = fitted(study.dataset, chosen, "replay")
    title = f"{chosen.method.upper()} from {chosen.start}, seed {chosen.seed}"
    show = build_show([replay], view, [title]) | {"cue": st.session_state.get("replays", 0)}
    player(show, "player", pick=pick_into("row"))
    show_diagnoses(replay)

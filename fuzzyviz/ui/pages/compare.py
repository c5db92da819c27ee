"""Compare: two or three runs of the same data on one timeline."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fuzzyviz.clustering import INDICES, METHODS, SILHOUETTE_SAMPLE
from fuzzyviz.clustering.quality.validity import NO_CORE
from fuzzyviz.figures.view import View
from fuzzyviz.player.messages import Show
from fuzzyviz.player.show import build_show
from fuzzyviz.studies.comparison import Comparison
from fuzzyviz.studies.run import Run, run
from fuzzyviz.studies.settings import Settings
from fuzzyviz.ui.controls.fit import METHOD_HELP
from fuzzyviz.ui.controls.tied import change, tied
from fuzzyviz.ui.controls.view import view_controls, view_of
from fuzzyviz.ui.live.stage import Plan
from fuzzyviz.ui.live.staging import in_their_colors, staged
from fuzzyviz.ui.pages.page import Page
from fuzzyviz.ui.state.chosen_data import ChosenData
from fuzzyviz.ui.state.experiment import record
from fuzzyviz.ui.state.fields import PANELS, Experiment, defaults, preset_fields
from fuzzyviz.ui.state.visitor import checkpoint, visitor
from fuzzyviz.ui.text import plain
from fuzzyviz.ui.widgets.downloads import downloads
from fuzzyviz.ui.widgets.fitting import busy, show_diagnoses
from fuzzyviz.ui.widgets.heading import heading
from fuzzyviz.ui.widgets.player import player
from fuzzyviz.ui.widgets.safeguards import safeguards_line

THREE_METHODS = defaults(
    "panels", *(f"{panel}_{name}" for panel in PANELS for name in ("method", "init", "m", "safeguards"))
)
FUZZIFIERS = [twentieths / 20 for twentieths in range(21, 101)]
MARKS = {"none": "none", "disputed": "on which the panels disagree", "wrong": "that miss their true label"}


def _two(a: dict[str, Any], b: dict[str, Any]) -> dict[str, Any]:
    fields = {f"{panel}_{name}": value for panel, run in (("a", a), ("b", b)) for name, value in run.items()}
    return THREE_METHODS | {"panels": 2} | fields


MATCH_UPS = {
    "FCM, GK and GG": THREE_METHODS,
    "GG from FCM against GG from random": _two(
        {"method": "gg", "init": "fcm"}, {"method": "gg", "init": "random"}
    ),
    "FCM: m = 1.2 against m = 4": _two({"method": "fcm", "m": 1.2}, {"method": "fcm", "m": 4.0}),
    "k-means against FCM": _two({"method": "kmeans"}, {"method": "fcm"}),
    "GG against EM": _two({"method": "gg", "m": 2.0}, {"method": "em"}),
    "Textbook against safeguarded": _two(
        {"method": "gg", "init": "auto", "safeguards": "off"},
        {"method": "gg", "init": "auto", "safeguards": "on"},
    ),
}


def sidebar() -> None:
    """Takes the place of the choice of method."""
    with st.container(horizontal=True, gap="xxsmall", key="match_ups"):
        for label, fields in MATCH_UPS.items():
            # On most presets the safeguards have nothing to do, so their match-up brings its own.
            needs_scene = fields["a_safeguards"] == "off" and visitor().experiment["source"] != "upload"
            scene = preset_fields("coin-flip") | {"plane": "features"} if needs_scene else {}
            st.button(
                label,
                type="primary" if fields.items() <= visitor().experiment.items() else "secondary",
                on_click=change(**fields | scene),
                help="Or set each under Panels.",
            )


def runs() -> tuple[Settings, ...]:
    return _runs_of(visitor().experiment)


def _runs_of(now: Experiment) -> tuple[Settings, ...]:
    return tuple(_panel_settings(now, panel) for panel in PANELS[: now["panels"]])


PLAN = Plan("compare_numbers", _runs_of)


def page(data: ChosenData) -> None:
    dataset, now = data.dataset, visitor().experiment
    panels = PANELS[: now["panels"]]
    tools = heading(dataset)
    with tools:
        _panel_controls(panels)
        with st.popover(
            "Highlight", icon=":material/adjust:", help="Ring the points that tell the panels apart."
        ):
            about = "Judged by each point's strongest cluster at the end of the run."
            tied(st.radio, "Ring the points", "mark", format_func=MARKS.__getitem__, help=about)
        view_controls(dataset, runs(), with_arithmetic=False)
    tell_safeguards = safeguards_line(dataset, runs())
    stage = st.container(key="comparison")
    with busy(f"Fitting {len(dataset.values):,} points {len(panels)} times…"):
        settings = runs()
        comparison = visitor().remember(
            "comparison",
            (dataset.fingerprint, settings),
            lambda: Comparison.of([run(dataset, each, checkpoint) for each in settings]),
        )

    tell_safeguards(comparison.runs)
    shown = in_their_colors(comparison.runs, PLAN.numbers)
    show = staged(PLAN, data, shown, view_of({**now, "row": 0}, dataset), partial(_show, mark=now["mark"]))
    with stage:
        player(show)
    with tools:
        downloads(data, show)
    _results(comparison, shown)


def _show(results: Sequence[Run], view: View, mark: str) -> Show:
    comparison, marked = Comparison(tuple(results)), None
    if mark != "none":
        marked = [comparison.disputed] * len(results) if mark == "disputed" else comparison.wrong
    show = build_show(results, view, comparison.names, marked, f"points {MARKS[mark]} at the end")
    if marked:
        show["footnote"] = f"Red rings: the points {MARKS[mark]} at the end. {show['footnote']}"
    return show


def _panel_settings(now: Experiment, panel: str) -> Settings:
    own = {"method": now[f"{panel}_method"], "m": now[f"{panel}_m"] or now["m"]}
    if (start := now[f"{panel}_init"]) != "shared":
        own |= {"init": start, "centers": None}
    if (safeguards := now[f"{panel}_safeguards"]) != "shared":
        own["safeguards"] = safeguards
    return record(Settings, {**now, **own})


def _panel_controls(panels: str) -> None:
    with st.popover("Panels", icon=":material/view_column:", help="Each panel's method, start and m."):
        tied(
            st.segmented_control, "Panels", "panels", required=True, help="How many runs stand side by side."
        )
        with st.container(horizontal=True, width=200 * len(panels)):
            for place, panel in enumerate(panels, start=1):
                with st.container(gap="xsmall"):
                    _one_panel(place, panel)


def _one_panel(place: int, panel: str) -> None:
    now = visitor().experiment
    settings = _panel_settings(now, panel)
    tied(
        st.selectbox,
        f"Method of panel {place}",
        f"{panel}_method",
        format_func=lambda key: METHODS[key].label,
        help=METHOD_HELP,
    )
    tied(
        st.selectbox,
        f"Start of panel {place}",
        f"{panel}_init",
        options=["shared", *settings.record.starts],
        shown="shared" if now[f"{panel}_init"] == "shared" else settings.init,
        format_func=lambda start: "as in the sidebar" if start == "shared" else start,
        help="How this panel's run begins.",
    )
    if settings.allows_safeguards:
        tied(
            st.selectbox,
            f"Safeguards of panel {place}",
            f"{panel}_safeguards",
            format_func=lambda choice: "as on the page" if choice == "shared" else choice,
            help="Off runs the method as published.",
        )
    if settings.record.has_m:
        own_m = now[f"{panel}_m"] or 0  # Streamlit takes None for "nothing is selected".
        tied(
            st.selectbox,
            f"m of panel {place}",
            f"{panel}_m",
            options=sorted({0, *FUZZIFIERS, own_m}),
            shown=own_m,
            on_change=lambda m: visitor().change(**{f"{panel}_m": m or None}),
            format_func=lambda m: f"{m:.10g}" if m else "as in the sidebar",
            help="The fuzzifier of this panel's run.",
        )


def _results(comparison: Comparison, shown: Sequence[Run]) -> None:
    st.markdown(plain(comparison.story()))
    if visitor().experiment["mark"] == "wrong" and comparison.wrong is None:
        st.info("This data has no true labels, so no point can be called wrong.")

    table = pd.DataFrame(
        [_row(comparison, place) for place in range(len(comparison.runs))], index=comparison.names
    )
    st.table(table.dropna(axis=1, how="all").T, border="horizontal")
    sampled = len(comparison.disputed) > SILHOUETTE_SAMPLE
    st.caption(
        "↑ higher is better, ↓ lower. The partition and entropy indices reward crispness as such, so they "
        "favour k-means, GG and a small m. The methods' own objectives measure different things, and are "
        "not compared."
        + (f" The silhouette is taken on a sample of {SILHOUETTE_SAMPLE:,} points." if sampled else "")
        + f" {NO_CORE}" * any(run.indices["pd"] == 0 for run in comparison.runs)
    )
    for name, result in zip(comparison.names, shown, strict=True):
        show_diagnoses(result, f"{name}: ")


def _row(comparison: Comparison, place: int) -> dict[str, Any]:
    run, wrong = comparison.runs[place], comparison.wrong
    return {
        "ARI against the true labels\N{NO-BREAK SPACE}↑": None if run.ari is None else f"{run.ari:z.3f}",
        "Wrong points ↓": None if wrong is None else f"{wrong[place].sum():,}",
        "Iterations": f"{run.trace.n_iter}{'' if run.trace.converged else ' (the cap)'}",
        "Time, with the start": f"{run.seconds * 1000:,.1f}\N{NO-BREAK SPACE}ms",
    } | {
        f"{INDICES[name].name}\N{NO-BREAK SPACE}{'↑' if INDICES[name].higher_is_better else '↓'}": format(
            value, ",.3f" if 0.01 <= abs(value) < 1e5 else ".3g"
        )
        for name, value in run.indices.items()
    }


PAGE = Page("Compare", page, has_m_bar=True, stand_ins={"method": sidebar}, runs=runs)

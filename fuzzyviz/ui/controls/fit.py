"""The settings of a fit, as the sidebar's widgets."""

from collections.abc import Callable, Mapping, Sequence
from secrets import randbelow
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fuzzyviz.clustering import METHODS, Method
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.scaling import SPREAD_RATIO_LIMIT
from fuzzyviz.defaults import INIT, STARTS, WARM_STARTS
from fuzzyviz.studies.settings import Settings
from fuzzyviz.ui.controls.tied import change, tied
from fuzzyviz.ui.errors import guarded
from fuzzyviz.ui.state.visitor import visitor

SCALES = {
    "auto": "Automatic",
    "none": "None",
    "standard": "Standard (z-scores)",
    "minmax": "Min-max (0 to 1)",
    "log": "Logarithms of skewed columns",
    "rows": "Standardise each row",
    "if-uneven": f"Standard if {SPREAD_RATIO_LIMIT}× uneven",
}
MORE = "more"
METHOD_HELP = "\n\n".join(
    f"**{method.label}**{f', {method.name}' * (method.name != method.label)}: {method.about}"
    for method in METHODS.values()
)
START_HELP = (
    "**random**: random memberships.\n\n**k-means++**: centres spread over the data.\n\n"
    "**fcm**, **gk**: a warm-up with that method first.\n\n**auto**: the best of several starts."
)

# Field: widget, label, and the widget's other arguments.
CONTROLS: dict[str, tuple[Any, str, dict[str, Any]]] = {
    "method": (
        st.segmented_control,
        "Method",
        {
            "format_func": lambda key: "More…" if key == MORE else METHODS[key].label,
            "required": True,
            "width": "stretch",
            "help": METHOD_HELP,
        },
    ),
    "c": (
        st.slider,
        "Clusters c",
        {"help": "How many clusters to look for. The Clusters page helps to choose."},
    ),
    "m": (
        st.slider,
        "Fuzzifier m",
        {
            "step": 0.05,
            "help": "Near 1, each point has one cluster; the larger m, the more evenly it is shared.",
        },
    ),
    "init": (st.select_slider, "Start", {"help": START_HELP}),
    "warmup": (
        st.slider,
        "Warm-up iterations",
        {"help": "How long the fcm and gk starts run before the method takes over."},
    ),
    "seed": (
        st.number_input,
        "Seed",
        {"help": "Fixes the start's random choices: the same seed repeats the run."},
    ),
    "tol": (
        st.select_slider,
        "Tolerance",
        {
            "format_func": "{:g}".format,
            "help": "Stop when no membership changes by this much. 0 runs to the cap.",
        },
    ),
    "max_iter": (st.slider, "Iteration cap", {"help": "Stop here even if the memberships still change."}),
    "ridge": (
        st.select_slider,
        "Ridge",
        {
            "format_func": "{:g}".format,
            "help": "Share of a cluster's mean variance added in every direction, to keep it "
            "from flattening.",
        },
    ),
    "scale": (
        st.selectbox,
        "Scaling",
        {
            "format_func": SCALES.__getitem__,
            "help": "Automatic standardises a table, so that its units do not matter; presets and plain "
            "x, y, z keep their geometry. Standardising each row compares the shapes of time courses.",
        },
    ),
}


def control(name: str, shown: Any = None, **overrides: Any) -> None:
    """The widget for a setting, tied to the field of that name."""
    widget, label, arguments = CONTROLS[name]
    arguments = arguments | overrides
    tied(widget, arguments.pop("label", label), name, shown=shown, **arguments)


def fit_controls(
    stand_ins: Mapping[str, Callable[[], None]],
    runs: Sequence[Settings],
    dataset: Dataset | None,
    m_twin_place: DeltaGenerator | None,
) -> DeltaGenerator | None:
    """The settings that mean something for any of the page's runs.

    A page that varies the method or the start gives a stand-in for that control.
    Returns the place of m's slider.
    """
    methods = [each.record for each in runs]
    stand_ins.get("method", _method_control)()
    control("c")
    m_place = st.empty() if any(method.has_m for method in methods) else None
    if m_place:
        m_control(m_place, m_twin_place)
    stand_ins.get("init", lambda: _start_control(methods))()
    if any(method.has_warm_up for method in methods):
        warms_up = any(each.centers is None and each.init in (*WARM_STARTS, INIT) for each in runs)
        control("warmup", disabled=not warms_up and "init" not in stand_ins)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        control("seed")
        st.button("Re-roll", icon=":material/casino:", on_click=guarded(_reroll), help="Try another seed.")
    has_ridge = any(method.ridge_parameter for method in methods)
    with st.expander(f"Stopping{', ridge' * has_ridge} and scaling", key="further_settings"):
        if not all(method.crisp for method in methods):
            control("tol")
        control("max_iter")
        if has_ridge:
            control("ridge")
        scale = visitor().experiment["scale"]
        control("scale", options=[name for name in SCALES if name != "if-uneven" or name == scale])
        if dataset and dataset.textbook:  # For other data the switch stands above the plot.
            safeguards_switch(dataset, runs)
        if dataset and visitor().experiment["m"] and any(each.is_safeguarded(dataset) for each in runs):
            about = "2 wherever that is safe, and less where the centres would pile up."
            st.button("Take m from the data", on_click=change(m=None), width="stretch", help=about)
    return m_place


def m_control(place: DeltaGenerator, twin_place: DeltaGenerator | None) -> None:
    """The sidebar's slider, and a twin for screens on which the sidebar would cover the plot."""
    shown = visitor().experiment["m"] or visitor().fitted_m
    with place:
        control("m", shown)
    if twin_place:
        with twin_place:
            control("m", shown, label="m", is_twin=True)


def safeguards_switch(dataset: Dataset, runs: Sequence[Settings]) -> None:
    me = visitor()
    choice, applies = me.experiment["safeguards"], any(each.allows_safeguards for each in runs)
    tied(
        st.toggle,
        "Safeguards",
        "safeguards",
        shown=applies and (choice == "on" or (choice == "auto" and not dataset.textbook)),
        on_change=lambda on: me.change(
            safeguards="auto" if on != dataset.textbook else "on" if on else "off"
        ),
        disabled=not applies,
        help="Simpler covariances, a noise cluster and a smaller m, each only where the data calls for it. "
        "They go with the auto start. Off, the method runs as published.",
    )


def methods_in_front(chosen: str) -> list[str]:
    return [key for key, method in METHODS.items() if method.in_front or key == chosen]


def _method_control() -> None:
    me = visitor()
    me.sees_all_methods |= not me.settings.record.in_front

    def choose(key: str) -> None:
        if key == MORE:
            me.sees_all_methods = True
        else:
            me.change(method=key)

    offered = list(METHODS) if me.sees_all_methods else [*methods_in_front(me.settings.method), MORE]
    with st.container(key="all_methods" if me.sees_all_methods else None):
        control("method", options=offered, on_change=choose)


def _start_control(methods: Sequence[Method]) -> None:
    now = visitor().experiment
    if now["centers"] is None:
        starts = [start for start in STARTS if any(start in method.starts for method in methods)]
        chosen = now["init"] if now["init"] in starts else INIT
        control("init", shown=chosen, options=starts)
        _name_the_starts(starts, chosen)
    else:
        st.markdown("Start: the centres that you placed")
        about = "Go back to a start that the method makes itself."
        st.button("Forget them", on_click=change(centers=None), width="stretch", help=about)


def _name_the_starts(starts: Sequence[str], chosen: str) -> None:
    """A slider over names shows only the chosen one, so all are written along its track."""
    names = "".join(f"<b>{start}</b>" if start == chosen else f"<span>{start}</span>" for start in starts)
    st.html(f'<div class="start-names" aria-hidden="true">{names}</div>')


def _reroll() -> None:
    visitor().change(seed=(visitor().experiment["seed"] + 1 + randbelow(999)) % 1000)

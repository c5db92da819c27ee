"""One visitor's experiment: what the widgets change, the link records, and every page reads."""

from collections.abc import Callable, Hashable
from dataclasses import fields
from time import monotonic_ns
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.studies.settings import Settings
from fuzzyviz.ui.fields import DATA_FIELDS, FIELDS, Choice, Experiment, defaults, preset_fields
from fuzzyviz.ui.link import from_query, to_query

T = TypeVar("T")

# What stops making sense when the data changes.
TIED_TO_DATA = ("centers", "row", "replay_init")
TIED_TO_COLUMNS = ("plane", "x", "y")


def experiment() -> Experiment:
    return st.session_state["experiment"]


def record(kind: type[T], values: Experiment) -> T:
    """The part of an experiment that a dataclass, such as `Settings`, has fields for."""
    return kind(**{field.name: values[field.name] for field in fields(kind)})  # type: ignore[arg-type]


def settings() -> Settings:
    return record(Settings, experiment())


def change(**changes: Any) -> None:
    """Set fields, along with whatever follows from them."""
    current = experiment()
    changed = {name for name, value in changes.items() if current[name] != value}
    following: Experiment = {}
    if changed & DATA_FIELDS.keys():
        following |= defaults(*TIED_TO_DATA)
    if changed & {"c", "init", "seed"}:
        following |= defaults("centers")
    if changed & {"source", "preset", "blobs"}:
        new = current | changes
        following |= defaults(*TIED_TO_COLUMNS)
        following |= {"preset": preset_fields(new["preset"]), "blobs": {"c": max(new["blobs"], 2)}}.get(
            new["source"], {}
        )
    current.update(following | changes)


def bound(name: str, shown: Any = None) -> dict[str, Any]:
    """Keyword arguments that tie a widget to a field. `shown` stands in while the field is None."""
    value = shown if experiment()[name] is None else experiment()[name]
    if name not in st.session_state or st.session_state[name] != value:
        st.session_state[name] = value
    field = FIELDS[name]
    limits = (
        {"options": field.options}
        if isinstance(field, Choice)
        else {"min_value": field.low, "max_value": field.high}
    )
    return limits | {"key": name, "on_change": lambda: change(**{name: st.session_state[name]})}


def chosen_from(name: str, options: range, on_change: Callable[[], None] | None = None) -> dict[str, Any]:
    """As `bound`, for a whole number that is picked from a list."""
    set_field = bound(name)["on_change"]
    return {"options": options, "key": name, "on_change": on_change or set_field}


def read_link() -> None:
    """Take the experiment from the URL on a first visit, and when the browser goes back or forward."""
    query, context = st.query_params.to_dict(), get_script_run_ctx()
    # On any other rerun the browser may still be sending the link from before the latest change.
    went_back = bool(query) and context is not None and context.is_history_navigation
    if "experiment" in st.session_state and not went_back:
        return
    link = from_query(query)
    st.session_state.update(experiment=link.experiment, from_link=True)
    # Numbered, so that the player goes to the step once, and then leaves it to the viewer.
    st.session_state["link"] = {"step": link.step, "number": monotonic_ns() // 1000}
    for problem in link.problems:
        notify(problem)


def write_link() -> None:
    query = to_query(experiment())
    if query != {name: value for name, value in st.query_params.items() if name != "step"}:
        st.query_params.from_dict(query)


def fit_to_data(dataset: Dataset) -> None:
    """Drop what does not suit this data. From a link, that is worth a message."""
    now, p = experiment(), len(dataset.features)
    centers = now["centers"]
    unsuited = {
        ("centers",): centers is not None and (len(centers), len(centers[0])) != (now["c"], p),
        ("x", "y"): max(now["x"], now["y"]) >= max(p, 2) or now["x"] == now["y"],
        ("heatmap",): now["heatmap"] > now["c"],
        ("row",): now["row"] > 0 and now["row"] - 1 not in dataset.rows,
        ("from_cluster", "to_cluster"): max(now["from_cluster"], now["to_cluster"]) > now["c"],
    }
    from_link = st.session_state.pop("from_link", False)
    for names in (names for names, failed in unsuited.items() if failed):
        now.update(defaults(*names))
        if from_link:
            notify(
                f"The link's {' and '.join(names)} did not suit its data and c, and went back to the default."
            )


def notify(sentence: str) -> None:
    """Leave a message, which stays at the top of the page until the next change."""
    st.session_state.setdefault("notices", []).append(sentence)


def remember(slot: str, key: Hashable, compute: Callable[[], T]) -> T:
    """This visitor's latest result of one kind. Nothing is shared, and a slot holds one result."""
    slots = st.session_state.setdefault("results", {})
    if slot not in slots or slots[slot][0] != key:
        slots.pop(slot, None)
        slots[slot] = key, compute()
    return slots[slot][1]


def forget_results() -> None:
    st.session_state.pop("results", None)


def checkpoint() -> None:
    """Let Streamlit end this run if the visitor has moved on or left. It checks on every state access."""
    st.session_state.get("experiment")

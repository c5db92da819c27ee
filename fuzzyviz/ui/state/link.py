"""An experiment as the query of a URL, and back. `docs/links.md` describes the format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any

from fuzzyviz.studies.values import Number
from fuzzyviz.ui.state.experiment import SOME_DATA, is_own_data
from fuzzyviz.ui.state.fields import FIELDS, Experiment, defaults

VERSION = "2"
# What each version meant by leaving a field out, where that is not today's default.
EARLIER_DEFAULTS: dict[str, dict[str, Any]] = {
    "1": {"m": 2.0, "safeguards": "off", "plane": "features"},
    VERSION: {},
}
STEP = Number(None, 0, 10_000)


@dataclass(frozen=True)
class Link:
    experiment: Experiment
    step: int | None = None
    """None for the end of the run."""
    problems: list[str] = field(default_factory=list)


def to_query(experiment: Experiment) -> dict[str, str]:
    changed = {name: value for name, value in experiment.items() if value != FIELDS[name].default}
    return {"v": VERSION} | {name: FIELDS[name].write(value) for name, value in changed.items()}


def from_query(query: Mapping[str, str]) -> Link:
    """Whatever cannot be read keeps its default, and is named among the problems."""
    if (version := query.get("v", VERSION)) not in EARLIER_DEFAULTS:
        return Link(
            defaults(), problems=["The link is from a newer fuzzyviz, or is damaged, so it was ignored."]
        )
    values, problems = defaults() | EARLIER_DEFAULTS[version], []
    readers = FIELDS | {"step": STEP}
    for name, text in query.items():
        if name in readers:
            try:
                values[name] = readers[name].parse(text)
            except ValueError:
                problems.append(f"The link's {name} was ignored: it must be {readers[name].expected}.")
        elif name != "v" and not name.startswith(("utm_", "fbclid")):
            problems.append(f"The link has a setting that does not exist: {shorten(name, 40)}.")
    if version == "1" and values["scale"] == "auto" and values["source"] == "upload":
        values["scale"] = "if-uneven"  # What "auto" meant for a table.
    if "data" not in query and is_own_data(values):
        values["data"] = SOME_DATA
        if values["source"] == "upload" and not {"c", "centers"} & query.keys():
            values["auto_c"] = values["c"]
    return Link(values, values.pop("step", None), problems)

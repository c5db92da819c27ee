"""A lesson's experiment in the app: its own values, under those that the visitor has set."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any

from fuzzyviz.course.lesson import Lesson
from fuzzyviz.course.settings import KNOBS, settings_of
from fuzzyviz.course.sources import Source
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.presets import PRESETS
from fuzzyviz.errors import ValidationError
from fuzzyviz.ui.live.stage import Plan
from fuzzyviz.ui.state.experiment import TIED_TO_COLUMNS
from fuzzyviz.ui.state.fields import DATA_FIELDS, FIELDS, FIT_FIELDS, VIEW_FIELDS, Experiment, defaults

ADJUSTABLE = {f"lesson_{name}": name for name in (*KNOBS, "row", "moved", "numbers")}


def values_in_force(lesson: Lesson, now: Experiment) -> dict[str, Any]:
    adjusted = {name: now[field] for field, name in ADJUSTABLE.items() if now[field] is not None}
    if adjusted.get("dataset") not in lesson.experiment.sources:
        adjusted.pop("dataset", None)
    values = defaults() | lesson.experiment.values(adjusted)
    if values["dataset"] in PRESETS:
        values["preset"] = values["dataset"]
    if is_on_own_table(lesson, now):
        values |= {name: now[name] for name in (*DATA_FIELDS, *TIED_TO_COLUMNS, "c", "row")}
    return values | adjusted


def source_of(lesson: Lesson, values: Experiment) -> Source:
    return lesson.experiment.sources[values["dataset"]]


def is_on_own_table(lesson: Lesson, now: Experiment) -> bool:
    return now["lesson_data"] == "mine" and not source_of(lesson, lesson.experiment.given).picture


def wished_changes(lesson: Lesson, now: Experiment, texts: Mapping[str, str], afresh: bool) -> dict[str, Any]:
    """The fields to set. A control that is where the lesson puts it stays out of the link."""
    try:
        wished = {
            name: FIELDS[f"lesson_{name}"].parse(str(texts[name]))
            for name in (*KNOBS, "row")
            if name in texts
        }
    except ValueError:
        raise ValidationError("That is no value of the lesson's controls.") from None
    untouched = {**now, **defaults(*ADJUSTABLE)}
    usual = values_in_force(lesson, untouched | {"lesson_dataset": wished.get("dataset")})
    usual["dataset"] = lesson.experiment.given["dataset"]
    changes = {f"lesson_{name}": None if value == usual[name] else value for name, value in wished.items()}
    if afresh:
        return defaults(*ADJUSTABLE) | changes
    changes = {field: value for field, value in changes.items() if value != now[field]}
    return changes | (defaults("lesson_moved") if "lesson_dataset" in changes else {})


def for_explore(values: Experiment) -> dict[str, Any]:
    settings = settings_of(values)
    carried = {name: values[name] for name in DATA_FIELDS | FIT_FIELDS | VIEW_FIELDS}
    return carried | {"method": settings.method, "m": settings.m}


@lru_cache(maxsize=64)
def plan_of(lesson: Lesson, on_other_data: bool) -> Plan:
    def data(values: Experiment) -> Dataset | None:
        return None if on_other_data or not values["columns"] else source_of(lesson, values).dataset(values)

    values = partial(values_in_force, lesson)
    return Plan("lesson_numbers", lambda values: [settings_of(values)], values, "lesson_", data)

"""Settings as a lesson writes them: in its header, and behind a phrase."""

from collections.abc import Mapping
from typing import Any

from fuzzyviz.course.files.header import unknown
from fuzzyviz.course.lesson import Cue, Experiment, Step
from fuzzyviz.course.settings import SETTINGS, written
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import quoted


def read_setting(name: str, text: str) -> Any:
    try:
        return SETTINGS[name].parse(text)
    except ValueError:
        raise ValidationError(f"{name} must be {SETTINGS[name].expected}, not {quoted(text)}.") from None


def read_step(text: str) -> Step:
    if text == "end":
        return "end"
    if not (text.isdecimal() and len(text) < 5):
        raise ValidationError(f"step must be a half-step, from 0, or end, not {quoted(text)}.")
    return int(text)


def read_cue(texts: Mapping[str, str], experiment: Experiment) -> Cue:
    """Only what the reader could also reach by hand, since the site has no other runs."""
    changes = {}
    for name, text in texts.items():
        if name == "step":
            continue
        if name not in (known := [*experiment.controls, "row", "step"]):
            raise ValidationError(unknown(name, known, "control of this lesson"))
        changes[name] = read_setting(name, text)
        if name != "row" and changes[name] not in (offered := experiment.controls[name].values):
            raise ValidationError(
                unknown(text, [written(each) for each in offered], f"value of the control {name}")
            )
    check_row(experiment, changes)
    return Cue(changes, read_step(texts["step"]) if "step" in texts else None)


def check_row(experiment: Experiment, changes: Mapping[str, Any]) -> None:
    values = experiment.values(changes)
    dataset = experiment.sources[values["dataset"]].whole
    if values["row"] and values["row"] - 1 not in dataset.rows:
        raise ValidationError(f"{quoted(dataset.name)} has no point in row {values['row']}.")

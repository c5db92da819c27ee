"""Hold a lesson's claims against the algorithms."""

from collections.abc import Callable, Iterator

import numpy as np

from fuzzyviz.course.lesson import Check, Claim, Experiment, Lesson, Mistake
from fuzzyviz.course.measures import measure
from fuzzyviz.course.settings import Values, written
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import listed, quoted


def false_claims(lesson: Lesson, on_claim: Callable[[], object] = lambda: None) -> Iterator[Mistake]:
    for claim in lesson.claims:
        on_claim()
        try:
            fault = next(_faults(claim, lesson.experiment), None)
        except ValidationError as error:
            yield Mistake(
                lesson.path, claim.line, f"The claim {quoted(claim.says)} cannot be checked. {error}"
            )
        else:
            if fault:
                yield Mistake(lesson.path, claim.line, f"The claim {quoted(claim.says)} is false: {fault}.")


def _faults(claim: Claim, experiment: Experiment) -> Iterator[str]:
    step = claim.cue.step if isinstance(claim.cue.step, int) else -1
    for chosen in experiment.combinations(claim.every):
        changes = {**claim.cue.changes, **chosen}
        for check in claim.checks:
            if fault := (_of_a_curve if check.over else _of_a_number)(check, experiment, changes, step):
                settings = [f"{name} = {written(value)}" for name, value in changes.items()]
                yield f"with {listed(settings)}, {fault}" if settings else fault


def _of_a_number(check: Check, experiment: Experiment, changes: Values, step: int) -> str | None:
    found, number = measure(check.measure, experiment, changes, step), float(check.number)
    decimals = len(check.number.partition(".")[2])
    holds = {"=": round(found, decimals) == number, "<": found < number, ">": found > number}[check.relation]
    wanted = {"=": "", "<": "below ", ">": "above "}[check.relation] + check.number
    return None if holds else f"{check.measure} is {found:z.{decimals + 1}f}, not {wanted}"


def _of_a_curve(check: Check, experiment: Experiment, changes: Values, step: int) -> str | None:
    stops = experiment.controls[check.over].values
    found = np.array([measure(check.measure, experiment, {**changes, check.over: at}, step) for at in stops])
    found *= -1 if check.relation in ("lowest", "falls") else 1
    if np.isnan(found).any():
        return f"{check.measure} means nothing here"
    if check.relation in ("lowest", "highest"):
        best = written(stops[found.argmax()])
        fault = f"{check.measure} is {check.relation} at {check.over} = {best}, not {check.number}"
        return None if best == check.number else fault
    if len(turns := np.flatnonzero(np.diff(found) <= 0)) == 0:
        return None
    start, end = (written(stops[turns[0] + k]) for k in (0, 1))
    return f"{check.measure} does not {check.relation[:-1]} from {check.over} = {start} to {end}"

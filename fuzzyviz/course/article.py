"""A lesson as an article: its HTML, and what `article.js` needs with it. App and site share both."""

from collections.abc import Callable
from typing import Any, TypedDict
from zlib import crc32

from jinja2 import Environment, PackageLoader, StrictUndefined

from fuzzyviz.clustering import METHODS
from fuzzyviz.course.catalog import Course
from fuzzyviz.course.lesson import Control, Cue, Lesson
from fuzzyviz.course.settings import KNOBS, Values, written

TEMPLATES = Environment(loader=PackageLoader("fuzzyviz.course"), autoescape=True, undefined=StrictUndefined)
# With fewer values than this, buttons are easier than a slider.
FEWEST_STOPS = 5


class ControlData(TypedDict):
    name: str
    label: str
    about: str
    options: list[tuple[str, str]]
    """Each value as a link writes it, and as its button does."""
    step: float | None
    """Of its slider, if it is one."""


class ArticleData(TypedDict):
    """`article.js` has the same type."""

    name: str
    html: str
    addresses: dict[str, str]
    """Of the lessons that it may link to."""
    controls: list[ControlData]
    opening: dict[str, Any]
    """A cue, like `evidence` and each of `cues`."""
    evidence: dict[str, Any]
    cues: list[dict[str, Any]]
    right: int
    answerKey: str
    """Under which the tab keeps the reader's guess. It changes with the question."""


def article_data(
    course: Course, lesson: Lesson, address_of: Callable[[str], str], values: Values | None = None
) -> ArticleData:
    """Any of `values` that the lesson does not offer, as from a link, becomes one more option."""
    order, question = list(course.lessons.values()), lesson.question
    place = order.index(lesson)
    html = TEMPLATES.get_template("article.html").render(
        course=course,
        lesson=lesson,
        lecture=next(title for title, lessons in course.lectures.items() if lesson in lessons),
        order=order,
        before=order[place - 1] if place else None,
        after=order[place + 1] if place + 1 < len(order) else None,
    )
    return ArticleData(
        name=lesson.name,
        html=html,
        addresses={name: address_of(name) for name in course.lessons},
        controls=[_control(lesson, name, each) for name, each in _controls(lesson, values).items()],
        opening=_cue(lesson, Cue(step=lesson.opening_step)),
        evidence=_cue(lesson, question.evidence),
        cues=[_cue(lesson, cue) for cue in lesson.cues],
        right=question.right,
        answerKey=f"fuzzyviz {lesson.name} {crc32(repr((question.ask, question.guesses)).encode()):x}",
    )


def written_values(lesson: Lesson, values: Values) -> dict[str, str]:
    """Those that the reader can set."""
    return {name: written(values[name]) for name in (*_controls(lesson, values), "row")}


def _controls(lesson: Lesson, values: Values | None) -> dict[str, Control]:
    controls = dict(lesson.experiment.controls)
    if values is None:
        return controls
    usual = lesson.experiment.values({"dataset": values["dataset"]})
    for name, knob in KNOBS.items():
        control = controls.get(name, Control(knob.label, (usual[name],)))
        if values[name] not in control.values and (name in controls or usual[name] is not None):
            offered = (*control.values, values[name])
            controls[name] = Control(control.label, tuple(sorted(offered)) if knob.step else offered)
    return controls


def _control(lesson: Lesson, name: str, control: Control) -> ControlData:
    def label(value: Any) -> str:
        if name == "dataset":
            return lesson.experiment.sources[value].whole.name
        return METHODS[value].label if name == "method" else written(value)

    own = lesson.experiment.controls.get(name, control)
    return ControlData(
        name=name,
        label=control.label,
        about=KNOBS[name].about,
        options=[(written(value), label(value)) for value in control.values],
        step=KNOBS[name].step if len(own.values) >= FEWEST_STOPS else None,
    )


def _cue(lesson: Lesson, cue: Cue) -> dict[str, Any]:
    return {"values": written_values(lesson, lesson.experiment.values(cue.changes)), "step": cue.step}

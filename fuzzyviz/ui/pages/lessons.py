"""Lessons: an article with a question to predict, and a live figure."""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypedDict
from urllib.parse import urlencode

import streamlit as st

from fuzzyviz.clustering import METHODS
from fuzzyviz.course.article import ArticleData, article_data, written_values
from fuzzyviz.course.catalog import Course
from fuzzyviz.course.lesson import Lesson
from fuzzyviz.course.settings import settings_of
from fuzzyviz.course.shows import lesson_show, lesson_view
from fuzzyviz.course.sources import Source
from fuzzyviz.data.presets import PRESETS
from fuzzyviz.errors import ValidationError
from fuzzyviz.figures.view import View
from fuzzyviz.phrases import quoted
from fuzzyviz.player.messages import Show
from fuzzyviz.studies.run import Run
from fuzzyviz.ui.errors import errors_to
from fuzzyviz.ui.lessons import experiment as rules
from fuzzyviz.ui.lessons.library import LIBRARY
from fuzzyviz.ui.lessons.picture import ask_for_picture
from fuzzyviz.ui.live.staging import staged
from fuzzyviz.ui.pages.page import Page
from fuzzyviz.ui.state.chosen_data import ChosenData
from fuzzyviz.ui.state.fields import Experiment, defaults
from fuzzyviz.ui.state.link import to_query
from fuzzyviz.ui.state.visitor import visitor
from fuzzyviz.ui.text import plain
from fuzzyviz.ui.widgets.fitting import fitted
from fuzzyviz.ui.widgets.player import mount, pick_into, with_gestures

TICKET, WANTS_PICTURE = "lesson ticket", "wants a picture"
# Action: its button, and what that does.
TOOLS = {
    "explore": ("Open in Explore", "Carry on from exactly here, with every control."),
    "mine": ("Try it on my data", "The data that you chose on the other pages."),
    "lesson": ("Back to the lesson's data", "The data that the text speaks of."),
    "picture": ("Use a picture of my own…", "A PNG or JPEG from this device."),
    "forget": ("Back to the lesson's picture", "The picture that the text speaks of."),
}


class LessonPage(TypedDict):
    """`article_app.js` has the same type."""

    article: ArticleData
    values: dict[str, str]
    show: Show | None
    problem: str
    """Why there is no show."""
    aside: str
    tools: list[dict[str, str]]
    ticket: int
    """That of the latest wish from the article's controls, which this answers."""


def page(data: ChosenData | None = None) -> None:
    course, now = LIBRARY.course, visitor().experiment
    notices, article = st.container(), st.container()
    with notices:
        lesson = _lesson(course, now["lesson"])
    values = rules.values_in_force(lesson, now)
    source, on_own_table = rules.source_of(lesson, values), rules.is_on_own_table(lesson, now)
    picture = visitor().uploads.picture if source.picture else None
    show, problems = None, []  # type: ignore[var-annotated]
    with errors_to(problems.append):
        if on_own_table and data is None:
            raise ValidationError("There is no data of yours. Upload or draw some on the Explore page.")
        show = _show(lesson, values, picture or source, data if on_own_table else None)

    if source.picture:
        actions = ["picture", "forget"] if picture else ["picture"]
    else:
        can_carry = on_own_table or (values["dataset"] in PRESETS and not values["columns"])
        actions = ["explore"] * can_carry + ["lesson" if on_own_table else "mine"]
    shown = LessonPage(
        article=article_data(
            course, lesson, lambda name: f"?{urlencode(to_query({'lesson': name}))}", values
        ),
        values=written_values(lesson, values),
        show=show,
        problem=" ".join(problems),
        aside="The text speaks of the lesson's own data." if on_own_table or picture else "",
        tools=[
            {"action": action, "label": TOOLS[action][0], "about": TOOLS[action][1]} for action in actions
        ],
        ticket=st.session_state.get(TICKET, 0),
    )
    handlers: dict[str, Any] = {
        "wish": partial(_wish, lesson),
        "tool": partial(_use_tool, values),
        "open": _open,
    }
    with article:
        mount("fuzzyviz_player_lesson", "article_app.js", shown, pick=pick_into("lesson_row"), **handlers)
    if st.session_state.pop(WANTS_PICTURE, False):
        ask_for_picture()


def _lesson(course: Course, name: str) -> Lesson:
    for mistake in course.mistakes:
        st.error(plain(str(mistake)))
    if name not in course.lessons:
        st.warning(plain(f"There is no lesson {quoted(name)} here, so this is the first."))
    return course.lessons.get(name) or next(iter(course.lessons.values()))


def _show(lesson: Lesson, values: Experiment, source: Source, own_table: ChosenData | None) -> Show:
    is_other = own_table is not None or source is not rules.source_of(lesson, values)
    data = (own_table or ChosenData(source.dataset(values), str)).edited(values)

    def draw(runs: Sequence[Run], view: View) -> Show:
        # While a slider is dragged, only the run knows where it is.
        (run,) = runs
        held = {"c": run.c, "m": run.m if METHODS[values["method"]].has_m else values["m"]}
        held["columns"] = values["columns"] and len(run.dataset.features)
        return lesson_show(lesson, {**values, **held}, run, view, source.picture, is_other)

    run = fitted(data.dataset, settings_of(values), "lesson")
    view = lesson_view(lesson, values, data.dataset)
    show = staged(rules.plan_of(lesson, is_other), data, [run], view, draw)
    can_pick = "arithmetic" in lesson.parts and not source.picture
    show = with_gestures(show, can_pick)
    show["hint"] *= can_pick
    return show


def _wish(lesson: Lesson, wish: dict[str, Any]) -> None:
    st.session_state[TICKET], me = int(wish["ticket"]), visitor()
    me.change(**rules.wished_changes(lesson, me.experiment, wish["values"], bool(wish["afresh"])))


def _open(name: str) -> None:
    visitor().change(lesson=name, **defaults(*rules.ADJUSTABLE))


def _use_tool(values: Experiment, action: str) -> None:
    me = visitor()
    if action == "explore":
        me.next_page = "", {**me.experiment, **rules.for_explore(values)}
    elif action == "picture":
        st.session_state[WANTS_PICTURE] = True
    elif action == "forget":
        me.uploads.picture = None
    else:
        me.change(lesson_data=action)


PAGE = Page("Lessons", page, draw_without_data=page, has_sidebar=False)

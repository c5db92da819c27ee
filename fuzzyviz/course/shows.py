"""A lesson's figure: the player's show, with only the parts that the lesson speaks of."""

from dataclasses import replace
from math import isnan
from typing import TypedDict

import numpy as np

from fuzzyviz.course.chart import chart_figure
from fuzzyviz.course.few_points import FEW_POINTS, for_few_points
from fuzzyviz.course.lesson import Lesson
from fuzzyviz.course.measures import MEASURES, Moment, label_of, reading
from fuzzyviz.course.pictures.figures import in_own_colors, picture_tiles, some_pixels
from fuzzyviz.course.settings import Values, idle_knobs
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.figures.animation import Animation
from fuzzyviz.figures.framing import Framing
from fuzzyviz.figures.view import Plane, View
from fuzzyviz.player.messages import Show
from fuzzyviz.player.show import build_show
from fuzzyviz.studies.run import Run

LAYER_PARTS = ("heatmap", "ellipses", "trails", "strays")
PARTS = (*LAYER_PARTS, "score", "shared", "formulas", "curves", "matrix", "arithmetic", "working", "warnings")
USUAL_PARTS = frozenset(("heatmap", "ellipses", "score"))
# Around the points, as a share of their extent.
SMALL_SCENE_RIM, PICTURE_RIM = 0.12, 0.02


class Notes(TypedDict):
    """What the article says around the player. `article.js` has the same type."""

    readings: list[tuple[str, str]]
    remarks: list[str]
    """What the safeguards did, and what the fit found wrong."""
    idle: list[str]
    """The controls that mean nothing for this run."""
    slots: list[str]
    """What each of the player's two side figures is, or nothing."""
    hasArithmetic: bool
    """A picked point's arithmetic takes the place of both."""
    centersFrom: int
    """The first step that has centres."""


class LessonShow(Show):
    notes: Notes


def lesson_view(lesson: Lesson, values: Values, dataset: Dataset) -> View:
    """A small scene and a picture's pixels are framed by their points alone, whatever the run does."""
    view = replace(View.of_fields(values, dataset, aspect=1.45), has_ellipses="ellipses" in lesson.parts)
    is_picture = lesson.experiment.sources[values["dataset"]].picture is not None
    needs_the_fit = view.axes == "clusters" or len(dataset.features) < 2
    if needs_the_fit or not (is_picture or len(dataset.values) <= FEW_POINTS):
        return view
    plane = Plane.of(dataset, view.axes, [])
    positions = plane.to_axes(dataset.filled)
    rim = (PICTURE_RIM if is_picture else SMALL_SCENE_RIM) * np.ptp(positions, axis=0)
    corners = np.array([positions.min(axis=0) - rim, positions.max(axis=0) + rim])
    if is_picture:
        plane = replace(plane, directions=None)  # Its plot has no arrows to keep room for.
    return replace(view, framing=Framing.of(corners, [], plane, view))


def lesson_show(
    lesson: Lesson,
    values: Values,
    result: Run,
    view: View,
    picture: tuple[int, int] | None = None,
    on_other_data: bool = False,
) -> LessonShow:
    """`picture` is the height and width of the picture whose pixels were clustered."""
    drawn = some_pixels(result) if picture else result
    title = f"{result.settings.record.label} on {result.dataset.name}"
    show = build_show([drawn], view, titles=[title])
    (panel,), (curves, matrix) = show["panels"], show["side"]
    unwanted = [part.title() for part in LAYER_PARTS if part not in lesson.parts]
    plot = replace(
        panel["plot"], data=[each for each in panel["plot"].data if each.get("name") not in unwanted]
    )
    panel["plot"] = in_own_colors(plot, drawn) if picture else for_few_points(plot, len(drawn.dataset.values))
    centers_from = int(result.trace.steps[0].clusters is None)
    for step in panel["steps"][:centers_from]:
        step.pop("score", None)  # Random memberships are no attempt to be marked.
    for step in panel["steps"]:
        for part in {"score", "shared"} - lesson.parts:
            step.pop(part, None)  # type: ignore[misc]
        if "formulas" not in lesson.parts:
            step.pop("rule", None)

    now = Moment(lesson.experiment, result, values["row"])
    figures = {
        name: figure for name, figure in (("curves", curves), ("matrix", matrix)) if name in lesson.parts
    }
    if lesson.chart and not on_other_data:
        marked = [reading(name, now) for name in lesson.chart.measures]
        figures["chart"] = chart_figure(lesson, lesson.chart, values, result, marked)
    if picture:
        figures = {"pictures": picture_tiles(result, picture, view.only_step)}
    # The player's first slot is for curves, whose ticks wait for a moving hand to pause.
    slots = ["curves", ""] if list(figures) == ["curves"] else ["", "", *figures][-2:]
    has_arithmetic = "arithmetic" in lesson.parts and not picture
    show["side"] = [figures.get(name, Animation({})) for name in slots]
    show["arithmetic"] = show["arithmetic"] if has_arithmetic else None
    if show["arithmetic"] and "working" not in lesson.parts:
        for table in show["arithmetic"]["tables"]:
            table["working"] = None
    show["layers"], show["footnote"] = [], ""

    has_remarks = "warnings" in lesson.parts or on_other_data
    numbers = {name: reading(name, now) for name in lesson.readings}
    notes = Notes(
        readings=[
            (label_of(name, result), _written(name, each))
            for name, each in numbers.items()
            if not isnan(each)
        ],
        remarks=[*result.trace.safeguards, *result.diagnoses] if has_remarks else [],
        idle=idle_knobs(values) + ["dataset", "columns"] * on_other_data,
        slots=slots,
        hasArithmetic=has_arithmetic,
        centersFrom=centers_from,
    )
    return {**show, "notes": notes}


def _written(name: str, number: float) -> str:
    return f"{number:z{MEASURES[name].digits}}".replace("-", "−").replace("inf", "∞")

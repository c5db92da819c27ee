"""Every run that a lesson's controls and phrases can ask for, computed beforehand."""

from collections.abc import Iterator

from fuzzyviz.course.lesson import Lesson
from fuzzyviz.course.measures import run_of
from fuzzyviz.course.settings import Values, written
from fuzzyviz.course.shows import lesson_show, lesson_view
from fuzzyviz.player.packing import pack

# Up to this many points, any can be clicked. Of more, only those that the lesson names have their sums.
MOST_PICKABLE = 50


def packed_runs(lesson: Lesson) -> Iterator[tuple[str, bytes]]:
    """For each way to set the controls: its key, and its show for each row that can be picked."""
    for changes in lesson.experiment.combinations():
        yield "&".join(map(written, changes.values())), _packed(lesson, changes)


def _packed(lesson: Lesson, changes: Values) -> bytes:
    values, result = lesson.experiment.values(changes), run_of(lesson.experiment, changes)
    picture = lesson.experiment.sources[values["dataset"]].picture
    rows = {
        values["row"],
        *(cue.changes.get("row", values["row"]) for cue in (*lesson.cues, lesson.question.evidence)),
    }
    can_pick = "arithmetic" in lesson.parts and len(result.dataset.rows) <= MOST_PICKABLE
    rows |= {0, *(result.dataset.rows + 1).tolist()} if can_pick else set()
    shows = {}
    for row in sorted(rows):
        picked = values | {"row": row}
        show = lesson_show(lesson, picked, result, lesson_view(lesson, picked, result.dataset), picture)
        if can_pick:
            show["gestures"], show["hint"] = {"pick": True}, "Click a point for its arithmetic."
        shows[str(row)] = show
    return pack(shows, level=9)  # What the shows have in common is packed once.

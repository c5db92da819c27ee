"""The player as a Streamlit component, and what its gestures do."""

from collections.abc import Callable, Mapping

from fuzzyviz.phrases import listed
from fuzzyviz.player.messages import DrawReport, Following, MoveReport, PageSettings, PickReport, Show
from fuzzyviz.player.packing import pack
from fuzzyviz.ui.live.frame import sliders
from fuzzyviz.ui.live.gestures import blob_handles, changes_of, movable
from fuzzyviz.ui.live.route import VISITORS
from fuzzyviz.ui.live.stage import Stage
from fuzzyviz.ui.state.experiment import EDITS
from fuzzyviz.ui.state.visitor import Visitor, visitor
from fuzzyviz.ui.widgets.scripts import Handler, run_script

KEY = "player"
DRAGGED = {"point": "points", "blob": "blobs", "center": "centres"}


def player(
    show: Show,
    pick: Callable[[PickReport], None] | None = None,
    draw: Callable[[DrawReport], None] | None = None,
) -> None:
    """Show the player. A handler turns its gesture on. A page may first add `PageSettings` to the show.

    If the show came from `staged`, the player also follows the hand.
    """
    mount(
        "fuzzyviz_player", "streamlit.js", with_gestures(show, bool(pick), bool(draw)), pick=pick, draw=draw
    )


def mount(name: str, script: str, data: Mapping[str, object], **handlers: Handler) -> None:
    """Run a script that holds a player. Its moves are answered alike on every page."""
    run_script(name, script, KEY, pack(data), handlers | {"move": _move, "back": _put_back})


def with_gestures(show: Show, pick: bool, draw: bool = False) -> Show:
    me = visitor()
    stage = me.stage if me.stage and me.stage.run == show["run"] else None
    kinds = [kind for kind in movable(stage) if kind == "center" or not draw] if stage else []
    page_settings: PageSettings = {
        "gestures": {
            "pick": pick,
            "move": kinds,
            "putBack": bool(stage and _edit_fields(stage)),
            "draw": draw,
            "lastStroke": me.drawing.last_stroke_id,
        },
        "hint": _hint(pick, kinds),
        "link": {"step": me.link_step, "number": me.link_number},
    }
    if stage:
        page_settings["following"] = _following(me, stage)
    return show | page_settings  # type: ignore[return-value]


def pick_into(field: str) -> Callable[[PickReport], None]:
    return lambda report: visitor().change(**{field: int(report["row"])})


def _following(me: Visitor, stage: Stage) -> Following:
    VISITORS[me.secret] = me
    return {
        "secret": me.secret,
        "sliders": sliders(stage),
        "handles": blob_handles(stage, stage.values),
        "row": stage.values["row"] if stage.view.point is not None else 0,
        "moves": me.moves,
    }


def _move(report: MoveReport) -> None:
    me = visitor()
    me.moves += 1
    if me.stage:
        me.change(**changes_of(me.stage, report))


def _edit_fields(stage: Stage) -> list[str]:
    """Those of the page's own fields that hold an edit."""
    return [field for name in EDITS if stage.experiment.get(field := stage.plan.prefix + name)]


def _put_back(_: object) -> None:
    if stage := visitor().stage:
        visitor().change(**dict.fromkeys(_edit_fields(stage)))


def _hint(can_pick: bool, kinds: list[str]) -> str:
    things = [words for kind, words in DRAGGED.items() if kind in kinds]
    dragging = f"Drag {listed(things)}." if things else ""
    return f"{'Click a point for its arithmetic.' * can_pick} {dragging}".strip()


def add_strokes(report: DrawReport) -> None:
    for stroke in report["strokes"]:
        visitor().drawing.add(stroke["id"], stroke["path"])

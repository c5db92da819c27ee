"""The picture that letting go would give, at one step. The visitor's experiment stays as it is."""

from collections.abc import Callable
from dataclasses import replace
from time import thread_time
from typing import Any

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.generators import Recipe
from fuzzyviz.errors import ValidationError
from fuzzyviz.figures.frames import MAX_DRAWN, Frames
from fuzzyviz.figures.plot import main_plot
from fuzzyviz.player.captions import ending
from fuzzyviz.player.messages import FrameRequest, Ghost, LiveFrame
from fuzzyviz.player.still import ghost, still
from fuzzyviz.studies.comparison import Comparison
from fuzzyviz.studies.fit import m_of
from fuzzyviz.studies.numbering import Numbering, renumbered
from fuzzyviz.studies.run import Run, run
from fuzzyviz.ui.controls.view import view_of
from fuzzyviz.ui.live import rough
from fuzzyviz.ui.live.gestures import blob_handles, changes_of
from fuzzyviz.ui.live.stage import Stage
from fuzzyviz.ui.state import experiment as rules
from fuzzyviz.ui.state.chosen_data import edited_dataset, generated_data
from fuzzyviz.ui.state.fields import FIELDS, SLIDERS, Experiment
from fuzzyviz.ui.state.link import STEP

# The bounds of one frame's work. Larger data is fitted on a sample; a slower fit gets no frame.
MOST_CELLS = 400_000
MOST_FEATURES = 100
MOST_SECONDS = 1.0  # Of the processor, so that a busy server does not count against a fit.


def sliders(stage: Stage) -> dict[str, Any]:
    """The fields of the sliders that this stage follows, with their values in force."""
    if len(stage.dataset.features) > MOST_FEATURES:
        return {}
    prefix, values = stage.plan.prefix, {**stage.values, "m": stage.values["m"] or m_of(stage.runs)}
    return {prefix + name: values[name] for name in SLIDERS if prefix + name in FIELDS}


def frame(stage: Stage, request: FrameRequest) -> LiveFrame:
    """Raises `ValidationError` if there is no frame to give."""
    changes, step = _checked(stage, request)
    experiment = rules.changed(stage.experiment, changes)
    values, names = stage.plan.values(experiment), rules.differences(stage.experiment, experiment)
    dataset, in_time = _dataset(stage, values, names), _deadline()
    wanted = stage.plan.runs(values)
    can_skip_search = rough.can_skip_search(stage.runs, dataset, wanted)
    is_rough = can_skip_search and request.get("mayBeRough") is True
    runs = [
        rough.rough_run(stage.runs[i], dataset, each, step, in_time)
        if is_rough
        else run(dataset, each, in_time)
        for i, each in enumerate(wanted)
    ]
    if "centers" in changes:
        return {"ghost": _ghost(stage, runs[0])}

    is_back = all(values[name] == stage.values[name] for name in values.keys() - set(rules.NUMBERS))
    runs = list(Comparison.of(runs).runs) if len(runs) > 1 else [runs[0].numbered_steadily()]
    if request.get("isFirst") or is_back:
        stage.latest = None
    if is_back or rules.keeps_colors(changes.keys() & names):
        runs = renumbered(runs, stage.numbering.continued_by(runs))
    stage.latest = Numbering.of(runs)

    # New points are a new scene, which opens at its end.
    is_same_scene = not names.intersection(rules.RECIPE)
    last = max(len(each.trace.steps) for each in runs) - 1
    step = min(step, last) if is_same_scene and step is not None else last
    chosen = view_of(values, dataset)
    # The axes hold still under the hand, unless the plane itself is new or new points outgrow them.
    plane = stage.plane if can_skip_search and dataset is stage.dataset else None
    framing = stage.framing if plane or not stage.plane.flatters else None
    if framing and not is_same_scene:
        framing = framing.grown_around(stage.plane.to_axes(dataset.filled)) if stage.shows_features else None
    point = None if stage.view.point is None else chosen.point
    view = replace(
        stage.view, cluster=chosen.cluster, point=point, framing=framing, plane=plane, only_step=step
    )
    show = still(stage.draw(runs, view), step)
    show["scene"] = stage.scene if is_same_scene else ""
    if len(dataset.values) < len(stage.dataset.values) and is_same_scene:
        for panel in show["panels"]:
            panel["ending"] = f"Preview on {len(dataset.values):,} rows"
    result: LiveFrame = {"show": show, "step": step, "isRough": is_rough}
    if "reshaped" in names or not is_same_scene:
        result["handles"] = blob_handles(stage, values)
    return result


def _checked(stage: Stage, request: FrameRequest) -> tuple[dict[str, Any], int | None]:
    """The changes that are asked for, and the step. `rules.changed` then checks each value once more."""
    texts, step, followed = request.get("sliders"), request.get("step"), sliders(stage)
    try:
        if not (followed and isinstance(texts, dict) and texts.keys() <= followed.keys()):
            raise ValueError
        if step is not None and not STEP.accepts(step):
            raise ValueError
        changes = {name: FIELDS[name].parse(str(text)) for name, text in texts.items()}
    except ValueError:
        raise ValidationError("The request is for no slider or step of this page.") from None
    return changes | (changes_of(stage, request["move"]) if "move" in request else {}), step


def _dataset(stage: Stage, values: Experiment, names: set[str]) -> Dataset:
    dataset = stage.dataset
    if names.intersection(rules.RECIPE) and values["source"] == "blobs":
        dataset = edited_dataset(
            generated_data(rules.record(Recipe, values), values["scale"]).dataset, values
        )
    elif (own := stage.plan.data(values)) is not None:
        dataset = edited_dataset(own, values)
    elif any(values[name] != stage.values[name] for name in rules.EDITS):
        dataset = edited_dataset(stage.unedited, values)
    return dataset.sample(min(MAX_DRAWN, MOST_CELLS // len(dataset.features)))


def _deadline() -> Callable[[], None]:
    due = thread_time() + MOST_SECONDS

    def check() -> None:
        if thread_time() > due:
            raise ValidationError("This fit is too slow to follow a hand.")

    return check


def _ghost(stage: Stage, result: Run) -> Ghost:
    last = len(result.trace.steps) - 1
    plot = main_plot(
        Frames.of(result, only_step=last), stage.plane, replace(stage.view, point=None), None, stage.framing
    )
    score = "" if result.ari is None else f", at ARI {result.ari:z.2f}"
    return {"plot": ghost(plot, last), "words": f"From here: {ending(result.trace).lower()}{score}"}

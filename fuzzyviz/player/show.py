"""Gather everything that the player displays: its figures, captions and timeline."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.defaults import SHARED_BELOW
from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Animation
from fuzzyviz.figures.doubts import explained
from fuzzyviz.figures.frames import Frames, affordable_points
from fuzzyviz.figures.framing import Framing
from fuzzyviz.figures.plot import LAYERS, bare_plot, doubts_of, frame_for, main_plot
from fuzzyviz.figures.points import ties
from fuzzyviz.figures.progress import convergence_curves, membership_matrix
from fuzzyviz.figures.view import FLATTERY, Plane, View
from fuzzyviz.phrases import listed
from fuzzyviz.player.arithmetic import arithmetic
from fuzzyviz.player.captions import captions, ending, phases, rules
from fuzzyviz.player.legend import legend, settings_line
from fuzzyviz.player.messages import Arithmetic, PanelShow, Show
from fuzzyviz.studies.agreement import adjusted_rand
from fuzzyviz.studies.run import Replay


def build_show(
    replays: Sequence[Replay],
    view: View,
    titles: Sequence[str] | None = None,
    marked: Sequence[NDArray[np.bool_]] | None = None,
    marks_are: str = "highlighted",
) -> Show:
    """One run with its convergence curves and matrix, or several runs of one data set side by side."""
    dataset, alone = replays[0].dataset, len(replays) == 1
    view, plane, all_frames = _shared_by_panels(replays, view)
    framing = view.framing or frame_for(all_frames, plane, view)
    doubts = [doubts_of(frames, plane) for frames in all_frames]
    panels, annotations = [], None
    for i, frames in enumerate(all_frames):
        plot = main_plot(frames, plane, view, marked[i] if marked else None, framing, doubts[i], annotations)
        annotations = plot.layout["annotations"]
        title = titles[i] if titles else frames.replay.trace.steps[-1].record.label
        panels.append(_panel(frames, title, plot, view.only_step))
    show = _show(panels, _scene(dataset, view))
    show["run"] = _digest(dataset.fingerprint, [_identity(replay) for replay in replays])
    show["rules"] = rules((replay.trace for replay in replays), view.only_step)
    show["footnote"] = " ".join([_footnote(all_frames, plane, view, framing), *explained(doubts)]).strip()
    show["legend"] = legend(replays, view, len(all_frames[0].points), doubts)
    if marked:
        show["legend"].insert(-1, {"mark": "○", "color": style.MARK, "name": marks_are})
    if alone:
        show["side"] = [convergence_curves(replays[0].trace), membership_matrix(all_frames[0])]
        show["arithmetic"] = (
            None if view.point is None else _arithmetic(replays[0], view.point, view.only_step)
        )
    return show


def framing_of(replays: Sequence[Replay], view: View) -> Framing:
    """That of `build_show`, without the work of the show."""
    view, plane, all_frames = _shared_by_panels(replays, replace(view, only_step=0))
    return view.framing or frame_for(all_frames, plane, view)


def _shared_by_panels(replays: Sequence[Replay], view: View) -> tuple[View, Plane, list[Frames]]:
    dataset = replays[0].dataset
    if len(replays) > 1:
        view = (
            replace(view, size=0.72, aspect=0.95)
            if len(replays) > 2
            else replace(view, size=0.85, aspect=1.4)
        )
    plane = view.plane or Plane.of(dataset, view.axes, [replay.final_clusters for replay in replays])
    # Panels draw the same points, or they could not be compared.
    most_points = min(affordable_points(replay) for replay in replays)
    all_frames = [Frames.of(replay, most_points, view.only_step) for replay in replays]
    return view, plane, all_frames


def still_show(dataset: Dataset, view: View, title: str, words: str) -> Show:
    """A plot with nothing to play yet."""
    plot = bare_plot(dataset, view)
    panel = PanelShow(
        title=title, settings="", plot=plot, steps=[{"title": words}], phases=[], ending="", m=None, c=None
    )
    return _show([panel], _scene(dataset, view))


def _show(panels: list[PanelShow], scene: str) -> Show:
    """A show of these panels and nothing else."""
    drawn = {trace.get("name") for panel in panels for trace in panel["plot"].data}
    return Show(
        panels=panels,
        steps=max(len(panel["steps"]) for panel in panels),
        layers=[{"name": name, "about": about} for name, about in LAYERS.items() if name in drawn],
        rules={},
        config=style.CONFIG,
        scene=scene,
        run="",
        side=[],
        arithmetic=None,
        footnote="",
        legend=[],
    )


def _panel(frames: Frames, title: str, plot: Animation, only_step: int | None) -> PanelShow:
    trace, groups = frames.replay.trace, frames.replay.dataset.groups
    steps = captions(trace, only_step)
    captioned = [pair for pair in zip(steps, frames.frame_of_step, strict=True) if pair[0]["title"]]
    if groups is not None:
        scores = [f"ARI {adjusted_rand(groups[frames.points], each):z.2f}" for each in frames.assigned]
        for step, frame in captioned:
            step["score"] = scores[frame]
    if frames.replay.sums_to_one:
        strongest = np.take_along_axis(frames.percents, frames.assigned[..., None], axis=2)
        shares = np.mean(strongest < SHARED_BELOW, axis=(1, 2))
        for step, frame in captioned:
            step["shared"] = f"{shares[frame]:.0%} shared"
    return PanelShow(
        title=title,
        settings=settings_line(frames.replay),
        plot=plot,
        steps=steps,
        phases=phases(trace),
        ending=ending(trace),
        m=frames.replay.final_clusters.m,
        c=frames.replay.c,
    )


def _arithmetic(replay: Replay, point: int, only_step: int | None) -> Arithmetic:
    if only_step is None:
        return arithmetic(replay, point)
    # A step's sums need the memberships before it and the clusters after it, and no other step.
    first = only_step - (replay.trace.steps[only_step].kind == "clusters")
    nearby = replace(replay.trace, steps=replay.trace.steps[first : only_step + 2])
    sums = arithmetic(replace(replay, trace=nearby), point)
    sums["steps"] = [sums["steps"][only_step - first]] * len(replay.trace.steps)
    return sums


def _footnote(all_frames: list[Frames], plane: Plane, view: View, framing: Framing) -> str:
    """How to read the plot, and where it shows less than the whole fit."""
    dataset, drawn = all_frames[0].replay.dataset, len(all_frames[0].points)
    methods = list(dict.fromkeys(frames.replay.trace.steps[-1].record for frames in all_frames))
    notes = [] if all(method.crisp for method in methods) else ["The greyer a point, the more it is shared."]
    if not all(method.sums_to_one for method in methods):
        notes = ["A grey point is shared, or typical of no cluster."]
    if any(ties(frames).any() for frames in all_frames):
        notes = [f"{note[:-1]}; a star is a tie." for note in notes]
    if plane.flatters:
        notes.append(f"{FLATTERY} Arrows show where features grow. The heatmap is these two axes' marginal.")
    elif plane.hides_features and len(plane.titles) == 2:
        notes.append(
            f"Points and ellipses are exact projections from {len(dataset.features)} features. "
            "The heatmap is a marginal: the membership if only these two axes were known."
        )
    elif len(plane.titles) == 2:
        notes.append("Ellipses lie two standard deviations out.")
        if blind := [method.label for method in methods if not method.learns_shape]:
            sentence = "{} ignore{} these shapes." if view.fcm_covariances else "{} see{} only circles."
            notes.append(sentence.format(listed(blind), "s" * (len(blind) == 1)))
    if view.by_label and dataset.labels is not None:
        notes = [note for note in notes if "grey" not in note]
        notes.insert(0, "A point's colour is its true label, and its symbol its cluster.")
    if framing.stretch.max() > 1:
        notes.append("One axis is stretched, and shapes with it.")
    if len(all_frames) > 1 and dataset.groups is not None:
        notes.append("ARI: match with the true groups, from 0 (chance) to 1.")
    if drawn < len(dataset.values):
        notes.append(
            f"All {len(dataset.values):,} rows are fitted; a sample of {drawn:,} is drawn and scored."
        )
    return " ".join(notes)


def _scene(dataset: Dataset, view: View) -> str:
    """Zoom and step are kept while this stays the same. Scaling moves a mixed plane, or renames axes."""
    points = view.window or dataset.sample(100).values.tobytes()
    mixed = len(dataset.features) > 2 and (view.axes is None or isinstance(view.axes, str))
    names = dataset.scaling.axis_names(dataset.features)
    return _digest(points, view.axes, mixed and dataset.scaling.kind, names, view.equal_scales)


def _identity(replay: Replay) -> list[float | None]:
    return [step.objective for step in replay.trace.steps]


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:16]

"""What it does to the experiment when a centre, a point or a blob is dragged to a place on the axes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.data.edits import Cell, Reshaping, has_cell, reshaped_blobs
from fuzzyviz.data.generators import Blob, Recipe, blob_axes, plan_blobs
from fuzzyviz.data.limits import MAX_ROWS
from fuzzyviz.errors import ValidationError
from fuzzyviz.figures.frames import MAX_DRAWN
from fuzzyviz.player.messages import BlobHandles, MoveReport
from fuzzyviz.studies.values import Number
from fuzzyviz.ui.live.stage import Stage
from fuzzyviz.ui.state.experiment import record
from fuzzyviz.ui.state.fields import COORDINATE, STRETCH, Experiment
from fuzzyviz.ui.state.link import STEP

# Standard deviations from a blob's middle, so just outside its ellipse.
HANDLE_REACH = 2.6
INDEX = Number(None, 0, MAX_ROWS)


def movable(stage: Stage) -> list[str]:
    """The kinds of thing that can be dragged on this stage."""
    scaling = stage.dataset.scaling
    allowed = {
        "center": len(stage.runs) == 1 and not stage.plan.prefix,
        "point": stage.shows_features and len(stage.dataset.values) <= MAX_DRAWN and scaling.kind != "rows",
        "blob": stage.values["source"] == "blobs" and not (stage.plan.prefix or scaling.shifts),
    }
    allowed["tip"] = allowed["blob"]
    return [kind for kind, is_allowed in allowed.items() if is_allowed]


def changes_of(stage: Stage, report: MoveReport) -> dict[str, Any]:
    """The fields to set. A report comes from the browser, so nothing in it is taken on trust."""
    match report:
        case {"kind": kind, "index": index, "position": [x, y], "step": step} if (
            kind in movable(stage)
            and INDEX.accepts(index)
            and STEP.accepts(step)
            and COORDINATE.accepts(x)
            and COORDINATE.accepts(y)
        ):
            position = np.array([x, y], dtype=np.float64)
        case _:
            raise ValidationError("That cannot be moved there.")
    if kind == "center":
        return _center_moved(stage, index, position, step)
    if kind == "point":
        return _point_moved(stage, index, position)
    return _blob_moved(stage, index, position, by_tip=kind == "tip")


def blob_handles(stage: Stage, values: Experiment) -> list[BlobHandles]:
    """A handle beyond each end of each blob: one to carry it by, and one to turn and stretch it by."""
    if "blob" not in movable(stage):
        return []
    axes = [values["x"], values["y"]]
    return [
        {
            "blob": (blob.center - _reach(blob))[axes].tolist(),
            "tip": (blob.center + _reach(blob))[axes].tolist(),
        }
        for blob in reshaped_blobs(record(Recipe, values), values["reshaped"] or ())
    ]


def _center_moved(stage: Stage, center: int, position: NDArray[np.float64], step: int) -> dict[str, Any]:
    """Start again from the centres of this step, with one of them moved."""
    run, dataset = stage.runs[0], stage.dataset
    clusters = run.trace.steps[min(step, len(run.trace.steps) - 1)].clusters
    if clusters is None or center >= run.c:
        return {}
    centers = clusters.centers[run.order]
    centers[center] = stage.plane.moved(centers[center], position)
    return {"centers": dataset.rounded_centers(centers)}


def _point_moved(stage: Stage, row: int, position: NDArray[np.float64]) -> dict[str, Any]:
    if not has_cell(stage.dataset, row, 0):
        return {}
    # Only the plotted features are set, so the others, which may be missing, need not be the point's own.
    point = stage.plane.moved(np.zeros(len(stage.dataset.features)), position)
    (values,) = stage.unedited.rounded_centers(point[None])
    moved = [tuple(Cell(row, feature, values[feature])) for feature in stage.columns]
    others = [cell for cell in stage.values["moved"] or () if cell[:2] not in [each[:2] for each in moved]]
    return {f"{stage.plan.prefix}moved": (*others, *moved)}


def _blob_moved(stage: Stage, index: int, position: NDArray[np.float64], by_tip: bool) -> dict[str, Any]:
    planned = plan_blobs(record(Recipe, stage.values))
    if index >= len(planned):
        return {}
    reshapings = {each[0]: Reshaping(*each) for each in stage.values["reshaped"] or ()}
    before, place = reshapings.get(index + 1, Reshaping(index + 1)), position[np.argsort(stage.columns)]
    blob = before.of(planned[index])
    if by_tip:
        across, up = (place - blob.center).tolist()
        turn = (np.degrees(np.arctan2(up, across)) - planned[index].degrees + 180) % 360 - 180
        stretch = np.hypot(across, up) / (HANDLE_REACH * planned[index].spread[0])
        stretch = np.clip(stretch, STRETCH.low, STRETCH.high)
        after = before._replace(turn=round(float(turn), 1), stretch=round(float(stretch), 3))
    else:
        across, up = (place + _reach(blob) - planned[index].center).tolist()
        after = before._replace(across=round(across, 3), up=round(up, 3))
    return {"reshaped": tuple(map(tuple, sorted((reshapings | {after.blob: after}).values())))}


def _reach(blob: Blob) -> NDArray[np.float64]:
    return HANDLE_REACH * blob_axes(blob.spread, blob.degrees)[0]

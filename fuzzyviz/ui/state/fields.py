"""Every value that makes up an experiment, with its range and its default.

A link leaves out what is at its default, so these defaults are part of the link format: to change one, or to
narrow a range, raise the version in `link.py` and migrate the older links.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from fuzzyviz.course.outline import NUMBERED, LessonName
from fuzzyviz.course.settings import KNOBS, SETTINGS
from fuzzyviz.data.limits import MAX_FEATURES, MAX_ROWS
from fuzzyviz.data.presets import PRESETS
from fuzzyviz.data.scaling import Scale
from fuzzyviz.defaults import CLUSTERS_TRIED, LARGEST_VALUE, METHOD_KEYS, STARTS
from fuzzyviz.studies.ranges import LARGEST_SEED, MAX_CLUSTERS_IN_APP, SETTING_RANGES
from fuzzyviz.studies.results.tables import ROW_KINDS
from fuzzyviz.studies.starts import STUDIED_STARTS
from fuzzyviz.studies.values import Choice, Mark, Number, Order, PlacedCenters, Records

Experiment = Mapping[str, Any]

PANELS = "abc"
MOST_BLOBS = 12
COORDINATE = Number(None, -LARGEST_VALUE, LARGEST_VALUE)
STRETCH = Number(None, 0.05, 20.0)
# The fields that have a slider, which the picture follows while it is dragged.
SLIDERS = (
    *("c", "m", "init", "warmup", "tol", "max_iter", "ridge", "columns"),
    *("blobs", "elongation", "orientation", "fan", "separation"),
    *("size_imbalance", "spread_imbalance", "outliers"),
)


DATA_FIELDS: dict[str, Any] = {
    "source": Choice("preset", ("preset", "blobs", "upload", "drawn")),
    "preset": Choice("three-shapes", tuple(PRESETS)),
    "scale": Choice("auto", get_args(Scale)),
    "blobs": Number(3, 1, MOST_BLOBS),
    "points": Number(450, 30, 100_000),
    "elongation": Number(5.0, 1.0, 20.0),
    "orientation": Number(30, 0, 180),
    "fan": Number(50, 0, 90),
    "separation": Number(5.0, 0.0, 15.0),
    "size_imbalance": Number(1.0, 1.0, 20.0),
    "spread_imbalance": Number(1.0, 1.0, 8.0),
    "outliers": Number(0, 0, 50),
    "data_seed": Number(0, 0, LARGEST_SEED),
    # Tells one upload or drawing from another, since a link cannot hold them.
    "data": Mark(None),
    # The c that the app set for an upload. As long as c is this, a new table opens at its own recommended c.
    "auto_c": Number(None, 2, MAX_CLUSTERS_IN_APP),
    # The rows of these two are a `Cell` and a `Reshaping`.
    "moved": Records(
        None,
        (Number(None, 1, MAX_ROWS), Number(None, 0, MAX_FEATURES - 1), COORDINATE),
        100,
        "7_0_1.5~7_1_-2",
    ),
    "reshaped": Records(
        None,
        (Number(None, 1, MOST_BLOBS), *[Number(None, -1e6, 1e6)] * 2, Number(None, -180.0, 180.0), STRETCH),
        MOST_BLOBS,
        "2_1.5_0_45_1.2",
    ),
}
FIT_FIELDS: dict[str, Any] = {
    **SETTING_RANGES,
    "centers": PlacedCenters(None),
    # Where a drag has left the clusters in other colours than they would get afresh.
    "numbers": Order(None),
}
VIEW_FIELDS: dict[str, Any] = {
    "plane": Choice("clusters", ("clusters", "features", "pca")),
    "color": Choice("clusters", ("clusters", "labels")),
    "x": Number(0, 0, MAX_FEATURES - 1),
    "y": Number(1, 0, MAX_FEATURES - 1),
    "heatmap": Number(0, 0, MAX_CLUSTERS_IN_APP),
    "fcm_shape": Choice("circles", ("circles", "covariances")),
    "scales": Choice("fill", ("fill", "equal")),
    "row": Number(0, 0, MAX_ROWS),
}
PAGE_FIELDS: dict[str, Any] = {
    "panels": Choice(3, (2, 3)),
    **{
        f"{panel}_method": Choice(method, METHOD_KEYS)
        for panel, method in zip(PANELS, METHOD_KEYS, strict=False)
    },
    **{f"{panel}_init": Choice("shared", ("shared", *STARTS)) for panel in PANELS},
    **{f"{panel}_m": Number(None, 1.05, 5.0) for panel in PANELS},
    "compare_numbers": Order(None),
    **{f"{panel}_safeguards": Choice("shared", ("shared", "on", "off")) for panel in PANELS},
    "mark": Choice("none", ("none", "disputed", "wrong")),
    "seeds": Number(50, 5, 500),
    "replay_init": Choice(None, STUDIED_STARTS),
    "replay_seed": Number(0, 0, LARGEST_SEED + 500),
    "sweep": Choice("c", ("c", "m")),
    "max_c": Number(CLUSTERS_TRIED, 3, MAX_CLUSTERS_IN_APP),
    "from_cluster": Number(1, 1, MAX_CLUSTERS_IN_APP),
    "to_cluster": Number(2, 1, MAX_CLUSTERS_IN_APP),
    "section": Choice("overview", ("overview", "features", "rows", "crosstab", "stability", "new")),
    "detail": Choice("means", ("means", "boxes", "lines", "centers")),
    "rows": Choice("typical", tuple(ROW_KINDS)),
    "lesson": LessonName(NUMBERED[0]),
    "lesson_data": Choice("lesson", ("lesson", "mine")),
    # None leaves a knob, or the picked row, where the lesson puts it.
    **{
        f"lesson_{name}": replace((DATA_FIELDS | FIT_FIELDS | SETTINGS)[name], default=None)
        for name in (*KNOBS, "row", "moved", "numbers")
    },
}
FIELDS = DATA_FIELDS | FIT_FIELDS | VIEW_FIELDS | PAGE_FIELDS


def defaults(*names: str) -> dict[str, Any]:
    """The default of each named field, or of all."""
    return {name: FIELDS[name].default for name in names or FIELDS}


def preset_fields(name: str) -> dict[str, Any]:
    """What it takes to show a preset at its best."""
    preset = PRESETS[name]
    return {"source": "preset", "preset": name, "c": preset.c, "x": preset.axes[0], "y": preset.axes[1]}

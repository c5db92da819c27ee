"""What a lesson can set, and which of that it can offer as a control. The names are those of a link."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from fuzzyviz.clustering import METHODS
from fuzzyviz.data.limits import MAX_FEATURES, MAX_ROWS
from fuzzyviz.data.scaling import Scale
from fuzzyviz.defaults import M
from fuzzyviz.studies.ranges import SETTING_RANGES
from fuzzyviz.studies.settings import Settings
from fuzzyviz.studies.values import Choice, Field, Number, Text

Values = Mapping[str, Any]

# A lesson teaches the published algorithm unless it says otherwise.
SETTINGS: dict[str, Field] = SETTING_RANGES | {
    "m": Number(M, 1.0, 5.0),
    "safeguards": Choice("off", ("off", "on")),
    "dataset": Text(None),
    "columns": Number(None, 2, MAX_FEATURES),
    "scale": Choice("auto", get_args(Scale)),
    "plane": Choice("features", ("features", "pca", "clusters")),
    "scales": Choice("fill", ("fill", "equal")),
    "x": Number(0, 0, MAX_FEATURES - 1),
    "y": Number(1, 0, MAX_FEATURES - 1),
    "row": Number(0, 0, MAX_ROWS),
}


@dataclass(frozen=True)
class Knob:
    label: str
    about: str
    step: float | None = None
    """Of its slider. Without one, it is a row of buttons."""


KNOBS = {
    "dataset": Knob("Data", "Which points are clustered."),
    "method": Knob("Method", "How distances become memberships."),
    "c": Knob("Clusters c", "How many clusters to look for.", 1),
    "m": Knob("Fuzzifier m", "The larger m, the more evenly a point is shared.", 0.05),
    "init": Knob("Start", "Where the run begins."),
    "seed": Knob("Seed", "Fixes the start's random choices."),
    "ridge": Knob("Ridge", "The share of a cluster's mean variance that is added in every direction."),
    "safeguards": Knob("Safeguards", "Off, the method runs as published."),
    "columns": Knob("Columns", "How many of the table's columns are clustered.", 1),
}


def settings_of(values: Values) -> Settings:
    """FCM at m = 1 is k-means, so that one slider leads from the one to the other."""
    settings = Settings(**{name: values[name] for name in SETTING_RANGES})
    return (
        replace(settings, method="kmeans", m=M) if (settings.method, settings.m) == ("fcm", 1) else settings
    )


def idle_knobs(values: Values) -> list[str]:
    """Those that mean nothing for the chosen method."""
    method = METHODS[values["method"]]
    acts = {
        "m": method.has_m,
        "ridge": method.ridge_parameter is not None,
        "safeguards": method.has_noise and settings_of(values).allows_safeguards,
    }
    return [name for name, does in acts.items() if not does]


def written(value: Any) -> str:
    """A value as a control shows it. Its field reads that back."""
    return np.format_float_positional(value, trim="-") if isinstance(value, float) else str(value)

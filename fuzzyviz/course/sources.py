"""The data that a lesson can name: a preset, a scene, the landscape, or a file beside the lesson."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.course.pictures.landscape import landscape
from fuzzyviz.course.pictures.reading import PICTURE_SUFFIXES, read_pixels
from fuzzyviz.course.scenes import SCENES, UPRIGHT_COLUMNS
from fuzzyviz.course.settings import Values
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.presets import PRESETS, load_preset
from fuzzyviz.data.scaling import Scale, fit_scaling
from fuzzyviz.data.tables import prepare, read_table
from fuzzyviz.defaults import N_CLUSTERS
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import quoted
from fuzzyviz.studies.ranges import MAX_CLUSTERS_IN_APP

LANDSCAPE = "landscape"


@dataclass(frozen=True, eq=False)
class Source:
    whole: Dataset
    suited: dict[str, Any] = field(default_factory=dict)
    """The settings that show it best."""
    picture: tuple[int, int] | None = None
    """Height and width, if its rows are pixels."""

    def dataset(self, values: Values) -> Dataset:
        whole, columns = self.whole, values["columns"]
        if columns is None or columns >= len(whole.features):
            return whole
        points = np.ascontiguousarray(whole.values[:, :columns])
        scaling = fit_scaling(points, whole.scaling.kind)
        return replace(whole, values=points, features=whole.features[:columns], scaling=scaling)


def find_source(name: str, folder: Path, scale: Scale) -> Source:
    if name in PRESETS:
        preset = PRESETS[name]
        return Source(load_preset(name, scale), {"c": preset.c, "x": preset.axes[0], "y": preset.axes[1]})
    if name in SCENES or name == LANDSCAPE:
        return _built_in(name, scale)
    if not Path(name).suffix:
        known = ", ".join([*PRESETS, *SCENES, LANDSCAPE])
        raise ValidationError(f"There is no data called {quoted(name)}. Name a file, or one of {known}.")
    path = file_beside(name, folder)
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return picture_source(name, read_pixels(path))
    dataset = prepare(read_table(path), scale=scale)
    groups = len(dataset.group_names)
    return Source(dataset, {"c": groups if 2 <= groups <= MAX_CLUSTERS_IN_APP else N_CLUSTERS})


def file_beside(name: str, folder: Path) -> Path:
    """A lesson may come from anyone, and its site goes to everyone, so it reads no other file."""
    path = folder / name
    if Path(name).name != name or path.resolve().parent != folder.resolve():
        raise ValidationError(f"{quoted(name)} is not beside the lesson. Put the file in the same folder.")
    if not path.is_file():
        raise ValidationError(f"There is no file {quoted(name)} beside the lesson.")
    return path


def picture_source(name: str, pixels: NDArray[np.uint8]) -> Source:
    dataset = Dataset.from_values(name, pixels.reshape(-1, 3), ("red", "green", "blue"), scale="none")
    return Source(dataset, {"plane": "pca"}, (pixels.shape[0], pixels.shape[1]))


@cache
def _built_in(name: str, scale: Scale) -> Source:
    if name == LANDSCAPE:
        return picture_source("Landscape", landscape())
    scene = SCENES[name]()
    scene = scene if scale == "auto" else replace(scene, scaling=fit_scaling(scene.values, scale))
    return Source(scene, {"y": UPRIGHT_COLUMNS.get(name, 1)})

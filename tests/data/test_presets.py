import numpy as np
import pytest

from fuzzyviz import ValidationError
from fuzzyviz.data.presets import PRESETS, load_preset
from fuzzyviz.data.scenes import make_scenes
from fuzzyviz.shipped import shipped
from fuzzyviz.studies.run import run
from fuzzyviz.studies.settings import Settings


def test_the_files_are_what_the_generators_make_and_are_described():
    scenes, guide = make_scenes(), (shipped("datasets") / "README.md").read_text(encoding="utf-8")
    assert {path.stem for path in shipped("datasets").glob("*.csv")} == set(scenes) < set(PRESETS)
    for name, scene in scenes.items():
        assert np.array_equal(load_preset(name).X, scene.values) and f"`{name}.csv`" in guide


@pytest.mark.parametrize(
    ("name", "fcm", "gk", "gg"),
    [
        ("three-shapes", (0.3, 0.5), (0.55, 0.8), (0.95, 1)),
        ("two-strips", (-0.02, 0.02), (0.97, 1), (0.97, 1)),
        ("two-bars", (0.6, 0.75), (0.9, 1), (0.9, 1)),
        ("unequal-sizes", (0, 0.5), (0, 0.5), (0.99, 1)),
        ("round-blobs", (1, 1), (1, 1), (1, 1)),
        ("cross", (-0.1, 0.2), (0.75, 1), (0.75, 1)),
    ],
)
def test_each_scene_shows_what_it_says(name, fcm, gk, gg):
    for method, (low, high) in {"fcm": fcm, "gk": gk, "gg": gg}.items():
        assert low <= run(load_preset(name), Settings(method, PRESETS[name].c)).ari <= high


@pytest.mark.parametrize(
    ("name", "shape", "scaling"),
    [("iris", (150, 4), "none"), ("wine", (178, 13), "standard"), ("breast-cancer", (569, 30), "standard")],
)
def test_the_classics(name, shape, scaling):
    dataset = load_preset(name)
    assert (dataset.values.shape, dataset.scaling.kind, dataset.groups.max() + 1) == (
        shape,
        scaling,
        PRESETS[name].c,
    )


def test_an_unknown_preset_lists_the_known():
    with pytest.raises(ValidationError, match="two-strips"):
        load_preset("../pyproject")

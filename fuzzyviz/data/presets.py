"""Ready-made data: the scenes in `datasets/`, and three classics from scikit-learn."""

from dataclasses import dataclass, replace
from functools import lru_cache

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.scaling import Scale
from fuzzyviz.data.tables import prepare, read_table
from fuzzyviz.errors import ValidationError
from fuzzyviz.shipped import shipped


@dataclass(frozen=True)
class Preset:
    title: str
    c: int
    shows: str
    axes: tuple[int, int] = (0, 1)
    """The two features that show its groups best."""
    from_scikit_learn: bool = False
    auto_scale: Scale = "none"
    """What "auto" means for it. Features that share one unit, as Iris's do, keep their geometry."""


PRESETS = {
    "triangle": Preset("Triangle", 3, "Where two bands cross, a point belongs to both: that is fuzzy."),
    "three-shapes": Preset("Three shapes", 3, "FCM misjudges shape and GK misjudges size; GG gets both."),
    "two-strips": Preset("Two strips", 2, "FCM cuts across both, and as a start often misleads GG."),
    "two-bars": Preset("Two bars", 2, "FCM clips the bars' ends; GK and GG follow them."),
    "four-in-a-row": Preset(
        "Four in a row", 4, "GG finds all four from FCM, but almost never from a random start."
    ),
    "unequal-sizes": Preset("Unequal sizes", 3, "FCM and GK split the broad blob; GG keeps it whole."),
    "round-blobs": Preset("Round blobs", 3, "An easy case, on which all three methods agree."),
    "outlier": Preset("One outlier", 2, "A single stray point swells a cluster, or takes one for itself."),
    "cross": Preset("Gustafson's cross", 2, "Two arms with almost one centre: only shape parts them."),
    "butterfly": Preset("Butterfly", 2, "The middle point belongs to each wing by one half."),
    "coin-flip": Preset(
        "Blobs and a coin flip", 3, "Textbook GG splits on a yes/no column that means nothing."
    ),
    "iris": Preset("Iris", 3, "Three species of iris, of which two overlap.", (2, 3), True),
    "wine": Preset("Wine", 3, "Three cultivars, measured in very different units.", (0, 6), True, "standard"),
    "breast-cancer": Preset(
        "Breast cancer", 2, "Benign and malignant tumours in 30 features.", (20, 27), True, "standard"
    ),
}


@lru_cache(maxsize=64)
def load_preset(name: str, scale: Scale = "auto") -> Dataset:
    if name not in PRESETS:
        raise ValidationError(f"There is no preset {name!r}. Choose from: {', '.join(PRESETS)}.")
    preset = PRESETS[name]
    scale = preset.auto_scale if scale == "auto" else scale
    if not preset.from_scikit_learn:
        scene = prepare(read_table(shipped("datasets") / f"{name}.csv"), scale=scale)
        return replace(scene, name=preset.title, textbook=len(scene.features) == 2)

    from sklearn import datasets  # Slow to import, and most visits never need it.

    bunch = getattr(datasets, f"load_{name.replace('-', '_')}")()
    features = tuple(map(str, bunch.feature_names))
    return Dataset.from_values(preset.title, bunch.data, features, bunch.target_names[bunch.target], scale)

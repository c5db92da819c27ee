"""Data that only the lessons need. The same numbers come out on every machine."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.generators import Blob, sample_blobs
from fuzzyviz.data.presets import PRESETS, load_preset


def touching_blobs() -> Dataset:
    points, labels = sample_blobs([Blob(70, at, (1, 1)) for at in [(0, 0), (4, 0), (2, 3.4)]], seed=3)
    return Dataset.from_values("Touching blobs", points, labels=labels, scale="none")


def far_point() -> Dataset:
    """Two mirrored blobs. The last two rows are as far from the one as from the other."""
    left, _ = sample_blobs([Blob(22, (-4, 0), (1.1, 1.1))], seed=6)
    points = [*left, *left * [-1, 1], (0, 0), (0, 15)]
    return Dataset.from_values("Two blobs and a stray", points, scale="none")


def blobs_and_noise() -> Dataset:
    """Round blobs in the first two columns. The others have the blobs' own spread, and no groups."""
    blobs = load_preset("round-blobs")
    noise = np.random.RandomState(0).standard_normal((len(blobs.values), 58))
    features = ("x", "y", *(f"noise {number}" for number in range(1, 59)))
    return Dataset.from_values(
        "Blobs and noise", np.hstack([blobs.values, noise]), features, blobs.labels, "none"
    )


def few_wines() -> Dataset:
    wine = load_preset("wine")
    return replace(wine.subset(np.arange(0, len(wine.values), 5)), name="36 wines", rows=np.arange(36))


def coin_flip_side() -> Dataset:
    return replace(load_preset("coin-flip"), name="Coin flip, side view")


def even_scatter() -> Dataset:
    points = np.random.RandomState(5).uniform(0, [10, 7], (300, 2))
    return Dataset.from_values("Even scatter", points, scale="none")


SCENES: dict[str, Callable[[], Dataset]] = {
    "touching-blobs": touching_blobs,
    "far-point": far_point,
    "blobs-and-noise": blobs_and_noise,
    "coin-flip-side": coin_flip_side,
    "few-wines": few_wines,
    "even-scatter": even_scatter,
}
# The column that is plotted upwards, where that is not the second.
UPRIGHT_COLUMNS = {"coin-flip-side": 2, "few-wines": PRESETS["wine"].axes[1]}

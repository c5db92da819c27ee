"""How the files in `datasets/` were made. `python -m fuzzyviz.data.scenes` writes them again."""

import numpy as np

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.generators import Blob, sample_blobs
from fuzzyviz.data.writing import dataset_csv
from fuzzyviz.shipped import shipped

# The twenty points of Gustafson and Kessel (1978): the level arm, then the upright one.
CROSS = [
    *[(-9.75, -0.15), (-6.44, 0.34), (-4.69, -0.30), (-2.04, 0.37), (-1.24, 0.45)],
    *[(0.33, -0.08), (5.04, -0.21), (5.86, -0.25), (7.54, 0.16), (7.67, 0.24)],
    *[(-0.30, -8.07), (0.13, -7.13), (-0.37, -5.18), (0.03, -3.33), (0.35, -2.63)],
    *[(0.23, -2.68), (-0.05, -2.00), (0.41, 0.37), (0.69, 4.75), (0.74, 8.87)],
]
WING = [(3, -2), (3, 0), (3, 2), (2, -1), (2, 0), (2, 1), (1, 0)]
BUTTERFLY = [*[(-x, y) for x, y in WING], (0, 0), *WING[::-1]]
THREE_SHAPES = [
    Blob(260, (-2.8, 0.6), (2.1, 1.25), 75),
    Blob(150, (1.7, 0.2), (3.0, 0.4), 55),
    Blob(60, (3.3, -2.2), (0.9, 0.35), -10),
]
TRIANGLE = [
    Blob(190, (-2.1, 0.3), (2.2, 0.5), 40),
    Blob(190, (2.1, 0.3), (2.2, 0.5), -40),
    Blob(190, (0, -1.2), (2.9, 0.5)),
]
UNEQUAL_SIZES = [Blob(400, (0, 0), (2, 2)), Blob(40, (8, 2), (0.4, 0.4)), Blob(40, (8, -2), (0.4, 0.4))]
ROUND_BLOBS = [Blob(50, center, (1, 1)) for center in [(0, 0), (6, 0), (3, 5)]]


def _sampled(blobs: list[Blob], seed: int) -> Dataset:
    points, labels = sample_blobs(blobs, seed)
    return Dataset.from_values("", points.round(3), labels=labels)


def _with_stray(scene: Dataset, stray: tuple[float, float]) -> Dataset:
    labels = np.array([*np.asarray(scene.labels), None])
    return Dataset.from_values("", [*scene.values, stray], labels=labels)


def _with_coin(scene: Dataset, seed: int) -> Dataset:
    flips = np.random.default_rng(seed).integers(2, size=len(scene.values))
    return Dataset.from_values("", np.column_stack([scene.values, flips]), ("x", "y", "coin"), scene.labels)


def make_scenes() -> dict[str, Dataset]:
    """The seeds are chosen. On other samples, GG may part two strips from FCM, or lose the triangle."""
    return {
        "triangle": _sampled(TRIANGLE, seed=40),
        "three-shapes": _sampled(THREE_SHAPES, seed=0),
        "two-strips": _sampled([Blob(100, (0, y), (10, 0.5)) for y in (0, 4)], seed=5),
        "two-bars": _sampled([Blob(150, (0, 0), (3, 0.25)), Blob(150, (4, 4), (0.25, 3))], seed=1),
        "four-in-a-row": _sampled([Blob(60, (3 * i, 3 * i), (0.4, 0.4)) for i in range(4)], seed=2),
        "unequal-sizes": _sampled(UNEQUAL_SIZES, seed=0),
        "round-blobs": _sampled(ROUND_BLOBS, seed=2),
        "outlier": _with_stray(_sampled([Blob(80, (0, y), (2.5, 0.25)) for y in (0, -3)], seed=0), (3, 9)),
        "coin-flip": _with_coin(
            _sampled([Blob(120, at, (1.2, 0.8), 30) for at in [(0, 0), (6, 0), (3, 5)]], seed=0), 0
        ),
        "cross": Dataset.from_values("", CROSS, labels=np.repeat([1, 2], 10)),
        "butterfly": Dataset.from_values("", BUTTERFLY),
    }


if __name__ == "__main__":
    for name, scene in make_scenes().items():
        (shipped("datasets") / f"{name}.csv").write_bytes(dataset_csv(scene))

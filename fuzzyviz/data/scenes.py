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
ROUND_BLOBS = [Blob(50, center, (1, 1)) for center in [(0, 0), (6, 0), (3, 5)]]


def _sampled(blobs: list[Blob], seed: int, outliers: int = 0) -> Dataset:
    points, labels = sample_blobs(blobs, seed, outliers)
    return Dataset.from_values("", points.round(3), labels=labels)


def make_scenes() -> dict[str, Dataset]:
    return {
        "three-shapes": _sampled(
            [
                Blob(260, (-3.5, 0.4), (2.4, 1.2), 60),
                Blob(150, (2.8, -0.6), (3.2, 0.35), 40),
                Blob(60, (4.6, -2.6), (0.9, 0.3), 20),
            ],
            seed=0,
        ),
        "two-strips": _sampled([Blob(100, (0, y), (10, 0.5)) for y in (0, 4)], seed=0),
        "two-bars": _sampled([Blob(150, (0, 0), (3, 0.25)), Blob(150, (4, 4), (0.25, 3))], seed=0),
        "four-in-a-row": _sampled([Blob(60, (3 * i, 3 * i), (0.4, 0.4)) for i in range(4)], seed=0),
        "unequal-sizes": _sampled(
            [Blob(400, (0, 0), (2, 2)), Blob(40, (7.5, 2), (0.4, 0.4)), Blob(40, (7.5, -2), (0.4, 0.4))],
            seed=0,
        ),
        "round-blobs": _sampled(ROUND_BLOBS, seed=0),
        "outliers": _sampled(
            [Blob(80, (0, 0), (1.5, 0.3), 30), Blob(80, (3, -1.5), (1.5, 0.3), 30)], seed=0, outliers=6
        ),
        "cross": Dataset.from_values("", CROSS, labels=np.repeat([1, 2], 10)),
        "butterfly": Dataset.from_values("", BUTTERFLY),
    }


if __name__ == "__main__":
    for name, scene in make_scenes().items():
        (shipped("datasets") / f"{name}.csv").write_bytes(dataset_csv(scene))

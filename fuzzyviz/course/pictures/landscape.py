"""The picture that ships: it is painted here, from a few curves."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

WIDTH, HEIGHT = 128, 96
SKY, CLOUD, MEADOW, BALLOON = (70, 140, 220), (248, 246, 240), (62, 138, 62), (222, 62, 48)
# Each is a place, and a width and height.
CLOUDS = [(22, 22, 15, 6), (34, 17, 10, 6), (108, 47, 19, 6), (118, 41, 10, 6), (12, 50, 16, 4)]
HOUSES = [(20, 75, 7), (98, 80, 9)]


def landscape() -> NDArray[np.uint8]:
    """Sky, clouds with soft edges, a meadow with two houses, and a balloon. Shaped (height, width, RGB)."""
    y, x = np.mgrid[:HEIGHT, :WIDTH].astype(float)
    picture = np.add(SKY, (y[..., None] / HEIGHT - 0.3) * [60, 50, 15])

    def paint(color: ArrayLike, cover: NDArray[np.float64], light: ArrayLike = 1.0) -> None:
        lit = np.asarray(light)[..., None] * np.asarray(color)
        picture[:] += cover.clip(0, 1)[..., None] * (lit - picture)

    puffs = [np.exp(-(((x - a) / w) ** 2 + ((y - b) / h) ** 2)) for a, b, w, h in CLOUDS]
    paint(CLOUD, 1.55 * np.sum(puffs, axis=0) - 0.1)
    paint(MEADOW, y - 65 - 5 * np.sin(x / 17), 0.86 + 0.06 * np.sin(x / 9 + y / 5))
    paint(MEADOW, y - 79 + 5 * np.sin(x / 23 - 0.4), 1.12 + 0.08 * np.sin(y / 2 - x / 13))
    for across, down, size in HOUSES:
        paint(CLOUD, np.minimum(size - abs(x - across), size / 2 - abs(y - down - size / 2)) + 0.5, 0.95)
        paint(BALLOON, np.minimum(y - down + size - 0.75 * abs(x - across), down - y + 1), 0.9)

    taper = 1 + 0.035 * (y - 26).clip(0)
    paint(BALLOON, 17 - np.hypot((x - 70) * taper, (y - 26) * 0.9), 1.02 - (x - 64) ** 2 / 2200)
    paint(BALLOON, np.minimum(3.5 - abs(x - 70), 2.5 - abs(y - 51)), 0.75)
    grain = np.random.RandomState(0).normal(0, 2.5, picture.shape)
    return (picture + grain).round().clip(0, 255).astype(np.uint8)

"""The one pass over the points: distances, then memberships, then weighted moments."""

import math

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.compiling import compiled, helper

BLOCK = 256
GIVEN, FCM, GK, GG = range(4)
CODES = {"fcm": FCM, "gk": GK, "gg": GG}
HUGE = 1e300


@compiled
def pack(rows: Floats, blocks: Floats) -> None:
    n, p = rows.shape
    for b in range(len(blocks)):
        for a in range(p):
            for k in range(BLOCK):
                blocks[b, a, k] = rows[min(b * BLOCK + k, n - 1), a]


@compiled
def distances(
    x: Floats, size: int, centers: Floats, whitening: Floats, offsets: Floats, work: Floats, d: Floats
) -> None:
    c, p = centers.shape
    for i in range(c):
        for k in range(size):
            d[i, k] = offsets[i]
        for a in range(p):
            if whitening.shape[1] == 1:
                for k in range(size):
                    d[i, k] += ((x[a, k] - centers[i, a]) * whitening[i, 0, a]) ** 2
                continue
            for k in range(size):
                work[a, k] = x[a, k] - centers[i, a]
                work[p, k] = 0.0
            for b in range(a + 1):
                for k in range(size):
                    work[p, k] += whitening[i, a, b] * work[b, k]
            for k in range(size):
                d[i, k] += work[p, k] ** 2


@compiled
def sweep(
    blocks: Floats,
    first: int,
    last: int,
    method: int,
    m: float,
    centers: Floats,
    whitening: Floats,
    offsets: Floats,
    memberships: Floats,
    moments: Floats,
) -> tuple[float, float]:
    c, p = centers.shape
    n = memberships.shape[1]
    d, u, work = np.empty((c, BLOCK)), np.empty((c, BLOCK)), np.empty((p + 1, BLOCK))
    objective = change = 0.0
    moments[:] = 0.0
    for block in range(first, last):
        x, start = blocks[block], block * BLOCK
        size = min(BLOCK, n - start)
        if method == GIVEN:
            for i in range(c):
                for k in range(size):
                    u[i, k] = memberships[i, start + k]
        else:
            distances(x, size, centers, whitening, offsets, work, d)
            for k in range(size):
                nearest = HUGE
                for i in range(c):
                    d[i, k] = min(d[i, k], HUGE)
                    nearest = min(nearest, d[i, k])
                total = density = 0.0
                for i in range(c):
                    if method == GG:
                        density += math.exp(nearest - d[i, k])
                        u[i, k] = math.exp((nearest - d[i, k]) / (m - 1))
                    else:
                        u[i, k] = 1.0 if d[i, k] == nearest else (nearest / d[i, k]) ** (1 / (m - 1))
                    total += u[i, k]
                for i in range(c):
                    u[i, k] /= total
                    change = max(change, abs(u[i, k] - memberships[i, start + k]))
                    memberships[i, start + k] = u[i, k]
                if method == GG:
                    objective += math.log(density) - nearest - p / 2 * math.log(2 * math.pi)
                else:
                    objective += nearest * total ** (1 - m)
        if moments.shape[1] == 0:
            continue
        for i in range(c):
            for k in range(size):
                u[i, k] = u[i, k] ** m
                work[0, k] = 1.0
            for a in range(p):
                for k in range(size):
                    work[a + 1, k] = x[a, k] - centers[i, a]
            for a in range(moments.shape[1]):
                for b in range(a, p + 1):
                    total = 0.0
                    for k in range(size):
                        total += u[i, k] * work[a, k] * work[b, k]
                    moments[i, a, b] += total
    return objective, change


@helper
def _uniform(seed: int, index: int) -> float:
    """The index-th number of a SplitMix64 stream, in (0, 1]: any row can be drawn without the others."""
    z = np.uint64(seed) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11)) + 1) * 2.0**-53


@compiled
def draw_memberships(seed: int, rows: Integers, memberships: Floats) -> None:
    """Fill (c, len(rows)) with the random memberships that this seed gives those rows."""
    c, n = memberships.shape
    for k in range(n):
        total = 0.0
        for i in range(c):
            memberships[i, k] = _uniform(seed, rows[k] * c + i)
            total += memberships[i, k]
        for i in range(c):
            memberships[i, k] /= total


@compiled
def strongest(memberships: Floats, labels: Integers) -> None:
    """The argmax over clusters, for which NumPy would copy the whole matrix."""
    for k in range(len(labels)):
        label, largest = 0, memberships[0, k]
        for i in range(1, len(memberships)):
            if memberships[i, k] > largest:
                label, largest = i, memberships[i, k]
        labels[k] = label

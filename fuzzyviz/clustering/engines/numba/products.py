"""The pass of `kernel` for wide rows, whose moments and whitened distances are matrix products.

A block of rows is copied to `y`, which has a row for each feature, after a first row for the 1 of (1, δ).
BLAS reads every array transposed, so to it `y` has a row for each point.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.engines.numba import kernel
from fuzzyviz.clustering.engines.numba.blas import PLAIN, RIGHT, TRANSPOSED, UPPER, syrk, trmm
from fuzzyviz.clustering.engines.numba.compiling import compiled_without_gil, inlined, summing
from fuzzyviz.clustering.engines.numba.lanes import (
    WIDTH,
    everywhere,
    lane_array,
    largest,
    load,
    prefetch,
    store,
    total,
)
from fuzzyviz.clustering.engines.protocol import Measure
from fuzzyviz.clustering.methods.operations import if_less, minimum
from fuzzyviz.clustering.methods.rules import FARTHEST

# BLAS and `_measure_plain` first copy what they multiply, which is repaid only from so many columns on.
_VERY_WIDE = 200
# A row that weighs under this share of its block's heaviest changes no digit of a covariance.
_NEGLIGIBLE = 1e-24
#: Groups to a block. It is odd, since the cache is bad at rows that are a power of two apart.
BLOCK = 9
# So many features of a block stay in the fastest cache while all clusters use them.
_FEATURES_AT_ONCE = 6
# |x|² − 2 x·v + |v|² loses five digits where it is this share of |v|². Nearer points are measured directly.
_CANCELLING = 1e-5


class Room(NamedTuple):
    """What one thread needs beside its workspace: y, the same as a plain table, and the rows that count."""

    y: Floats
    table: Floats
    heavy: Integers


class Centered(NamedTuple):
    """The centres as seen from a point amid the data: that origin, and each v − origin and its square."""

    origin: Floats
    shifts: Floats
    squares: Floats


def centered(centers: Floats, origin: Floats) -> Centered:
    shifts = centers - origin
    return Centered(origin, shifts, np.einsum("ia,ia->i", shifts, shifts))


def make_room(p: int) -> Room:
    y = lane_array(p + 1, BLOCK)
    return Room(y, y.reshape(p + 1, -1), np.empty(BLOCK * WIDTH, dtype=np.int64))


@summing
def _add_products(left: Floats, right: Floats, count: int, sums: Floats, is_triangle: bool) -> None:
    """sums += left rightᵀ over the first `count` columns, or at least its lower triangle.

    Three rows meet three at a time, so that each number that is fetched is used thrice.
    """
    rows, columns = len(left), len(right)
    for i in range(0, rows, 3):
        l0, l1, l2 = left[i], left[min(i + 1, rows - 1)], left[min(i + 2, rows - 1)]
        for j in range(0, i + 1 if is_triangle else columns, 3):
            r0, r1, r2 = right[j], right[min(j + 1, columns - 1)], right[min(j + 2, columns - 1)]
            s00 = s01 = s02 = s10 = s11 = s12 = s20 = s21 = s22 = 0.0
            for k in range(count):
                s00, s01, s02 = s00 + l0[k] * r0[k], s01 + l0[k] * r1[k], s02 + l0[k] * r2[k]
                s10, s11, s12 = s10 + l1[k] * r0[k], s11 + l1[k] * r1[k], s12 + l1[k] * r2[k]
                s20, s21, s22 = s20 + l2[k] * r0[k], s21 + l2[k] * r1[k], s22 + l2[k] * r2[k]
            tile = (s00, s01, s02), (s10, s11, s12), (s20, s21, s22)
            for a in range(min(3, rows - i)):
                for b in range(min(3, columns - j)):
                    sums[i + a, j + b] += tile[a][b]


@inlined
def _measure_plain(
    workspace: kernel.Workspace, start: int, size: int, measure: Measure, seen: Centered
) -> None:
    """|δ|² = |x|² − 2 x·v + |v|², with x and v taken from the origin: half the work of subtracting each v."""
    x, d, deltas, (c, p) = workspace.x, workspace.d, workspace.deltas, seen.shifts.shape
    for g in range(size):
        square = everywhere(0.0)
        for first in range(0, p, kernel.FEATURES_AT_ONCE):
            count = min(kernel.FEATURES_AT_ONCE, p - first)
            for a in range(count):
                z = load(x, start + g, first + a) - seen.origin[first + a]
                store(deltas, 0, a, z)
                square += z * z
            for i in range(c):
                product, shift = load(d, i, g) if first else everywhere(0.0), seen.shifts[i, first:]
                for a in range(count):
                    product += load(deltas, 0, a) * shift[a]
                store(d, i, g, product)
                for a in range(i, count, c):  # Meanwhile the next features are on their way.
                    prefetch(x, start + g, first + count + a)
        for i in range(c):
            distance = square - 2.0 * load(d, i, g) + seen.squares[i]
            if largest(if_less(_CANCELLING * seen.squares[i], distance, 0.0, 1.0)):
                distance = everywhere(0.0)
                for a in range(p):
                    z = load(x, start + g, a) - measure.centers[i, a]
                    distance += z * z
            store(d, i, g, minimum(distance + measure.offsets[i], FARTHEST))


@inlined
def _measure_by_blas(workspace: kernel.Workspace, start: int, size: int, measure: Measure, y: Floats) -> None:
    """|W δ|² for each cluster's own triangle."""
    c, x = len(measure.centers), workspace.x
    for i in range(c):
        W = measure.whitening[i]
        p = len(W) if W[0, 0] else 0  # A noise cluster's W is 0.
        for g in range(size):
            for a in range(p):
                store(y, a, g, load(x, start + g, a) - measure.centers[i, a])
        trmm((RIGHT, UPPER, PLAIN, PLAIN, size * WIDTH, p, 1.0, W, len(W), y, BLOCK * WIDTH))
        for g in range(size):
            distance = everywhere(measure.offsets[i])
            for a in range(p):
                distance += load(y, a, g) * load(y, a, g)
            store(workspace.d, i, g, minimum(distance, FARTHEST))


@inlined
def _add_sums(x: Floats, start: int, size: int, origin: Floats, w: Floats, room: Room, sums: Floats) -> None:
    """Add Σ w (1, x − origin) for all clusters, which then share the differences."""
    p = len(origin)
    for first in range(-1, p, _FEATURES_AT_ONCE):
        count = min(_FEATURES_AT_ONCE, p - first)
        for g in range(size):
            for a in range(first, first + count):
                store(room.y, a - first, g, load(x, start + g, a) - origin[a] if a >= 0 else everywhere(1.0))
        _add_products(w, room.table[:count], size * WIDTH, sums[:, first + 1 :], False)


@inlined
def _add_scatter(
    x: Floats, start: int, size: int, center: Floats, w: Floats, room: Room, sums: Floats
) -> None:
    """Add YYᵀ to a cluster's lower triangle, with Y = √w (1, δ). In many columns, most rows weigh nothing."""
    y, table, heavy = room
    p, heaviest, count = len(center), 0.0, 0
    for k in range(size * WIDTH):
        heaviest = max(heaviest, w[k])
    for k in range(size * WIDTH):
        heavy[count] = k
        count += w[k] > _NEGLIGIBLE * heaviest
    if 2 * count > size * WIDTH:  # Then picking them out takes longer than it saves.
        count = size * WIDTH
        for k in range(count):
            table[0, k] = math.sqrt(w[k])
        for g in range(size):
            for a in range(p):
                store(y, a + 1, g, (load(x, start + g, a) - center[a]) * load(y, 0, g))
    else:
        for j in range(count):
            table[0, j], row = math.sqrt(w[heavy[j]]), x[start + heavy[j] // WIDTH, :, heavy[j] % WIDTH]
            for a in range(p):
                table[a + 1, j] = (row[a] - center[a]) * table[0, j]
    if p < _VERY_WIDE:
        _add_products(table, table, count, sums, True)
    else:
        syrk((UPPER, TRANSPOSED, p + 1, count, 1.0, y, BLOCK * WIDTH, 1.0, sums, p + 1))


@compiled_without_gil
def run_pass(
    workspace: kernel.Workspace,
    first: int,
    last: int,
    rule: Any,
    measure: Measure,
    moments: Floats,
    seen: Centered,
    room: Room,
    w: Floats,
) -> tuple[float, float]:
    """As `kernel.run_pass`, but not for variances alone. `w` is the workspace's, as a plain table."""
    (c, p), x, moment_rows = measure.centers.shape, workspace.x, moments.shape[1]
    objective = change = everywhere(0.0)
    is_plain = kernel.is_plain(measure.whitening)
    kernel.clear(moments)

    for start in range(first, last, BLOCK):
        size = min(BLOCK, last - start)
        if measure.whitening.shape[1] >= _VERY_WIDE:
            _measure_by_blas(workspace, start, size, measure, room.y)
        elif is_plain and p >= _VERY_WIDE:
            _measure_plain(workspace, start, size, measure, seen)
        else:
            kernel.measure_block(workspace, start, size, measure, is_plain)

        objective, change = kernel.apply_rule(workspace, start, size, rule, measure, objective, change)

        if moment_rows == 1:
            _add_sums(x, start, size, seen.origin, w, room, moments[:, 0])
        for i in range(c if moment_rows > 1 else 0):
            _add_scatter(x, start, size, measure.centers[i], w[i], room, moments[i])

    for i in range(c if moment_rows > 0 else 0):
        for a in range(p):
            if moment_rows == 1:  # From the origin to the cluster's own centre.
                moments[i, 0, a + 1] -= moments[i, 0, 0] * seen.shifts[i, a]
            else:
                moments[i, 0, a + 1] = moments[i, a + 1, 0]
    return total(objective), largest(change)

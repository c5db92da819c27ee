"""The one pass over the points: distances, then memberships, then weighted moments.

Points come in groups of `WIDTH`, and every `load` and sum below acts on a whole group (see `lanes`).
Throughout, i counts clusters, a and b features, and g groups. `x[g, a]` is feature a of group g.
"""

import math
from typing import TypeAlias

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.compiling import compiled_without_gil, inlined
from fuzzyviz.clustering.elementary import exp, log, power
from fuzzyviz.clustering.lanes import (
    WIDTH,
    Lanes,
    everywhere,
    if_less,
    lane_array,
    lane_numbers,
    largest,
    load,
    maximum,
    minimum,
    prefetch,
    store,
    total,
)

#: Groups handled together: few enough to stay in the processor's cache between the three stages.
#: `_add_moments` is written for exactly four.
BLOCK = 4

#: What a pass does. GIVEN takes the memberships as they are; DISTANCES writes distances in their place.
FCM, GK, GG, GIVEN, DISTANCES = range(5)
CODES = {"fcm": FCM, "gk": GK, "gg": GG}

#: The points x, their number n, the memberships u, and room for one block's distances, weights and deltas.
Workspace: TypeAlias = tuple[Floats, int, Floats, Floats, Floats, Floats]

_FARTHEST = 1e300
_HALF_LOG_2PI = math.log(2 * math.pi) / 2


def make_workspace(x: Floats, n: int, u: Floats) -> Workspace:
    """What one thread needs for a pass."""
    c, p = len(u), x.shape[1]
    return x, n, u, lane_array(c, BLOCK), lane_array(c, BLOCK), lane_array(BLOCK, p + 1)


@inlined
def _distance(x: Floats, g: int, i: int, centers: Floats, whitening: Floats, deltas: Floats) -> Lanes:
    """|W δ|², with δ = x − centre. W is a diagonal, or a lower triangle."""
    distance = everywhere(0.0)
    if whitening.shape[1] == 1:
        for a in range(x.shape[1]):
            z = (load(x, g, a) - centers[i, a]) * whitening[i, 0, a]
            distance += z * z
    else:
        for a in range(x.shape[1]):
            delta = load(x, g, a) - centers[i, a]
            store(deltas, 0, a, delta)
            z = delta * whitening[i, a, a]
            for b in range(a):
                z += load(deltas, 0, b) * whitening[i, a, b]
            distance += z * z
    return distance


@inlined
def _add_moments(
    x: Floats, first: int, size: int, i: int, centers: Floats, w: Floats, deltas: Floats, moments: Floats
) -> None:
    """Add Σ w, Σ w δ and, if there are rows for it, Σ w δ δᵀ of one block to cluster i's moments."""
    p = x.shape[1]
    weight = everywhere(0.0)
    for g in range(size):
        weight += load(w, i, g)
    moments[i, 0, 0] += total(weight)
    for a in range(p):
        moment = everywhere(0.0)
        for g in range(size):
            moment += load(w, i, g) * (load(x, first + g, a) - centers[i, a])
        moments[i, 0, a + 1] += total(moment)
    for a in range(moments.shape[1] - 1):
        for g in range(BLOCK):
            delta = load(x, first + g, a) - centers[i, a] if g < size else everywhere(0.0)
            store(deltas, g, a, delta)
            store(deltas, g, p, delta * load(w, i, min(g, size - 1)))
        # The block's four groups are written out, so that w δ stays in registers for all b.
        w0, w1, w2, w3 = load(deltas, 0, p), load(deltas, 1, p), load(deltas, 2, p), load(deltas, 3, p)
        for b in range(a + 1):
            moment = w0 * load(deltas, 0, b) + w1 * load(deltas, 1, b)
            moment = moment + w2 * load(deltas, 2, b) + w3 * load(deltas, 3, b)
            moments[i, a + 1, b + 1] += total(moment)


@compiled_without_gil
def sweep(
    workspace: Workspace,
    first: int,
    last: int,
    method: int,
    m: float,
    centers: Floats,
    whitening: Floats,
    offsets: Floats,
    moments: Floats,
) -> tuple[float, float]:
    """Overwrite the memberships `u[i, g]` of groups first to last. Return the objective and largest change.

    `moments[i]` becomes the matrix Σ w (1, δ)(1, δ)ᵀ: its first row and lower triangle, as far as it has
    rows. δ is taken from the centre, not from the origin, so that far-off data loses no digits.
    """
    c, p = centers.shape
    x, n, u, d, w, deltas = workspace
    objective = change = everywhere(0.0)
    for i in range(c):
        for a in range(moments.shape[1]):
            for b in range(p + 1):
                moments[i, a, b] = 0.0

    for start in range(first, last, BLOCK):
        size = min(BLOCK, last - start)
        if method != GIVEN:
            for i in range(c):
                for g in range(size):  # d is d² for FCM and GK, and log d² for GG
                    distance = _distance(x, start + g, i, centers, whitening, deltas) + offsets[i]
                    store(d, i, g, minimum(distance, _FARTHEST))

        for g in range(size):
            real = if_less(lane_numbers(), n - (start + g) * WIDTH, 1.0, 0.0)  # 0 for the padding
            if method == DISTANCES:
                for i in range(c):
                    store(u, i, start + g, load(d, i, g))
                continue
            if method == GIVEN:
                for i in range(c):
                    given = load(u, i, start + g)
                    store(w, i, g, given * power(given, m - 1) * real)
                continue

            # Softmax, with every d² taken relative to the nearest cluster's so that nothing overflows.
            nearest = load(d, 0, g)
            for i in range(1, c):
                nearest = minimum(load(d, i, g), nearest)
            ratios = shares = everywhere(0.0)
            for i in range(c):
                distance = load(d, i, g)
                if method == GG:
                    ratio = exp(nearest - distance)
                    share = ratio if m == 2 else exp((nearest - distance) * (1 / (m - 1)))
                else:
                    ratio = if_less(nearest, distance, nearest / distance, 1.0)  # 1 on a centre, not 0/0
                    share = power(ratio, 1 / (m - 1))
                store(d, i, g, ratio)
                store(w, i, g, share)
                ratios += ratio
                shares += share

            # u^m = u · ratio · top^(m − 1): one power for the point, in place of one for each cluster.
            top = 1.0 / shares
            damping = power(top, m - 1) * real
            for i in range(c):
                new, old = load(w, i, g) * top, load(u, i, start + g)
                change = maximum(maximum(new - old, old - new) * real, change)
                store(u, i, start + g, new)
                prefetch(u, i, start + g + BLOCK)  # The processor cannot follow hops between u's rows.
                store(w, i, g, new * load(d, i, g) * damping)
            if method == GG:  # The mixture's density is Σ 1/d² over (2π)^(p/2).
                objective += (log(ratios) - nearest - p * _HALF_LOG_2PI) * real
            else:  # This is the point's Σ w d².
                objective += nearest * damping

        if moments.shape[1] > 0:
            for i in range(c):
                _add_moments(x, start, size, i, centers, w, deltas, moments)
    return total(objective), largest(change)

"""The small system that each row with missing cells has in each cluster. `gaps` gives the equations.

A is WᵀW and δ is x − v, both in units in which A's diagonal is 1. A missing cell's δ begins as 0.
"""

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.engines.numba.compiling import compilable, compiled
from fuzzyviz.clustering.methods.covariances import invert

# Keeps A_MM invertible where a cluster has collapsed.
_JITTER = 1e-12


def make_room(most_missing: int) -> Floats:
    """For A_MM, its inverse, and a row of ones."""
    return np.ones((3, most_missing, most_missing))


@compilable
def _invert_block(A: Floats, missing: Integers, room: Floats) -> float:
    """Write the lower triangle of A_MM⁻¹ to room[1], and return log det A_MM."""
    k = len(missing)
    for a in range(k):
        for b in range(a + 1):
            room[0, a, b] = A[missing[a], missing[b]]
    return invert(room[0, :k, :k], _JITTER, room[2, 0], room[1, :k, :k])


@compiled
def complete(
    A: Floats, missing: Integers, ends: Integers, room: Floats, deltas: Floats, log_dets: Floats
) -> None:
    """Write each row's δ_M and log det A_MM. Row k misses the columns missing[ends[k] : ends[k + 1]]."""
    for k in range(len(deltas)):
        own, pulls = missing[ends[k] : ends[k + 1]], room[0, 0]
        log_dets[k] = _invert_block(A, own, room)
        for a in range(len(own)):
            pull = 0.0
            for j in range(len(A)):
                pull += A[own[a], j] * deltas[k, j]
            pulls[a] = pull
        for a in range(len(own)):
            for b in range(len(own)):
                deltas[k, own[a]] -= room[1, max(a, b), min(a, b)] * pulls[b]


@compiled
def add_doubt(A: Floats, missing: Integers, ends: Integers, room: Floats, w: Floats, sums: Floats) -> None:
    """Add each row's w A_MM⁻¹ to the lower triangle of `sums`."""
    for k in range(len(w)):
        own = missing[ends[k] : ends[k + 1]]
        _invert_block(A, own, room)
        for a in range(len(own)):
            for b in range(a + 1):
                sums[own[a], own[b]] += w[k] * room[1, a, b]

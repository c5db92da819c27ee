"""Small compiled loops over all rows, for jobs on which NumPy would be slow or make a copy."""

import numpy as np

from fuzzyviz.clustering.arrays import Floats, Integers
from fuzzyviz.clustering.compiling import compiled, inlined
from fuzzyviz.clustering.lanes import everywhere, if_less, largest, load, maximum, store, total


@compiled
def find_bounds(x: Floats, first: int, last: int, bounds: Floats) -> None:
    """Widen bounds[0] and bounds[1] to hold each feature of the groups. NaN or infinity makes them NaN."""
    for a in range(x.shape[1]):
        negated_low, high, zero = everywhere(-bounds[0, a]), everywhere(bounds[1, a]), everywhere(0.0)
        for g in range(first, last):
            value = load(x, g, a)
            negated_low, high = maximum(0.0 - value, negated_low), maximum(value, high)
            zero += value * 0.0
        bounds[0, a], bounds[1, a] = total(zero) - largest(negated_low), total(zero) + largest(high)


@inlined
def _uniform(seed: int, index: int) -> float:
    """The index-th number of a SplitMix64 stream, in (0, 1]: any row can be drawn without the others."""
    z = np.uint64(seed) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (int(np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11))) + 1) * 2.0**-53


@compiled
def draw_memberships(seed: int, rows: Integers, u: Floats) -> None:
    """Fill u[i, g] with the random memberships that this seed gives the row numbers rows[g]."""
    c, groups, width = u.shape
    for g in range(groups):
        shares = everywhere(0.0)
        for i in range(c):
            for k in range(width):
                u[i, g, k] = _uniform(seed, rows[g, k] * c + i)
            shares += load(u, i, g)
        for i in range(c):
            store(u, i, g, load(u, i, g) / shares)


@compiled
def find_strongest(u: Floats, labels: Integers) -> None:
    """Write each point's cluster of largest membership to labels[g, 0]."""
    for g in range(u.shape[1]):
        label, strongest = everywhere(0.0), load(u, 0, g)
        for i in range(1, len(u)):
            label = if_less(strongest, load(u, i, g), i, label)
            strongest = maximum(load(u, i, g), strongest)
        store(labels, g, 0, label)

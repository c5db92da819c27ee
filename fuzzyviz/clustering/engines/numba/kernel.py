"""The one pass over the points: distances, then a method's rule, then weighted moments.

Points come in groups of `WIDTH`, and every `load` and sum below acts on a whole group (see `lanes`).
Throughout, i counts clusters, a and b features, and g groups. `x[g, a]` is feature a of group g.
Where the sign does not matter, v − x stands for δ, since the processor then fetches x as it subtracts.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import typeof

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.engines.numba import vector_maths  # noqa: F401  It gives rules their exp, log and power.
from fuzzyviz.clustering.engines.numba.compiling import by_address, compiled_without_gil, inlined
from fuzzyviz.clustering.engines.numba.lanes import (
    WIDTH,
    Lanes,
    column,
    everywhere,
    lane_array,
    lane_numbers,
    largest,
    load,
    magnitude,
    prefetch,
    rule_signature,
    store,
    total,
)
from fuzzyviz.clustering.engines.protocol import Measure
from fuzzyviz.clustering.methods.operations import if_less, maximum, minimum
from fuzzyviz.clustering.methods.rules import FARTHEST, Constants

#: Groups handled together: few enough to stay in the processor's cache between the three stages.
#: `_add_scatter` is written for exactly four.
BLOCK = 4
#: So many features of a group stay in the fastest cache while all clusters use them.
FEATURES_AT_ONCE = 64

link_rule, _call_rule = by_address(rule_signature(Constants(2.0, 1, np.ones(1))))


class Workspace(NamedTuple):
    """What one thread needs for a pass. All arrays are lane arrays."""

    x: Floats
    n: int
    #: One row of weights, with 0 for the padding; or no row, for weights of 1.
    row_weights: Floats
    u: Floats
    #: Room for one block's distances, weights and deltas, and for one group's new memberships.
    d: Floats
    w: Floats
    deltas: Floats
    new: Floats


def make_workspace(x: Floats, n: int, row_weights: Floats, u: Floats, block: int = BLOCK) -> Workspace:
    c, p = len(u), x.shape[1]
    room = lane_array(c + p + c + c, block)
    deltas, new = room[c : c + p].reshape(block, p, WIDTH), room[-c:].reshape(-1, 1, WIDTH)[:c]
    return Workspace(x, n, row_weights, u, room[:c], room[c + p : -c], deltas, new)


@inlined
def is_plain(whitening: Floats) -> bool:
    """Whether every W is the identity, by which there is no need to multiply."""
    for k in range(whitening.size):
        if whitening.flat[k] != 1:
            return False
    return whitening.shape[1] == 1


@inlined
def _whitened_distance(x: Floats, g: int, center: Floats, W: Floats, deltas: Floats) -> Lanes:
    """|W δ|², with δ = x − centre and a lower triangle W."""
    distance = everywhere(0.0)
    for a in range(x.shape[1]):
        delta = load(x, g, a) - center[a]
        if a + 1 < x.shape[1]:  # Stores are what a narrow pass waits for, and no one reads the last.
            store(deltas, 0, a, delta)
        z = delta * W[a, a]
        for b in range(a):
            z += load(deltas, 0, b) * W[a, b]
        distance += z * z
    return distance


@inlined
def measure_block(workspace: Workspace, start: int, size: int, measure: Measure, plain: bool) -> None:
    """Write |W δ|² + offset for a block of groups and every cluster."""
    x, _, _, u, d, _, deltas, _ = workspace
    centers, whitening, offsets, _, _, _, _ = measure
    c, height, p = whitening.shape
    for i in range(c if height > 1 else 0):
        for g in range(size):
            distance = everywhere(0.0)
            if whitening[i, 0, 0]:  # A noise cluster's W is 0.
                distance = _whitened_distance(x, start + g, centers[i], whitening[i], deltas)
            store(d, i, g, minimum(distance + offsets[i], FARTHEST))
            prefetch(u, i, start + g)  # The processor cannot follow hops between u's rows.
    for g in range(size if height == 1 else 0):
        for first in range(0, p, FEATURES_AT_ONCE):
            last = min(first + FEATURES_AT_ONCE, p)
            for i in range(c):
                distance = load(d, i, g) if first else everywhere(0.0)
                if plain:
                    for a in range(max(first, 0), last):
                        z = centers[i, a] - load(x, start + g, a)
                        distance += z * z
                else:
                    for a in range(max(first, 0), last):
                        z = (centers[i, a] - load(x, start + g, a)) * whitening[i, 0, a]
                        distance += z * z
                if last == p:
                    distance = minimum(distance + offsets[i], FARTHEST)
                    prefetch(u, i, start + g)
                store(d, i, g, distance)


@inlined
def apply_rule(
    workspace: Workspace, start: int, size: int, rule: Any, measure: Measure, objective: Lanes, change: Lanes
) -> tuple[Lanes, Lanes]:
    """From a block's distances to its memberships and weights. Return the objective and change so far."""
    x, n, row_weights, u, d, w, _, new = workspace
    c, constants = len(u), Constants(measure.m, x.shape[1], measure.bandwidths)
    for g in range(size):
        group = start + g
        if measure.whitening.shape[1] == 0:  # Only a rule without distances reads the memberships.
            for i in range(c):
                store(new, i, 0, load(u, i, group))
        part = _call_rule(rule, (column(d, g), column(new, 0), column(w, g), constants))
        moved = everywhere(0.0)
        for i in range(c):
            moved = maximum(magnitude(load(new, i, 0) - load(u, i, group)), moved)
            store(u, i, group, load(new, i, 0))

        if len(row_weights) > 0 or (group + 1) * WIDTH > n:
            is_row = if_less(lane_numbers(), n - group * WIDTH, 1.0, 0.0)  # 0 for the padding
            weight = load(row_weights, 0, group) if len(row_weights) > 0 else is_row
            part, moved = part * weight, moved * is_row
            for i in range(c):
                store(w, i, g, load(w, i, g) * weight)
        objective += part
        change = maximum(moved, change)
    return objective, change


@inlined
def clear(moments: Floats) -> None:
    for k in range(moments.size):
        moments.flat[k] = 0.0


@inlined
def _add_sums(x: Floats, first: int, size: int, i: int, centers: Floats, w: Floats, moments: Floats) -> None:
    """Add Σ w, Σ w δ and, if there is just one row for it, Σ w δ² of one block to cluster i's moments."""
    p = x.shape[1]
    weight = everywhere(0.0)
    for g in range(size):
        weight += load(w, i, g)
    moments[i, 0, 0] += total(weight)
    for a in range(p):
        moment = everywhere(0.0)
        for g in range(size):
            moment += load(w, i, g) * (centers[i, a] - load(x, first + g, a))
        moments[i, 0, a + 1] -= total(moment)
    for a in range(p if moments.shape[1] == 2 else 0):
        moment = everywhere(0.0)
        for g in range(size):
            delta = centers[i, a] - load(x, first + g, a)
            moment += load(w, i, g) * delta * delta
        moments[i, 1, a + 1] += total(moment)


@inlined
def _add_scatter(
    x: Floats, first: int, size: int, i: int, centers: Floats, w: Floats, deltas: Floats, moments: Floats
) -> None:
    """Add Σ w δ δᵀ of one block to cluster i's moments."""
    for a in range(x.shape[1]):
        for g in range(BLOCK):
            delta = load(x, first + g, a) - centers[i, a] if g < size else everywhere(0.0)
            store(deltas, g, a, delta)
        # The block's four groups are written out, so that w δ stays in registers for all b.
        w0 = load(deltas, 0, a) * load(w, i, 0)
        w1 = load(deltas, 1, a) * load(w, i, min(1, size - 1))
        w2 = load(deltas, 2, a) * load(w, i, min(2, size - 1))
        w3 = load(deltas, 3, a) * load(w, i, size - 1)
        for b in range(a + 1):
            moment = w0 * load(deltas, 0, b) + w1 * load(deltas, 1, b)
            moment = moment + w2 * load(deltas, 2, b) + w3 * load(deltas, 3, b)
            moments[i, a + 1, b + 1] += total(moment)


@compiled_without_gil
def run_pass(
    workspace: Workspace, first: int, last: int, rule: Any, measure: Measure, moments: Floats
) -> tuple[float, float]:
    """`Engine.update_memberships` for the groups from first to last. `rule` is from `link_rule`."""
    x, w, deltas, centers = workspace.x, workspace.w, workspace.deltas, measure.centers
    objective = change = everywhere(0.0)
    plain = is_plain(measure.whitening)
    clear(moments)

    for start in range(first, last, BLOCK):
        size = min(BLOCK, last - start)
        measure_block(workspace, start, size, measure, plain)
        objective, change = apply_rule(workspace, start, size, rule, measure, objective, change)

        for i in range(len(centers) if moments.shape[1] > 0 else 0):
            _add_sums(x, start, size, i, centers, w, moments)
            if moments.shape[1] > 2:
                _add_scatter(x, start, size, i, centers, w, deltas, moments)
    return total(objective), largest(change)


def _pass_signature() -> Any:
    table, vector = lane_array(1, 1), np.ones(1)
    measure = Measure(np.ones((1, 1)), table, vector, vector, 2.0)
    arguments = make_workspace(table, 1, table, table), 0, 1, 0, measure, table
    return typeof((0.0, 0.0))(*map(typeof, arguments))


_link_pass, _call_pass = by_address(_pass_signature())


def as_engine(workspace: Workspace) -> tuple[Workspace, int]:
    """What stands for an engine in compiled code: its workspace, and the address of `run_pass`."""
    return workspace, _link_pass(run_pass)


def whole_pass(engine: tuple[Workspace, int], rule: Any, measure: Measure, moments: Floats) -> Any:
    """`Engine.update_memberships` for compiled code, on one thread."""
    workspace, address = engine
    return _call_pass(address, (workspace, 0, len(workspace.x), rule, measure, moments))

"""How far partitions of the same points agree, and how to number their clusters alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Only unrelated partitions into many clusters have more combinations, and those have no good matching.
MOST_COMBINATIONS = 300


def adjusted_rand(groups: NDArray[np.intp], assigned: NDArray[np.intp]) -> float:
    """The adjusted Rand index (ARI) over the points that have a group: 1 is perfect, 0 is chance.

    Equal to scikit-learn's, without its input checks: they would take longer than the fits being scored.
    """
    table = _contingency(groups, assigned).astype(float)
    both, by_group, by_cluster, total = (
        np.sum(counts * (counts - 1)) / 2 for counts in (table, table.sum(1), table.sum(0), table.sum())
    )
    if by_group == both == by_cluster:
        return 1.0
    by_chance = by_group * by_cluster / total
    return float((both - by_chance) / ((by_group + by_cluster) / 2 - by_chance))


def matching_order(reference: NDArray[np.intp], assigned: NDArray[np.intp], c: int) -> NDArray[np.intp]:
    """An order of the c clusters in which the first is most like reference group 0, the next like 1, …"""
    _, clusters = _best_pairs(_contingency(reference, assigned, c))
    return np.concatenate([clusters, np.setdiff1d(np.arange(c), clusters)])


def joint_orders(partitions: Sequence[NDArray[np.intp]], sizes: Sequence[int]) -> list[NDArray[np.intp]]:
    """An order of each partition's clusters, under which all of them agree on as many points as they can.

    `sizes` are their numbers of clusters. The first of those with the fewest keeps its order.
    """
    reference = int(np.argmin(sizes))
    matched = _unanimous_clusters(partitions, sizes)
    numbered = [partitions[reference]]
    orders = []
    for place, (assigned, c) in enumerate(zip(partitions, sizes, strict=True)):
        # Clusters outside `matched` go where they agree most with the partitions that are numbered so far.
        votes = np.zeros((c, c))
        for other in numbered:
            table = _contingency(other, assigned, c)[:c]
            votes[: len(table)] += table
        votes[matched[:, reference], matched[:, place]] = votes.sum() + 1
        orders.append(np.arange(c) if place == reference else _best_pairs(votes)[1])
        numbered.append(np.argsort(orders[-1])[assigned])
    return orders


def _unanimous_clusters(partitions: Sequence[NDArray[np.intp]], sizes: Sequence[int]) -> NDArray[np.intp]:
    """Rows of one cluster from each partition, using no cluster twice, that share the most points in all.

    Matching pair by pair can miss this optimum, so it is solved as an integer programme.
    """
    cells, counts = np.unique(np.ravel_multi_index(tuple(partitions), sizes), return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MOST_COMBINATIONS]
    combinations = np.column_stack(np.unravel_index(cells[commonest], sizes))
    # Mostly each cluster of the first partition can simply have its commonest combination.
    favourites = combinations[np.unique(combinations[:, 0], return_index=True)[1]]
    if all(len(set(column)) == len(column) for column in favourites.T.tolist()):
        return favourites
    from scipy.optimize import LinearConstraint, milp
    from scipy.sparse import csr_array

    clusters = (combinations + np.cumsum([0, *sizes[:-1]])).ravel()
    uses = csr_array((np.ones(len(clusters)), (clusters, np.arange(len(clusters)) // len(sizes))))
    # Allowing fractions is several times quicker, and mostly gives whole numbers all the same.
    for integrality in (0, 1):
        best = milp(
            -counts[commonest],
            integrality=integrality,
            constraints=LinearConstraint(uses, ub=1),
            options={"mip_rel_gap": 0},
        )
        if np.allclose(best.x, best.x.round()):
            break
    return combinations[best.x > 0.5]


def steady_order(
    groups: NDArray[np.intp] | None, assigned: NDArray[np.intp], centers: NDArray[np.float64]
) -> NDArray[np.intp]:
    """An order of the clusters in which a group tends to keep its number when a setting changes."""
    if groups is not None:
        return matching_order(groups, assigned, len(centers))
    # Along a diagonal, since clusters in a row or a column would tie on one axis.
    return np.argsort(centers[:, :2].sum(axis=1))


def wrong_points(groups: NDArray[np.intp], assigned: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Which points are outside their group's cluster, when groups and clusters are paired at their best."""
    table = _contingency(groups, assigned)
    paired_groups, clusters = _best_pairs(table)
    home = np.full(len(table), -1)
    home[paired_groups] = clusters
    return (groups >= 0) & (home[groups] != assigned)


def _best_pairs(table: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Rows and columns, each used at most once, whose cells have the largest sum."""
    # Usually each on the shorter side has a favourite of its own.
    if len(table) <= table.shape[1]:
        if len(set(columns := table.argmax(axis=1))) == len(columns):
            return np.arange(len(table)), columns
    elif len(set(rows := table.argmax(axis=0))) == len(rows):
        return np.sort(rows), rows.argsort()
    from scipy.optimize import linear_sum_assignment  # Importing it takes longer than a small fit.

    return linear_sum_assignment(table, maximize=True)


def _contingency(groups: NDArray[np.intp], assigned: NDArray[np.intp], c: int = 0) -> NDArray[np.intp]:
    """Points counted by group (rows) and cluster (columns). A group of −1 means none."""
    known = groups >= 0
    rows, columns = max(groups.max() + 1, 1), max(assigned.max() + 1, c)
    cells = groups[known] * columns + assigned[known]
    return np.bincount(cells, minlength=rows * columns).reshape(rows, columns)

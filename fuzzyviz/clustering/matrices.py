"""Matrices that are kept whole, as (…, p, p), or where that is all there is as diagonals, (…, 1, p).

The middle length is their height. With 1,000 columns, a diagonal is a thousandth of the memory and work.
"""

import numpy as np

from fuzzyviz.clustering.arrays import Floats

#: From this many columns on, p × p matrices cost more than the rest of a fit.
WIDE = 24


def diagonals(matrices: Floats) -> Floats:
    """(…, p)"""
    return matrices[..., 0, :] if matrices.shape[-2] == 1 else matrices.diagonal(axis1=-2, axis2=-1)


def unfolded(matrices: Floats) -> Floats:
    """(…, p, p)"""
    *leading, height, p = matrices.shape
    if height == p:
        return matrices
    whole = np.zeros((*leading, p, p))
    if height:
        whole[..., np.arange(p), np.arange(p)] = diagonals(matrices)
    return whole


def seen_along(matrices: Floats, axes: Floats) -> Floats:
    """axesᵀ M axes for (p, q) axes, (…, q, q)."""
    return (axes.T * matrices if matrices.shape[-2] == 1 else axes.T @ matrices) @ axes


def whitened(rows: Floats, norm: Floats) -> Floats:
    """W x for each row x: the coordinates in which this norm is the plain one."""
    return rows * norm if len(norm) == 1 else rows @ norm.T

"""Room for the iterations of one batch. Compiled code cannot allocate, so the loop writes into this."""

from typing import NamedTuple

import numpy as np

from fuzzyviz.clustering.arrays import Flags, Floats
from fuzzyviz.clustering.engines.numba.compiling import compilable


class Iteration(NamedTuple):
    """One iteration: the arrays of its `Clusters`, in the order of their fields, and how it went.

    Any noise cluster comes after the others.
    A history is the same tuple, whose arrays have one more axis in front, of slots.
    """

    centers: Floats
    covariances: Floats
    priors: Floats
    whitening: Floats
    offsets: Floats
    ridges: Floats
    collapsed: Flags
    #: The objective, the largest change of a membership, and the covariance model.
    progress: Floats


def blank_history(slots: int, whitening: Floats, height: int) -> Iteration:
    """`whitening` stays as it is given, unless the method learns its own. `height` is the covariances'."""
    c, _, p = whitening.shape
    return Iteration(
        np.zeros((slots, c, p)),
        np.zeros((slots, c, height, p)),
        np.zeros((slots, c)),
        whitening[None].repeat(slots, axis=0),
        np.zeros((slots, c)),
        np.zeros((slots, c, p)),
        np.zeros((slots, c), dtype=np.bool_),
        np.empty((slots, 3)),
    )


@compilable
def slot(history: Iteration, iteration: int) -> Iteration:
    """Where this iteration is written. With fewer slots than iterations, the last few are kept."""
    centers, covariances, priors, whitening, offsets, ridges, collapsed, progress = history
    t = iteration % len(centers)
    return Iteration(
        centers[t], covariances[t], priors[t], whitening[t], offsets[t], ridges[t], collapsed[t], progress[t]
    )

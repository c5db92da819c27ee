"""m from the data: 2 wherever that is safe, and less where the centres would pile up.

Put all of FCM's centres on the mean, and move them a little. One iteration multiplies the move by up to
2mλ/(m − 1), where λ is the largest eigenvalue of the mean of δδᵀ/|δ|² about the mean. So if λ < ½, the mean
draws the centres back for every m above

    m* = 1 / (1 − 2λ)        (after Yu, Cheng and Huang 2004)

m is halfway from 1 to m*, and at most 2. The eigenvalues sum to 1, so in up to three columns m is always 2.
"""

import numpy as np

from fuzzyviz import defaults
from fuzzyviz.clustering.arrays import Floats

#: In up to this many columns.
ALWAYS_SAFE = 3
_LEAST = 1.01


def safe_m(whitened: Floats) -> float:
    """m to two decimals, for rows in coordinates in which the method measures plain distance."""
    if whitened.shape[1] <= ALWAYS_SAFE:
        return defaults.M
    return min(max(round((1 + critical_m(whitened)) / 2, 2), _LEAST), defaults.M)


def critical_m(whitened: Floats) -> float:
    """m*, which is infinite where the mean traps the centres at no m."""
    deltas = whitened - whitened.mean(axis=0)
    lengths = np.linalg.norm(deltas, axis=1)
    directions = deltas[lengths > 0] / lengths[lengths > 0, None]
    if len(directions) == 0:
        return np.inf
    # Both products have the same eigenvalues, and the smaller is quicker.
    products = directions.T @ directions if len(directions) > deltas.shape[1] else directions @ directions.T
    largest = float(np.linalg.eigvalsh(products)[-1]) / len(directions)
    return 1 / (1 - 2 * largest) if largest < 1 / 2 else np.inf


class FittedAuto(str):
    """What `model.m` gives after a fit with m="auto": that word, which also knows the number."""

    value: float


class FuzzifierParameter:
    """An estimator's `m`. It is stored as given, so `validity_indices(X, u, model.m)` works with "auto"."""

    def __get__(self, estimator: object, _: object = None) -> float | str:
        own = {} if estimator is None else vars(estimator)
        m = own.get("m", defaults.AUTO)
        if not (isinstance(m, str) and m == defaults.AUTO and "m_" in own):
            return m
        fitted = FittedAuto(m)
        fitted.value = own["m_"]
        return fitted

    def __set__(self, estimator: object, m: float | str) -> None:
        vars(estimator)["m"] = m

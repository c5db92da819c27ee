"""Covariances that the data can support: seven models, and the choice among them by BIC.

F_i is cluster i's own covariance with the floors of `ties`, n_i = n P_i its rows, S = Σ P_i F_i the pooled
covariance, and D the diagonal of S. Those with mclust's codes are after Celeux and Govaert (1995):

    sphere           EII   one sphere, with each column in units of its deviation
    scaled-diagonal  VEI   λ_i D
    diagonal         VVI   the diagonal of (n_i F_i + S) / (n_i + 1)
    shared           EEE   S + D/n
    scaled           VEE   λ_i (S + D/n)
    blended                halfway from λ_i S to the next one, as in Friedman (1989)
    full             VVV   (n_i F_i + S) / (n_i + 1) + D/n

Each cluster thus has one imaginary row of the pooled kind. For a shape G, λ_i = (n_i t + 1) / (n_i + 1) with
t = trace(G⁻¹F_i)/p; a blend takes D for G.

Covariances G_i with k parameters cost  n Σ P_i (log det G_i + trace(G_i⁻¹F_i)) + k · price.  That is BIC for
the current memberships, up to a constant. The cheapest model is taken.
"""

import math
from typing import NamedTuple

import numpy as np

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.engines.numba.compiling import compilable, compiled
from fuzzyviz.clustering.methods.covariances import invert, on_diagonal
from fuzzyviz.defaults import COVARIANCE_MODELS

SPHERE, SCALED_DIAGONAL, DIAGONAL, SHARED, SCALED, BLENDED, FULL = range(len(COVARIANCE_MODELS))
_OWN, _WITH_VOLUMES = (DIAGONAL, BLENDED, FULL), (SCALED_DIAGONAL, SCALED)
#: In the place of a model: the cheapest at each iteration.
CHEAPEST = -1
# Every cluster gets this share of the squared deviation in a constant column, which then favours none.
_CONSTANT = 1e-4
_LEAST_PRICE = 4.0
# A blend pays in full for its volumes. It follows half of each difference in shape, and pays this share.
_BLENDED_FREEDOM = 1 / 3


class Modelling(NamedTuple):
    """What a stage needs to know to hold covariances to a model."""

    model: int
    floors: Floats
    deviations: Floats
    #: 1 for a column that varies, and 0 for a constant one, which the models leave out.
    varies: Floats

    @property
    def varying(self) -> int:
        """How many columns vary."""
        return int(np.count_nonzero(self.varies))


@compilable
def parameter_count(model: int, c: int, p: float) -> float:
    shape = 1.0 if model == SPHERE else p if model < SHARED else p * (p + 1) / 2
    if model == BLENDED:
        return shape + (c - 1) * (1 + _BLENDED_FREEDOM * (shape - 1))
    if model in _OWN:
        return c * shape
    return shape + c - 1 if model in _WITH_VOLUMES else shape


@compilable
def is_affordable(model: int, c: int, n: float, p: float) -> bool:
    """Whether each parameter has 8 cells, or 3 rows. With fewer, some split will flatter it."""
    return parameter_count(model, c, p) <= n * max(p / 8, 1 / 3)


def is_diagonal(modelling: Modelling, c: int, n: float) -> bool:
    """Whether only the diagonals of covariances can matter."""
    if modelling.model == CHEAPEST:
        return not is_affordable(SHARED, c, n, modelling.varying)
    return modelling.model < SHARED


@compilable
def price(n: float) -> float:
    """Of one parameter, in units of 2 log L: BIC's, with the 2π that it drops (after Draper 1995).

    That is too cheap for a few hundred rows or fewer, where the search fits chance as well.
    """
    return max(math.log(n / (2 * math.pi)), _LEAST_PRICE)


@compiled
def write_modelled(modelling: Modelling, n: float, covariances: Floats, priors: Floats, room: Floats) -> int:
    """Replace each cluster's own covariance by the model's, and return the model.

    The covariances may be only diagonals, if `is_diagonal`. `room` has three matrices like them.
    """
    model, floors, deviations, varies = modelling
    c, p = len(priors), len(floors)
    pooled, varying = room[0], 0.0
    for a in range(p):
        varying += varies[a]
        for i in range(c):
            covariances[i][on_diagonal(pooled, a)] += (
                floors[a] if varies[a] else _CONSTANT * deviations[a] ** 2
            )
    for a in range(len(pooled)):
        for b in range(p):
            pooled[a, b] = 0.0
        for i in range(c):
            for b in range(p):
                pooled[a, b] += priors[i] * covariances[i, a, b]

    # The models are priced in turn, and a last round writes the one that was chosen.
    chosen, least = max(model, SPHERE), math.inf
    for turn in range(SPHERE if model == CHEAPEST else FULL + 1, FULL + 2):
        tried, write = turn if turn <= FULL else chosen, turn > FULL
        if write or is_affordable(tried, c, n, varying):
            cost = n * _misfit(tried, write, modelling, n, max(varying, 1.0), covariances, priors, room)
            cost += parameter_count(tried, c, varying) * price(n)
            if not write and cost < least:
                chosen, least = tried, cost
    return chosen


@compilable
def _misfit(
    model: int,
    write: bool,
    modelling: Modelling,
    n: float,
    varying: float,
    covariances: Floats,
    priors: Floats,
    room: Floats,
) -> float:
    """Σ P_i (log det G_i + trace(G_i⁻¹F_i)), or NaN if a G_i is singular. `write` puts G_i in F_i's place."""
    p, varies = room.shape[2], modelling.varies
    height = 1 if model < SHARED else p
    pooled, shape, inverse = room[0], room[1, :height], room[2, :height]
    is_own, is_scaled = model in _OWN, model in _WITH_VOLUMES
    misfit = log_det = 0.0
    for i in range(len(priors)):
        own, rows = covariances[i], n * priors[i]
        if is_own or i == 0:
            _write_shape(model, modelling, n, varying, own, rows, pooled, shape)
            if is_scaled or not write:
                log_det = invert(shape, 0.0, modelling.deviations, inverse)
        volume = 1.0
        if is_scaled or not write:
            trace = varying - p  # Each constant column adds 1.
            for a in range(p):
                trace += inverse[on_diagonal(inverse, a)] * own[on_diagonal(own, a)]
                for b in range(a if height > 1 else 0):
                    trace += 2 * inverse[a, b] * own[a, b]
            if is_scaled and not math.isnan(log_det):
                volume = _volume(rows, trace / varying)
            misfit += priors[i] * (log_det + varying * math.log(volume) + trace / volume)
        if write:
            for a in range(len(own)):
                for b in range(p):
                    own[a, b] = shape[a, b] * volume if height > 1 else 0.0
            for a in range(p):
                own[on_diagonal(own, a)] = shape[on_diagonal(shape, a)] * (volume if varies[a] else 1.0)
    return misfit


@compilable
def _volume(rows: float, t: float) -> float:
    return (rows * t + 1) / (rows + 1)


@compilable
def _write_shape(
    model: int,
    modelling: Modelling,
    n: float,
    varying: float,
    own: Floats,
    rows: float,
    pooled: Floats,
    shape: Floats,
) -> None:
    """The model's matrix for a cluster of so many rows, before the λ of a scaled model."""
    _, _, deviations, varies = modelling
    p, radius2, t = len(varies), 0.0, 0.0
    for a in range(p if model == SPHERE else 0):
        radius2 += varies[a] * pooled[on_diagonal(pooled, a)] / deviations[a] ** 2 / varying
    of_own = rows / (rows + 1) if model in _OWN else 0.0
    of_pooled = 1 - of_own
    if model == BLENDED:
        for a in range(p):
            t += varies[a] * own[a, a] / max(pooled[a, a], 1e-300) / varying
        of_own, of_pooled = of_own / 2, (of_pooled + _volume(rows, t)) / 2
    for a in range(p):
        for b in range(p if len(shape) > 1 else 0):
            shape[a, b] = of_own * own[a, b] + of_pooled * pooled[a, b]
        common = pooled[on_diagonal(pooled, a)]
        variance = of_own * own[on_diagonal(own, a)] + of_pooled * common if varies[a] else common
        if varies[a] and model == SPHERE:
            variance = radius2 * deviations[a] ** 2
        elif varies[a] and model >= SHARED:
            variance += common / n
        shape[on_diagonal(shape, a)] = variance


#: Stands in where compiled code needs a `Modelling` and the published rule holds.
NO_MODELLING = Modelling(FULL, np.empty(0), np.empty(0), np.empty(0))

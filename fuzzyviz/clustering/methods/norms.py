"""FCM's three fixed norms, as the W of an engine's |W δ|²."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.clusters import whitening_of
from fuzzyviz.clustering.columns import SPREAD_SAMPLE
from fuzzyviz.clustering.engines.protocol import Engine
from fuzzyviz.clustering.filling import one_gaussian
from fuzzyviz.clustering.inputs import as_floats, has_gaps
from fuzzyviz.clustering.methods.moments import statistics
from fuzzyviz.errors import ValidationError

#: Each distance, under SciPy's name, and the key that `distance_params` may hold for it.
KEYS = {"euclidean": None, "seuclidean": "V", "mahalanobis": "VI"}
_RIDGE_FOR_COLLINEAR_COLUMNS = 1e-10
_ROUNDS_FOR_MISSING_CELLS = 20


def check_distance(distance: str, params: object) -> None:
    key = KEYS[distance]
    if params is not None and not (isinstance(params, Mapping) and all(key and k == key for k in params)):
        allowed = f"a dict with the key {key!r}" if key else "empty"
        raise ValidationError(f"distance_params must be None or {allowed} for distance={distance!r}.")


def fixed_norm(distance: str, params: Mapping[str, Any] | None, engine: Engine, bounds: Floats) -> Floats:
    """A (1, p) diagonal, or a (p, p) lower triangle."""
    p, key = engine.p, KEYS[distance]
    if key is None:
        return np.ones((1, p))
    if params and key in params:
        return _from_variances(params[key], p) if key == "V" else _from_inverse(params[key], p)
    covariance = _covariance(engine, bounds)
    variances = covariance.diagonal().copy()
    variances[variances <= 0] = 1.0  # A constant column adds nothing to any distance, whatever its unit.
    if key == "V":
        return variances[None] ** -0.5
    np.fill_diagonal(covariance, variances * (1 + _RIDGE_FOR_COLLINEAR_COLUMNS))
    return whitening_of(covariance)


def _covariance(engine: Engine, bounds: Floats) -> Floats:
    """The sample covariance: the moments of one cluster that holds every row."""
    middle, n = bounds.mean(axis=0)[None], engine.weights.count
    engine.draw_memberships(0, 1)  # Whatever is drawn, a single cluster gets it all.
    middle, covariance, _ = statistics(engine.take_moments(middle, 1.0, 2), middle)
    if has_gaps(engine.take(engine.weights.scattered(SPREAD_SAMPLE))):
        covariance = one_gaussian(engine, middle, covariance, _ROUNDS_FOR_MISSING_CELLS)[1]
    return covariance[0] * n / max(n - 1, 1)


def _from_variances(value: Any, p: int) -> Floats:
    variances = as_floats(value, (p,))
    if variances is None or (variances <= 0).any():
        raise ValidationError(f"distance_params['V'] must be {p} positive variances, one for each column.")
    return variances[None] ** -0.5


def _from_inverse(value: Any, p: int) -> Floats:
    inverse = as_floats(value, (p, p))
    if inverse is not None:
        # Factorising with rows and columns reversed gives WᵀW, where Cholesky's own order gives W Wᵀ.
        with suppress(np.linalg.LinAlgError):
            return np.linalg.cholesky((inverse + inverse.T)[::-1, ::-1] / 2)[::-1, ::-1].T.astype(
                np.float64, order="C"
            )
    raise ValidationError(f"distance_params['VI'] must be a positive definite {p} × {p} matrix.")

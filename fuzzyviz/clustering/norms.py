"""FCM's three fixed norms, as the W of the kernel's |W δ|²."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from fuzzyviz.clustering import methods
from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.clusters import Clusters, whitening_of
from fuzzyviz.clustering.inputs import as_floats
from fuzzyviz.clustering.points import Table
from fuzzyviz.errors import ValidationError

#: Each distance, under SciPy's name, and the key that `distance_params` may hold for it.
KEYS = {"euclidean": None, "seuclidean": "V", "mahalanobis": "VI"}
_RIDGE_FOR_COLLINEAR_COLUMNS = 1e-10


def check_distance(distance: str, params: object) -> None:
    key = KEYS[distance]
    if params is not None and not (isinstance(params, Mapping) and all(key and k == key for k in params)):
        allowed = f"a dict with the key {key!r}" if key else "empty"
        raise ValidationError(f"distance_params must be None or {allowed} for distance={distance!r}.")


def fixed_norm(distance: str, params: Mapping[str, Any] | None, table: Table, bounds: Floats) -> Floats:
    """A (1, p) diagonal, or a (p, p) lower triangle."""
    p, key = table.p, KEYS[distance]
    if key is None:
        return np.ones((1, p))
    if params and key in params:
        return _from_variances(params[key], p) if key == "V" else _from_inverse(params[key], p)
    covariance = _covariance(table, bounds)
    variances = covariance.diagonal().copy()
    variances[variances <= 0] = 1.0  # A constant column adds nothing to any distance, whatever its unit.
    if key == "V":
        return variances[None] ** -0.5
    np.fill_diagonal(covariance, variances * (1 + _RIDGE_FOR_COLLINEAR_COLUMNS))
    return whitening_of(covariance)


def _covariance(table: Table, bounds: Floats) -> Floats:
    """The sample covariance: the moments of one cluster that holds every row."""
    whole = Clusters.with_norm(2.0, bounds.mean(axis=0)[None], np.ones((1, table.p)))
    moments = np.empty((1, table.p + 1, table.p + 1))
    whole.sweep(table, moments)
    return methods.estimates(moments, whole.centers)[1][0] * table.n / max(table.n - 1, 1)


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

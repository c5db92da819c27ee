"""A model's JSON file. `docs/model-file.md` describes it.

Files of every version must stay readable. To change what a file holds or means, raise `VERSION`, and turn the
older versions into the new one as they are read.
"""

import json
from typing import Any, NoReturn, get_args

import numpy as np
from numpy.typing import NDArray

from fuzzyviz import defaults
from fuzzyviz.clustering import METHODS, Clusters
from fuzzyviz.clustering.safeguards.models import Modelling
from fuzzyviz.clustering.safeguards.typicality import trusted
from fuzzyviz.data.limits import MAX_CLUSTERS, MAX_FEATURES, MAX_MODEL_VALUES
from fuzzyviz.data.scaling import Preparation, Scaling
from fuzzyviz.errors import ValidationError
from fuzzyviz.studies.results.names import checked_names

Floats = NDArray[np.float64]

FORMAT, VERSION = "fuzzyviz model", 1
KINDS: dict[type, str] = {str: "text", list: "a list", dict: "an object"}


def encode(
    columns: tuple[str, ...], scaling: Scaling, clusters: Clusters, names: tuple[str, ...], about: str
) -> bytes:
    _check_size(len(clusters.centers), len(columns), MAX_MODEL_VALUES)
    covariances = clusters.covariances
    if clusters.is_euclidean:  # They serve only typicality, which may need no more than the diagonal.
        covariances = trusted(covariances, clusters.sizes)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "about": about,
        "columns": columns,
        "preparation": {
            "kind": scaling.kind,
            "log10_shift": [scaling.shifts.get(j) for j in range(len(columns))],
            "offset": scaling.offset.tolist(),
            "unit": scaling.unit.tolist(),
        },
        "method": clusters.method,
        "m": float(clusters.m),
        "rows": float(clusters.n),
        "covariance_model": clusters.covariance_type if clusters.modelling else None,
        "clusters": [
            {
                "name": names[i] if names else "",
                "prior": float(clusters.priors[i]),
                "center": clusters.centers[i].tolist(),
                "covariance": _packed(covariances[i]),
                "whitening": _packed(clusters.whitening[i]),
                "offset": float(clusters.offsets[i]),
                "bandwidth": float(clusters.bandwidths[i]),
            }
            for i in range(len(clusters.centers))
        ],
    }
    lines = (f"{json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in document.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _packed(matrix: Floats) -> list[Any]:
    """Only the diagonal, if there is no more; else the rows of the lower triangle."""
    if len(matrix) == 1 or not np.tril(matrix, -1).any():
        return (matrix[0] if len(matrix) == 1 else matrix.diagonal()).tolist()
    return [row[: a + 1].tolist() for a, row in enumerate(matrix)]


def decode(data: bytes, most_values: int) -> tuple[tuple[str, ...], Scaling, Clusters, tuple[str, ...], str]:
    """The arguments of `encode`."""
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        raise ValidationError("This is not a fuzzyviz model: it is not valid JSON.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValidationError(
            "This is not a fuzzyviz model. `fuzzyviz fit FILE --save MODEL.json` makes one."
        )
    if type(version := document.get("version")) is not int or version < 1:
        _refuse("version", "a whole number from 1")
    if version > VERSION:
        raise ValidationError(
            f"The model is of version {version}, from a newer fuzzyviz. Upgrade to read it."
        )

    columns = tuple(_list(document, "columns", str, MAX_FEATURES))
    if len(set(columns)) < len(columns):
        _refuse("columns", "all different")
    parts = _list(document, "clusters", dict, MAX_CLUSTERS)
    _check_size(len(parts), len(columns), most_values)
    names = checked_names([_typed(part, "name", str) for part in parts], len(parts))
    scaling = _scaling(_typed(document, "preparation", dict), len(columns))
    return columns, scaling, _clusters(document, parts, len(columns)), names, _typed(document, "about", str)


def _check_size(c: int, p: int, most_values: int) -> None:
    """A short file of diagonals must not unfold into gigabytes, and whatever is saved must load."""
    if c > MAX_CLUSTERS or p > MAX_FEATURES or c * p**2 > most_values:
        raise ValidationError(f"{c} clusters in {p:,} features are too many for a saved model here.")


def _scaling(record: dict[str, Any], p: int) -> Scaling:
    kind, listed = _one_of(record, "kind", get_args(Preparation)), _typed(record, "log10_shift", list)
    offset, unit = (
        _numbers(record.get("offset"), "offset", p),
        _numbers(record.get("unit"), "unit", p, above=0),
    )
    shifts = {j: _number(shift, "log10_shift") for j, shift in enumerate(listed) if shift is not None}
    if len(listed) != p or (shifts and kind != "log"):
        _refuse("log10_shift", 'a null for each column, or with the kind "log" a number')
    if kind in ("none", "rows") and (offset.any() or (unit != 1).any()):
        _refuse("offset and unit", f'0 and 1 with the kind "{kind}"')
    return Scaling(kind, offset, unit, shifts)


def _clusters(document: dict[str, Any], parts: list[dict[str, Any]], p: int) -> Clusters:
    method, c = METHODS[_one_of(document, "method", tuple(METHODS))], len(parts)
    m = _number(document.get("m"), "m", above=1 if method.has_m else 0)
    if m != 1 and not method.has_m:
        _refuse("m", "1 for a method without a fuzzifier")
    triangles = np.array([_triangle(part, "covariance", p) for part in parts])
    covariances = triangles + np.tril(triangles, -1).mT
    whitening = np.array([_triangle(part, "whitening", p) for part in parts])
    priors = np.array([_number(part.get("prior"), "prior") for part in parts])
    if (priors < 0).any() or not np.isclose(priors.sum(), 1):
        _refuse("prior", "shares that sum to 1")
    if not (whitening.diagonal(axis1=1, axis2=2) >= 0).all() or not whitening.any(axis=(1, 2)).all():
        _refuse("whitening", "a matrix whose diagonal is positive")
    spreads = np.sqrt(np.abs(covariances.diagonal(axis1=1, axis2=2)))
    spreads[spreads == 0] = 1
    if np.linalg.eigvalsh(covariances / spreads[:, None] / spreads[..., None]).min() < -1e-6:
        _refuse("covariance", "positive semi-definite")
    if not method.metric and not np.tril(whitening, -1).any():
        whitening = whitening.diagonal(axis1=1, axis2=2)[:, None].copy()
    offsets = np.array([_number(part.get("offset"), "offset") for part in parts])
    if offsets.any() and not method.log_distance:
        _refuse("offset", "0 for the clusters of this method")

    modelling = None
    if model := _one_of(document, "covariance_model", (None, *defaults.COVARIANCE_MODELS)):
        # The floors and deviations shaped the covariances, and have no part in placing rows.
        modelling = Modelling(defaults.COVARIANCE_MODELS.index(model), np.zeros(p), np.ones(p), np.ones(p))
    return Clusters(
        method=method.key,
        m=m,
        bandwidths=np.array([_number(part.get("bandwidth"), "bandwidth", above=0) for part in parts]),
        centers=np.array([_numbers(part.get("center"), "center", p) for part in parts]),
        compact=covariances,
        priors=priors,
        whitening=whitening,
        offsets=offsets,
        ridges=np.zeros((c, p)),
        collapsed=np.zeros(c, np.bool_),
        n=_number(document.get("rows"), "rows", above=0),
        modelling=modelling,
    )


def _triangle(record: dict[str, Any], key: str, p: int) -> Floats:
    rows = _typed(record, key, list)
    if len(rows) != p:
        _refuse(key, f"a diagonal or a lower triangle of {p} rows")
    if not isinstance(rows[0], list):
        return np.diag(_numbers(rows, key, p))
    return np.array([np.pad(_numbers(row, key, a + 1), (0, p - a - 1)) for a, row in enumerate(rows)])


def _numbers(values: Any, key: str, count: int, above: float = -np.inf) -> Floats:
    is_list = isinstance(values, list) and len(values) == count
    # Comparisons also turn away NaN, the infinities, and whole numbers too large for a float.
    if not is_list or not all(
        type(each) in (int, float) and max(above, -1e300) < each < 1e300 for each in values
    ):
        what = "a number" if count == 1 else f"{count} numbers"
        _refuse(key, what if above == -np.inf else f"{what} above {above:g}")
    return np.array(values, np.float64)


def _number(value: Any, key: str, above: float = -np.inf) -> float:
    return float(_numbers([value], key, 1, above)[0])


def _typed(record: dict[str, Any], key: str, kind: type) -> Any:
    if not isinstance(record.get(key), kind):
        _refuse(key, KINDS[kind])
    return record[key]


def _list(record: dict[str, Any], key: str, kind: type, most: int) -> list[Any]:
    items = _typed(record, key, list)
    if not 1 <= len(items) <= most or not all(isinstance(item, kind) for item in items):
        _refuse(key, f"a list of 1 to {most:,} {'names' if kind is str else 'objects'}")
    return items


def _one_of(record: dict[str, Any], key: str, options: tuple[Any, ...]) -> Any:
    if record.get(key, ...) not in options:
        _refuse(key, f"one of {', '.join(map(json.dumps, options))}")
    return record[key]


def _refuse(key: str, expected: str) -> NoReturn:
    raise ValidationError(f"The model is damaged: its {key} must be {expected}.")

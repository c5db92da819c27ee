"""Check data and parameters. Every refusal is a sentence that names what is wrong."""

import math
import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

import numpy as np

from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.prepared import Prepared
from fuzzyviz.clustering.weights import RowWeights
from fuzzyviz.defaults import LARGEST_VALUE
from fuzzyviz.errors import ValidationError

# Below this, squared differences vanish.
_SMALLEST_RANGE = 1 / LARGEST_VALUE
_LARGEST_WEIGHT = 1e50


def is_dask(X: object) -> bool:
    return type(X).__module__.startswith("dask") and hasattr(X, "chunks")


def unmasked(X: Any) -> Any:
    """X with NaN, the mark of a missing cell, wherever it is masked."""
    return np.where(X.mask, np.nan, X.data) if isinstance(X, np.ma.MaskedArray) else X


def has_gaps(rows: Floats) -> bool:
    """Whether any cell is missing. NaN spreads to the minimum, which needs no array of flags."""
    return math.isnan(rows.min(initial=0))


def as_table(X: Any) -> Any:
    """`as_rows`, but a Dask array stays one, in chunks of whole rows and known size."""
    if not is_dask(X):
        return as_rows(X)
    if X.ndim != 2 or X.dtype.kind not in "biuf":
        raise ValidationError(f"A Dask array must be 2-D and hold real numbers, not {X.ndim}-D {X.dtype}.")
    if np.isnan(X.shape).any():
        X = X.copy().compute_chunk_sizes()
    if X.size == 0:
        raise ValidationError(f"The Dask array is empty: its shape is {X.shape}.")
    return X.rechunk({1: -1})


def as_rows(X: Any) -> Floats:
    """X as a 2-D array of floats, copied only if it is not one. Whether it is finite is checked later."""
    if type(X) in (np.ndarray, Prepared) and X.ndim == 2 and X.size and X.dtype == np.float64:
        return np.asarray(X)  # scikit-learn's check would take longer than a small fit.
    if getattr(X, "ndim", None) == 1:
        raise ValidationError(
            "X is a 1-D vector, but must have a row for each point. Reshape your data with "
            "X.reshape(-1, 1) if it is one column, or X.reshape(1, -1) if it is one point."
        )
    from sklearn.utils import check_array  # Slow to import, and the command's rows never get here.

    with as_validation_error():
        return check_array(
            unmasked(X), dtype=(np.float64, np.float32), ensure_all_finite=False, input_name="X"
        )


def as_weights(sample_weight: Any, n: int) -> Floats | None:
    """A weight for each of n rows, or None if none are given."""
    if sample_weight is None:
        return None
    weights = as_floats([sample_weight] * n if isinstance(sample_weight, Real) else sample_weight, (n,))
    if weights is None or weights.min() < 0:
        raise ValidationError(
            f"sample_weight must be {n:,} finite numbers, one for each row, and none negative."
        )
    if not weights.any():
        raise ValidationError("sample_weight is zero for every row, so there is nothing to fit.")
    if not 1 / _LARGEST_WEIGHT <= weights.max() <= _LARGEST_WEIGHT:
        raise ValidationError("sample_weight is too large or too small to add up. Rescale it first.")
    return weights


def weighted(rows: Any, sample_weight: Any) -> tuple[Any, Floats | None]:
    """The rows that have any weight, and their weights."""
    weights = as_weights(sample_weight, len(rows))
    if weights is None or weights.all():
        return rows, weights
    return rows[weights > 0], weights[weights > 0]


def checked_rows(X: Any, sample_weight: Any) -> tuple[Floats, Floats, RowWeights]:
    """The rows that have any weight, the least and largest value of each column, and the weights."""
    rows = as_rows(X)
    bounds = np.array([np.fmin.reduce(rows, initial=np.inf), np.fmax.reduce(rows, initial=-np.inf)])
    check_finite(bounds, None)
    check_ranges(bounds, None)
    rows, weights = weighted(rows, sample_weight)
    return rows, bounds, RowWeights(len(rows), weights)


@contextmanager
def as_validation_error() -> Iterator[None]:
    """Pass on scikit-learn's refusals as our own."""
    try:
        yield
    except ValueError as error:
        raise ValidationError(str(error)) from error


def as_floats(value: Any, shape: tuple[int, ...]) -> Floats | None:
    """A copy of `value` if it is finite numbers of that shape."""
    try:
        array = np.array(unmasked(value), dtype=np.float64)
    except (TypeError, ValueError):
        return None
    return array if array.shape == shape and np.isfinite(array).all() else None


def column_names(X: Any, given: Sequence[str] | None, p: int) -> Sequence[str] | None:
    """The given names, or else those of a DataFrame."""
    if given is None:
        own = list(getattr(X, "columns", ()))
        return own if own and all(isinstance(name, str) for name in own) else None
    if len(given) != p:
        raise ValidationError(f"feature_names has {len(given)} names, but the data has {p} columns.")
    return given


def column_name(index: int, names: Sequence[str] | None) -> str:
    return f"column {index + 1}" if names is None else f"column “{names[index]}”"


def check_finite(bounds: Floats, names: Sequence[str] | None) -> None:
    """Refuse data with these column bounds if a cell is not a number that can be squared."""
    for index, (low, high) in enumerate(bounds.T.tolist()):
        if low >= -LARGEST_VALUE and high <= LARGEST_VALUE:  # So it is, too, in a column without values.
            continue
        name = column_name(index, names)
        if math.isfinite(low) and math.isfinite(high):
            raise ValidationError(f"The values in {name} pass 1e100. Rescale them first.")
        raise ValidationError(f"X holds infinity in {name}. Mark a missing cell with NaN.")


def check_ranges(bounds: Floats, names: Sequence[str] | None) -> None:
    """Refuse to fit columns that have no values, or whose differences would vanish when squared."""
    for index, extent in enumerate((bounds[1] - bounds[0]).tolist()):
        if extent < 0:
            raise ValidationError(f"Every cell of {column_name(index, names)} is missing. Leave it out.")
        if 0 < extent < _SMALLEST_RANGE:
            raise ValidationError(
                f"The values in {column_name(index, names)} differ by less than 1e-100. Rescale them first."
            )


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | Integral) or int(value) < least:
        raise ValidationError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def real_number(name: str, value: Any, bound: float, *, may_equal: bool = True, hint: str = "") -> float:
    number = float(value) if isinstance(value, float | Real) and not isinstance(value, bool) else math.nan
    if not (bound < number < math.inf or (may_equal and number == bound)):
        relation = "of at least" if may_equal else "greater than"
        raise ValidationError(f"{name} must be a number {relation} {bound:g}{hint}, not {value!r}.")
    return number


def one_of(name: str, value: Any, options: Collection[str], hint: str = "") -> str:
    if not isinstance(value, str) or value not in options:
        raise ValidationError(f"{name} must be {' or '.join(map(repr, options))}{hint}, not {value!r}.")
    return value


def as_seed(random_state: Any) -> int:
    """A number that repeats the fit. NumPy's global generator is neither read nor changed."""
    if random_state is None:
        return secrets.randbits(32)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31 - 1))
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**32))
    return whole_number("random_state", random_state, 0)

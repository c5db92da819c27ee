"""From a table to points that can be clustered, with a note on everything that was left out or rescaled."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.limits import MAX_FEATURES, check_limit
from fuzzyviz.data.scaling import MOST_COORDINATES, Scale, Scaling, are_coordinates, fit_scaling, spreads
from fuzzyviz.data.tables.columns import propose_features, propose_label, propose_weight
from fuzzyviz.data.tables.labels import read_labels
from fuzzyviz.data.tables.row_choice import explain_rows, rows_left_out
from fuzzyviz.data.tables.row_names import row_names
from fuzzyviz.data.tables.table import Table, all_but
from fuzzyviz.defaults import LARGEST_VALUE
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import named, numbered, quoted

ColumnChoice = str | Literal[True] | None
"""A column's name, None for no column, or True for the one that is proposed."""


def prepare(
    table: Table,
    features: Sequence[str] | None = None,
    label: ColumnChoice = True,
    scale: Scale = "auto",
    *,
    weight: ColumnChoice = True,
    keep_rows: Iterable[int] = (),
    drop_rows: Iterable[int] = (),
    drop_incomplete: bool = False,
    exact_labels: bool = False,
) -> Dataset:
    """Choose columns and rows, and settle the scaling.

    `features=None`, `label=True` and `weight=True` take the proposed columns; None means no label, or no
    weights. `keep_rows` and `drop_rows` overrule which rows are left out, and count from 1 as the notes do.
    A missing cell is NaN in `values`, unless `drop_incomplete` leaves its row out.
    With `exact_labels`, "red" and "Red" are two groups.
    """
    notes = list(table.notes)
    features = (features,) if isinstance(features, str) else features
    features, label, weight = _choose_columns(table, features, label, weight, notes)
    _check_columns(table, features, label, weight)

    left_out = rows_left_out(table, features, keep_rows, drop_rows, drop_incomplete)
    notes += explain_rows(table, features, left_out)
    rows = np.flatnonzero(all_but(len(table), left_out.values()))
    if len(rows) < 2:
        raise ValidationError(
            f"Clustering needs at least 2 rows with a number in {'each' if drop_incomplete else 'one'} of "
            f"{named(features)}; "
            f"the table has {len(rows)}."
        )
    values = np.empty((len(rows), len(features)))
    for j, name in enumerate(features):
        values[:, j] = _numbers(table, name, rows)
    weights = None if weight is None else _weights(table, weight, rows)
    counts = ~np.isnan(values if weights is None else values[weights > 0])
    if (empty := np.flatnonzero(~counts.any(axis=0))).size:
        raise ValidationError(
            f"{quoted(features[empty[0]])} has no number in any row that counts. Leave it out."
        )
    labels, about_labels = (
        (None, []) if label is None else read_labels(table.cells[label].iloc[rows], exact_labels)
    )
    notes += about_labels

    coordinates = scale == "auto" and _are_coordinates(table, features, label, weight)
    scaling = fit_scaling(values, scale, weights, coordinates=coordinates)
    notes += _explain_scaling(scale, scaling, values, features, rows)
    names = row_names(table, rows, {*features, label, weight})
    return Dataset(
        table.name, values, features, scaling, rows, labels, tuple(notes), weights, left_out, names
    )


def _choose_columns(
    table: Table, features: Sequence[str] | None, label: ColumnChoice, weight: ColumnChoice, notes: list[str]
) -> tuple[tuple[str, ...], str | None, str | None]:
    if weight is True:
        weight = propose_weight(table)
        weight = None if weight in (*(features or ()), label) else weight
    if weight is not None:
        notes.append(f"Each row counts as much as its number in {quoted(str(weight))}.")
    if label is True:
        label = propose_label(
            table, [name for name in table.columns if name not in (*(features or ()), weight)]
        )
        if label is not None and label != "label":
            notes.append(f"{quoted(label)} is taken as the true groups, and is not clustered on.")
    if features is None:
        proposal = propose_features(table, label, weight)
        features, reasons = proposal.features, _by_reason(proposal.left_out)
        if not features:
            reasons = reasons or f"{named(filter(None, (label, weight)))} cannot be clustered on as well"
            raise ValidationError(
                " ".join([f"No column has numbers to cluster on: {reasons}.", *table.notes])
            )
        if reasons:
            notes.append(f"Columns left out: {reasons}.")
    return tuple(features), label, weight


def _by_reason(left_out: dict[str, str]) -> str:
    return "; ".join(
        f"{named(name for name in left_out if left_out[name] == reason)} ({reason})"
        for reason in dict.fromkeys(left_out.values())
    )


def _check_columns(table: Table, features: tuple[str, ...], label: str | None, weight: str | None) -> None:
    if not features:
        raise ValidationError("Choose at least one column to cluster on.")
    check_limit(len(features), MAX_FEATURES, "features", "There are")
    for name in (*features, label, weight):
        if name is not None and (not isinstance(name, str) or name not in table.cells):
            raise ValidationError(
                f"There is no column {quoted(str(name))}. The table has {named(table.columns)}."
            )
    if weight is not None and weight == label:
        raise ValidationError(f"{quoted(weight)} cannot be both the label and the weights.")
    for name in features:
        if name in (label, weight):
            role = "label" if name == label else "weights"
            raise ValidationError(f"{quoted(name)} cannot be both a feature and the {role}.")
        if features.count(name) > 1:
            raise ValidationError(f"{quoted(name)} is chosen twice.")
    numbers = table.possible_numbers
    for name in (*features, weight):
        if name is not None and name not in numbers:
            example = quoted(table.cells[name].iloc[0])
            raise ValidationError(f"{quoted(name)} is not a column of numbers: it starts with {example}.")


def _numbers(table: Table, name: str, rows: NDArray[np.intp]) -> NDArray[np.float64]:
    values = (table.numbers if name in table.numbers else table.doubtful_numbers)[name][rows]
    if (huge := np.flatnonzero(np.abs(values) > LARGEST_VALUE)).size:
        raise ValidationError(
            f"{values[huge[0]]:g} in row {rows[huge[0]] + 1} of {quoted(name)} is too large to "
            "compute with. Leave the cell blank if it stands for a missing value."
        )
    return values


def _weights(table: Table, name: str, rows: NDArray[np.intp]) -> NDArray[np.float64]:
    weights = _numbers(table, name, rows)
    if (bad := rows[~(weights >= 0)]).size:
        cell = table.cells[name].iloc[bad[0]].strip()
        raise ValidationError(
            f"A weight must be a number from 0 up, but row {bad[0] + 1} of {quoted(name)} "
            f"{f'has {quoted(cell)}' if cell else 'is blank'}. Mend it, or leave that row out."
        )
    if not weights.any():
        raise ValidationError(f"Every weight in {quoted(name)} is 0, so no row would count.")
    return weights


def _are_coordinates(table: Table, features: tuple[str, ...], label: str | None, weight: str | None) -> bool:
    if not are_coordinates(features):
        return False
    # Two columns that are picked from many unnamed ones are measurements like the rest.
    is_named = table.unnamed.isdisjoint(features)
    return is_named or len(propose_features(table, label, weight).features) <= MOST_COORDINATES


def _explain_scaling(
    scale: Scale,
    scaling: Scaling,
    values: NDArray[np.float64],
    features: tuple[str, ...],
    rows: NDArray[np.intp],
) -> Iterator[str]:
    if scale in ("auto", "if-uneven") and scaling.kind == "standard":
        why = "so that their units do not matter" if scale == "auto" else _why_uneven(values, features)
        yield f"The columns are standardised for the fit, {why}. Results are in the file's own units."
    elif scaling.shifts:
        yield (
            f"Skewed, and so fitted as logarithms: {named(features[j] for j in scaling.shifts)}. "
            "So are their axes and covariances; centres are in the file's own units."
        )
    elif scale == "log":
        yield "No column is both skewed and free of negative values, so all are only standardised."
    elif scale == "rows":
        yield "Each row is standardised, so only its shape counts. Axes and results are z-scores in a row."
        if (flat := rows[spreads(values.T) == 0]).size:
            yield f"Flat, and so fitted as zeros: {numbered('row', (flat + 1).tolist())}."


def _why_uneven(values: NDArray[np.float64], features: tuple[str, ...]) -> str:
    varying = np.where((every := spreads(values)) > 0, every, np.nan)
    widest, narrowest = np.nanargmax(varying), np.nanargmin(varying)
    return (
        f"because {quoted(features[widest])} spreads {varying[widest] / varying[narrowest]:,.0f} times "
        f"as wide as {quoted(features[narrowest])}"
    )

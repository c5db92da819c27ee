"""Fitted clusters together with their preparation, so that they take rows as a file has them."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fuzzyviz.clustering import Clusters
from fuzzyviz.data.limits import BYTES_PER_MB, MAX_FILE_MB, MAX_MEMBERSHIPS, MAX_MODEL_VALUES, check_limit
from fuzzyviz.data.scaling import Scaling
from fuzzyviz.data.writing import write_file
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import cluster_name
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.studies.results.methods import fit_paragraph
from fuzzyviz.studies.saved import file
from fuzzyviz.studies.saved.rows import prepared, raw_values

PER_CLUSTER = (
    "bandwidths",
    "centers",
    "priors",
    "whitening",
    "offsets",
    "ridges",
    "collapsed",
)


@dataclass(frozen=True, eq=False)
class Model:
    """Its methods take raw rows: a file's path, a `Table`, a `Dataset` or a DataFrame, whose columns are
    found by name; or an array in the order of `columns`. A row with no number gets no results."""

    columns: tuple[str, ...]
    scaling: Scaling = field(repr=False)
    clusters: Clusters = field(repr=False)
    """In the units of the fit, and in the order in which they are numbered."""
    names: tuple[str, ...] = ()
    about: str = field(default="", repr=False)
    """How it was fitted."""

    @classmethod
    def of(cls, found: Findings) -> Self:
        clusters = found.model.clusters_
        ordered: dict[str, Any] = {part: getattr(clusters, part)[found.order] for part in PER_CLUSTER}
        kept = clusters.compact if clusters.record.metric else clusters.covariances
        ordered |= {"compact": kept[found.order], "pending": None}
        about = fit_paragraph(found)
        return cls(
            found.dataset.features, found.dataset.scaling, replace(clusters, **ordered), found.names, about
        )

    @property
    def cluster_names(self) -> list[str]:
        return [cluster_name(self.names, i) for i in range(len(self.clusters.centers))]

    def predict_proba(self, rows: Any) -> NDArray[np.float64]:
        """Memberships, shaped (rows, clusters)."""
        return self.place(rows)[0]

    def predict(self, rows: Any) -> NDArray[np.intp]:
        """Each row's strongest cluster, from 0 as an estimator counts; −1 for a row without results."""
        return _strongest(self.predict_proba(rows))

    def typicality(self, rows: Any) -> NDArray[np.float64]:
        """From 0 to 1, and low for a row that fits no cluster."""
        return self.place(rows)[1]

    def assign(self, rows: Any) -> pd.DataFrame:
        """The columns that `fuzzyviz assign` adds. As there, `cluster` counts from 1."""
        memberships, typicality = self.place(rows)
        headings = [f"membership_{i + 1}" for i in range(memberships.shape[1])]
        frame = pd.DataFrame(memberships, rows.index if isinstance(rows, pd.DataFrame) else None, headings)
        strongest = _strongest(memberships)
        frame["cluster"] = pd.arrays.IntegerArray(strongest + 1, strongest < 0)
        if self.names:
            frame["cluster_name"] = np.array([*self.cluster_names, None])[strongest]
        return frame.assign(typicality=typicality)

    def to_json(self) -> bytes:
        return file.encode(self.columns, self.scaling, self.clusters, self.names, self.about)

    def save(self, path: str | Path) -> None:
        write_file(Path(path), [self.to_json()])

    def place(self, rows: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Memberships and typicality at once."""
        values, c = raw_values(rows, self.columns), len(self.clusters.centers)
        check_limit(len(values) * c, MAX_MEMBERSHIPS, "memberships", "These rows would have")
        has_number = ~np.isnan(values).all(axis=1)
        memberships, typicality = np.full((len(values), c), np.nan), np.full(len(values), np.nan)
        if has_number.any():
            X = prepared(values, self.columns, self.scaling)[has_number]
            memberships[has_number] = self.clusters.memberships(X)
            typicality[has_number] = self.clusters.typicality(X)
            if not np.isfinite(memberships[has_number]).all():
                raise ValidationError("Some rows lie too far from the model's clusters to compute with.")
        return memberships, typicality


def _strongest(memberships: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.where(np.isnan(memberships[:, 0]), -1, memberships.argmax(axis=1))


def load_model(source: str | Path | bytes, most_values: int = MAX_MODEL_VALUES) -> Model:
    """Read a saved model, from a path or from its bytes. Its numbers and names are all checked.

    `most_values` limits clusters × features², and so the memory that it may take.
    """
    if not isinstance(source, bytes):
        try:
            with Path(source).open("rb") as stream:
                source = stream.read(MAX_FILE_MB * BYTES_PER_MB + 1)
        except OSError as error:
            raise ValidationError(f"Cannot read {source!s}: {error.strerror}.") from None
    check_limit(len(source) / BYTES_PER_MB, MAX_FILE_MB, "MB", "The model has")
    return Model(*file.decode(source, most_values))

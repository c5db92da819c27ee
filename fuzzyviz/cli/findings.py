"""The Results page's content, as a part of what `fuzzyviz fit` prints."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fuzzyviz.studies.results import tables
from fuzzyviz.studies.results.crosstab import cross_table
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.studies.results.methods import methods_paragraph
from fuzzyviz.studies.results.sentences import all_sentences

EXAMPLE_ROWS = 10


def findings_record(found: Findings, crossed: Sequence[str], with_rows: bool) -> dict[str, Any]:
    """Plain lists and numbers. Those of features are in the order of the fit's features."""
    moments, kinds = found.profiles.in_units, [kind for kind in tables.row_kinds(found) if kind != "all"]
    examples = {kind: tables.rows_of_kind(found, kind)[:EXAMPLE_ROWS] for kind in kinds if with_rows}
    return {
        "sentences": all_sentences(found),
        "names": found.cluster_names,
        "means": _plain(pd.DataFrame(moments.means), "values"),
        "spreads": _plain(pd.DataFrame(np.sqrt(moments.variances)), "values"),
        "separation": found.profiles.separation.tolist(),
        "rows": {
            kind: _plain(tables.row_table(found, points, np.array([], np.intp)), "records")
            for kind, points in examples.items()
        },
        "stability": found.stability and _plain(tables.stability_table(found), "records"),
        "cross_tables": [
            {
                "column": each.column,
                "sentence": each.sentence,
                "values": each.counts.index.tolist(),
                "counts": each.counts.to_numpy().tolist(),
            }
            for each in (cross_table(found, column) for column in crossed)
        ],
        "methods": methods_paragraph(found),
    }


def _plain(frame: pd.DataFrame, shape: Any) -> Any:
    """With null for NaN, which JSON does not have."""
    cells = frame.astype(object).where(frame.notna(), None)
    return cells.to_numpy().tolist() if shape == "values" else cells.to_dict(shape)

"""What `fuzzyviz fit` found: one record, printed as JSON or as a summary to read."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fuzzyviz.clustering import (
    INDICES,
    METHODS,
    SILHOUETTE_SAMPLE,
    ClusterChoice,
    GroupCount,
    fits_no_cluster,
)
from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.data.tables import Table
from fuzzyviz.phrases import counted, printable
from fuzzyviz.studies.fit import Fit
from fuzzyviz.studies.results.findings import Findings

LINE_WIDTH = 100
FEATURES_SHOWN = 40

Report = dict[str, Any]


def report_of(table: Table, result: Fit, found: Findings, choice: GroupCount | None) -> Report:
    dataset, settings, model, warnings = result.dataset, result.settings, result.model, result.diagnoses
    n_rows, (centers, _, priors) = len(dataset.values), result.cluster_parts
    notes = list(dataset.notes)
    if n_rows > SILHOUETTE_SAMPLE:
        notes.append(f"The silhouette is of a fixed sample of {SILHOUETTE_SAMPLE:,} rows.")
    return {
        "file": table.name,
        "read_as": list(table.description),
        "features": list(dataset.features),
        "n_rows": n_rows,
        "n_dropped": len(table) - n_rows,
        "left_out": {reason: (rows + 1).tolist() for reason, rows in dataset.left_out.items()},
        "scale": dataset.scaling.kind,
        "prepared": dataset.scaling.phrase,
        "center_names": list(dataset.scaling.point_names(dataset.features)),
        "algorithm": settings.method,
        "n_clusters": settings.c,
        "m": result.m if settings.record.has_m else None,
        "init": settings.init,
        "seed": settings.seed,
        "choice": choice and _choice_of(choice),
        "safeguards": list(model.safeguards_),
        "n_strays": int(fits_no_cluster(found.typicality).sum()),
        "n_iter": int(model.n_iter_),
        "converged": bool(model.converged_),
        "sizes": np.bincount(result.assigned, minlength=settings.c).tolist(),
        "priors": priors.tolist(),
        "centers": dataset.scaling.restore_points(centers).tolist(),
        "indices": {key: _finite(value) for key, value in result.indices.items()},
        "ari": result.ari,
        "warnings": warnings,
        "notes": notes + warnings,
    }


def _choice_of(choice: GroupCount) -> Report:
    record = {
        "best": choice.best,
        "clarity": choice.clarity,
        "runner_up": choice.runner_up,
        "scores": {str(c): score for c, score in choice.scores.items()},
        "explanation": choice.explanation,
    }
    if not isinstance(choice, ClusterChoice):
        return record
    return record | {
        "candidates": list(choice.candidates),
        "indices": {key: [_finite(value) for value in choice.indices[key]] for key in choice.deciding},
        "picks": choice.picks,
        "ruled_out": list(choice.ruled_out),
    }


def _finite(value: float) -> float | None:
    """JSON has no NaN or infinity."""
    return float(value) if math.isfinite(value) else None


def summary_of(report: Report, written: Sequence[Path]) -> str:
    notes = [note for note in report["notes"] if note not in report["warnings"]]
    has_no_groups = report["choice"] is not None and report["choice"]["best"] == 1
    choice = _choice_section(report["choice"])
    sections = [
        choice if has_no_groups else (),
        _data_section(report, notes),
        map(paragraph, report["results"]["sentences"]),
        () if has_no_groups else choice,
        _clusters_section(report),
        _stability_section(report["results"]["stability"]),
        *(_cross_section(each, report["n_clusters"]) for each in report["results"]["cross_tables"]),
        _scores_section(report),
        (paragraph(f"Warning: {warning}") for warning in report["warnings"]),
        (printable(f"Wrote {path}") for path in written),
    ]
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _data_section(report: Report, notes: list[str]) -> Iterator[str]:
    size = f"{counted(report['n_rows'], 'row')}, {counted(len(report['features']), 'feature')}"
    yield printable(f"{report['file']}: {size}, {report['prepared']}")
    for sentence in (" ".join(report["read_as"]), *notes):
        yield paragraph(f"  {sentence}")


def _choice_section(choice: Report | None) -> Iterator[str]:
    if choice is not None:
        yield paragraph(choice["explanation"])
        scores = choice["scores"]
        yield from _aligned(
            [["Clusters", *scores], ["Valley score", *(f"{s:z.2f}" for s in scores.values())]]
        )


def _clusters_section(report: Report) -> Iterator[str]:
    ending = "converged" if report["converged"] else "stopped without converging"
    m = f", m = {report['m']:.3g}" if report["m"] else ""
    yield (
        f"{METHODS[report['algorithm']].name}, {counted(report['n_clusters'], 'cluster')}{m}: "
        f"{ending} after {counted(report['n_iter'], 'iteration')}"
    )
    if report["safeguards"]:
        yield paragraph(f"  Safeguards (--textbook turns them off): {' '.join(report['safeguards'])}")
    features, centers = report["center_names"], np.array(report["centers"])
    rows = [
        ["Cluster", *(str(i + 1) for i in range(report["n_clusters"]))],
        ["Rows", *(f"{size:,}" for size in report["sizes"])],
        ["Prior", *(f"{prior:.3f}" for prior in report["priors"])],
    ]
    for name, values in zip(features[:FEATURES_SHOWN], centers.T, strict=False):
        rows.append([f"Centre: {printable(name)}", *_coordinates(values)])
    yield from _aligned(rows)
    if len(features) > FEATURES_SHOWN:
        yield f"  and {counted(len(features) - FEATURES_SHOWN, 'more feature')}: see --json or --centers"


def _stability_section(clusters: list[Report] | None) -> Iterator[str]:
    if clusters:
        yield "Stability"
        yield from _aligned(
            [
                ["Cluster", *(str(i + 1) for i in range(len(clusters)))],
                ["Verdict", *(each["Verdict"] for each in clusters)],
                ["Mean overlap", *(f"{each['Mean overlap']:.2f}" for each in clusters)],
                ["Stable rows", *(f"{each['Stable rows']:,}" for each in clusters)],
            ]
        )


def _cross_section(crossed: Report, c: int) -> Iterator[str]:
    rows = zip(crossed["values"], crossed["counts"], strict=True)
    lines = [
        [printable(value)[: LINE_WIDTH // 2], *(f"{count:,}" for count in counts)] for value, counts in rows
    ]
    yield paragraph(crossed["sentence"])
    yield from _aligned([["Cluster", *(str(i + 1) for i in range(c))], *lines])


def _scores_section(report: Report) -> Iterator[str]:
    rows = [
        [INDICES[key].name, _number(value), "higher" if INDICES[key].higher_is_better else "lower"]
        for key, value in report["indices"].items()
    ]
    if report["ari"] is not None:
        rows.append(["Agreement with the true groups (ARI)", _number(report["ari"]), "higher"])
    yield "Quality"
    yield from _aligned([["Index", "Value", "Better"], *rows])


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.4g}"


def _coordinates(values: Floats) -> list[str]:
    """One feature of every centre, with as many decimals as it takes to tell the centres apart."""
    extent = np.ptp(values) or np.abs(values).max() or 1.0
    decimals = max(0, 3 - math.floor(math.log10(extent)))
    return [f"{value:.{decimals}f}" if decimals < 9 and extent < 1e12 else f"{value:.6g}" for value in values]


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    """Names to the left and values to the right, in as many blocks as the line width calls for."""
    name_width = max(len(row[0]) for row in rows)
    value_width = 2 + max(len(cell) for row in rows for cell in row[1:])
    per_block = max((LINE_WIDTH - 2 - name_width) // value_width, 2)
    for start in range(1, len(rows[0]), per_block):
        if start > 1:
            yield ""
        for row in rows:
            yield f"  {row[0]:<{name_width}}" + "".join(
                c.rjust(value_width) for c in row[start : start + per_block]
            )


def paragraph(text: str) -> str:
    return textwrap.fill(printable(text), LINE_WIDTH, subsequent_indent="    ")

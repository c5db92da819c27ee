"""`fuzzyviz fit`: read a table, cluster it, write what was asked for, and report."""

import csv
import json
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from fuzzyviz import defaults
from fuzzyviz.cli.files import check_outputs, read_options
from fuzzyviz.cli.findings import findings_record
from fuzzyviz.cli.progress import Progress
from fuzzyviz.cli.report import report_of, summary_of
from fuzzyviz.clustering import METHODS, GroupCount
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.limits import check_clusters
from fuzzyviz.data.tables import Table, prepare, read_table
from fuzzyviz.data.tables.row_choice import parse_rows
from fuzzyviz.data.writing import left_out_csv, write_file
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import listed
from fuzzyviz.studies.choice import recommend_c, sweep_c
from fuzzyviz.studies.fit import Fit, fit
from fuzzyviz.studies.results.crosstab import check_unfitted
from fuzzyviz.studies.results.files import clusters_file, memberships_file
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.studies.results.names import checked_names
from fuzzyviz.studies.run import run
from fuzzyviz.studies.saved.model import Model
from fuzzyviz.studies.settings import Settings

OUTPUTS = ("output", "centers", "html", "left_out", "report", "save")


def fit_file(arguments: Namespace) -> None:
    outputs = [path for path in (getattr(arguments, name) for name in OUTPUTS) if path is not None]
    outputs += arguments.movie
    check_outputs(arguments.file, outputs)
    if arguments.max_clusters and arguments.clusters != "auto":
        raise ValidationError("--max-clusters goes with -c auto.")
    if arguments.beside and not (arguments.html or arguments.movie):
        raise ValidationError("--beside goes with --movie or --html.")
    options = read_options(arguments)
    settings = _settings(arguments)

    with Progress("Reading") as progress:
        table = read_table(arguments.file, options=options)
        dataset = _prepared(table, arguments)
        for column in arguments.cross:
            check_unfitted(dataset, table, column)
        choice: GroupCount | None = None
        if arguments.clusters == "auto":
            progress.begin("Choosing the number of clusters")
            if arguments.max_clusters:
                check_clusters(arguments.max_clusters, len(dataset.values))
            count = recommend_c(dataset, progress.count, at_most=arguments.max_clusters)
            # Only the JSON shows the indices at each c, and they take a fit each.
            choice = sweep_c(dataset, settings, count, progress.count) if arguments.json else count
        settings = replace(settings, c=choice.best if choice else arguments.clusters)

        names = checked_names(_between_commas(arguments.names or ""), settings.c)

        progress.begin("Fitting")
        result: Fit
        drawn: dict[Path, bytes] = {}
        if arguments.html or arguments.movie:
            from fuzzyviz.cli.pictures import pictures

            result = traced = run(dataset, settings, progress.count).numbered_steadily()
            progress.begin("Drawing")
            drawn = pictures(traced, names, arguments, progress.count)
        else:
            result = fit(dataset, settings, progress.count).numbered_steadily()

        # A report is passed on, so it says if there are no groups even when c was given.
        groups = choice or (recommend_c(dataset, progress.count) if arguments.report else None)
        found = Findings(dataset, result.model, result.order, table, names, groups)
        resamples = (
            defaults.RESAMPLES if arguments.report and arguments.stability is None else arguments.stability
        )
        if resamples:
            progress.begin("Checking stability")
            found = found.with_stability(resamples, progress.share)
        progress.begin("Scoring")
        report = report_of(table, result, found, choice)
        report["results"] = findings_record(found, arguments.cross, with_rows=arguments.json)
        progress.begin("Writing")
        if arguments.output:
            write_file(arguments.output, memberships_file(found))
        if arguments.centers:
            write_file(arguments.centers, [clusters_file(found)])
        if arguments.report:
            from fuzzyviz.report.page import report_html

            write_file(arguments.report, [report_html(found).encode()])
        for path, content in drawn.items():
            write_file(path, [content])
        if arguments.save:
            Model.of(found).save(arguments.save)
        if arguments.left_out:
            write_file(arguments.left_out, [left_out_csv(dataset, table)])

    print(json.dumps(report, indent=2, allow_nan=False) if arguments.json else summary_of(report, outputs))


def _settings(arguments: Namespace) -> Settings:
    method = METHODS[arguments.algorithm]
    if arguments.init not in method.starts:
        raise ValidationError(
            f"{method.label} has no {arguments.init} start. It has {listed(method.starts)}."
        )
    if arguments.fuzzifier and not method.has_m:
        raise ValidationError(f"{method.label} has no fuzzifier: leave out -m.")
    return Settings(
        method=method.key,
        m=arguments.fuzzifier,
        init=arguments.init,
        seed=arguments.seed,
        tol=arguments.tol,
        max_iter=arguments.max_iter,
        ridge=arguments.ridge,
        safeguards="off" if arguments.textbook else "auto",
    )


def _prepared(table: Table, arguments: Namespace) -> Dataset:
    return prepare(
        table,
        _column_names(arguments.columns, table),
        arguments.label,
        arguments.scale,
        weight=arguments.weight,
        keep_rows=parse_rows(arguments.keep_rows),
        drop_rows=parse_rows(arguments.drop_rows),
        drop_incomplete=arguments.drop_incomplete,
        exact_labels=arguments.exact_labels,
    )


def _column_names(text: str | None, table: Table) -> list[str] | None:
    if text is None:
        return None
    if text in table.columns:
        return [text]
    return [name for name in _between_commas(text) if name]


def _between_commas(text: str) -> list[str]:
    """A name that has a comma itself goes in quotation marks, as in a CSV file."""
    return [name.strip() for name in next(csv.reader([" ".join(text.split())], skipinitialspace=True), [])]

"""`fuzzyviz assign`: place the rows of a table in the clusters of a saved model."""

import sys
from argparse import Namespace
from contextlib import nullcontext

from fuzzyviz.cli.files import check_outputs, read_options
from fuzzyviz.cli.progress import Progress
from fuzzyviz.cli.report import paragraph
from fuzzyviz.data.tables import read_table
from fuzzyviz.data.writing import write_file
from fuzzyviz.studies.saved.assignment import Assignment
from fuzzyviz.studies.saved.model import load_model


def assign_file(arguments: Namespace) -> None:
    for source in (arguments.model, arguments.file):
        check_outputs(source, [arguments.output] if arguments.output else [])
    with Progress("Reading") as progress:
        model, table = (
            load_model(arguments.model),
            read_table(arguments.file, options=read_options(arguments)),
        )
        progress.begin("Assigning")
        assignment = Assignment.of(model, table)
        if arguments.output:
            progress.begin("Writing")
            write_file(arguments.output, assignment.csv())
    lines = [*assignment.sentences, *assignment.dataset.notes]
    if arguments.output:
        print(*map(paragraph, [*lines, f"Wrote {arguments.output}"]), sep="\n")
    else:
        print(*map(paragraph, lines), sep="\n", file=sys.stderr)
        with nullcontext() if sys.stdout.isatty() else Progress("Writing"):  # It would stand among the rows.
            sys.stdout.buffer.writelines(assignment.csv())

"""The `fuzzyviz` command. Each job imports what it needs when it starts, so that `--help` is instant."""

import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from fuzzyviz.cli.arguments import build_parser
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import printable

BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal can show every column name.
    try:
        _run(build_parser().parse_args(argv))
        sys.stdout.flush()
    except ValidationError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("There is not enough memory for this. Try fewer rows, columns or clusters.")
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python's own last flush must not fail in turn.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        return _refuse(str(error))
    return 0


def _run(arguments: Namespace) -> None:
    if arguments.command == "fit":
        with _importing():
            from fuzzyviz.cli.fit import fit_file

        fit_file(arguments)
    elif arguments.command == "assign":
        with _importing():
            from fuzzyviz.cli.assign import assign_file

        assign_file(arguments)
    elif arguments.command in ("site", "check"):
        with _importing():
            from fuzzyviz.cli.course import check_lessons, write_course

        (write_course if arguments.command == "site" else check_lessons)(arguments)
    else:
        with _importing():
            from fuzzyviz.cli.course import vet_for_the_app
            from fuzzyviz.ui.server import serve

        vet_for_the_app(arguments.lessons)
        serve(
            arguments.host,
            arguments.port,
            arguments.base_path,
            open_browser=not arguments.no_browser,
            public_names=arguments.allow_host,
            lessons=arguments.lessons,
        )


@contextmanager
def _importing() -> Iterator[None]:
    """Modules are never garbage. Searching them for it, now and at the exit, takes a fifth of a short run."""
    from fuzzyviz.cli.progress import Progress

    gc.disable()
    try:
        with Progress("Starting"):
            yield
    finally:
        gc.freeze()
        gc.enable()


def _refuse(message: str) -> int:
    print(f"fuzzyviz: {printable(message)}", file=sys.stderr)
    return BAD_INPUT

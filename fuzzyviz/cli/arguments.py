"""The options of the command, and its help."""

import math
import re
from argparse import (
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from fuzzyviz import defaults
from fuzzyviz.data.limits import MAX_CLUSTERS
from fuzzyviz.errors import ValidationError

MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "point": "."}
LESSONS_HELP = "a folder of your own lessons, each a Markdown file"

APP_EXAMPLES = """examples:
  fuzzyviz                            open the app in the browser
  fuzzyviz --port 8080 --no-browser   serve the app, and only print its address
  fuzzyviz fit data.csv               cluster a table, without the app
  fuzzyviz assign model.json new.csv  place new rows in saved clusters
  fuzzyviz --lessons mine/            the app, with a folder of your own lessons
  fuzzyviz site course/               the lessons as pages that need no server
  fuzzyviz fit --help                 all the options for fitting"""

FIT_EXAMPLES = """examples:
  fuzzyviz fit data.csv                         choose the number; fit by Gath-Geva
  fuzzyviz fit data.csv -c 3 -o result.csv      three clusters; save memberships
  fuzzyviz fit data.csv --report report.html    what the clusters are, and how sure
  fuzzyviz fit data.csv -a gk --html run.html   watch the fit step by step, offline
  fuzzyviz fit lab.xlsx --sheet May --columns mass,length --label species --json

Bad input gives one line on stderr and exit status 2."""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValidationError(f"{message}. See '{self.prog} --help'.")


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="fuzzyviz",
        description="See and teach fuzzy clustering. Without a command, opens the app.",
        epilog=APP_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--version", action="version", version=f"fuzzyviz {version('fuzzyviz')}")
    add("--port", type=_whole(1, 65535), metavar="N", help="the app's port (default: a free one)")
    add("--host", default="127.0.0.1", metavar="H", help="the address to listen on (default: %(default)s)")
    add("--base-path", default="", metavar="P", help="serve under /P, as behind a proxy")
    add(
        "--allow-host",
        action="append",
        default=[],
        type=_host_name,
        metavar="NAME",
        help="also answer to this host name, as behind a proxy; may be repeated",
    )
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--lessons", type=Path, metavar="FOLDER", help=LESSONS_HELP)
    commands = parser.add_subparsers(dest="command", title="commands")
    fit = commands.add_parser(
        "fit",
        help="cluster a table and print a summary",
        usage="%(prog)s FILE [options]",
        description="Cluster the rows of a table and print a summary.",
        epilog=FIT_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    fit.add_argument(
        "file", type=Path, metavar="FILE", help="CSV, TSV, spaced text, xlsx, xlsb, xls, ods or ARFF"
    )
    for add_options in (_add_clustering, _add_columns, _add_results, _add_output, _add_reading):
        add_options(fit)
    _add_assigning(
        commands.add_parser(
            "assign",
            prog="fuzzyviz assign",
            help="place new rows in the clusters of a saved model",
            usage="%(prog)s MODEL.json FILE [-o OUT.csv] [options]",
            description="Give each row memberships, a cluster and a typicality. Nothing is refitted.",
        )
    )
    _add_course(commands.add_parser)
    return parser


def _add_course(add_command: Callable[..., ArgumentParser]) -> None:
    site = add_command(
        "site",
        prog="fuzzyviz site",
        help="write the lessons as static pages",
        description="Write the lessons as pages that open from any web host, or from the folder itself.",
    )
    site.add_argument(
        "out", type=Path, metavar="OUT", help="the folder; files of your own in it are left alone"
    )
    check = add_command(
        "check",
        prog="fuzzyviz check",
        help="test the claims of lessons",
        description="Read lessons, and hold their claims against the algorithms.",
    )
    check.add_argument("folder", type=Path, nargs="?", metavar="FOLDER", help="default: the built-in lessons")
    for command in (site, check):
        command.add_argument("--lessons", type=Path, default=SUPPRESS, metavar="FOLDER", help=LESSONS_HELP)


def _add_assigning(assign: ArgumentParser) -> None:
    add = assign.add_argument
    add("model", type=Path, metavar="MODEL.json", help="from fuzzyviz fit --save, or from the app")
    add("file", type=Path, metavar="FILE", help="raw rows, with the model's columns in any order")
    add("-o", "--output", type=Path, metavar="OUT.csv", help="where to write the rows (default: stdout)")
    _add_reading(assign)


def _add_clustering(fit: ArgumentParser) -> None:
    add = fit.add_argument_group("clustering").add_argument
    add(
        "-a",
        "--algorithm",
        type=str.lower,
        choices=defaults.METHOD_KEYS,
        default=defaults.METHOD,
        help="the method (default: %(default)s)",
    )
    add(
        "-c",
        "--clusters",
        type=_clusters,
        default="auto",
        metavar="N|auto",
        help="how many (default: auto, the recommended number, which is 1 if there are no groups)",
    )
    add("--max-clusters", type=_whole(3, MAX_CLUSTERS), metavar="N", help="the most that -c auto tries")
    add(
        "-m",
        "--fuzzifier",
        type=_real("above 1", lambda m: m > 1),
        metavar="M",
        help="higher is softer (default: 2, or less where centres would pile up)",
    )
    add(
        "--init",
        choices=defaults.STARTS,
        default=defaults.INIT,
        help="how to start (default: auto, the best of several starts)",
    )
    add("--textbook", action="store_true", help="no safeguards: run the method as published")
    add(
        "--seed",
        type=_whole(0, 2**32 - 1),
        default=defaults.SEED,
        metavar="S",
        help="for the start (default: %(default)s)",
    )
    add(
        "--max-iter",
        type=_whole(1, 10**6),
        default=defaults.MAX_ITER,
        metavar="N",
        help="iteration cap (default: %(default)s)",
    )
    add(
        "--tol",
        type=_not_negative,
        default=defaults.TOL,
        help="stop once memberships change by less (default: %(default)s)",
    )
    add(
        "--ridge",
        type=_not_negative,
        default=defaults.RIDGE,
        help="steadies learned covariances (default: %(default)s)",
    )


def _add_columns(fit: ArgumentParser) -> None:
    group = fit.add_argument_group("columns and rows")
    group.add_argument("--columns", metavar="A,B", help="the features (default: numbers, without IDs)")
    label = group.add_mutually_exclusive_group()
    label.add_argument("--label", default=True, metavar="COL", help="the true groups, to score the result")
    label.add_argument("--no-label", dest="label", action="store_const", const=None, help="there are none")
    group.add_argument("--exact-labels", action="store_true", help='take "red" and "Red" as two groups')
    weight = group.add_mutually_exclusive_group()
    weight.add_argument("--weight", default=True, metavar="COL", help="how much each row counts")
    weight.add_argument(
        "--no-weight", dest="weight", action="store_const", const=None, help="ignore the file's weights"
    )
    group.add_argument("--keep-rows", default="", metavar="3,8-10", help="rows to cluster after all")
    group.add_argument("--drop-rows", default="", metavar="3,8-10", help="more rows to leave out")
    group.add_argument("--drop-incomplete", action="store_true", help="leave out rows with a missing cell")
    group.add_argument(
        "--scale",
        choices=("auto", "none", "standard", "minmax", "log", "rows", "if-uneven"),
        default="auto",
        help="auto (the default) standardises all but x, y, z; log first takes logarithms of skewed "
        "columns; rows standardises each row, for time courses",
    )


def _add_results(fit: ArgumentParser) -> None:
    add = fit.add_argument_group("results").add_argument
    add("--names", metavar="A,B,C", help="what to call the clusters, in the order of an earlier, equal run")
    add(
        "--cross", action="append", default=[], metavar="COL", help="count rows by this column and by cluster"
    )
    add(
        "--stability",
        type=_whole(0, defaults.MOST_RESAMPLES),
        nargs="?",
        const=defaults.RESAMPLES,
        metavar="N",
        help="refit on N resamples (default: %(const)s; --report does this unless N is 0)",
    )


def _add_output(fit: ArgumentParser) -> None:
    add = fit.add_argument_group("output").add_argument
    add("-o", "--output", type=Path, metavar="OUT.csv", help="write every row, with memberships and cluster")
    add("--centers", type=Path, metavar="OUT.csv", help="write centres, covariances and priors")
    add("--report", type=Path, metavar="OUT.html", help="write a report to print or send, with its methods")
    add("--save", type=Path, metavar="MODEL.json", help="write the model, for fuzzyviz assign")
    add("--html", type=Path, metavar="OUT.html", help="write a player of the fit that works offline")
    add("--left-out", type=Path, metavar="OUT.csv", help="write the rows that were left out, and why")
    add(
        "--movie",
        action="append",
        default=[],
        type=_movie_path,
        metavar="OUT.gif",
        help="write the run as a looping GIF, or as OUT.mp4 for slides; may be repeated",
    )
    add("--beside", type=_methods, metavar="A,B", help="in the movie and player, also show these methods")
    add("--json", action="store_true", help="print JSON instead of the summary")


def _add_reading(fit: ArgumentParser) -> None:
    add = fit.add_argument_group("reading (worked out from the file unless given)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--separator", type=_mark, metavar="SEP", help="comma, semicolon, tab, space or any character")
    add("--decimal", type=_mark, metavar="MARK", help="point or comma, for numbers such as 1,234")
    add("--encoding", metavar="NAME", help="such as cp1250 or shift_jis")
    add("--header", action=BooleanOptionalAction, help="whether the first line holds the column names")
    add("--skip-lines", type=_whole(0, 10**7), default=0, metavar="N", help="lines to ignore at the top")
    add("--quotes", action=BooleanOptionalAction, help="whether quotation marks enclose cells")
    add(
        "--no-fill-merged",
        dest="fill_merged",
        action="store_false",
        help="give a merged cell to its top row only",
    )
    add("--no-hidden", dest="use_hidden", action="store_false", help="leave out hidden rows and columns")


def _movie_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".gif", ".mp4"):
        raise ArgumentTypeError(f"must end in .gif or .mp4, unlike {text}")
    return Path(text)


def _methods(text: str) -> list[str]:
    keys = [key.strip() for key in text.lower().split(",")]
    if len(keys) > 2 or not set(keys) <= set(defaults.METHOD_KEYS):
        raise ArgumentTypeError(f"must be one or two of {', '.join(defaults.METHOD_KEYS)}, not {text}")
    return keys


def _mark(text: str) -> str:
    return MARKS.get(text.lower(), text)


def _clusters(text: str) -> int | str:
    return text if text == "auto" else _whole(2, MAX_CLUSTERS, "auto or ")(text)


def _whole(lowest: int, highest: int, alternative: str = "") -> Callable[[str], int]:
    def parse(text: str) -> int:
        with suppress(ValueError):
            if lowest <= int(text) <= highest:
                return int(text)
        raise ArgumentTypeError(f"must be {alternative}a whole number from {lowest} to {highest}, not {text}")

    return parse


def _real(condition: str, holds: Callable[[float], bool]) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with suppress(ValueError):
            if math.isfinite(float(text)) and holds(float(text)):
                return float(text)
        raise ArgumentTypeError(f"must be a number {condition}, not {text}")

    return parse


_not_negative = _real("from 0 up", lambda number: number >= 0)


def _host_name(text: str) -> str:
    if not re.fullmatch(r"\*|(\*\.)?[\w.-]+|[0-9a-fA-F]*(:[0-9a-fA-F]*){2,}", text, re.ASCII):
        raise ArgumentTypeError("give only the name, such as lab.example.org, without http://, port or path")
    return text

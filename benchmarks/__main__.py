"""Every benchmark, each in a process of its own: `python -m benchmarks [FOLDER] [--earlier SOURCE]`."""

import subprocess
import sys
from argparse import ArgumentParser

NAMES = (
    "fit_speed",
    "beyond_fuzzy",
    "recovery",
    "defaults",
    "choice",
    "scaling",
    "tables",
    "growth",
    "stepping",
    "start_study",
    "waits",
    "classroom",
)

if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("labelled", nargs="?", metavar="FOLDER", help="labelled CSV files to score fits on")
    parser.add_argument(
        "--earlier", metavar="SOURCE", help="the folder of an earlier version to compare with"
    )
    given = parser.parse_args()
    folders = {"defaults": given.labelled, "choice": given.labelled, "tables": given.earlier}
    for name in NAMES:
        arguments = [folder] if (folder := folders.get(name)) else []
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)

"""Every benchmark, each in a process of its own: `python -m benchmarks [FOLDER of labelled CSV files]`."""

import subprocess
import sys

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
    for name in NAMES:
        arguments = sys.argv[1:] if name in ("defaults", "choice") else []
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)

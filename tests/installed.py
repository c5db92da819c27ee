"""Try an installed fuzzyviz from outside the checkout: `python -m tests.installed PATH-OF-ITS-VENV`."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness

PAGES = {
    "": "Triangle",
    "?preset=iris": "Iris",
    "compare": "GG comes closest",
    "lessons": "What a membership is",
    "lessons?lesson=image": "FCM on Landscape",
}


def check(venv, folder):
    def fuzzyviz(*arguments):
        return subprocess.check_output([venv / "bin" / "fuzzyviz", *arguments], cwd=folder, text=True)

    (package,) = venv.glob("lib/*/site-packages/fuzzyviz")
    assert (package / "py.typed").exists() and fuzzyviz("--version").startswith("fuzzyviz ")
    result = json.loads(
        fuzzyviz("fit", package / "datasets" / "two-strips.csv", "-c", "2", "--json", "--html", "player.html")
    )
    assert (result["n_rows"], result["converged"]) == (200, True)
    assert fuzzyviz("check").startswith("Checked 14 lessons")
    fuzzyviz("site", "course")

    with (
        harness.app(python=str(venv / "bin" / "python"), cwd=folder) as server,
        harness.chromium() as browser,
    ):
        page = browser.new_page()
        page.set_default_timeout(120_000)
        for path, text in PAGES.items():
            page.goto(f"{server.url}/{path}")
            harness.wait_for_rest(page)
            assert text in page.inner_text("body"), path
        for file in ("player.html", "course/membership.html"):
            page.goto((Path(folder) / file).as_uri())
            page.wait_for_selector("[data-testid=player][data-resting]")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        check(Path(sys.argv[1]).absolute(), folder)
    print("The installed app opens, and fuzzyviz fit, check and site run.")

"""How each wait grows with ten times the data or the lessons: in the library, the command and the app."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from benchmarks import harness
from benchmarks.publishing import DOCS, duration, publish, table
from benchmarks.tables import command, seconds
from fuzzyviz import GG, count_groups, describe, load_model, prepare, read_table
from fuzzyviz.course.catalog import Course, load_course
from fuzzyviz.course.site.building import build_site
from fuzzyviz.course.site.folder import write_site

SHAPES = ((1_000, 6), (10_000, 6), (1_000, 60))
C, RESAMPLES = 4, 5
LESSON_COUNTS = (3, 30)
LESSON = """---
title: Lesson {number}
experiment: {{dataset: {dataset}, c: 4, method: fcm}}
controls: {{method: [fcm, gg], seed: [0, 1]}}
question: {{ask: Do the methods agree, guesses: [mostly, hardly], right: mostly}}
claims: [{{says: Both take some steps, check: iterations > 0}}]
---
Compare the two methods.

## Answer

Both take some steps.
"""

Jobs = dict[str, Callable[[], object]]


def write(folder: Path, n: int, p: int) -> tuple[Path, Path]:
    """Groups with heavy tails, a skewed and a rounded column; and the same with 5% of the cells blank."""
    rng = np.random.default_rng(n + p)
    groups, mixing = rng.choice(C, n, p=[0.4, 0.3, 0.2, 0.1]), np.eye(p) + rng.normal(0, 0.3, (p, p)) / p**0.5
    X = rng.normal(0, 8 / p**0.5, (C, p))[groups] + rng.standard_t(6, (n, p)) @ mixing
    X[:, 0], X[:, 1] = np.exp(X[:, 0] / 4), X[:, 1].round()
    files = folder / f"whole{n}x{p}.csv", folder / f"gaps{n}x{p}.csv"
    for file, values in zip(files, (X, np.where(rng.random((n, p)) < 0.05, np.nan, X)), strict=True):
        frame = pd.DataFrame(values.round(4)).add_prefix("f")
        frame.assign(id=[f"S{i}" for i in range(n)], site=rng.choice(list("abc"), n)).to_csv(
            file, index=False
        )
    return files


def library(whole: Path, gaps: Path) -> Jobs:
    dataset, with_gaps = prepare(cells := read_table(whole)), prepare(read_table(gaps))
    fit, weights = partial(GG(C, random_state=0).fit, warn=False), 1 + np.arange(len(cells)) % 7 / 2
    model = GG(C, random_state=0).fit(dataset.X, warn=False)
    results = partial(describe, model, dataset, cells, choice=count_groups(dataset.X, [C]))
    checked = results().with_stability(1)
    checked.model.save(saved := whole.with_suffix(".json"))
    return {
        "Read and prepare": lambda: prepare(read_table(whole)),
        "Fit, with the safeguards": partial(fit, dataset.X),
        "The same with weights": partial(fit, dataset.X, sample_weight=weights),
        "The same with missing cells": partial(fit, with_gaps.X),
        "Choose c": partial(count_groups, dataset.X),
        f"Stability, {RESAMPLES} resamples": lambda: results().with_stability(RESAMPLES),
        "Report, without refits": partial(checked.save_report, whole.with_suffix(".html")),
        "Assign a file to a saved model": lambda: load_model(saved).predict(gaps),
    }


def commands(whole: Path, gaps: Path) -> Jobs:
    run, saved = partial(command, DOCS.parent), whole.with_suffix(".json")
    fit = partial(run, "fit", whole, "-c", C)
    return {
        "`fit -c 4 --save`": partial(fit, "--save", saved),
        "`fit -c 4`, missing cells": partial(run, "fit", gaps, "-c", C),
        "`fit`, choosing c": partial(run, "fit", whole),
        f"`fit -c 4 --report --stability {RESAMPLES}`": partial(
            fit, "--report", whole.with_suffix(".html"), "--stability", RESAMPLES
        ),
        "`assign -o`": partial(run, "assign", saved, gaps, "-o", whole.with_name("out.csv")),
    }


def app(page: Page, url: str, whole: Path, gaps: Path) -> Jobs:
    def until(text: str, action: Callable[[], object]) -> None:
        action()
        page.get_by_text(re.compile(text)).first.wait_for()
        page.wait_for_selector("[data-test-script-state=notRunning]")
        page.wait_for_selector("[data-testid=stSkeleton]", state="detached")
        page.evaluate("new Promise((done) => requestIdleCallback(done))")  # Plotly has then drawn.

    def upload() -> None:
        until(f"{whole.name} · ", partial(page.locator("input[type=file]").set_input_files, whole))
        harness.wait_for_rest(page)

    def section(name: str, landmark: str) -> Callable[[], None]:
        return partial(until, landmark, page.get_by_role("radio", name=name, exact=True).click)

    def assign() -> None:
        section("New rows", "placed in the clusters")()
        chooser = page.get_by_test_id("stMain").locator("input[type=file]").first
        until("rows assigned", partial(chooser.set_input_files, gaps))

    page.goto(f"{url}/?v=2&source=blobs")
    harness.wait_for_rest(page)
    page.get_by_text("Upload", exact=True).click()
    page.locator("input[type=file]").wait_for(state="attached")
    return {
        "Upload, choose c, fit and draw": upload,
        "Open Results": partial(until, "^Cross-table$", page.get_by_role("link", name="Results").click),
        "Its list of rows": section("Rows", "Click a row"),
        "Its cross-table": section("Cross-table", "Cramér"),
        "Upload and assign new rows": assign,
    }


def site(n_lessons: int) -> float:
    """The time for a course of so many lessons. Each has a table of its own, so that no run is shared."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(n_lessons):
            dataset, _ = write(folder, 200 + n_lessons + number, 2)
            Path(folder, f"lesson-{number}.md").write_text(LESSON.format(number=number, dataset=dataset.name))

        def build() -> None:
            loaded = load_course(folder)
            if loaded.mistakes:
                raise loaded.mistakes[0]
            write_site(folder / "site", build_site(Course({"Lessons": loaded.teachers})))

        return seconds(build)


def course() -> None:
    site(1)  # Imports and compiling are no part of the times.
    rows = [[n, duration(site(n))] for n in LESSON_COUNTS]
    publish("site", table(["Lessons", "Read them, and write the site"], rows))


def tables() -> None:
    columns = []
    with TemporaryDirectory() as folder, harness.chromium() as browser, harness.app() as server:
        for job in library(*write(Path(folder), 200, 4)).values():
            job()  # Imports and compiling are no part of the times.
        for shape in SHAPES:
            files = write(Path(folder), *shape)
            with browser.new_context(viewport=harness.PROJECTOR) as context:
                context.set_default_timeout(120_000)
                ways = {
                    "Library": library(*files),
                    "Command": commands(*files),
                    "App": app(context.new_page(), server.url, *files),
                }
                columns.append({(way, name): seconds(job) for way in ways for name, job in ways[way].items()})
    header = ["Through", "Work", *(f"{n:,} × {p}" for n, p in SHAPES)]
    publish(
        "growth", table(header, [[*key, *(duration(each[key]) for each in columns)] for key in columns[0]])
    )


if __name__ == "__main__":
    tables()
    course()

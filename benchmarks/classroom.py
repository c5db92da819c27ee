"""Thirty visitors on one server, on loopback, against the same visitors one at a time.

The class is held twice: the second time, ten of them drag m without rest between their changes.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle, zip_longest

import numpy as np
import psutil

from benchmarks import harness
from benchmarks.publishing import publish, table
from benchmarks.visitor import Visitor
from fuzzyviz.data.generators import Recipe, generate
from fuzzyviz.data.presets import PRESETS
from fuzzyviz.data.writing import dataset_csv

VISITORS = 30
DRAGGERS = 10
SECONDS = 90
PAUSE = (5, 15)
PAGES = ("", "compare", "starts", "clusters", "lessons")
LIVE_PAGES = ("", "compare", "lessons")
UPLOAD_ROWS = (1_000, 5_000, 20_000)


@dataclass(frozen=True)
class Wait:
    page: str
    seconds: float
    faults: list[str]


@dataclass
class Drags:
    seconds: float = 0
    waits: list[float] = field(default_factory=list)
    """For each frame, from the first request for it until it has arrived."""


def drag(visitor: Visitor, seconds: float, drags: Drags) -> None:
    """As the player does it: one request at a time, with the pauses that the server asks for."""
    slider, secret = "lesson_m" if visitor.page == "lessons" else "m", visitor.secret
    values, asked = cycle([*range(26, 60), *range(60, 26, -1)]), time.perf_counter()
    end = asked + seconds
    while time.perf_counter() < end:
        answer = visitor.frame(secret, **{slider: next(values) / 20})
        answer.raise_for_status()
        if answer.content:
            drags.waits.append(time.perf_counter() - asked)
        time.sleep(int(answer.headers["Pause"]) / 1000)
        asked = time.perf_counter() if answer.content else asked
    drags.seconds += seconds


def attend(
    url: str, number: int, changes: int, pause: tuple[float, float], drags: Drags | None = None
) -> list[Wait]:
    """Change a setting after each pause, and move to another page after every fifth change.

    With `drags`, the pauses are spent dragging, on the pages that follow a hand.
    """
    random, waits = np.random.default_rng(number), []
    name, preset = list(PRESETS.items())[number % len(PRESETS)]
    uploads = number % 4 == 3
    query = "source=upload" if uploads else f"preset={name}&c={preset.c}"
    time.sleep(random.uniform(0, pause[1]))
    with Visitor(url, "", f"{query}&method={('fcm', 'gk', 'gg')[number // 5 % 3]}&lesson=3") as visitor:
        visitor.run()
        if uploads:
            recipe = Recipe(points=UPLOAD_ROWS[number % len(UPLOAD_ROWS)], data_seed=number)
            visitor.run(visitor.send_file(f"visitor-{number}.csv", dataset_csv(generate(recipe))))
        for change in range(changes):
            pages = LIVE_PAGES if drags else PAGES
            page = pages[(number + change // 5) % len(pages)]
            # Never the same m twice running, or the server would have nothing to do.
            m = round(1.3 + 0.05 * (2 * int(random.integers(15)) + change % 2), 2)
            if drags:
                drag(visitor, random.uniform(*pause), drags)
            else:
                time.sleep(random.uniform(*pause))
            began = time.perf_counter()
            if change % 5 == 0:
                visitor.page = page
                visitor.run()
            else:
                visitor.run(visitor.slider("lesson_m" if page == "lessons" else "m", m))
            waits.append(Wait(page, time.perf_counter() - began, visitor.faults))
    return waits


def percentile(waits: list[Wait], share: int) -> float:
    return 1000 * float(np.percentile([wait.seconds for wait in waits], share))


def hold_class(changes: int, drags: list[Drags]) -> tuple[list[Wait], str]:
    """All the waits, and the server's peak memory in each quarter. The first visitors are those who drag."""
    print(f"A class of {SECONDS} s, in which {len(drags)} drag…", file=sys.stderr)
    with harness.app() as server, ThreadPoolExecutor(VISITORS) as pool:
        attend(server.url, 0, changes, (0, 0))
        visits = [
            pool.submit(attend, server.url, number, changes, PAUSE, own)
            for number, own in zip_longest(range(VISITORS), drags)
        ]
        megabytes = []
        while not all(visit.done() for visit in visits):
            megabytes.append(psutil.Process(server.process.pid).memory_info().rss / 2**20)
            time.sleep(1)
    peaks = ", ".join(f"{quarter.max():.0f}" for quarter in np.array_split(np.array(megabytes), 4))
    return [wait for visit in visits for wait in visit.result()], peaks


def report(alone: list[Wait], together: list[Wait], peaks: str) -> list[str]:
    rows = []
    for title, pages in [*((page.title() or "Explore", [page]) for page in PAGES), ("**All**", PAGES)]:
        one, many = ([wait for wait in waits if wait.page in pages] for waits in (alone, together))
        times = [f"{percentile(waits, share):.0f} ms" for share in (50, 95) for waits in (one, many)]
        rows.append([title, len(many), *times, f"{percentile(many, 95) / percentile(one, 95):.1f}×"])
    header = [
        "Page",
        "Waits",
        "Median, alone",
        "Median, in class",
        "95th percentile, alone",
        "95th, in class",
    ]
    faults = [fault for wait in alone + together for fault in wait.faults]
    summary = f"Errors: {len(faults)}. The server's peak memory in each quarter of the class: {peaks} MB."
    return [table([*header, "Ratio"], rows), summary, *set(faults)]


def main() -> None:
    changes = SECONDS * 2 // sum(PAUSE)
    print("The visitors, one at a time…", file=sys.stderr)
    with harness.app() as server:
        attend(server.url, 0, changes, (0, 0))
        alone = [wait for number in range(VISITORS) for wait in attend(server.url, number, changes, (0, 0))]
    publish("classroom", *report(alone, *hold_class(changes, [])))

    drags = [Drags() for _ in range(DRAGGERS)]
    paragraphs = report(alone, *hold_class(changes, drags))
    rates = [len(each.waits) / each.seconds for each in drags]
    middle, high = 1000 * np.percentile([wait for each in drags for wait in each.waits], [50, 95])
    frames = (
        f"Each of those who drag gets {min(rates):.1f} to {max(rates):.1f} frames a second. The wait for a "
        f"frame has a median of {middle:.0f} ms, and a 95th percentile of {high:.0f} ms."
    )
    publish("classroom-dragging", *paragraphs, frames)


if __name__ == "__main__":
    main()

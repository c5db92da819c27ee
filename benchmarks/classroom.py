"""Thirty visitors on one server, on loopback, against the same visitors one at a time."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import psutil

from benchmarks import harness
from benchmarks.publishing import publish, table
from benchmarks.visitor import Visitor
from fuzzyviz.data.generators import Recipe, generate
from fuzzyviz.data.presets import PRESETS
from fuzzyviz.data.writing import dataset_csv

VISITORS = 30
SECONDS = 240
PAUSE = (5, 15)
PAGES = ("", "compare", "starts", "clusters", "lessons")
UPLOAD_ROWS = (1_000, 5_000, 20_000)


@dataclass(frozen=True)
class Wait:
    page: str
    seconds: float
    faults: list[str]


def attend(url: str, number: int, changes: int, pause: tuple[float, float]) -> list[Wait]:
    """Change a setting after each pause, and move to another page after every fifth change."""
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
            page = PAGES[(number + change // 5) % len(PAGES)]
            # Never the same m twice running, or the server would have nothing to do.
            m = round(1.3 + 0.05 * (2 * int(random.integers(15)) + change % 2), 2)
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


def main() -> None:
    changes = SECONDS * 2 // sum(PAUSE)
    with harness.app() as server:
        attend(server.url, 0, changes, (0, 0))
        alone = [wait for number in range(VISITORS) for wait in attend(server.url, number, changes, (0, 0))]
    with harness.app() as server, ThreadPoolExecutor(VISITORS) as pool:
        attend(server.url, 0, changes, (0, 0))
        visits = [pool.submit(attend, server.url, number, changes, PAUSE) for number in range(VISITORS)]
        megabytes = []
        while not all(visit.done() for visit in visits):
            megabytes.append(psutil.Process(server.process.pid).memory_info().rss / 2**20)
            time.sleep(1)
        together = [wait for visit in visits for wait in visit.result()]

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
        "Ratio",
    ]
    peaks = ", ".join(f"{quarter.max():.0f}" for quarter in np.array_split(np.array(megabytes), 4))
    faults = [fault for wait in alone + together for fault in wait.faults]
    summary = f"Errors: {len(faults)}. The server's peak memory in each quarter of the class: {peaks} MB."
    publish("classroom", table(header, rows), summary, *set(faults))


if __name__ == "__main__":
    main()

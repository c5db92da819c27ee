"""One line on stderr that says what is going on. It shows only on a terminal, and only once work is long."""

from threading import Event, Thread
from time import monotonic
from typing import Self

from tqdm import tqdm

SECONDS_BEFORE_SHOWING = 1.0
SECONDS_BETWEEN_UPDATES = 0.2
STARTED = monotonic()  # The user has waited since then, through the imports and any earlier stage.


class Progress:
    def __init__(self, stage: str) -> None:
        self._stage, self._rounds, self._done = stage, 0, 0.0
        self._finished = Event()
        delay = max(STARTED + SECONDS_BEFORE_SHOWING - monotonic(), SECONDS_BETWEEN_UPDATES)
        self._line = tqdm(bar_format="[{elapsed}] {desc}", delay=delay, disable=None, leave=False)
        # A thread keeps the clock running through stages that have no iterations to report.
        self._painter = Thread(target=self._paint, daemon=True)

    def begin(self, stage: str) -> None:
        self._stage, self._rounds, self._done = stage, 0, 0.0

    def count(self) -> None:
        self._rounds += 1

    def share(self, done: float) -> None:
        self._done = done

    def __enter__(self) -> Self:
        self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._painter.join()

    def _paint(self) -> None:
        with self._line as line:
            while not self._finished.wait(SECONDS_BETWEEN_UPDATES):
                detail = f": round {self._rounds:,}" if self._rounds else "…"
                detail = f": {self._done:.0%}" if self._done else detail
                line.set_description_str(self._stage + detail, refresh=False)
                line.update()

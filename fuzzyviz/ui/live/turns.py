"""Share the server between frames and pages. A frame is made at once or not at all, so none ever queues."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from threading import Condition
from time import monotonic

# Seconds after its last request for which a hand counts as moving.
HAND_SECONDS = 0.5
# While pages are being drawn, frames take at most this share of the time.
SHARE_BESIDE_PAGES = 0.15
# Seconds for which a page lets a frame finish. Side by side they would only slow each other down.
PAGE_PATIENCE = 0.04


class Turns:
    def __init__(self) -> None:
        self._changed = Condition()
        self._hands: dict[Hashable, float] = {}
        self._pages = 0
        self._is_taken = False
        self._began = 0.0
        self._cost = 0.01

    def take(self, hand: Hashable) -> bool:
        """Whether this hand may have a frame now. If so, `give_back` must follow."""
        with self._changed:
            now = monotonic()
            self._hands = {each: seen for each, seen in self._hands.items() if now - seen < HAND_SECONDS}
            self._hands[hand] = now
            if self._is_taken or (self._pages and now - self._began < self._cost / SHARE_BESIDE_PAGES):
                return False
            self._is_taken, self._began = True, now
            return True

    def give_back(self) -> None:
        with self._changed:
            self._is_taken, self._cost = False, monotonic() - self._began
            self._changed.notify_all()

    def pause(self, was_served: bool) -> float:
        """Seconds for a hand to wait before it asks again: the time that the other hands' frames take."""
        others = len(self._hands) - 1
        if was_served:
            return self._cost * others
        # Another hand's slow frame must not keep this one away for long after the server is free.
        return min(self._cost * max(1, others / 3), HAND_SECONDS / 2)

    @contextmanager
    def drawing_a_page(self) -> Iterator[None]:
        with self._changed:
            self._pages += 1
            self._changed.wait_for(lambda: not self._is_taken, PAGE_PATIENCE)
        try:
            yield
        finally:
            with self._changed:
                self._pages -= 1


TURNS = Turns()

"""The files that a visitor holds, within the room that all visitors share."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from math import inf
from secrets import token_urlsafe
from threading import Lock
from time import monotonic

from fuzzyviz.course.sources import Source
from fuzzyviz.data.limits import BYTES_PER_MB, MAX_FILE_MB
from fuzzyviz.data.scaling import Scale
from fuzzyviz.data.tables import ReadOptions
from fuzzyviz.errors import ValidationError
from fuzzyviz.studies.results.names import NameBook
from fuzzyviz.studies.saved.model import Model
from fuzzyviz.ui import internals
from fuzzyviz.ui.upload.attempt import Attempt, Choices, Upload, carried_over, read_in_turn

# A file waits this long for its tab to come back. With the rounds, that is just within the two minutes after
# which Streamlit would lose track of the session without ending it.
SECONDS_KEPT, SECONDS_BETWEEN_ROUNDS = 110.0, 4.0
# One visitor's huge file must not keep a class from uploading their small ones.
SMALL_FILE_BYTES = 2 * BYTES_PER_MB
NO_ROOM = (
    f"This server holds {MAX_FILE_MB} MB of uploads for all its visitors, and has no room for this one now. "
    "Try a smaller file, try later, or run fuzzyviz on your own machine."
)
_VISITORS: dict[str, "UploadState"] = {}
_VISITORS_LOCK = Lock()


@dataclass(eq=False)
class UploadState:
    accepted: Attempt | None = None
    """What the app is working with."""
    refused: Attempt | None = None
    """A newer file that could not be used. It is kept, because an override may yet mend it."""
    draft: Attempt | None = None
    """What the open dialog shows."""
    arrived: tuple[str, bytes] | None = None
    new_rows: Attempt | None = None
    """A second table, which is only assigned to clusters."""
    model: tuple[str, Model] | None = None
    """A saved model for that, under its file's name."""
    picture: Source | None = None
    """A shrunk one, for the lesson on pixels."""
    names: NameBook = field(default_factory=NameBook)
    """The clusters' names are kept with the file, so that they outlast a reload as it does."""
    # These go into widget keys, so that the uploader is empty again and each dialog starts afresh.
    n_files: int = 0
    n_dialogs: int = 0
    token: str = field(default_factory=token_urlsafe, repr=False)
    """A secret that only this visitor's tab is told. After a reload, the tab asks for its file with it."""
    session: str = field(default_factory=internals.session_id)
    last_seen: float = field(default_factory=monotonic)

    @property
    def is_present(self) -> bool:
        return internals.is_connected(self.session)

    def scaled(self, scale: Scale) -> Upload | None:
        """The table that the app works with, under this scaling."""
        if self.accepted is None:
            return None
        rescaled = self.accepted.with_choices(replace(self.accepted.choices, scale=scale))
        if rescaled.upload is None:
            raise ValidationError(rescaled.problem)
        self.accepted = rescaled
        return rescaled.upload

    def take_over(self, token: str) -> None:
        """Go on with the file of this tab's visit before a reload."""
        with _VISITORS_LOCK:
            if self.accepted is None and (earlier := _VISITORS.get(token)):
                self.accepted, _VISITORS[self.token] = earlier.accepted, self
                self.names, self.new_rows, self.model = copy(earlier.names), earlier.new_rows, earlier.model
                self.picture = earlier.picture

    def keep_picture(self, picture: Source) -> None:
        with _VISITORS_LOCK:
            self.picture, _VISITORS[self.token] = picture, self

    def receive(self, name: str, data: bytes, choices: Choices) -> None:
        """Read a new file, if the other visitors' files leave room for it."""
        self.offer(
            carried_over(self.accepted, name, data, choices.scale)
            if self._has_room(len(data))
            else Attempt(name, b"", choices, problem=NO_ROOM)
        )

    def receive_new_rows(self, name: str, data: bytes) -> None:
        self.new_rows = None
        if self._has_room(len(data)):
            second = Attempt(name, data, Choices(), table=read_in_turn(name, data, ReadOptions()))
            self.new_rows = second if self._has_room(second.size) else None
        if self.new_rows is None:
            raise ValidationError(NO_ROOM)

    def _has_room(self, size: int) -> bool:
        """The files of visitors who have left make way for it, if they must."""
        with _VISITORS_LOCK:
            _VISITORS[self.token] = self
            others = [each for each in _VISITORS.values() if each is not self]
        if _fits(size, others):
            return True
        if not _fits(size, [each for each in others if each.is_present]):
            return False
        for each in others:
            if not each.is_present:
                each.accepted = each.refused = each.draft = each.new_rows = each.arrived = None
                each.last_seen = -inf
        return True

    def offer(self, candidate: Attempt) -> None:
        """Take the candidate if it is good. Otherwise the data so far stays."""
        if not self._has_room(candidate.size):
            self.refused = Attempt(candidate.name, b"", candidate.choices, problem=NO_ROOM)
        elif candidate.upload is None:
            self.refused = candidate
        else:
            self.accepted, self.refused = candidate, None


def _fits(size: int, others: list[UploadState]) -> bool:
    # A reloaded or duplicated tab shares its file with the first.
    files = {
        id(file.data): file.size
        for each in others
        for file in (each.accepted, each.refused, each.new_rows)
        if file
    }
    held = sum(files.values()) + sum(len(arrived[1]) for each in others if (arrived := each.arrived))
    return size <= SMALL_FILE_BYTES or held == 0 or held + size <= MAX_FILE_MB * BYTES_PER_MB


def forget_absent_visitors() -> bool:
    """End the sessions of those who uploaded a file and have not come back. Say whether there were any."""
    with _VISITORS_LOCK:
        for each in _VISITORS.values():
            if each.is_present:
                each.last_seen = monotonic()
        gone = [token for token, each in _VISITORS.items() if monotonic() - each.last_seen > SECONDS_KEPT]
        for token in gone:
            internals.end_session(_VISITORS.pop(token).session)
    return bool(gone)


@asynccontextmanager
async def forgetting_absent_visitors() -> AsyncIterator[None]:
    async def make_rounds() -> None:
        while True:
            any_gone = forget_absent_visitors()
            await asyncio.sleep(SECONDS_BETWEEN_ROUNDS)
            if any_gone:
                gc.collect()  # An ended session is a cycle of references, which nothing else would free.

    rounds = asyncio.create_task(make_rounds())
    try:
        yield
    finally:
        rounds.cancel()

"""The course that this server offers."""

from dataclasses import dataclass
from pathlib import Path

from fuzzyviz.course.catalog import Course, load_course


@dataclass
class Library:
    folder: Path | None = None
    """Of a teacher's own lessons."""

    @property
    def course(self) -> Course:
        return load_course(self.folder)


LIBRARY = Library()

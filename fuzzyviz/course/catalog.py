"""The lessons in their order: the two lectures, then a teacher's own."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from fuzzyviz.course.files.header import unknown
from fuzzyviz.course.files.prose import name_of
from fuzzyviz.course.files.reading import read_lesson
from fuzzyviz.course.lesson import Lesson, Mistake
from fuzzyviz.course.outline import LECTURES
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import quoted

BUILT_IN = Path(__file__).parent / "lessons"
TEACHERS_TITLE = "From your teacher"
LONGEST_NAME = 100


@dataclass(frozen=True, eq=False)
class Course:
    lectures: dict[str, list[Lesson]]
    mistakes: tuple[Mistake, ...] = ()
    """Of the teacher's lessons that could not be read, and are left out."""

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        return {lesson.name: lesson for lessons in self.lectures.values() for lesson in lessons}

    @property
    def teachers(self) -> list[Lesson]:
        return self.lectures.get(TEACHERS_TITLE, [])


@cache
def built_in() -> Course:
    return Course(
        {title: [read_lesson(BUILT_IN / f"{name}.md") for name in names] for title, names in LECTURES.items()}
    )


def load_course(folder: Path | None = None) -> Course:
    """The teacher's folder is read again whenever a file in it has changed."""
    if folder is None:
        return built_in()
    if not folder.is_dir():
        raise ValidationError(f"There is no folder {folder} of lessons.")
    # Desktops and editors leave hidden files beside those that they open.
    files = [
        path for path in sorted(folder.iterdir()) if path.is_file() and not path.name.startswith((".", "~"))
    ]
    return _with_teachers(folder, tuple((path, path.stat().st_mtime_ns) for path in files))


@lru_cache(maxsize=1)
def _with_teachers(folder: Path, files: tuple[tuple[Path, int], ...]) -> Course:
    paths = [path for path, _ in files if path.suffix.lower() == ".md" and name_of(path) != "readme"]
    if not paths:
        raise ValidationError(f"There is no lesson in {folder}. A lesson is a file whose name ends in .md.")
    taken, lessons, mistakes = {"index", *built_in().lessons}, [], []
    known = [*built_in().lessons, *map(name_of, paths)]
    for path in paths:
        try:
            _check_name(path, taken)
            taken.add(name_of(path))
            lesson = read_lesson(path)
            for name, line in lesson.links.items():
                if name not in known:
                    raise Mistake(path, line, unknown(name, known, "lesson"))
            lessons.append(lesson)
        except Mistake as mistake:
            mistakes.append(mistake)
    return Course(built_in().lectures | ({TEACHERS_TITLE: lessons} if lessons else {}), tuple(mistakes))


def _check_name(path: Path, taken: set[str]) -> None:
    name = name_of(path)
    if name in taken:
        raise Mistake(path, 1, f"The name {quoted(name)} is taken. Rename the file.")
    if name.isdigit() or not 0 < len(name) <= LONGEST_NAME:
        raise Mistake(
            path, 1, "A lesson is named after its file, so give that a short name with a letter in it."
        )

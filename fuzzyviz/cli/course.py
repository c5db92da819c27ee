"""`fuzzyviz site`, `fuzzyviz check`, and a look at a teacher's lessons before the app starts."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from fuzzyviz.cli.progress import Progress
from fuzzyviz.course.catalog import Course, load_course
from fuzzyviz.course.checking import false_claims
from fuzzyviz.course.lesson import Lesson, Mistake
from fuzzyviz.course.site.building import INDEX, build_site, page_names
from fuzzyviz.course.site.folder import check_folder, write_site
from fuzzyviz.phrases import counted, printable


def check_lessons(arguments: Namespace) -> None:
    folder = arguments.folder or arguments.lessons
    course = _loaded(folder)
    lessons = course.teachers if folder else list(course.lessons.values())
    _refuse([*course.mistakes, *_false_claims(lessons)])
    claims = sum(len(lesson.claims) for lesson in lessons)
    print(f"Checked {counted(len(lessons), 'lesson')} with {counted(claims, 'claim')}, and found no mistake.")


def write_course(arguments: Namespace) -> None:
    course = _readable(arguments.lessons)
    check_folder(arguments.out, page_names(course))
    _refuse(_false_claims(course.teachers))
    with Progress("Computing the runs") as progress:
        site = build_site(course, progress.share)
        progress.begin("Writing")
        write_site(arguments.out, site)
    megabytes = sum(map(len, site.values())) / 1e6
    print(f"Wrote {counted(len(course.lessons), 'lesson')}, {megabytes:.1f} MB. Open {arguments.out / INDEX}")


def vet_for_the_app(folder: Path | None) -> None:
    """A false claim does not stop the app, since its author needs the app to see why."""
    if folder:
        _tell(_false_claims(_readable(folder).teachers))


def _loaded(folder: Path | None) -> Course:
    with Progress("Reading the lessons"):
        return load_course(folder)


def _readable(folder: Path | None) -> Course:
    course = _loaded(folder)
    _refuse(course.mistakes)
    return course


def _false_claims(lessons: Sequence[Lesson]) -> list[Mistake]:
    with Progress("Checking the claims") as progress:
        return [mistake for lesson in lessons for mistake in false_claims(lesson, progress.count)]


def _refuse(mistakes: Sequence[Mistake]) -> None:
    if mistakes:
        _tell(mistakes[:-1])
        raise mistakes[-1]


def _tell(mistakes: Sequence[Mistake]) -> None:
    for mistake in mistakes:
        print(f"fuzzyviz: {printable(str(mistake))}", file=sys.stderr)

"""A lesson, as its file describes it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, Literal

from fuzzyviz.course.settings import SETTINGS, Values
from fuzzyviz.course.sources import Source
from fuzzyviz.errors import ValidationError

Step = int | Literal["end"]


class Mistake(ValidationError):
    """Something that a lesson's author must mend."""

    def __init__(self, path: Path, line: int, sentence: str) -> None:
        super().__init__(f"{path}, line {line}: {sentence}")


@dataclass(frozen=True)
class Cue:
    """What a phrase or an answer shows: the lesson's own experiment, with these changes."""

    changes: Values = field(default_factory=dict)
    step: Step | None = None
    """None plays the run from its start."""


@dataclass(frozen=True)
class Control:
    label: str
    values: tuple[Any, ...]


@dataclass(frozen=True)
class Chart:
    """Some measures at each value of one control."""

    over: str
    measures: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    """Its texts are HTML."""

    ask: str
    guesses: tuple[str, ...]
    right: int
    evidence: Cue


@dataclass(frozen=True)
class Check:
    """Such as `ari > 0.9`, `xb lowest at c = 4` or `objective falls with c`."""

    measure: str
    relation: str
    number: str = ""
    """As it was written, since = holds to that many decimals."""
    over: str = ""


@dataclass(frozen=True)
class Claim:
    line: int
    says: str
    cue: Cue
    every: tuple[str, ...]
    """The controls at each of whose values it must hold."""
    checks: tuple[Check, ...]


@dataclass(frozen=True)
class Experiment:
    """The runs that a lesson can show."""

    given: Values
    sources: Mapping[str, Source]
    controls: Mapping[str, Control]

    def values(self, changes: Values | None = None) -> dict[str, Any]:
        """Every setting. One that nobody names is as suits the data."""
        named = {**self.given, **(changes or {})}
        usual = {name: setting.default for name, setting in SETTINGS.items()}
        return usual | self.sources[named["dataset"]].suited | named

    def combinations(self, names: tuple[str, ...] | None = None) -> Iterator[dict[str, Any]]:
        """Every way to set these controls, or all of them."""
        names = tuple(self.controls) if names is None else names
        for chosen in product(*(self.controls[name].values for name in names)):
            yield dict(zip(names, chosen, strict=True))


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    path: Path
    title: str
    summary: str
    experiment: Experiment
    opening_step: Step
    parts: frozenset[str]
    """What the figure shows beside points and centres."""
    readings: tuple[str, ...]
    chart: Chart | None
    question: Question
    claims: tuple[Claim, ...]
    caption: Mapping[str, str]
    """Its parts, by when they are shown. They are HTML, like `introduction` and `answer`."""
    introduction: str
    answer: str
    cues: tuple[Cue, ...]
    """Those of the phrases, which refer to them by position."""
    links: Mapping[str, int]
    """The other lessons that it links to, each with the line that does."""

"""A lesson's YAML header, as entries that know their line. Every value is text until a setting reads it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn, Self

import yaml

from fuzzyviz.course.lesson import Mistake
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import quoted

# The header begins under the file's first line, and YAML counts from 0.
FIRST_LINE = 2


@dataclass(frozen=True)
class Entry:
    path: Path
    name: str
    node: Any

    @classmethod
    def of_header(cls, path: Path, text: str) -> Self:
        try:
            # Composing builds no Python object, whatever tags the text has.
            node = yaml.compose(text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            # What was never closed is noticed only lines later.
            is_unclosed = any(kind in str(error.context) for kind in ("flow", "quoted", "simple key"))
            mark = error.context_mark if is_unclosed else error.problem_mark
            sentence = (
                f"The header cannot be read here: {error.problem}. Indent with spaces, and put quotation "
                "marks around text that has punctuation."
            )
            raise Mistake(path, FIRST_LINE + (mark.line if mark else 0), sentence) from None
        except yaml.reader.ReaderError as error:
            line = FIRST_LINE + text.count("\n", 0, error.position)
            raise Mistake(path, line, "There is a control character here. Delete it.") from None
        except RecursionError:
            raise Mistake(path, FIRST_LINE, "The header is nested too deeply.") from None
        if node is None:
            raise Mistake(path, FIRST_LINE, "The header is empty.")
        return cls(path, "the header", node)

    @property
    def line(self) -> int:
        return FIRST_LINE + self.node.start_mark.line

    @property
    def has_keys(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    def refuse(self, sentence: str) -> NoReturn:
        raise Mistake(self.path, self.line, sentence)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """An error in what this entry names becomes a mistake on its line."""
        try:
            yield
        except Mistake:
            raise
        except (ValidationError, OSError) as error:
            self.refuse(str(error))

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            self.refuse(
                f"There should be one value for {self.name}. If it is text, put it in quotation marks."
            )
        if not self.node.value.strip():
            self.refuse(f"The value of {self.name} is missing.")
        return " ".join(self.node.value.split())

    def one_of(self, known: Collection[str], kind: str) -> str:
        if (text := self.text()) not in known:
            self.refuse(unknown(text, known, kind))
        return text

    def items(self) -> list[Self]:
        """A single value counts as a list of one."""
        nodes = self.node.value if isinstance(self.node, yaml.SequenceNode) else [self.node]
        return [replace(self, node=node) for node in nodes]

    def keys(self, known: Collection[str], required: Collection[str] = ()) -> dict[str, Self]:
        if not self.has_keys:
            self.refuse(f"There should be lines such as `{next(iter(known))}: …` in {self.name}.")
        found: dict[str, Self] = {}
        for key, node in self.node.value:
            name = replace(self, node=key).one_of(known, f"key of {self.name}")
            if name in found:
                replace(self, node=key).refuse(f"{quoted(name)} is given twice in {self.name}.")
            found[name] = replace(self, name=name, node=node)
        for name in required:
            if name not in found:
                self.refuse(f"{quoted(name)} is missing from {self.name}.")
        return found


def unknown(text: str, known: Collection[str], kind: str) -> str:
    close = get_close_matches(text, known, 1)
    advice = f"Did you mean {quoted(close[0])}?" if close else f"Choose from: {', '.join(known) or 'none'}."
    return f"{quoted(text)} is no {kind}. {advice}"

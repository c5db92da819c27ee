"""The kinds of value that a field can hold. Each knows what it accepts, and how a link writes it."""

import re
from dataclasses import dataclass
from math import isfinite
from typing import Any

Centers = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Field:
    default: Any

    @property
    def expected(self) -> str:
        raise NotImplementedError

    def accepts(self, value: Any) -> bool:
        raise NotImplementedError

    def read(self, text: str) -> Any:
        return text

    def write(self, value: Any) -> str:
        return str(value)

    def parse(self, text: str) -> Any:
        value = self.read(text)
        if not self.accepts(value):
            raise ValueError(text)
        return value


@dataclass(frozen=True)
class Number(Field):
    """A whole number if `low` is one."""

    low: float
    high: float

    @property
    def expected(self) -> str:
        whole = "whole " if isinstance(self.low, int) else ""
        return f"a {whole}number from {self.low:g} to {self.high:,.10g}"

    def accepts(self, value: Any) -> bool:
        return type(value) in (int, type(self.low)) and self.low <= value <= self.high

    def read(self, text: str) -> float:
        return type(self.low)(text)


@dataclass(frozen=True)
class Choice(Field):
    options: tuple[Any, ...]

    @property
    def expected(self) -> str:
        return "one of " + ", ".join(map(str, self.options))

    def accepts(self, value: Any) -> bool:
        # False == 0.0, but a link would spell it differently.
        return value in self.options and isinstance(value, bool) == isinstance(self.options[0], bool)

    def read(self, text: str) -> Any:
        return type(self.options[0])(text)


@dataclass(frozen=True)
class PlacedCenters(Field):
    expected = "rows of numbers, such as 0_1.5~2_3"

    def accepts(self, value: Any) -> bool:
        is_table = isinstance(value, tuple) and len({len(row) for row in value}) == 1
        return is_table and all(isfinite(number) for row in value for number in row)

    def read(self, text: str) -> Centers:
        return tuple(tuple(float(number) for number in row.split("_")) for row in text.split("~"))

    def write(self, value: Centers) -> str:
        return _written(value)


@dataclass(frozen=True)
class Records(Field):
    """A few rows of numbers, each column with a range of its own. They are written like `PlacedCenters`."""

    columns: tuple[Number, ...]
    most: int
    example: str

    @property
    def expected(self) -> str:
        return f"at most {self.most} rows of numbers, such as {self.example}"

    def accepts(self, value: Any) -> bool:
        return (
            isinstance(value, tuple)
            and 0 < len(value) <= self.most
            and all(len(row) == len(self.columns) for row in value)
            and all(column.accepts(row[k]) for row in value for k, column in enumerate(self.columns))
        )

    def read(self, text: str) -> Centers:
        rows = (zip(self.columns, row.split("_"), strict=True) for row in text.split("~"))
        return tuple(tuple(column.read(number) for column, number in row) for row in rows)

    def write(self, value: Centers) -> str:
        return _written(value)


@dataclass(frozen=True)
class Order(Field):
    expected = "the numbers from 1 to c in some order, such as 2_3_1"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, tuple) and sorted(value) == list(range(1, len(value) + 1))

    def read(self, text: str) -> tuple[int, ...]:
        return tuple(map(int, text.split("_")))

    def write(self, value: tuple[int, ...]) -> str:
        return _written((value,))


@dataclass(frozen=True)
class Mark(Field):
    expected = "up to eight letters and digits"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and re.fullmatch("[a-z0-9]{1,8}", value) is not None


@dataclass(frozen=True)
class Text(Field):
    expected = "a name of up to 100 characters"

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str) and 0 < len(value) <= 100 and value.isprintable()


def _written(rows: Centers) -> str:
    # Neither mark needs escaping in a URL.
    return "~".join("_".join(map(repr, row)) for row in rows)

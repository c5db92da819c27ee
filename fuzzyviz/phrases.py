"""Small pieces of the sentences that tell the user what happened."""

import math
from collections.abc import Iterable, Sequence

LONGEST_QUOTE = 40
LONGEST_LIST = 6


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float) -> str:
    """Whole per cents, which never round a few to none or most to all."""
    return "under 1%" if 0 < share < 0.005 else "over 99%" if 0.995 <= share < 1 else f"{share:.0%}"


def rounded(value: float, spread: float) -> str:
    """A measurement, with the decimals that show two digits of its spread."""
    if math.isnan(value):
        return "–"
    if not spread > 0:
        return f"{value:z,.6g}"
    decimals = 1 - math.floor(math.log10(spread))
    if decimals < 9 and abs(value) < 1e15:
        return f"{value:z,.{max(decimals, 0)}f}"
    return f"{value:z.{min(max(math.floor(math.log10(abs(value) or spread)) + decimals, 1), 15)}e}"


def with_minus_signs(numbers: str) -> str:
    """For a page. A terminal keeps the hyphens, since it may have no such sign."""
    return numbers.replace("-", "−")


def quoted(text: str) -> str:
    """The user's text in quotation marks, short and on one line."""
    text = printable(text)
    return f'"{text}"' if len(text) <= LONGEST_QUOTE else f'"{text[: LONGEST_QUOTE - 1]}…"'


def printable(text: str) -> str:
    """The text without line breaks, or control codes that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def listed(items: Sequence[str], total: int | None = None) -> str:
    """Gives a, b and c. A long list, or the start of one of `total` items, ends in: and 12 more."""
    shown = list(items[:LONGEST_LIST])
    if rest := (total or len(items)) - len(shown):
        shown.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def named(names: Iterable[str]) -> str:
    return listed([quoted(name) for name in names])


def cluster_name(names: Sequence[str], cluster: int) -> str:
    """What a cluster, counted from 0, is called: its own name if it has one."""
    return names[cluster] if cluster < len(names) and names[cluster] else f"Cluster {cluster + 1}"


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """Gives row 3, or rows 3, 8 and 12."""
    shown = [str(number) for number in numbers[:LONGEST_LIST]]
    return f"{noun}{'' if len(numbers) == 1 else 's'} {listed(shown, len(numbers))}"

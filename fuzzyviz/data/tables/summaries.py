"""Find the totals, means and the like that a spreadsheet keeps among its rows, where each passes for a point.

A word such as "Total" only makes a row a suspect. It is a summary if its numbers bear that out.
"""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fuzzyviz.data.bulk import in_one_piece, initials, joined, matching, on_all_cores, parts_of
from fuzzyviz.data.tables.numerals import Floats, rounding_of

Statistic = Callable[[Floats], Any]

FOOT_ROWS = 12
MOST_COLUMNS_CHECKED = 20
PATIENCE = 5  # A word is taken for a name, or a rating, once it has misled so many times.


def _sample_sd(values: Floats) -> float:
    return float(values.std(ddof=1))


def _variation(values: Floats) -> float:
    return _sample_sd(values) / values.mean()


STATISTICS: dict[str, Sequence[Statistic]] = {
    # A row of totals often has the mean wherever a sum would make no sense.
    r"\w*totale?[sn]?|\w*summ[ae]|sum|somm[ae]|suma|gesamt\w*|insgesamt|overall|totaal": (np.sum, np.mean),
    r"means?|averages?|avg|mittel\w*|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde": (np.mean,),
    r"median[ae]?": (np.median,),
    r"s\.?d|std|st\.? ?dev\w*|stdv|stabw|deviation|standardabweichung|[eé]?cart.type": (_sample_sd, np.std),
    r"s\.?e\.?m?|stderr|error": (lambda values: _sample_sd(values) / np.sqrt(len(values)),),
    r"var|varian(?:ce|z)": (np.var, lambda values: _sample_sd(values) ** 2),
    r"cv|rsd": (_variation, lambda values: 100 * _variation(values)),
    r"min|minimum|lowest": (np.min,),
    r"max|maximum|highest": (np.max,),
    r"range": (np.ptp,),
    r"count|anzahl|^n$": (len,),
}
_QUARTILES: list[Statistic] = [partial(np.quantile, q=q) for q in (0.25, 0.75)]
_ANY_STATISTIC = [each for group in (*STATISTICS.values(), _QUARTILES) for each in group]
_WORD = rf"(?i)(?:\b|_)(?:{'|'.join(STATISTICS)})(?:\b|_)"


def find_summaries(
    cells: pd.DataFrame, numbers: dict[str, Floats], is_point: NDArray[np.bool_]
) -> NDArray[np.intp]:
    """The rows that sum up other rows, counted from 0."""
    if not numbers or np.count_nonzero(is_point) < 3:
        return np.array([], np.intp)
    words = _summary_words(cells, numbers, is_point)
    search = _Search(cells, numbers, is_point, words)
    foot = set(search.rows[-FOOT_ROWS:].tolist())
    first = cells.columns[0]  # A row with nothing there has no name.
    is_suspect = is_point & (np.isnan(numbers[first]) if first in numbers else initials(cells[first]) == 0)
    is_suspect[[*words, *foot, search.rows[0]]] = True

    hits, misses = defaultdict[str, int](int), defaultdict[str, int](int)
    with warnings.catch_warnings(action="ignore"):  # A block may be too flat for a statistic.
        for row in np.flatnonzero(is_suspect).tolist():
            word = words.get(row, "")
            if misses[word] <= hits[word] + PATIENCE or row in foot:
                (hits if search.takes_out(row, word, is_proven=hits[word] > 0) else misses)[word] += 1
    # Among many rows that are rated "Average", one may well be.
    doubted = {word for word in hits if word and hits[word] <= misses[word] and not _is_total(word)}
    return np.array([row for row in search.found if words.get(row) not in doubted], np.intp)


def _summary_words(
    cells: pd.DataFrame, numbers: dict[str, Floats], is_point: NDArray[np.bool_]
) -> dict[int, str]:
    words: dict[int, str] = {}
    for name in cells.columns:
        column = cells[name]
        may_be_word = is_point & np.isnan(numbers[name]) if name in numbers else is_point
        if not may_be_word.any() or (name in numbers and not initials(column)[may_be_word].any()):
            continue
        text = column if may_be_word.all() else column[may_be_word]
        text = text[np.concatenate(on_all_cores(_have_words, (text.iloc[rows] for rows in parts_of(text))))]
        if text.empty:
            continue
        counts = text.value_counts()
        # A word on every fourth row is a rating.
        text = text[~text.isin(counts.index[counts > max(len(cells) / 4, FOOT_ROWS)])]
        word_in = {
            cell: match[0].strip("_").lower() for cell in text.unique() if (match := re.search(_WORD, cell))
        }
        for row, cell in zip(text.index.tolist(), text.tolist(), strict=True):
            if cell in word_in:
                words.setdefault(row, word_in[cell])
    return words


def _have_words(part: pd.Series) -> NDArray[np.bool_]:
    texts = in_one_piece(part)
    return matching(texts, _WORD) if matching(joined(texts), f"(?m){_WORD}")[0] else np.zeros(len(part), bool)


def _statistics(word: str) -> Sequence[Statistic]:
    return next(group for pattern, group in STATISTICS.items() if re.fullmatch(pattern, word, re.IGNORECASE))


def _is_total(word: str) -> bool:
    return np.sum in _statistics(word)


class _Search:
    """Goes down the table, and takes each summary out of the rows that later ones are compared with."""

    def __init__(
        self,
        cells: pd.DataFrame,
        numbers: dict[str, Floats],
        is_point: NDArray[np.bool_],
        words: dict[int, str],
    ) -> None:
        self.cells, self.numbers = cells, dict(list(numbers.items())[-MOST_COLUMNS_CHECKED:])
        self.text_columns = [name for name in cells.columns if name not in numbers]
        self.is_point, self.is_unsuspected = is_point.copy(), is_point.copy()
        self.is_unsuspected[list(words)] = False
        self.rows = np.flatnonzero(is_point)
        self.unsuspected = np.flatnonzero(self.is_unsuspected) if words else self.rows
        self.suspects = np.array([*sorted(words), len(cells)])
        self.found: list[int] = []
        self.groups_summed_up = set[tuple[str, int]]()
        self.found_at_an_end = Counter[str]()
        # Summaries that follow each other, such as Mean and SD, are about one block of rows.
        self.block_start, self.words_of_run = 0, set[str]()

    def takes_out(self, row: int, word: str, is_proven: bool) -> bool:
        """`is_proven` says that the word has already stood for a summary further up."""
        after_last = self.found[-1] + 1 if self.found else 0
        if self.is_point[after_last:row].any():
            self.block_start, self.words_of_run = after_last, set()
        at_an_end = not self.unsuspected.size or not self.unsuspected[0] < row < self.unsuspected[-1]
        blocks = self._blocks(row, word, whole=at_an_end or not is_proven)
        if word and at_an_end and self._sums_up_a_named_group(row, word):
            is_summary, word = True, f"{word} of a group"  # The overall mean may still follow.
        elif word and self.found_at_an_end[word] > 1 and not _is_total(word):
            is_summary = False  # There is the last group's mean and the overall mean: a third is a rating.
        elif not word:
            is_summary = any(self._is_unnamed_summary(row, block) for block in blocks)
        elif _is_total(word):
            is_summary = any(self._is_total_of(row, block, at_an_end) for block in blocks)
        else:
            # Deep in the table, whole numbers near the mean are an ordinary row.
            coarsest = np.inf if at_an_end or is_proven or self.words_of_run else 0.25
            is_summary = any(
                (at_an_end or len(block) > 2) and self._agrees(row, block, _statistics(word), coarsest)
                for block in blocks
            )
        if is_summary:
            self.found.append(row)
            self.found_at_an_end[word] += at_an_end
            self.words_of_run.add(word)
            self.is_point[row] = self.is_unsuspected[row] = False
        return is_summary

    def _blocks(self, row: int, word: str, whole: bool) -> Iterator[NDArray[np.intp]]:
        """The rows that a summary may be about: back to the one before, on to the next, or all of them."""
        is_repeated = bool(word) and word in self.words_of_run and not _is_total(word)
        if not is_repeated:
            yield self._points(self.block_start, row)
        if whole and self.block_start > 0:
            yield self._points(0, row)
        following = self.unsuspected[np.searchsorted(self.unsuspected, row, "right") :]
        if following.size and not is_repeated and (word or row == self.unsuspected[0]):
            yield following[
                : np.searchsorted(following, self.suspects[self.suspects.searchsorted(following[0])])
            ]
        if whole and word and not is_repeated:
            yield np.flatnonzero(self.is_unsuspected)

    def _points(self, start: int, stop: int) -> NDArray[np.intp]:
        rows = self.rows[slice(*self.rows.searchsorted([start, stop]))]
        return rows[self.is_point[rows]] if self.found and self.found[-1] >= start else rows

    def _sums_up_a_named_group(self, row: int, word: str) -> bool:
        """A row like "Mean oak" is about the rows that say "oak", wherever they stand."""
        texts = self.cells.iloc[row][self.text_columns]
        names = [name for cell in texts if (name := re.sub(_WORD, "", cell).strip(" :-_()"))]
        for column in self.text_columns if names else ():
            block = np.flatnonzero(self.cells[column].isin(names).to_numpy(bool) & self.is_unsuspected)
            is_new = len(block) > 1 and (word, int(block[0])) not in self.groups_summed_up
            if is_new and self._agrees(row, block, _statistics(word), 0.25):
                self.groups_summed_up.add((word, int(block[0])))
                return True
        return False

    def _is_total_of(self, row: int, block: NDArray[np.intp], at_an_end: bool) -> bool:
        if len(block) == 1:  # A group of one row is its own total.
            return all(np.isnan(each[row]) or each[row] == each[block[0]] for each in self.numbers.values())
        if self._agrees(row, block, [np.sum, np.mean]):
            return at_an_end or self._agrees(row, block, [np.sum], share=0)
        if not at_an_end:
            return False
        # Some rows may have changed since the total was typed, or some columns hold ratios.
        far_above = self._far_above(row, block, 2)
        return any(far_above) and 2 * sum(far_above) >= len(far_above)

    def _is_unnamed_summary(self, row: int, block: NDArray[np.intp]) -> bool:
        """With no known word to go by, the numbers must agree more closely."""
        if len(block) < (3 if len(self.numbers) > 1 else 5):
            return False
        # The centre of a symmetric figure equals the sum of the other points too, but does not stand out.
        stands_out = any(self._far_above(row, block[-100:], 1.5))
        if stands_out and self._agrees(row, block, [np.sum], share=0.7):
            return True
        if len(self.numbers) < 2 or row + FOOT_ROWS < len(self.cells):
            return False
        if self.words_of_run:
            return any(self._agrees(row, block, [each], 0.25, share=0.99) for each in _ANY_STATISTIC)
        is_set_apart = bool(self.text_columns) or not self.is_point[row - 1]
        is_last = not self.is_point[row + 1 :].any() or not self.is_point[row - 1]
        return is_set_apart and is_last and self._agrees(row, block, [np.mean], 0.01, share=0.99)

    def _columns(self, row: int, block: NDArray[np.intp]) -> Iterator[tuple[str, float, Floats]]:
        """Each number of the row, with those of the block in its column."""
        for name, column in self.numbers.items():
            if not np.isnan(column[row]):
                values = column[block]
                if len(values := values[~gaps] if (gaps := np.isnan(values)).any() else values) > 1:
                    yield name, float(column[row]), values

    def _far_above(self, row: int, block: NDArray[np.intp], factor: float) -> list[bool]:
        return [abs(value) > factor * np.abs(values).max() for _, value, values in self._columns(row, block)]

    def _agrees(
        self,
        row: int,
        block: NDArray[np.intp],
        statistics: Sequence[Statistic],
        coarsest: float = np.inf,
        share: float = 0.5,
    ) -> bool:
        """Whether more than `share` of the row's numbers equal a statistic of the block, up to rounding.

        A number that is rounded more coarsely than `coarsest` standard deviations proves nothing.
        """
        verdicts = []
        for name, value, values in self._columns(row, block):
            if value == values.min() == values.max():
                continue  # The year or the code of a group.
            rounding, spread = rounding_of(self.cells[name].iloc[row], value), values.std()
            # The rows were rounded too, and in a sum their errors add up.
            slack = {each: rounding * (np.sqrt(len(values)) if each is np.sum else 1) for each in statistics}
            verdicts.append(
                (coarsest == np.inf or rounding <= coarsest * spread)
                and any(abs(each(values) - value) <= slack[each] + spread / 500 for each in statistics)
            )
            if verdicts.count(False) >= (1 - share) * len(self.numbers):
                return False
        return sum(verdicts) > share * len(verdicts)

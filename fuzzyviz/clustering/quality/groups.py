"""How many groups the data has, from 1 up. It is a fact of the data, so no method of the user's enters.

The valley score of c clusters: join them by the c − 1 shallowest valleys that link them all. Each counts +1
if it is surely real, −1 if it surely is not, and in between if that is in doubt. One cluster scores 0.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from fuzzyviz.clustering import inputs
from fuzzyviz.clustering.arrays import Callback, Floats, Integers
from fuzzyviz.clustering.methods.registry import METHODS
from fuzzyviz.clustering.quality import evidence
from fuzzyviz.clustering.quality.valleys import valley_depth
from fuzzyviz.clustering.weights import RowWeights
from fuzzyviz.defaults import CLUSTERS_TRIED, MOST_CLUSTERS_TRIED
from fuzzyviz.errors import ValidationError

CRITERION = "valley score"
#: A valley of this many standard errors counts 0. Chance makes a deeper one in few uniform clouds.
DOUBTFUL_DEPTH = 2.25
#: Fewer rows are strays, and no group.
FEWEST_ROWS = 5
# The best c is clear with a lead of nearly a whole valley, and close with under half of one.
_CLEAR_LEAD, _CLOSE_LEAD = 0.8, 0.5
# The search goes on until this many c beyond the best have done worse.
_PATIENCE = 3
# The partitions come from a method for round groups and one for any shape, each fitted to at most so many
# rows. The second is slow, and rough fits will do.
_FINDERS = {"kmeans": evidence.MOST_ROWS, "gg": 750}
_QUICK_FINDERS = ("kmeans",)
_ROUGHLY = {"max_iter": 30, "tol": 1e-2, "random_state": 0}


@dataclass(frozen=True, eq=False)
class GroupCount:
    """The valley score at each c that was tried, from 1 up, and what follows from it."""

    scores: dict[int, float]
    #: How many observations the scores rest on, and how many the data has.
    rows_used: int
    rows: int

    @property
    def best(self) -> int:
        """The recommended number of clusters. 1 means that no groups were found."""
        return self._ranking[0]

    @property
    def lead(self) -> float:
        """How far the best score is above the next."""
        return self.scores[self.best] - self.scores[self._ranking[1]]

    @property
    def clarity(self) -> str:
        """One of "clear", "fairly clear" and "close"."""
        return "clear" if self.lead >= _CLEAR_LEAD else "close" if self.lead < _CLOSE_LEAD else "fairly clear"

    @property
    def runner_up(self) -> int | None:
        """The second-best c, if it is close."""
        return self._ranking[1] if self.clarity == "close" else None

    @property
    def headline(self) -> str:
        return "No groups found." if self.best == 1 else f"Recommended: c = {self.best}."

    @property
    def reasons(self) -> str:
        """Why, how clearly, and within which limits."""
        if self.rows_used < 2 * FEWEST_ROWS:
            return f"There are too few rows to tell: a group needs at least {FEWEST_ROWS}."
        tried = f"of the c tried, up to {max(self.scores)}"
        sentences = [f"One cloud has the highest {CRITERION} {tried}."]
        if self.best > 1:
            sentences = [f"It has the highest {CRITERION} {tried}."]
        if self.runner_up:
            rival = "one cloud" if self.runner_up == 1 else f"c = {self.runner_up}"
            sentences.append(f"The choice is close: {rival} is less than {_CLOSE_LEAD} behind.")
        elif self.best == 1:  # That is lack of evidence, and no proof.
            sentences.append("No split comes close.")
        else:
            sentences.append(f"The choice is {self.clarity}.")
        if self.best == 1:
            sentences.append("Groups that overlap too much to leave a valley between them would not show.")
        if self.best == max(self.scores):
            sentences.append("That is the last c tried, so there may be more groups.")
        if self.rows > evidence.MOST_ROWS:
            sentences.append(f"This rests on a sample of {self.rows_used:,} of the {self.rows:,} rows.")
        return " ".join(sentences)

    @property
    def explanation(self) -> str:
        return f"{self.headline} {self.reasons}"

    @property
    def _ranking(self) -> list[int]:
        return sorted(self.scores, key=lambda c: (-self.scores[c], c))


def count_groups(
    X: ArrayLike,
    candidates: Iterable[int] | None = None,
    *,
    at_least: int = CLUSTERS_TRIED,
    sample_weight: ArrayLike | None = None,
    on_iteration: Callback | None = None,
) -> GroupCount:
    """Score c = 1 and each candidate. Without candidates, try up to `at_least`, and on while more may help.

    >>> count_groups(np.random.default_rng(0).lognormal(size=(500, 2))).best
    1
    """
    everything, _, weights = inputs.checked_rows(X, sample_weight)
    asked = range(2, max(at_least, 2) + 1) if candidates is None else candidates
    counts = sorted({inputs.whole_number("A candidate", c, 1) for c in asked} - {1})
    if not (counts := [c for c in counts if c <= weights.count]):
        raise ValidationError(f"No candidate number of clusters is between 2 and the {weights.count} rows.")

    rows = evidence.observations(everything, weights)
    judges = [_Judge(rows, tuple(_FINDERS), on_iteration)]
    if (logged := evidence.unskewed(rows)) is not None:
        judges.append(_Judge(logged, _QUICK_FINDERS, on_iteration))

    def so_far() -> GroupCount:
        scores = {c: max(judge.score(c) for judge in judges) for c in (1, *counts)}
        return GroupCount(scores, len(rows), weights.count)

    for c, judge in product(counts, judges):
        judge.try_out(c)
    most = min(MOST_CLUSTERS_TRIED, len(rows) // FEWEST_ROWS) if candidates is None else 0
    while counts[-1] < min(so_far().best + _PATIENCE, most):
        counts.append(counts[-1] + 1)
        for judge in judges:
            judge.try_out(counts[-1])
    return so_far()


class _Judge:
    """Keeps the best score of any partition into each number of clusters."""

    def __init__(self, rows: Floats, finders: tuple[str, ...], on_iteration: Callback | None) -> None:
        axes = evidence.main_axes(rows)
        self._rows, self._untied = rows @ axes, evidence.untied(rows) @ axes
        self._finders, self._on_iteration = finders, on_iteration
        self._scores: dict[int, float] = {}
        self._depths: dict[tuple[bytes, bytes], float] = {}

    def score(self, c: int) -> float:
        """Without a partition into c groups, each cluster beyond a smaller one is a cut with no valley."""
        return max(score - (c - k) for k, score in ({1: 0.0} | self._scores).items() if k <= c)

    def try_out(self, c: int) -> None:
        if self._rows.shape[1] == 0 or c * FEWEST_ROWS > len(self._rows):
            return
        for key in self._finders:
            sample = self._rows[RowWeights(len(self._rows)).scattered(_FINDERS[key])]
            model = METHODS[key].bare_estimator(n_clusters=c, **_ROUGHLY)
            labels = model.fit(sample, on_iteration=self._on_iteration, warn=False).predict(self._rows)
            members = (np.flatnonzero(labels == label) for label in range(c))
            # In the order of their first rows, so that a pair is known when another fit finds it again.
            groups = sorted((each for each in members if len(each) >= FEWEST_ROWS), key=lambda each: each[0])
            if (k := len(groups)) > 1:
                self._scores[k] = max(self._valley_score(groups), self._scores.get(k, -np.inf))

    def _valley_score(self, groups: Sequence[Integers]) -> float:
        depths = {(i, j): self._depth(groups[i], groups[j]) for i, j in combinations(range(len(groups)), 2)}
        # Kruskal's rule: from the shallowest valley up, take each that joins two separate sets of clusters.
        set_of, links = np.arange(len(groups)), []
        for i, j in sorted(depths, key=depths.__getitem__):
            if set_of[i] != set_of[j]:
                set_of[set_of == set_of[j]] = set_of[i]
                links.append(depths[i, j])
        return float((2 * ndtr(np.array(links) - DOUBTFUL_DEPTH) - 1).sum())

    def _depth(self, one: Integers, other: Integers) -> float:
        if (key := (one.tobytes(), other.tobytes())) not in self._depths:
            self._depths[key] = valley_depth(self._untied[one], self._untied[other])
        return self._depths[key]

"""Several runs on the same data, and what can be said about how they differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.clustering import validity_indices
from fuzzyviz.studies.agreement import wrong_points
from fuzzyviz.studies.run import Run

# Gaps in ARI, and in the mean strongest membership, below which two runs are called alike.
NOTABLE_ARI_GAP = 0.03
NOTABLE_CRISPNESS_GAP = 0.1

# From the least free to the most.
FREEDOM = {
    "fcm": "takes every cluster to be round",
    "gk": "learns each cluster's shape but gives all the same volume",
    "gg": "learns each cluster's shape, volume and weight",
}


@dataclass(frozen=True, eq=False)
class Comparison:
    runs: tuple[Run, ...]
    """Numbered alike, so that a colour means the same group in every panel."""

    @classmethod
    def of(cls, runs: Sequence[Run]) -> Self:
        reference = max(runs, key=lambda run: run.ari or 0).numbered_steadily().assigned
        return cls(tuple(run.numbered_like(reference) for run in runs))

    @cached_property
    def names(self) -> list[str]:
        """Each run's method, with its start and m where those tell the runs apart."""
        settings = [run.settings for run in self.runs]
        names = [each.method.upper() for each in settings]
        if len({each.start for each in settings}) > 1:
            names = [f"{name} from {each.start}" for name, each in zip(names, settings, strict=True)]
        if len({each.m for each in settings}) > 1:
            names = [f"{name}, m = {each.m:g}" for name, each in zip(names, settings, strict=True)]
        if len(set(names)) < len(names):
            names = [f"{name} ({letter})" for name, letter in zip(names, "ABC", strict=False)]
        return names

    @cached_property
    def indices(self) -> list[dict[str, float]]:
        return [validity_indices(run.dataset.X, run.model.memberships_, run.settings.m) for run in self.runs]

    @cached_property
    def disputed(self) -> NDArray[np.bool_]:
        """The points whose final cluster is not the same in every run."""
        return np.ptp([run.assigned for run in self.runs], axis=0) > 0

    @cached_property
    def wrong(self) -> list[NDArray[np.bool_]] | None:
        """For each run, the points that end in the wrong cluster; None without true labels."""
        groups = self.runs[0].dataset.groups
        return None if groups is None else [wrong_points(groups, run.assigned) for run in self.runs]

    def story(self) -> str:
        sentences = (self._accuracy(), self._agreement(), self._crispness(), self._unfinished())
        return " ".join(filter(None, sentences))

    def _accuracy(self) -> str:
        scores = [run.ari for run in self.runs if run.ari is not None]
        if not scores:
            return ""
        best, worst = int(np.argmax(scores)), int(np.argmin(scores))
        if scores[best] - scores[worst] < NOTABLE_ARI_GAP:
            return f"The panels match the true groups about equally (ARI {np.mean(scores):z.2f})."
        leaders = [
            name for name, score in zip(self.names, scores, strict=True) if scores[best] - score < 0.005
        ]
        verdict = (
            f"{' and '.join(leaders)} come{'s' * (len(leaders) == 1)} closest to the true groups "
            f"(ARI {scores[best]:z.2f}) and {self.names[worst]} is furthest ({scores[worst]:z.2f})"
        )
        winner, loser = self.runs[best].settings, self.runs[worst].settings
        differences = (winner.method != loser.method, winner.start != loser.start, winner.m != loser.m)
        freer_won = list(FREEDOM).index(winner.method) > list(FREEDOM).index(loser.method)
        if differences == (True, False, False) and freer_won:
            return (
                f"{verdict}: {loser.method.upper()} {FREEDOM[loser.method]}, "
                f"while {winner.method.upper()} {FREEDOM[winner.method]}."
            )
        return f"{verdict}: only the start differs." if differences == (False, True, False) else f"{verdict}."

    def _agreement(self) -> str:
        count, total = int(self.disputed.sum()), len(self.disputed)
        if count == 0:
            return "The panels agree on every point."
        sentence = f"The panels disagree on {count:,} of {total:,} points"
        apart = {
            (self.names[i], self.names[j]): int(np.sum(self.runs[i].assigned != self.runs[j].assigned))
            for i, j in combinations(range(len(self.runs)), 2)
        }
        (one, other), fewest = min(apart.items(), key=lambda item: item[1])
        closest = f"; {one} and {other} on {f'only {fewest:,}' if fewest else 'none'}"
        return f"{sentence}{closest if 2 * fewest < count else ''}."

    def _crispness(self) -> str:
        if len({run.settings.m for run in self.runs}) == 1:
            return ""
        strongest = [float(run.model.memberships_.max(axis=1).mean()) for run in self.runs]
        crisp, soft = int(np.argmax(strongest)), int(np.argmin(strongest))
        if strongest[crisp] - strongest[soft] < NOTABLE_CRISPNESS_GAP:
            return ""
        return (
            f"A point's strongest membership averages {strongest[crisp]:.2f} under {self.names[crisp]}, "
            f"and {strongest[soft]:.2f} under {self.names[soft]}."
        )

    def _unfinished(self) -> str:
        names = [name for name, run in zip(self.names, self.runs, strict=True) if not run.trace.converged]
        return f"{' and '.join(names)} stopped at the iteration cap, without converging." if names else ""

"""Several runs on the same data, and what can be said about how they differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.phrases import listed
from fuzzyviz.studies.agreement import joint_orders, wrong_points
from fuzzyviz.studies.causes import FOUND_ARI, cause
from fuzzyviz.studies.run import Replay, Run

# Gaps in ARI, and in the mean strongest membership, below which two runs are called alike.
NOTABLE_ARI_GAP = 0.03
NOTABLE_CRISPNESS_GAP = 0.1
# Below this ARI, a run is called little better than chance.
CHANCE_ARI = 0.1

AnyReplay = TypeVar("AnyReplay", bound=Replay)


def numbered_alike(replays: Sequence[AnyReplay]) -> list[AnyReplay]:
    """The same replays, with a number and colour standing for the same points in all, as far as it can."""
    partitions = [replay.memberships().argmax(axis=1) for replay in replays]
    orders = joint_orders(partitions, [replay.c for replay in replays])
    return [replace(replay, order=replay.order[order]) for replay, order in zip(replays, orders, strict=True)]


@dataclass(frozen=True, eq=False)
class Comparison:
    runs: tuple[Run, ...]
    """Numbered alike, so that a colour means the same group in every panel."""

    @classmethod
    def of(cls, runs: Sequence[Run], leader: Run | None = None) -> Self:
        """`leader`, or else the run that is closest to the true groups, is numbered as it would be alone."""
        alike = numbered_alike(runs)
        best = alike[runs.index(leader)] if leader else max(alike, key=lambda run: run.ari or 0)
        renumbering = np.argsort(best.order)[runs[alike.index(best)].numbered_steadily().order]
        return cls(tuple(replace(run, order=run.order[renumbering]) for run in alike))

    @cached_property
    def names(self) -> list[str]:
        """Each run's method, with its start and m where those tell the runs apart."""
        settings = [run.settings for run in self.runs]
        names = [each.record.label for each in settings]
        if len({each.start for each in settings}) > 1:
            names = [f"{name} from {each.start}" for name, each in zip(names, settings, strict=True)]
        fuzzifiers = [f" at m = {run.m:.3g}" * run.settings.record.has_m for run in self.runs]
        if len(set(fuzzifiers) - {""}) > 1:
            names = [name + m for name, m in zip(names, fuzzifiers, strict=True)]
        if len({run.is_safeguarded for run in self.runs if run.settings.allows_safeguards}) > 1:
            kinds = ["safeguarded" if run.is_safeguarded else "textbook" for run in self.runs]
            names = [f"{name}, {kind}" for name, kind in zip(names, kinds, strict=True)]
        if len(set(names)) < len(names):
            names = [f"{name} ({letter})" for name, letter in zip(names, "ABC", strict=False)]
        return names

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
        sentences = (self._accuracy, self._agreement(), self._crispness(), self._unfinished())
        return " ".join(filter(None, sentences))

    @cached_property
    def _accuracy(self) -> str:
        # Rounded as they are shown, so that panels with the same figure get the same verdict.
        scores = [round(run.ari, 2) for run in self.runs if run.ari is not None]
        if not scores:
            return ""
        best, worst = max(scores), min(scores)
        span = f"ARI {worst:z.2f}" + (f" to {best:z.2f}" if best > worst else "")
        if best < CHANCE_ARI:
            return f"No panel finds the true groups: each is close to chance ({span})."
        if round(best - worst, 2) < NOTABLE_ARI_GAP:
            if worst < FOUND_ARI:
                return f"The panels are about equally far from the true groups ({span})."
            return f"The panels come about equally close to the true groups ({span})."

        leaders, laggards = (
            [name for name, score in zip(self.names, scores, strict=True) if score == end]
            for end in (best, worst)
        )
        winner, loser = self.runs[scores.index(best)], self.runs[scores.index(worst)]
        verdict = (
            f"{listed(leaders)} come{'s' * (len(leaders) == 1)} closest to the true groups (ARI {best:z.2f}) "
            f"and {listed(laggards)} {'is' if len(laggards) == 1 else 'are'} furthest ({worst:z.2f})."
        )
        return f"{verdict} {cause(winner, loser, leaders[0], laggards[0])}".rstrip()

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
        if len({run.m for run in self.runs}) == 1:
            return ""
        strongest = [run.strongest for run in self.runs]
        crisp, soft = int(np.argmax(strongest)), int(np.argmin(strongest))
        if strongest[crisp] - strongest[soft] < NOTABLE_CRISPNESS_GAP:
            return ""
        return (
            f"A point's strongest membership averages {strongest[crisp]:.2f} under {self.names[crisp]}, "
            f"and {strongest[soft]:.2f} under {self.names[soft]}."
        )

    def _unfinished(self) -> str:
        names = [name for name, run in zip(self.names, self.runs, strict=True) if not run.trace.converged]
        return f"{listed(names)} stopped at the iteration cap, without converging." if names else ""

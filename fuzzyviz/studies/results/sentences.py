"""The findings in plain sentences. Every number in them can be checked in the tables beside them."""

from typing import NamedTuple

import numpy as np

from fuzzyviz.clustering import ATYPICAL
from fuzzyviz.defaults import SHARED_BELOW
from fuzzyviz.phrases import counted, listed, percent, rounded, with_minus_signs
from fuzzyviz.studies.agreement import adjusted_rand
from fuzzyviz.studies.results.findings import RIVALLING, Findings, is_shared
from fuzzyviz.studies.results.stability import STABLE_ROW
from fuzzyviz.studies.results.tables import precision_of

# Cohen's d from which a feature sets a cluster apart, and from which it is worth naming for want of better.
LARGE_CONTRAST, SOME_CONTRAST = 0.8, 0.4
MOST_TRAITS = 3
# The least η² of a feature that is said to separate the clusters.
SEPARATES = 0.25


class Clause(NamedTuple):
    words: str
    numbers: str = ""
    """What bears the words out. It follows them in brackets."""

    @property
    def typeset_numbers(self) -> str:
        return with_minus_signs(self.numbers)


class Portrait(NamedTuple):
    """A sentence about one cluster, in parts so that a page can stress its name and play down its numbers."""

    name: str
    clauses: list[Clause]

    def __str__(self) -> str:
        return (
            self.name
            + "".join(words + f" ({numbers})" * bool(numbers) for words, numbers in self.clauses)
            + "."
        )


def all_sentences(found: Findings) -> list[str]:
    return [*filter(None, [doubt(found)]), headline(found), *map(str, portraits(found)), *caveats(found)]


def doubt(found: Findings) -> str | None:
    """What must be said before anything else: that there may be no groups to describe."""
    if found.choice is None or found.choice.best != 1:
        return None
    if found.c == 1:
        return "This data shows no groups: one cloud describes it best."
    return f"This data shows no groups. The {found.c} clusters below only cut one cloud into parts."


def headline(found: Findings) -> str:
    method, rows = found.model.clusters_.record, counted(len(found.assigned), "row")
    if found.c == 1:
        return f"All {rows} are in one cluster."
    sentence = f"{method.name} divides the {rows} into {counted(int(np.sum(found.sizes > 0)), 'cluster')}."
    separation = found.profiles.separation
    best = [found.features[j] for j in found.profiles.ranking[:MOST_TRAITS] if separation[j] >= SEPARATES]
    if len(separation) > MOST_TRAITS:
        sentence += (
            f" They differ most in {listed(best)}." if best else " No one feature separates them well."
        )
    if found.choice and found.choice.best not in (1, found.c):
        sentence += f" The recommended number is {found.choice.best}."
    return sentence


def portraits(found: Findings) -> list[Portrait]:
    if found.c == 1:
        return []
    shares = np.bincount(found.assigned, found.weights, found.c) / found.weights.sum()
    of_what = "" if found.dataset.weights is None else " of the weight"
    return [
        Portrait(
            name, [Clause("", f"{counted(int(size), 'row')}, {percent(share)}{of_what}"), *_traits(found, i)]
        )
        for i, (name, size, share) in enumerate(zip(found.cluster_names, found.sizes, shares, strict=True))
    ]


def _traits(found: Findings, cluster: int) -> list[Clause]:
    if found.sizes[cluster] in (0, len(found.assigned)):
        return [Clause(" holds every row" if found.sizes[cluster] else " is no row's strongest cluster")]
    contrasts, moments = found.profiles.contrasts[cluster], found.profiles.in_units
    means, rest, precisions = moments.means, moments.others.means[cluster], precision_of(found)
    # After a logarithm, the plain means could point the other way.
    strengths = np.where(np.sign(means[cluster] - rest) == np.sign(contrasts), np.abs(contrasts), 0)
    strongest = np.argsort(-strengths, kind="stable")[:MOST_TRAITS]
    chosen = strongest[strengths[strongest] >= LARGE_CONTRAST]
    middling = _middling(found, cluster)
    if not len(chosen) and not middling:
        chosen = strongest[:1][strengths[strongest[:1]] >= SOME_CONTRAST]

    clauses = []
    for place, j in enumerate(chosen):
        link = " has" if place == 0 else " and" if place == len(chosen) - 1 else ","
        word = "somewhat " * int(strengths[j] < LARGE_CONTRAST) + ("high" if contrasts[j] > 0 else "low")
        own, others = (rounded(value, precisions[j]) for value in (means[cluster, j], rest[j]))
        numbers = f"{own} against {others}" if place else f"mean {own}, against {others} in the other rows"
        clauses.append(Clause(f"{link} {word} {found.features[j]}", numbers))
    if len(clauses) < MOST_TRAITS and (between := [j for j in middling if j not in chosen]):
        j = between[0]
        words = f"{', and' if clauses else ''} lies between other clusters in {found.features[j]}"
        clauses.append(Clause(words, f"mean {rounded(means[cluster, j], precisions[j])}"))
    return clauses or [Clause(" differs little from the other rows in any one feature")]


def _middling(found: Findings, cluster: int) -> list[int]:
    """Features in which the cluster is clear of every other, with some on each side."""
    moments, others = found.profiles.in_units, np.arange(found.c) != cluster
    gaps = moments.means[others] - moments.means[cluster]
    spreads = np.sqrt((moments.variances[others] + moments.variances[cluster]) / 2)
    too_close = (np.abs(gaps) <= LARGE_CONTRAST * spreads).any(axis=0)
    is_middling = (gaps > 0).any(axis=0) & (gaps < 0).any(axis=0) & ~too_close
    return [int(j) for j in found.profiles.ranking if is_middling[j]]


def caveats(found: Findings) -> list[str]:
    """How sure all this is."""
    sentences = []
    if found.c > 1 and not found.model.clusters_.record.crisp:
        sentences.append(_shared_sentence(found))
    if strays := int(found.is_stray.sum()):
        left_out = ", and left out of the means" * (not found.is_described.all())
        by_chance = f"; chance alone gives about {ATYPICAL:.1%}" * (
            strays <= 2 * ATYPICAL * len(found.assigned)
        )
        p = len(found.dataset.features)
        where = f" in all {p} features together (which a flat plot can hide)" * (p > 2)
        meaning = f"far from every cluster{where}{left_out}{by_chance}"
        sentences.append(_rows_are(strays, found, "stray", meaning))
    if found.stability is not None and found.c > 1:
        sentences.append(stability_sentence(found))
    if (groups := found.dataset.groups) is not None and found.c > 1:
        ari = adjusted_rand(groups, found.assigned)
        sentences.append(
            f"Agreement with the true labels (ARI, where 1 is perfect and 0 is chance) is {ari:z.2f}."
        )
    return sentences


def _shared_sentence(found: Findings) -> str:
    if found.model.clusters_.record.sums_to_one:
        shared, meaning = is_shared(found.memberships), f"with no membership of {SHARED_BELOW}% or more"
    else:
        shared, meaning = found.ambiguity >= RIVALLING, "with a second membership at least half the first"
    return _rows_are(int(shared.sum()), found, "shared", meaning)


def stability_sentence(found: Findings) -> str:
    stability = found.stability
    assert stability is not None
    parts = []
    for verdict in dict.fromkeys(stability.verdicts):
        names = [
            name for name, own in zip(found.cluster_names, stability.verdicts, strict=True) if own == verdict
        ]
        some = listed(names) if len(names) <= MOST_TRAITS else counted(len(names), "cluster")
        subject = "every cluster is" if len(names) == found.c else f"{some} {_is(len(names))}"
        parts.append(f"{subject} {verdict}")
    meaning = f"changing cluster in over {percent(1 - STABLE_ROW)} of the refits"
    rows = _rows_are(int(np.sum(~stability.is_stable)), found, "unstable", meaning)
    return f"Over {counted(len(stability.overlaps), 'refit')} on resampled rows, {'; '.join(parts)}. {rows}"


def _rows_are(count: int, found: Findings, what: str, meaning: str) -> str:
    if not count:
        return f"No row is {what}."
    return f"{counted(count, 'row')} ({percent(count / len(found.assigned))}) {_is(count)} {what}, {meaning}."


def _is(count: int) -> str:
    return "is" if count == 1 else "are"

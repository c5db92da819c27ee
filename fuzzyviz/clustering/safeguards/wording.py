"""What the safeguards did, in sentences and in the formulas of captions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from fuzzyviz import defaults, phrases
from fuzzyviz.clustering.inputs import column_name
from fuzzyviz.clustering.methods.wording import Arithmetic, Caption, Heading

if TYPE_CHECKING:
    from fuzzyviz.clustering.clusters import Clusters

_MOST_NAMED = 3
# For each model: what becomes of a cluster's own covariance F, given the pooled one S; and that in words.
_MODELS = {
    "sphere": ("F_{i} ← σ²I", "All clusters share one sphere, in standardised columns."),
    "scaled-diagonal": ("F_{i} ← λ_{i} diag S", "All clusters share one shape along the axes."),
    "diagonal": ("F_{i} ← diag F_{i}", "Each covariance is diagonal: clusters lie along the axes."),
    "shared": ("F_{i} ← S", "All clusters share one covariance."),
    "scaled": ("F_{i} ← λ_{i} S", "All clusters share one shape."),
    "blended": ("F_{i} ← ½ (F_{i} + λ_{i} S)", "Each cluster's shape is half its own and half shared."),
    "full": ("F_{i} ← (n_{i} F_{i} + S)/(n_{i} + 1)", "Each covariance leans a little to the pooled one."),
}


def sentences(clusters: "Clusters", m_was_chosen: bool, names: Sequence[str] | None) -> Iterator[str]:
    """One for each safeguard that acted."""
    if clusters.modelling is not None:
        yield _MODELS[clusters.covariance_type][1]
        if tied := [column_name(a, names) for a in np.flatnonzero(clusters.modelling.floors).tolist()]:
            where = phrases.listed(tied) if len(tied) <= _MOST_NAMED else f"{len(tied)} columns"
            yield f"Tied values in {where} count as rounded."
    if clusters.noise is not None:
        yield "A noise cluster takes the weight of stray rows."
    if m_was_chosen and clusters.m < defaults.M:
        yield f"m was lowered to {clusters.m:g}, to keep the centres apart."


def clusters_caption(clusters: "Clusters") -> Caption:
    formulas, words = clusters.record.clusters_caption
    if clusters.modelling is not None:
        formula, about = _MODELS[clusters.covariance_type]
        ties = bool(clusters.modelling.floors.any())
        formulas = (*formulas, *("F_{i} ← F_{i} + h²/12",) * ties, formula)
        legend = ["h spans a tie"] * ties + ["S = Σ PF"] * ("S" in formula)
        words = f"{about} Here {'; '.join([*legend, 'δ = x − v'])}."
    if clusters.noise is not None:
        formulas = ("u ← u (1 − u_{0})", *formulas)
    return Caption(formulas, words)


def memberships_caption(clusters: "Clusters") -> Caption:
    method = clusters.record
    caption = method.memberships_caption
    if method.rescaled_caption and not clusters.is_euclidean:
        caption = method.rescaled_caption
    if clusters.noise is None:
        return caption
    distance = "d_{0}² ∝ V/P_{0}" if method.log_distance else "d_{0}² = const"
    return Caption((*caption.formulas, distance), f"{caption.words} Cluster 0 is noise.")


def arithmetic(clusters: "Clusters") -> Arithmetic:
    sums = clusters.record.arithmetic
    if clusters.noise is None:
        return sums
    weight = sums.weight.formula.replace("u", "(u(1−u_{0}))" if clusters.record.has_m else "u(1−u_{0})")
    note = f"{sums.note} The noise cluster takes the part u₀ of the point before it is weighed."
    return replace(sums, weight=Heading(sums.weight.words, weight), note=note)

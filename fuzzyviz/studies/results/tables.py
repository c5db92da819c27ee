"""The findings as tables: of clusters, of features and of rows."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fuzzyviz.clustering import ATYPICAL
from fuzzyviz.data.tables.table import distinct_names
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import rounded, with_minus_signs
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.studies.results.stability import Stability

ROW_KINDS = {
    "typical": "Most typical",
    "ambiguous": "Most shared",
    "stray": "Stray",
    "unstable": "Least stable",
    "all": "All",
}
CAPTIONS = {
    "means": "Mean ± standard deviation of each cluster's rows. Separation is the share "
    "of a feature's variance that lies between the clusters.",
    "centers": "The method's own centres. They weigh rows by membership, and so can differ from the means.",
    "typical": "The rows nearest to their cluster's centre, taking the clusters in turn.",
    "ambiguous": "The rows whose second cluster comes closest to their first.",
    "stray": f"The rows that the fit set aside as noise, or whose typicality is under {ATYPICAL:g}. That is "
    "the share of a Gaussian cluster that would lie further out.",
    "unstable": "Stability is the share of the refits that kept a row in its cluster.",
    "all": "All rows, in the data's order.",
    "stability": "Overlap is how much of a cluster came back in a refit: the rows in both, over the rows in "
    "either. A mean from 0.85 is stable, and under 0.6 unstable. "
    "Even a cut through a single cloud can be stable.",
}


def by_cluster(found: Findings, values: NDArray[np.float64]) -> pd.DataFrame:
    """Values shaped (clusters, features), with a row for each feature."""
    return pd.DataFrame(values.T, pd.Index(found.features, name="Feature"), found.cluster_names)


def fitted_centers(found: Findings) -> NDArray[np.float64]:
    return found.dataset.scaling.restore_points(found.model.centers_[found.order])


def feature_table(found: Findings, centers: bool = False) -> pd.DataFrame:
    """For reading: the features by separation, with each cluster's mean ± SD or else its fitted centre."""
    profiles, moments = found.profiles, found.profiles.in_units
    spreads, middles = np.sqrt(moments.variances), fitted_centers(found) if centers else moments.means

    def cell(i: int, j: int) -> str:
        middle, spread = (with_minus_signs(rounded(each[i, j], precisions[j])) for each in (middles, spreads))
        return middle if centers or np.isnan(middles[i, j]) else f"{middle} ± {spread}"

    precisions, separation = precision_of(found), profiles.separation
    rows = [
        [found.features[j], separation[j], *(cell(i, j) for i in range(found.c))] for j in profiles.ranking
    ]
    return pd.DataFrame(rows, columns=distinct_names(["Feature", "Separation", *found.cluster_names]))


def precision_of(found: Findings) -> NDArray[np.float64]:
    """For each feature, a difference that its numbers should show: its spread within the clusters."""
    moments = found.profiles.in_units
    within = np.nansum(moments.variances * moments.counts, axis=0) / np.maximum(
        moments.whole.counts[0], 1e-300
    )
    return np.sqrt(np.maximum(within, 1e-6 * np.nan_to_num(moments.whole.variances[0])))


def stability_table(found: Findings) -> pd.DataFrame:
    stability = _checked(found)
    stable = np.bincount(found.assigned[stability.is_stable], minlength=found.c)
    return pd.DataFrame(
        {
            "Cluster": found.cluster_names,
            "Verdict": stability.verdicts,
            "Mean overlap": stability.clusters,
            "Worst overlap": stability.overlaps.min(axis=0),
            "Rows": found.sizes,
            "Stable rows": stable,
        }
    )


def _checked(found: Findings) -> Stability:
    if found.stability is None:
        raise ValidationError("Stability has not been checked yet: call with_stability() first.")
    return found.stability


def row_kinds(found: Findings) -> list[str]:
    """Those that mean something for this fit."""
    lacking = {"ambiguous": found.c == 1, "unstable": found.stability is None}
    return [kind for kind in ROW_KINDS if not lacking.get(kind)]


def rows_of_kind(found: Findings, kind: str) -> NDArray[np.intp]:
    """Positions in the data set, from the best example of this kind."""
    if kind == "typical":  # Each cluster's nearest row, then each one's second nearest, and so on.
        # A row with gaps is near only in the columns that it has, so whole rows go first.
        keys = found.at(found.distances, found.assigned), np.isnan(found.values).sum(axis=1), found.assigned
        places = np.concatenate([np.arange(size) for size in found.sizes])
        return np.lexsort(keys)[np.argsort(places, kind="stable")]
    if kind == "ambiguous":  # Crisp memberships tie, and then the rows nearest to a border come first.
        own, second = (found.at(found.distances, each) for each in (found.assigned, found.runner_up))
        with np.errstate(invalid="ignore"):
            return np.lexsort((second - own, -found.ambiguity))
    if kind == "stray":
        strays = np.flatnonzero(found.is_stray)
        return strays[np.argsort(found.typicality[strays], kind="stable")]
    if kind == "unstable":
        stability = _checked(found)
        return np.argsort(stability.rows, kind="stable")[: np.sum(~stability.is_stable)]
    if kind == "all":
        return np.arange(len(found.assigned))
    raise ValidationError(f"kind must be one of {', '.join(ROW_KINDS)}; got {kind!r}.")


def matching_rows(found: Findings, points: NDArray[np.intp], text: str) -> NDArray[np.intp]:
    """Those of the points that have this row number, or this text in their own or their cluster's name."""
    text, dataset = text.strip(), found.dataset
    is_number = text.isdecimal()
    hits = np.array([text.lower() in name.lower() and not is_number for name in found.cluster_names])[
        found.assigned
    ]
    if is_number and len(text) < 10:
        hits |= dataset.rows + 1 == int(text)
    if dataset.row_names is not None:
        hits |= dataset.row_names.str.contains(text, case=False, regex=False).to_numpy(bool)
    return points[hits[points]]


def row_table(found: Findings, points: NDArray[np.intp], features: NDArray[np.intp]) -> pd.DataFrame:
    """These points with their results, then their values in these features. Rows count from 1."""
    dataset, names = found.dataset, np.array(found.cluster_names, object)
    first, second = found.assigned[points], found.runner_up[points]
    results = {"Cluster": names[first], "Membership": found.memberships[points, first]}
    results["Typicality"] = found.typicality[points]
    if found.c > 1:
        results |= {"Runner-up": names[second], "Its membership": found.memberships[points, second]}
    if found.stability is not None:
        results["Stability"] = found.stability.rows[points]
    frame = pd.DataFrame({"Row": dataset.rows[points] + 1} | results)

    own = [] if dataset.row_names is None else [str(dataset.row_names.name)]
    headings = distinct_names([*frame.columns, *own, *(dataset.features[j] for j in features)])[
        frame.shape[1] :
    ]
    if dataset.row_names is not None:
        frame.insert(1, headings.pop(0), dataset.row_names.iloc[points].to_numpy(object))
    return pd.concat(
        [frame, pd.DataFrame(dataset.values[np.ix_(points, features)], columns=headings)], axis=1
    )

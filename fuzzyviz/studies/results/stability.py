"""Whether clusters, and the rows in them, come back when the fit is repeated on resamples of the rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.clustering import Estimator
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.defaults import MOST_RESAMPLES
from fuzzyviz.errors import ValidationError
from fuzzyviz.studies.agreement import matching_order

# A resample of a larger table has only this many rows. That is quick, and errs on the side of doubt.
LARGEST_RESAMPLE = 20_000
STABLE_ROW = 0.9
# The usual readings of a mean Jaccard index, after Hennig (2007).
VERDICTS = {0.85: "stable", 0.6: "doubtful", 0.0: "unstable"}


@dataclass(frozen=True, eq=False)
class Stability:
    overlaps: NDArray[np.float64]
    """The Jaccard index of each cluster with its match in each refit, shaped (resamples, clusters)."""
    rows: NDArray[np.float64]
    """For each row, the share of the refits that kept it in its cluster."""
    resample_size: int

    @property
    def clusters(self) -> NDArray[np.float64]:
        return self.overlaps.mean(axis=0)

    @property
    def verdicts(self) -> list[str]:
        return [
            next(word for least, word in VERDICTS.items() if round(value, 2) >= least)
            for value in self.clusters
        ]

    @property
    def is_stable(self) -> NDArray[np.bool_]:
        return self.rows >= STABLE_ROW


def measure_stability(
    dataset: Dataset,
    estimator: Estimator,
    assigned: NDArray[np.intp],
    resamples: int,
    on_progress: Callable[[float], object] | None = None,
) -> Stability:
    """Draw rows with replacement, refit from a new seed, and let the refit place every row of the data.

    `on_progress` is called often, with the share that is done. An exception from it ends the work.
    """
    if not isinstance(resamples, int | np.integer) or not 1 <= resamples <= MOST_RESAMPLES:
        raise ValidationError(
            f"resamples must be a whole number from 1 to {MOST_RESAMPLES}; got {resamples}."
        )
    rng, c = np.random.default_rng(estimator.seed_), len(estimator.centers_)
    weights = np.ones(len(assigned)) if dataset.weights is None else dataset.weights
    # Whole weights count rows, as they do in a fit.
    counted = weights.sum() if (weights % 1 == 0).all() else np.count_nonzero(weights)
    size = int(min(counted, LARGEST_RESAMPLE))
    overlaps, kept = np.zeros((resamples, c)), np.zeros(len(assigned))

    for done in range(resamples):

        def report(share: float = done / resamples) -> None:
            if on_progress:
                on_progress(share)

        report()
        drawn = rng.choice(len(assigned), size, p=weights / weights.sum())
        refit = type(estimator)(**estimator.get_params() | {"random_state": int(rng.integers(2**32))})
        try:
            refit.fit(np.asarray(dataset.X)[drawn], warn=False, on_iteration=report)
        except ValidationError:  # A resample that cannot be fitted has found none of the clusters again.
            continue
        # Not `predict`, which for GathGeva takes no rows.
        labels = refit.clusters_.memberships(dataset.X).argmax(axis=1)
        matched = np.argsort(matching_order(assigned, labels, c))[labels]
        stays = matched == assigned
        both = np.bincount(assigned, weights * stays, c)
        either = np.bincount(assigned, weights, c) + np.bincount(matched, weights, c) - both
        overlaps[done] = np.divide(both, either, out=np.zeros(c), where=either > 0)
        kept += stays
    return Stability(overlaps, kept / resamples, size)

"""What a student needs to check one point's d² by hand, and how its numbers are written."""

from math import floor, isfinite, log

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fuzzyviz.clustering import Clusters, Step
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.player.captions import typeset
from fuzzyviz.player.messages import Quantity, Working

# Features up to which vectors and matrices are written out, and up to which a determinant is worth its time.
MOST_WRITTEN, MOST_SOLVED = 4, 50


def position(dataset: Dataset, point: int) -> str:
    x = dataset.X[point]
    numbers = [*map(_number, x[:MOST_WRITTEN]), *"…" * (len(x) > MOST_WRITTEN)]
    remarks = [
        " after scaling" * (dataset.scaling.kind != "none"),
        f"; {len(x):,} features are too many to write out" * (len(x) > MOST_WRITTEN),
        "; only the cells that it has count in d²" * bool(np.isnan(x).any()),
    ]
    return f"x = ({', '.join(numbers)}){''.join(remarks)}"


def working(step: Step, x: NDArray[np.float64], order: NDArray[np.intp]) -> Working | None:
    """For a step that gives memberships."""
    if (clusters := step.memberships_from) is None:
        return None
    return {
        "formula": f"{typeset(step.caption.formulas[0])}<br><small>{_legend(clusters)}</small>",
        "clusters": [_quantities(clusters, i, x) for i in order.tolist()],
    }


def _legend(clusters: Clusters) -> str:
    method = clusters.record
    meanings = {
        "v": "centre",
        "δ": typeset("x − v"),
        "F": "covariance" * bool(method.metric),
        "A": "the columns' rescaling" * (not method.metric and not clusters.is_euclidean),
        "P": "share of all weight" * ("prior" in method.learns),
        "η": "bandwidth" * bool(method.bandwidths),
    }
    return "; ".join(f"{typeset(symbol)}: {meaning}" for symbol, meaning in meanings.items() if meaning)


def _quantities(clusters: Clusters, i: int, x: NDArray[np.float64]) -> list[Quantity]:
    method, delta, found = clusters.record, x - clusters.centers[i], []
    if len(x) <= MOST_WRITTEN:
        found += [_written("v", clusters.centers[i, :, None]), _written("δ", delta[:, None])]
        if method.metric:
            found.append(_written("F", clusters.covariances[i]))
        elif not clusters.is_euclidean:
            found.append(_written("A", clusters.norm_matrices[i]))
    if method.metric and len(x) <= MOST_SOLVED and not np.isnan(x).any():
        root = np.linalg.cholesky(clusters.covariances[i])
        found += [
            Quantity(name=typeset("det F"), rows=[[from_log(2 * np.log(root.diagonal()).sum(), digits=4)]]),
            _written("δ^{⊤}F^{−1}δ", np.sum(np.linalg.solve(root, delta) ** 2)),
        ]
    if "prior" in method.learns:
        found.append(_written("P", clusters.priors[i]))
    if method.bandwidths:
        found.append(_written("η", clusters.bandwidths[i]))
    return found


def _written(name: str, values: ArrayLike) -> Quantity:
    return {
        "name": typeset(name),
        "rows": [list(map(_number, row)) for row in np.atleast_2d(values).tolist()],
    }


def _number(value: float) -> str:
    return f"{value:z.4g}".replace("-", "−") if isfinite(value) else "?"


def from_log(logarithm: float, digits: int = 3) -> str:
    """e to this power, even where it is too large or small for a float, as GG's can be."""
    if not isfinite(logarithm):
        return "∞" if logarithm > 0 else "0"
    decades = float(logarithm) / log(10)
    if -3 <= decades < 5:
        return f"{10**decades:,.0f}" if decades >= digits - 1 else f"{10**decades:#.{digits}g}"
    if abs(decades) > 1e6:
        return "≈ ∞" if decades > 0 else "≈ 0"
    leading, _, carry = f"{10 ** (decades % 1):.{digits - 1}e}".partition("e")
    return f"{leading}e{floor(decades) + int(carry)}"

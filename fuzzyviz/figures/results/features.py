"""The clusters feature by feature: their profiles, the features' ranking, and distributions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.figures import style
from fuzzyviz.phrases import rounded, with_minus_signs
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.studies.results.tables import precision_of

MOST_FEATURES = 12
MOST_LINES = 5
LONGEST_NAME = 24
PROFILE_CAPTION = "Each cluster's mean, in standard deviations from the mean of all rows."
DISTRIBUTION_CAPTION = "A box holds the middle half of a cluster's rows, and its whiskers the middle 90%."


def profile_plot(found: Findings) -> dict[str, Any]:
    """The features that separate best, from the top down, with a line or a column for each cluster."""
    profiles, shown = found.profiles, found.profiles.ranking[:MOST_FEATURES]
    means, precisions = profiles.in_units.means, precision_of(found)
    details = [
        [
            f"<b>{style.literal(name)}</b><br>{style.literal(found.features[j])}: "
            f"mean {with_minus_signs(rounded(means[i, j], precisions[j]))}"
            for j in shown
        ]
        for i, name in enumerate(found.cluster_names)
    ]
    down = _names_axis([found.features[j] for j in shown])
    if found.c > MOST_LINES:
        return _profile_cells(profiles.standard_means[:, shown], details, down)
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "x": profiles.standard_means[i, shown],
            "y": np.arange(len(shown)),
            "line": {"color": style.color(i, 0.45), "width": 1.5},
            "marker": {"color": style.color(i), "size": 10, "symbol": int(style.symbols(np.array(i)))},
            "hovertext": details[i],
            "hoverinfo": "text",
        }
        for i, name in enumerate(found.cluster_names)
    ]
    across = style.axis("Standard deviations", zeroline=True, zerolinecolor=style.NEUTRAL, fixedrange=True)
    return {"data": lines, "layout": style.layout(xaxis=across, yaxis=down | {"showgrid": True})}


def _profile_cells(
    standard_means: NDArray[np.float64], details: list[list[str]], down: dict[str, Any]
) -> dict[str, Any]:
    """For more clusters than the eye can follow as lines."""
    low, high = (style.translucent(each, 0.9) for each in (style.ACCENT, style.MARK))
    cells = {
        "type": "heatmap",
        "x0": 1,
        "z": standard_means.T.tolist(),
        "zmin": -2,
        "zmax": 2,
        "xgap": 1,
        "ygap": 1,
        "colorscale": [[0, low], [0.5, style.translucent(style.SHARED, 0.1)], [1, high]],
        "colorbar": {
            "thickness": 10,
            "outlinewidth": 0,
            "tickvals": [-2, 0, 2],
            "ticktext": ["≤ −2", "0", "≥ +2"],
        },
        "hovertext": np.transpose(details).tolist(),
        "hoverinfo": "text",
    }
    across = style.axis("Cluster", tick0=1, dtick=1 + len(details) // 16, tickangle=0, fixedrange=True)
    return {"data": [cells], "layout": style.layout(xaxis=across, yaxis=down)}


def profile_caption(found: Findings) -> str:
    p = len(found.features)
    return PROFILE_CAPTION + f" These are the {MOST_FEATURES} of {p} features that separate best." * (
        p > MOST_FEATURES
    )


def distribution_plot(found: Findings, feature: int) -> dict[str, Any]:
    """A box for each cluster, from all of its rows, in the file's units."""
    column = found.values[:, feature]
    counts = (found.weights > 0) & found.is_described & ~np.isnan(column)
    boxes = []
    for i in range(found.c):
        if (rows := counts & (found.assigned == i)).any():
            parts = _quantiles(column[rows], None if found.dataset.weights is None else found.weights[rows])
            look = {"line": {"color": style.color(i), "width": 2}, "fillcolor": style.color(i, 0.25)}
            boxes.append(
                {"type": "box", "orientation": "h", "y": [i], "width": 0.6, "hoverinfo": "x"} | parts | look
            )
    across = style.axis(style.literal(found.features[feature], 40), showgrid=True, fixedrange=True)
    down = _names_axis(
        [found.names[i] if found.names and found.names[i] else str(i + 1) for i in range(found.c)], 14
    )
    margin = {"l": 24, "r": 12, "t": 4, "b": 46}
    return {"data": boxes, "layout": style.layout(xaxis=across, yaxis=down, margin=margin)}


def distribution_height(found: Findings) -> int:
    return 60 + max(24 * found.c, 70)


def _quantiles(values: NDArray[np.float64], weights: NDArray[np.float64] | None) -> dict[str, list[float]]:
    shares = {"lowerfence": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "upperfence": 0.95}
    method: Any = "linear" if weights is None else "inverted_cdf"
    found = np.quantile(values, list(shares.values()), weights=weights, method=method)
    return {name: [value] for name, value in zip(shares, found.tolist(), strict=True)}


def _names_axis(names: Sequence[str], longest: int = LONGEST_NAME) -> dict[str, Any]:
    return style.axis(
        tickvals=list(range(len(names))),
        ticktext=[style.literal(name, longest) for name in names],
        range=[len(names) - 0.5, -0.5],
        automargin=True,
        fixedrange=True,
    )

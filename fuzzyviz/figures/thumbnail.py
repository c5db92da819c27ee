"""A small picture of where a fit ended."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzyviz.clustering import Clusters
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.figures import style
from fuzzyviz.figures.clusters import line, outlines
from fuzzyviz.figures.plot import plane_layout
from fuzzyviz.figures.points import markers
from fuzzyviz.figures.view import Plane, View
from fuzzyviz.studies.agreement import steady_order

THUMBNAIL_POINTS = 200
NUMBERING_POINTS = 5_000


def thumbnails(dataset: Dataset, fits: Sequence[Clusters], view: View) -> list[dict[str, Any]]:
    plane, sample = Plane.of(dataset, view.axes, fits), dataset.sample(THUMBNAIL_POINTS)
    return [_thumbnail(sample, clusters, _order(dataset, clusters), plane, view.aspect) for clusters in fits]


def _order(dataset: Dataset, clusters: Clusters) -> NDArray[np.intp]:
    """As the player numbers this fit. The few points that are drawn could give another order."""
    counted = dataset.sample(NUMBERING_POINTS)
    return steady_order(counted.groups, clusters.memberships(counted.X).argmax(axis=1), clusters.centers)


def _thumbnail(
    sample: Dataset, clusters: Clusters, order: NDArray[np.intp], plane: Plane, aspect: float
) -> dict[str, Any]:
    positions, assigned = (
        plane.to_axes(clusters.completed(sample.X)),
        clusters.memberships(sample.X).argmax(axis=1),
    )
    if len(plane.titles) == 1:
        # Each cluster's points get a line of their own.
        positions = np.column_stack([positions, np.argsort(order)[assigned]])
        layout, ellipses = style.layout(xaxis={}, yaxis={}), []
    else:
        corners = outlines(plane.to_axes(clusters.centers), clusters.shapes_along(plane.basis), plane)
        # As in the player, an ellipse is held unless it reaches over half their extent beyond the points.
        low, high = positions.min(axis=0), positions.max(axis=0)
        rims = corners.mT.reshape(-1, 2).clip(low - (high - low) / 2, high + (high - low) / 2)
        layout = plane_layout(plane, plane.frame(np.vstack([positions, rims]), aspect))
        ellipses = [
            line(None, style.color(i), 1.5) | {"x": x, "y": y} for i, (x, y) in enumerate(corners[order])
        ]

    dots = [
        markers(
            positions[assigned == cluster],
            size=4,
            color=style.color(i),
            symbol=int(style.symbols(np.array(i))),
        )
        for i, cluster in enumerate(order)
    ]
    layout["xaxis"]["visible"] = layout["yaxis"]["visible"] = False
    return {"data": dots + ellipses, "layout": layout | {"margin": dict.fromkeys("lrtb", 0)}}

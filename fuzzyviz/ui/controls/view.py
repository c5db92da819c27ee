"""How the plot is looked at: its axes, its heatmap, and the point under inspection."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.drawing import SHEET
from fuzzyviz.errors import ValidationError
from fuzzyviz.figures.view import View
from fuzzyviz.phrases import listed
from fuzzyviz.studies.settings import Settings
from fuzzyviz.ui.controls.tied import tied
from fuzzyviz.ui.state.fields import Experiment
from fuzzyviz.ui.state.visitor import visitor

PLANES = {"clusters": "Best split", "features": "Two features", "pca": "PCA"}
COLORS = {"clusters": "Membership", "labels": "True label"}


def view_of(values: Experiment, dataset: Dataset, aspect: float = 1.6) -> View:
    return replace(
        View.of_fields(values, dataset, aspect),
        by_label=values["color"] == "labels",
        cluster=values["heatmap"] - 1 if 0 < values["heatmap"] <= values["c"] else None,
        fcm_covariances=values["fcm_shape"] == "covariances",
        window=SHEET if values["source"] == "drawn" else None,
    )


def view_controls(dataset: Dataset, runs: Sequence[Settings], with_arithmetic: bool = True) -> None:
    p, c = len(dataset.features), visitor().experiment["c"]
    with (
        st.popover("View", icon=":material/visibility:", help="Axes, the heatmap of one cluster, and more."),
        st.container(width=320),
    ):
        plane_and_color_controls(dataset)
        if p > 1:
            tied(
                st.selectbox,
                "Heatmap",
                "heatmap",
                options=range(c + 1),
                format_func=lambda k: f"Cluster {k}, with contours" if k else "All clusters, blended",
                help="The membership that a point would have anywhere in the plane.",
            )
            tied(
                st.radio,
                "Scales of the axes",
                "scales",
                format_func={"fill": "stretch a very flat scene", "equal": "always equal"}.__getitem__,
                help="At equal scales, what a method takes for a circle looks like one.",
            )
        if p > 1 and (blind := sorted({each.record.label for each in runs if not each.record.learns_shape})):
            tied(
                st.radio,
                f"Outline the clusters of {listed(blind)} by",
                "fcm_shape",
                format_func={
                    "circles": "the circles that the distance uses",
                    "covariances": "their fuzzy covariances",
                }.__getitem__,
                help="These clusters have covariances, but the method's distance ignores them.",
            )
        if with_arithmetic:
            tied(
                st.number_input,
                "Show the arithmetic of row",
                "row",
                on_change=partial(_choose_row, dataset),
                help="Or click a point. 0 shows none.",
            )


def plane_and_color_controls(dataset: Dataset) -> None:
    if len(dataset.features) > 2:
        _axes_controls(dataset)
    if dataset.labels is not None:
        tied(
            st.segmented_control,
            "Colour the points by",
            "color",
            format_func=COLORS.__getitem__,
            required=True,
            help="A point's symbol shows its cluster either way.",
        )


def _choose_row(dataset: Dataset, row: int) -> None:
    if row and row - 1 not in dataset.rows:
        raise ValidationError(f"Row {row:,} is not among the points that are clustered.")
    visitor().change(row=row)


def _axes_controls(dataset: Dataset) -> None:
    tied(
        st.segmented_control,
        "Plane",
        "plane",
        format_func=PLANES.__getitem__,
        required=True,
        help="The fit always uses all features; this chooses only what you see. Best split is the plane that "
        "parts the fitted clusters most, which flatters the fit. PCA takes no notice of the fit.",
    )
    if visitor().experiment["plane"] != "features":
        return
    for name, other, label in (("x", "y", "Across"), ("y", "x", "Up")):
        tied(
            st.selectbox,
            label,
            name,
            options=range(len(dataset.features)),
            on_change=partial(_choose_axis, name, other),
            format_func=dataset.features.__getitem__,
            help=f"The feature on the {name} axis.",
        )


def _choose_axis(name: str, other: str, chosen: int) -> None:
    """Choosing the feature that is on the other axis swaps the two."""
    now = visitor().experiment
    visitor().change(**{name: chosen, other: now[name] if now[other] == chosen else now[other]})

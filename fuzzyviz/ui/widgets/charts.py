"""Plotly figures that stand still, outside the player."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from plotly.io.json import to_json_plotly
from streamlit.delta_generator import DeltaGenerator

from fuzzyviz.figures.style import CONFIG
from fuzzyviz.ui.errors import guarded
from fuzzyviz.ui.widgets.scripts import run_script


def chart(
    figure: dict[str, Any],
    name: str,
    height: int,
    about: str,
    on_click: Callable[[dict[str, Any]], None] | None = None,
) -> None:
    """`about` is read out in the figure's place. `on_click` is given the clicked `x` and `customdata`."""
    # `st.plotly_chart` would have the browser load a second copy of Plotly, which takes it a second.
    data = {
        "figure": to_json_plotly(figure),
        "config": CONFIG | {"displayModeBar": False, "showTips": False},
        "height": height,
        "about": about,
        "isClickable": on_click is not None,
    }
    run_script("fuzzyviz_chart", "chart.js", f"chart_{name}", data, {"click": on_click})


def card(
    figure: dict[str, Any],
    name: str,
    label: str,
    on_click: Callable[[], None],
    caption: str,
    is_playing: bool,
) -> None:
    """A thumbnail that is one large button."""
    with st.container(border=True, key=f"card_{'playing_' * is_playing}{name}", gap=None, height="stretch"):
        chart(figure, f"thumbnail_{name}", 105, "The points, coloured by cluster")
        st.button(
            label,
            key=f"open_{name}",
            type="tertiary",
            on_click=guarded(on_click),
            help="Show this fit in the player.",
        )
        if caption:
            st.caption(caption)


def grid(count: int, per_row: int) -> list[DeltaGenerator]:
    return [column for _ in range(0, count, per_row) for column in st.columns(per_row, gap="xsmall")][:count]

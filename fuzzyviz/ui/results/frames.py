"""Tables that can be sorted. Their cells and headings are shown as text, never as Markdown."""

from collections.abc import Collection
from typing import Any

import pandas as pd
import streamlit as st

ROW_HEIGHT, HEADER_HEIGHT, ROWS_IN_VIEW = 30, 38, 10
MOST_ROWS = 2_000
SHARES = ("Membership", "Its membership", "Stability", "Mean overlap", "Worst overlap")


def show_frame(
    frame: pd.DataFrame,
    about: str,
    bars: Collection[str] = (),
    rows_in_view: int = ROWS_IN_VIEW,
    **options: Any,
) -> None:
    columns = {name: st.column_config.NumberColumn(format="%.2f") for name in SHARES}
    columns["Typicality"] = st.column_config.NumberColumn(format="%.3f")
    columns |= {
        name: st.column_config.ProgressColumn(format="%.2f", min_value=0, max_value=1) for name in bars
    }
    st.dataframe(
        frame,
        # Half a row shows that there are more.
        height=HEADER_HEIGHT + int(ROW_HEIGHT * min(max(len(frame), 1), rows_in_view + 0.5)),
        row_height=ROW_HEIGHT,
        hide_index=True,
        column_config={
            name: config for name, config in columns.items() if frame.dtypes.get(name) == "float64"
        },
        placeholder="",
        alt=about,
        **options,
    )

"""The findings in words: the headline over every section, and the clusters' portraits or their key."""

from html import escape

import streamlit as st

from fuzzyviz.figures import style
from fuzzyviz.studies.results import sentences
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.ui.text import plain

# Any more would push the plots off the screen, and so go into a fold.
MOST_IN_VIEW = 5


def headline(found: Findings) -> None:
    with st.container(gap="xsmall"):
        if doubt := sentences.doubt(found):
            st.warning(f"**{plain(doubt)}**", icon=":material/warning:")
        st.html(f'<div class="findings"><p class="headline">{escape(sentences.headline(found))}</p></div>')
        for warning in found.diagnoses:
            st.warning(plain(warning), icon=":material/warning:")


def portraits(found: Findings) -> None:
    items = [
        f"<li>{marked_name(found, i)}{''.join(map(_clause, each.clauses))}.</li>"
        for i, each in enumerate(sentences.portraits(found))
    ]
    listing = f"<ul>{''.join(items)}</ul>"
    if len(items) > MOST_IN_VIEW:
        shown, folded = items[: MOST_IN_VIEW - 2], items[MOST_IN_VIEW - 2 :]
        listing = (
            f"<ul>{''.join(shown)}</ul><details><summary>The other {len(folded)} clusters</summary>"
            f"<ul>{''.join(folded)}</ul></details>"
        )
    st.html(f'<div class="findings">{listing}<p>{escape(" ".join(sentences.caveats(found)))}</p></div>')


def color_key(found: Findings) -> None:
    """For a plot that has no portraits beside it."""
    items = "".join(f"<li>{marked_name(found, i)}</li>" for i in range(found.c))
    st.html(f'<div class="findings"><ul class="key">{items}</ul></div>')


def marked_name(found: Findings, cluster: int) -> str:
    mark = f'<span style="color:{style.color(cluster)}">{style.glyph(cluster)}</span>'
    return f"{mark}<b>{escape(found.cluster_names[cluster])}</b>"


def _clause(clause: sentences.Clause) -> str:
    return escape(clause.words) + f" <small>({escape(clause.typeset_numbers)})</small>" * bool(clause.numbers)

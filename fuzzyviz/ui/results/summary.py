"""The sentences at the top of the page."""

from html import escape

import streamlit as st

from fuzzyviz.figures import style
from fuzzyviz.studies.results import sentences
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.ui.text import plain

# Any more would push the plots off the screen, and so go into a fold.
MOST_IN_VIEW = 5


def summary(found: Findings) -> None:
    items = [
        f'<li><span style="color:{style.color(i)}">{style.glyph(i)}</span>'
        f"<b>{escape(each.name)}</b>{''.join(map(_clause, each.clauses))}.</li>"
        for i, each in enumerate(sentences.portraits(found))
    ]
    listing = f"<ul>{''.join(items)}</ul>"
    if len(items) > MOST_IN_VIEW:
        shown, folded = items[: MOST_IN_VIEW - 2], items[MOST_IN_VIEW - 2 :]
        listing = (
            f"<ul>{''.join(shown)}</ul><details><summary>The other {len(folded)} clusters</summary>"
            f"<ul>{''.join(folded)}</ul></details>"
        )
    headline, caveats = escape(sentences.headline(found)), escape(" ".join(sentences.caveats(found)))
    with st.container(gap="xsmall"):
        if doubt := sentences.doubt(found):
            st.warning(f"**{plain(doubt)}**", icon=":material/warning:")
        st.html(f'<div class="findings"><p class="headline">{headline}</p></div>')
    with st.container(gap="xsmall", key="portraits"):
        st.html(f'<div class="findings">{listing}<p>{caveats}</p></div>')
        for warning in found.diagnoses:
            st.warning(plain(warning), icon=":material/warning:")


def _clause(clause: sentences.Clause) -> str:
    return escape(clause.words) + f" <small>({escape(clause.numbers)})</small>" * bool(clause.numbers)

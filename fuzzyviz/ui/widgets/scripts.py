"""The scripts in `player/assets/`, as Streamlit components."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from fuzzyviz.player.files import files_version
from fuzzyviz.ui.errors import guarded

# Relative to the page, so that it holds under any sub-path.
LOADER = """
const {{ update }} = await import(new URL("player/{version}/{script}", document.baseURI));
export default update;
"""

Handler = Callable[[Any], None] | None


def run_script(name: str, script: str, key: str, data: object, handlers: Mapping[str, Handler]) -> None:
    """Hand data to a script, with a handler for each thing that it reports."""

    def answer(event: str) -> Callable[[], None]:
        def callback() -> None:
            if (handler := handlers[event]) and (report := st.session_state[key].get(event)):
                handler(report)

        return guarded(callback)

    loader = LOADER.format(version=files_version(), script=script)
    component = st.components.v2.component(name, js=loader, isolate_styles=False)
    callbacks = {f"on_{event}_change": answer(event) for event in handlers}
    component(key=key, data=data, **callbacks)  # type: ignore[arg-type]

"""Widgets that show a field of the experiment, and never hold a value of their own.

Streamlit cannot set a widget that is out of sight, as in a closed pop-over, and the widget then sends its old
value back. So a widget is never set: when its field or its options change from elsewhere, a new one takes its
place.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any

import streamlit as st

from fuzzyviz.ui.errors import guarded
from fuzzyviz.ui.state.fields import FIELDS
from fuzzyviz.ui.state.visitor import visitor

_serial_numbers = count()


@dataclass
class _OnScreen:
    key: str
    offers: object
    value: Any


def tied(
    widget: Callable[..., Any],
    label: str,
    field: str,
    *,
    options: Iterable[Any] | None = None,
    shown: Any = None,
    on_change: Callable[[Any], None] | None = None,
    is_twin: bool = False,
    **arguments: Any,
) -> None:
    """Draw a widget for a field. `shown` is the value in force, where that is not the field's own.

    A field may have a second widget on the page, its twin.
    """
    kind, value = FIELDS[field], visitor().experiment[field]
    value = value if shown is None else shown
    if widget.__name__ in ("slider", "number_input"):
        arguments = {"min_value": kind.low, "max_value": kind.high, "value": value} | arguments
        offers: object = arguments["max_value"]
    elif widget.__name__ == "toggle":
        arguments, offers = arguments | {"value": value}, None
    else:
        choices = list(kind.options if options is None else options)
        offers = list(map(arguments.get("format_func", str), choices))
        arguments |= {"options": choices} | _selection(widget.__name__, choices, value)

    all_on_screen = st.session_state.setdefault("tied widgets", {})
    on_screen = all_on_screen.get(slot := "twin-" * is_twin + field)
    if on_screen is None or (on_screen.offers, on_screen.value) != (offers, value):
        on_screen = all_on_screen[slot] = _OnScreen(f"{slot}--{next(_serial_numbers)}", offers, value)

    def report() -> None:
        if (chosen := st.session_state[on_screen.key]) != on_screen.value:
            on_screen.value = chosen
            if on_change:
                on_change(chosen)
            else:
                visitor().change(**{field: chosen})

    widget(label, key=on_screen.key, on_change=guarded(report), **arguments)


def change(**changes: Any) -> Callable[[], None]:
    """The callback of a button that sets fields."""
    return guarded(visitor().change, **changes)


def _selection(widget: str, choices: list[Any], value: Any) -> dict[str, Any]:
    """Streamlit's widgets name the option that they open on in three ways."""
    if widget in ("selectbox", "radio"):
        return {"index": choices.index(value)}
    return {"default" if widget == "segmented_control" else "value": value}

"""One step of a show, small enough to send many times a second while a hand moves."""

from dataclasses import replace
from typing import Any

from fuzzyviz.figures.animation import Animation, Track
from fuzzyviz.player.messages import Show

# A moving picture has no tooltips.
FOR_TOOLTIPS = ("customdata", "hovertext")
GHOST_LAYERS = ("Ellipses", "Trails", "Centres")


def still(show: Show, step: int) -> Show:
    """The show with every figure held at this step."""
    held = show.copy()
    held["panels"] = [panel | {"plot": _held(panel["plot"], step)} for panel in show["panels"]]
    held["side"] = [_held(figure, step) for figure in show["side"]]
    return held


def ghost(plot: Animation, step: int) -> Animation:
    """The clusters of a plot at this step, dashed, to lie over another picture."""
    unlisted: dict[str, Any] = {"name": "Ghost", "hovertemplate": "", "hoverinfo": "skip"}
    traces = [trace | unlisted for trace in plot.data if trace.get("name") in GHOST_LAYERS]
    dashed = [each | {"line": each["line"] | {"dash": "dash"}} if "line" in each else each for each in traces]
    return _held(Animation({}, dashed), step)


def _held(figure: Animation, step: int) -> Animation:
    def hold(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: hold(each) for name, each in value.items() if name not in FOR_TOOLTIPS}
        # A run that has ended holds its last step.
        return value.at(min(step, len(value.spans) - 1)) if isinstance(value, Track) else value

    return replace(figure, data=[hold(trace) for trace in figure.data])

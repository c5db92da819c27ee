"""A few measures at every value of one control, with a mark on the run that is shown."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from fuzzyviz.course.lesson import Chart, Lesson
from fuzzyviz.course.measures import label_of, moment_of, reading
from fuzzyviz.course.settings import Values
from fuzzyviz.figures import style
from fuzzyviz.figures.animation import Animation
from fuzzyviz.figures.clusters import line
from fuzzyviz.figures.points import rings
from fuzzyviz.studies.run import Run

# The share of the height that each curve after the first leaves for its heading.
HEADING_ROOM = 0.11


def chart_figure(
    lesson: Lesson, chart: Chart, values: Values, result: Run, now: Sequence[float]
) -> Animation:
    """`now` has each measure of the run that is shown, which may lie between the control's values."""
    control, count = lesson.experiment.controls[chart.over], len(chart.measures)
    others = tuple(
        (name, values[name]) for name in (*lesson.experiment.controls, "row") if name != chart.over
    )
    x = np.array(control.values, dtype=float)
    room = 0.05 * np.ptp(x)
    bottom = f"y{count}" if count > 1 else "y"
    layout = style.layout(
        margin={"l": 52, "r": 10, "t": 24, "b": 38},
        xaxis=style.small_axis(
            style.literal(control.label), range=[x[0] - room, x[-1] + room], anchor=bottom, nticks=9
        ),
        annotations=[],
    )
    data: list[dict[str, Any]] = []
    for place, (name, y) in enumerate(zip(chart.measures, _curves(lesson, others), strict=True)):
        number, top = str(place + 1) if place else "", 1 - place * (1 + HEADING_ROOM) / count
        domain = [max(top - (1 + HEADING_ROOM) / count + HEADING_ROOM, 0), top]
        # From 0, or a curve that hardly changes would look steep.
        ticks = style.distinct_ticks(y if (y < 0).any() else np.append(y, 0))
        layout[f"yaxis{number}"] = style.small_axis(domain=domain, showgrid=True, nticks=5, **ticks)
        layout["annotations"].append(style.heading(f"<b>{label_of(name, result)}</b>", top))
        dotted = {"mode": "lines+markers", "marker": {"size": 6, "color": style.ACCENT}, "hoverinfo": "x+y"}
        data += [
            line(None, style.ACCENT, 2) | dotted | {"x": x, "y": y, "yaxis": f"y{number}"},
            rings(np.array([[values[chart.over], now[place]]]), 13, 2.5) | {"yaxis": f"y{number}"},
        ]
    return Animation(layout, data)


@lru_cache(maxsize=512)
def _curves(lesson: Lesson, others: tuple[tuple[str, Any], ...]) -> Any:
    """Shaped (measures, values)."""
    experiment, chart = lesson.experiment, lesson.chart
    assert chart is not None
    stops = [{**dict(others), chart.over: value} for value in experiment.controls[chart.over].values]
    moments = (moment_of(experiment, stop) for stop in stops)
    return np.array([[reading(name, now) for name in chart.measures] for now in moments]).T

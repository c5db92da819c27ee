"""Every outcome of a study of starts, in one figure."""

from typing import Any

import numpy as np

from fuzzyviz.figures import style
from fuzzyviz.figures.points import rings
from fuzzyviz.studies.settings import Settings
from fuzzyviz.studies.starts import Outcome, StartStudy

# In one line: on a phone, Plotly's own legend would stack and cover the dots.
KEY = "  ".join(
    f'<span style="color:{color}">{glyph}</span> {name}'
    for color, glyph, name in (
        (style.color(0), "●", "Success"),
        (style.color(5), "✖", "Failure"),
        (style.MARK, "○", "Replayed"),
    )
)


def outcomes_figure(study: StartStudy, replayed: Settings | None = None) -> dict[str, Any]:
    """A row for each start and a dot for each seed. A dot's `customdata` is its place in `study.outcomes`."""
    method, bar = study.outcomes[0].settings.record, study.ari_to_succeed
    measure = "ARI, where 1 is perfect" if bar is not None else method.objective.name
    successes, rates = set(study.successes()), study.success_rates()
    # Seeds are fanned out within their row, or equal outcomes would hide each other.
    fan = np.repeat(np.linspace(-0.36, 0.36, len(study.outcomes) // len(rates)), len(rates))
    heights = fan + [study.starts.index(each.settings.init) for each in study.outcomes]
    places = np.column_stack([[plotted_value(each) for each in study.outcomes], heights])

    def dots(name: str, succeeded: bool, **marker: Any) -> dict[str, Any]:
        chosen = [(i, each) for i, each in enumerate(study.outcomes) if (each in successes) == succeeded]
        return {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": [places[i, 0] for i, _ in chosen],
            "y": [places[i, 1] for i, _ in chosen],
            "customdata": [i for i, _ in chosen],
            "text": [each.settings.seed for _, each in chosen],
            "marker": {"size": 8, "opacity": 0.75, **marker},
            "hovertemplate": "Seed %{text}: %{x:.4~g}<br>Click to replay<extra></extra>",
        }

    rows = range(len(rates))
    layout = style.layout(
        xaxis=style.axis(
            measure, fixedrange=True, showgrid=True, **({} if bar is None else _ari_range(study))
        ),
        yaxis=style.axis(
            tickvals=list(rows),
            ticktext=[f"{start} <b>{rate:.0%}</b> " for start, rate in rates.items()],
            tickfont={"size": 15},
            ticks="",
            range=[len(rates) - 0.5, -0.5],
            fixedrange=True,
        ),
        shapes=[style.band(style.NEUTRAL, xref="paper", y0=row - 0.5, y1=row + 0.5) for row in rows[::2]],
        margin={"l": 124, "r": 8, "t": 28, "b": 44},
        annotations=[style.heading(KEY, 1) | {"x": 1, "xanchor": "right", "yshift": 4}],
    )
    data = [
        dots("Success", True, color=style.color(0)),
        dots("Failure", False, color=style.color(5), symbol="x"),
        rings(places[[each.settings == replayed for each in study.outcomes]], 16, 2) | {"cliponaxis": False},
    ]
    return {"data": data, "layout": layout}


def plotted_value(outcome: Outcome) -> float:
    if outcome.ari is not None:
        return outcome.ari
    return outcome.settings.record.objective.score(outcome.score)


def _ari_range(study: StartStudy) -> dict[str, Any]:
    return {"range": [min(0, *map(plotted_value, study.outcomes)) - 0.03, 1.03]}

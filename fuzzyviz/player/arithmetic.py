"""One point's sums at every step: each distance, then each membership."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import logsumexp

from fuzzyviz.clustering import Clusters, Step
from fuzzyviz.figures import style
from fuzzyviz.player.captions import typeset
from fuzzyviz.player.messages import Arithmetic, ArithmeticStep, ArithmeticTable
from fuzzyviz.player.working import from_log, position, working
from fuzzyviz.studies.run import Replay

RANDOM_NOTE = "These shares are random: no distance has been measured yet."
WEIGHTS_NOTE = "These weights have just moved the centres. The distances are from before the move."


def arithmetic(replay: Replay, point: int) -> Arithmetic:
    """A table for each set of memberships: a row per cluster, then the totals."""
    steps, chosen = replay.trace.steps, np.array([point])
    tables: list[ArithmeticTable] = []
    shown: list[ArithmeticStep] = []
    for index, step in enumerate(steps):
        if step.kind == "clusters":
            note = WEIGHTS_NOTE
        else:
            # Weights belong to the clusters that they move: after a warm-up, another method's.
            moved = steps[min(index + 1, len(steps) - 1)].clusters
            assert moved is not None
            shares = replay.memberships(index, chosen)[0]
            tables.append(_table(replay, step, moved, chosen, shares))
            note = step.memberships_from.arithmetic.note if step.memberships_from else RANDOM_NOTE
        if (measured := step.memberships_from) and measured.noise:
            note += f" Here u₀ = {measured.noise_memberships(replay.dataset.X[chosen])[0]:.3f}."
        shown.append({"table": len(tables) - 1, "note": note, "weighs": step.kind == "clusters"})
    return {
        "title": f"Row {replay.dataset.rows[point] + 1:,}",
        "position": position(replay.dataset, point),
        "clusters": [{"name": f"{style.glyph(i)} {i + 1}", "color": style.color(i)} for i in range(replay.c)],
        "tables": tables,
        "steps": shown,
    }


def _table(replay: Replay, step: Step, moved: Clusters, chosen: Any, shares: Any) -> ArithmeticTable:
    measured = step.memberships_from
    sums = (measured or moved).record.arithmetic
    distances, between, total = ["–"] * replay.c, ["–"] * replay.c, "–"
    if measured is not None:
        log_distances = measured.log_distances(replay.dataset.X[chosen])[0]
        log_between = sums.log_between(log_distances, measured)
        distances, between = (
            list(map(from_log, each[replay.order])) for each in (log_distances, log_between)
        )
        total = from_log(logsumexp(log_between)) if sums.has_total else ""
    # Any noise cluster among those that measured has taken its part before the point is weighed.
    noise = measured.noise if measured else None
    kept = 1 - measured.noise_memberships(replay.dataset.X[chosen])[0] if measured and noise else 1.0
    headings = (*sums.headings[:-1], replace(moved, noise=noise).arithmetic.weight)
    rows = [
        [*cells, f"{u:.3f}", f"{(u * kept) ** moved.m:.3f}"]
        for *cells, u in zip(distances, between, shares, strict=True)
    ]
    return {
        "columns": [f"{words}<br>{typeset(formula)}" for words, formula in headings],
        "rows": [*rows, ["", total, f"{shares.sum():.3f}", ""]],
        "working": working(step, replay.dataset.X[chosen[0]], replay.order),
    }

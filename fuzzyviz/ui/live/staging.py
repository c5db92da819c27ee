"""A page's side of it: put runs on the stage, in the colours and the frame that the visitor last saw."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from fuzzyviz.figures.view import View
from fuzzyviz.player.messages import Show
from fuzzyviz.player.show import framing_of
from fuzzyviz.studies.numbering import AnyFit, renumbered
from fuzzyviz.studies.run import Run
from fuzzyviz.ui.live.stage import Draw, Plan, Stage
from fuzzyviz.ui.state.chosen_data import ChosenData
from fuzzyviz.ui.state.experiment import EDITS
from fuzzyviz.ui.state.visitor import visitor


def in_their_colors(runs: Sequence[AnyFit], field: str) -> list[AnyFit]:
    """Runs numbered as `field` says. After a drag, the field is first set so that no colour changes."""
    me = visitor()
    if me.keeps_colors and me.stage and me.stage.plan.numbers == field:
        me.keeps_colors = False
        numbers = me.stage.numbering.continued_by(runs)
        if me.correct(**{field: None if list(numbers) == sorted(numbers) else numbers}):
            st.rerun()  # The address was written before the fit was known.
    return renumbered(runs, me.experiment[field])


def staged(plan: Plan, data: ChosenData, runs: Sequence[Run], view: View, draw: Draw) -> Show:
    """The show that `draw` makes. The player that displays it next will follow the hand."""
    me, values = visitor(), plan.values(visitor().experiment)
    before, held = me.stage, view
    # Were the frame drawn anew each time, the picture would jump as the hand lets go.
    is_same_scene = (
        before is not None
        and before.shows_features
        and (before.plan, _axes(before.view), len(before.runs)) == (plan, _axes(view), len(runs))
        and before.unedited.fingerprint == data.as_given.fingerprint
    )
    if before and is_same_scene and any(values[name] for name in EDITS):
        held = replace(view, framing=before.framing.holding(before.plane.to_axes(data.dataset.filled)))
    elif before and is_same_scene and before.framing.can_stand_in_for(fresh := framing_of(runs, view)):
        held = replace(view, framing=replace(before.framing, early=fresh.early))
    show = draw(runs, held)
    if before and is_same_scene and any(each[name] for each in (values, before.values) for name in EDITS):
        show["scene"] = before.scene
    me.stage = Stage(plan, dict(me.experiment), data.as_given, runs, held, draw, show["run"], show["scene"])
    return show


def _axes(view: View) -> object:
    return view.axes, view.equal_scales

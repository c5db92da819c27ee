"""What each half-step is called, and the formula that it applies."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter, itemgetter
from zlib import crc32

from fuzzyviz.clustering import Step, Trace
from fuzzyviz.phrases import counted
from fuzzyviz.player.messages import Caption, Phase, Rule


@lru_cache(maxsize=256)
def typeset(formula: str) -> str:
    """`x_{k}` and `u^{m}` as HTML. One line of plain type reads well from afar, and works offline."""
    formula = re.sub(r"(?<![A-Za-z])([A-Za-z])(?![A-Za-z])", r"⟨\1⟩", formula)
    formula = re.sub(r"_\{(.*?)\}", r"<sub>\1</sub>", formula)
    formula = re.sub(r"\^\{(.*?)\}", r"<sup>\1</sup>", formula)
    formula = formula.replace("½ ", "½\N{NO-BREAK SPACE}")  # A line breaks before exp(…), not inside it.
    return formula.replace("⟨", "<i>").replace("⟩", "</i>")


def caption(trace: Trace, index: int) -> Caption:
    step = trace.steps[index]
    phase = f"{step.record.label} warm-up" if step.warm_up else "Iteration"
    title = f"{phase} {step.iteration}: update the {step.kind}" if index else f"Start: {trace.start}"
    title += f" ({counted(step.skipped, 'iteration')} left out, to save memory)" * bool(step.skipped)
    return {"title": title, "rule": _name(step.caption)}


def captions(trace: Trace, only_step: int | None = None) -> list[Caption]:
    """One for each step. Those of steps that will not be looked at are blank."""
    wanted = _looked_at(trace, only_step)
    return [caption(trace, index) if index in wanted else {"title": ""} for index in range(len(trace.steps))]


def _looked_at(trace: Trace, only_step: int | None) -> Sequence[int]:
    return range(len(trace.steps)) if only_step is None else [min(only_step, len(trace.steps) - 1)]


def rules(traces: Iterable[Trace], only_step: int | None = None) -> dict[str, Rule]:
    """The formulas and words that these traces' captions name. Hundreds of steps share a handful."""
    used = dict.fromkeys(trace.steps[i].caption for trace in traces for i in _looked_at(trace, only_step))
    return {
        _name(each): {"formulas": list(map(typeset, each.formulas)), "words": each.words} for each in used
    }


@lru_cache(maxsize=256)
def _name(formulas_and_words: tuple[object, ...]) -> str:
    return f"{crc32(repr(formulas_and_words).encode()):x}"


def ending(trace: Trace) -> str:
    iterations = counted(trace.n_iter, "iteration")
    return f"Converged after {iterations}" if trace.converged else f"Stopped at the cap of {iterations}"


def phases(trace: Trace) -> list[Phase]:
    """The timeline's labelled parts, each with its length in half-steps."""
    parts = groupby(trace.steps[1:], attrgetter("method", "warm_up"))
    found = [_phase(list(steps)) for _, steps in parts]
    if searched := re.search(r"the best of \d+ starts", trace.start):
        max(found, key=itemgetter("length"))["words"].append(f"· from {searched[0]}")
    return found


def _phase(steps: list[Step]) -> Phase:
    last = steps[-1]
    words = [last.record.label, *["warm-up"] * last.warm_up, f"· {counted(last.iteration, 'iteration')}"]
    return {"words": words, "warmUp": last.warm_up, "length": len(steps)}

"""A lesson's claims: the words that it says, and the checks that make them true."""

import re

from fuzzyviz.course.files.cues import read_setting, read_step
from fuzzyviz.course.files.header import Entry, unknown
from fuzzyviz.course.lesson import Check, Claim, Cue, Experiment
from fuzzyviz.course.measures import MEASURES
from fuzzyviz.course.settings import SETTINGS, written
from fuzzyviz.phrases import quoted

EVERY = "every"
CHECKS = [
    re.compile(rf"(?P<measure>\w+) ?{pattern}")
    for pattern in (
        r"(?P<relation>[=<>]) ?(?P<number>-?\d+(\.\d+)?)",
        r" (?P<relation>lowest|highest) at (?P<over>\w+) ?= ?(?P<number>\S+)",
        r" (?P<relation>falls|rises) with (?P<over>\w+)",
    )
]


def read_claim(entry: Entry, experiment: Experiment, text: str) -> Claim:
    """`text` is what the lesson tells its reader. A claim must quote it, so the two cannot drift apart."""
    keys = entry.keys(("says", "with", "check"), required=("says", "check"))
    says = keys["says"].text()
    if _bare(says) not in _bare(text):
        keys["says"].refuse(f"The lesson does not say {quoted(says)}. A claim must quote its words.")
    checks = tuple(_check(each, experiment, says) for each in keys["check"].items())
    if not checks:
        keys["check"].refuse("A claim needs at least one check.")

    changes, every, step = {}, [], None
    known = [name for name in (*SETTINGS, "step") if name != "scale"]
    for name, each in keys["with"].keys(known).items() if "with" in keys else ():
        with each.blamed():
            if name == "step":
                step = read_step(each.text())
            elif each.text() == EVERY:
                every.append(_control(name, each, experiment))
            elif name == "dataset":
                changes[name] = each.one_of(experiment.sources, "data of this lesson")
            else:
                changes[name] = read_setting(name, each.text())
    return Claim(entry.line, says, Cue(changes, step), tuple(every), checks)


def _check(entry: Entry, experiment: Experiment, says: str) -> Check:
    found = next(filter(None, (pattern.fullmatch(entry.text()) for pattern in CHECKS)), None)
    if found is None:
        entry.refuse(
            f"{quoted(entry.text())} is no check. Write it like `ari > 0.9`, `strongest = 0.54`, "
            "`xb lowest at c = 4` or `objective falls with c`."
        )
    parts = found.groupdict()
    if parts["measure"] not in MEASURES:
        entry.refuse(unknown(parts["measure"], MEASURES, "measure"))
    if parts["relation"] == "=" and "." in parts["number"] and parts["number"] not in _bare(says):
        entry.refuse(f"The check is of {parts['number']}, but the claim's words do not have that number.")
    if "over" in parts:
        _control(parts["over"], entry, experiment)
        with entry.blamed():
            parts |= (
                {"number": written(read_setting(parts["over"], parts["number"]))} if "number" in parts else {}
            )
    return Check(**parts)


def _control(name: str, entry: Entry, experiment: Experiment) -> str:
    if name not in experiment.controls:
        entry.refuse(unknown(name, experiment.controls, "control of this lesson"))
    return name


def _bare(markdown: str) -> str:
    """The words alone, without line breaks, emphasis or the addresses of links."""
    words = re.sub(r"\]\([^)]*\)|[\[\]*$]", "", markdown).replace("−", "-")
    return " ".join(words.lower().split())

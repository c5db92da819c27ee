"""One Markdown file: a header between two lines of dashes, the text, and the answer under its heading."""

import re
from math import prod
from pathlib import Path
from typing import Any

from fuzzyviz.course.files.claims import read_claim
from fuzzyviz.course.files.cues import check_row, read_cue, read_setting, read_step
from fuzzyviz.course.files.header import Entry
from fuzzyviz.course.files.prose import Prose, name_of
from fuzzyviz.course.lesson import Chart, Control, Cue, Experiment, Lesson, Mistake, Question, Step
from fuzzyviz.course.measures import MEASURES
from fuzzyviz.course.settings import KNOBS, SETTINGS, written
from fuzzyviz.course.shows import PARTS, USUAL_PARTS
from fuzzyviz.course.sources import find_source
from fuzzyviz.data.limits import check_clusters
from fuzzyviz.phrases import quoted

KEYS = (
    "title",
    "summary",
    "experiment",
    "controls",
    "show",
    "readings",
    "chart",
    "caption",
    "question",
    "claims",
)
# When a part of the caption is shown. `article.css` has a rule for each but the first.
OCCASIONS = ("always", "with_centres", "with_warm_up", "after_guess")
MOST_BYTES = 200_000
# The site holds a run for every way to set a lesson's controls.
MOST_RUNS = 200
MOST_CHARTED = 3
LAYOUT = re.compile(r"---[ \t]*\n(?P<header>.*?)^---[ \t]*$\n?(?P<body>.*)", re.DOTALL | re.MULTILINE)
ANSWER = re.compile(r"^#+[ \t]*Answer[ \t]*$", re.MULTILINE | re.IGNORECASE)


def read_lesson(path: Path) -> Lesson:
    """Raises `Mistake`. The claims are read, but not yet checked."""
    text = _text(path)
    if not (parts := LAYOUT.match(text)):
        raise Mistake(path, 1, "A lesson begins with its header, between two lines of ---.")
    keys = Entry.of_header(path, parts["header"]).keys(KEYS, required=("title", "experiment", "question"))
    given = keys["experiment"].keys([*SETTINGS, "step"], required=["dataset"])
    step = given.pop("step", None)
    experiment = _experiment(given, keys.get("controls"))
    if not (answer := ANSWER.search(text, parts.start("body"))):
        raise Mistake(
            path, _line(text, len(text.rstrip())), "The answer is missing. Put it under `## Answer`."
        )

    prose = Prose(path, experiment)
    asked = keys["question"].keys(("ask", "guesses", "right", "evidence"), ("ask", "guesses", "right"))
    with (step or keys["experiment"]).blamed():
        opening_step = read_step(step.text()) if step else 0
    question, caption = _question(asked, prose, opening_step), _caption(keys.get("caption"))
    told = [parts["body"], *(each.text() for each in (asked["ask"], asked["right"], *caption.values()))]

    def listed(key: str) -> list[Entry]:
        return keys[key].items() if key in keys else []

    return Lesson(
        name=name_of(path),
        path=path,
        title=keys["title"].text(),
        summary=keys["summary"].text() if "summary" in keys else "",
        experiment=experiment,
        opening_step=opening_step,
        parts=_parts(keys) if "show" in keys else USUAL_PARTS,
        readings=tuple(each.one_of(MEASURES, "measure") for each in listed("readings")),
        chart=_chart(keys["chart"], experiment) if "chart" in keys else None,
        question=question,
        claims=tuple(read_claim(each, experiment, " ".join(told)) for each in listed("claims")),
        caption={when: prose.line(each.text(), each.line) for when, each in caption.items()},
        introduction=prose.paragraphs(
            text[parts.start("body") : answer.start()], _line(text, parts.start("body"))
        ),
        answer=prose.paragraphs(text[answer.end() :], _line(text, answer.end())),
        cues=tuple(prose.cues),
        links=prose.links,
    )


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise Mistake(path, 1, f"A lesson may have at most {MOST_BYTES:,} bytes.")
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Mistake(
            path, line, "A letter here is not in UTF-8. Save the file with that encoding."
        ) from None
    except OSError as error:
        raise Mistake(path, 1, f"The file cannot be read: {error.strerror}.") from None
    return re.sub(r"\r\n?", "\n", text)


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _setting(name: str, entry: Entry) -> Any:
    with entry.blamed():
        return read_setting(name, entry.text())


def _experiment(entries: dict[str, Entry], offered: Entry | None) -> Experiment:
    given = {name: _setting(name, entry) for name, entry in entries.items()}
    controls, places, datasets = {}, {}, [entries["dataset"]]
    for name, entry in offered.keys(KNOBS).items() if offered else ():
        keys = entry.keys(("values", "label"), required=["values"]) if entry.has_keys else {"values": entry}
        values = list(dict.fromkeys(_setting(name, each) for each in keys["values"].items()))
        if len(values) < 2:
            entry.refuse(f"The control {name} needs a list of at least two values, such as [1, 2].")
        label = keys["label"].text() if "label" in keys else KNOBS[name].label
        controls[name] = Control(label, tuple(sorted(values, key=float) if KNOBS[name].step else values))
        datasets += keys["values"].items() if name == "dataset" else []
        places[name] = entry
    if offered and (runs := prod(len(each.values) for each in controls.values())) > MOST_RUNS:
        offered.refuse(f"The controls can be set in {runs:,} ways, and the limit is {MOST_RUNS}.")

    sources = {}
    for entry in datasets:
        with entry.blamed():
            if entry.text() not in sources:
                sources[entry.text()] = find_source(
                    entry.text(), entry.path.parent, given.get("scale", "auto")
                )
    experiment = Experiment(given, sources, controls)
    for changes in ({}, *experiment.combinations()):
        _check_values(experiment, changes, entries | (places if changes else {}))
    for name, control in controls.items():
        for dataset in sources:
            if (value := experiment.values({"dataset": dataset})[name]) not in control.values:
                sentence = f"The experiment has {name} = {written(value)}, which this control does not offer."
                places[name].refuse(sentence if value is not None else f"The experiment must set {name} too.")
    return experiment


def _check_values(experiment: Experiment, changes: dict[str, object], entries: dict[str, Entry]) -> None:
    values = experiment.values(changes)
    rows, features = experiment.sources[values["dataset"]].whole.values.shape

    def entry(*names: str) -> Entry:
        return next(entries[name] for name in (*names, "dataset") if name in entries)

    with entry("c").blamed():
        check_clusters(values["c"], rows)
    with entry("row").blamed():
        check_row(experiment, changes)
    if (values["columns"] or 0) > features:
        entry("columns").refuse(f"The data has only {features} columns.")
    if values["x"] == values["y"] or max(values["x"], values["y"]) >= max(values["columns"] or features, 2):
        entry("y", "x").refuse("x and y must be two different columns of the data, counted from 0.")
    if values["m"] == 1 and values["method"] not in ("fcm", "kmeans", "em"):
        entry("m").refuse("Only FCM takes m = 1, where it is k-means.")


def _parts(keys: dict[str, Entry]) -> frozenset[str]:
    parts = frozenset(each.one_of(PARTS, "part of the figure") for each in keys["show"].items())
    if {"curves", "matrix"} <= parts and "chart" in keys:
        keys["show"].refuse("There is room for only two of curves, matrix and a chart.")
    return parts


def _caption(entry: Entry | None) -> dict[str, Entry]:
    if entry is None:
        return {}
    return entry.keys(OCCASIONS) if entry.has_keys else {"always": entry}


def _chart(entry: Entry, experiment: Experiment) -> Chart:
    keys = entry.keys(("over", "of"), required=("over", "of"))
    sliders = [name for name in experiment.controls if KNOBS[name].step]
    measures = tuple(each.one_of(MEASURES, "measure") for each in keys["of"].items())
    if not 1 <= len(measures) <= MOST_CHARTED:
        keys["of"].refuse(f"A chart shows from 1 to {MOST_CHARTED} measures.")
    return Chart(keys["over"].one_of(sliders, "slider of this lesson"), measures)


def _question(keys: dict[str, Entry], prose: Prose, opening_step: Step) -> Question:
    guesses, evidence = keys["guesses"].items(), Cue()
    texts = [guess.text() for guess in guesses]
    if len(set(texts)) < max(len(texts), 2):
        keys["guesses"].refuse("A question needs a list of at least two guesses, all different.")
    if keys["right"].text() not in texts:
        keys["right"].refuse(
            f"{quoted(keys['right'].text())} is not among the guesses. Repeat its words exactly."
        )
    if entry := keys.get("evidence"):
        with entry.blamed():
            settings = {name: each.text() for name, each in entry.keys([*SETTINGS, "step"]).items()}
            evidence = read_cue(settings, prose.experiment)
    if evidence.changes.keys() == {"row"} and evidence.step is None and opening_step == "end":
        evidence = Cue(evidence.changes, "end")  # Another point of the same fit needs no replay.
    ask, *choices = (prose.line(each.text(), each.line) for each in (keys["ask"], *guesses))
    return Question(ask, tuple(choices), texts.index(keys["right"].text()), evidence)

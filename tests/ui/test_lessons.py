"""The Lessons page. tests/course holds the lessons' claims."""

import json
import zlib
from urllib.parse import parse_qsl, urlsplit

import pytest

from fuzzyviz.course.catalog import built_in
from fuzzyviz.course.outline import LECTURES
from fuzzyviz.ui.lessons.experiment import for_explore, values_in_force, wished_changes
from fuzzyviz.ui.live.frame import frame
from fuzzyviz.ui.state.fields import defaults

# What each number of the release's links meant.
RELEASED = {1: "Butterfly", 2: "Round blobs", 3: "Round blobs", 4: "Two strips", 5: "Unequal sizes"}
RELEASED |= {6: "Two strips", 7: "One outlier", 8: "Four in a row"}
METHODS = ["fcm", "fcm", "fcm", "fcm", "gk", "gg", "gg", "fcm"]


def sent(app):
    packed = zlib.decompress(app.get("bidi_component")[-1].proto.bytes)
    return json.loads(packed[8 : 8 + int.from_bytes(packed[:8], "little")])


def fit_of(app, slot="lesson"):
    return app.session_state["visitor"].results[slot][1]


@pytest.mark.parametrize("number", RELEASED)
def test_a_numbered_link_opens_its_lesson_whole_and_hands_it_to_explore(visit, number):
    app = visit("lessons", v=1, lesson=number, lesson_seed=77, lesson_m=1.37)
    shown, page, me = fit_of(app), sent(app), app.session_state["visitor"]
    assert (shown.dataset.name, shown.settings.method) == (RELEASED[number], METHODS[number - 1])
    assert (shown.settings.seed, shown.m, page["values"]["seed"], page["values"]["m"]) == (
        77,
        1.37,
        "77",
        "1.37",
    )
    assert not app.warning and page["tools"][0]["action"] == "explore"

    lesson = built_in().lessons[me.experiment["lesson"]]
    me.next_page = "", {**me.experiment, **for_explore(values_in_force(lesson, me.experiment))}
    address = json.loads(app.run().get("bidi_component")[0].proto.json)["goTo"]
    explored = fit_of(visit(**dict(parse_qsl(urlsplit(address).query))), "run")
    assert (explored.settings, explored.dataset.name) == (shown.settings, shown.dataset.name)


@pytest.mark.parametrize("name", list(LECTURES.values())[1])
@pytest.mark.parametrize("data", ["lesson", "mine"])
def test_the_second_lecture_opens(visit, name, data):
    page = sent(visit("lessons", lesson=name, lesson_data=data, preset="iris"))
    assert (page["article"]["name"], page["problem"]) == (name, "")
    assert page["show"]["panels"][0]["title"].endswith("Iris") == (data == "mine" and name != "image")


def test_what_cannot_be_shown_gets_a_sentence(visit):
    app = visit("lessons", lesson="gone", lesson_dataset="/etc/passwd")
    assert "no lesson" in app.warning[0].value and fit_of(app).dataset.name == "Butterfly"
    assert "no data of yours" in sent(visit("lessons", lesson_data="mine", source="upload"))["problem"]
    assert "at least 20 rows" in sent(visit("lessons", lesson_c=20))["problem"]


def test_a_phrase_undoes_what_the_reader_changed_and_a_control_does_not():
    lesson, now = built_in().lessons["shape"], defaults() | {"lesson_c": 5, "lesson_seed": 2}
    wish = {"method": "gk", "seed": "0"}
    assert wished_changes(lesson, now, wish, afresh=False) == {"lesson_method": "gk", "lesson_seed": None}
    assert now | wished_changes(lesson, now, wish, afresh=True) == defaults() | {"lesson_method": "gk"}


@pytest.mark.parametrize(("name", "field", "value"), [("dimensions", "columns", 33), ("k-means", "m", 1.4)])
def test_a_held_slider_shows_what_letting_go_does(visit, name, field, value):
    stage = visit("lessons", lesson=name).session_state["visitor"].stage
    held = frame(stage, {"sliders": {f"lesson_{field}": str(value)}, "step": None})["show"]
    settled = sent(visit("lessons", lesson=name, **{f"lesson_{field}": value}))["show"]
    assert held["run"] == settled["run"] != stage.run
    assert list(map(list, held["notes"]["readings"])) == settled["notes"]["readings"]
    assert held["side"][1].data[1]["x"].tolist() == [value]

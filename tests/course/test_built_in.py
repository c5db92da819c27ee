"""The built-in lessons, and the manual's lab sheets, held against the algorithms."""

import re
from urllib.parse import parse_qsl

import numpy as np
import pytest
from PIL.ImageColor import getrgb

from fuzzyviz.course.catalog import BUILT_IN, built_in
from fuzzyviz.course.checking import false_claims
from fuzzyviz.course.files.reading import KEYS, OCCASIONS
from fuzzyviz.course.measures import MEASURES, measure, run_of
from fuzzyviz.course.outline import LECTURES
from fuzzyviz.course.scenes import SCENES
from fuzzyviz.course.settings import SETTINGS
from fuzzyviz.course.shows import PARTS, lesson_show, lesson_view
from fuzzyviz.data.generators import Recipe, generate
from fuzzyviz.data.presets import load_preset
from fuzzyviz.figures import style
from fuzzyviz.studies.choice import recommend_c
from fuzzyviz.studies.run import run
from fuzzyviz.studies.settings import Settings
from fuzzyviz.studies.starts import study_starts
from fuzzyviz.ui.state.link import from_query

NAMES = [name for names in LECTURES.values() for name in names]


def of(name):
    return built_in().lessons[name].experiment


def textbook(preset, method, c=3, scale="auto", **settings):
    dataset = load_preset(preset, scale) if isinstance(preset, str) else preset
    return run(dataset, Settings(method, c, safeguards="off", **settings))


def aris(dataset, c=3):
    scores = (textbook(dataset, method, c).ari for method in ("fcm", "gk", "gg"))
    return "FCM {:z.2f}, GK {:z.2f}, GG {:z.2f}".format(*scores)


def missing(answers, page):
    return [answer for answer in answers if answer not in " ".join(page.split())]


@pytest.mark.parametrize("name", NAMES)
def test_every_claim_holds(name):
    lesson = built_in().lessons[name]
    assert list(map(str, false_claims(lesson))) == []
    assert len(lesson.claims) >= 3 and lesson.cues and lesson.links.keys() <= set(NAMES)


def test_every_file_is_in_a_lecture():
    assert sorted(path.stem for path in BUILT_IN.glob("*.md")) == sorted(NAMES)


@pytest.mark.parametrize(("m", "ratio"), [(2.0, 4), (1.5, 16), (1.25, 2**8)])
def test_shares_at_twice_the_distance(m, ratio):
    clusters = run_of(of("fuzzifier"), {"c": 2, "m": m}).final_clusters
    near, far = clusters.memberships([clusters.centers.T @ [2 / 3, 1 / 3]])[0]
    assert near / far == pytest.approx(ratio)


def test_what_the_image_lesson_says_of_colours():
    def segments(c):
        assigned = run_of(of("image"), {"c": c}).assigned.reshape(96, 128)
        places = {"sky": (5, 120), "cloud": (22, 22), "wall": (84, 98), "balloon": (26, 70), "roof": (77, 98)}
        places |= {"shade": (72, 60), "light": (92, 50)}
        return {frozenset(name for name, at in places.items() if assigned[at] == i) for i in range(c)}

    white, red, meadow = {"cloud", "wall"}, {"balloon", "roof"}, {"shade", "light"}
    assert segments(2) == set(map(frozenset, [{"sky"} | white, red | meadow]))
    assert segments(3) == set(map(frozenset, [{"sky"} | white, red, meadow]))
    assert segments(4) == set(map(frozenset, [{"sky"}, white, red, meadow]))
    assert segments(5) == set(map(frozenset, [{"sky"}, white, red, {"shade"}, {"light"}]))
    u = run_of(of("image")).final_memberships
    sky_and_white = u[[5 * 128 + 120, 22 * 128 + 22]].argmax(axis=1)
    assert np.mean(u[u.max(axis=1) < 0.8][:, sky_and_white].sum(axis=1) > 0.7) > 0.7


def last_picture(name):
    lesson = built_in().lessons[name]
    values, result = lesson.experiment.values(), run_of(lesson.experiment)
    view, picture = lesson_view(lesson, values, result.dataset), of(name).sources[values["dataset"]].picture
    plot = lesson_show(lesson, values, result, view, picture)["panels"][0]["plot"]
    return plot.layout, {trace.get("name"): trace for trace in plot.arrays_at(-1)}


def test_the_butterfly_is_centred_with_no_point_hidden_or_faint():
    layout, layers = last_picture("membership")
    assert sum(layout["xaxis"]["range"]) == pytest.approx(0, abs=1e-9)
    assert layers["Centres"]["marker"]["color"] == style.CLEAR
    marker = layers["Points"]["marker"]
    assert marker["symbol"][7] == style.STAR and tuple(marker["color"][7]) == getrgb(style.NEUTRAL)


def test_each_centre_of_the_image_has_its_own_colour():
    rings = last_picture("image")[1]["Centres"]["marker"]["line"]["color"]
    shown = [list(map(int, re.findall(r"\d+", ring)[:3])) for ring in rings]
    assert np.abs(shown - run_of(of("image")).cluster_parts[0]).max() <= 0.5


def test_the_manual_names_all_that_a_lesson_can_hold(teaching):
    assert [
        name
        for name in (*KEYS, *OCCASIONS, *SETTINGS, *PARTS, *MEASURES, *SCENES)
        if f"`{name}`" not in teaching
    ] == []
    links = [from_query(dict(parse_qsl(query))) for query in re.findall(r"`/\w*\?([^`]*)`", teaching)]
    assert [problem for link in links for problem in link.problems] == []
    assert {link.experiment["lesson"] for link in links} == set(NAMES)


def test_the_first_labs_answers(teaching):
    corner = [measure("membership", of("membership"), {"row": 3, "m": m}) for m in (2.0, 3.0)]
    parallel = [generate(Recipe(blobs=2, fan=0, elongation=each, separation=6)) for each in (1.0, 12.0)]
    wine = [textbook("wine", "fcm", scale=scale).ari for scale in ("auto", "none")]
    answers = [
        "{:.3f} at m = 2, and {:.3f} at m = 3".format(*corner),
        *map(aris, ("three-shapes", "iris")),
        *(aris(dataset, 2) for dataset in parallel),
        "{:.2f} standardised, and {:.2f} unscaled".format(*wine),
    ]
    assert missing(answers, teaching) == []


def test_no_start_is_safe():
    strips, row, shapes = (
        study_starts(load_preset(name), Settings("gg", c)).success_rates()
        for name, c in (("two-strips", 2), ("four-in-a-row", 4), ("three-shapes", 3))
    )
    assert strips["fcm"] == 0 and strips["random"] > 0.5 and row["fcm"] == 1 and row["random"] < 0.05
    assert strips["gk"] == row["gk"] == 1 and min(shapes, key=shapes.get) == "gk"


def test_gg_loses_to_fcm_on_small_round_groups_that_overlap():
    scenes = [generate(Recipe(points=45, elongation=1, separation=3.5, data_seed=seed)) for seed in range(20)]
    assert sum(run(scene, Settings("gg")).ari < run(scene, Settings("fcm")).ari for scene in scenes) >= 14


def test_the_second_labs_answers(teaching):
    iris = [textbook("iris", "kmeans"), *(textbook("iris", "fcm", m=m) for m in (1.05, 2))]
    shared = [np.mean(each.final_memberships.max(axis=1) < 0.795) for each in iris[1:]]
    bands = [textbook("triangle", method, init="gk") for method in ("gg", "em")]
    d2, u = (measure(name, of("typicality"), {"method": "pcm"}) for name in ("nearest", "membership"))
    eta = run_of(of("typicality"), {"method": "pcm"}).final_clusters.bandwidths[0]
    wide = {"columns": 40}
    wines = [textbook("wine", "fcm", m=m) for m in (2, 3, 4)]
    directions = wines[0].dataset.X / np.linalg.norm(wines[0].dataset.X, axis=1, keepdims=True)
    largest = np.linalg.eigvalsh(directions.T @ directions / len(directions))[-1]
    cloud = generate(Recipe(blobs=1))
    answers = [
        "{:.2f} for k-means, {:.2f} at m = 1.05 and {:.2f} at m = 2".format(*(each.ari for each in iris)),
        "from {:.0%} to {:.0%}".format(*shared),
        "{:.2f} under GG and {:.2f} under EM".format(
            *(sum(each.memberships()[31] ** each.m) for each in bands)
        ),
        f"d² = {d2:.1f} and u = {u:.3f}, η = d² u / (1 − u) = {eta:.1f}",
        f"m* is {measure('critical_m', of('dimensions'), wide):.2f}, so",
        f"In fact m* is {1 / (1 - 2 * largest):.2f}",
        aris("coin-flip"),
        f"membership is {textbook(cloud, 'fcm', 2).strongest:.2f}",
    ]
    assert missing(answers, teaching) == []
    apart, piled = (measure("spread", of("dimensions"), wide | {"m": m}) for m in (1.25, 1.5))
    assert apart > 3 and piled < 0.01 and recommend_c(cloud).best == 1
    assert ["piled up" in " ".join(each.diagnoses) for each in wines] == [False, False, True]
    assert re.search(r"clusters \d and \d have piled up", textbook("triangle", "pcm").diagnoses[0])

import zlib

import pytest

from fuzzyviz.clustering import METHODS
from fuzzyviz.data.presets import PRESETS
from fuzzyviz.studies.settings import Settings
from fuzzyviz.ui.state.fields import defaults, preset_fields

PAGES = ["explore", "compare", "starts", "clusters", "lessons"]
CONTROLS = [
    "slider",
    "select_slider",
    "selectbox",
    "radio",
    "number_input",
    "button_group",
    "button",
    "checkbox",
]


def text_of(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption]).replace("\\", "")


def control(app, field):
    (found,) = [
        each for kind in CONTROLS for each in app.get(kind) if (each.key or "").startswith(f"{field}--")
    ]
    return found


def run_of(app, slot="run"):
    return app.session_state["visitor"].results[slot][1]


def plays(app):
    components = (each.proto for each in app.get("bidi_component"))
    players = [each for each in components if "fuzzyviz_player" in each.component_name]
    return (
        len(players) == 1
        and b'"show":null' not in zlib.decompress(players[0].bytes)  # A lesson says what went wrong.
        and not app.exception
        and not app.error
    )


@pytest.mark.parametrize("page", [page for page in PAGES if page != "lessons"])  # It has controls of its own.
def test_every_control_has_a_label_and_help(visit, page):
    app = visit(page, seeds=5, preset="iris")
    controls = [each for kind in CONTROLS for each in app.get(kind)]
    assert plays(app) and len(controls) >= 4
    assert [each.label for each in controls if not (each.label and each.proto.help)] == []


@pytest.mark.parametrize("name", PRESETS)
def test_choosing_a_preset_fits_it_with_its_own_c(visit, name):
    app = visit(c=5, preset="wine" if name == "iris" else "iris")
    control(app, "preset").set_value(name).run()
    assert plays(app)
    assert (run_of(app).dataset.name, run_of(app).c) == (PRESETS[name].title, PRESETS[name].c)


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize(
    "query",
    [
        {
            "source": "blobs",
            "blobs": 1,
            "outliers": 5,
            "method": "gk",
            "init": "random",
            "heatmap": 2,
            "row": 3,
        },
        {"preset": "wine", "plane": "pca", "method": "fcm", "fcm_shape": "covariances", "sweep": "m"},
        {"preset": "butterfly", "c": 15, "m": 1.05, "ridge": 0.0, "max_iter": 1, "mark": "wrong"},
        {
            "preset": "cross",
            "c": 2,
            "centers": "0_0~0_0",
            "tol": 0.0,
            "max_iter": 9,
            "scale": "minmax",
            "panels": 2,
        },
    ],
)
def test_every_page_takes_any_data_and_odd_settings(visit, page, query):
    assert plays(visit(page, seeds=5, lesson_data="mine", **query))


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("method", [key for key, method in METHODS.items() if not method.in_front])
def test_every_page_plays_every_method(visit, page, method):
    query = {"method": method, "a_method": method, "lesson_method": method, "init": "gk", "sweep": "m"}
    assert plays(visit(page, seeds=5, row=4, **query))


@pytest.mark.parametrize(
    ("method", "absent"),
    [
        ("gg", {"fcm_shape"}),
        ("fcm", {"ridge"}),
        ("em", {"m", "fcm_shape"}),
        ("pcm", {"ridge", "warmup"}),
        ("kmeans", {"m", "ridge", "warmup", "tol"}),
    ],
)
def test_further_methods_are_one_click_away_and_idle_controls_go(visit, method, absent):
    app = visit()
    assert control(app, "method").options == ["FCM", "GK", "GG", "More…"]
    control(app, "method").set_value("more").run()
    control(app, "method").set_value(method).run()
    shown = {(each.key or "").partition("--")[0] for kind in CONTROLS for each in app.get(kind)}
    assert {"m", "ridge", "warmup", "tol", "fcm_shape"} - shown == absent
    assert run_of(app).model.clusters_.method == method


def test_sliders_reach_the_fit_and_the_link(visit):
    app = visit()
    control(app, "m").set_value(1.5).run()
    control(app, "init").set_value("fcm").run()
    control(app, "warmup").set_value(4).run()
    run = run_of(app)
    assert run.model.m == 1.5 and sum(step.warm_up for step in run.trace.steps[1:]) == 8
    assert app.query_params == {"v": "2", "m": "1.5", "init": "fcm", "warmup": "4"}
    next(button for button in app.button if button.label == "Re-roll").click().run()
    assert run_of(app).model.random_state == int(app.query_params["seed"]) != 0


def test_placed_centres_last_until_they_no_longer_make_sense(visit):
    app = visit(centers="0_0~1_1~2_0")
    control(app, "m").set_value(3.0).run()
    assert run_of(app).trace.steps[0].clusters.centers.tolist() == [[0, 0], [1, 1], [2, 0]]
    control(app, "c").set_value(4).run()
    assert run_of(app).settings.centers is None and not app.warning


@pytest.mark.parametrize("page", ["explore", "compare", "starts", "clusters"])
def test_more_clusters_than_points_gets_a_sentence(visit, page):
    (error,) = visit(page, preset="butterfly", c=16).error
    assert "16 clusters need at least 16 rows" in error.value and "15" in error.value


def test_a_mangled_link_falls_back_with_a_message(visit):
    app = visit(m="0.5", c="4", centers="1_2", x="7", **{"![x](y)": "1"})
    assert plays(app) and app.session_state["visitor"].experiment == defaults() | {"c": 4}
    messages = " ".join(warning.value for warning in app.warning)
    assert all(f"s {name} " in messages for name in ("m", "centers", "x")) and "![x]" not in messages


@pytest.mark.parametrize("source", ["upload", "drawn"])
@pytest.mark.parametrize("page", ["compare", "starts", "clusters"])
def test_data_that_a_link_could_not_bring_is_missed_until_it_is_replaced(visit, source, page):
    app = visit(page, source=source, c=2, centers="0_0~1_1")
    app.session_state["visitor"].tab_has_answered = True
    for m in (3.0, 4.0):
        control(app, "m").set_value(m).run()
        assert "cannot hold" in app.warning[0].value and not plays(app) and not app.get("download_button")
    assert app.query_params["centers"] == "0.0_0.0~1.0_1.0" and "scale" not in app.query_params


def test_match_ups_are_one_click_away(visit):
    app = visit("compare", **preset_fields("two-strips"))
    assert list(app.table[0].value.columns) == ["FCM", "GK", "GG"]
    next(button for button in app.button if "against GG" in button.label).click().run()
    assert list(app.table[0].value.columns) == ["GG from FCM", "GG from random"]
    next(button for button in app.button if "m = 1.2" in button.label).click().run()
    assert [run.model.m for run in run_of(app, "comparison").runs] == [1.2, 4]
    for first, second in (("k-means", "FCM"), ("GG", "EM")):
        next(button for button in app.button if button.label == f"{first} against {second}").click().run()
        assert list(app.table[0].value.columns) == [first, second]


def test_both_stories_of_the_start(visit):
    app = visit("starts", seeds=20, method="fcm")
    rates = []
    for label in ("Where the FCM start wins", "Where it loses"):
        next(button for button in app.button if button.label == label).click().run()
        rates.append(run_of(app, "starts").success_rates())
    assert rates[0]["fcm"] == 1 and rates[0]["random"] < 0.2
    assert rates[1]["fcm"] == 0 and rates[1]["random"] > 0.5


@pytest.mark.parametrize("method", ["fcm", "gk", "gg"])
def test_the_recommended_c_is_one_click_away(visit, method):
    app = visit("clusters", preset="four-in-a-row", c=2, method=method)
    assert app.subheader[0].value == "Recommended: c = 4"
    app.button(key="open_4").click().run()
    assert run_of(app).ari == 1


def test_no_other_data_stands_in_for_an_upload(visit):
    app = visit()
    control(app, "source").set_value("upload").run()
    assert "No table yet" in app.info[0].value and not plays(app) and not app.get("download_button")


def test_an_unexpected_error_leaves_the_controls_and_settings(visit, monkeypatch):
    app = visit(preset="iris", m=3.0, plane="features", x=2)
    with monkeypatch.context() as broken:
        broken.setattr("fuzzyviz.ui.pages.explore.build_show", lambda *_, **__: 1 / 0)
        control(app, "c").set_value(4).run()
        assert "Something went wrong" in app.error[0].value and not app.exception
    control(app, "y").set_value(3).run()
    assert plays(app)
    fields = {"preset": "iris", "c": "4", "m": "3.0", "plane": "features", "x": "2", "y": "3"}
    assert app.query_params == {"v": "2"} | fields


def test_a_card_shows_its_own_partition_even_after_centres_were_placed(visit):
    app = visit("clusters", centers="0_0~0.1_0~0.2_0", max_c=4)
    assert "starts from the centres that you placed" in text_of(app)
    app.button(key="open_3").click().run()
    assert run_of(app).model.centers_ == pytest.approx(run_of(app, "sweep c").clusters[1].centers)


def test_a_methods_best_is_not_called_the_truth_when_it_is_not(visit):
    assert "GK misses the true groups even at its best" in text_of(visit("starts", method="gk", seeds=5))


def test_a_bare_address_opens_on_many_shared_points_and_a_link_keeps_its_data(visit):
    opening = run_of(visit(v=None))
    assert opening.dataset.name == "Triangle" and opening.settings == Settings()
    assert (opening.final_memberships.max(axis=1) < 0.8).mean() > 0.2 and not opening.diagnoses
    assert {run_of(visit(v=version)).dataset.name for version in (1, 2)} == {"Three shapes"}


def test_a_fit_that_is_ruled_out_says_why(visit):
    assert "ruled out: a collapsed cluster" in text_of(visit("clusters", preset="three-shapes"))


def test_starts_opens_on_the_classic_contrast_unless_data_was_chosen(visit):
    rates = run_of(visit("starts", v=None), "starts").success_rates()
    assert rates["fcm"] > 0.9 > 0.1 > rates["random"]
    assert run_of(visit("starts", v=1, seeds=5), "starts").dataset.name == "Three shapes"


@pytest.mark.parametrize(("method", "is_refused"), [("gg", True), ("fcm", False)])
def test_starts_refuses_at_once_to_repeat_too_large_covariances(visit, monkeypatch, method, is_refused):
    monkeypatch.setattr("fuzzyviz.data.limits.MAX_REPEATED_VALUES", 3 * 4**2 - 1)
    app = visit("starts", preset="iris", method=method, seeds=5)
    assert ["whole covariances" in each.value for each in app.error] == [True] * is_refused


@pytest.mark.parametrize(("preset", "says_so"), [("iris", True), ("round-blobs", False)])
def test_starts_says_when_its_runs_lack_the_other_pages_safeguards(visit, preset, says_so):
    assert ("other pages' safeguards" in text_of(visit("starts", preset=preset, seeds=5))) == says_so

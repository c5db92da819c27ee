"""Frames for a moving hand, against the page that letting go gives."""

import runpy
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from fuzzyviz.clustering.starts.search import Search
from fuzzyviz.errors import ValidationError
from fuzzyviz.figures.animation import Track
from fuzzyviz.studies.script import python_script
from fuzzyviz.ui.live import frame as frames
from fuzzyviz.ui.live.frame import frame
from fuzzyviz.ui.live.gestures import blob_handles, changes_of
from fuzzyviz.ui.live.turns import Turns
from fuzzyviz.ui.state.chosen_data import chosen_data
from fuzzyviz.ui.state.fields import FIELDS
from fuzzyviz.ui.state.link import to_query


def visitor_of(app):
    return app.session_state["visitor"]


def move(kind, index, *position, step=10_000):
    return {"kind": kind, "index": index, "position": list(position), "step": step}


def let_go(app, **changes):
    visitor_of(app).change(**changes)
    app.run()
    assert not app.exception and not app.error
    return visitor_of(app).stage


def window(stage):
    layout = stage.draw(stage.runs, stage.view)["panels"][0]["plot"].layout
    return np.array([layout["xaxis"]["range"], layout["yaxis"]["range"]])


def drawn(plot, name, step=0):
    """The numbers of a layer's traces."""

    def at(value):
        return value.at(min(step, len(value.spans) - 1)) if isinstance(value, Track) else value

    traces = [trace for trace in plot.data if trace.get("name") == name]
    colors = [at(trace["marker"]["color"]) for trace in traces if name == "Points"]
    return np.concatenate([np.ravel(each) for each in [at(t[k]) for t in traces for k in "xy"] + colors])


@pytest.mark.parametrize(
    ("page", "query", "sliders", "step"),
    [
        ("explore", {}, {"m": "3.50"}, None),
        ("explore", {"method": "fcm", "heatmap": 3, "row": 4}, {"c": "2"}, 3),
        ("explore", {"init": "random", "preset": "iris", "row": 9}, {"m": "1.5"}, 0),
        ("explore", {"init": "fcm"}, {"warmup": "2", "ridge": "0.1"}, 2),
        ("explore", {"source": "blobs", "reshaped": "1_2_0_30_1"}, {"elongation": "12"}, None),
        ("explore", {"source": "blobs"}, {"blobs": "5"}, None),
        ("compare", {"mark": "disputed"}, {"c": "5"}, None),
    ],
)
def test_a_frame_is_the_picture_that_letting_go_gives(visit, page, query, sliders, step):
    app = visit(page, **query)
    before = dict(visitor_of(app).experiment)
    live = frame(visitor_of(app).stage, {"sliders": sliders, "step": step})
    assert visitor_of(app).experiment == before

    stage = let_go(app, **{name: FIELDS[name].parse(text) for name, text in sliders.items()})
    settled = stage.draw(stage.runs, stage.view)
    assert (live["show"]["run"], live["step"]) == (stage.run, settled["steps"] - 1 if step is None else step)
    if settled["arithmetic"]:
        one, other = (each["arithmetic"] for each in (live["show"], settled))
        step, same = one["steps"][live["step"]], other["steps"][live["step"]]
        assert (one["tables"][step["table"]], step["note"]) == (other["tables"][same["table"]], same["note"])
    for moving, resting in zip(live["show"]["panels"], settled["panels"], strict=True):
        for name in ("Points", "Centres", "Ellipses", "Trails"):
            assert drawn(moving["plot"], name) == pytest.approx(drawn(resting["plot"], name, live["step"]))


def test_clusters_keep_their_numbers_through_a_drag_and_in_its_link(visit):
    app = visit(method="fcm", v=2)
    stage, numbers = visitor_of(app).stage, []
    for c in (3, 4, 5, 6, 7):
        frame(stage, {"sliders": {"c": str(c)}, "step": None})
        numbers.append(stage.latest.assigned[0])
    for before, after in pairwise(numbers):
        shared = np.histogram2d(before, after, np.arange(9) - 0.5)[0]
        swaps = shared + shared.T - shared.diagonal() - shared.diagonal()[:, None]
        assert swaps.max() <= 0, "More points would keep their colour if two clusters swapped theirs."

    assert np.array_equal(let_go(app, c=7).runs[0].assigned, numbers[-1])
    link = to_query(visitor_of(app).experiment)
    assert "numbers" in link
    assert np.array_equal(visitor_of(visit(**link)).stage.runs[0].assigned, numbers[-1])
    stage = visitor_of(app).stage
    for c in ("6", "7"):  # A slider that passes through its own place.
        frame(stage, {"sliders": {"c": c}, "step": None})
    assert np.array_equal(stage.latest.assigned[0], numbers[-1])
    assert let_go(app, seed=1).experiment["numbers"] is None


@pytest.mark.parametrize(
    "query", [{}, {"preset": "wine", "plane": "features", "x": 4, "y": 1, "scale": "log"}]
)
def test_a_point_lands_where_it_is_dropped_and_the_axes_hold_still(visit, query):
    app = visit(**query)
    before = visitor_of(app).stage
    place = window(before) @ [0.9, 0.1]
    after = let_go(app, **changes_of(before, move("point", 7, *place.tolist())))
    assert after.plane.to_axes(after.dataset.X[6]) == pytest.approx(
        place, abs=1e-3 * np.ptp(window(before)[0])
    )
    assert np.sum(after.dataset.values != before.dataset.values) == 2
    assert np.array_equal(window(after), window(before)) and after.scene == before.scene

    far = window(before) @ [-1, 2]
    after = let_go(app, **changes_of(after, move("point", 7, *far.tolist())))
    assert len(after.experiment["moved"]) == 2 and window(after)[0, 1] > far[0]


@pytest.mark.parametrize("kind", ["blob", "tip"])
@pytest.mark.parametrize("axes", [{}, {"x": 1, "y": 0}])
def test_a_handle_lands_where_it_is_dropped(visit, kind, axes):
    app = visit(source="blobs", reshaped="2_1_1_20_1.5", **axes)
    stage = let_go(app, **changes_of(visitor_of(app).stage, move(kind, 1, -3.0, 8.0)))
    assert blob_handles(stage, stage.values)[1][kind] == pytest.approx([-3, 8], abs=0.02)


def test_the_ghost_is_where_the_start_ends(visit):
    app = visit(method="fcm")
    report = move("center", 0, 5.0, 5.0)
    ghost = frame(visitor_of(app).stage, {"sliders": {}, "move": report, "step": None})["ghost"]
    (result,) = let_go(app, **changes_of(visitor_of(app).stage, report)).runs
    centers = ghost["plot"].data[-1]
    assert np.column_stack([centers["x"], centers["y"]]) == pytest.approx(result.cluster_parts[0])
    assert f"ARI {result.ari:.2f}" in ghost["words"]


def test_the_script_repeats_a_run_on_edited_data(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    me = visitor_of(visit(source="blobs", moved="3_0_12.5", reshaped="2_1_-4_20_1.5", numbers="3_1_2"))
    (shown,) = me.stage.runs
    (tmp_path / "run.py").write_text(python_script(shown, chosen_data(me).edited(me.experiment).python()))
    script = runpy.run_path("run.py")
    assert script["dataset"].values[2, 0] == 12.5
    assert script["memberships"] == pytest.approx(shown.final_memberships, abs=1e-12)


@pytest.mark.parametrize("query", [{"moved": "471_0_1"}, {"moved": "1_2_1"}, {"reshaped": "1_0_0_0_2"}])
def test_a_links_edit_that_does_not_suit_its_data_is_dropped_with_a_message(visit, query):
    app = visit(**query)
    assert "did not suit" in app.warning[0].value and visitor_of(app).stage.dataset.name == "Three shapes"


def test_a_frame_takes_only_what_the_pages_own_controls_could_set(visit):
    stage = visitor_of(visit()).stage
    requests = [
        *(
            {"sliders": each}
            for each in ({"m": "9"}, {"m": "nan"}, {"c": "2.5"}, {"preset": "iris"}, None, [])
        ),
        *({"sliders": {}, "step": step} for step in (-1, "1", 1.5)),
        *(
            {"sliders": {}, "move": each}
            for each in (None, move("blob", 0, 1, 1), move("point", -1, 1, 1), move("point", 1, 1e300, 0))
        ),
        *({"sliders": {}, "move": move("point", 1, *place)} for place in ([1], [np.nan, 1], ["1", 1])),
    ]
    for request in requests:
        with pytest.raises(ValidationError):
            frame(stage, request)


def test_a_frames_work_is_bounded(visit, monkeypatch):
    stage = visitor_of(visit(source="blobs", points=30_000, method="fcm")).stage
    assert frame(stage, {"sliders": {"m": "3"}})["show"]["panels"][0]["ending"] == "Preview on 20,000 rows"
    monkeypatch.setattr(frames, "MOST_SECONDS", -1)
    with pytest.raises(ValidationError, match="too slow"):
        frame(replace(stage), {"sliders": {"m": "3"}})


def test_frames_never_wait_and_make_way_for_pages(monkeypatch):
    now, turns = [100.0], Turns()
    monkeypatch.setattr("fuzzyviz.ui.live.turns.monotonic", lambda: now[0])
    assert turns.take("one") and not turns.take("other") and not turns.take("one")
    now[0] += 0.02
    turns.give_back()
    assert turns.pause(was_served=True) == pytest.approx(0.02)
    with turns.drawing_a_page():
        assert not turns.take("other")
        now[0] += 1
        assert turns.take("other")
        turns.give_back()
    assert turns.pause(was_served=True) == 0
    assert turns.take("slow")
    now[0] += 1
    turns.give_back()
    assert turns.pause(was_served=False) < 0.5 < turns.pause(was_served=True)


@pytest.mark.parametrize(
    ("query", "hand"),
    [
        ({"preset": "round-blobs"}, {"sliders": {"m": "1.6"}}),
        ({"preset": "triangle"}, {"sliders": {"m": "2.2"}}),
        ({"preset": "round-blobs"}, {"sliders": {"warmup": "7"}}),
        ({"preset": "round-blobs"}, {"move": move("point", 3, 1.0, 1.0)}),
        ({"source": "blobs", "elongation": 1, "separation": 8}, {"sliders": {"separation": "9"}}),
    ],
)
def test_a_rough_frame_skips_the_search_unless_c_changes(visit, monkeypatch, query, hand):
    stage = visitor_of(visit("compare", **query)).stage
    request = {"sliders": {}, "step": None, "isFirst": True} | hand
    exact = frame(stage, request)
    assert not exact["isRough"]
    assert not frame(stage, {"sliders": {"c": "2"}, "step": None, "mayBeRough": True})["isRough"]
    monkeypatch.delattr(Search, "hold")
    rough = frame(stage, request | {"mayBeRough": True})
    assert rough["isRough"]
    for one, other in zip(rough["show"]["panels"], exact["show"]["panels"], strict=True):
        centers = [drawn(panel["plot"], "Centres", -1) for panel in (one, other)]
        pixel = np.ptp(one["plot"].layout["xaxis"]["range"]) / 400
        assert centers[0] == pytest.approx(centers[1], abs=pixel)


def test_under_a_blob_slider_the_axes_hold_still_until_the_points_outgrow_them(visit):
    stage = visitor_of(visit(source="blobs", separation=5)).stage
    for separation, grows in (("3", False), ("4", False), ("10", True)):
        plot = frame(stage, {"sliders": {"separation": separation}})["show"]["panels"][0]["plot"]
        ranges = np.array([plot.layout[axis]["range"] for axis in ("xaxis", "yaxis")])
        (points,) = (np.array([each["x"], each["y"]]) for each in plot.data if each.get("name") == "Points")
        assert np.all((ranges[:, :1] <= points) & (points <= ranges[:, 1:]))
        assert np.array_equal(ranges, window(stage)) != grows


def test_letting_go_keeps_the_axes_unless_the_new_run_needs_others(visit):
    app = visit(preset="triangle")
    before = window(visitor_of(app).stage)
    for m in (1.3, 2.5, 3.0):
        assert np.array_equal(window(let_go(app, m=m)), before)
    app = visit(preset="two-strips", c=2, method="gk", init="gk")
    before = window(visitor_of(app).stage)
    assert np.ptp(window(let_go(app, method="fcm"))[1]) > 1.2 * np.ptp(before[1])

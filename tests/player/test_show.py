import itertools
import json
import re
import shutil
import zlib
from dataclasses import replace
from importlib.resources import files
from typing import is_typeddict

import numpy as np
import pandas as pd
import pytest

from fuzzyviz import FCM, GG, GK, GathGeva, ValidationError, play, plot
from fuzzyviz.clustering import METHODS
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.generators import Recipe, generate
from fuzzyviz.data.presets import load_preset
from fuzzyviz.figures.view import View
from fuzzyviz.player import files as player_files
from fuzzyviz.player import messages, notebook
from fuzzyviz.player.arithmetic import arithmetic
from fuzzyviz.player.captions import caption, rules
from fuzzyviz.player.offline import show_html
from fuzzyviz.player.packing import pack
from fuzzyviz.player.show import build_show
from fuzzyviz.player.working import from_log
from fuzzyviz.studies.comparison import Comparison
from fuzzyviz.studies.run import run
from fuzzyviz.studies.settings import Settings

X = load_preset("three-shapes").X


def centers_of(figure):
    (trace,) = figure.select_traces({"name": "Centres"})
    return np.column_stack([trace.x, trace.y])


def test_packed_arrays_come_back_aligned_and_whole():
    arrays = [np.arange(3, dtype=np.uint8), np.empty((0, 2)), np.arange(6.0).reshape(2, 3).T, np.arange(5)]
    packed = zlib.decompress(pack({"arrays": arrays}))
    start = 8 + int.from_bytes(packed[:8], "little")
    for array, entry in zip(arrays, json.loads(packed[8:start])["arrays"], strict=True):
        assert (start + entry["offset"]) % 8 == 0 and entry["dtype"] != "int64"
        values = np.frombuffer(packed, entry["dtype"], array.size, start + entry["offset"])
        assert np.array_equal(values.reshape(entry["shape"]), array)


@pytest.mark.parametrize(
    ("logarithm", "text"),
    [
        (0, "1.00"),
        (np.log(1234.2), "1,234"),
        (np.log(9.999e-9), "1.00e-8"),
        (2000, "3.88e868"),
        (-np.inf, "0"),
    ],
)
def test_numbers_are_written_from_their_logarithms(logarithm, text):
    assert from_log(logarithm) == text


@pytest.mark.parametrize("method", ["fcm", "gk", "gg"])
def test_the_arithmetic_adds_up_at_every_step(method):
    result = run(load_preset("iris"), Settings(method, m=1.7, init="random", max_iter=6)).numbered_steadily()
    sums = arithmetic(result, 70)
    for step, shown in list(enumerate(sums["steps"]))[2:]:
        *rows, _ = sums["tables"][shown["table"]]["rows"]
        distances, pulls, shares, _ = np.array(
            [[float(cell.replace(",", "")) for cell in row] for row in rows]
        ).T
        assert pulls == pytest.approx(distances ** (-1 / 0.7), rel=0.02)
        assert shares == pytest.approx(pulls / pulls.sum(), abs=0.005)
        assert shares == pytest.approx(result.memberships(step)[70], abs=0.0005)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("preset", ["three-shapes", "iris"])
def test_a_distance_can_be_checked_from_the_numbers_that_are_shown(method, preset):
    sums = arithmetic(run(load_preset(preset), Settings(method)).numbered_steadily(), 70)
    x = np.array(sums["position"].removeprefix("x = (").rstrip(")").replace("−", "-").split(","), float)
    table = sums["tables"][-1]
    assert table["working"]["formula"].startswith("<i>d</i>")
    for quantities, row in zip(table["working"]["clusters"], table["rows"], strict=False):
        shown = {
            re.sub("<.*?>", "", each["name"]): np.char.replace(each["rows"], "−", "-").astype(float).squeeze()
            for each in quantities
        }
        delta, d2 = shown["δ"], float(row[0].replace(",", ""))
        assert delta == pytest.approx(x - shown["v"], abs=0.002)
        if "F" not in shown:
            assert d2 == pytest.approx(delta @ delta, rel=0.01)
            continue
        form, det = shown["δ⊤F−1δ"], shown["det F"]
        by_hand = delta @ np.linalg.inv(shown["F"]) @ delta, np.linalg.det(shown["F"])
        assert (form, det) == pytest.approx(by_hand, rel=0.02)
        if "P" in shown:
            assert np.log(d2) == pytest.approx(np.log(det**0.5 / shown["P"]) + form / 2, abs=0.05)
        else:
            assert d2 == pytest.approx(det ** (1 / len(x)) * form, rel=0.01)


def test_the_footnote_owns_up_to_projections_and_samples():
    assert "marginal" in build_show([run(load_preset("iris"), Settings())], View())["footnote"]
    large = run(generate(Recipe(points=25_000)), Settings("fcm", max_iter=3))
    assert "All 25,000 rows are fitted; a sample of 20,000" in build_show([large], View())["footnote"]


def test_users_text_cannot_leave_the_html_files_title():
    nasty = "</title></script><img src=x>"
    dataset = replace(load_preset("cross"), name=nasty, features=(nasty, "y"))
    html = show_html(build_show([run(dataset, Settings(c=2))], View()), dataset.name)
    assert "<img src=x>" not in html and "&lt;img src=x&gt;" in html


@pytest.mark.parametrize(
    "model", [FCM(), GK(init="random"), GG(random_state=np.random.RandomState(1)), GathGeva()]
)
@pytest.mark.filterwarnings("ignore::fuzzyviz.clustering.ClusteringWarning")
def test_a_fitted_model_is_drawn_as_it_was_fitted_even_without_a_seed(model):
    assert centers_of(plot(model.fit(X), X)) == pytest.approx(model.centers_)


def test_a_trace_is_drawn_at_any_step_with_a_data_frames_names():
    frame = pd.DataFrame(X, columns=["length", "width"])
    trace = GK(random_state=0).trace(frame)
    figure = plot(trace, frame, step=3)
    assert figure.layout.xaxis.title.text == "length"
    assert centers_of(figure) == pytest.approx(trace.steps[3].clusters.centers)
    assert '"showSendToCloud": false' in figure.to_html(include_plotlyjs=False)
    assert plot(trace, kind="convergence").data[0].y[-1] == trace.steps[-1].objective
    percents = plot(trace, kind="matrix").data[0].customdata
    assert np.sum(percents, axis=0, dtype=int) == pytest.approx(100, abs=2)


def test_the_player_shows_itself_and_saves(tmp_path):
    player = play([FCM(random_state=0).trace(X), GG(4, random_state=0).fit(X, warn=False)], X)
    player.save(tmp_path / "player.html")
    assert (tmp_path / "player.html").read_text(encoding="utf-8") == player.html
    assert player._repr_html_().count("<") == 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda model: plot(model), "the data that it was fitted on"),
        (lambda model: plot(FCM(), X), "fitted model"),
        (lambda model: plot(model, X + 1), "not the data"),
        (lambda model: plot(model, X, step=9999), "step"),
        (lambda model: plot(model, X, cluster=3), "cluster"),
        (lambda model: plot(model, X, axes=(0, 2)), "axes"),
        (lambda model: play(model, X, labels=[1, 2]), "labels"),
    ],
)
def test_mistakes_get_a_sentence(call, cause):
    with pytest.raises(ValidationError, match=cause):
        call(FCM().fit(X))


def test_a_caption_says_plain_distance_only_where_it_is_plain():
    shown = set()
    for init, m, seed in itertools.product(["auto", "fcm"], [2, 3], range(3)):
        trace = GK(m=m, init=init, random_state=seed, noise=False).trace(X, warn=False)
        for index, step in enumerate(trace.steps):
            if step.clusters and step.kind != "clusters":
                plain = np.allclose(
                    np.exp(step.clusters.log_distances(X[:1] + 0.5)),
                    ((X[0] + 0.5 - step.clusters.centers) ** 2).sum(axis=1),
                )
                shown.add(words := rules([trace])[caption(trace, index)["rule"]]["words"])
                assert plain == ("plain distance" in words)
    assert len(shown) == 3


def test_strangers_among_the_assets_are_ignored(tmp_path, monkeypatch):
    genuine = player_files.player_files()
    shutil.copytree(files("fuzzyviz.player") / "assets", tmp_path / "assets")
    (tmp_path / "assets" / "__MACOSX").mkdir()
    for name in (".DS_Store", "._player.js", "player.js~"):
        (tmp_path / "assets" / name).write_bytes(b"\x00\xff")
    monkeypatch.setattr(player_files, "files", lambda name: files(name) if name == "plotly" else tmp_path)
    assert player_files.player_files.__wrapped__() == genuine


def test_python_and_javascript_agree_on_every_messages_keys():
    source = (files("fuzzyviz.player") / "assets" / "types.js").read_text(encoding="utf-8")
    in_javascript = {
        name: set(re.findall(r"@property \{.*\} (\S+)", body))
        for name, body in re.findall(r"@typedef \{object\} (\w+)(.*?)\*/", source, re.DOTALL)
    }
    assert in_javascript == {
        name: {*kind.__required_keys__, *(f"[{key}]" for key in kind.__optional_keys__)}
        for name, kind in vars(messages).items()
        if is_typeddict(kind) and kind is not messages.PageSettings
    }


def test_only_one_file_reads_plotlys_private_fields():
    sources = {name: text for name, text in player_files.player_files().items() if name != "plotly.min.js"}
    assert [name for name, text in sources.items() if re.search(rb"[.{ ]_[a-z]", text)] == ["internals.js"]


def test_a_notebook_matches_colours_as_compare_does(monkeypatch):
    shown = []
    monkeypatch.setattr(notebook, "build_show", lambda *both: shown.extend(both[0]) or build_show(*both))
    runs = [run(load_preset("unequal-sizes"), Settings(method)) for method in ("fcm", "gk", "gg")]
    play([each.trace for each in runs])
    assigned = [replay.memberships().argmax(axis=1) for replay in shown]
    assert np.array_equal(np.ptp(assigned, axis=0) > 0, Comparison.of(runs).disputed)


@pytest.mark.parametrize("method", METHODS)
def test_every_methods_arithmetic_gives_its_memberships_and_weights(method):
    result = run(load_preset("three-shapes"), Settings(method, m=1.5))
    show = build_show([result], View(point=200))
    *rows, total = show["arithmetic"]["tables"][-1]["rows"]
    between, shares, weights = np.array([row[1:] for row in rows], dtype=float).T
    follows = {"kmeans": between == 1, "pcm": 1 / (1 + between)}.get(method, between / between.sum())
    assert shares == pytest.approx(follows.astype(float), abs=0.005)
    assert shares == pytest.approx(result.memberships()[200], abs=0.001)
    assert weights == pytest.approx(shares ** (1.5 if METHODS[method].has_m else 1), abs=0.002)
    assert (total[2] == "1.000") == METHODS[method].sums_to_one
    assert {step["rule"] for step in show["panels"][0]["steps"]} == set(show["rules"])


@pytest.mark.parametrize("method", ["fcm", "gg"])
def test_a_show_of_a_wide_table_keeps_no_square_matrix(method):
    random, p = np.random.default_rng(0), 300
    X = random.normal(size=(2, p))[np.arange(80) % 2] + random.normal(size=(80, p))
    result = run(Dataset.from_values("", X, tuple(f"x{i}" for i in range(p))), Settings(method, c=2))
    show = build_show([result], View(point=3))
    assert "300 features are too many" in show["arithmetic"]["position"]
    held = [value for step in result.trace.steps if step.clusters for value in vars(step.clusters).values()]
    assert max(value.size for value in held if isinstance(value, np.ndarray)) < p * p

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from fuzzyviz import FCM, ValidationError, plot
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.presets import load_preset
from fuzzyviz.figures.separating import separating_basis
from fuzzyviz.figures.view import Plane, View
from fuzzyviz.player.show import build_show
from fuzzyviz.studies.run import run
from fuzzyviz.studies.settings import Settings
from fuzzyviz.ui.state.link import from_query


def layer(plot, name):
    return next(trace for trace in plot["data"] if trace.get("name") == name)


def picture(result, **choices):
    return build_show([result], View(**choices))["panels"][0]["plot"].at(-1)


@pytest.mark.parametrize("c", [2, 3])
def test_the_plane_finds_groups_that_wider_columns_hide(c):
    rng = np.random.default_rng(0)
    groups = np.arange(300) % c
    X = rng.normal(size=(300, 8)) * [20, 20, 20, 1, 1, 1, 1, 1]
    X[:, 6:] += 8 * np.eye(3, 2)[groups]
    flat = X @ separating_basis(X, [groups])
    assert LinearDiscriminantAnalysis().fit(flat, groups).score(flat, groups) == 1


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(3, 30), st.integers(3, 12), st.integers(1, 4), st.integers(0, 12))
def test_the_basis_is_orthonormal_whatever_the_table(n, p, c, varying):
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, p)) * (np.arange(p) < varying)
    basis = separating_basis(X, [rng.integers(c, size=n)])
    np.testing.assert_allclose(basis.T @ basis, np.eye(2), atol=1e-9)


def test_panels_share_one_plane_and_say_that_it_flatters():
    runs = [run(load_preset("wine"), Settings(method=method)) for method in ("fcm", "gk")]
    show = build_show(runs, View())
    first, second = (layer(panel["plot"].at(-1), "Points") for panel in show["panels"])
    np.testing.assert_array_equal(first["x"], second["x"])
    assert "flatters" in show["footnote"]
    assert "flatters" not in build_show(runs, View(axes=None))["footnote"]


def test_an_arrow_points_the_way_that_its_feature_moves_a_point():
    result = run(load_preset("wine"), Settings())
    plane, notes = Plane.of(result.dataset, "clusters", [result.final_clusters]), picture(result)["layout"]
    arrows = list(zip(notes["annotations"][::2], notes["annotations"][1::2], strict=True))
    assert len(arrows) >= 3
    for arrow, label in arrows:
        feature = [
            name.startswith(label["text"].rstrip("…").replace("_<br>", "_").replace("<br>", " "))
            for name in result.dataset.features
        ].index(True)
        moved = plane.to_axes(np.eye(13)[feature]) - plane.to_axes(np.zeros(13))
        drawn = np.array([arrow["x"] - arrow["ax"], arrow["y"] - arrow["ay"]])
        np.testing.assert_allclose(drawn / np.linalg.norm(drawn), moved / np.linalg.norm(moved))


def test_points_can_take_the_colour_of_their_label():
    values = np.random.default_rng(0).normal(size=(40, 2))
    labels = np.array(["<b>a", "b", None, "b"] * 10, dtype=object)
    figure = picture(run(Dataset.from_values("t", values, labels=labels), Settings()), by_label=True)
    colors = layer(figure, "Points")["marker"]["color"]
    assert colors == colors[:4] * 10 and len(set(colors)) == 3
    assert "&lt;b&gt;a" in figure["layout"]["annotations"][-1]["text"]


def test_names_of_clusters_stay_text():
    figure = picture(run(load_preset("round-blobs"), Settings()), names=("", "<i>%{x}", ""))
    for text in (figure["layout"]["annotations"][-1]["text"], layer(figure, "Points")["hovertemplate"]):
        assert "&lt;i&gt;&#37;{x}" in text and "Cluster 3" in text


def test_links_of_version_1_keep_their_pair_of_features():
    assert [from_query({"v": v}).experiment["plane"] for v in "12"] == ["features", "clusters"]


def test_an_unknown_plane_is_refused():
    X = load_preset("iris").X
    with pytest.raises(ValidationError, match="axes"):
        plot(FCM(random_state=0).fit(X), X, axes="best")

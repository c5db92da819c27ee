from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from PIL.ImageColor import getrgb

from fuzzyviz import choose_n_clusters
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.generators import Recipe, generate
from fuzzyviz.data.presets import PRESETS, load_preset
from fuzzyviz.figures import oklab, style
from fuzzyviz.figures.clusters import Ellipses
from fuzzyviz.figures.frames import MAX_DRAWN, Frames
from fuzzyviz.figures.outcomes import outcomes_figure
from fuzzyviz.figures.plot import bare_plot, main_plot
from fuzzyviz.figures.progress import convergence_curves, membership_matrix
from fuzzyviz.figures.shading import heatmap_colors, point_colors
from fuzzyviz.figures.sweeps import cross_section_figure, index_figure, score_figure
from fuzzyviz.figures.thumbnail import thumbnails
from fuzzyviz.figures.view import Plane, View
from fuzzyviz.studies.fuzzifier import sweep_m
from fuzzyviz.studies.run import run
from fuzzyviz.studies.settings import Settings
from fuzzyviz.studies.starts import study_starts
from fuzzyviz.ui.state.fields import MAX_CLUSTERS_IN_APP

ONE_FEATURE = Dataset.from_values("", load_preset("iris").values[:, 2:3], ("length",))


def fit(name, method="gk", **settings):
    dataset = load_preset(name) if isinstance(name, str) else name
    return run(dataset, Settings(method, **settings)).numbered_steadily()


def figure_of(result, step=-1, **choices):
    view = View(**choices)
    return main_plot(
        Frames.of(result), Plane.of(result.dataset, view.axes, [result.final_clusters]), view
    ).at(step)


def layer(figure, name):
    return [trace for trace in figure["data"] if trace.get("name") == name]


@pytest.mark.parametrize("dataset", [load_preset("iris"), ONE_FEATURE])
def test_plotly_accepts_every_figure(dataset):
    result = fit(dataset, "gg", init="fcm")
    choice = choose_n_clusters(result.model, dataset.X, [2, 3])
    figures = [
        figure_of(result, 0, point=3),
        figure_of(result, cluster=1, axes=None),
        bare_plot(dataset, View()).at(0),
        convergence_curves(result.trace).at(3),
        membership_matrix(Frames.of(result)).at(3),
        *thumbnails(dataset, [result.model.clusters_], View()),
        outcomes_figure(study_starts(dataset, result.settings, 2)),
        score_figure(choice, 3),
        index_figure(choice, "xb", 3),
        cross_section_figure(sweep_m(result), 2, 0, 1),
    ]
    assert [len(go.Figure(figure).data) for figure in figures] == [len(figure["data"]) for figure in figures]


def test_ellipses_are_exact_projections_in_the_datas_own_units():
    result = fit("wine", "gg")
    figure, scaling, shown = figure_of(result, axes=(12, 0)), result.dataset.scaling, [12, 0]
    centers = scaling.restore_points(result.model.centers_)[result.order][:, shown]
    covariances = scaling.restore_covariances(result.model.covariances_)[result.order][:, shown][:, :, shown]
    for ellipse, center, covariance in zip(layer(figure, "Ellipses"), centers, covariances, strict=True):
        offsets = np.column_stack([ellipse["x"], ellipse["y"]]) - center
        assert np.sum(offsets @ np.linalg.inv(covariance) * offsets, axis=1) == pytest.approx(4)
    assert layer(figure, "Points")[0]["x"] == pytest.approx(result.dataset.values[:, 12])
    assert figure["layout"]["yaxis"]["scaleratio"] == pytest.approx(scaling.unit[12] / scaling.unit[0])


def test_fcm_gets_circles_unless_its_covariances_are_asked_for():
    result = fit("two-strips", "fcm", c=2)
    circle, ellipse = (
        layer(figure_of(result, fcm_covariances=asked), "Ellipses")[0] for asked in (False, True)
    )
    assert np.ptp(circle["x"]) == pytest.approx(np.ptp(circle["y"]), rel=0.01)
    assert np.ptp(ellipse["x"]) > 2 * np.ptp(ellipse["y"])


@pytest.mark.parametrize("method", ["fcm", "gk", "gg"])
def test_the_heatmap_and_its_contours_are_the_models_memberships(method):
    result = fit("three-shapes", method)
    heatmap, contours = layer(figure_of(result, cluster=1), "Heatmap")
    rows, columns = np.indices(heatmap["z"].shape).reshape(2, -1)
    cells = np.column_stack([heatmap["x0"] + columns * heatmap["dx"], heatmap["y0"] + rows * heatmap["dy"]])
    assert heatmap["z"].ravel() == pytest.approx(
        100 * result.model.predict_proba(cells)[:, result.order[1]], abs=0.51
    )
    corners = np.column_stack([contours["x"], contours["y"]])
    on_contours = result.model.predict_proba(corners[np.isfinite(corners[:, 0])])[:, result.order[1]]
    assert np.median(np.abs(on_contours[:, None] - [0.25, 0.5, 0.75, 0.9]).min(axis=1)) < 0.04


@pytest.mark.parametrize("init", ["random", "gk", "auto"])
def test_shared_frames_stay_within_a_per_cent_of_every_step(init):
    result = fit("three-shapes", "gg", init=init, tol=1e-9)
    frames = Frames.of(result)
    assert len(frames.key_steps) < len(result.trace.steps) / 2
    for step, frame in enumerate(frames.frame_of_step):
        assert np.abs(frames.percents[frame] - 100 * result.memberships(step)).max() < 1


def test_half_steps_move_one_thing_each_and_trails_grow():
    result = fit("round-blobs", "fcm", init="random")
    figures = [figure_of(result, step) for step in range(4)]
    centers = [layer(figure, "Centres")[0]["x"].tolist() for figure in figures]
    colors = [layer(figure, "Points")[0]["marker"]["color"] for figure in figures]
    assert [] == centers[0] != centers[1] == centers[2] != centers[3]
    assert colors[0] == colors[1] != colors[2] == colors[3]
    assert layer(figures[1], "Heatmap") == [] != layer(figures[2], "Heatmap")
    assert layer(figures[3], "Trails")[0]["x"].tolist() == [centers[1][0], centers[3][0]]


@pytest.mark.parametrize("name", ["triangle", "three-shapes", "two-strips", "cross", "butterfly", "iris"])
@pytest.mark.parametrize("method", ["fcm", "gk", "gg"])
def test_the_frame_holds_every_point_and_every_steps_ellipses_however_a_browser_crops_it(name, method):
    result = fit(name, method, c=PRESETS[name].c)
    figure, plane = figure_of(result), Plane.of(result.dataset, "clusters", [result.final_clusters])
    ellipses, layout = Ellipses.of(result, plane, False), figure["layout"]
    ranges, early = np.array([layout[axis]["range"] for axis in ("xaxis", "yaxis")]), layout["meta"]["early"]
    middle, least = ranges.mean(axis=1), np.ptp(ranges, axis=1) * layout["meta"]["leeway"]["least"]
    assert max(layout["meta"]["leeway"]["least"]) <= 1 + 1e-9
    assert np.all(2 * np.abs(plane.to_axes(result.dataset.X) - middle) < least)
    assert not early or early["until"] < len(result.trace.steps)
    for step, update in enumerate(ellipses.update_of_step):
        sides = early["sides"] if early and step < early["until"] else least
        assert update < 0 or np.all(2 * np.abs(ellipses.corners[update].mT - middle) <= sides)


def test_only_a_flat_scene_is_stretched_and_its_axis_says_so():
    strips = fit("two-strips", "gg", c=2)
    stretched, equal = (figure_of(strips, equal_scales=asked)["layout"]["yaxis"] for asked in (False, True))
    assert stretched["title"]["text"] == f"y (stretched {stretched['scaleratio']:.0f}×)"
    assert np.ptp(strips.dataset.values[:, 1]) > 0.4 * np.ptp(stretched["range"])
    for axis in (equal, figure_of(fit("three-shapes"))["layout"]["yaxis"]):
        assert (axis["title"]["text"], axis["scaleratio"]) == ("y", 1)


def test_one_feature_gets_curves_that_sum_to_one():
    curves = layer(figure_of(fit(ONE_FEATURE)), "Curves")
    assert len(curves) == 3 and sum(curve["y"] for curve in curves) == pytest.approx(1, abs=1e-6)


def test_large_data_is_drawn_as_a_sample():
    assert len(Frames.of(fit(generate(Recipe(points=30_000)), "fcm", max_iter=5)).points) == MAX_DRAWN


def test_moving_a_point_in_the_pca_plane_keeps_what_is_hidden():
    dataset = load_preset("iris")
    plane, point = Plane.of(dataset, None, []), dataset.X[0]
    moved = plane.moved(point, np.array([1.0, -2.0]))
    assert plane.to_axes(moved) == pytest.approx([1, -2])
    assert plane.basis @ plane.basis.T @ (moved - point) == pytest.approx(moved - point)


def test_crisp_is_the_clusters_colour_and_shared_is_grey_or_clear():
    u = np.array([[0, 1, 0], [1 / 3, 1 / 3, 1 / 3]])
    crisp, shared = point_colors(u).astype(int)
    assert tuple(crisp) == getrgb(style.PALETTE[1]) and np.ptp(shared) < np.ptp(crisp) / 4
    assert heatmap_colors(u)[:, 3].tolist() == [69, 0]


def test_oklab_has_its_published_values_and_a_way_back():
    known = oklab.from_rgb([[255, 255, 255], [255, 0, 0], [0, 0, 255]])
    assert known == pytest.approx(
        np.array([[1, 0, 0], [0.628, 0.225, 0.126], [0.452, -0.032, -0.312]]), abs=1e-3
    )
    colors = np.random.default_rng(0).integers(0, 256, (500, 3))
    assert (oklab.to_rgb(oklab.from_rgb(colors)) == colors).all()


@pytest.mark.parametrize("c", [2, 3, 9, 30])
def test_the_table_of_blends_is_true_to_oklab(c):
    u = np.random.default_rng(c).dirichlet(np.full(c, 0.2), 500)
    palette = oklab.from_rgb([getrgb(style.SHADES[i % 9]) for i in range(c)])
    exact = u**2 @ palette / (u**2).sum(axis=1, keepdims=True)
    assert np.abs(oklab.from_rgb(heatmap_colors(u)[:, :3]) - exact).max() < 0.03
    assert [tuple(rgb) for rgb in point_colors(np.eye(c))[:9]] == list(map(getrgb, style.PALETTE[:c]))


def test_orange_never_darkens_to_olive_as_it_is_shared():
    own = np.linspace(1, 0.5, 30)
    lightness = oklab.from_rgb(point_colors(np.column_stack([(1 - own) / 2, own, (1 - own) / 2])))[:, 0]
    assert lightness.min() > lightness[0] - 0.015


def test_the_matrix_has_a_row_in_each_clusters_colour():
    (matrix,) = membership_matrix(Frames.of(fit("three-shapes", "fcm"))).at(-1)["data"]
    stops, colors = zip(*matrix["colorscale"], strict=True)
    for i, (z, percents) in enumerate(zip(matrix["z"], matrix["customdata"], strict=True)):
        assert colors[2 * i : 2 * i + 2] == (style.color(i, 0), style.color(i, 1))
        assert np.interp(z / matrix["zmax"], stops[2 * i : 2 * i + 2], [0, 100]) == pytest.approx(percents)


def test_every_cluster_has_its_own_pair_of_colour_and_symbol():
    assert len({(style.color(i), style.glyph(i)) for i in range(MAX_CLUSTERS_IN_APP)}) == MAX_CLUSTERS_IN_APP


def test_users_text_is_not_markup():
    nasty = '<a href="x">%{y}$a$'
    dataset = load_preset("cross")
    dataset = replace(dataset, features=(nasty, "y"), labels=np.repeat([nasty, "b"], 10))
    figure = figure_of(fit(dataset, c=2))
    for text in (figure["layout"]["xaxis"]["title"]["text"], layer(figure, "Points")[0]["hovertext"][0]):
        assert text.removeprefix(", label ") == '&lt;a href="x"&gt;&#37;{y}&#36;a&#36;'


def test_no_stretch_of_a_run_with_two_warm_ups_is_without_its_curve():
    trace = fit("wine", "gg", init="auto").trace
    assert len({step.method for step in trace.steps if step.warm_up}) == 2
    curves = [each for each in convergence_curves(trace).at(0)["data"] if each["yaxis"] in ("y", "y5")]
    drawn = sorted(index for curve in curves for index in curve["x"])
    assert drawn == [index for index, step in enumerate(trace.steps) if step.kind == "memberships"]


@pytest.mark.parametrize("init", ["fcm", "gk"])
def test_every_objective_is_drawn_in_its_own_values_on_its_own_axis(init):
    trace = fit("three-shapes", "gg", init=init).trace
    figure = convergence_curves(trace).at(0)
    for axis, warm_up in (("y", False), ("y5", True)):
        (curve,) = (each for each in figure["data"] if each["yaxis"] == axis)
        steps = [trace.steps[int(index)] for index in curve["x"]]
        assert {step.warm_up for step in steps} == {warm_up}
        assert curve["y"].tolist() == [step.objective for step in steps]
        low, high = figure["layout"][axis.replace("y", "yaxis")]["range"]
        assert low < curve["y"].min() < curve["y"].max() < high


@pytest.mark.parametrize("values", [[181245.9478756865], [-392650.8469, -392650.8468], [0.0], [1e-9, 2e-9]])
def test_ticks_differ_however_flat_the_curve(values):
    low, high = style.distinct_ticks(np.array(values))["range"]
    assert low < min(values) <= max(values) < high
    assert len({f"{tick:.8g}" for tick in np.linspace(low, high, 12)}) == 12


def test_only_a_tied_point_is_a_star():
    symbols = layer(figure_of(fit("butterfly", "fcm", c=2)), "Points")[0]["marker"]["symbol"]
    assert np.flatnonzero(symbols == style.STAR).tolist() == [7]

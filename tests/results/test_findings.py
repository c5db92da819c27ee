import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import f_oneway

import fuzzyviz
from fuzzyviz import FCM, GG, KMeans, ValidationError, describe, prepare, read_table
from fuzzyviz.clustering import METHODS
from fuzzyviz.data.presets import load_preset
from fuzzyviz.figures.results.map import cluster_map
from fuzzyviz.figures.view import View
from fuzzyviz.phrases import percent, rounded
from fuzzyviz.player.show import build_show
from fuzzyviz.studies.results import tables
from fuzzyviz.studies.results.crosstab import closest_columns, cross_table
from fuzzyviz.studies.results.methods import estimator_call
from fuzzyviz.studies.results.names import NameBook, checked_names
from fuzzyviz.studies.results.profiles import series_positions
from fuzzyviz.studies.run import run
from fuzzyviz.studies.settings import Settings
from tests.results.scenes import NASTY, described, shop, table_of

FEATURES = ["mass", "length", "hum"]


@pytest.fixture(scope="module")
def results():
    return described(shop())


def test_means_spreads_and_separation_are_those_of_the_assigned_rows(results):
    groups = shop()[FEATURES].groupby(results.found.assigned)
    np.testing.assert_allclose(results.means.T, groups.mean())
    np.testing.assert_allclose(results.spreads.T, groups.std(ddof=0))
    ratio = f_oneway(*(rows for _, rows in groups)).statistic * 2 / 87
    np.testing.assert_allclose(results.separation[FEATURES], ratio / (1 + ratio))
    assert results.separation.index[-1] == "hum"
    np.testing.assert_allclose(results.centers, results.means, atol=1e-3)


def test_whole_weights_count_as_repeated_rows():
    frame, counts = shop(), np.arange(90) % 3
    weighted = described(frame.assign(sample_weight=counts))
    repeated = described(frame.loc[frame.index.repeat(counts)])
    np.testing.assert_allclose(weighted.means, repeated.means)
    np.testing.assert_allclose(weighted.spreads, repeated.spreads)


def test_the_sentences_say_what_sets_each_cluster_apart(results):
    said = {
        re.search(r"\((\d+) rows", each)[1]: each for each in results.sentences if each.startswith("Cluster")
    }
    assert "90 rows into 3 clusters" in results.sentences[0]
    assert "50%) has low mass" in said["45"] and "has high mass" in said["30"]
    assert "has high length" in said["15"] and "between other clusters in mass" in said["15"]
    assert f"mean {shop().mass[:45].mean():,.0f}, against {shop().mass[45:].mean():,.0f} in" in said["45"]
    assert not any("hum" in each for each in said.values())


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(list(METHODS)), st.integers(1, 4), st.integers(1, 4), st.integers(4, 12))
def test_any_fit_of_any_small_table_can_be_described(key, c, p, n):
    X = np.random.default_rng(n).integers(3, size=(n, p)) * 10.0 ** (n - 8)
    found = describe(METHODS[key].estimator(c, random_state=0).fit(X, warn=False), X).with_stability(2)
    assert "nan" not in " ".join([*found.sentences, *tables.feature_table(found.found).astype(str).stack()])
    assert found.separation.between(0, 1).all() and sorted(found.rows("typical").Row) == list(range(1, n + 1))
    assert all(figure.data for figure in (found.plot_clusters(), found.plot_profiles(), found.plot_lines(0)))


@pytest.mark.parametrize("estimator", [FCM, KMeans])
def test_typical_and_ambiguous_rows_go_by_their_own_names(estimator):
    x = [0, 1, 2, 5.9, 10, 11, 12]
    frame = pd.DataFrame({"who": list("abcdefg"), "x": x, "y": [0, 0.1, 0, 0, 0, 0.1, 0]})
    found = described(frame, estimator(2, random_state=0))
    assert found.rows("ambiguous").who[0] == "d"
    assert "f" in set(found.rows("typical").who[:2]) and found.rows("typical").Cluster[:2].is_unique


def test_rows_keep_their_numbers_and_names_when_others_are_left_out():
    found = described(shop(), drop_rows=[1, 2]).found
    points = tables.matching_rows(found, tables.rows_of_kind(found, "all"), "ITEM-77")
    assert tables.row_table(found, points, np.array([0])).loc[0, ["Row", "id", "mass"]].tolist() == [
        78,
        "item-77",
        shop().mass[77],
    ]
    cloud, *_, ring = cluster_map(found, View(point=int(points[0])))[0]["data"]
    assert (cloud["text"][75], cloud["hovertext"][75], cloud["x"][75]) == (78, ": item-77", ring["x"][0])


def test_only_a_column_that_tells_rows_apart_names_them():
    assert prepare(table_of(shop())).row_names.name == "id"
    assert prepare(table_of(shop().drop(columns="id"))).row_names is None
    assert prepare(table_of(shop().drop(columns="id")), ["mass", "length"]).row_names is None


def test_cross_tables_count_every_row():
    frame = shop().assign(price=lambda rows: rows.mass.where(rows.index > 2))
    results = described(frame, features=FEATURES)
    np.testing.assert_array_equal(results.crosstab("coin"), pd.crosstab(frame.coin, results.found.assigned))
    quarters = results.crosstab("price").sum(axis=1)
    assert quarters.tolist() == [22, 22, 21, 22, 3] and quarters.index[-1] == "(blank)"
    assert [each.column for each in closest_columns(results.found)] == ["shelf", "price", "coin"]
    assert 'closely follow "shelf" (Cramér\'s V 1.00)' in cross_table(results.found, "shelf").sentence
    assert "hardly" in cross_table(results.found, "coin").sentence
    with pytest.raises(ValidationError, match="left out of the fit"):
        results.crosstab("mass")


@pytest.mark.parametrize(
    ("names", "positions"),
    [
        ("0 6 12 24", [0, 6, 12, 24]),
        ("t0.5h t1h t2h t8h", [0.5, 1, 2, 8]),
        ("day-1 day-2 day-3 day-7", [1, 2, 3, 7]),
        ("-2 0 2 4", [-2, 0, 2, 4]),
        ("Jan Feb March Apr", [1, 2, 3, 4]),
        ("x1 x2 x3 x4", None),
        ("column_1 column_2 column_3 column_4", None),
        ("a1 b2 c3 d4", None),
        ("t4 t3 t2 t9", None),
    ],
)
def test_series_are_known_by_their_names(names, positions):
    found = series_positions(tuple(names.split()))
    assert (found if found is None else found.tolist()) == positions


def test_standardised_rows_are_described_by_their_shape():
    rng = np.random.default_rng(0)
    shapes = np.array([[0, 1, 2, 3], [3, 2, 1, 0]]).repeat(20, axis=0) + rng.normal(0, 0.1, (40, 4))
    frame = pd.DataFrame(shapes + rng.uniform(0, 100, (40, 1)), columns=["t0", "t1", "t2", "t4"])
    results = described(frame, FCM(2, random_state=0), scale="rows")
    assert "row z-score(t0)" in " ".join(results.sentences) and results.means.abs().max(axis=None) < 1.5
    assert results.plot_lines(0).data[-1].x.tolist() == [0, 1, 2, 4]


@pytest.mark.parametrize("key", METHODS)
def test_the_methods_are_enough_to_repeat_the_fit(key):
    results = described(shop(), METHODS[key].estimator(3), scale="log")
    model = results.found.model
    again = eval(
        estimator_call(results.found), {type(model).__name__: getattr(fuzzyviz, type(model).__name__)}
    )
    np.testing.assert_array_equal(again.fit(results.found.dataset.X, warn=False).centers_, model.centers_)
    for fact in (
        f"seed {model.seed_}",
        f"{model.n_iter_} iteration",
        METHODS[key].origin,
        "mass, length, hum",
    ):
        assert fact in results.methods
    assert ("fuzzifier" in results.methods) == METHODS[key].has_m


def test_other_data_than_the_fit_s_is_refused():
    dataset = prepare(table_of(shop()))
    with pytest.raises(ValidationError, match="not the data"):
        describe(GG(3, random_state=0).fit(dataset.X), dataset.values)


def test_a_name_follows_its_rows_and_no_others():
    first, book = np.repeat([0, 1, 2], 20), NameBook()
    book.rename("data", first, 3, ["low", "", "high"])
    assert book.names_for("data", 2 - first, 3) == ("high", "", "low")
    split = np.repeat([0, 3, 1, 2], [10, 10, 20, 20])
    assert book.names_for("data", split, 4) == ("", "", "high", "")
    assert book.names_for("data", np.repeat([0, 1], [40, 20]), 2) == ("", "high")
    assert book.names_for("other data", first, 3) == ()
    book.rename("data", split, 4, ["tiny", "", "", ""])
    assert book.names_for("data", first, 3) == ("low", "", "")


@pytest.mark.parametrize("names", [["a", "a"], ["a"], ["Cluster 2", ""], ["x" * 41, ""], "ab", [1, 2]])
def test_bad_names_are_refused(names):
    with pytest.raises(ValidationError):
        checked_names(names, 2)


def test_the_report_keeps_users_text_as_text(tmp_path):
    frame = (
        shop().rename(columns={"mass": NASTY + "m", "shelf": NASTY}).replace({"item-3": NASTY, "a": NASTY})
    )
    described(frame).renamed([NASTY, "", ""]).with_stability(2).save_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8").partition("<script>")[0]
    assert "<img" not in page and page.count("&lt;img") > 5 and "2 resamples" in page


def test_numbers_are_rounded_without_misleading():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "under 1%",
        "50%",
        "over 99%",
        "100%",
    ]
    assert [rounded(*each) for each in ((1234.56, 120), (1.23456, 0.012), (2.5e-12, 1e-13), (3, 0))] == [
        "1,235",
        "1.235",
        "2.50e-12",
        "3",
    ]


def test_a_stray_row_is_listed_and_does_not_swamp_its_cluster():
    frame = shop()
    frame.loc[4, "length"], frame.loc[[10, 60], "hum"] = -999, np.nan
    rows = frame.set_index("id")[FEATURES]
    results = describe(GG(3, noise=True, random_state=0).fit(rows, warn=False), rows)
    assert results.rows("stray").id[0] == "item-4" and results.means.loc["length"].min() > 0.9
    assert "left out of the means" in " ".join(results.sentences)
    assert "uniform background" in results.methods and "2 cells in 2 rows" in results.methods
    figure, _ = cluster_map(results.found, View())
    assert np.isfinite(figure["data"][0]["x"]).all()


def test_a_header_of_times_with_units_makes_a_series():
    frame = pd.DataFrame({"gene": list("abcd"), **{f"{h} h": [0.5, 1.5, h, 2] for h in (0, 2, 8, 24)}})
    assert series_positions(prepare(table_of(frame)).features).tolist() == [0, 2, 8, 24]
    assert len(read_table(b"1 kg,2 m\n3 kg,4 m\n5 kg,1 m\n")) == 3


def test_noise_is_first_of_all_said_to_have_no_groups():
    X = np.random.default_rng(0).normal(size=(300, 2))
    assert "no groups" in describe(FCM(3, random_state=0).fit(X), X).sentences[0]


def test_as_many_rows_are_shared_as_the_player_counts():
    played = run(load_preset("iris"), Settings("fcm", 3))
    heading = build_show([played], View())["panels"][0]["steps"][-1]["shared"]
    said = " ".join(describe(played.model, played.dataset).sentences)
    assert heading != "0% shared" and f"({heading.split()[0]}) are shared" in said

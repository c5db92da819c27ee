import runpy
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from fuzzyviz import ValidationError
from fuzzyviz.clustering import METHODS
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.generators import Recipe
from fuzzyviz.data.presets import load_preset
from fuzzyviz.data.writing import dataset_csv
from fuzzyviz.studies.agreement import adjusted_rand, matching_order, wrong_points
from fuzzyviz.studies.comparison import Comparison
from fuzzyviz.studies.fit import fit as fit_only
from fuzzyviz.studies.fuzzifier import ALONG, sweep_m
from fuzzyviz.studies.run import run
from fuzzyviz.studies.script import OUTPUT, python_script
from fuzzyviz.studies.settings import Settings
from fuzzyviz.studies.starts import STUDY_SAMPLE, study_starts
from fuzzyviz.ui.state.chosen_data import ChosenData, drawn_data, generated_data, preset_data
from fuzzyviz.ui.upload.attempt import Choices, attempt

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@quick
@given(st.lists(st.tuples(st.integers(-1, 3), st.integers(0, 4)), min_size=1, max_size=30))
def test_adjusted_rand_is_scikit_learns_on_the_labelled_points(pairs):
    groups, assigned = np.array(pairs).T
    known = groups >= 0
    assert adjusted_rand(groups, assigned) == pytest.approx(
        adjusted_rand_score(groups[known], assigned[known])
    )


@quick
@given(st.permutations(range(5)))
def test_matching_undoes_any_renumbering(names):
    groups = np.repeat(np.arange(5), 3)
    assert matching_order(groups, np.array(names)[groups], 5).tolist() == list(names)


def test_wrong_points_ignore_numbering_and_unlabelled_points():
    wrong = wrong_points(np.array([0, 0, 0, 1, 1, 2, -1]), np.array([1, 1, 0, 0, 0, 1, 0]))
    assert np.flatnonzero(wrong).tolist() == [2, 5]


def test_a_diagnosis_names_a_cluster_as_the_run_numbers_it():
    far = Dataset.from_values("", [*load_preset("round-blobs").values, (-900, -900)])
    for seed in range(4):
        result = run(far, Settings("fcm", 4, seed=seed, safeguards="off")).numbered_steadily()
        assert result.assigned[-1] == 0 and "only one point in cluster 1," in result.diagnoses[0]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=12))
def test_no_pairing_of_groups_and_clusters_has_fewer_wrong_points(points):
    groups, assigned = np.array(points).T
    fewest = min(np.sum(np.array(home)[groups] != assigned) for home in permutations(range(4)))
    assert wrong_points(groups, assigned).sum() == wrong_points(assigned, groups).sum() == fewest


def test_a_comparison_matches_colours_and_tells_what_happened():
    dataset = load_preset("three-shapes")
    comparison = Comparison.of([run(dataset, Settings(method)) for method in ("fcm", "gk", "gg")])
    _, gk, gg = comparison.runs
    assert np.mean(gk.assigned == gg.assigned) > 0.8 and np.mean(gg.assigned == dataset.groups) > 0.97
    assert np.array_equal(gk.assigned, gk.memberships().argmax(axis=1))
    assert comparison.story().startswith(f"GG comes closest to the true groups (ARI {gg.ari:.2f}) and FCM is")
    assert f"disagree on {comparison.disputed.sum()} of 470" in comparison.story()


def test_a_comparison_without_labels_speaks_of_agreement_crispness_and_the_cap():
    dataset = replace(load_preset("round-blobs"), labels=None)
    comparison = Comparison.of(
        [run(dataset, Settings("fcm", m=1.2)), run(dataset, Settings("fcm", m=4, max_iter=9, tol=0))]
    )
    story = comparison.story()
    assert comparison.wrong is None and "ARI" not in story
    assert "agree on every point" in story and "1.00 under FCM at m = 1.2" in story
    assert story.endswith("FCM at m = 4 stopped at the iteration cap, without converging.")


def test_optima_partition_the_outcomes_and_each_outcome_replays():
    progress = []
    study = study_starts(load_preset("two-strips"), Settings("gg", 2), 10, progress.append)
    assert progress == sorted(progress) and {0, 39 / 40, 1} <= set(progress)
    assert sorted(map(id, study.outcomes)) == sorted(id(each) for optimum in study.optima for each in optimum)
    assert {each.ari for each in study.optima[0]} == {1} and len(study.optima[0]) == len(study.successes())
    for outcome in study.outcomes[:8]:
        assert run(study.dataset, outcome.settings).model.score_ == pytest.approx(outcome.score, rel=1e-12)


def test_without_labels_success_is_the_best_optimum_and_large_data_is_sampled():
    dataset = replace(generated_data(Recipe(points=5000, separation=9), "auto").dataset, labels=None)
    study = study_starts(dataset, Settings("fcm"), 2)
    assert len(study.dataset.values) == STUDY_SAMPLE and study.successes() == study.optima[0]


def test_fcms_cross_section_is_the_closed_form():
    reference = run(load_preset("butterfly"), Settings("fcm", 2, m=2.5)).numbered_steadily()
    fits = sweep_m(reference)
    assert list(fits) == [1.1, 1.5, 2, 2.5, 3, 5]
    for m, fit in fits.items():
        near, far = np.abs(ALONG) ** (2 / (m - 1)), np.abs(1 - ALONG) ** (2 / (m - 1))
        assert fit.cross_section(0, 1)[:, 0] == pytest.approx(far / (near + far), abs=1e-6)
        assert fit.clusters.centers[fit.order[0], 0] < 0


def uploaded_source(folder):
    name = "it's mine.csv"
    content = dataset_csv(load_preset("iris")).replace(b"sepal length (cm)", b"''');import os#")
    (folder / name).write_bytes(content)
    upload = attempt(
        name, content, Choices(features=("''');import os#", "petal width (cm)"), scale="minmax")
    ).upload
    return ChosenData(upload.dataset, lambda: upload.python)


@pytest.mark.parametrize(
    ("make_source", "chosen"),
    [
        (lambda _: preset_data("wine"), Settings("gg", seed=4)),
        (
            lambda _: generated_data(Recipe(outliers=4, data_seed=2), "standard"),
            Settings("gk", 4, 1.6, "random"),
        ),
        (
            lambda _: drawn_data(np.random.default_rng(0).random((40, 2)), "auto"),
            Settings("fcm", 2, max_iter=3),
        ),
        (uploaded_source, Settings("gk", 2, centers=((5.0, 0.2), (6.5, 2.0)))),
    ],
)
def test_the_script_repeats_the_run(make_source, chosen, tmp_path, monkeypatch, recwarn, capsys):
    monkeypatch.chdir(tmp_path)
    source = make_source(tmp_path)
    shown = run(source.dataset, chosen).numbered_steadily()
    (tmp_path / "run.py").write_text(python_script(shown, source.python()), encoding="utf-8")
    assert runpy.run_path("run.py")["memberships"] == pytest.approx(shown.memberships(), abs=1e-12)
    saved = np.loadtxt(OUTPUT, delimiter=",", skiprows=1)
    expected = np.column_stack([source.dataset.rows + 1, shown.memberships(), shown.assigned + 1])
    assert saved == pytest.approx(expected, abs=1e-12)
    assert f"{shown.memberships()[0, 0]:.4f}" in capsys.readouterr().out.partition("membership_1")[2]


def test_a_thousand_features_are_traced_unless_one_iteration_is_too_large():
    wide = Dataset.from_values("", np.random.default_rng(0).random((20, 1000)), tuple(map(str, range(1000))))
    for method in "fcm", "gk", "gg":
        assert run(wide, Settings(method)).memberships().shape == (20, 3)
    with pytest.raises(ValidationError, match="1,000 features are too many to step through"):
        run(wide, Settings("gk", c=8, init="random", tol=0))


def test_a_lone_point_is_named_by_its_row_in_the_file():
    outlier = load_preset("outlier")
    result = run(replace(outlier, rows=outlier.rows + 1000), Settings(c=3)).numbered_steadily()
    assert any("Check row 1161," in message for message in result.diagnoses)


@pytest.mark.parametrize("method", METHODS)
def test_a_weight_column_counts_as_repeated_rows(method):
    blobs, counts = load_preset("round-blobs"), np.random.default_rng(0).integers(1, 4, 150)
    chosen = Settings(method, centers=tuple(map(tuple, blobs.values[[0, 60, 120]])))
    weighted = run(replace(blobs, weights=counts.astype(float)), chosen)
    repeated = fit_only(blobs.subset(np.repeat(np.arange(150), counts)), chosen)
    assert weighted.model.centers_ == pytest.approx(repeated.model.centers_)
    assert weighted.indices == pytest.approx(repeated.indices)
    assert not np.allclose(weighted.model.centers_, fit_only(blobs, chosen).model.centers_)

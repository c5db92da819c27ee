import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.group_scenes import CLOUDS, GROUPS, cloud, groups
from fuzzyviz import FCM, GG, GathGeva, KMeans, ValidationError, choose_n_clusters, count_groups
from fuzzyviz.clustering import INDICES, GroupCount
from fuzzyviz.clustering.quality import valleys
from fuzzyviz.data.presets import PRESETS, load_preset


def apart(c, size=40, p=2, gap=9.0):
    """Round groups on a grid that is four wide."""
    centers = np.zeros((c, p))
    centers[:, :2] = gap * np.column_stack(np.divmod(np.arange(c), 4))
    return centers.repeat(size, axis=0) + np.random.default_rng(c).normal(size=(c * size, p))


X = apart(3)


@pytest.mark.parametrize("kind", CLOUDS)
def test_one_cloud_is_one_group_whatever_its_shape(kind):
    assert [count_groups(cloud(kind, seed)[:300], range(2, 5)).best for seed in range(2)] == [1, 1]


@pytest.mark.parametrize("kind", GROUPS)
def test_groups_that_are_apart_are_counted_whatever_their_shape(kind):
    rows, labels = groups(kind, 2)
    assert count_groups(rows[labels < 4], range(2, 7)).best == len(set(labels[labels < 4]))


@pytest.mark.parametrize(
    "name", ["three-shapes", "two-strips", "two-bars", "unequal-sizes", "outlier", "wine"]
)
def test_a_presets_own_c_is_recommended(name):
    assert count_groups(load_preset(name).X).best == PRESETS[name].c


def test_a_valley_that_shows_only_in_logarithms_counts():
    sizes = np.exp(np.random.default_rng(0).normal(size=(400, 1)) + np.repeat([[0], [4.5]], 200, axis=0))
    assert count_groups(sizes, [2, 3]).best == count_groups(-sizes, [2, 3]).best == 2


def test_the_search_goes_on_upwards_unless_it_is_given_an_end():
    count = count_groups(apart(12))
    assert (count.best, list(count.scores), count.clarity) == (12, list(range(1, 16)), "clear")
    assert count.scores[12] == pytest.approx(11, abs=0.1) and "last c tried" not in count.explanation
    assert "last c tried" in count_groups(apart(12), [2, 3, 4]).explanation


def test_units_and_missing_cells_leave_the_count_alone():
    rows = apart(4, p=4) @ np.linalg.qr(np.random.default_rng(0).normal(size=(4, 4)))[0]
    scores = count_groups(rows).scores
    assert count_groups(rows * [1024, 1, 1 / 64, 1]).scores == pytest.approx(scores)
    rows[np.random.default_rng(0).random(rows.shape) < 0.1] = np.nan
    assert count_groups(rows).best == 4


@pytest.mark.parametrize("weights", [np.full(150, 1000), np.arange(1, 151), np.linspace(0.1, 9, 150)])
def test_weights_make_no_valleys(weights):
    assert count_groups(np.random.default_rng(0).normal(size=(150, 3)), sample_weight=weights).best == 1


def test_a_group_without_weight_is_none():
    assert count_groups(X, sample_weight=np.repeat([0.5, 0.7, 1e-6], 40)).best == 2


def test_each_row_is_placed_by_the_line_of_the_others(monkeypatch):
    monkeypatch.setattr(valleys, "_trust_in_correlations", lambda *_: 1.0)
    rows, is_other = np.random.default_rng(0).normal(size=(20, 4)), np.arange(20) >= 8
    expected = []
    for left_out, row in enumerate(rows):
        sides = [rows[(is_other == side) & (np.arange(20) != left_out)] for side in (False, True)]
        low, high = (side.mean(axis=0) for side in sides)
        line = np.linalg.solve(sum(np.cov(side.T) * (len(side) - 1) for side in sides), high - low)
        expected.append((row - (low + high) / 2) @ line / ((high - low) @ line))
    assert_allclose(valleys._on_the_line(rows[:8], rows[8:])[0], expected, rtol=1e-6)


def test_a_valley_deepens_as_groups_part():
    one, other = np.random.default_rng(0).normal(size=(2, 200, 1))
    depths = [valleys.valley_depth(one, other + gap) for gap in (1.5, 4, 8)]
    assert depths[0] < 1 < 4 < depths[1] < depths[2]


@pytest.mark.parametrize(
    ("scores", "best", "runner_up", "words"),
    [
        ([0, -1, -2], 1, None, "No groups found."),
        ([0, 0.2, -0.8], 2, 1, "close: one cloud is less than 0.5 behind"),
        ([0, 1, 0.7, 0], 2, 3, "close: c = 3 is less than 0.5 behind"),
        ([0, 1, 1.6, 0.6], 3, None, "is fairly clear"),
        ([0, 0, -1], 1, 2, "close: c = 2"),
    ],
)
def test_the_words_follow_the_scores(scores, best, runner_up, words):
    count = GroupCount(dict(enumerate(scores, 1)), 100, 100)
    assert (count.best, count.runner_up) == (best, runner_up) and words in count.explanation


def test_too_few_rows_are_not_called_a_clear_case():
    assert "too few rows" in count_groups(X[::20]).explanation


@pytest.mark.parametrize("estimator", [FCM(random_state=0), GG(random_state=0), GathGeva(random_state=0)])
def test_the_choice_holds_its_evidence_and_leaves_the_estimator_alone(estimator):
    rows = np.c_[X, np.zeros(len(X))]
    with warnings.catch_warnings(action="error"):
        choice = choose_n_clusters(estimator, rows, [5, 1, 2, 3, 400])
    assert (choice.best, choice.candidates) == (3, (2, 3, 5))
    assert choice.scores == count_groups(rows, [2, 3, 5]).scores
    assert [len(clusters.centers) for clusters in choice.clusters] == [2, 3, 5]
    assert choice.indices.keys() == INDICES.keys() and choice.picks.keys() >= set(choice.deciding) != set()
    assert not hasattr(estimator, "centers_")


@pytest.mark.parametrize("estimator", [KMeans(random_state=0), GG(random_state=0)])
def test_each_pick_is_that_indexs_own_best(estimator):
    choice = choose_n_clusters(estimator, load_preset("wine").X, range(2, 7))
    assert "xb" in choice.picks
    for key, pick in choice.picks.items():
        values = dict(zip(choice.candidates, choice.indices[key], strict=True))
        sound = [value for c, value in values.items() if c not in choice.ruled_out]
        assert values[pick] == (max if INDICES[key].higher_is_better else min)(sound)
        assert min(sound) < max(sound)


def test_degenerate_fits_are_ruled_out():
    choice = choose_n_clusters(FCM(random_state=0), np.tile(X[::40], (9, 1)), range(2, 6))
    assert choice.ruled_out == (4, 5) and choice.faults == {4: "pile-up", 5: "pile-up"}


def test_large_data_is_sampled_and_says_so():
    choice = choose_n_clusters(FCM(random_state=0), apart(3, 10_000), range(2, 5))
    assert choice.best == 3 and "of the 30,000 rows" in choice.explanation


@pytest.mark.parametrize(
    ("estimator", "candidates"), [(FCM(), [0, 2]), (FCM(), [1]), (FCM(), [200]), (FCM(init=X[:3]), [3])]
)
def test_a_choice_that_cannot_be_made_is_refused(estimator, candidates):
    with pytest.raises(ValidationError):
        choose_n_clusters(estimator, X, candidates)

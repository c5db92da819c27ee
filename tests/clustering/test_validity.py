"""Validity indices, and choosing the number of clusters with them."""

import math
import warnings

import numpy as np
import pytest
from sklearn.metrics import silhouette_samples

from benchmarks.scenes import separated_groups
from fuzzyviz import FCM, GG, GK, GathGeva, ValidationError, choose_n_clusters, validity_indices
from fuzzyviz.clustering import INDICES
from tests.clustering.samples import blobs, each_method, overlapping

X, LABELS = blobs()


def test_indices_follow_their_definitions_for_any_m():
    rows, _ = overlapping(400, 3, 4)
    u = GK(4, m=1.5, random_state=0).fit(rows, warn=False).memberships_
    w = u**1.5
    centers = w.T @ rows / w.sum(axis=0)[:, None]
    deltas = rows[:, None] - centers
    F = np.einsum("ki,kia,kib->iab", u, deltas, deltas) / u.sum(axis=0)[:, None, None]
    volumes = np.sqrt(np.linalg.det(F))
    cores = (u * (np.einsum("kia,iab,kib->ki", deltas, np.linalg.inv(F), deltas) < 1)).sum(axis=0)
    gap = min(((a - b) ** 2).sum() for i, a in enumerate(centers) for b in centers[:i])
    top = np.sort(u, axis=1)
    expected = {
        "pc": (u**2).sum() / 400,
        "mpc": 1 - 4 / 3 * (1 - (u**2).sum() / 400),
        "pe": -(u * np.log(u)).sum() / 400,
        "xb": (w * (deltas**2).sum(axis=2)).sum() / (400 * gap),
        "silhouette": np.average(silhouette_samples(rows, u.argmax(axis=1)), weights=top[:, -1] - top[:, -2]),
        "fhv": volumes.sum(),
        "pd": cores.sum() / volumes.sum(),
        "apd": (cores / volumes).mean(),
    }
    assert validity_indices(rows, u, 1.5) == pytest.approx(expected)
    assert list(expected) == list(INDICES)
    assert "silhouette" not in validity_indices(rows, u, 1.5, silhouette=False)


def test_indices_that_compare_clusters_have_no_value_for_one():
    indices = validity_indices(X, np.ones((150, 1)), 2)
    assert {key for key, value in indices.items() if math.isnan(value)} == {"mpc", "xb", "silhouette"}


@pytest.mark.parametrize(
    "u", [np.ones((149, 2)), np.ones(150), np.full((150, 2), np.nan), -np.ones((150, 2))]
)
def test_bad_memberships_are_refused(u):
    with pytest.raises(ValidationError, match=r"^memberships"):
        validity_indices(X, u, 2)


@each_method
def test_the_true_number_of_separated_groups_is_found(Method):
    scenes = [separated_groups(seed, elongation=3) for seed in range(500, 520)]
    assert sum(choose_n_clusters(Method(random_state=0), scene.X).best == scene.c for scene in scenes) >= 18


@pytest.mark.parametrize("estimator", [FCM(random_state=0), GG(random_state=0), GathGeva(random_state=0)])
def test_the_choice_holds_its_evidence_and_leaves_the_estimator_alone(estimator):
    with warnings.catch_warnings(action="error"):
        choice = choose_n_clusters(estimator, np.c_[X, np.zeros(150)], [5, 2, 3, 400])
    assert (choice.best, choice.candidates) == (3, (2, 3, 5))
    assert [len(clusters.centers) for clusters in choice.clusters] == [2, 3, 5]
    assert choice.indices.keys() == choice.picks.keys() == INDICES.keys()
    assert choice.best in {choice.picks[key] for key in choice.deciding}
    assert not hasattr(estimator, "centers_")


def test_the_explanation_says_when_indices_disagree():
    for seed in range(8):
        choice = choose_n_clusters(GK(random_state=0), overlapping(200, 2, 4, seed)[0], range(2, 6))
        assert ("disagree" in choice.explanation) == (len(set(choice.picks.values())) > 1)


def test_a_degenerate_fit_does_not_win():
    choice = choose_n_clusters(FCM(random_state=0), np.tile(X[[0, 60, 120]], (9, 1)), range(2, 6))
    assert choice.best == 3
    assert "c = 4 and 5" in choice.explanation


def test_large_data_is_sampled_and_says_so():
    choice = choose_n_clusters(FCM(random_state=0), blobs(size=10_000)[0], range(2, 5))
    assert choice.best == 3
    assert "5,000 of the 30,000 rows" in choice.explanation


@pytest.mark.parametrize(
    ("estimator", "candidates"), [(FCM(), [1, 2]), (FCM(), [200]), (FCM(init=X[:3]), [3])]
)
def test_a_choice_that_cannot_be_made_is_refused(estimator, candidates):
    with pytest.raises(ValidationError):
        choose_n_clusters(estimator, X, candidates)

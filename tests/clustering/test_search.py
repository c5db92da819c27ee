"""`init="auto"`."""

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score

from benchmarks.scenes import elongated_mixture
from fuzzyviz import FCM, GG, GK
from tests.clustering.samples import ari, blobs, each_method, groups


def test_gg_recovers_elongated_mixtures():
    scenes = [elongated_mixture(seed) for seed in range(500, 560)]
    shortfalls = [
        adjusted_rand_score(scene.labels, scene.ideal)
        - ari(scene.labels, GG(scene.c, random_state=0).fit(scene.X, warn=False))
        for scene in scenes
    ]
    assert np.count_nonzero(np.array(shortfalls) > 0.05) <= 2


@pytest.mark.parametrize("Method", [FCM, GK])
def test_the_search_matches_the_best_of_many_single_starts(Method):
    for scene in map(elongated_mixture, range(500, 510)):
        singles = (Method(scene.c, init="k-means++", random_state=seed) for seed in range(15))
        lowest = min(single.fit(scene.X, warn=False).objective_ for single in singles)
        assert Method(scene.c, random_state=0).fit(scene.X, warn=False).objective_ < 1.02 * lowest


@pytest.mark.parametrize(("load", "least"), [(load_iris, 0.9), (load_wine, 0.85)])
def test_gg_is_not_lured_by_flat_or_tiny_clusters(load, least):
    X, labels = load(return_X_y=True)
    assert min(ari(labels, GG(random_state=seed).fit(X)) for seed in range(30)) > least


@each_method
def test_moves_mend_a_grid_of_many_groups(Method):
    X, labels = groups([(7 * i, 7 * j) for i in range(7) for j in range(7)], 1, 60)
    assert ari(labels, Method(49, random_state=0).fit(X, warn=False)) > 0.98


@each_method
def test_large_data_is_searched_on_a_sample(Method):
    X, labels = blobs(size=50_000)
    model = Method(random_state=0).fit(X)
    assert ari(labels, model) > 0.999
    assert model.n_iter_ <= 6

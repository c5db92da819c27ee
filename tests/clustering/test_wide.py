"""Many columns: matrix products, covariances kept as diagonals, and those that are left until asked for."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

from fuzzyviz import FCM, GG, GK, PCM, ValidationError
from fuzzyviz.clustering import loop
from fuzzyviz.clustering.engines.numba import threads
from tests.clustering import literal
from tests.clustering.samples import ari, each_method, each_shaped_method, kinds, overlapping

PUBLISHED = {"fcm": (FCM, {}), "gk": (GK, {"reg": 0}), "gg": (GG, {"reg_covar": 0})}
X, LABELS = overlapping(3001, 70, 6)


@pytest.mark.parametrize("method", PUBLISHED)
@pytest.mark.parametrize("shape", [(3001, 70, 6), (2001, 203, 5)])
def test_the_equations_hold_with_weights(method, shape):
    rows, labels = overlapping(*shape)
    Method, options = PUBLISHED[method]
    start, weights = (
        np.array([rows[labels == i][0] for i in range(shape[2])]) + 0.5,
        np.arange(len(rows)) % 2 + 1,
    )
    model = Method(shape[2], 1.3, max_iter=2, tol=0, init=start, **options).fit(
        rows, None, weights, warn=False
    )
    repeated = rows.repeat(weights, axis=0)
    u = literal.update_memberships(np.log(cdist(repeated, start, "sqeuclidean")), 1.3)
    for _ in range(2):
        clusters = literal.update_clusters(repeated, u, 1.3)
        u = literal.update_memberships(literal.log_distances(method, repeated, *clusters), 1.3)
    assert_allclose(model.memberships_.repeat(weights, axis=0), u, rtol=0, atol=1e-9)
    assert_allclose(model.centers_, clusters[0], rtol=0, atol=1e-10)
    assert_allclose(model.covariances_, clusters[1], rtol=0, atol=1e-9)


@each_method
def test_position_a_huge_constant_and_a_far_row_lose_no_digits(Method):
    seeds = np.unique(LABELS, return_index=True)[1]
    plain = Method(6, 1.3, max_iter=3, tol=0, init=X[seeds]).fit(X, warn=False)
    rows = np.column_stack([X + 1e7, np.full(len(X), 1e20 / 3)])
    moved = Method(6, 1.3, max_iter=3, tol=0, init=rows[seeds]).fit(rows, warn=False)
    assert_array_equal(moved.centers_[:, -1], 1e20 / 3)
    assert_allclose(moved.centers_[:, :-1] - 1e7, plain.centers_, atol=1e-6 if Method is FCM else 1e-3)
    assert (
        ari(LABELS[:900], Method(6, random_state=0).fit(np.vstack([X[:900], X[0] + 1e12]), warn=False)) == 1
    )


@each_method
def test_threads_change_no_bit_and_blas_gets_its_own_back(Method, monkeypatch):
    def fit(_):
        return Method(6, 1.3, 2, init="random", random_state=0).fit(X, warn=False).memberships_

    alone = fit(0)
    with threadpool_limits(2, user_api="blas"), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        monkeypatch.setattr(threads, "thread_count", lambda: 1)
        for memberships in pool.map(fit, range(4)):
            assert_array_equal(memberships, alone)
        assert threadpool_info() == before


@each_shaped_method
@pytest.mark.parametrize("name", ["sphere", "scaled-diagonal", "diagonal"])
@pytest.mark.parametrize("missing", [0, 0.1])
def test_diagonals_give_what_whole_matrices_do(Method, name, missing, monkeypatch):
    rows = overlapping(200, 5, 3)[0].round(1)
    rows[np.random.default_rng(0).random(rows.shape) < missing] = np.nan
    model = Method(covariance_type=name, init="k-means++", max_iter=6, tol=0, random_state=0)
    short = model.fit(rows, warn=False).clusters_
    monkeypatch.setattr(loop, "is_diagonal", lambda *_: False)
    whole = model.fit(rows, warn=False).clusters_
    assert (short.compact.shape[1], whole.compact.shape[1]) == (1, 5)
    for part in "covariances", "norm_matrices", "shapes":
        assert_allclose(getattr(short, part), getattr(whole, part), atol=1e-9)
    assert_allclose(short.memberships(rows), whole.memberships(rows), atol=1e-9)
    assert_allclose(short.typicality(rows), whole.typicality(rows), atol=1e-9)


@pytest.mark.parametrize("Method", [FCM, GK, GG, PCM])
def test_a_trace_of_thousands_of_columns_makes_no_square_matrix(Method):
    rows, labels = overlapping(30, 3000, 3)
    model, axes = Method(random_state=0), np.eye(3000, 2)
    model.trace(rows, warn=False)
    tracemalloc.start()
    last = model.trace(rows, warn=False).steps[-1].clusters
    last.shapes_along(axes), last.typicality(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 3000**2
    assert ari(labels, model) == 1


def test_fcms_covariances_are_those_of_the_rows_as_they_were_fitted():
    rows = X[:400].copy()
    model = FCM(6, init="k-means++", max_iter=4, random_state=0)
    trace = model.trace(rows, warn=False)
    expected = literal.update_clusters(rows, trace.memberships(-2), 2)[1]
    memberships = model.fit(rows, warn=False).memberships_.copy()
    rows[:] = 0
    assert_allclose(model.covariances_, expected, atol=1e-10)
    assert_array_equal(model.memberships_, memberships)
    assert_allclose(trace.steps[-1].clusters.variances, expected.diagonal(axis1=1, axis2=2))
    assert_allclose(trace.steps[-1].clusters.covariances_along(np.eye(70, 2)), expected[:, :2, :2])


def test_a_pickle_holds_the_covariances_and_not_the_rows():
    model = FCM(6, random_state=0).fit(X, warn=False)
    data = pickle.dumps(model)
    assert X[5, 5].tobytes() not in data
    assert_array_equal(pickle.loads(data).covariances_, model.covariances_)


def test_a_trace_without_room_keeps_its_first_iterations_and_its_last():
    model, size = GK(6, init="random", max_iter=9, tol=0, random_state=0), 6 * 70**2
    whole, short = (model.trace(X[:500], warn=False, most_values=most * size) for most in (10, 4))
    assert [(step.iteration, step.skipped) for step in whole.steps[1::2]] == [(k, 0) for k in range(1, 10)]
    assert [(step.iteration, step.skipped) for step in short.steps[1::2]] == [(1, 0), (2, 0), (9, 6)]
    for step in -2, -1:
        assert_array_equal(short.memberships(step), whole.memberships(step))
    with pytest.raises(ValidationError, match="6 whole covariances in 70 features are too many"):
        model.trace(X[:500], most_values=size)


def test_rare_flags_are_not_taken_for_repeats_but_a_sum_is():
    flags = np.zeros((len(X), 2))
    flags[0], flags[1, 0] = 1, 1
    assert kinds(FCM(6, random_state=0).fit(np.hstack([X[:, :30], flags])[:2000], warn=False)) == set()
    summed = np.column_stack([X[:, :30], X[:, :30].sum(axis=1)])
    assert kinds(FCM(6, random_state=0).fit(summed, warn=False)) == {"collinear-column"}


def test_tight_groups_far_apart_keep_their_distances_to_ten_digits():
    places = 1e3 * np.eye(6, 210)
    rows = np.tile(X, 3) * 1e-6 + places[LABELS]
    model = FCM(6, 2, max_iter=2, init=places).fit(rows, warn=False)
    assert_allclose(model.transform(rows), cdist(rows, model.centers_), rtol=1e-10)

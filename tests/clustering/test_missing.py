"""A row with missing cells is placed by the values that it has."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.datasets import load_wine

from fuzzyviz import EM, FCM, GG, GK, ValidationError, choose_n_clusters, validity_indices
from fuzzyviz.clustering import fits_no_cluster
from fuzzyviz.clustering.filling import filled
from tests.clustering.samples import ari, each_method, each_record, groups


def blanked(rows, share, seed=0):
    return np.where(np.random.default_rng(seed).random(rows.shape) < share, np.nan, rows)


WHOLE, LABELS = groups([(0, 0, 0, 0), (9, 0, 9, 0), (0, 9, 9, 9)], 1, 100)
WHOLE = WHOLE @ (np.eye(4) + 0.3)
X = blanked(WHOLE, 0.15)


@each_record
@pytest.mark.parametrize("init", ["auto", "k-means++"])
def test_every_method_uses_every_row(method, init):
    model = method.estimator(init=init, random_state=0)
    trace = model.trace(X, warn=False)
    assert ari(LABELS, model) > 0.85
    assert_allclose(trace.memberships(), model.memberships_, atol=1e-12)
    assert_allclose(model.predict_proba(X[5:6]), model.memberships_[5:6], atol=1e-12)
    assert_allclose(model.fit(X, warn=False).covariances_, trace.steps[-1].clusters.covariances, atol=1e-12)
    assert all(np.isfinite(trace.memberships(step)).all() for step in range(len(trace.steps)))
    assert np.isfinite(model.transform(X)).all()
    assert fits_no_cluster(model.typicality(X)).mean() <= 0.01


@pytest.mark.parametrize("noise", [False, True])
def test_a_mixtures_memberships_and_score_are_those_of_the_marginal_densities(noise):
    model = EM(random_state=0, covariance_type="full", noise=noise).fit(X)
    _, prior, log_widths = model.clusters_.noise or (0, 0, np.zeros(4))
    rows, total = X[~np.isnan(X).all(axis=1)], 0
    for row, u in zip(rows, model.predict_proba(rows), strict=True):
        known = ~np.isnan(row)
        densities = model.priors_ * [
            multivariate_normal(v[known], F[known][:, known]).pdf(row[known])
            for v, F in zip(model.centers_, model.covariances_, strict=True)
        ]
        assert_allclose(u, densities / densities.sum(), atol=1e-9)
        total += np.log((1 - prior) * densities.sum() + prior / np.exp(log_widths[known].sum()))
    assert model.score(rows) == pytest.approx(total)


def test_ems_likelihood_never_falls():
    trace = EM(init="random", reg_covar=0, random_state=0).trace(X, warn=False)
    assert np.diff([step.objective for step in trace.steps if step.kind == "memberships"]).min() > -1e-8


def test_one_gaussian_gets_the_regression_estimate_where_one_column_has_gaps():
    rows = WHOLE[:, :2].copy()
    rows[rows[:, 0] > 8, 1] = np.nan
    slope, intercept = np.polyfit(*rows[~np.isnan(rows[:, 1])].T, 1)
    model = EM(1, init="random", reg_covar=0, tol=0).fit(rows)
    assert model.centers_[0, 1] == pytest.approx(intercept + slope * rows[:, 0].mean())
    assert_allclose(model.clusters_.completed([[20, np.nan]]), [[20, intercept + slope * 20]])


def test_fcm_ends_in_the_equations_of_partial_distances():
    rows = X[~np.isnan(X).all(axis=1)]
    model = FCM(init="k-means++", tol=1e-12, random_state=0).fit(rows)
    pulls = 1 / np.nansum((rows[:, None] - model.centers_) ** 2, axis=2)
    assert_allclose(model.memberships_, pulls / pulls.sum(axis=1, keepdims=True), atol=1e-10)
    w = model.memberships_.T**2
    assert_allclose(model.centers_, w @ np.nan_to_num(rows) / (w @ ~np.isnan(rows)), atol=1e-8)


@each_method
def test_completed_rows_keep_their_values_and_come_near_the_lost_ones(Method):
    completed, lost = Method(random_state=0).fit(X).clusters_.completed(X), np.isnan(X)
    assert_array_equal(completed[~lost], X[~lost])
    assert np.abs(completed - WHOLE)[lost].mean() < np.abs(np.nanmean(X, axis=0) - WHOLE)[lost].mean() / 3


WINE, CULTIVARS = load_wine(return_X_y=True)
WINE = (WINE - WINE.mean(axis=0)) / WINE.std(axis=0)
HOLED_WINES = [blanked(WINE, 0.1, seed) for seed in range(8)]


@pytest.mark.parametrize("Method", [GG, EM, GK])
def test_wine_with_a_tenth_of_its_cells_blank_loses_little(Method):
    whole = ari(CULTIVARS, Method(random_state=0).fit(WINE))
    holed = [ari(CULTIVARS, Method(random_state=0).fit(rows)) for rows in HOLED_WINES]
    assert np.mean(holed) > whole - 0.05


def test_fcm_finds_the_same_centres_with_blank_cells():
    whole = FCM(random_state=0).fit(WINE)
    for rows in HOLED_WINES:
        assert ari(whole.predict(rows), FCM(random_state=0).fit(rows)) > 0.93


def test_filled_cells_keep_an_exact_relation():
    whole = np.random.default_rng(0).normal(size=(400, 8))
    whole[:, 0] = whole[:, 1] - 2 * whole[:, 2]
    rows = whole.copy()
    rows[::10, 0] = rows[1::10, 2] = np.nan
    assert_allclose(filled(rows), whole, atol=0.1)


def test_filled_cells_do_not_fall_between_groups():
    whole, _ = groups([(0, 0), (20, 20), (40, 0)], 1, 100)
    rows = whole.copy()
    rows[::5, 1] = np.nan  # A straight line would put them all near 7.
    assert np.abs(filled(rows) - whole).max() < 6


@pytest.mark.parametrize("n", [8, 300])
def test_filling_does_not_depend_on_units_and_keeps_what_is_known(n):
    rows, units = np.column_stack([X, blanked(np.full(len(X), 3.0), 0.1)])[:n], [1, 1e6, 1e-6, 7, 2]
    result = filled(rows)
    assert_array_equal(result[~np.isnan(rows)], rows[~np.isnan(rows)])
    assert (result[:, -1] == 3).all()
    assert_allclose(filled(rows * units + 5) - 5, result * units, rtol=1e-5)


def test_a_row_without_values_gets_the_priors_or_even_shares():
    rows = np.vstack([WHOLE[40:], np.full(4, np.nan)])
    mixture, plain = GG(random_state=0).fit(rows), FCM(random_state=0).fit(rows)
    assert_allclose(mixture.memberships_[-1], mixture.priors_)
    assert_allclose(plain.memberships_[-1], 1 / 3)


@each_record
def test_a_column_without_values_is_refused_by_name(method):
    with pytest.raises(ValidationError, match="Every cell of column 5 is missing"):
        method.estimator().fit(np.column_stack([X, np.full(len(X), np.nan)]))


@each_method
def test_indices_and_the_choice_of_c_take_missing_cells(Method):
    u = Method(random_state=0).fit(X).memberships_
    holed, whole = (validity_indices(rows, u, 2) for rows in (X, WHOLE))
    assert holed["silhouette"] == pytest.approx(whole["silhouette"], abs=0.03)
    assert choose_n_clusters(Method(random_state=0), X, range(2, 6)).best == 3


@pytest.mark.parametrize("distance", ["seuclidean", "mahalanobis"])
def test_a_norm_from_the_data_is_near_that_of_the_whole_rows(distance):
    holed, whole = (FCM(distance=distance, random_state=0).fit(rows, warn=False) for rows in (X, WHOLE))
    assert_allclose(
        holed.clusters_.norm_matrices[0].diagonal(), whole.clusters_.norm_matrices[0].diagonal(), rtol=0.3
    )

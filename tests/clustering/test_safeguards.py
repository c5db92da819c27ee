"""Each safeguard against its formula, and the defaults on every kind of awkward table."""

import math
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import kstest, multivariate_normal
from sklearn.base import clone
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score

from benchmarks.awkward import KINDS, STRAY, awkward_table
from fuzzyviz import EM, FCM, GG, GK, GathGeva, ValidationError, choose_n_clusters, validity_indices
from fuzzyviz.clustering import fits_no_cluster
from fuzzyviz.clustering.engines import choosing
from fuzzyviz.clustering.engines.numpy import NumpyEngine
from fuzzyviz.clustering.safeguards import models
from fuzzyviz.clustering.safeguards.fuzzifier import safe_m
from fuzzyviz.clustering.safeguards.ties import tie_floors
from fuzzyviz.defaults import COVARIANCE_MODELS
from tests.clustering.samples import ari, blobs, each_method, each_record, groups, kinds, textbook

X, LABELS = blobs(size=200)
WITH_COIN = np.column_stack([X, np.random.default_rng(1).integers(2, size=len(X))])
WITH_CODES = np.vstack([X, [(-999, 1), (4, -999), (-999, 8)]])
WIDE, WIDE_LABELS = groups(0.6 * np.random.default_rng(0).normal(size=(6, 100)), 1, 60)
each_shaped = pytest.mark.parametrize("Method", [GK, GG, EM])
each_guarded = pytest.mark.parametrize("Method", [FCM, GK, GG, EM])


@each_shaped
@pytest.mark.parametrize("kind", KINDS)
def test_an_awkward_table_is_recovered(Method, kind):
    table = awkward_table(kind, 1)
    model, grouped = Method(table.c, random_state=0).fit(table.X, warn=False), table.labels != STRAY
    assert adjusted_rand_score(table.labels[grouped], model.labels_[grouped]) > 0.85
    assert_allclose(model.memberships_.sum(axis=1), 1)


@each_guarded
@pytest.mark.parametrize("seed", range(3))
def test_a_far_group_that_the_sample_misses_gets_a_cluster(Method, seed):
    rows, labels = groups([(0, 0), (10, 0), (5, 9), (60, -50)], 1, [30_000] * 3 + [12], seed)
    model = Method(4, random_state=seed).fit(rows)
    assert_array_equal(model.labels_ == model.labels_[-1], labels == 3)


@each_shaped
def test_no_columns_unit_or_origin_matters(Method):
    rows = np.column_stack([WITH_CODES, np.arange(len(WITH_CODES)) % 2])
    plain, moved = (Method(random_state=0).fit(data) for data in (rows, rows * [1e-6, 20, 1e5] + [0, 7, -3]))
    assert_allclose(moved.memberships_, plain.memberships_, atol=1e-6)
    assert moved.safeguards_ == plain.safeguards_ != ()


def test_the_floor_is_the_variance_of_a_step_or_of_a_spike():
    rng = np.random.default_rng(0)

    def tie_floor(ordered, deviation):
        return tie_floors(np.append(ordered, [np.nan] * 9)[None], np.array([deviation]))[0]

    assert tie_floor(np.sort(rng.integers(5, size=500)) * 3.0, 4.2) == pytest.approx(9 / 12)
    spiked = np.concatenate([np.zeros(301), np.sort(rng.exponential(size=699))])
    assert tie_floor(spiked, 1.0) == pytest.approx(2 * math.pi * 0.3**2 / 12)
    assert tie_floor(np.sort(rng.normal(size=500)).round(4), 1.0) == 0


def test_a_split_on_a_coin_gains_nothing_over_one_cluster():
    rows = np.column_stack([np.random.default_rng(0).normal(size=4000), np.arange(4000) % 2])
    whole = EM(1, covariance_type="diagonal", noise=False).fit(rows)
    halves = EM(2, init=[(0, 0), (0, 1)], covariance_type="diagonal", max_iter=1).fit(rows, warn=False)
    assert halves.merit_ < whole.merit_ + 0.1  # The leaning can give 0.1 at most, for one column.
    assert textbook(EM, 2, random_state=0).fit(rows, warn=False).merit_ > whole.merit_ + 3


def literal_model(name, F, P, n, deviations):
    """The table in `models`, and the parameters that each has."""
    (c, p, _), rows, eye = F.shape, n * P[:, None, None], np.eye(F.shape[1])
    S = np.einsum("i,iab->ab", P, F)
    D, own, triangle = S * eye, (rows * F + S) / (rows + 1), p * (p + 1) / 2

    def scaled(G):
        t = np.einsum("ab,iab->i", np.linalg.inv(G), F)[:, None, None] / p
        return (rows * t + 1) / (rows + 1) * G

    G, parameters = {
        "sphere": (eye * deviations**2 * (S.diagonal() / deviations**2).mean(), 1),
        "scaled-diagonal": (scaled(D), p + c - 1),
        "diagonal": (own * eye, c * p),
        "shared": (S + D / n, triangle),
        "scaled": (scaled(S + D / n), triangle + c - 1),
        "blended": (
            (own + scaled(D) / S.diagonal() @ S) / 2 + D / n,
            triangle + (c - 1) * (triangle + 2) / 3,
        ),
        "full": (own + D / n, c * triangle),
    }[name]
    G = np.broadcast_to(G, F.shape)
    misfits = np.linalg.slogdet(G)[1] + np.einsum("iab,iab->i", np.linalg.inv(G), F)
    return G, n * P @ misfits + parameters * max(math.log(n / (2 * math.pi)), 4)


def test_the_compiled_models_and_their_choice_follow_the_formulas():
    rng, chosen = np.random.default_rng(0), set()
    for _ in range(150):
        n, P, floors = 10 ** rng.uniform(1.8, 3), rng.dirichlet([5] * 3), rng.uniform(0, 0.1, 4)
        common, own, turns = rng.uniform(size=3) * rng.integers(2, size=3)
        roots = np.eye(4) * np.exp(own * rng.normal(size=(3, 4, 1))) + common * rng.normal(size=(4, 4))
        roots = (roots + turns * rng.normal(size=(3, 4, 4))) * rng.uniform(1, rng.choice([1, 3]), (3, 1, 1))
        F, deviations = roots @ roots.mT, rng.uniform(1, 1.2, 4)
        expected = [literal_model(name, F + np.diag(floors), P, n, deviations) for name in COVARIANCE_MODELS]
        cheapest = int(np.argmin([cost for _, cost in expected]))
        chosen.add(cheapest)
        for asked, model in (*enumerate(range(len(expected))), (models.CHEAPEST, cheapest)):
            G, modelling = F.copy(), models.Modelling(asked, floors, deviations, np.ones(4))
            assert models.write_modelled(modelling, n, G, P, np.empty((3, 4, 4))) == model
            assert_allclose(G, expected[model][0], atol=1e-10)
    assert len(chosen) == len(COVARIANCE_MODELS)


@each_shaped
@pytest.mark.parametrize("init", ["auto", "fcm"])
@pytest.mark.parametrize("name", COVARIANCE_MODELS)
def test_a_model_can_be_asked_for_by_name(Method, init, name):
    model = Method(covariance_type=name, init=init, random_state=0).fit(X)
    F = model.covariances_
    assert (model.covariance_type_, ari(LABELS, model)) == (name, 1)
    assert (F[:, 0, 1] == 0).all() == (name in ("sphere", "scaled-diagonal", "diagonal"))
    assert np.allclose(F[0], F[1]) == (name in ("sphere", "shared"))


def test_where_nothing_is_needed_the_published_rule_runs():
    rows = np.vstack([X[i == LABELS] @ [[1, tilt], [0, 0.3]] + 40 * i for i, tilt in enumerate([-1, 0, 1])])
    model = GG(random_state=0).fit(rows)
    assert (model.safeguards_, model.covariance_type_, model.noise_, model.m_) == ((), "full", False, 2)
    assert model.score_ == pytest.approx(textbook(GG, random_state=0).fit(rows).score_)


@each_guarded
def test_stray_rows_are_set_aside_counted_and_marked(Method):
    model = Method(random_state=0)
    trace = model.trace(WITH_CODES)
    assert model.noise_ and ari(LABELS, model) == 1
    assert model.safeguards_[-1] == "A noise cluster takes the weight of stray rows."
    assert trace.safeguards == model.safeguards_
    assert fits_no_cluster(model.typicality(WITH_CODES))[-3:].all()
    assert model.score(WITH_CODES) == pytest.approx(model.score_)
    assert "noise" in trace.steps[-1].caption.words and "u_{0}" in model.clusters_.arithmetic.weight.formula
    assert_allclose(trace.memberships(), model.memberships_, atol=1e-12)
    assert not Method(random_state=0).fit(X).noise_
    assert Method(random_state=0, noise=True).fit(X).noise_
    assert ari(LABELS, Method(random_state=0, noise=False).fit(WITH_CODES, warn=False)) < 0.7
    asked = Method(init=[(0, 0), (10, 0), (5, 9)], noise=True, random_state=0).fit(WITH_CODES)
    assert ari(LABELS, asked) == 1


def test_fcm_with_noise_ends_in_daves_equations():
    model = FCM(random_state=0, tol=1e-12).fit(WITH_CODES)
    pulls = 1 / ((WITH_CODES[:, None] - model.centers_) ** 2).sum(axis=2)
    w = (pulls / (pulls.sum(axis=1, keepdims=True) + 1 / model.clusters_.noise.offset)) ** 2
    assert_allclose(model.centers_, w.T @ WITH_CODES / w.sum(axis=0)[:, None], atol=1e-9)


def test_em_with_a_background_ends_in_its_equations():
    rows = np.vstack([X, np.random.default_rng(0).uniform(-15, 25, (60, 2))])
    model = EM(random_state=0, tol=1e-12, covariance_type="full").fit(rows)
    _, prior, log_widths = model.clusters_.noise
    parts = zip(model.centers_, model.covariances_, model.priors_, strict=True)
    background = prior / np.exp(log_widths.sum())
    density = background + (1 - prior) * sum(P * multivariate_normal(v, F).pdf(rows) for v, F, P in parts)
    assert model.score_ == pytest.approx(np.log(density).sum())
    assert prior == pytest.approx((background / density).mean())
    assert prior == pytest.approx(60 / 660, abs=0.02)


@each_record
@pytest.mark.parametrize(("p", "size"), [(1, 300), (2, 300), (10, 100), (40, 30)])
def test_clean_gaussian_groups_have_few_rows_that_fit_no_cluster(method, p, size):
    (rows, _), (new, _) = (groups(np.outer([0, 8, 16], np.ones(p)), 1, size, seed) for seed in (0, 1))
    model = method.estimator(random_state=0).fit(rows, warn=False)
    assert fits_no_cluster(model.typicality(new)).mean() <= 0.01
    assert fits_no_cluster(model.typicality(rows)).mean() <= 0.01
    assert fits_no_cluster(model.typicality(rows[:1] - 30)).all()


def test_typicality_is_uniform_over_a_gaussian_group():
    rows, _ = blobs(size=1000)
    assert kstest(EM(random_state=0).fit(rows).typicality(blobs(5, 300)[0]), "uniform").pvalue > 0.01


def test_the_mean_traps_fcms_centres_just_above_the_bound_on_m():
    rows = WIDE[:, :12]
    bound, start = 2 * safe_m(rows) - 1, rows.mean(axis=0) + 1e-4 * rows[:2]
    fits = [FCM(2, m, 2000, 0, start).fit(rows, warn=False) for m in (bound - 0.05, bound + 0.05)]
    assert ["pile-up" in kinds(fit) for fit in fits] == [False, True]


@pytest.mark.parametrize("Method", [FCM, GK])
def test_m_is_lowered_only_in_many_columns(Method):
    model = Method(6, random_state=0).fit(WIDE)
    assert (
        model.m_ < 1.3 and f"m was lowered to {model.m_:g}, to keep the centres apart." in model.safeguards_
    )
    assert ari(WIDE_LABELS, model) > 0.95 and model.memberships_.max(axis=1).mean() > 0.7
    assert Method(random_state=0).fit(WITH_COIN).m_ == 2


def test_a_fitted_models_m_gives_the_indices_at_the_fitted_m():
    model = pickle.loads(pickle.dumps(FCM(6, random_state=0).fit(WIDE)))
    at_m, at_fitted, at_two = (validity_indices(WIDE, model.memberships_, m) for m in (model.m, model.m_, 2))
    assert at_m == at_fitted != at_two
    assert model.m == "auto" and type(clone(model).m) is str
    with pytest.raises(ValidationError, match="m_"):
        validity_indices(WIDE, model.memberships_, "auto")


@pytest.mark.parametrize(
    "model",
    [
        *(Method(init=init) for Method in (FCM, GK, GG, EM) for init in ("fcm", WITH_COIN[:3])),
        GK(reg=0),
        GG(reg_covar=0),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_named_start_or_no_ridge_runs_the_published_algorithm(model):
    rows = np.vstack([WITH_COIN, (-999, 0, 0)])
    model.set_params(random_state=0).fit(rows, warn=False)
    published = textbook(type(model), **model.get_params()).fit(rows, warn=False)
    assert_array_equal(model.memberships_, published.memberships_)
    assert model.safeguards_ == GathGeva(random_state=0).fit(rows, warn=False).safeguards_ == ()


@pytest.mark.parametrize("parameter", [{"noise": "yes"}, {"noise": 1}, {"covariance_type": "tied"}])
def test_a_bad_safeguard_is_refused_by_name(parameter):
    with pytest.raises(ValidationError, match=f"^{next(iter(parameter))} must be"):
        GG(**parameter).fit(X)


def test_the_caption_shows_the_model_and_the_floor():
    model = GG(random_state=0, covariance_type="shared")
    formulas = model.trace(WITH_COIN).steps[-2].caption.formulas
    assert formulas[-2:] == ("F_{i} ← F_{i} + h²/12", "F_{i} ← S")
    assert model.safeguards_ == (
        "All clusters share one covariance.",
        "Tied values in column 3 count as rounded.",
    )
    assert_allclose(model.covariances_[:, 2, 2], 1 / 4 + 1 / 12, atol=0.01)


@each_guarded
def test_the_numpy_engine_is_safeguarded_alike(Method, monkeypatch):
    rows = np.vstack([WITH_COIN, (-999, 0, 0)])
    compiled = Method(random_state=0).fit(rows)
    monkeypatch.setattr(choosing, "NumbaEngine", NumpyEngine)
    plain = Method(random_state=0).fit(rows)
    assert plain.noise_ and plain.safeguards_ == compiled.safeguards_
    assert_allclose(plain.memberships_, compiled.memberships_, atol=1e-9)


def test_the_best_merit_on_iris_is_the_sound_fit_and_n_init_keeps_it():
    rows, species = load_iris(return_X_y=True)
    starts = [(init, seed) for init in ("random", "k-means++", "fcm", "gk") for seed in range(50)]
    fits = [GG(init=init, random_state=seed).fit(rows, warn=False) for init, seed in starts]
    best = max(fits, key=lambda fit: fit.merit_)
    assert ari(species, best) > 0.9 > ari(species, max(fits, key=lambda fit: fit.score_))
    for model in textbook(GG, random_state=0), GG(init="k-means++", n_init=50, random_state=0):
        assert model.fit(rows).merit_ == pytest.approx(best.merit_, abs=1e-3)


@each_shaped
def test_wine_is_right_in_its_own_units(Method):
    rows, cultivars = load_wine(return_X_y=True)
    assert ari(cultivars, Method(random_state=0).fit(rows)) > 0.85


@each_method
def test_the_number_of_clusters_is_found_beside_a_coin(Method):
    assert choose_n_clusters(Method(random_state=0), WITH_COIN, range(2, 6)).best == 3

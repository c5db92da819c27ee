"""Findings about a fit, as records and as warnings."""

import warnings

import numpy as np
import pytest

from fuzzyviz import FCM, GG, GK, ValidationError
from fuzzyviz.clustering import ClusteringWarning
from tests.clustering.samples import blobs, each_method, each_shaped_method, groups, kinds, message

X, _ = blobs()


@each_method
@pytest.mark.parametrize("m", [1.1, 2, 4])
def test_a_good_fit_has_none(Method, m):
    assert Method(m=m, random_state=0).fit(X).diagnoses_ == ()


def test_each_is_a_warning_at_the_callers_line_unless_turned_off():
    model = FCM(init=X[[0, 1, 60]], max_iter=2, random_state=0)
    with pytest.warns(ClusteringWarning, match="cap of 2 iterations") as caught:
        model.fit(X)
    assert [str(warning.message) for warning in caught] == [found.message for found in model.diagnoses_]
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert "not-converged" in kinds(model.fit(X, warn=False))


def test_columns_go_by_the_names_given():
    rows = np.c_[X, np.ones(len(X))]
    model = FCM(random_state=0).fit(rows, warn=False, feature_names=["x", "y", "batch"])
    assert "“batch”" in message(model, "constant-column")
    with pytest.raises(ValidationError, match="feature_names"):
        model.fit(rows, feature_names=["x"])


def test_a_centre_that_no_point_reaches_is_empty_and_stays_put():
    model = FCM(m=1.001, init=[(0, 0), (8, 5), (900, 900)]).fit(X, warn=False)
    assert "cluster 3" in message(model, "empty")
    assert model.centers_[2].tolist() == [900, 900]


def test_coincident_centres_are_a_pile_but_the_arms_of_a_cross_are_not():
    piled = GK(init=[(0, 0), (8, 5), (0, 0)]).fit(X, warn=False)
    assert "clusters 1 and 3" in message(piled, "pile-up")
    arms, _ = groups([(0, 0), (0, 0)], [(5, 0.2), (0.2, 5)], 100)
    assert GK(2, random_state=0).fit(np.vstack([arms, -arms])).diagnoses_ == ()


@each_shaped_method
def test_a_ridge_that_had_to_grow_is_recorded(Method):
    model = Method(random_state=0).set_params(**{"reg_covar" if Method is GG else "reg": 0})
    model.fit(np.c_[X, X[:, 0]], warn=False)
    assert model.clusters_.collapsed.all()
    assert "clusters 1, 2 and 3" in message(model, "collapsed")


def test_a_cluster_that_only_the_ridge_keeps_from_being_flat_is_named():
    rows = X.copy()
    rows[:50, 1] = 0.25
    model = GG(init=[(10, 0), (0, 0), (5, 9)]).fit(rows, warn=False)
    assert "cluster 2 any thickness in column 2" in message(model, "collapsed")
    assert GG(reg_covar=1, random_state=0).fit(X * [1, 1e-9]).diagnoses_ == ()


def test_findings_can_follow_a_renumbering_of_the_clusters():
    model = FCM(init=[(0, 0), (8, 5), (0, 0)]).fit(np.c_[X[:, 0], np.zeros(150)], warn=False)
    column, pile = (diagnosis.renumbered(np.array([1, 2, 0])) for diagnosis in model.diagnoses_)
    assert column == model.diagnoses_[0]
    assert pile.clusters == (1, 2)
    assert "clusters 2 and 3" in pile.message

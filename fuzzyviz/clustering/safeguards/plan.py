"""Put the safeguards together: from what was asked for, to the start and the stage of the fit.

A Gaussian mixture is the scout for every method, since only a likelihood can weigh one covariance model
against another, or a background against none. GG and EM are their own scouts. GK and FCM go on from GG's
clusters, and FCM sends for it only if its own search leaves signs of stray rows.
"""

from dataclasses import dataclass, replace

import numpy as np

from fuzzyviz import defaults
from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.clusters import Clusters, whitening_of
from fuzzyviz.clustering.engines.choosing import in_memory
from fuzzyviz.clustering.loop import finish
from fuzzyviz.clustering.matrices import whitened
from fuzzyviz.clustering.safeguards import models
from fuzzyviz.clustering.safeguards.fuzzifier import ALWAYS_SAFE, safe_m
from fuzzyviz.clustering.safeguards.noise import Noise
from fuzzyviz.clustering.safeguards.survey import Survey
from fuzzyviz.clustering.stages import Stage
from fuzzyviz.clustering.starts import scouting
from fuzzyviz.clustering.starts.search import Search, roughly
from fuzzyviz.clustering.starts.seeding import Start

# Signs of stray rows: a row 5 times as far from its centre as the median row, or a cluster with under a
# tenth of an even share.
_FAR_D2, _SMALL_SHARE = 25.0, 0.1
# With this many rows per column in every cluster, full covariances need no help.
_AMPLE_ROWS = 10


@dataclass(frozen=True)
class Wishes:
    """The parameters that ask for safeguards. The defaults are the published algorithm."""

    covariance_type: str = defaults.PUBLISHED_COVARIANCE
    noise: bool | str = False
    choose_m: bool = False

    @property
    def has_model(self) -> bool:
        return self.covariance_type != defaults.PUBLISHED_COVARIANCE


def safeguarded_start(search: Search, fit: Stage, wishes: Wishes) -> tuple[Start, Stage]:
    """What `init="auto"` runs."""
    if wishes != Wishes() and _has_no_choice(search.rows, search.c):
        wishes = Wishes(noise=wishes.noise is True)
    if wishes.choose_m and not fit.method.learns_shape:
        fit = replace(fit, fuzzifier=safe_m(whitened(search.rows, fit.norm)))
    if not (wishes.has_model or wishes.noise or (wishes.choose_m and fit.method.learns_shape)):
        return search.auto_start(fit), fit
    if fit.method.learns_shape or wishes.noise is True:
        unused = search.rng.bit_generator.state
        found = scouting.scout(search, fit, _modelling(search, fit, wishes), bool(wishes.noise))
        if fit.method.objective.is_likelihood and wishes.noise is not True and _only_needs_a_search(found):
            search.rng.bit_generator.state = unused  # So that the run is the one without safeguards.
            return search.auto_start(fit), fit
    else:
        contest = search.contest(fit)
        if not _hints_at_strays(search, contest.leader()[1].clusters):
            return search.winner(contest), fit
        found = scouting.scout(search, fit, _modelling(search, fit, wishes), True)
        if not (found.has_strays or _has_small_cluster(found.clusters)):
            return search.winner(contest), fit
    fit = _informed(search, fit, wishes, found)
    return scouting.route(search, found, fit), fit


def with_wishes(search: Search, fit: Stage, wishes: Wishes) -> Stage:
    """The stage for a start that was named or given, with any safeguards that were asked for by name."""
    if wishes.has_model:
        fit = replace(fit, modelling=_modelling(search, fit, wishes))
    if wishes.noise:
        found = scouting.scout(search, fit, _modelling(search, fit, wishes), True)
        fit = _with_noise(fit, search.survey, found.clusters, _typical_rows(search, found))
    return fit


def _modelling(search: Search, fit: Stage, wishes: Wishes) -> models.Modelling | None:
    """The scout's. For a method that learns no shapes, it chooses freely."""
    if fit.method.learns_shape and not wishes.has_model:
        return None
    is_named = wishes.has_model and wishes.covariance_type != defaults.AUTO
    model = defaults.COVARIANCE_MODELS.index(wishes.covariance_type) if is_named else models.CHEAPEST
    varies = (search.bounds[0] < search.bounds[1]).astype(np.float64)
    return models.Modelling(model, search.survey.floors, search.survey.deviations, varies)


def _informed(search: Search, fit: Stage, wishes: Wishes, found: scouting.Findings) -> Stage:
    """The fit's stage, with the model, m and noise cluster that the scout's clusters call for."""
    clusters, typical = found.clusters, _typical_rows(search, found)
    if fit.method.learns_shape and not _needs_no_model(clusters, clusters.sizes.min()):
        fit = replace(fit, modelling=clusters.modelling)
    if found.has_strays or wishes.noise is True:
        fit = _with_noise(fit, search.survey, clusters, typical)
    if wishes.choose_m:
        norm = fit.norm
        if (
            fit.method.learns_shape and search.engine.p > ALWAYS_SAFE
        ):  # The norm that it would learn at m = 2.
            norm = whitening_of(
                finish(search.trials, roughly(fit), clusters, search.on_iteration).clusters.pooled
            )
        fit = replace(fit, fuzzifier=safe_m(whitened(typical, norm)))
    return fit


def _has_no_choice(rows: Floats, c: int) -> bool:
    """Whether there are no more distinct rows than clusters, so that each can have one to itself."""
    return len(set(rows[: 2 * c, 0].tolist())) <= c and len(np.unique(rows, axis=0)) <= c


def _only_needs_a_search(found: scouting.Findings) -> bool:
    """Whether the groups are hard to find, as where they cross, but no safeguard has anything to do.

    The published method's search is then better, since a model's imaginary row thickens thin groups.
    """
    clusters = found.clusters
    return not (found.has_strays or found.is_settled) and _needs_no_model(clusters, clusters.sizes.mean() / 3)


def _needs_no_model(clusters: Clusters, fewest_rows: float) -> bool:
    if clusters.modelling is None:
        return True
    is_ample = fewest_rows >= _AMPLE_ROWS * clusters.centers.shape[1]
    return clusters.modelling.model == models.FULL and is_ample and not clusters.modelling.floors.any()


def _typical_rows(search: Search, found: scouting.Findings) -> Floats:
    if found.clusters.noise is None:
        return search.rows
    strays = found.clusters.strays(in_memory(search.rows))
    return search.rows if strays.all() else search.rows[~strays]


def _with_noise(fit: Stage, survey: Survey, scouted: Clusters, typical: Floats) -> Stage:
    """Davé's δ² is the method's own d² to the farthest row that the scout did not give to the background."""
    if fit.method.objective.is_likelihood:
        return replace(fit, log_widths=np.log(survey.widths))
    if fit.method.learns_shape:
        own = Clusters.with_covariances(fit.method, 2.0, scouted.centers, scouted.compact, scouted.priors)
    else:
        own = Clusters.with_norm(fit.method, 2.0, scouted.centers, fit.norm)
    farthest = own.distances(in_memory(typical)).min(axis=1).max()
    return replace(fit, noise_d2=max(float(farthest) ** 2, 1e-300))


def _has_small_cluster(clusters: Clusters) -> bool:
    return bool(clusters.priors.min() < _SMALL_SHARE / len(clusters.priors))


def _hints_at_strays(search: Search, clusters: Clusters) -> bool:
    if _has_small_cluster(clusters):
        return True
    far = Noise(_FAR_D2 * float(np.median(clusters.measured(search.trials).min(axis=1))))
    crisp = replace(clusters, m=1.01, noise=far)  # So the nearest cluster decides.
    return bool(crisp.strays(search.engine).any())

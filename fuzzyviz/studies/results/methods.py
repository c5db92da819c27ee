"""A methods paragraph: all that someone else would need to repeat the fit."""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from fuzzyviz import defaults
from fuzzyviz.clustering import ATYPICAL, METHODS
from fuzzyviz.phrases import counted
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.studies.results.stability import STABLE_ROW

MOST_FEATURES_NAMED = 100
STANDARDISED = "Each feature was standardised to mean 0 and standard deviation 1 (with divisor n)."
PREPARATIONS = {
    "none": "The features were used in their own units.",
    "standard": STANDARDISED,
    "log": STANDARDISED,
    "rows": "Each row was standardised to mean 0 and standard deviation 1 across its own features.",
    "minmax": "Each feature was scaled to run from 0 to 1.",
}
COVARIANCES = {
    "sphere": "one sphere for all clusters, in standardised columns (EII)",
    "scaled-diagonal": "one diagonal shape, at each cluster's own volume (VEI)",
    "diagonal": "a diagonal matrix for each cluster (VVI)",
    "shared": "one matrix for all clusters (EEE)",
    "scaled": "one shape, at each cluster's own volume (VEE)",
    "blended": "a full matrix for each cluster, shrunk halfway to a shared shape",
    "full": "a full matrix for each cluster (VVV)",
}
SOFTWARE = f"The software was fuzzyviz {version('fuzzyviz')}, with NumPy {np.__version__}."
STARTS = {
    "auto": "the best of the starts that fuzzyviz's automatic search tried",
    "random": "random memberships",
    "k-means++": "centres chosen by k-means++",
}


def methods_paragraph(found: Findings) -> str:
    return " ".join([*_data(found), *_fit(found), *_afterwards(found), SOFTWARE])


def fit_paragraph(found: Findings) -> str:
    """The same, without what was made of the fit."""
    return " ".join([*_data(found), *_fit(found), SOFTWARE])


def estimator_call(found: Findings) -> str:
    """Python for an estimator that repeats the fit, with every parameter spelt out."""
    parameters = found.model.get_params() | {"random_state": found.model.seed_}
    with np.printoptions(threshold=2**31, floatmode="unique"):
        given = (f"{name}={_plain(value)!r}" for name, value in parameters.items())
        return f"{type(found.model).__name__}({', '.join(given)})"


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _data(found: Findings) -> Iterator[str]:
    dataset, (n, p) = found.dataset, found.dataset.values.shape
    names = f" ({', '.join(dataset.features)})" if p <= MOST_FEATURES_NAMED else ""
    yield f"We clustered {counted(n, 'row')} of {dataset.name} on {counted(p, 'feature')}{names}."
    if found.table is not None and len(found.table) > n:
        yield f"Of the table's {len(found.table):,} rows, {len(found.table) - n:,} were left out."
    if (gaps := np.isnan(dataset.values)).any():
        yield (
            f"{counted(int(gaps.sum()), 'cell')} in {counted(int(gaps.any(axis=1).sum()), 'row')} had no "
            "value; such rows were fitted and assigned by their known values alone."
        )
    if dataset.weights is not None:
        yield f"Rows were weighted, with weights that sum to {dataset.weights.sum():,.10g}."
    if logged := [dataset.scaling.axis_names(dataset.features)[j] for j in dataset.scaling.shifts]:
        yield f"Skewed features were first replaced by their logarithms: {', '.join(logged)}."
    yield PREPARATIONS[dataset.scaling.kind]


def _fit(found: Findings) -> Iterator[str]:
    model, method = found.model, found.model.clusters_.record
    given = model.get_params()
    settings = [f"c = {counted(found.c, 'cluster')}"]
    if method.has_m:
        settings.append(f"fuzzifier m = {model.clusters_.m:.6g}")
    if given.get("distance", "euclidean") != "euclidean":
        settings.append(f"the {given['distance']} distance")
    if method.ridge_parameter:
        ridge = given[method.ridge_parameter]
        settings.append(
            f"a ridge of {ridge:g} times each covariance's mean variance, in robustly scaled units"
        )
    yield f"The method was {method.name} ({method.origin}), with {', '.join(settings)}."
    yield from _safeguards(found)
    if found.choice:
        yield f"On the number of groups, by fuzzyviz's valley score: {found.choice.explanation}"

    first = f"a finished {METHODS[method.refines].label} run, itself from " if method.refines else ""
    yield f"The fit started from {first}{_start(found)}, with seed {model.seed_}."
    limit = "changed" if method.crisp else f"changed by {model.tol:g} or more"
    ending = (
        f"converged after {counted(model.n_iter_, 'iteration')}, when no membership {limit}"
        if model.converged_
        else f"was stopped without converging after {counted(model.n_iter_, 'iteration')}"
    )
    objective = method.objective.name[0].lower() + method.objective.name[1:]
    yield f"It {ending} ({objective} {model.objective_:.8g})."


def _safeguards(found: Findings) -> Iterator[str]:
    model, clusters = found.model, found.model.clusters_
    given = model.get_params()
    if given.get("m") == defaults.AUTO and clusters.m < defaults.M:
        yield f"m was lowered from {defaults.M:g} by fuzzyviz's rule for keeping the centres apart."
    if clusters.modelling is not None:
        how = ", chosen among six by BIC," * (model.covariance_type == defaults.AUTO)
        yield (
            f"The covariance model{how} was {COVARIANCES[clusters.covariance_type]}, after Celeux and "
            "Govaert (1995), with one imaginary row of the pooled covariance as a prior."
        )
        if tied := [found.dataset.features[j] for j in np.flatnonzero(clusters.modelling.floors)]:
            which = ", ".join(tied) if len(tied) <= MOST_FEATURES_NAMED else counted(len(tied), "feature")
            yield f"Tied values were taken as rounded, which puts a floor under the variances of {which}."
    elif clusters.record.learns_shape:
        yield "Each cluster had its own unconstrained covariance."
    if clusters.noise is not None and clusters.record.objective.is_likelihood:
        yield (
            "A uniform background (after Banfield and Raftery 1993), with an estimated prior of "
            f"{clusters.noise.prior:.3g}, took the weight of stray rows."
        )
    elif clusters.noise is not None:
        yield (
            f"A noise cluster (after Davé 1991), at a squared distance of {clusters.noise.offset:.4g}, "
            "took the weight of stray rows."
        )


def _start(found: Findings) -> str:
    model = found.model
    if not isinstance(model.init, str):
        return "given centres"
    repeats = f" (the best of {model.n_init} such starts)" if model.n_init > 1 else ""
    if model.init in defaults.WARM_STARTS:
        return f"up to {counted(model.init_iter, 'iteration')} of {METHODS[model.init].label}{repeats}"
    return STARTS[model.init] + repeats


def _afterwards(found: Findings) -> Iterator[str]:
    yield (
        "Each row was assigned to the cluster in which its membership is largest. Means and standard "
        "deviations (with divisor n) are of the assigned rows. A feature's separation is η², the share of "
        "its variance, as prepared for the fit, that lies between the clusters."
    )
    as_noise = "its noise membership is over ½, or if " * found.model.noise_
    yield (
        f"A row is stray if {as_noise}under {ATYPICAL:.1%} of a Gaussian cluster with its nearest "
        "cluster's centre and covariance would lie further out."
    ) + " Stray rows were left out of those summaries." * (not found.is_described.all())
    if stability := found.stability:
        resamples = counted(len(stability.overlaps), "resample")
        yield (
            f"For stability, the fit was repeated from new seeds on {resamples} of "
            f"{stability.resample_size:,} rows drawn with replacement, with c and the preparation held "
            "fixed. Each refit assigned all rows, and its clusters were paired one to one with the original "
            "ones so as to agree on the most rows. A cluster's overlap is its Jaccard index with its partner "
            f"(after Hennig 2007), and a row is stable if at least {STABLE_ROW:.0%} of the refits kept it in "
            "its cluster."
        )

"""How often the defaults find the true groups.

Run `python -m benchmarks.recovery`.
"""

from functools import partial
from statistics import fmean
from time import perf_counter
from typing import Any

from sklearn.metrics import adjusted_rand_score

import fuzzyviz
from benchmarks.peers import AT_DEFAULTS, DefaultFit, Rows
from benchmarks.publishing import duration, publish, table
from benchmarks.scenes import elongated_mixture
from fuzzyviz.clustering import compile_kernels

# The search was developed on seeds below 1000.
SEEDS = range(1000, 1200)
NEAR_ENOUGH = 0.05


def our_labels(method: str, X: Rows, c: int, seed: int, **parameters: object) -> Any:
    return getattr(fuzzyviz, method)(c, random_state=seed, **parameters).fit(X, warn=False).labels_


def contenders(method: str) -> dict[str, DefaultFit]:
    ours = {"**fuzzyviz**": partial(our_labels, method)}
    if method == "GG":
        ours["fuzzyviz, without safeguards"] = partial(
            our_labels, method, covariance_type="full", noise=False
        )
    return ours | AT_DEFAULTS[method]


def attempt(fit: DefaultFit, X: Rows, labels: Any, seed: int) -> tuple[float, float]:
    """ARI and seconds. A fit that fails on a singular matrix has found nothing."""
    c, started = len(set(labels)), perf_counter()
    try:
        found = fit(X, c, seed)
    except ValueError:
        return 0.0, perf_counter() - started
    seconds = perf_counter() - started
    return adjusted_rand_score(labels, found), seconds


def share(hits: int) -> str:
    return f"{hits} ({hits / len(SEEDS):.1%})"


def elongated_mixtures() -> None:
    scenes = [elongated_mixture(seed) for seed in SEEDS]
    bars = [adjusted_rand_score(scene.labels, scene.ideal) - NEAR_ENOUGH for scene in scenes]
    rows = []
    for method in reversed(AT_DEFAULTS):
        fits = contenders(method)
        results = [[attempt(fit, scene.X, scene.labels, 0) for fit in fits.values()] for scene in scenes]
        for name, own in zip(fits, zip(*results, strict=True), strict=True):
            aris, seconds = zip(*own, strict=True)
            hits = sum(ari >= bar for ari, bar in zip(aris, bars, strict=True))
            rows.append((method, name, share(hits), f"{fmean(aris):.3f}", duration(fmean(seconds))))
    publish(
        "recovery", table(("Method", "Package", f"Recovered of {len(SEEDS)}", "Mean ARI", "Mean time"), rows)
    )


def main() -> None:
    compile_kernels()
    elongated_mixtures()


if __name__ == "__main__":
    main()

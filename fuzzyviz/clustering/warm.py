"""Compile the kernels ahead of the first fit."""

from functools import cache

import numpy as np

from fuzzyviz.clustering.methods.registry import METHODS


@cache
def compile_kernels(*keys: str) -> None:
    """Compile the methods with these keys, or else all, or load them from the cache."""
    rows = np.random.default_rng(0).normal(size=(40, 2))
    for key in keys or METHODS:
        METHODS[key].bare_estimator(random_state=0).fit(rows, warn=False).transform(rows)

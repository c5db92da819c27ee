"""Compile the kernels ahead of the first fit."""

from functools import cache

import numpy as np

from fuzzyviz.clustering.estimators import FCM, GG


@cache
def compile_kernels() -> None:
    """Compile every kernel, or load it from the disk cache. Later calls return at once."""
    rows = np.random.default_rng(0).normal(size=(40, 2))
    FCM(random_state=0).fit(rows, warn=False)
    GG(random_state=0).fit(rows, warn=False).clusters_.project(np.eye(2), np.zeros(2))

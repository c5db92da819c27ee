"""Compile the kernels ahead of the first fit."""

import numpy as np

from fuzzyviz.clustering.estimators import GG


def compile_kernels() -> None:
    """Compile every kernel, or load it from the disk cache. Later calls return at once."""
    rows = np.random.default_rng(0).normal(size=(20, 2))
    GG(2, random_state=0).fit(rows, warn=False).clusters_.log_distances(rows)

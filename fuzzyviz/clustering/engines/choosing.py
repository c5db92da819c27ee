"""Which engine gets the rows."""

from typing import Any

from fuzzyviz.clustering import inputs
from fuzzyviz.clustering.arrays import Floats
from fuzzyviz.clustering.engines.gaps import GapEngine
from fuzzyviz.clustering.engines.numba import compiling
from fuzzyviz.clustering.engines.numba.engine import NumbaEngine
from fuzzyviz.clustering.engines.numpy import NumpyEngine
from fuzzyviz.clustering.engines.protocol import Engine, MemoryEngine


def in_memory(rows: Floats, weights: Floats | None = None) -> MemoryEngine:
    """The compiled engine, unless compiling is switched off or cells are missing."""
    usual = NumbaEngine if compiling.ENABLED else NumpyEngine
    engine = usual(rows, weights)
    if inputs.has_gaps(engine.bounds()) and inputs.has_gaps(rows):  # Infinity spoils the bounds too.
        return GapEngine(rows, weights, usual)
    return engine


def engine_for(rows: Any, weights: Floats | None = None) -> Engine:
    """An engine for rows from `inputs.as_table`."""
    if inputs.is_dask(rows):
        from fuzzyviz.clustering.engines.dask import DaskEngine  # Dask is optional.

        return DaskEngine(rows, weights)
    return in_memory(rows, weights)

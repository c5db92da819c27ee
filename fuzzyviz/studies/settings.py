"""Everything that decides a fit, apart from the data."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from fuzzyviz import defaults
from fuzzyviz.clustering import METHODS, Estimator, Method
from fuzzyviz.data.dataset import Dataset


@dataclass(frozen=True)
class Settings:
    """A setting that means nothing for the method is ignored."""

    method: str = defaults.METHOD
    c: int = defaults.N_CLUSTERS
    m: float | None = None
    """None is 2 or, under the safeguards, less where the centres would pile up."""
    init: str = defaults.INIT
    warmup: int = defaults.INIT_ITER
    seed: int = defaults.SEED
    tol: float = defaults.TOL
    max_iter: int = defaults.MAX_ITER
    ridge: float = defaults.RIDGE
    centers: tuple[tuple[float, ...], ...] | None = None
    """Centres placed by hand, in the data's own units. They take the place of `init`."""
    safeguards: Literal["auto", "on", "off"] = "auto"
    """Left alone they are on, except for data that is there to teach the published algorithm."""

    def __post_init__(self) -> None:
        if self.init in defaults.STARTS and self.init not in self.record.starts:
            object.__setattr__(self, "init", defaults.INIT)

    @property
    def record(self) -> Method:
        return METHODS[self.method]

    @property
    def start(self) -> str:
        """The start, as a person would name it."""
        if self.centers is not None:
            return "placed centres"
        return METHODS[self.init].label if self.init in defaults.WARM_STARTS else self.init

    def is_safeguarded(self, dataset: Dataset) -> bool:
        """Whether the fit may depart from the published algorithm, where this data calls for it."""
        return self.allows_safeguards and {"on": True, "off": False}.get(
            self.safeguards, not dataset.textbook
        )

    @property
    def allows_safeguards(self) -> bool:
        """A named start, placed centres or a ridge of 0 always run the published algorithm."""
        method = self.record
        has_any = method.has_m or method.has_noise
        is_unridged = method.ridge_parameter is not None and self.ridge == 0
        return has_any and self.init == defaults.INIT and self.centers is None and not is_unridged

    def parameters(self, dataset: Dataset) -> dict[str, Any]:
        """The same settings, as the estimator's keyword arguments."""
        method, guarded = self.record, self.is_safeguarded(dataset)
        placed = None if self.centers is None else dataset.scaling.place_points(np.array(self.centers))
        parameters: dict[str, Any] = {
            "n_clusters": self.c,
            "init": self.init if placed is None else placed,
            "random_state": self.seed,
            "max_iter": self.max_iter,
        }
        if method.has_m:
            parameters["m"] = self.m or (defaults.AUTO if guarded else defaults.M)
        if method.has_warm_up:
            parameters["init_iter"] = self.warmup
        if not method.crisp:
            parameters["tol"] = self.tol
        if method.ridge_parameter:
            parameters[method.ridge_parameter] = self.ridge
        if method.learns_shape:
            parameters["covariance_type"] = defaults.AUTO if guarded else defaults.PUBLISHED_COVARIANCE
        if method.has_noise:
            parameters["noise"] = defaults.AUTO if guarded else False
        return parameters

    def estimator(self, dataset: Dataset) -> Estimator:
        return self.record.bare_estimator(**self.parameters(dataset))

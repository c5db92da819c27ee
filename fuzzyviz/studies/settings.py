"""Everything that decides a fit, apart from the data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fuzzyviz.clustering import FCM, GG, GK
from fuzzyviz.data.scaling import Scaling

ESTIMATORS = {"fcm": FCM, "gk": GK, "gg": GG}
METHOD_NAMES = {"fcm": "Fuzzy c-means", "gk": "Gustafson-Kessel", "gg": "Gath-Geva"}
RIDGE_PARAMETERS = {"gk": "reg", "gg": "reg_covar"}
STARTS = ("random", "k-means++", "fcm", "gk", "auto")
WARM_STARTS = ("fcm", "gk")


@dataclass(frozen=True)
class Settings:
    method: str = "gg"
    c: int = 3
    m: float = 2.0
    init: str = "auto"
    warmup: int = 20
    seed: int = 0
    tol: float = 1e-5
    max_iter: int = 300
    ridge: float = 1e-6
    centers: tuple[tuple[float, ...], ...] | None = None
    """Centres placed by hand, in the data's own units. They take the place of `init`."""

    @property
    def start(self) -> str:
        """The start, as a person would name it."""
        if self.centers is not None:
            return "placed centres"
        return self.init.upper() if self.init in WARM_STARTS else self.init

    def parameters(self, scaling: Scaling) -> dict[str, Any]:
        """The same settings, as the estimator's keyword arguments."""
        parameters = {
            "n_clusters": self.c,
            "m": self.m,
            "init": self.init if self.centers is None else scaling.apply(np.array(self.centers)),
            "init_iter": self.warmup,
            "random_state": self.seed,
            "tol": self.tol,
            "max_iter": self.max_iter,
        }
        if self.method in RIDGE_PARAMETERS:
            parameters[RIDGE_PARAMETERS[self.method]] = self.ridge
        return parameters

    def estimator(self, scaling: Scaling) -> FCM | GK | GG:
        return ESTIMATORS[self.method](**self.parameters(scaling))

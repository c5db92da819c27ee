"""The values that a link or a lesson may give each setting of a fit. They are part of the link format."""

from fuzzyviz.defaults import METHOD_KEYS, STARTS
from fuzzyviz.studies.settings import Settings
from fuzzyviz.studies.values import Choice, Field, Number

MAX_CLUSTERS_IN_APP = 30
LARGEST_SEED = 999_999

SETTING_RANGES: dict[str, Field] = {
    "method": Choice(Settings.method, METHOD_KEYS),
    "c": Number(Settings.c, 2, MAX_CLUSTERS_IN_APP),
    "m": Number(Settings.m, 1.05, 5.0),
    "init": Choice(Settings.init, STARTS),
    "warmup": Number(Settings.warmup, 1, 50),
    "seed": Number(Settings.seed, 0, LARGEST_SEED),
    "tol": Choice(Settings.tol, (0.0, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2)),
    "max_iter": Number(Settings.max_iter, 1, 500),
    "ridge": Choice(Settings.ridge, (0.0, 1e-9, 1e-6, 1e-4, 1e-3, 1e-2, 0.1, 1.0, 10.0)),
    "safeguards": Choice(Settings.safeguards, ("auto", "on", "off")),
}

"""What went wrong in a fit, in plain words, with what to try."""

from dataclasses import dataclass


class ClusteringWarning(UserWarning):
    """A fit finished, but its result needs a second look."""


@dataclass(frozen=True)
class Diagnosis:
    kind: str
    message: str

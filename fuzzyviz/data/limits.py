"""How much data fuzzyviz takes on. Past a limit it refuses at once, rather than run out of memory."""

from fuzzyviz.errors import ValidationError

MAX_FILE_MB = 200
MAX_UNPACKED_MB = 500
MAX_ROWS = 2_000_000
MAX_LINES = 5_000_000  # Blank lines and comments are no rows, but take time too.
MAX_COLUMNS = 5_000
MAX_CELLS = 20_000_000
MAX_FEATURES = 1_000
MAX_CLUSTERS = 100
MAX_MEMBERSHIPS = 60_000_000
MAX_TRACED_VALUES = 15_000_000
MAX_REPEATED_VALUES = 300_000  # Clusters × features², in a study of many starts.
MAX_MODEL_VALUES = 7_000_000  # Clusters × features². Its file is then within MAX_FILE_MB.

BYTES_PER_MB = 2**20


def check_limit(amount: float, limit: int, unit: str, subject: str = "The table has") -> None:
    if amount > limit:
        raise ValidationError(f"{subject} more than {limit:,} {unit}, which is the limit.")


def check_table_size(n_rows: int, n_columns: int) -> None:
    check_limit(n_rows, MAX_ROWS, "rows")
    check_limit(n_columns, MAX_COLUMNS, "columns")
    check_limit(n_rows * n_columns, MAX_CELLS, "cells")


def check_repeated_covariances(c: int, n_features: int) -> None:
    if c * n_features**2 > MAX_REPEATED_VALUES:
        raise ValidationError(
            f"Each of these runs would learn {c} whole covariances in {n_features:,} features, which takes "
            "too long to repeat for every seed. Choose FCM, or fewer columns or clusters."
        )


def check_clusters(c: int, n_rows: int) -> None:
    if c > n_rows:
        raise ValidationError(f"{c} clusters need at least {c} rows, and there are {n_rows}.")
    if c > (most := min(MAX_CLUSTERS, MAX_MEMBERSHIPS // n_rows)):
        raise ValidationError(f"{c} clusters are too many for {n_rows:,} rows: the limit is {most}.")

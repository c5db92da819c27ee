"""What a fit can be asked for, and does unless asked. It imports nothing, so that `--help` can read it."""

#: The registry of methods, in the order in which they are offered. Each is `clustering/methods/KEY.py`.
METHOD_KEYS = (
    "fcm",
    "gk",
    "gg",
    "kmeans",
    "em",
    "pcm",
)
#: The starts that have a name. Those of `WARM_STARTS` first run the method of that key.
STARTS = ("random", "k-means++", "fcm", "gk", "auto")
WARM_STARTS = tuple(start for start in STARTS if start in METHOD_KEYS)
COLD_STARTS = tuple(start for start in STARTS if start not in WARM_STARTS)

#: The models of `clustering/safeguards/models.py`, simplest first. Asked for by name, the last is the
#: published rule.
COVARIANCE_MODELS = ("sphere", "scaled-diagonal", "diagonal", "shared", "scaled", "blended", "full")
PUBLISHED_COVARIANCE = COVARIANCE_MODELS[-1]
#: An estimator's default for m, covariance_type and noise: chosen from the data if `init` is too.
AUTO = "auto"

N_CLUSTERS = 3
#: The textbook's m, and what "auto" gives wherever that is safe.
M = 2.0
MAX_ITER = 300
TOL = 1e-5
INIT = "auto"
INIT_ITER = 20
N_INIT = 1
#: A choice of c tries every c up to the first of these, and goes on towards the second while that may help.
CLUSTERS_TRIED, MOST_CLUSTERS_TRIED = 8, 30
RIDGE = 1e-6
#: How many refits a check of stability takes, and may take.
RESAMPLES, MOST_RESAMPLES = 30, 1_000
#: For the app and the command. An estimator is its own method, and draws a seed unless it is given one.
METHOD = "gg"
SEED = 0

#: In per cent. A point is shared if its strongest membership, rounded, is below this. panel.js names it too.
SHARED_BELOW = 80

#: Beyond this, sums of squared distances overflow.
LARGEST_VALUE = 1e100

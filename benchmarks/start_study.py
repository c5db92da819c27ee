"""The Starts page's default study, against as many fits by soft-clustering."""

from functools import partial
from timeit import repeat

from soft_clustering import GathGeva

from benchmarks.publishing import duration, publish, table
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.presets import PRESETS, load_preset
from fuzzyviz.studies.settings import Settings
from fuzzyviz.studies.starts import study_starts


def by_peer(dataset: Dataset, c: int) -> None:
    """It has two of the four starts, so each gets twice the seeds. Its other defaults stay."""
    for seed in range(100):
        for start in ("random", "fcm"):
            GathGeva(c, init=start, random_state=seed).fit(dataset.X)


def main() -> None:
    rows = []
    for name in ("three-shapes", "four-in-a-row", "two-strips", "iris"):
        dataset, c = load_preset(name), PRESETS[name].c
        theirs = min(repeat(partial(by_peer, dataset, c), number=1, repeat=2))
        ours = min(repeat(partial(study_starts, dataset, Settings("gg", c)), number=1, repeat=2))
        rows.append([dataset.name, duration(theirs), duration(ours), f"{theirs / ours:.1f}×"])
    publish("start-study", table(["200 fits of GG", "soft-clustering", "fuzzyviz", "Ratio"], rows))


if __name__ == "__main__":
    main()

"""What a page has put in the player, kept so that it can be drawn again without running the page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from fuzzyviz.data.dataset import Dataset
from fuzzyviz.figures.framing import Framing
from fuzzyviz.figures.view import Plane, View
from fuzzyviz.player.messages import Show
from fuzzyviz.player.show import framing_of
from fuzzyviz.studies.numbering import Numbering
from fuzzyviz.studies.run import Run
from fuzzyviz.studies.settings import Settings
from fuzzyviz.ui.state.experiment import record
from fuzzyviz.ui.state.fields import Experiment

Draw = Callable[[Sequence[Run], View], Show]


@dataclass(frozen=True)
class Plan:
    """How a page gets from an experiment to its runs. These functions must not ask for the visitor."""

    numbers: str
    """The field that holds how its clusters are numbered."""
    runs: Callable[[Experiment], Sequence[Settings]] = lambda values: [record(Settings, values)]
    values: Callable[[Experiment], Experiment] = lambda experiment: experiment
    """The values in force. A lesson lays its own over the visitor's."""
    prefix: str = ""
    """Of the fields that the page's sliders and gestures set."""
    data: Callable[[Experiment], Dataset | None] = lambda values: None
    """The unedited data, where a slider of the page's own changes it."""


@dataclass(eq=False)
class Stage:
    plan: Plan
    experiment: Experiment
    unedited: Dataset
    runs: Sequence[Run]
    view: View
    draw: Draw
    run: str
    """Like `scene`, that of its show."""
    scene: str
    latest: Numbering | None = field(default=None, repr=False)
    """Of the last frame that was sent while a hand moved."""

    @property
    def dataset(self) -> Dataset:
        return self.runs[0].dataset

    @cached_property
    def values(self) -> Experiment:
        return self.plan.values(self.experiment)

    @cached_property
    def plane(self) -> Plane:
        return Plane.of(self.dataset, self.view.axes, [run.final_clusters for run in self.runs])

    @cached_property
    def framing(self) -> Framing:
        return framing_of(self.runs, self.view)

    @property
    def numbering(self) -> Numbering:
        """The colours that the visitor saw last."""
        return self.latest or Numbering.of(self.runs)

    @property
    def shows_features(self) -> bool:
        """The axes are features, and so stay what they are when a point moves."""
        return isinstance(self.view.axes, tuple) or len(self.dataset.features) <= 2

    @property
    def columns(self) -> list[int]:
        """The features on the axes, where it `shows_features`."""
        axes = self.view.axes if isinstance(self.view.axes, tuple) else (0, 1)
        return list(axes) if len(self.dataset.features) > 1 else [0]

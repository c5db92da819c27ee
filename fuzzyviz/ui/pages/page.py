"""What the app needs to know of a page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from fuzzyviz.studies.settings import Settings
from fuzzyviz.ui.state.chosen_data import ChosenData
from fuzzyviz.ui.state.fields import Experiment
from fuzzyviz.ui.state.visitor import visitor


@dataclass(frozen=True)
class Page:
    title: str
    draw: Callable[[ChosenData], None]
    draw_without_data: Callable[[], None] | None = None
    """For a page that has something to show when nothing is uploaded or drawn."""
    has_sidebar: bool = True
    has_m_bar: bool = False
    """On a narrow screen, m's slider also stands at the foot of the window."""
    speaks_of_c: bool = False
    """It says itself how many groups the data has."""
    stand_ins: Mapping[str, Callable[[], None]] = field(default_factory=dict)
    """What takes the place of a setting in the sidebar, if the page varies that setting itself."""
    runs: Callable[[], Sequence[Settings]] = lambda: [visitor().settings]
    """The settings of the runs that it shows. The sidebar offers only what means something for them."""
    opening: Callable[[], Experiment] = dict
    """The fields to set for a visitor who arrives without having chosen anything."""

    @property
    def path(self) -> str:
        return self.title.lower()

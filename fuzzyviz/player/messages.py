"""What crosses between Python and the player. `assets/types.js` has the same types."""

from typing import Literal, NotRequired, TypedDict

from fuzzyviz.figures.animation import Animation


class Caption(TypedDict):
    title: str
    rule: NotRequired[str]
    """A key of the show's `rules`."""
    score: NotRequired[str]
    shared: NotRequired[str]
    """How many of the points belong clearly to no one cluster."""


class Rule(TypedDict):
    formulas: list[str]
    """As HTML, so never with a user's text in them."""
    words: str


class Phase(TypedDict):
    """A labelled part of the timeline: a warm-up, or the fit itself."""

    words: list[str]
    """Its label, in pieces. A short bar shows only the first few."""
    warmUp: bool
    length: int
    """In half-steps."""


class PanelShow(TypedDict):
    title: str
    settings: str
    """In one line, for a saved picture."""
    plot: Animation
    steps: list[Caption]
    phases: list[Phase]
    ending: str
    m: float | None
    """None, like `c`, where nothing is fitted yet."""
    c: int | None


class Layer(TypedDict):
    """A switch for the traces of this name."""

    name: str
    about: str


class LegendEntry(TypedDict):
    """A piece of a saved picture's legend. One that is only words has an empty mark."""

    mark: str
    color: str
    name: str


class ClusterName(TypedDict):
    name: str
    color: str


class Quantity(TypedDict):
    """A number, a vector or a matrix."""

    name: str
    """As HTML."""
    rows: list[list[str]]


class Working(TypedDict):
    """What it takes to check a point's distances by hand."""

    formula: str
    """As HTML."""
    clusters: list[list[Quantity]]


class ArithmeticTable(TypedDict):
    columns: list[str]
    rows: list[list[str]]
    working: Working | None
    """None for random memberships."""


class ArithmeticStep(TypedDict):
    table: int
    note: str
    weighs: bool
    """The step uses the weights, rather than working out the memberships."""


class Arithmetic(TypedDict):
    """One point's sums. Each step names one of `tables`."""

    title: str
    position: str
    """The point's coordinates, and what to know about them."""
    clusters: list[ClusterName]
    tables: list[ArithmeticTable]
    steps: list[ArithmeticStep]


class AllowedGestures(TypedDict, total=False):
    pick: bool
    move: list[str]
    """The kinds of `MoveReport`."""
    putBack: bool
    draw: bool
    lastStroke: int
    """The id of the latest stroke that Python has seen."""


class BlobHandles(TypedDict):
    """Positions on the axes."""

    blob: list[float]
    tip: list[float]


class Following(TypedDict):
    """What the player needs to ask for frames while a hand moves."""

    secret: str
    sliders: dict[str, float | str]
    """The fields whose sliders it follows, with the values that this show was made for."""
    handles: list[BlobHandles]
    row: int
    """The row whose arithmetic is shown, which the keyboard can move; or 0."""
    moves: int
    """How many `MoveReport`s Python has answered, so that even one that changes nothing gives a new show."""


class Link(TypedDict):
    number: int
    """Changes whenever a link is followed."""
    step: int | None


class PageSettings(TypedDict, total=False):
    """What a page of the app may add to a show."""

    gestures: AllowedGestures
    hint: str
    link: Link
    following: Following
    openingStep: int | None
    """The step to open at, whenever `topic` changes."""
    topic: int | str
    introduce: bool
    """Play the run once, unasked."""
    reveal: int
    """A count whose rise scrolls the player into view."""
    cue: int
    """A count whose rise also plays it from the start."""


class Show(PageSettings):
    """Everything that the player displays."""

    panels: list[PanelShow]
    steps: int
    layers: list[Layer]
    rules: dict[str, Rule]
    config: dict[str, bool]
    """Plotly's."""
    scene: str
    """Zoom and step are kept while this stays the same."""
    run: str
    """Differs for any two fits."""
    side: list[Animation]
    arithmetic: Arithmetic | None
    footnote: str
    legend: list[LegendEntry]


class PickReport(TypedDict):
    row: int
    """Counted from 1, or 0 to close the arithmetic."""


class MoveReport(TypedDict):
    kind: Literal["center", "point", "blob", "tip"]
    """A blob's tip turns and stretches it."""
    index: int
    """Of a centre or a blob, from 0; or a point's row, from 1."""
    position: list[float]
    """Where it is held or was dropped, on the axes."""
    step: int


class FrameRequest(TypedDict):
    secret: str
    sliders: dict[str, str]
    """Those that have moved, each as it shows its value."""
    move: NotRequired[MoveReport]
    step: int | None
    """None for the end of the run."""
    isFirst: bool
    """The viewer is looking at the page's own show, and not at an earlier frame."""
    mayBeRough: bool
    """The hand is moving, so the frame may begin from the page's start without a search of its own."""


class Ghost(TypedDict):
    """Where a start would end."""

    plot: Animation
    words: str


class LiveFrame(TypedDict, total=False):
    """The answer to a `FrameRequest`: a show of one step or, for a dragged centre, a ghost."""

    show: Show
    step: int
    handles: list[BlobHandles]
    """Only if they have moved."""
    isRough: bool
    ghost: Ghost


class Stroke(TypedDict):
    id: int
    path: list[list[float]]


class DrawReport(TypedDict):
    strokes: list[Stroke]

"""The page of a movie: each panel with its heading and caption, and the legend under them."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from fuzzyviz.figures import style
from fuzzyviz.player.messages import PanelShow, Show
from fuzzyviz.player.movie.painting import paint, paint_annotations, rgba, set_up_axes
from fuzzyviz.player.movie.zooming import widened, with_soft_edges

# Lengths are in the pixels of a figure on the screen, which Matplotlib calls points. A movie has more.
PIXELS_PER_POINT = 4 / 3
# By the number of panels. In the movie's pixels, both sides are even, as H.264 needs.
SIZES = {1: (840, 630), 2: (1080, 510), 3: (1200, 510)}
PAD, LINE = 14, 18
HEADING, SCORE_WIDTH = 62, 95
TICKS_LEFT, TICKS_BELOW = 56, 42
QUIET = "#5b6270"


class Sheet:
    def __init__(self, show: Show) -> None:
        self.show = show
        self.width, self.height = SIZES[len(show["panels"])]
        self.figure = Figure(
            (self.width / 72, self.height / 72), dpi=72 * PIXELS_PER_POINT, facecolor="white"
        )
        self.canvas = FigureCanvasAgg(self.figure)
        self.panel_width = self.width / len(show["panels"])
        self.caption_top = self._legend() - LINE - 4
        self.title_ends: list[float] = []
        self.axes = [self._frame(place, panel) for place, panel in enumerate(show["panels"])]
        self._draw_background(zoomed_out=False)

    def picture(self, step: int) -> Image.Image:
        """Only what moves is drawn again. A run that has ended holds its last step."""
        early = self.show["panels"][0]["plot"].layout.get("meta", {}).get("early")
        is_early = bool(early) and step < min(early["until"], self.show["steps"] - 1)
        if is_early != self.is_zoomed_out:
            self._draw_background(is_early)
        self.canvas.restore_region(self.background)
        for place, (panel, axes) in enumerate(zip(self.show["panels"], self.axes, strict=True)):
            own_step, plot = min(step, len(panel["steps"]) - 1), panel["plot"]
            traces = plot.arrays_at(own_step)
            if is_early:
                traces = with_soft_edges(traces, widened(plot.layout))
            artists = [artist for trace in traces for artist in paint(axes, trace)]
            for artist in (
                artists + paint_annotations(axes, plot.layout) + self._words(place, panel, own_step)
            ):
                self.figure.draw_artist(artist)
                artist.remove()
        return Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")

    def _draw_background(self, zoomed_out: bool) -> None:
        """The early steps' ellipses need wider axes, as in the player."""
        for panel, axes in zip(self.show["panels"], self.axes, strict=True):
            layout = panel["plot"].layout
            x, y = widened(layout) if zoomed_out else (layout["xaxis"]["range"], layout["yaxis"]["range"])
            axes.set(xlim=x, ylim=y)
        self.canvas.draw()
        self.background, self.is_zoomed_out = self.canvas.copy_from_bbox(self.figure.bbox), zoomed_out

    def _frame(self, place: int, panel: PanelShow) -> Axes:
        left, room = place * self.panel_width + PAD, self.panel_width - 2 * PAD
        title = self._text(left, PAD, panel["title"], room - SCORE_WIDTH, size=16, weight="bold")
        self.title_ends.append(left + self._width(title))
        self._text(left, PAD + 24, panel["settings"], room, size=11, color=QUIET)
        bottom = self.caption_top - TICKS_BELOW
        box = left + TICKS_LEFT, self.height - bottom, room - TICKS_LEFT, bottom - HEADING
        axes = self.figure.add_axes(tuple(np.divide(box, [self.width, self.height] * 2)))
        set_up_axes(axes, panel["plot"].layout)
        return axes

    def _words(self, place: int, panel: PanelShow, step: int) -> list[Artist]:
        left, room = place * self.panel_width + PAD, self.panel_width - 2 * PAD
        caption = panel["steps"][step]
        said = panel["ending"] if step == len(panel["steps"]) - 1 else caption["title"]
        return [
            self._text(self.title_ends[place] + PAD, PAD, caption.get("score", ""), SCORE_WIDTH, size=16),
            self._text(left, self.caption_top, said, room, size=13),
        ]

    def _legend(self) -> float:
        """Entries flow into lines at the foot of the sheet. Returns where they begin."""
        placed: list[tuple[Text, float, int]] = []
        x, line = float(PAD), 0
        for entry in self.show["legend"]:
            mark = self._text(0, 0, entry["mark"], self.width, size=12, color=rgba(entry["color"]))
            name = self._text(0, 0, entry["name"], self.width - 3 * PAD, size=11, color=QUIET)
            indent = self._width(mark) + 4 * bool(entry["mark"])
            if x + indent + self._width(name) > self.width - PAD and x > PAD:
                x, line = PAD, line + 1
            placed += [(mark, x, line), (name, x + indent, line)]
            x += indent + self._width(name) + PAD
        top = self.height - PAD / 2 - LINE * (line + 1)
        for text, left, own_line in placed:
            text.set(
                position=(left / self.width, 1 - (top + LINE * (own_line + 0.5)) / self.height), va="center"
            )
        return top

    def _text(self, left: float, top: float, words: str, room: float, **font: Any) -> Text:
        """Cut short if it is wider than `room`."""
        font = {"color": style.DARK, "va": "top", "parse_math": False, **font}
        text = self.figure.text(left / self.width, 1 - top / self.height, words, **font)
        while (width := self._width(text)) > room:
            words = words[: min(int(len(words) * room / width), len(words) - 1)]
            text.set_text(f"{words}…")
        return text

    def _width(self, text: Text) -> float:
        return text.get_window_extent(self.canvas.get_renderer()).width / PIXELS_PER_POINT

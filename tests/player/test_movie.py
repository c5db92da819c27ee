from dataclasses import replace
from io import BytesIO

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence
from PIL.ImageColor import getrgb

from fuzzyviz.cli import main
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.generators import Recipe, generate
from fuzzyviz.data.presets import load_preset
from fuzzyviz.figures import style
from fuzzyviz.figures.view import View
from fuzzyviz.player.movie import movie
from fuzzyviz.player.movie.sheet import Sheet
from fuzzyviz.player.movie.steps import MOST_PICTURES, telling_steps
from fuzzyviz.player.show import build_show
from fuzzyviz.shipped import shipped
from fuzzyviz.studies.run import run
from fuzzyviz.studies.settings import Settings

BLOBS = load_preset("round-blobs")


def show_of(dataset=BLOBS, view=None, methods=("gk",), **settings):
    settings = {"init": "random", "max_iter": 2} | settings
    return build_show([run(dataset, Settings(each, **settings)) for each in methods], view or View())


def test_a_gif_loops_through_every_step_of_a_short_run():
    show = show_of()
    gif = Image.open(BytesIO(movie(show, "gif")))
    durations = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
    assert gif.info["loop"] == 0 and durations == [250] * (show["steps"] - 1) + [2000]
    true = np.asarray(Sheet(show).picture(show["steps"] - 1), dtype=int)
    assert np.abs(np.asarray(gif.convert("RGB")) - true).mean() < 2


def test_a_gif_keeps_the_colour_of_a_few_small_marks():
    show = build_show([run(BLOBS, Settings("fcm", max_iter=1))], View(), marked=[np.arange(150) < 2])
    pixels = np.asarray(Image.open(BytesIO(movie(show, "gif"))).convert("RGB"), dtype=int)
    assert np.abs(pixels - getrgb(style.MARK)).max(axis=2).min() < 24


@pytest.mark.parametrize("methods", [("gk",), ("fcm", "gk"), ("fcm", "gk", "gg")])
def test_an_mp4_is_what_powerpoint_plays_and_keeps_its_colours(methods):
    show = show_of(methods=methods, max_iter=1)
    content = movie(show, "mp4")
    with av.open(BytesIO(content)) as file:
        codec, (*_, last) = file.streams.video[0].codec_context, file.decode(video=0)
        assert (codec.name, codec.pix_fmt, codec.width % 2, codec.height % 2) == ("h264", "yuv420p", 0, 0)
    assert content.index(b"moov") < content.index(b"mdat")
    true = np.asarray(Sheet(show).picture(show["steps"] - 1), dtype=int)
    assert np.abs(last.to_ndarray(format="rgb24", src_colorspace="ITU709") - true).mean() < 2.5


def test_each_centre_is_painted_where_the_fit_put_it_and_in_its_colour():
    result = run(BLOBS, Settings("fcm")).numbered_steadily()
    sheet = Sheet(build_show([result], View()))
    pixels = np.asarray(sheet.picture(10**6))
    for cluster, (x, y) in enumerate(sheet.axes[0].transData.transform(result.cluster_parts[0])):
        row, column = round(len(pixels) - y), round(x)
        assert tuple(pixels[row, column - 9]) == getrgb(style.DARK)
        assert np.abs(pixels[row, column - 15].astype(int) - getrgb(style.PALETTE[cluster])).max() < 30


def test_a_long_or_large_run_keeps_its_ends_and_its_liveliest_steps():
    show = show_of(max_iter=200, tol=0)
    steps = telling_steps(show)
    assert len(steps) == MOST_PICTURES and steps[:8] == list(range(8)) and steps[-1] == show["steps"] - 1
    assert len(telling_steps(show_of(generate(Recipe(points=20_000)), max_iter=15, tol=0))) == 20


@pytest.mark.parametrize(
    ("dataset", "view", "c"),
    [
        (replace(BLOBS, features=(r"$\nosuch$", "<b>&"), name="$x^$ " * 40), View(cluster=1, point=3), 30),
        (load_preset("iris"), View(by_label=True), 3),
        (Dataset.from_values("", BLOBS.values[:, :1], ("x",)), View(), 2),
    ],
)
def test_any_plot_can_be_painted_with_no_text_over_other_text(dataset, view, c):
    sheet = Sheet(show_of(dataset, view, ("fcm", "gk"), c=c))
    assert sheet.picture(0) != sheet.picture(4)
    boxes = [text.get_window_extent() for text in sheet.figure.texts if text.get_text()]
    boxes += [axes.get_tightbbox() for axes in sheet.axes]
    assert not any(one.fully_overlaps(other) for k, one in enumerate(boxes) for other in boxes[:k])
    assert all(sheet.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_the_command_writes_a_comparison_and_refuses_other_formats(tmp_path, capsys):
    command = ["fit", str(shipped("datasets") / "butterfly.csv"), "-c2", "--init=random", "--max-iter=1"]
    assert main([*command, "--beside", "fcm,gk", "--movie", str(tmp_path / "run.GIF")]) == 0
    assert Image.open(tmp_path / "run.GIF").size == (1600, 680)
    for wrong in (["--movie", str(tmp_path / "run.avi")], ["--beside", "fcm"], ["--beside", "x"]):
        assert main([*command, *wrong]) == 2 and wrong[0] in capsys.readouterr().err


def test_a_movie_zooms_out_for_early_ellipses_and_back_in():
    show = show_of(load_preset("two-strips"), methods=("gg",), init="fcm", c=2, max_iter=30)
    sheet, plot = Sheet(show), show["panels"][0]["plot"]
    last = sheet.picture(show["steps"] - 1)
    sheet.picture(1)
    heights = np.concatenate([each["y"] for each in plot.arrays_at(1) if each.get("name") == "Ellipses"])
    assert np.nanmax(heights) > plot.layout["yaxis"]["range"][1]
    low, high = sheet.axes[0].get_ylim()
    assert low < np.nanmin(heights) and np.nanmax(heights) < high
    assert sheet.picture(show["steps"] - 1) == last

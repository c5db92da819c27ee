"""Pictures as people save them, and the figures of their pixels."""

import struct
import zlib
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from fuzzyviz.course.pictures.figures import picture_tiles
from fuzzyviz.course.pictures.landscape import landscape
from fuzzyviz.course.pictures.reading import CLUSTERED_PIXELS, read_pixels
from fuzzyviz.course.sources import picture_source
from fuzzyviz.errors import ValidationError
from fuzzyviz.studies.run import run
from fuzzyviz.studies.settings import Settings

PICTURE = Image.fromarray(landscape())
GREY = PICTURE.convert("L")


def saved(picture, kind="png", **options):
    picture.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def on_its_side():
    (exif := Image.Exif())[0x0112] = 6
    return saved(PICTURE.rotate(90, expand=True), "jpeg", exif=exif, quality=95)


def claiming(width, height):
    """A small PNG whose header says that it is this large."""
    file, header = saved(GREY), b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return file[:12] + header + struct.pack(">I", zlib.crc32(header)) + file[33:]


@pytest.mark.parametrize(
    ("file", "looks", "tolerance"),
    [
        (saved(PICTURE), PICTURE, 0),
        (saved(PICTURE.convert("RGBA")), PICTURE, 0),
        (saved(PICTURE.quantize()), PICTURE, 4),
        (saved(PICTURE, "jpeg", progressive=True, quality=95), PICTURE, 4),
        (saved(PICTURE.convert("CMYK"), "jpeg"), PICTURE, 5),
        (saved(PICTURE, "mpo", save_all=True, append_images=[GREY], quality=95), PICTURE, 4),
        (on_its_side(), PICTURE, 4),
        (saved(PICTURE.resize((1280, 960)), "jpeg"), PICTURE, 4),
        (saved(GREY), GREY, 0),
        (saved(GREY.convert("LA")), GREY, 0),
        (saved(GREY.convert("1")), GREY.convert("1"), 0),
        (saved(Image.fromarray(np.asarray(GREY).astype(np.uint16) * 257)), GREY, 0),
    ],
    ids=range(12),
)
def test_a_picture_is_read_as_it_looks(file, looks, tolerance):
    assert np.abs(read_pixels(file).astype(int) - np.asarray(looks.convert("RGB"))).mean() <= tolerance


def test_what_is_transparent_is_white():
    pixels = np.zeros((8, 8, 4), np.uint8)
    pixels[4:] = 200, 0, 0, 255
    palette = Image.fromarray(pixels).convert("RGB").quantize(2)
    for file in (saved(Image.fromarray(pixels)), saved(palette, transparency=palette.getpixel((0, 0)))):
        assert read_pixels(file)[[0, 7], 0].tolist() == [[255, 255, 255], [200, 0, 0]]


def test_a_large_picture_is_shrunk_and_keeps_its_shape():
    height, width, _ = read_pixels(saved(PICTURE.resize((300, 1200)))).shape
    assert 0.95 * CLUSTERED_PIXELS < height * width <= CLUSTERED_PIXELS and round(height / width) == 4


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (saved(PICTURE)[:5000], "cut short"),
        (saved(PICTURE, "jpeg")[:1500], "cut short"),
        (saved(PICTURE, "gif"), "not a PNG or JPEG"),
        (b"", "not a PNG or JPEG"),
        (claiming(8000, 7000), "50 million pixels"),
        (claiming(10_000, 10_000), "50 million pixels"),
        (claiming(60_000, 60_000), "50 million pixels"),
        (saved(PICTURE) + bytes(20 * 2**20), "20 MB"),
        (saved(Image.new("RGB", (20, 20), "red")), "one colour"),
        (saved(PICTURE.resize((2000, 2))), "too thin"),
    ],
    ids=range(10),
)
@pytest.mark.filterwarnings("error")
def test_a_bad_picture_is_refused_with_its_cause(file, words):
    with pytest.raises(ValidationError, match=words):
        read_pixels(file)


def test_each_map_holds_its_clusters_memberships_at_each_step():
    pixels = np.asarray(PICTURE.resize((16, 12)))
    result = run(picture_source("", pixels).whole, Settings("fcm", 3, 2, "random")).numbered_steadily()
    tiles = picture_tiles(result, (12, 16), None)
    for step in (0, 2, 4, -1):
        picture, segments, *maps = tiles.arrays_at(step)
        shown = np.stack([each["z"].ravel() for each in maps], axis=1)
        assert np.abs(shown - 100 * result.memberships(step)).max() <= 0.5
        assert np.array_equal(picture["source"][..., :3], pixels)
    painted = segments["source"][..., :3].reshape(-1, 3)
    assert np.abs(painted - result.cluster_parts[0][result.assigned]).max() <= 0.5

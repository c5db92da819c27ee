"""A PNG or JPEG, as people save them, into upright RGB pixels."""

import warnings
from io import BytesIO
from math import sqrt
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from fuzzyviz.data.limits import BYTES_PER_MB, check_limit
from fuzzyviz.errors import ValidationError

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
MAX_PICTURE_MB = 20
MAX_MEGAPIXELS = 50
# Every pixel is a point, and the player keeps a map of them for each cluster at each step.
CLUSTERED_PIXELS = 12_288
SHORTEST_SIDE = 4


def read_pixels(source: bytes | Path) -> NDArray[np.uint8]:
    """Shaped (height, width, RGB), and shrunk to a size that can be clustered step by step."""
    pixels = np.asarray(read_picture(source, CLUSTERED_PIXELS))
    if min(pixels.shape[:2]) < SHORTEST_SIDE:
        raise ValidationError(
            f"The picture is too small or too thin: a side is under {SHORTEST_SIDE} pixels."
        )
    if not np.ptp(pixels, axis=(0, 1)).any():
        raise ValidationError("The picture is all one colour, so there is nothing to segment.")
    return pixels


def read_picture(source: bytes | Path, most_pixels: int) -> Image.Image:
    size = len(source) if isinstance(source, bytes) else source.stat().st_size
    check_limit(size / BYTES_PER_MB, MAX_PICTURE_MB, "MB", "The picture has")
    try:
        with _opened(BytesIO(source) if isinstance(source, bytes) else source) as picture:
            picture.draft(None, _shrunk(picture, 4 * most_pixels))  # A JPEG can be decoded small.
            ImageOps.exif_transpose(picture, in_place=True)
            plain = _in_rgb(picture)
    except ValidationError:
        raise
    except UnidentifiedImageError:
        raise ValidationError("This is not a PNG or JPEG picture, whatever its name.") from None
    except (OSError, SyntaxError, ValueError):  # Pillow reports a broken file by any of these.
        raise ValidationError("The picture is damaged or cut short. Save or copy it again.") from None
    return plain.resize(_shrunk(plain, most_pixels), Image.Resampling.BOX)


def _opened(file: BytesIO | Path) -> Image.Image:
    """Only the header is read, so a small file that would unpack to a vast one costs nothing."""
    too_large = ValidationError(
        f"The picture has more than {MAX_MEGAPIXELS} million pixels, which is the limit."
    )
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(file, formats=["PNG", "JPEG"])
    except Image.DecompressionBombError:
        raise too_large from None
    if picture.width * picture.height > MAX_MEGAPIXELS * 1e6:
        picture.close()
        raise too_large
    return picture


def _in_rgb(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Pillow would clip 16-bit greys to white.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    paper, ink = Image.new("RGB", picture.size, "white"), picture.convert("RGBA")
    paper.paste(ink, mask=ink)
    return paper


def _shrunk(picture: Image.Image, most_pixels: int) -> tuple[int, int]:
    factor = min(1, sqrt(most_pixels / (picture.width * picture.height)))
    return max(1, int(picture.width * factor)), max(1, int(picture.height * factor))

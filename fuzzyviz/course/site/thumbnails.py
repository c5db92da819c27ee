"""A small picture of a lesson's data, for the contents. It shows no fit, and so gives no answer away."""

from base64 import b64encode
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

from fuzzyviz.course.lesson import Lesson
from fuzzyviz.figures import style

SIZE = np.array([288, 216])
MOST_POINTS = 600
# Drawn larger and then shrunk, since Pillow's discs have jagged edges.
OVERSAMPLING = 3


def thumbnail(lesson: Lesson) -> str:
    """As an address that holds the picture itself."""
    values = lesson.experiment.values()
    source = lesson.experiment.sources[values["dataset"]]
    if source.picture:
        picture = Image.fromarray(source.whole.values.astype(np.uint8).reshape(*source.picture, 3))
    else:
        points = source.whole.sample(MOST_POINTS).filled.take([values["x"], values["y"]], axis=1, mode="clip")
        picture, room = Image.new("RGBA", tuple(OVERSAMPLING * SIZE)), OVERSAMPLING * SIZE
        points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) * [1, -1]
        places = room / 2 + points * 0.42 / (np.max(np.abs(points) / room) or 1)
        pen, radius = ImageDraw.Draw(picture), OVERSAMPLING * min(6, 14 / len(points) ** 0.3)
        for place in places.tolist():
            pen.circle(place, radius, style.ACCENT_TEXT)
        picture = picture.reduce(OVERSAMPLING)
    picture.save(file := BytesIO(), "webp", quality=85)
    return f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}"

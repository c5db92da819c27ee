"""The site's files, by name. They use the app's articles, player and style sheets.

A page that is opened from a folder may neither fetch nor import its neighbours, but it may load them as plain
scripts. So every run is a script that hands over its bytes, and the player's modules come in an import map.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from math import prod
from urllib.parse import quote

from fuzzyviz.course.article import TEMPLATES, article_data
from fuzzyviz.course.catalog import Course
from fuzzyviz.course.lesson import Mistake
from fuzzyviz.course.site.runs import packed_runs
from fuzzyviz.course.site.thumbnails import thumbnail
from fuzzyviz.errors import ValidationError
from fuzzyviz.player.files import player_files
from fuzzyviz.player.offline import import_map

FOLDER = "fuzzyviz-files"
INDEX = "index.html"
STARTER = """document.head.append(Object.assign(document.createElement("script"), {{
  type: "importmap", textContent: {imports}
}}));
import("fuzzyviz/article_site.js").then((site) => site.start());
"""


def page_names(course: Course) -> list[str]:
    return [INDEX, *(f"{name}.html" for name in course.lessons)]


def build_site(
    course: Course, on_progress: Callable[[float], object] = lambda share: None
) -> dict[str, bytes]:
    site: dict[str, bytes] = {}

    def add(content: bytes, suffix: str) -> str:
        """Named after its content, so that no browser keeps an outdated one."""
        site[name := f"{FOLDER}/{sha256(content).hexdigest()[:16]}.{suffix}"] = content
        return name

    def add_deflated(content: bytes) -> str:
        return add(b'document.currentScript.deflated = "' + b64encode(content) + b'";\n', "js")

    own = player_files()
    files = {
        "style": add(own["player.css"] + own["article.css"] + own["site.css"], "css"),
        "player": add(STARTER.format(imports=json.dumps(import_map())).encode(), "js"),
    }
    # Deflated here, since not every host compresses what it sends.
    plotly = add_deflated(zlib.compress(own["plotly.min.js"], 9))
    lessons, done = course.lessons.values(), 0
    total = sum(prod(len(each.values) for each in lesson.experiment.controls.values()) for lesson in lessons)
    for lesson in lessons:
        runs = {}
        try:
            for key, packed in packed_runs(lesson):
                runs[key] = add_deflated(packed)
                on_progress((done := done + 1) / total)
        except ValidationError as error:
            raise Mistake(lesson.path, 1, f"One of its runs cannot be made. {error}") from None
        article = article_data(course, lesson, _address_of)
        page = {"article": article | {"html": ""}, "runs": runs, "plotly": plotly}
        template = TEMPLATES.get_template("lesson.html")
        site[f"{lesson.name}.html"] = template.render(
            lesson=lesson, html=article["html"], page=page, files=files
        ).encode()
    thumbnails = {lesson.name: thumbnail(lesson) for lesson in lessons}
    cover = TEMPLATES.get_template(INDEX).render(
        course=course, files=files, thumbnails=thumbnails, address_of=_address_of
    )
    return site | {INDEX: cover.encode()}


def _address_of(name: str) -> str:
    return f"{quote(name)}.html"

"""A lesson's Markdown as HTML. Raw HTML stays text, and nothing is loaded from anywhere else."""

import re
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from urllib.parse import parse_qsl, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from fuzzyviz.course.files.cues import read_cue
from fuzzyviz.course.lesson import Cue, Experiment, Mistake
from fuzzyviz.course.pictures.reading import read_picture
from fuzzyviz.course.sources import file_beside
from fuzzyviz.errors import ValidationError
from fuzzyviz.phrases import quoted

ILLUSTRATION_PIXELS = 600_000
# A browser would break the line between a formula and the comma after it.
BEFORE_PUNCTUATION = re.compile(r"<math>(?:(?!</math>).)*</math>[.,:;?)]+")
TEX = LatexToMathML(fancy_error=False)
MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable(["table", "smartquotes"])
MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_digits=False, allow_space=False, double_inline=True)
# Every address is judged below, where a bad one gets a sentence and does not silently stay text.
MARKDOWN.validateLink = lambda url: True  # type: ignore[method-assign]


def name_of(path: Path) -> str:
    """A lesson's name, in links and in the site."""
    return "-".join(re.findall(r"[^\W_]+", path.stem.lower()))


class Prose:
    """Typesets the parts of one lesson, and gathers what their links refer to."""

    def __init__(self, path: Path, experiment: Experiment) -> None:
        self.path, self.experiment = path, experiment
        self.cues: list[Cue] = []
        self.links: dict[str, int] = {}

    def paragraphs(self, text: str, first_line: int) -> str:
        return self._html(MARKDOWN.parse(text), first_line)

    def line(self, text: str, line: int) -> str:
        return self._html(MARKDOWN.parseInline(text), line)

    def _html(self, blocks: list[Token], first_line: int) -> str:
        line = first_line
        for block in blocks:
            line = first_line + block.map[0] if block.map else line
            for token in block.children or [block]:
                line += token.type in ("softbreak", "hardbreak")
                try:
                    self._finish(token, line)
                except ValidationError as error:
                    raise Mistake(self.path, line, str(error)) from None
        html = MARKDOWN.renderer.render(blocks, MARKDOWN.options, {})
        return BEFORE_PUNCTUATION.sub(r'<span class="unbroken">\g<0></span>', html)

    def _finish(self, token: Token, line: int) -> None:
        if token.type.startswith("math"):
            token.type, token.content = "html_inline", _typeset(token.content, token.type != "math_inline")
        elif token.type == "link_open":
            token.attrs = self._link(str(token.attrs["href"]), line)
        elif token.type == "image":
            token.attrs["src"] = self._picture(unquote(str(token.attrs["src"])))

    def _link(self, address: str, line: int) -> dict[str, str | int | float]:
        if address.startswith("?"):
            self.cues.append(read_cue(dict(parse_qsl(address[1:], keep_blank_values=True)), self.experiment))
            return {"class": "phrase", "role": "button", "tabindex": 0, "data-cue": len(self.cues) - 1}
        if re.match("https?://|mailto:", address, re.IGNORECASE):
            return {"href": address, "target": "_blank", "rel": "noopener noreferrer"}
        if re.fullmatch(r"[^/:]+\.md", address):
            self.links[name := name_of(Path(unquote(address)))] = line
            return {"data-lesson": name}
        raise ValidationError(
            f"A link cannot lead to {quoted(unquote(address))}. It may set controls, as in (?m=3); name a "
            "lesson, as in (shape.md); or begin with https://."
        )

    def _picture(self, name: str) -> str:
        file = BytesIO()
        read_picture(file_beside(name, self.path.parent), ILLUSTRATION_PIXELS).save(file, "webp", quality=88)
        return f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}"


def _typeset(tex: str, on_own_line: bool) -> str:
    try:
        formula = TEX.convert_with_local_state(tex.strip(), displaystyle=on_own_line)
    except LatexError as error:
        cause = str(error).partition(": ")[2]
        raise ValidationError(f"The formula {quoted(tex.strip())} cannot be typeset: {cause}") from None
    return f'<span class="formula">{formula}</span>' if on_own_line else formula

"""The built-in lessons, by name. Each is `lessons/NAME.md`."""

from fuzzyviz.studies.values import Text

# Links from before lessons had names count through these, so their order stays.
NUMBERED = ("membership", "half-steps", "fuzzifier", "shape", "volume", "starts", "outliers", "choosing-c")

LECTURES = {
    "Lecture 1: Three methods": NUMBERED,
    "Lecture 2: Relatives and real data": (
        "k-means",
        "em",
        "typicality",
        "dimensions",
        "real-tables",
        "image",
    ),
}


class LessonName(Text):
    expected = f"a lesson's name, or a number from 1 to {len(NUMBERED)}"

    def accepts(self, value: object) -> bool:
        return super().accepts(value) and not str(value).isdigit()

    def read(self, text: str) -> str:
        return {str(number): name for number, name in enumerate(NUMBERED, 1)}.get(text, text)

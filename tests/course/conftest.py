import re
from pathlib import Path

import pytest

from fuzzyviz.shipped import shipped

TEACHING = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")


@pytest.fixture
def teaching():
    return TEACHING


@pytest.fixture
def write(tmp_path):
    """Writes the manual's example, on a CSV of its own and with pairs of old and new text, into a folder."""
    example = re.search(r"```markdown\n(.*?)```", TEACHING, re.DOTALL)[1]
    (folder := tmp_path / "mine").mkdir()
    (folder / "bars.csv").write_bytes((shipped("datasets") / "two-bars.csv").read_bytes())

    def lesson(*pairs, name="Two bars.md"):
        text = example.replace("two-bars", "bars.csv")
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        (folder / name).write_text(text, encoding="utf-8")
        return folder / name

    return lesson

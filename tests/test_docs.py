"""The examples in the docs run, and their links lead somewhere."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from fuzzyviz.ui.state.link import from_query

ROOT = Path(__file__).parents[1]
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("datasets/*.md")]
}


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "```python" in text])
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for block in re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL):
        exec(compile(block, page, "exec"), names)
    assert any(getattr(value, "__module__", "").startswith("fuzzyviz") for value in names.values())


def test_links_between_pages_lead_somewhere():
    broken = []
    for page, text in PAGES.items():
        prose = re.sub(r"```.*?```|`[^`]*`", "", text, flags=re.DOTALL)
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            path = (ROOT / page).parent / target if target else ROOT / page
            headings = (
                re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE) if anchor else []
            )
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            if not path.exists() or (anchor and anchor not in anchors):
                broken.append((page, target, anchor))
    assert broken == []


def test_links_into_the_app_open_without_complaint():
    queries = re.findall(r"\?(v=1[^\s`)]*)", "\n".join(PAGES.values()))
    assert len(queries) > 5
    assert [problem for query in queries for problem in from_query(dict(parse_qsl(query))).problems] == []

"""Put a benchmark's tables on the screen and into docs/benchmarks.md."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def duration(seconds: float) -> str:
    unit, name = (1e-6, "µs") if seconds < 9.995e-4 else (1e-3, "ms") if seconds < 0.9995 else (1, "s")
    return f"{seconds / unit:.3g} {name}"


def publish(name: str, *paragraphs: str) -> None:
    """Print the paragraphs, and put them between the page's `<!-- name -->` and `<!-- end -->`."""
    text, page = "\n\n".join(paragraphs), DOCS / "benchmarks.md"
    print(text, end="\n\n", flush=True)
    section = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    updated = section.sub(lambda _: f"{text}\n\n", page.read_text(encoding="utf-8"), count=1)
    page.write_text(updated, encoding="utf-8")

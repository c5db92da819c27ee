"""A cross-table, each count shaded in its cluster's colour."""

from html import escape

from fuzzyviz.figures import style
from fuzzyviz.studies.results.crosstab import CrossTable
from fuzzyviz.studies.results.findings import Findings
from fuzzyviz.ui.results.summary import marked_name

DEEPEST_SHADE = 0.5
SHADING_CAPTION = "The deeper a cell's colour, the larger its share of its line."


def counts_html(found: Findings, crossed: CrossTable) -> str:
    def cell(cluster: int, count: int, total: int) -> str:
        shade = style.color(cluster, round(DEEPEST_SHADE * count / total, 3))
        return f'<td style="background:{shade}">{count:,}</td>'

    names = "".join(f'<th scope="col">{marked_name(found, i)}</th>' for i in range(found.c))
    lines = [f'<th scope="col">{escape(crossed.column)}</th>{names}']
    for value, counts in zip(crossed.counts.index, crossed.counts.to_numpy().tolist(), strict=True):
        cells = "".join(cell(i, count, sum(counts)) for i, count in enumerate(counts))
        lines.append(f'<th scope="row">{escape(value)}</th>{cells}')
    rows = "".join(f"<tr>{line}</tr>" for line in lines)
    return (
        f'<div class="counts" tabindex="0"><table aria-label="Rows by value and cluster">{rows}</table></div>'
    )

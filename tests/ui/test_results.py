import re
from dataclasses import replace

import pytest

from fuzzyviz.studies.results.crosstab import cross_table
from fuzzyviz.ui.results.counts import counts_html
from fuzzyviz.ui.state.fields import FIELDS
from tests.results.scenes import NASTY, described, shop
from tests.ui.test_pages import control, text_of


def sentences_of(app):
    assert not app.exception and not app.error
    return "".join(each.proto.body for each in app.get("html") if 'class="findings"' in each.proto.body)


@pytest.mark.parametrize("query", [{"preset": "wine"}, {"preset": "butterfly", "method": "pcm", "c": 7}])
def test_every_section_opens(visit, query):
    app = visit("results", **query)
    for field, section in (("section", None), ("detail", "features"), ("rows", "rows")):
        if section:
            control(app, "section").set_value(section).run()
        for option in set(FIELDS[field].options) - {"unstable"}:
            control(app, field).set_value(option).run()
            assert "divides" in sentences_of(app)


def test_names_follow_their_rows_through_a_refit(visit):
    app = visit("results", preset="round-blobs")
    app.text_input[0].set_value("<b>first")
    next(each for each in app.button if each.label == "Use these names").click().run()
    assert "&lt;b&gt;first" in sentences_of(app)
    control(app, "method").set_value("fcm").run()
    assert "&lt;b&gt;first" in sentences_of(app)
    control(app, "preset").set_value("iris").run()
    assert "first</b>" not in sentences_of(app) and app.text_input[0].value == ""


def test_stability_belongs_to_one_fit(visit):
    app = visit("results", preset="round-blobs", method="fcm", section="stability")
    next(each for each in app.button if each.label == "Check stability").click().run()
    assert "every cluster is stable" in text_of(app)
    control(app, "section").set_value("overview").run()
    assert "every cluster is stable" in sentences_of(app)
    control(app, "c").set_value(4).run()
    assert "refits" not in sentences_of(app)


def test_a_cross_table_shows_its_counts_and_keeps_text_as_text():
    found = described(shop()).renamed(["<u>one", "", ""]).found
    crossed = cross_table(found, "shelf")
    crossed = replace(crossed, column=NASTY, counts=crossed.counts.rename(index="<u>{}".format))
    html = counts_html(found, crossed)
    assert re.findall(r">(\d+)</td>", html) == list(map(str, crossed.counts.to_numpy().ravel()))
    assert set(re.findall(r"<(\w+)", html)) == {"div", "table", "tr", "th", "td", "span", "b"}
    assert html.count("&lt;u&gt;") == 4 and NASTY not in html

from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzyviz.data.generators import Recipe, generate
from fuzzyviz.studies.values import Choice, Mark, Number, Order, Records, Text
from fuzzyviz.ui.state.experiment import record
from fuzzyviz.ui.state.fields import FIELDS, defaults
from fuzzyviz.ui.state.link import from_query, to_query

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)

# What a version 1 link means by leaving a field out. Links in people's slides depend on every value here.
VERSION_1_DEFAULTS = (
    "source=preset&preset=three-shapes&scale=auto&blobs=3&points=450&elongation=5&orientation=30&fan=50"
    "&separation=5&size_imbalance=1&spread_imbalance=1&outliers=0&data_seed=0&method=gg&c=3&m=2&init=auto"
    "&warmup=20&seed=0&tol=1e-05&max_iter=300&ridge=1e-06&plane=features&x=0&y=1&heatmap=0&fcm_shape=circles"
    "&row=0&panels=3&a_method=fcm&b_method=gk&c_method=gg&a_init=shared&b_init=shared&c_init=shared&mark=none"
    "&seeds=50&replay_seed=0&sweep=c&max_c=8&from_cluster=1&to_cluster=2&lesson=1&lesson_data=lesson"
)


def values_of(field):
    if isinstance(field, Choice):
        return st.sampled_from(field.options)
    if isinstance(field, Number):
        return (st.integers if isinstance(field.low, int) else st.floats)(field.low, field.high)
    if isinstance(field, Mark):
        return st.text("0123456789abcdef", min_size=8, max_size=8)
    if isinstance(field, Text):
        return st.text("abc-é &", min_size=1, max_size=8)
    if isinstance(field, Records):
        return st.lists(st.tuples(*map(values_of, field.columns)), min_size=1, max_size=3).map(tuple)
    if isinstance(field, Order):
        return st.permutations([1, 2, 3]).map(tuple)
    number = st.floats(allow_nan=False, allow_infinity=False)
    return st.lists(st.tuples(number, number), min_size=2, max_size=4).map(tuple)


def opened(query):
    return from_query(dict(parse_qsl(query)))


@quick
@given(st.fixed_dictionaries({}, optional={name: values_of(field) for name, field in FIELDS.items()}))
def test_any_experiment_survives_the_url(changes):
    experiment = defaults() | {"data": "none"} | changes
    link = opened(urlencode(to_query(experiment)))
    assert (link.experiment, link.problems) == (experiment, [])


@quick
@given(st.sampled_from(list(FIELDS)), st.text(max_size=8) | st.sampled_from(["nan", "inf", "-1", "1e999"]))
def test_any_text_gives_a_usable_value_or_a_message(name, text):
    link = from_query({name: text})
    assert from_query(to_query(link.experiment)).problems == []
    assert link.experiment[name] == (FIELDS[name].default if link.problems else FIELDS[name].parse(text))


def test_version_1_defaults_are_frozen():
    link = opened(f"v=1&{VERSION_1_DEFAULTS}")
    assert (link.experiment, link.problems) == (opened("v=1").experiment, [])


def test_a_version_1_link_keeps_its_points_centres_and_step():
    link = opened(
        "v=1&source=blobs&blobs=2&elongation=9.5&outliers=3&data_seed=7&c=2&centers=-1.5_2.0~3.0_0.25&step=4"
    )
    assert (link.step, link.experiment["centers"]) == (4, ((-1.5, 2), (3, 0.25)))
    points = generate(record(Recipe, link.experiment)).values
    assert points[[0, -1]].ravel() == pytest.approx([7.273434, 3.87055, -3.936188, -11.140168], abs=1e-6)


def test_a_link_of_an_unknown_version_is_not_guessed_at():
    link = opened("v=3&m=3")
    assert link.experiment == defaults() and "newer" in link.problems[0]


def test_every_field_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "links.md").read_text(encoding="utf-8")
    assert [name for name in FIELDS if f"`{name}`" not in page] == []

"""Below the sample, pyarrow works in bulk. A line or a cell reads the same there as at the top."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzyviz import ValidationError, prepare, read_table
from fuzzyviz.data import bulk, limits
from fuzzyviz.data.tables import numerals
from fuzzyviz.data.tables.formats import lines

N = 2_500  # More lines than are ever sampled.
X = np.arange(N) / 4 + 0.25
ROWS = [f"n{i},{x},{i % 7}" for i, x in enumerate(X)]


def with_late(*late, end="\n"):
    return read_table(end.join(["name,x,y", *ROWS[:-20], *late, *ROWS[-20:], ""]).encode())


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("line", "cells", "set_aside"),
    [
        ("a,1.5", ["a", "1.5", ""], None),
        ("a,1.5,2,,", ["a", "1.5", "2"], None),
        ('a, "1.5", 2', ["a", "1.5", "2"], None),
        ('" a ""b""",1.5,2', [' a "b"', "1.5", "2"], None),
        ('"a\nb,c",1.5,2', ["a\nb,c", "1.5", "2"], None),
        ('"a\nb\nc,1,2\nd",1.5,2', ["a\nb\nc,1,2\nd", "1.5", "2"], None),
        ('a,1.5,"2', ["a", "1.5", '"2'], None),
        ('"a, b", 1.5,  2', ["a, b", "1.5", "2"], None),
        ('"# a",b,c', ["# a", "b", "c"], "a comment"),
        ('"a,1.5,2', ['"a', "1.5", "2"], None),
        ("% of a,1.5,2", ["% of a", "1.5", "2"], None),
        ("# a,b,c", ["# a", "b", "c"], "a comment"),
        (",,", ["", "", ""], "blank"),
        ("\ufeffname,x,y", ["name", "x", "y"], "the header again"),
    ],
)
def test_an_odd_line_keeps_its_place(line, cells, set_aside, end):
    table = with_late(line, end=end)
    assert table.cells.iloc[N - 20].tolist() == cells
    assert np.array_equal(np.delete(table.numbers["x"], N - 20), X)
    assert {reason: rows.tolist() for reason, rows in table.set_aside.items()} == (
        {set_aside: [N - 20]} if set_aside else {}
    )


@pytest.mark.parametrize("block_size", [1, 1_000, 1_000_000])
def test_short_rows_are_named_in_order_however_they_were_mended(monkeypatch, block_size):
    monkeypatch.setattr(lines, "BYTES_PER_BLOCK", block_size)
    rows = ["name,x,y", *ROWS[:20], "a,1.5", '"b,c",2.5', "", "d,3.5", "The end"]
    table = read_table("\n".join(rows).encode())
    assert table.numbers["x"][20:23].tolist() == [1.5, 2.5, 3.5]
    assert table.notes == ("Too few cells in rows 21, 22 and 23: the last columns are taken as blank there.",)
    assert table.set_aside["a comment"].tolist() == [23]


def test_blank_rows_at_the_foot_do_not_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert len(read_table(b"x,y\n" + b"1.5,2\n" * 10 + b",\n" * 100)) == 10


def test_a_refusal_counts_every_line_above_it():
    with pytest.raises(ValidationError, match=f"Line {N - 15} has 4 cells"):
        with_late("", '"two\nlines",1,2', "a,1,2,3")


@pytest.mark.parametrize(
    ("cell", "value"),
    [("1.", 1), ("(2.5)", -2.5), ("−3", -3), ('"1,234"', 1234), ("1.234", 1.234), ("1e400", np.nan)]
    + [(cell, np.nan) for cell in ("", "NA", "inf", "<0.1", "0x10", "12 kg")],
)
def test_an_odd_cell_leaves_its_neighbours_alone(cell, value):
    np.testing.assert_array_equal(with_late(f"a,{cell},2").numbers["x"], np.insert(X, N - 20, value))


@pytest.mark.parametrize(
    ("late", "value"), [("2.5", 2.5), ("2,5", 2.5), ("45.000", 45_000), ("1.200,5", 1200.5)]
)
def test_a_mark_that_first_shows_in_the_last_row(late, value):
    text = "a;b\n" + "".join(f"{100 + i % 800};1\n" for i in range(N)) + f"{late};1\n"
    assert read_table(text.encode()).numbers["a"][[0, -1]].tolist() == [100, value]


def test_a_total_under_a_long_table():
    table = read_table("\n".join(["name,x,y", *ROWS, f"Total,{X.sum()},"]).encode())
    assert np.array_equal(prepare(table).values[:, 0], X)


CELLS = [
    "1.5",
    "2,25",
    "-3",
    "1.234",
    "",
    "NA",
    "a b",
    " 4",
    '"q"',
    '"r;s"',
    '""',
    '"t\nu"',
    '"v',
    "#w",
    "é",
    "\t",
]


def outcome(data):
    try:
        table = read_table(data)
    except ValidationError as error:
        return str(error)
    numbers = {name: values.tobytes() for name, values in table.numbers.items()}
    return table.cells.to_dict("list"), numbers, table.notes, table.description, repr(table.set_aside)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    st.sampled_from(",;\t "),
    st.integers(1, 3),
    st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3) | st.just([]), max_size=5),
    st.lists(st.lists(st.sampled_from(CELLS), max_size=2), max_size=2),
    st.sampled_from([1, 20, 10_000]),
)
def test_bulk_reading_agrees_with_reading_line_by_line_and_cell_by_cell(
    separator, width, odd_rows, short_rows, block_size
):
    rows = [["x", "y", "z"], *[["0.5", "7", "8.25"]] * 6, *odd_rows, *short_rows, ["1.75", "2", "3"]]
    data = "".join(separator.join(row[:width]) + "\n" for row in rows).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BYTES_PER_BLOCK", block_size)
        patch.setattr(bulk, "CELLS_AT_ONCE", 2)
        in_bulk = outcome(data)
        patch.setattr(lines.Lines, "blocks_since", lambda *_: [])
        patch.setattr(numerals, "proven_mark", lambda _: "")
        patch.setattr(numerals, "simple_numbers", lambda cells, _: np.full(len(cells), np.nan))
        assert in_bulk == outcome(data)

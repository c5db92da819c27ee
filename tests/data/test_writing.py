import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzyviz import ValidationError, prepare, read_table
from fuzzyviz.data.dataset import Dataset
from fuzzyviz.data.writing import clusters_csv, dataset_csv, left_out_csv, results_csv, write_file

MEMBERSHIPS = np.array([[0.25, 0.75], [1.0, 0.0]])


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def export(text):
    table = read_table(text.encode())
    return results_csv(prepare(table), MEMBERSHIPS, table)


def test_every_row_and_column_stays_as_it_was():
    assert rows_of(export('id,x,note\n007,1.50,"a, ""b""\nc"\n008,NA,d\n009,-2e0,\n')) == [
        ["id", "x", "note", "membership_1", "membership_2", "cluster"],
        ["007", "1.50", 'a, "b"\nc', "0.25", "0.75", "2"],
        ["008", "NA", "d", "", "", ""],
        ["009", "-2e0", "", "1", "0", "1"],
    ]


def test_blank_rows_and_comments_keep_their_place():
    table = read_table(b"x,y\n,\n1,5\n# ask Ann, or Bo, or Cy\n,\noops,\n2,3\n,\n")
    dataset = prepare(table)
    assert [(row[0], row[-1]) for row in rows_of(results_csv(dataset, MEMBERSHIPS, table))[1:]] == [
        ("", ""),
        ("1", "2"),
        ("# ask Ann,or Bo,or Cy", ""),
        ("", ""),
        ("oops", ""),
        ("2", "1"),
        ("", ""),
    ]
    assert '"oops" in row 5' in dataset.notes[-1]
    assert [row[:2] for row in rows_of(left_out_csv(dataset, table))] == [
        ["row", "reason"],
        ["1", "blank"],
        ["3", "a comment"],
        ["4", "blank"],
        ["5", "no number in any feature"],
        ["7", "blank"],
    ]


def test_in_one_column_an_empty_line_is_a_blank_cell():
    assert [row[-1] for row in rows_of(export("x\n1.5\n\n2.5\n"))] == ["cluster", "2", "", "1"]


def test_rows_stay_aligned_from_block_to_block(monkeypatch):
    monkeypatch.setattr("fuzzyviz.data.writing.CELLS_PER_BLOCK", 1)
    monkeypatch.setattr("fuzzyviz.data.writing.FEWEST_ROWS_PER_BLOCK", 1_000)
    monkeypatch.setattr("fuzzyviz.data.tables.body.CELLS_PER_BLOCK", 300)
    monkeypatch.setattr("fuzzyviz.data.tables.formats.lines.BYTES_PER_BLOCK", 700)
    x = np.where(np.arange(2_500) % 7, np.random.default_rng(0).random(2_500).round(5), np.nan)
    table = read_table(pd.DataFrame({"x": x}).to_csv().encode())
    dataset = prepare(table)
    result = pd.read_csv(io.BytesIO(results_csv(dataset, np.hstack([dataset.X, 1 - dataset.X]), table)))
    np.testing.assert_array_equal(result["membership_1"], x)


def test_decimal_commas_export_like_the_clean_file():
    assert export("x;y\n1,5;1.200\n2,5;3\n") == export("x,y\n1.5,1200\n2.5,3\n")


def test_an_existing_cluster_column_is_not_replaced():
    header, first, _ = rows_of(export("x,cluster\n1,a\n2,b\n"))
    assert (header[1], first[1], header[-1], first[-1]) == ("cluster", "a", "cluster_2", "2")


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-A1", "@SUM(A1)", "-2+3", "\t=1", "\u00a0=1"])
def test_no_formulas(formula):
    header, first, _ = rows_of(export(f'=x,note\n-1.5,"{formula}"\n2,b\n'))
    assert (header[0], first[:2]) == ("'=x", ["-1.5", f"'{formula}"])


@pytest.mark.parametrize("formula", ["-1,-2", "-1\nA1", "-1-1"])
def test_no_formulas_among_negative_numbers(formula):
    table = read_table(f'x,y\n1.5,-2\n2.5,"{formula}"\n'.encode())
    rows = rows_of(results_csv(prepare(table, ["x"]), MEMBERSHIPS, table))
    assert [row[1] for row in rows] == ["y", "-2", f"'{formula}"]


def test_excel_is_told_the_encoding_only_when_it_matters():
    assert export("x,n\n1,é\n2,b\n").startswith(b"\xef\xbb\xbfx,")
    assert export("x,n\n1,e\n2,b\n").startswith(b"x,")


def test_results_without_a_table():
    dataset = Dataset.from_values("d", [[1, 2], [3, 4.5]], labels=np.array([1, np.nan]))
    assert rows_of(results_csv(dataset, MEMBERSHIPS)) == [
        ["x", "y", "label", "membership_1", "membership_2", "cluster"],
        ["1", "2", "1", "0.25", "0.75", "2"],
        ["3", "4.5", "", "1", "0", "1"],
    ]


def test_clusters_are_in_the_data_s_units():
    dataset = Dataset.from_values("d", [[0, 100], [2, 500]], scale="minmax")
    data = clusters_csv(dataset, np.array([[0.5, 0.25]]), np.array([[[1, 0.5], [0.5, 2]]]), np.array([1.0]))
    assert rows_of(data) == [
        ["cluster", "prior", "center_x", "center_y", "cov_x_x", "cov_x_y", "cov_y_y"],
        ["1", "1", "1", "200", "4", "400", "320000"],
    ]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(-1e12, 1e12), st.floats(-1e12, 1e12), st.sampled_from(["a", "1", None]))))
def test_a_dataset_reads_back_exactly(rows):
    x, y, labels = zip((0.1, 0.7, "a"), (1 / 3, -2.0, "b, c"), *rows, strict=True)
    dataset = Dataset.from_values("d", np.transpose([x, y]), labels=np.array(labels, dtype=object))
    again = prepare(read_table(dataset_csv(dataset)))
    assert np.array_equal(again.values, dataset.values)
    assert again.labels.tolist() == list(labels)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def until_the_disk_is_full():
        yield b"half"
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.csv"
    write_file(path, [b"ol", b"d"])
    with pytest.raises(ValidationError, match="No space left"):
        write_file(path, until_the_disk_is_full())
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("out.csv", b"old")]

import pytest

from fuzzyviz import ValidationError, prepare, read_table
from fuzzyviz.data import limits


def wide(n_columns):
    return "\n".join(",".join([cell] * n_columns) for cell in ("0.5", "1.5")).encode()


def test_file_size(tmp_path):
    with (tmp_path / "big.csv").open("wb") as stream:
        stream.truncate(limits.MAX_FILE_MB * limits.BYTES_PER_MB + 1)
    with pytest.raises(ValidationError, match=f"more than {limits.MAX_FILE_MB} MB"):
        read_table(tmp_path / "big.csv")


@pytest.mark.parametrize(("limit", "unit"), [("MAX_ROWS", "rows"), ("MAX_CELLS", "cells")])
def test_table_size(monkeypatch, limit, unit):
    monkeypatch.setattr(limits, limit, 10)
    assert len(read_table(b"x\n" + b"1\n" * 10)) == 10
    with pytest.raises(ValidationError, match=f"more than 10 {unit}"):
        read_table(b"x\n" + b"1\n" * 11)


def test_columns():
    with pytest.raises(ValidationError, match="more than 5,000 columns"):
        read_table(wide(limits.MAX_COLUMNS + 1))


def test_features():
    table = read_table(b"a,b\n1,2\n3,4\n")
    with pytest.raises(ValidationError, match="more than 1,000 features"):
        prepare(table, ["a"] * (limits.MAX_FEATURES + 1))


def test_endless_blank_lines():
    with pytest.raises(ValidationError, match="more than 5,000,000 lines"):
        read_table(b"x\n1\n2" + b"\n" * limits.MAX_LINES)


def test_one_endless_line():
    with pytest.raises(ValidationError, match="A line has more than"):
        read_table(b"1" * 2_000_000)


@pytest.mark.parametrize(("n_rows", "most"), [(5, 5), (1_000, 100), (limits.MAX_ROWS, 30)])
def test_most_clusters(n_rows, most):
    limits.check_clusters(most, n_rows)
    with pytest.raises(ValidationError, match=rf"{most + 1} clusters .* {most}\."):
        limits.check_clusters(most + 1, n_rows)

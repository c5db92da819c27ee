import io
import json
import os
import subprocess
import sys
from threading import Event

import numpy as np
import pandas as pd
import pytest

from fuzzyviz import ValidationError
from fuzzyviz.cli import main, progress

CENTERS = np.array([[0, 0], [5, 9], [10, 0]])


@pytest.fixture(autouse=True)
def blobs(tmp_path, monkeypatch):
    """Three blobs in data.csv, with y in units a thousand times smaller, and a gap in row 4."""
    monkeypatch.chdir(tmp_path)
    groups = np.repeat(range(3), 50)
    x, y = (CENTERS[groups] + np.random.default_rng(0).normal(size=(150, 2))).T
    x[3] = np.nan
    frame = pd.DataFrame({"id": range(150), "x": x, "y, mm": y * 1000, "kind": np.array(list("abc"))[groups]})
    frame.to_csv("data.csv", index=False)
    return frame


@pytest.fixture
def fit(capsys):
    def report(*arguments):
        assert main(["fit", *arguments, "--json"]) == 0
        captured = capsys.readouterr()
        assert captured.err == ""
        return json.loads(captured.out)

    return report


@pytest.mark.parametrize("algorithm", ["fcm", "gk", "gg"])
def test_finds_the_blobs_in_the_file_s_units(fit, algorithm):
    report = fit("data.csv", "-a", algorithm)
    assert (report["features"], report["n_rows"], report["n_dropped"]) == (["x", "y, mm"], 150, 0)
    assert (report["ari"], report["converged"], report["scale"]) == (1, True, "standard")
    assert np.allclose(np.array(sorted(report["centers"])) / [1, 1000], CENTERS, atol=0.4)
    assert report["indices"]["pc"] > 0.8


def test_rows_and_weights_are_the_user_s_to_choose(fit):
    report = fit(
        "data.csv", "--drop-rows", "1-2, 9", "--drop-incomplete", "--weight", "id", "--left-out", "left.csv"
    )
    assert report["left_out"] == {"on request": [1, 2, 9], "a number is missing": [4]}
    assert pd.read_csv("left.csv")["id"].tolist() == [0, 1, 3, 8]
    assert 'number in "id"' in report["notes"][0]
    assert main(["fit", "data.csv", "--keep-rows", "9-2"]) == 2


def test_runs_repeat_unless_the_seed_differs(fit):
    short = ["data.csv", "--init", "random", "--max-iter", "2"]
    assert fit(*short) == fit(*short)
    assert fit(*short)["centers"] != fit(*short, "--seed", "1")["centers"]


def test_chooses_the_number_of_clusters(fit):
    assert fit("data.csv", "-a", "fcm", "-c", "auto")["n_clusters"] == 3
    assert fit("data.csv", "-c", "auto", "--max-clusters", "4")["choice"]["candidates"] == [2, 3, 4]


def test_column_choices(fit):
    assert fit("data.csv", "--columns", '"y, mm", x')["features"] == ["y, mm", "x"]
    assert fit("data.csv", "--columns", "y, mm")["n_dropped"] == 0
    assert fit("data.csv", "--no-label")["ari"] is None


def test_reading_overrides(fit, blobs, tmp_path):
    text = "1:2\n" + blobs.rename(columns={"x": "Вес"}).to_csv(sep=":", decimal=",", index=False)
    (tmp_path / "odd.txt").write_text(text, encoding="cp1251")
    options = [
        "--separator",
        ":",
        "--decimal",
        "comma",
        "--encoding",
        "cp1251",
        "--skip-lines",
        "1",
        "--header",
    ]
    report = fit("odd.txt", *options)
    assert (report["features"][0], report["centers"]) == ("Вес", fit("data.csv")["centers"])


def test_outputs(fit, blobs, tmp_path):
    report = fit("data.csv", "-o", "out.csv", "--centers", "centers.csv", "--html", "run.html")
    result = pd.read_csv("out.csv")
    pd.testing.assert_frame_equal(result.iloc[:, :4], blobs)
    assert result["cluster"].notna().all()
    assert np.allclose(result.filter(like="membership").sum(axis=1), 1)
    assert np.allclose(pd.read_csv("centers.csv").filter(like="center"), report["centers"])
    assert "<html" in (tmp_path / "run.html").read_text(encoding="utf-8")
    assert report == fit("data.csv")


def test_summary(capsys):
    assert main(["fit", "data.csv", "-a", "gk", "--init", "random", "--max-iter", "2", "-o", "out.csv"]) == 0
    out = capsys.readouterr().out
    for part in (
        "150 rows, 2 features",
        "row 4",
        "without converging",
        "Centre: x",
        "Warning:",
        "Wrote out.csv",
    ):
        assert part in out


def test_a_column_name_cannot_steer_the_terminal(capsys, blobs):
    blobs.rename(columns={"x": "x\x1b[2J"}).to_csv("data.csv", index=False)
    assert main(["fit", "data.csv"]) == 0
    assert "\x1b" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit", "FILE"),
        ("fit nothing.csv", "Cannot read nothing.csv"),
        ("fit data.csv -c 1", "from 2 to 100"),
        ("fit data.csv -c many", "auto or a whole number"),
        ("fit data.csv -m 1", "above 1"),
        ("fit data.csv -m nan", "above 1"),
        ("fit data.csv --tol -1", "--tol"),
        ("fit data.csv -a dbscan", "invalid choice"),
        ("fit data.csv -a kmeans -m 3", "no fuzzifier"),
        ("fit data.csv -a pcm --init gk", "no gk start"),
        ("fit data.csv --columns z", 'no column "z"'),
        ("fit data.csv --skip-lines 148 -c 5", "5 clusters need at least 5 rows, and there are 3"),
        ("fit data.csv -c 3 --max-clusters 5", "goes with -c auto"),
        ("fit data.csv -o ./data.csv", "never overwritten"),
        ("fit data.csv --html link.csv", "never overwritten"),
        ("fit data.csv -o a.csv --centers a.csv", "two outputs"),
        ("fit data.csv -o nowhere/a.csv", "no folder"),
        ("fit data.csv -o .", "not an ordinary file"),
        ("fit data.csv -o a.xlsx", "results are CSV"),
        ("--port 99999", "from 1 to 65535"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(capsys, tmp_path, arguments, cause):
    os.link("data.csv", "link.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(arguments.split()) == 2
    captured = capsys.readouterr()
    assert (captured.out, captured.err.count("\n")) == ("", 1)
    assert cause in captured.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_without_a_command_it_serves_the_app(monkeypatch, capsys):
    calls = []

    def serve(*arguments, open_browser, public_names, lessons):
        calls.append((*arguments, open_browser, lessons, *public_names))
        raise ValidationError("The port is in use.")

    monkeypatch.setattr("fuzzyviz.ui.server.serve", serve)
    options = ["--port", "8080", "--base-path", "lab", "--no-browser", "--allow-host", "lab.invalid"]
    assert main([]) == main(options) == 2
    assert calls == [
        ("127.0.0.1", None, "", True, None),
        ("127.0.0.1", 8080, "lab", False, None, "lab.invalid"),
    ]
    assert capsys.readouterr().err == "fuzzyviz: The port is in use.\n" * 2


@pytest.mark.parametrize(("arguments", "shown"), [("fit --help", "examples:"), ("--version", "fuzzyviz ")])
def test_help_imports_nothing_heavy(arguments, shown):
    command = [sys.executable, "-X", "importtime", "-m", "fuzzyviz", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert shown in done.stdout
    assert not any(module in done.stderr for module in ("numpy", "pandas", "streamlit"))


@pytest.mark.parametrize("labels", ["uvw", "uvwuvx"])  # In the second, two groups tie for one cluster.
def test_a_plain_fit_imports_no_slow_library_that_it_can_do_without(labels):
    rows = np.random.default_rng(0).normal(size=(90, 2)) + np.arange(90)[:, None] % 3 * 9
    frame = pd.DataFrame(rows, columns=["a", "b"]).assign(label=np.resize(list(labels), 90))
    frame.to_csv("three.csv", index=False)
    command = [sys.executable, "-X", "importtime", "-m", "fuzzyviz", "fit", "three.csv", "-o", "out.csv"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Recommended: c = 3" in done.stdout
    slow = ("sklearn", "scipy.stats", "scipy.optimize", "plotly", "streamlit")
    assert [module for module in slow if module in done.stderr] == []


def test_progress_shows_on_a_terminal(monkeypatch):
    shown = Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "Fitting: round 1" in text:
                shown.set()
            return super().write(text)

    monkeypatch.setattr(sys, "stderr", Terminal())
    # The wait counts from the start of the command, not of this stage.
    monkeypatch.setattr(progress, "SECONDS_BEFORE_SHOWING", 3_600)
    monkeypatch.setattr(progress, "STARTED", progress.STARTED - 3_600)
    with progress.Progress("Fitting") as line:
        line.count()
        assert shown.wait(timeout=60)


def test_without_c_the_recommended_number_is_fitted(fit):
    pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)) + np.arange(200)[:, None] % 4 * 9).to_csv(
        "four.csv", index=False, header=["a", "b"]
    )
    report = fit("four.csv")
    assert report["n_clusters"] == report["choice"]["best"] == 4
    assert max(report["choice"]["scores"], key=report["choice"]["scores"].get) == "4"
    assert fit("four.csv", "-c", "3")["choice"] is None


@pytest.mark.parametrize("method", ["fcm", "gk", "gg", "kmeans", "em", "pcm"])
def test_no_groups_is_said_first_and_every_output_is_still_written(capsys, method):
    rows = np.random.default_rng(0).normal(size=(100, 3))
    pd.DataFrame(rows, columns=["a", "b", "c"]).to_csv("noise.csv", index=False)
    outputs = "-o out.csv --centers centers.csv --html run.html --report report.html --stability 2"
    assert main(f"fit noise.csv -a {method} --max-clusters 3 {outputs}".split()) == 0
    assert capsys.readouterr().out.startswith("No groups found.")
    assert set(pd.read_csv("out.csv")["cluster"]) == {1}

"""Writing the site into a folder. tests/browser/test_course.py opens the whole of it."""

import json

import pytest

from fuzzyviz.cli import main
from fuzzyviz.course.site.folder import RECORD, write_site
from fuzzyviz.errors import ValidationError

SITE = {"index.html": b"1", "a.html": b"a", "fuzzyviz-files/1.js": b"run"}
LATER = {"index.html": b"2", "fuzzyviz-files/2.js": b"other run"}


def files(folder):
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in found.items() if name != RECORD}


def test_an_update_replaces_and_removes_only_what_was_written(tmp_path):
    write_site(tmp_path, SITE)
    mine = {"notes.txt": b"mine", "a.html": b"edited", "fuzzyviz-files/extra.js": b"mine"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    write_site(tmp_path, LATER)
    assert files(tmp_path) == LATER | mine


@pytest.mark.parametrize("was_written", [False, True])
def test_a_file_in_the_way_stops_everything(tmp_path, was_written):
    if was_written:
        write_site(tmp_path, SITE)
    (tmp_path / "index.html").write_text("My own page")
    before = files(tmp_path)
    with pytest.raises(ValidationError, match=r"index\.html is in the way"):
        write_site(tmp_path, LATER)
    assert files(tmp_path) == before


def test_nothing_outside_the_folder_is_touched(tmp_path):
    write_site(out := tmp_path / "out", SITE)
    (tmp_path / "a.html").write_bytes(b"a")
    record = json.loads((out / RECORD).read_text())
    record["sha256"]["../a.html"] = record["sha256"]["a.html"]
    (out / RECORD).write_text(json.dumps(record))
    write_site(out, LATER)
    (out / "a.html").symlink_to(tmp_path / "a.html")
    with pytest.raises(ValidationError, match="in the way"):
        write_site(out, {"a.html": b"new"})
    assert (tmp_path / "a.html").read_bytes() == b"a"


def test_an_interrupted_update_can_be_repeated(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write_site(tmp_path, SITE)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(type(tmp_path), "unlink", interrupt)
        write_site(tmp_path, LATER)
    write_site(tmp_path, {"index.html": b"3"})
    assert files(tmp_path) == {"index.html": b"3"}


def test_the_command_refuses_before_it_computes(write, tmp_path, capsys):
    (tmp_path / "index.html").write_text("My own page")
    for out, words in ((tmp_path, "in the way"), (tmp_path / "index.html", "not a folder")):
        assert main(["site", str(out)]) == 2 and words in capsys.readouterr().err
    folder = write("ari < 0.9", "ari > 0.9").parent
    assert main(["--lessons", str(folder), "site", str(tmp_path / "out")]) == 2
    assert "line 11" in capsys.readouterr().err and not (tmp_path / "out").exists()

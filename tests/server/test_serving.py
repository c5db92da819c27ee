"""The real server on loopback: who can see what, what it touches, and how it starts and stops."""

import signal
import socket
import subprocess
import sys
import zlib

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks import harness
from benchmarks.visitor import Visitor
from fuzzyviz.data.generators import Recipe, generate
from fuzzyviz.data.writing import dataset_csv

# The app, under an audit hook that logs files opened for writing, and logs and blocks connections out.
WATCHED_APP = """
import os, sys
log = open(sys.argv[1], "w", buffering=1)
def watch(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(arguments[0], int):
        print("write", arguments[0], file=log)
    where = {"socket.connect": 1, "socket.sendto": 1, "socket.getaddrinfo": 0}.get(event)
    if where is not None and "127.0.0.1" not in repr(arguments[where]):
        print("network", arguments, file=log)
        raise OSError("blocked")
sys.dont_write_bytecode = True
sys.addaudithook(watch)
from fuzzyviz.cli import main
main(["--no-browser", "--port", sys.argv[2]])
"""
# Two thousand fits of 500 iterations and 30 clusters: many minutes of work.
ENDLESS_STUDY = "source=blobs&points=2000&c=30&m=1.7&tol=0.0&max_iter=500&seeds=500"


@pytest.fixture(scope="module")
def audit_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "audit.log"


@pytest.fixture(scope="module")
def server(audit_log):
    port = harness.free_port()
    with harness.serving([sys.executable, "-c", WATCHED_APP, str(audit_log), str(port)], port) as started:
        with Visitor(started.url) as first:
            first.run()
        yield started


def shown_to(visitor):
    shows = [zlib.decompress(player.bytes) for player in visitor.players]
    return b"".join([*shows, *(message.SerializeToString() for message in visitor.received)])


def goes_idle(server):
    process = psutil.Process(server.process.pid)
    return any(process.cpu_percent(interval=0.5) < 5 for _ in range(40))


def start_endless_study(visitor):
    visitor.ask()
    while len(visitor.elements("progress")) < 2:
        visitor.receive()


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_it_looks_nothing_up_even_to_turn_away_another_site(server, audit_log):
    with (
        pytest.raises(InvalidStatus),
        connect(f"ws{server.url[4:]}/_stcore/stream", origin="http://other.invalid", proxy=None),
    ):
        pass
    assert "network" not in audit_log.read_text()


def test_an_upload_stays_with_its_visitor_and_off_the_disk(server, audit_log):
    content = dataset_csv(generate(Recipe(points=60_000))).replace(b"x,y", b"salary,y", 1)
    assert len(content) > 2 * 2**20
    with Visitor(server.url, query="source=upload") as owner:
        owner.run()
        before = audit_log.read_text()
        owner.run(owner.send_file("private.csv", content))
        owner.run(owner.slider("m", 1.5))
        assert owner.faults == [] and b"salary" in shown_to(owner)
        new_files = audit_log.read_text().removeprefix(before).splitlines()
        # A method is compiled when it is first needed, and Numba then tries and writes its cache.
        assert [line for line in new_files if ".nb" not in line and not line.endswith("__pycache__")] == []

        for page in ("", "compare", "starts", "clusters", "lessons"):
            with Visitor(server.url, page, f"{owner.query}&seeds=5&lesson_data=mine") as other:
                other.run()
                sent = shown_to(other)
                assert "source=upload" in other.query and other.elements("exception") == []
                assert b"salary" not in sent and b"private" not in sent


def test_frames_of_an_upload_go_only_to_its_visitor_and_only_while_they_are_there(server):
    content = dataset_csv(generate(Recipe())).replace(b"x,y", b"salary,y", 1)
    with Visitor(server.url, query="source=upload") as other:
        with Visitor(server.url, query="source=upload") as owner:
            owner.run()
            owner.run(owner.send_file("private.csv", content))
            other.run()
            secret = owner.secret
            assert b"salary" in owner.frame(secret, m=3).content and secret not in owner.query
            for wrong in ("", secret[:-1], owner.session_id):
                assert other.frame(wrong, m=3).status_code == 204
            assert owner.frame(secret, m=99).status_code == 204
            assert owner.frame(secret, m="3" * 5000).status_code == 400
        other.run()  # The server has heard of the closed connection by the time that it answers.
        assert other.frame(secret, m=3).status_code == 204


def test_moving_a_slider_while_a_file_is_read_loses_neither(server):
    with Visitor(server.url, query="source=upload") as visitor:
        visitor.run()
        file = visitor.send_file("large.csv", dataset_csv(generate(Recipe(points=200_000))))
        visitor.ask(file)
        while not visitor.elements("file_uploader"):
            visitor.receive()
        visitor.run(file, visitor.slider("m", 1.5))
        assert visitor.faults == [] and b"All 200,000 rows" in shown_to(visitor) and "m=1.5" in visitor.query


def test_a_long_study_holds_up_nobody_and_ends_when_its_visitor_leaves(server):
    with Visitor(server.url, "starts", ENDLESS_STUDY) as studying, Visitor(server.url) as other:
        start_endless_study(studying)
        other.run()
        assert other.faults == []
        assert psutil.Process(server.process.pid).cpu_percent(interval=0.5) > 5
    assert goes_idle(server)


def test_a_long_study_ends_when_a_setting_changes(server):
    with Visitor(server.url, "starts", ENDLESS_STUDY) as visitor:
        start_endless_study(visitor)
        visitor.run(visitor.slider("max_iter", 1), visitor.slider("seeds", 5))
        assert visitor.faults == [] and goes_idle(server)


def test_a_port_in_use_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = subprocess.run(
            [sys.executable, "-m", "fuzzyviz", "--no-browser", "--port", port],
            capture_output=True,
            text=True,
            timeout=60,
        )
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2 and f"Port {port} is already in use" in line


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process.")
def test_ctrl_c_stops_cleanly_even_during_a_study():
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with (
        harness.app(stderr=subprocess.PIPE, preexec_fn=as_in_a_terminal) as server,
        Visitor(server.url, "starts", ENDLESS_STUDY) as visitor,
    ):
        start_endless_study(visitor)
        server.process.send_signal(signal.SIGINT)
        _, errors = server.process.communicate(timeout=60)
    assert (server.process.returncode, errors) == (0, b"")


def test_a_visitor_without_a_browser_can_move_a_lessons_slider(server):
    with Visitor(server.url, "lessons", "lesson=fuzzifier") as student:
        student.run()
        student.run(student.slider("lesson_m", 1.55))
        assert "lesson_m=1.55" in student.query and student.faults == []

"""Start the app on loopback and open Chromium on it, for benchmarks, pictures and browser tests."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
PROJECTOR = {"width": 1366, "height": 768}
START_TIMEOUT = 120
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command: Sequence[str], port: int, base_path: str = "", **popen: Any) -> Iterator[Server]:
    url = f"http://127.0.0.1:{port}{base_path}"
    process = subprocess.Popen(command, **{"stdout": subprocess.DEVNULL} | popen)
    try:
        deadline = time.monotonic() + START_TIMEOUT
        while not _answers(f"{url}/_stcore/health"):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not start.")
            time.sleep(0.05)
        yield Server(url, process)
    finally:
        process.send_signal(signal.SIGTERM)
        try:
            process.wait(20)
        finally:
            process.kill()


def app(base_path: str = "", python: str = sys.executable, options: Sequence[str] = (), **popen: Any) -> Any:
    port = free_port()
    command = [python, "-m", "fuzzyviz", "--no-browser", "--port", str(port), "--base-path", base_path]
    return serving([*command, *options], port, base_path, **popen)


def streamlit_run(script: str, *options: str, **popen: Any) -> Any:
    port = free_port()
    return serving(
        [sys.executable, "-m", "streamlit", "run", script, "--server.port", str(port), *options],
        port,
        **popen,
    )


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET_CHROMIUM)


def wait_for_rest(page: Page) -> None:
    """Until the server has finished, and Plotly has drawn the player's current step."""
    page.wait_for_selector(
        "[data-test-script-state=notRunning] [data-testid=player][data-resting][data-step]"
    )


def take_slider(page: Page, name: str) -> tuple[float, float]:
    """Press the mouse on a slider's thumb, and say where that is."""
    thumb = page.get_by_role("slider", name=name).locator("../..")
    thumb.hover()
    page.mouse.down()
    box = thumb.bounding_box()
    assert box is not None
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def _answers(url: str) -> bool:
    try:
        with DIRECT.open(url, timeout=5):
            return True
    except OSError:
        return False

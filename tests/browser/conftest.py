import os

import pytest

from benchmarks import harness


@pytest.fixture(scope="session")
def browser():
    if harness.find_chromium() is None:
        reason = "Chromium was not found: put it on PATH, or set CHROMIUM to its path."
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with harness.chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def app_url(browser):
    with harness.app() as server:
        yield server.url


@pytest.fixture
def new_page(browser):
    """Opens pages that share nothing. The test fails if one logs an error or calls on another host."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(f"request to {request.url}")

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": harness.PROJECTOR} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on(
            "console", lambda message: message.type in ("error", "warning") and faults.append(message.text)
        )
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note_request)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()

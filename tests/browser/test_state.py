"""Nothing is lost or sent back stale: pop-overs, the history, reloads and a lost server."""

import re
import sys

from playwright.sync_api import expect

from benchmarks import harness
from benchmarks.harness import wait_for_rest
from tests.browser.test_player import after_new_run, drag, layer, pixel_of, query, raise_m, visit
from tests.browser.test_upload import blobs, choose_source, expect_heading, send


def peek(page, popover):
    page.get_by_role("button", name=popover).click()
    expect(page.get_by_test_id("stPopoverBody")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()


def reroll(page):
    after_new_run(page, page.get_by_role("button", name="Re-roll").click)


def test_a_closed_popover_sends_nothing_back(page, app_url):
    player = visit(page, f"{app_url}/compare?v=1&preset=iris&x=2&y=3")
    peek(page, "View")
    peek(page, "Panels")
    page.get_by_role("combobox", name="Preset").click()
    after_new_run(page, page.get_by_role("option", name="Wine").click)
    after_new_run(page, page.get_by_role("button", name="GG from FCM against").click)
    before = query(page)
    reroll(page)
    expect(player.locator(".title")).to_have_text(["GG from FCM", "GG from random"])
    assert query(page) == before | {"seed": query(page)["seed"]}


def test_a_visit_and_a_change_of_page_each_add_one_entry_even_in_mid_run(page, app_url):
    visit(page, f"{app_url}/?seeds=500")
    page.get_by_role("link", name="Starts").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".panel")).to_have_count(3)
    wait_for_rest(page)
    entries = page.evaluate("navigation.entries().map((entry) => entry.url)")
    assert [re.sub(r"v=\d&", "", url.removeprefix(app_url)) for url in entries] == [
        f"/{path}?seeds=500" for path in ("", "starts", "compare")
    ]


def test_a_drawing_outlasts_a_reload_and_its_server(browser):
    port, page = harness.free_port(), browser.new_page(viewport=harness.PROJECTOR)
    command = [sys.executable, "-m", "fuzzyviz", "--no-browser", "--port", str(port)]
    with harness.serving(command, port) as server:
        visit(page, server.url)
        choose_source(page, "Draw")
        expect_heading(page, "Drawing")
        wait_for_rest(page)
        after_new_run(page, lambda: drag(page, pixel_of(page, 2, 8), pixel_of(page, 12, 3)))
        raise_m(page)
        points, address = layer(page, "Points"), page.url
        page.reload()
        wait_for_rest(page)
        assert (layer(page, "Points"), page.url) == (points, address) and "scale" not in address
    page.get_by_test_id("player").evaluate("(player) => delete player.dataset.resting")
    with harness.serving(command, port):
        page.wait_for_selector("[data-testid=player][data-resting]:has(.formulas span)")
        wait_for_rest(page)
        assert (layer(page, "Points"), page.url) == (points, address)
        page.get_by_role("button", name="Undo").click()
        expect_heading(page, "0 points")
    page.close()


def test_an_upload_and_its_columns_outlast_a_reload_but_do_not_travel_in_the_link(page, new_page, app_url):
    visit(page, f"{app_url}/?v=2")
    choose_source(page, "Upload")
    send(page, "mine.csv", blobs())
    page.get_by_role("button", name="Preview and columns").click()
    page.get_by_role("button", name="Remove b", exact=True).click()
    page.get_by_role("button", name="Use this table").click()
    expect_heading(page, "mine.csv · 60 points · 2 features")
    wait_for_rest(page)
    for _ in range(2):
        page.reload()
        expect_heading(page, "mine.csv · 60 points · 2 features")

    other = new_page()
    other.goto(page.url)
    expect(other.get_by_text("The table is not here")).to_be_visible()
    expect(other.get_by_test_id("player")).to_have_count(0)


# The app, with short waits, and a line for each table that is freed.
FORGETFUL = """
import sys, weakref
from fuzzyviz.ui import server
from fuzzyviz.ui.upload import holding

holding.SECONDS_KEPT, holding.SECONDS_BETWEEN_ROUNDS = 1.0, 0.2
offer = holding.UploadState.offer

def watch(self, file):
    for part in (file, file.table, file.upload.dataset):
        weakref.finalize(part, lambda: open(sys.argv[2], "a").write("freed\\n")).atexit = False
    offer(self, file)

holding.UploadState.offer = watch
server.serve(port=int(sys.argv[1]), open_browser=False)
"""


def test_an_upload_leaves_memory_once_its_visitor_has_gone(browser, tmp_path):
    port, log, script = harness.free_port(), tmp_path / "log", tmp_path / "forgetful.py"
    log.touch()
    script.write_text(FORGETFUL)
    page, clock = browser.new_page(), browser.new_page()
    with harness.serving([sys.executable, str(script), str(port), str(log)], port) as server:
        visit(page, server.url)
        choose_source(page, "Upload")
        send(page, "mine.csv", blobs())
        page.wait_for_selector("[data-testid=player][data-resting]")
        with page.expect_response("**/player/frame"):
            page.get_by_role("slider", name="Fuzzifier m").press("ArrowRight")
        page.get_by_role("button", name="Preview and columns").click()
        expect(page.get_by_role("dialog")).to_contain_text("60 rows")
        clock.wait_for_timeout(2000)
        assert log.read_text() == ""
        page.close()
        for _ in range(300):
            if log.read_text().count("freed") < 3:
                clock.wait_for_timeout(100)
        assert log.read_text().count("freed") == 3
    clock.close()

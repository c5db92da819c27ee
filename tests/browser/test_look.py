"""The first screen, small screens and saved pictures, in real Chromium."""

import pytest
from playwright.sync_api import expect

from benchmarks.harness import take_slider, wait_for_rest

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
TABLET = {"viewport": {"width": 1024, "height": 768}}
WATCH_RESTS = """window.rests = [];
new MutationObserver((changes) => changes.forEach(({ target: { dataset } }) => {
    if (dataset.resting) rests.push(dataset.step);
})).observe(document, { subtree: true, attributeFilter: ["data-resting"] });"""


def test_the_first_screen_plays_once_and_rests_only_at_its_end(page, app_url):
    page.add_init_script(WATCH_RESTS)
    page.goto(app_url)
    page.get_by_role("button", name="Pause").wait_for()
    wait_for_rest(page)
    steps = int(page.get_by_test_id("player").get_attribute("data-steps"))
    assert set(page.evaluate("rests")) == {str(steps - 1)}
    assert "preset=triangle" in page.url and "step=" not in page.url
    expect(page.get_by_label("Speed")).to_have_value("4")


def test_nothing_plays_unasked_where_motion_is_reduced(new_page, app_url):
    page = new_page(reduced_motion="reduce")
    page.goto(app_url)
    player = page.locator("[data-testid=player][data-step]")
    assert int(player.get_attribute("data-step")) == int(player.get_attribute("data-steps")) - 1


@pytest.mark.parametrize(("screen", "path"), [(PHONE, ""), (PHONE, "compare"), (TABLET, "")])
def test_on_a_small_screen_plot_and_controls_show_together_and_no_caption_is_cut(
    new_page, app_url, screen, path
):
    page = new_page(**screen)
    page.goto(f"{app_url}/{path}?v=2")
    wait_for_rest(page)
    for part in (".panel .screen", ".transport"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    overflows = """(boxes) => boxes.filter((box) =>
        box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1)"""
    assert page.locator(".caption").evaluate_all(overflows) == []


def test_on_a_tablet_the_replay_of_a_start_stands_beside_the_outcomes(new_page, app_url):
    page = new_page(**TABLET)
    page.goto(f"{app_url}/starts?v=2&seeds=5")
    wait_for_rest(page)
    for part in (".fuzzyviz-chart", ".panel .screen", ".transport"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)


def test_a_chart_grows_with_a_large_screen_and_a_click_still_finds_its_dot(new_page, app_url):
    page = new_page(viewport={"width": 1920, "height": 1080})
    page.goto(f"{app_url}/starts?v=2&preset=four-in-a-row&c=4&seeds=5")
    wait_for_rest(page)
    chart = page.locator(".fuzzyviz-chart .svg-container").first
    assert chart.bounding_box()["height"] == pytest.approx(215 * 1920 * 0.0105 / 16, abs=2)
    successes = chart.locator(".scatterlayer .trace").first
    successes.locator(".point").last.click(force=True)
    expect(page.locator(".panel .title")).to_have_text("GG from GK, seed 4", timeout=30_000)


def test_a_phones_sidebar_gives_way_to_the_plot_while_a_slider_is_held(new_page, app_url):
    page = new_page(**PHONE)
    page.goto(f"{app_url}/?v=2")
    wait_for_rest(page)
    page.get_by_test_id("stExpandSidebarButton").click()
    x, y = take_slider(page, "Fuzzifier m")
    page.mouse.move(x + 40, y)
    expect(page.get_by_text("Clusters c")).to_be_hidden()
    expect(page.get_by_text("Fuzzifier m")).to_be_visible()
    page.mouse.up()
    expect(page.get_by_text("Clusters c")).to_be_visible()


@pytest.mark.parametrize("path", ["", "compare"])
def test_a_phone_has_an_m_slider_in_view_with_the_plot_and_a_desktop_has_no_second(new_page, app_url, path):
    page = new_page(**PHONE)
    page.goto(f"{app_url}/{path}?v=2")
    wait_for_rest(page)
    bar, transport = (page.locator(part).bounding_box() for part in (".st-key-m_bar", ".transport"))
    assert transport["y"] + transport["height"] <= bar["y"]
    thumb = page.locator(".st-key-m_bar").get_by_role("slider").locator("../..")
    thumb.hover()
    page.mouse.down()
    page.mouse.move(250, bar["y"] + 20)
    expect(page.get_by_test_id("player")).not_to_have_attribute("data-m", "2", timeout=30_000)
    expect(page.locator(".panel .screen").first).to_be_in_viewport(ratio=1)
    m = thumb.get_by_role("slider").input_value()
    page.mouse.up()
    page.wait_for_url(f"**m={m}*")
    page.set_viewport_size(TABLET["viewport"])
    expect(page.locator(".st-key-m_bar")).to_be_hidden()
    in_sidebar = page.get_by_test_id("stSidebar").locator("[class*=st-key-m--] input")
    expect(in_sidebar).to_have_count(1, timeout=30_000)
    expect(in_sidebar).to_have_value(m)


@pytest.mark.parametrize("screen", [PHONE, TABLET])
def test_on_a_small_screen_a_point_and_its_table_show_together(new_page, app_url, screen):
    page = new_page(**screen)
    page.goto(f"{app_url}/?v=2&preset=wine&row=5")
    wait_for_rest(page)
    for part in (".arithmetic table", ".panel .screen", ".transport"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)

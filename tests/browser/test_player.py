"""The player in real Chromium."""

import io
import re
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from benchmarks.harness import wait_for_rest
from fuzzyviz.data.presets import load_preset

PLOT = ".panel .js-plotly-plot"
expect.set_options(timeout=30_000)


def visit(page, url):
    page.goto(url)
    wait_for_rest(page)
    return page.get_by_test_id("player")


def step_of(player):
    return int(player.get_attribute("data-step"))


def query(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def layer(page, name, panel=0):
    script = """(plot, name) => plot.data.filter((trace) => trace.name === name)
        .map((trace) => ({ type: trace.type, x: Array.from(trace.x ?? []), y: Array.from(trace.y ?? []) }))"""
    return page.locator(PLOT).nth(panel).evaluate(script, name)


def pixel_of(page, x, y):
    script = """(plot, [x, y]) => {
        const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
        return [box.left + xaxis._offset + xaxis.c2p(x), box.top + yaxis._offset + yaxis.c2p(y)];
    }"""
    return page.locator(PLOT).first.evaluate(script, [x, y])


def x_ranges(page):
    return page.locator(PLOT).evaluate_all("(plots) => plots.map((plot) => plot._fullLayout.xaxis.range)")


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=12)
    page.mouse.up()


def after_new_run(page, action):
    player = page.get_by_test_id("player")
    before = player.get_attribute("data-run")
    action()
    expect(player).not_to_have_attribute("data-run", before)
    wait_for_rest(page)


def raise_m(page):
    after_new_run(page, lambda: page.get_by_role("slider", name="Fuzzifier m").press("ArrowRight"))


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value.path().read_bytes()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_first_screen_is_fitted_and_whole_on_a_projector(new_page, app_url, scheme):
    page = new_page(color_scheme=scheme)
    player = visit(page, f"{app_url}/?v=2")
    assert step_of(player) == int(player.get_attribute("data-steps")) - 1
    expect(player).to_contain_text("Converged")
    assert len(layer(page, "Ellipses")) == 3
    for part in (player, page.get_by_text("Stopping, ridge and scaling")):
        expect(part).to_be_in_viewport(ratio=1)
    scales = page.locator(PLOT).evaluate("(plot) => [plot._fullLayout.xaxis._m, -plot._fullLayout.yaxis._m]")
    assert scales[0] == pytest.approx(scales[1], rel=0.01)
    assert page.locator(PLOT).evaluate("(plot) => plot._context.showSendToCloud") is False


def test_keys_and_buttons_step_and_play(page, app_url):
    player = visit(page, f"{app_url}/?method=gg&init=fcm&warmup=3")
    last = step_of(player)
    expect(player.locator(".lanes i")).to_contain_text(["FCM", "warm-up", "3 iterations", "GG"])
    for key, step, caption in [
        ("Home", 0, "Start"),
        ("ArrowRight", 1, "FCM warm-up 1: update the clusters"),
        ("ArrowRight", 2, "FCM warm-up 1: update the memberships"),
        ("ArrowLeft", 1, "weighted mean"),
        ("End", last, "Iteration"),
    ]:
        player.press(key)
        expect(player).to_have_attribute("data-step", str(step))
        expect(player.locator(".caption")).to_contain_text(caption)
    page.get_by_role("slider", name="Half-step").fill("7")
    expect(player.locator(".caption")).to_contain_text("Iteration 1: update the clusters")
    page.get_by_role("button", name="Step forward").click()
    expect(player).to_have_attribute("data-step", "8")
    page.get_by_label("Speed").select_option("60")
    player.press("Space")
    expect(player).to_have_attribute("data-step", str(last))
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


@pytest.mark.parametrize("link", ["method=gk", "method=fcm&heatmap=2", "source=blobs&points=5000"])
def test_canvas_paints_what_plotly_draws(new_page, app_url, link):
    page = new_page(device_scale_factor=2)
    player = visit(page, f"{app_url}/?{link}&step=4")

    def picture():
        image = Image.open(io.BytesIO(player.locator(".stage").screenshot())).convert("RGB")
        return np.asarray(image.filter(ImageFilter.BoxBlur(2)), dtype=float)

    def moved(one, other):
        return np.mean(np.abs(one - other).max(axis=2) > 40)

    at_rest = picture()
    # With no timers, Plotly never takes over again.
    page.evaluate("() => { window.setTimeout = () => 0 }")
    player.press("ArrowLeft")
    one_back = picture()
    player.press("ArrowRight")
    expect(player.locator(".screen.moving")).to_have_count(3)
    assert moved(at_rest, picture()) < 0.001 < moved(at_rest, one_back)
    assert player.locator("canvas").first.evaluate("(canvas) => canvas.width / canvas.clientWidth") == 2


def test_zoom_survives_steps_and_settings_and_the_plot_never_blanks(page, app_url):
    player = visit(page, f"{app_url}/?v=2")
    (whole,) = x_ranges(page)
    drag(page, pixel_of(page, -5, 2.5), pixel_of(page, 1, -1))  # Beside the points, or it moves one.
    expect(page.get_by_role("button", name="Reset zoom")).to_be_visible()
    wait_for_rest(page)
    (zoomed,) = x_ranges(page)
    assert np.ptp(zoomed) < np.ptp(whole) / 2
    page.locator(PLOT).evaluate("(plot) => { plot.original = true }")
    player.press("ArrowLeft")
    raise_m(page)
    assert x_ranges(page) == [pytest.approx(zoomed)]
    assert page.locator(PLOT).evaluate("(plot) => plot.original")
    page.mouse.dblclick(*pixel_of(page, -3.5, 2.5))
    expect(page.get_by_role("button", name="Reset zoom")).to_be_hidden()
    wait_for_rest(page)
    assert x_ranges(page) == [pytest.approx(whole)]


def test_layers_toggle(page, app_url):
    visit(page, f"{app_url}/?heatmap=1")
    assert [trace["type"] for trace in layer(page, "Heatmap")] == ["heatmap", "scatter"]
    expect(page.locator(f"{PLOT} .colorbar")).to_contain_text("Membership in cluster 1")
    page.get_by_role("checkbox", name="Heatmap").uncheck()
    wait_for_rest(page)
    assert layer(page, "Heatmap") == []


def test_hover_and_click_show_a_points_arithmetic(page, app_url):
    player = visit(page, f"{app_url}/?preset=butterfly&method=fcm&c=2")
    page.mouse.move(*pixel_of(page, 0, 0), steps=3)
    expect(page.locator(f"{PLOT} .hovertext")).to_contain_text(re.compile(r"Row 8.*1: 50%.*2: 50%"))
    page.mouse.click(*pixel_of(page, -3, 2))
    # d² = (3 − 2.145227)² + 2², and likewise for the far centre.
    expect(player.locator(".arithmetic tr").nth(1).locator("td")).to_have_text(
        ["4.73", "0.211", "0.866", "0.749"]
    )
    expect(player.locator(".arithmetic tr").nth(2).locator("td").first).to_have_text("30.5")
    page.get_by_role("button", name="Close the arithmetic").click()
    expect(player.locator(".matrix")).to_be_visible()


def test_hover_works_in_a_cloud(page, app_url):
    visit(page, f"{app_url}/?source=blobs&points=20000")
    (centers,) = layer(page, "Centres")
    left, top = pixel_of(page, centers["x"][0], centers["y"][0])
    page.mouse.move(left + 30, top - 15, steps=3)
    expect(page.locator(f"{PLOT} .hovertext")).to_contain_text(re.compile(r"Row \d+.*Cluster 1: \d+%"))


@pytest.mark.parametrize(
    ("link", "spot"), [("preset=iris&x=2&y=3", (4.8, 1.8)), ("source=blobs&points=5000", None)]
)
def test_a_click_opens_the_row_that_the_tooltip_names(page, app_url, link, spot):
    player = visit(page, f"{app_url}/?v=1&{link}")
    (centers,) = layer(page, "Centres")
    left, top = pixel_of(page, *(spot or (centers["x"][0] + 0.5, centers["y"][0])))
    tooltip = page.locator(f"{PLOT} .hovertext")
    for across, down in ((0, 0), (4, 2), (-3, -5)):
        page.mouse.move(0, 0)
        expect(tooltip).to_have_count(0)
        page.mouse.move(left + across, top + down)
        row = re.match(r"Row (\d+)", tooltip.locator("tspan").first.text_content())[1]
        page.mouse.click(left + across, top + down)
        expect(player.locator(".arithmetic strong")).to_have_text(f"Row {int(row):,}")
        wait_for_rest(page)
        page.mouse.move(left + across, top + down)
        expect(tooltip).to_contain_text(f"Row {row}")


def test_a_double_click_on_a_point_only_resets_the_zoom(page, app_url):
    player = visit(page, f"{app_url}/?preset=butterfly&method=fcm&c=2")
    drag(page, pixel_of(page, -3.5, 2.2), pixel_of(page, 0.5, -0.5))
    expect(page.get_by_role("button", name="Reset zoom")).to_be_visible()
    wait_for_rest(page)
    page.mouse.dblclick(*pixel_of(page, -3, 2))
    expect(page.get_by_role("button", name="Reset zoom")).to_be_hidden()
    # Longer than a click waits. A round trip to the server then brings any answer to it.
    page.wait_for_timeout(500)
    raise_m(page)
    expect(player.locator(".arithmetic")).to_be_hidden()


def test_keys_go_on_working_after_a_button_has_hidden_itself(page, app_url):
    player = visit(page, f"{app_url}/?row=5&step=4")
    drag(page, pixel_of(page, -5, 2.5), pixel_of(page, 1, -1))  # Beside the points, or it moves one.
    for name, step in (("Reset zoom", "5"), ("Close the arithmetic", "6")):
        page.get_by_role("button", name=name).click()
        expect(page.get_by_role("button", name=name)).to_be_hidden()
        wait_for_rest(page)
        page.keyboard.press("ArrowRight")
        expect(player).to_have_attribute("data-step", step)


@pytest.mark.parametrize("data", ["preset=round-blobs", "source=blobs&points=5000"])
def test_the_colour_bar_stays_from_before_there_are_clusters(page, app_url, data):
    player = visit(page, f"{app_url}/?{data}&method=fcm&init=random&heatmap=1&step=0")
    bars = player.locator(".colorbar")
    expect(bars).to_have_count(1)
    page.get_by_label("Speed").select_option("2")
    player.press("Space")
    expect(player).not_to_have_attribute("data-step", re.compile("^[012]$"))
    expect(bars.filter(has_text="Membership in cluster 1")).to_be_visible()


def test_a_held_centre_is_let_go_when_the_fit_changes(page, app_url):
    player = visit(page, f"{app_url}/?preset=round-blobs&method=fcm")
    expect(player).to_have_attribute("data-m", "2")
    expect(player).to_have_attribute("data-c", "3")
    for key in ("3", "Shift+ArrowUp"):
        player.press(key)
    expect(player.locator(".ghost")).to_be_visible()
    raise_m(page)
    expect(player).to_have_attribute("data-m", "2.05")
    expect(player.locator(".ghost")).to_be_hidden()
    player.press("Enter")
    raise_m(page)
    assert "centers" not in query(page)


def test_a_dragged_centre_restarts_the_run_and_the_link_repeats_it(page, new_page, app_url):
    player = visit(page, f"{app_url}/?preset=round-blobs&method=fcm")
    (before,) = layer(page, "Centres")
    start = pixel_of(page, before["x"][1], before["y"][1])
    after_new_run(page, lambda: drag(page, start, pixel_of(page, -1, 5)))
    player.press("Home")
    wait_for_rest(page)
    (placed,) = layer(page, "Centres")
    assert placed["x"] == pytest.approx([before["x"][0], -1, before["x"][2]], abs=0.05)
    assert placed["y"][1] == pytest.approx(5, abs=0.05)

    player.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"step=1\b"))
    other = new_page()
    assert step_of(visit(other, page.url)) == 1
    assert layer(other, "Centres") == layer(page, "Centres")


def test_a_centre_moves_by_keyboard(page, app_url):
    player = visit(page, f"{app_url}/?preset=round-blobs&method=fcm")
    (before,) = layer(page, "Centres")
    for key in ("1", "Shift+ArrowUp", "Shift+ArrowUp"):
        player.press(key)
    after_new_run(page, lambda: player.press("Enter"))
    assert float(query(page)["centers"].split("~")[0].split("_")[1]) > before["y"][0] + 0.2


def test_drawing_with_undo(page, app_url):
    player = visit(page, f"{app_url}/compare")
    page.get_by_text("Draw", exact=True).click()
    expect(player).to_contain_text("Nothing to cluster yet")
    wait_for_rest(page)
    heading = page.locator(".st-key-heading")
    for x in (2, 3, 4, 12, 13):
        page.mouse.click(*pixel_of(page, x, 2 + x % 2))
    expect(heading).to_contain_text("· 5 points")
    wait_for_rest(page)
    after_new_run(page, lambda: drag(page, pixel_of(page, 2, 8), pixel_of(page, 12, 8)))
    (points,) = layer(page, "Points")
    assert points["x"][:5] == pytest.approx([2, 3, 4, 12, 13], abs=0.05)
    assert len(points["y"]) > 100 and np.mean(points["y"][5:]) == pytest.approx(8, abs=0.15)
    page.get_by_role("button", name="Undo").click()
    expect(heading).to_contain_text("· 5 points")


def test_pictures_and_the_offline_player(page, new_page, app_url, tmp_path):
    visit(page, f"{app_url}/compare")
    svg = ElementTree.fromstring(download(page, "SVG"))
    assert all(
        name in "".join(svg.itertext()) for name in ("FCM", "GK", "GG", "ARI 0.97", "m = 2", "Cluster 3")
    )
    png = Image.open(io.BytesIO(download(page, "PNG")))
    assert png.size == (2 * int(svg.get("width")), 2 * int(svg.get("height")))
    assert len(png.getcolors(10**7)) > 1000

    page.get_by_role("button", name="Share and save").click()
    (tmp_path / "player.html").write_bytes(download(page, "Player for slides"))
    offline = new_page(offline=True)
    offline.goto((tmp_path / "player.html").as_uri())
    offline.wait_for_selector("[data-testid=player][data-resting]")
    assert layer(offline, "Centres", 2) == layer(page, "Centres", 2)
    offline.keyboard.press("Home")
    expect(offline.get_by_test_id("player")).to_have_attribute("data-step", "0")


def test_compared_panels_share_zoom_and_hold_still_when_done(page, app_url):
    player = visit(page, f"{app_url}/compare")
    drag(page, pixel_of(page, 1, 6), pixel_of(page, -4, 1))
    expect(page.get_by_role("button", name="Reset zoom")).to_be_visible()
    wait_for_rest(page)
    first, *others = x_ranges(page)
    assert np.ptp(first) < 7 and others == [pytest.approx(first)] * 2
    player.press("ArrowLeft")
    expect(player.locator(".ending", has_text="Converged")).to_have_count(2)


def test_settings_follow_from_page_to_page_and_back_undoes_a_change(page, app_url):
    visit(page, f"{app_url}/?v=2&preset=two-bars&c=2")
    raise_m(page)
    after_new_run(page, page.go_back)
    assert "m" not in query(page)
    raise_m(page)
    page.get_by_role("link", name="Clusters").click()
    expect(page.get_by_test_id("player")).to_contain_text("GG with c = 2, m = 2.05")
    assert query(page) == {"v": "2", "preset": "two-bars", "c": "2", "m": "2.05"}


def test_clicking_an_optimum_or_a_dot_replays_that_run(page, app_url):
    player = visit(page, f"{app_url}/starts?preset=two-strips&c=2&seeds=10")
    card = page.locator(".st-key-card_1")
    ari = re.search(r"ARI \S+", card.inner_text())[0]
    box = card.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + 40)
    expect(page.get_by_role("button", name="Pause")).to_be_in_viewport()
    player.press("End")
    expect(player.locator(".score b")).to_have_text(ari)

    dot = page.locator(".fuzzyviz-chart").first.locator(".scatterlayer .trace").first.locator(".point").last
    dot.scroll_into_view_if_needed()
    dot.hover(force=True)
    seed = re.search(r"Seed (\d+)", page.locator(".fuzzyviz-chart .hovertext").text_content())[1]
    dot.click(force=True)
    expect(player.locator(".title")).to_contain_text(f"seed {seed}")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    player.press("End")
    expect(player.locator(".score b")).to_have_text("ARI 1.00")


def test_clicking_an_index_shows_that_partition(page, app_url):
    player = visit(page, f"{app_url}/clusters?preset=round-blobs&method=fcm")
    dot = page.locator(".fuzzyviz-chart").first.locator(".point").nth(4)  # The score starts at c = 1.
    dot.hover(force=True)
    dot.click(force=True)
    expect(player).to_contain_text("FCM with c = 5")
    expect(player.locator(".panel")).to_be_in_viewport(ratio=0.9)


def test_a_lesson_opens_in_explore_at_the_same_step(page, app_url):
    player = visit(page, f"{app_url}/lessons?lesson=4")
    assert step_of(player) == 0
    after_new_run(page, page.get_by_text("GK", exact=True).first.click)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("step=3"))
    centers = layer(page, "Centres")
    page.get_by_role("button", name="Open in Explore").click()
    expect(player).to_contain_text("Gustafson-Kessel")
    wait_for_rest(page)
    assert step_of(player) == 3 and layer(page, "Centres") == centers
    assert layer(page, "Points")[0]["x"] == load_preset("two-strips").values[:, 0].tolist()
    page.go_back()
    expect(player).to_contain_text("GK on Two strips")
    expect(player).to_have_attribute("data-step", "3")


@pytest.mark.parametrize("path", ["", "compare", "starts?seeds=5", "clusters", "lessons"])
def test_a_tablet_needs_no_sideways_scrolling(new_page, app_url, path):
    page = new_page(viewport={"width": 820, "height": 1180})
    player = visit(page, f"{app_url}/{path}")
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth <= main.clientWidth")
    assert player.evaluate("(player) => player.scrollWidth <= player.clientWidth + 1")
    assert page.locator(PLOT).first.bounding_box()["width"] > 400

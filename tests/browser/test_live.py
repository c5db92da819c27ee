"""The picture follows the hand, in real Chromium."""

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import take_slider, wait_for_rest
from tests.browser.test_player import after_new_run, drag, layer, pixel_of, query, visit, x_ranges

M = "Fuzzifier m"
CANVAS = "document.querySelector('.panel canvas').toDataURL()"
# Each different picture on the canvas, from a step until Plotly takes over.
PICTURES_OF_A_STEP = f"""() => new Promise((resolve) => {{
    const [player, seen, now] = [document.querySelector("[data-testid=player]"), new Set(), performance.now];
    let [time, frames] = [now.call(performance) + 1000, 0];
    performance.now = () => time; // However busy the machine, a frame takes 40 ms.
    player.querySelector("[aria-label='Step forward']").click();
    const look = () => {{
        time += 40;
        seen.add({CANVAS});
        if (++frames < 4) requestAnimationFrame(look);
        else resolve(seen.size);
    }};
    requestAnimationFrame(look);
}})"""


def entries(page):
    return page.evaluate("history.length")


def slide(page, place, pixels):
    """Move the held m slider, and wait for its fit to be painted."""
    page.mouse.move(place[0] + pixels, place[1], steps=4)
    m = float(page.get_by_role("slider", name=M).input_value())
    expect(page.get_by_test_id("player")).to_have_attribute("data-m", f"{m:g}")
    return m


@pytest.mark.parametrize(("path", "field"), [("", "m"), ("compare", "m"), ("lessons", "lesson_m")])
def test_the_fit_follows_a_held_slider_and_letting_go_is_one_entry(page, app_url, path, field):
    player = visit(page, f"{app_url}/{path}?v=2")
    before, under_way, most = entries(page), set(), []
    page.on("request", lambda request: (under_way.add(request), most.append(len(under_way))))
    page.on("response", lambda response: under_way.discard(response.request))
    place, pictures = take_slider(page, M), set()
    for pixels in (20, 40, 60):
        m = slide(page, place, pixels)
        pictures.add(page.evaluate(CANVAS))
    assert len(pictures) == 3 and max(most) == 1
    assert field not in query(page) and player.get_attribute("data-resting") is None
    expect(player).to_have_attribute("data-rough", "false")
    run = player.get_attribute("data-run")

    page.mouse.up()
    wait_for_rest(page)
    assert (float(query(page)[field]), entries(page), player.get_attribute("data-run")) == (
        m,
        before + 1,
        run,
    )
    page.go_back()
    expect(player).to_have_attribute("data-m", "2")


def test_a_slider_that_is_brought_back_changes_nothing_and_keeps_the_step(page, app_url):
    player = visit(page, f"{app_url}/?step=5")
    before = player.get_attribute("data-run"), entries(page), page.url
    place = take_slider(page, M)
    slide(page, place, 50)
    expect(player).to_have_attribute("data-step", "5")
    slide(page, place, 0)
    page.mouse.up()
    wait_for_rest(page)
    assert (player.get_attribute("data-run"), entries(page), page.url) == before


def test_clusters_follow_a_dragged_point_and_it_can_be_put_back(page, app_url):
    player = visit(page, f"{app_url}/?preset=two-bars&c=2&method=fcm")
    first, ranges, (points,) = player.get_attribute("data-run"), x_ranges(page), layer(page, "Points")
    index = int(np.argmax(points["x"]))
    x, y = pixel_of(page, points["x"][index], points["y"][index])

    def pull():
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x - 80, y, steps=4)
        expect(player).not_to_have_attribute("data-run", first)

    pull()
    page.keyboard.press("Escape")
    page.mouse.up()
    expect(player).to_have_attribute("data-run", first)
    wait_for_rest(page)
    assert "moved" not in query(page)

    pull()
    page.mouse.up()
    wait_for_rest(page)
    (moved,) = layer(page, "Points")
    assert pixel_of(page, moved["x"][index], moved["y"][index]) == pytest.approx([x - 80, y], abs=1)
    assert query(page)["moved"].startswith(f"{index + 1}_0_") and x_ranges(page) == ranges
    after_new_run(page, player.get_by_role("button", name="Put back").click)
    assert player.get_attribute("data-run") == first and "moved" not in query(page)


def test_a_blob_is_carried_by_its_handle_with_the_mouse_and_turned_with_the_keys(page, app_url):
    visit(page, f"{app_url}/?source=blobs")
    handle = page.get_by_label("Move blob 1")
    box = handle.bounding_box()
    x, y = box["x"] + 5, box["y"] + 5
    after_new_run(page, lambda: drag(page, (x, y), (x - 40, y)))
    assert (handle.bounding_box()["x"], handle.bounding_box()["y"]) == pytest.approx((x - 45, y - 5), abs=1)

    tip = page.get_by_label("Turn and stretch blob 2")
    after_new_run(page, lambda: [tip.press(key) for key in ("Shift+ArrowLeft", "Enter")])
    first, second = (list(map(float, each.split("_"))) for each in query(page)["reshaped"].split("~"))
    assert first[1] < 0 and first[3:] == [0, 1] and second[1:3] == [0, 0] and second[3] != 0


def test_a_held_centre_shows_the_ghost_of_its_end(page, app_url):
    player = visit(page, f"{app_url}/?method=fcm")
    for key in ("1", "Shift+ArrowUp"):
        player.press(key)
    expect(player).to_contain_text("From here: converged")
    wait_for_rest(page)
    assert layer(page, "Ghost") and "centers" not in query(page)
    player.press("Escape")
    expect(player).not_to_contain_text("From here")
    wait_for_rest(page)
    assert not layer(page, "Ghost")


@pytest.mark.parametrize(("motion", "glides"), [("no-preference", True), ("reduce", False)])
def test_a_step_glides_unless_motion_is_reduced(new_page, app_url, motion, glides):
    page = new_page(reduced_motion=motion)
    visit(page, f"{app_url}/?init=random&step=4")
    page.evaluate("window.setTimeout = () => 0")  # Plotly never takes over.
    assert (page.evaluate(PICTURES_OF_A_STEP) > 1) == glides


def test_a_resting_hand_gets_the_frame_with_the_search(page, app_url):
    visit(page, f"{app_url}/?v=2")
    place, asked = take_slider(page, M), []
    page.on(
        "request", lambda request: request.url.endswith("/frame") and asked.append(request.post_data_json)
    )
    with page.expect_response(lambda _: asked and not asked[-1]["mayBeRough"]):
        m = slide(page, place, 30)
    assert asked[0]["mayBeRough"] and float(asked[-1]["sliders"]["m"]) == m
    page.mouse.up()


def test_the_plot_zooms_out_for_the_steps_whose_ellipses_need_it(page, app_url):
    player = visit(page, f"{app_url}/?v=2&preset=two-strips&c=2&init=fcm&seed=1")
    at_end = x_ranges(page)
    for key in ("Home", "ArrowRight", "ArrowRight", "ArrowRight"):
        player.press(key)
    expect(player).to_have_attribute("data-step", "3")
    wait_for_rest(page)
    low, high = page.evaluate("document.querySelector('.panel .js-plotly-plot').layout.yaxis.range")
    assert x_ranges(page) != at_end
    assert all(low < y < high for ellipse in layer(page, "Ellipses") for y in ellipse["y"])
    player.press("End")
    expect(player).not_to_have_attribute("data-step", "3")
    wait_for_rest(page)
    assert x_ranges(page) == at_end

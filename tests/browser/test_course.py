"""The course in real Chromium: in the app, and as a static site with no app running."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from threading import Thread

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks import harness
from fuzzyviz.cli import main
from fuzzyviz.course.catalog import built_in
from fuzzyviz.course.measures import measure
from tests.browser.test_player import pixel_of

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
PATIENCE = {"timeout": 60_000}
TEACHERS = """---
title: Our <b>own</b> lesson
experiment: {dataset: lab.csv, method: fcm, c: 2, step: end}
controls: {c: [2, 3]}
question: {ask: "How many?", guesses: [two, three], right: three, evidence: {c: 3}}
---
Six samples <img src=x onerror=alert(1)>.

## Answer

Three.
"""


@pytest.fixture(scope="module")
def teachers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mine")
    (folder / "Übung 1.md").write_text(TEACHERS, encoding="utf-8")
    (folder / "lab.csv").write_text("mass;size\n1,5;2\n1,7;2,2\n5;9\n5,3;9,4\n9;1\n9,2;1,3\n")
    return folder


@pytest.fixture(scope="module")
def site(browser, teachers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "some class"
    assert main(["site", str(folder), "--lessons", str(teachers)]) == 0
    return folder


@pytest.fixture(scope="module")
def host(site):
    """The site's address, under a sub-path of a server that compresses nothing."""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.parent)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/some%20class"
        server.shutdown()


@pytest.fixture(params=["app", "site"])
def address(request):
    if request.param == "app":
        return f"{request.getfixturevalue('app_url')}/lessons?lesson={{}}".format
    return f"{request.getfixturevalue('site').as_uri()}/{{}}.html".format


def at_rest(page):
    page.wait_for_selector("figure:not([aria-busy=true]) [data-testid=player][data-resting][data-step]")
    return page.get_by_test_id("player")


def opened(page, address):
    page.goto(address)
    return at_rest(page)


def has_ended(page):
    expect(page.locator("figure:not([aria-busy=true])")).to_have_attribute("data-ended", "true", **PATIENCE)


def test_a_guess_plays_the_evidence_and_a_phrase_does_what_it_says(page, address):
    player = opened(page, address("shape"))
    expect(player).to_have_attribute("data-step", "0")
    assert "GK" not in page.locator(".introduction").inner_text() and page.locator(".answer").is_hidden()
    outline = page.get_by_text("An outline joins")
    expect(outline).to_be_hidden()
    page.get_by_role("button", name="top from bottom").click()
    expect(page.locator(".verdict")).to_contain_text("The answer is “left from right”", use_inner_text=True)
    has_ended(page)
    expect(outline).to_be_visible()
    assert page.locator(".answer math").last.bounding_box()["width"] > 100

    page.get_by_role("button", name="Now choose GK").press("Enter")
    expect(player.locator(".score b")).to_have_text("ARI 1.00", **PATIENCE)
    expect(page.get_by_role("button", name="GK", exact=True)).to_have_attribute("aria-pressed", "true")

    page.get_by_role("link", name="Next lesson").click()
    expect(page.get_by_role("heading", name="Clusters of unequal size")).to_be_visible(**PATIENCE)
    assert page.locator(".answer").is_hidden()
    page.go_back()
    expect(page.locator(".answer")).to_contain_text("Gustafson-Kessel", use_inner_text=True, **PATIENCE)
    at_rest(page)
    page.get_by_role("button", name="Ask again").click()
    expect(player).to_have_attribute("data-step", "0", **PATIENCE)
    assert page.locator(".answer").is_hidden()


def test_a_slider_moves_by_itself_as_evidence_and_redraws_under_a_hand(page, address):
    player = opened(page, address("fuzzifier"))
    assert page.locator(".readings").is_hidden() and page.locator(".screen.matrix canvas").is_hidden()
    expect(page.get_by_text("Changes count from")).to_be_hidden()
    page.get_by_role("button", name="how strongly it wins").click()
    expect(page.get_by_text("Changes count from")).to_be_visible()
    expect(page.locator(".readings")).to_contain_text("0.54", use_inner_text=True, **PATIENCE)
    expect(page.locator("[data-dragging]")).to_have_count(0)
    at_rest(page)

    slider = page.get_by_role("slider", name="Fuzzifier m")
    box = slider.bounding_box()
    slider.hover()
    page.mouse.down()
    for share in (0.6, 0.25):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + 10, steps=3)
        m = slider.input_value()
        expect(player).to_have_attribute("data-m", m, **PATIENCE)
        strongest = measure("strongest", built_in().lessons["fuzzifier"].experiment, {"m": float(m)})
        expect(page.locator(".readings dd").first).to_have_text(f"{strongest:.2f}")
    page.mouse.up()
    slider.press("ArrowLeft")
    assert float(slider.input_value()) < float(m)
    expect(player).to_have_attribute("data-m", slider.input_value(), **PATIENCE)


def test_a_caption_speaks_of_a_warm_up_only_beside_one(page, site):
    opened(page, (site / "starts.html").as_uri())
    expect(page.get_by_text("The hatched part")).to_be_hidden()
    page.locator(".options").get_by_role("button", name="gk", exact=True).click()
    expect(page.get_by_text("The hatched part")).to_be_visible(**PATIENCE)


def test_an_answer_survives_another_page_of_the_app(page, app_url):
    opened(page, f"{app_url}/lessons?v=1&lesson=5")
    page.get_by_role("button", name="find all three").click()
    page.get_by_role("link", name="Compare").click()
    expect(page.locator(".fuzzyviz-lesson")).to_have_count(0, **PATIENCE)
    page.get_by_role("link", name="Lessons").click()
    expect(page.locator(".verdict")).to_contain_text("The answer is “split", use_inner_text=True, **PATIENCE)
    assert "lesson=volume" in page.url


def test_a_visitors_picture_takes_the_landscapes_place(page, app_url):
    def send(name, content):
        page.set_input_files("input[type=file]", {"name": name, "mimeType": "image/png", "buffer": content})

    player = opened(page, f"{app_url}/lessons?lesson=image")
    Image.radial_gradient("L").save(file := BytesIO(), "png")
    page.get_by_role("button", name="Use a picture of my own").click()
    send("half.png", file.getvalue()[:900])
    expect(page.get_by_role("dialog")).to_contain_text("cut short", **PATIENCE)
    send("mine.png", file.getvalue())
    expect(player).to_contain_text("FCM on mine.png", **PATIENCE)
    page.reload()
    expect(player).to_contain_text("FCM on mine.png", **PATIENCE)
    page.get_by_role("button", name="Back to the lesson's picture").click()
    expect(player).to_contain_text("FCM on Landscape", **PATIENCE)


def test_a_teachers_lesson_is_in_the_app_and_on_the_site(page, teachers, host):
    def take():
        page.get_by_role("link", name="Our <b>own</b> lesson").click()
        expect(page.locator(".introduction")).to_contain_text("<img src=x", **PATIENCE)
        at_rest(page)
        page.get_by_role("button", name="two").click()
        expect(page.get_by_test_id("player")).to_have_attribute("data-c", "3", **PATIENCE)

    page.goto(f"{host}/")
    take()
    with harness.app(options=["--lessons", str(teachers)]) as server:
        opened(page, f"{server.url}/lessons")
        page.locator("summary").click()
        take()
        page.close()


def test_the_site_is_light(page, site, host):
    sent = []
    page.on("response", lambda response: response.url.startswith("http") and sent.append(response))
    opened(page, f"{host}/membership.html")
    assert 1e6 < sum(int(response.headers["content-length"]) for response in sent) < 3e6
    assert sum(path.stat().st_size for path in site.rglob("*")) < 60e6


def test_any_point_of_the_butterfly_can_be_clicked_on_the_site(page, site):
    player = opened(page, (site / "membership.html").as_uri())
    page.mouse.click(*pixel_of(page, 3, 2))
    expect(player.locator(".arithmetic")).to_contain_text("Row 13")
    expect(player.locator(".arithmetic")).to_contain_text("0.866")


@pytest.mark.parametrize("name", built_in().lessons)
def test_every_lesson_works_on_a_phone_from_a_folder(new_page, site, name):
    page = new_page(**PHONE, reduced_motion="reduce")
    player = opened(page, (site / f"{name}.html").as_uri())
    page.locator(".guesses button").first.tap()
    for button in page.locator(".options button:last-child").all()[::-1]:
        button.tap()
    for slider in page.locator(".knob input").all():
        slider.press("Home" if slider.input_value() == slider.get_attribute("max") else "End")
    page.locator(".answer .phrase").last.tap()
    expect(page.locator("figure")).to_have_attribute("aria-busy", "false")
    player.press("End")
    has_ended(page)
    expect(player.locator(".panel .screen")).to_be_in_viewport(ratio=0.9)
    assert page.locator(".problem").is_hidden()
    wide = "[document.documentElement, ...document.querySelectorAll('.formula, .arithmetic')]"
    assert page.evaluate(f"{wide}.filter((each) => each.scrollWidth > each.clientWidth + 1).length") == 0

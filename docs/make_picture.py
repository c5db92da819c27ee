"""Film the app for the README: `python -m docs.make_picture`."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect

from benchmarks import harness
from fuzzyviz.player.movie.encoding import gif

SIZE = (1092, 614)
LARGEST_FILE = 2_500_000
# None is the last half-step. A picture that is repeated stays longer, and costs no bytes.
EXPLORE_STEPS = (0, 0, 2, 6, 8, 10, 12, 14, 16, 20, 28, 42, 60, 100, None, None, None)
SLIDER_PIXELS = (-25, -50, -50, -25, 0, 30, 60, 90, 120, 120, 120)
COMPARE_STEPS = (4, 4, 6, 8, 14, 24, 44, None)


def picture(page: Page) -> Image.Image:
    return Image.open(BytesIO(page.screenshot())).convert("RGB").resize(SIZE, Image.Resampling.LANCZOS)


def stepping(page: Page, url: str, steps: tuple[int | None, ...]) -> Iterator[Image.Image]:
    page.goto(url)
    harness.wait_for_rest(page)
    timeline = page.get_by_label("Half-step", exact=True)
    last = int(timeline.get_attribute("max") or 0)
    for step in steps:
        timeline.fill(str(last if step is None else min(step, last)))
        timeline.blur()
        harness.wait_for_rest(page)
        yield picture(page)


def sliding(page: Page) -> Iterator[Image.Image]:
    x, y = harness.take_slider(page, "Fuzzifier m")
    for pixels in SLIDER_PIXELS:
        page.mouse.move(x + pixels, y)
        m = float(page.get_by_role("slider", name="Fuzzifier m").input_value())
        expect(page.get_by_test_id("player")).to_have_attribute("data-m", f"{m:g}", timeout=30_000)
        page.wait_for_selector(".curves:not(.behind)")
        yield picture(page)
    page.mouse.up()


if __name__ == "__main__":
    with harness.app() as server, harness.chromium() as browser:
        page = browser.new_page(viewport=harness.PROJECTOR, reduced_motion="reduce")
        page.set_default_timeout(90_000)
        pictures = [
            *stepping(page, f"{server.url}/?preset=triangle", EXPLORE_STEPS),
            *sliding(page),
            *stepping(page, f"{server.url}/compare?preset=three-shapes", COMPARE_STEPS),
        ]
    content = gif(pictures)
    Path(__file__).with_name("app.gif").write_bytes(content)
    if len(content) > LARGEST_FILE:
        raise SystemExit(f"app.gif has {len(content):,} bytes, which is too many for a README.")

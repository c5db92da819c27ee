"""Photograph the Compare page for the README: `python -m docs.make_picture`."""

from pathlib import Path

from benchmarks import harness

if __name__ == "__main__":
    with harness.app() as server, harness.chromium() as browser:
        page = browser.new_page(viewport={"width": 1500, "height": 800}, device_scale_factor=1.25)
        page.goto(f"{server.url}/compare")
        harness.wait_for_rest(page)
        page.screenshot(path=Path(__file__).with_name("compare.png"))

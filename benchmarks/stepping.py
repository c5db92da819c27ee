"""Stepping, playback and a change of m in Chromium, side by side with plain Streamlit."""

from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks import harness
from benchmarks.publishing import publish, table

REPEATS = 9
PAUSE_MS = 400
NO_SCREEN_LIMIT = ("--disable-frame-rate-limit", "--disable-gpu-vsync")
SCENE = "source=blobs&blobs=4&c=4&method=gk&init=random&tol=0.0&max_iter=50"
PLAYER = "document.querySelector('[data-testid=player]')"
BASELINE_STEP = "document.querySelector('.gtitle')?.textContent"

# From the input event to the end of the first frame in which `read()` has changed. The player sets its
# attributes after painting, so only the baseline needs the wait for a frame.
STOPWATCH = """([read, waitForFrame]) => {
  const value = new Function(`return ${read}`), before = value();
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), { capture: true, once: true });
  window.stopwatch = new Promise((resolve) => {
    const stop = () => resolve(performance.now() - pressed);
    const watcher = new MutationObserver(() => {
      if (!value() || value() === before) return;
      watcher.disconnect();
      waitForFrame ? requestAnimationFrame(() => setTimeout(stop)) : stop();
    });
    watcher.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}"""

FRAME_RATE = f"""() => new Promise((resolve) => {{
  const player = {PLAYER}, painted = new Map();
  new MutationObserver(() => {{
    painted.set(player.dataset.step, performance.now());
    const times = [...painted.values()];
    const rate = (1000 * (times.length - 1)) / (times.at(-1) - times[0]);
    if (+player.dataset.step === player.dataset.steps - 1) resolve(rate);
  }}).observe(player, {{ attributeFilter: ["data-step"] }});
  player.querySelector(".play").click();
}})"""


def timed(
    page: Page, read: str, act: Callable[[], None], settle: Callable[[Page], None], repeats: int = REPEATS
) -> float:
    """The median wait, in milliseconds, with the page at rest before each try."""
    waits = []
    for _ in range(repeats):
        page.evaluate(STOPWATCH, [read, read == BASELINE_STEP])
        act()
        waits.append(page.evaluate("window.stopwatch"))
        page.wait_for_timeout(PAUSE_MS)
        settle(page)
    return median(waits)


def baseline(page: Page, url: str) -> float:
    def settle(page: Page) -> None:
        page.wait_for_selector("[data-test-script-state=notRunning] .gtitle")

    def by_slider(draw: str, repeats: int) -> float:
        page.goto(f"{url}&draw={draw}")
        settle(page)
        page.get_by_role("slider").focus()
        return timed(page, BASELINE_STEP, lambda: page.keyboard.press("ArrowRight"), settle, repeats)

    return by_slider(min(("svg", "webgl"), key=lambda draw: by_slider(draw, 2)), REPEATS)


def frame_rate(page: Page) -> float:
    page.get_by_label("Speed").select_option("120")
    rate = page.evaluate(FRAME_RATE)
    harness.wait_for_rest(page)
    return rate


def frame_rate_on_a_fast_screen(browser: Browser, url: str) -> float:
    """Headless Chromium paints 60 times a second, unless it is told not to wait for the screen."""
    with browser.browser_type.launch(
        executable_path=harness.find_chromium(), args=[*harness.QUIET_CHROMIUM, *NO_SCREEN_LIMIT]
    ) as unlimited:
        page = unlimited.new_page(viewport=harness.PROJECTOR)
        page.goto(f"{url}&step=1")
        harness.wait_for_rest(page)
        return frame_rate(page)


def player(page: Page, url: str) -> tuple[float, float, float]:
    page.goto(f"{url}&step=1")
    harness.wait_for_rest(page)
    page.get_by_test_id("player").focus()
    step = timed(
        page, f"{PLAYER}.dataset.step", lambda: page.keyboard.press("ArrowRight"), harness.wait_for_rest
    )
    rate = frame_rate(page)
    page.get_by_role("slider", name="Fuzzifier m").focus()
    refit = timed(
        page, f"{PLAYER}.dataset.run", lambda: page.keyboard.press("ArrowRight"), harness.wait_for_rest
    )
    return step, rate, refit


def main() -> None:
    script, rows = Path(__file__).with_name("plain_streamlit.py"), []
    # Started at the top of the checkout, so that the baseline has the same Streamlit settings.
    with (
        harness.app() as app,
        harness.streamlit_run(str(script), cwd=script.parents[1]) as plain,
        harness.chromium() as browser,
    ):
        page = browser.new_page(viewport=harness.PROJECTOR)
        page.set_default_timeout(120_000)
        for path, points in product(("", "compare"), (600, 20_000)):
            slider = baseline(page, f"{plain.url}/?page={path}&points={points}")
            url = f"{app.url}/{path}?{SCENE}&points={points}"
            step, rate, refit = player(page, url)
            rates = rate, frame_rate_on_a_fast_screen(browser, url)
            rows.append(
                [
                    f"{path.title() or 'Explore'}, {points:,} points",
                    f"{slider:.0f} ms",
                    f"{step:.0f} ms, **{slider / step:.0f}×**",
                    *(f"{each:.0f}/s, **{each * slider / 1000:.0f}×**" for each in rates),
                    f"{refit:.0f} ms",
                ]
            )
    publish(
        "stepping",
        table(["", "Baseline step", "Step", "Playback at 60 Hz", "Without that limit", "Change of m"], rows),
    )


if __name__ == "__main__":
    main()

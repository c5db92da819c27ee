"""Stepping, playback and dragging m in Chromium, side by side with plain Streamlit."""

import sys
from collections.abc import Callable, Iterator
from itertools import cycle, product
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks import harness
from benchmarks.publishing import publish, table
from fuzzyviz.data.presets import PRESETS

REPEATS, BASELINE_REPEATS = 9, 3
PAUSE_MS = 400
DRAG_SECONDS = 2
# Pixels from m = 2, out to about 3 and back, so that every move is to another m.
SWEEP = (*range(4, 68, 4), *range(68, 4, -4))
NO_SCREEN_LIMIT = ("--disable-frame-rate-limit", "--disable-gpu-vsync")
SCENE = "source=blobs&blobs=4&c=4&method=gk&init=random&tol=0.0&max_iter=50"
PLAYER = "document.querySelector('[data-testid=player]')"
BASELINE_STEP = "document.querySelector('.gtitle')?.textContent"

# From the input event to the end of the first frame in which `read()` has changed. The player sets its
# attributes after painting, so only the baseline needs the wait for a frame.
STOPWATCH = """([read, waitForFrame]) => {
  const value = new Function(`return ${read}`), before = value();
  let pressed;
  for (const input of ["keydown", "pointermove", "pointerup"]) {
    addEventListener(input, (event) => (pressed ??= event.timeStamp), { capture: true, once: true });
  }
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

# Moves the held pointer in every frame of the screen, as a mouse does. The driver's moves each wait for an
# answer, and so come at half that rate. Gives the frames a second that show another fit than the one before.
SWEEP_AND_COUNT = f"""([x, y, sweep, seconds]) => new Promise((resolve) => {{
  const [player, began] = [{PLAYER}, performance.now()];
  let [shown, fits, moves] = [player.dataset.m, 0, 0];
  const frame = () => {{
    if (shown !== (shown = player.dataset.m)) fits++;
    const elapsed = (performance.now() - began) / 1000;
    if (elapsed > seconds) return resolve(fits / elapsed);
    const place = {{ clientX: x + sweep[moves++ % sweep.length], clientY: y }};
    const mouse = {{ pointerId: 1, pointerType: "mouse", buttons: 1, bubbles: true }};
    document.body.dispatchEvent(new PointerEvent("pointermove", {{ ...place, ...mouse }}));
    requestAnimationFrame(frame);
  }};
  frame();
}})"""

# As the browser's Back button would, which spares loading the app again.
FOLLOW_LINK = """(address) => {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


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

    def by_slider(draw: str) -> float:
        page.goto(f"{url}&draw={draw}")
        settle(page)
        page.get_by_role("slider").focus()
        return timed(page, BASELINE_STEP, lambda: page.keyboard.press("ArrowRight"), settle, BASELINE_REPEATS)

    return min(map(by_slider, ("svg", "webgl")))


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


def player(page: Page, url: str) -> tuple[float, float]:
    page.goto(f"{url}&step=1")
    harness.wait_for_rest(page)
    page.get_by_test_id("player").focus()
    step = timed(
        page, f"{PLAYER}.dataset.step", lambda: page.keyboard.press("ArrowRight"), harness.wait_for_rest
    )
    return step, frame_rate(page)


def take_m(page: Page) -> tuple[float, float]:
    return harness.take_slider(page, "Fuzzifier m")


def fits_a_second(page: Page, thumb: tuple[float, float]) -> float:
    return page.evaluate(SWEEP_AND_COUNT, [*thumb, SWEEP, DRAG_SECONDS])


def dragging(page: Page) -> tuple[float, float, float]:
    """From a move of the held m slider to its fit; fits painted a second; and from letting go to rest."""
    (x, y), sweep = take_m(page), cycle(SWEEP)
    wait = timed(page, f"{PLAYER}.dataset.m", lambda: page.mouse.move(x + next(sweep), y), lambda _: None)
    rate = fits_a_second(page, (x, y))
    page.wait_for_timeout(PAUSE_MS)
    return wait, rate, timed(page, f"{PLAYER}.dataset.resting", page.mouse.up, harness.wait_for_rest, 1)


def preset_rates(page: Page, url: str) -> Iterator[str]:
    page.goto(f"{url}?v=2&source=blobs")
    for name, preset in PRESETS.items():
        harness.wait_for_rest(page)
        page.evaluate(FOLLOW_LINK, f"?v=2&preset={name}&c={preset.c}")
        page.locator(".st-key-heading").get_by_text(preset.title).wait_for()
        page.wait_for_timeout(PAUSE_MS)
        harness.wait_for_rest(page)
        rate = f"{fits_a_second(page, take_m(page)):.0f}/s"
        page.mouse.up()
        page.wait_for_timeout(PAUSE_MS)
        print(f"{page.title()}, {preset.title}: {rate}", file=sys.stderr)
        yield rate


def presets_table(page: Page, url: str) -> str:
    columns = [list(preset_rates(page, f"{url}/{path}")) for path in ("", "compare")]
    titles = [preset.title for preset in PRESETS.values()]
    return table(["Fits painted, at the defaults", "Explore", "Compare"], zip(titles, *columns, strict=True))


def main() -> None:
    script, rows, drags = Path(__file__).with_name("plain_streamlit.py"), [], []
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
            step, rate = player(page, url)
            rates = rate, frame_rate_on_a_fast_screen(browser, url)
            rows.append(
                [
                    f"{path.title() or 'Explore'}, {points:,} points",
                    f"{slider:.0f} ms",
                    f"{step:.0f} ms, **{slider / step:.0f}×**",
                    *(f"{each:.0f}/s, **{each * slider / 1000:.0f}×**" for each in rates),
                ]
            )
            wait, fits, settling = dragging(page)
            move = f"{wait:.0f} ms, **{wait / slider:.2f}** of it"
            drags.append([*rows[-1][:2], move, f"{fits:.0f}/s", f"{settling:.0f} ms"])
            print(*rows[-1], *drags[-1][2:], sep=" | ", file=sys.stderr)
        presets = presets_table(page, app.url)
    publish(
        "stepping",
        table(["", "Baseline step", "Step", "Playback at 60 Hz", "Without that limit"], rows),
    )
    publish(
        "dragging", table(["", "Baseline step", "Move of m", "Fits painted", "Letting go"], drags), presets
    )


if __name__ == "__main__":
    main()

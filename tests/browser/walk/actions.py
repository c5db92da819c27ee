"""What a visitor can do. Each action says which fields it may change, without asking the app."""

from dataclasses import dataclass, field
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.harness import take_slider
from fuzzyviz.ui.state.fields import DATA_FIELDS, FIELDS, FIT_FIELDS, VIEW_FIELDS
from tests.browser.walk.screen import experiment_of, page_of

OF_POINTS = {"centers", "row", "lesson_row", "replay_init", "replay_seed", "moved", "lesson_moved"}
OF_C = {"c", "auto_c", "centers", "heatmap", "from_cluster", "to_cluster"}
OF_TABLE = OF_POINTS | {"data", "plane", "x", "y", "reshaped"}
OF_SEED = {"seed", "centers", "replay_init", "replay_seed"}
EDITS = {"moved", "reshaped", "lesson_moved"}
# Any new fit may be numbered anew.
NUMBERS = {"numbers", "compare_numbers", "lesson_numbers"}
PANELS = {"panels", *map("_".join, product("abc", ("method", "init", "m", "safeguards")))}
FOLLOWERS = dict.fromkeys(DATA_FIELDS, OF_POINTS) | {
    "source": OF_TABLE | OF_C | {"safeguards"},
    "preset": OF_TABLE | OF_C | {"safeguards"},
    "blobs": OF_TABLE | OF_C,
    "data_seed": OF_POINTS | {"reshaped"},
    "scale": {"centers"},
    "c": OF_C,
    "init": {"centers"},
    "method": {"init"},
    "seed": OF_SEED,
    "seeds": OF_SEED,
    "x": {"y", "plane"},
    "y": {"x", "plane"},
    "lesson": {name for name in FIELDS if name.startswith("lesson_")} - {"lesson_data"},
    "lesson_data": {"lesson_row", "lesson_moved"},
}
BUTTONS = {
    "Re-roll": OF_SEED,
    "Forget them": {"centers"},
    "Undo": OF_TABLE | OF_C - {"c"},
    "Clear": OF_TABLE,
    "Put back": EDITS,
    "Dismiss": set(),
    "Use c = ": OF_C,
    "Use 2": OF_C,
    "Use 3": OF_C,
    "Check stability": set(),
    "unstable row": {"section", "rows"},
    "Close the arithmetic": {"row", "lesson_row"},
    "Go to the start": set(),
    "Step back": set(),
    "against GG": PANELS,
    "against m": PANELS,
    "against FCM": PANELS,
    "against EM": PANELS,
    "against safeguarded": PANELS | {"source", "preset", "safeguards"} | OF_TABLE | OF_C,
    "Take m from": {"m"},
    "FCM, GK and GG": PANELS,
    "Where": {*FIT_FIELDS, "source", "preset", "scale"} | OF_TABLE | OF_C,
    "Try it on my data": {"lesson_data"} | FOLLOWERS["lesson_data"],
    "Back to the lesson's data": {"lesson_data"} | FOLLOWERS["lesson_data"],
    "Ask again": FOLLOWERS["lesson"],
    "Open in Explore": {*DATA_FIELDS, *FIT_FIELDS, *VIEW_FIELDS} | OF_C,
}
# Typed numbers stay small, so that a walk is quick.
TYPED = {"points": (60, 200, 400), "max_c": (3, 4, 6), "row": (0, 1)}
TABLES = {"five.csv": "abcde", "again.csv": "abcde", "three.csv": "fgh", "two.csv": "ij", "one.csv": "k"}
UPLOADER = "[data-testid=stSidebar] input[type=file]"
POPOVER = "[data-testid=stPopoverBody]"


@dataclass
class Done:
    what: str
    may_change: set = field(default_factory=set)
    must_change: str | None = None
    page: str | None = None
    new_entries: tuple = (0, 1)
    reference: dict | None = None
    """The experiment to compare with, if not the one from before."""


def turn_a_control(walk, within="body"):
    widgets = walk.page.locator(within).locator("[data-testid=stElementContainer][class*='--']:visible").all()
    if not widgets:
        return None
    widget = walk.random.choice(widgets)
    name = widget.get_attribute("class").partition("st-key-")[2].partition("--")[0]
    if name not in FIELDS or widget.locator("input:disabled").count() or not _turn(walk, widget, name):
        return None
    return Done(f"set {name}", {name} | FOLLOWERS.get(name, set()), name, "any" if name == "source" else None)


def _turn(walk, widget, name):
    choose, field = walk.random.choice, widget.locator("input").first
    if (more := widget.get_by_role("radio", name="More…")).count():
        more.click()
        walk.finish(Done("show more methods"))
        return False
    if widget.get_by_role("radio").count():
        choose(
            widget.locator(
                "[role=radio][aria-checked=false], [data-testid=stRadioOption]:not([data-selected])"
            ).all()
        ).click()
    elif field.get_attribute("type") == "checkbox":
        widget.locator("label").first.click()
    elif field.get_attribute("type") == "range":
        ends = {field.get_attribute("min"): "ArrowRight", field.get_attribute("max"): "ArrowLeft"}
        field.press(ends.get(field.input_value(), choose(["ArrowLeft", "ArrowRight"])))
    elif field.get_attribute("type") == "number":
        field.fill(
            str(choose([each for each in TYPED.get(name, range(20)) if str(each) != field.input_value()]))
        )
        field.press("Enter")
    else:
        shown = field.input_value()
        field.scroll_into_view_if_needed()
        walk.page.wait_for_timeout(300)  # A list closes when the page scrolls under it.
        field.click()
        walk.page.locator("[role=option]").first.wait_for()
        others = [each for each in walk.page.locator("[role=option]").all()[:7] if each.inner_text() != shown]
        if not others:
            field.press("Escape")
            return False
        choose(others).click()
    return True


def use_a_popover(walk):
    """Open one, see that it shows the experiment, perhaps change something in it, and close it."""
    buttons = walk.page.locator("[data-testid=stPopoverButton]:visible").all()
    if not buttons:
        return None
    button = walk.random.choice(buttons)
    label = button.inner_text().split("\n")[-3:]
    button.click()
    walk.page.locator(POPOVER).wait_for()
    walk.finish(Done(f"open {label}"))
    for _ in range(walk.random.randrange(3)):
        if done := turn_a_control(walk, POPOVER):
            walk.finish(done)
    for each in walk.page.locator(f"{POPOVER} [data-testid=stDownloadButton] button:visible").all():
        if walk.random.random() < (0.05 if "Movie" in each.inner_text() else 0.4):  # A movie takes seconds.
            with walk.page.expect_download() as download:
                each.click()
            assert download.value.path().stat().st_size > 0, f"{download.value.suggested_filename} is empty."
    walk.page.mouse.click(800, 4)
    walk.page.locator(POPOVER).wait_for(state="hidden")
    return Done("close it")


def press_a_button(walk):
    found = [
        (name, button)
        for name in BUTTONS
        for button in walk.page.get_by_role(
            "button", name=name, exact=name in ("Undo", "Clear"), disabled=False
        ).all()
        if button.is_visible()
    ]
    if not found:
        return None
    name, button = walk.random.choice(found)
    button.click()
    if name == "Open in Explore":
        return Done(name, BUTTONS[name], page="explore")
    return Done(name, BUTTONS[name], "seed" if name == "Re-roll" else None)


def use_a_lesson(walk):
    """Guess, click a phrase or a control, or turn the page."""
    kinds = [".guesses button", ".phrase", ".options button:enabled", ".turn"]
    if found := [each for kind in kinds if (each := walk.page.locator(f"{kind}:visible").all())]:
        target = walk.random.choice(walk.random.choice(found))
        words = target.inner_text()
        target.click(force=True)  # A second guess is ignored.
        return Done(f"click {words}", {"lesson"} | FOLLOWERS["lesson"])


def unfold_the_settings(walk):
    summary = walk.page.get_by_test_id("stSidebar").locator("summary")
    if summary.count() and summary.first.is_visible():
        summary.first.click()
        walk.page.wait_for_timeout(600)  # It slides open.
        return Done("fold or unfold the settings")


def click_a_card(walk):
    if cards := walk.page.locator("[class*=st-key-open_] button:visible").all():
        walk.random.choice(cards).click()
        walk.settle()
        return Done(
            "click a card", OF_C if walk.screen.page == "clusters" else {"replay_init", "replay_seed"}
        )


def touch_the_plot(walk):
    """A click picks a point, or draws one. A drag moves something, sprays, or zooms."""
    area = walk.page.locator(".panel .nsewdrag").first
    if not area.count():
        return None
    if walk.screen.page == "explore" and walk.screen.painted.get("c") and walk.random.random() < 0.4:
        for key in ("End", "1", "Shift+ArrowUp", "Enter"):
            walk.page.get_by_test_id("player").press(key)
        return Done("move a centre", {"centers"})
    area.scroll_into_view_if_needed()
    box, mouse = area.bounding_box(), walk.page.mouse
    x, y = (
        box[at] + box[size] * walk.random.uniform(0.3, 0.6) for at, size in (("x", "width"), ("y", "height"))
    )
    mouse.move(x, y)
    mouse.down()
    if walk.random.random() < 0.6:
        mouse.move(x + 60, y + 30, steps=4)
    mouse.up()
    walk.page.wait_for_timeout(700)  # A click is reported only once it cannot be a double click.
    drawn = walk.screen.experiment["source"] == "drawn"
    return Done(
        "touch the plot", OF_TABLE | OF_C - {"c"} if drawn else {"row", "lesson_row", "centers"} | EDITS
    )


def drag_a_slider(walk):
    """Hold it in several places, so that frames are painted, and let go at the last."""
    name, label = walk.random.choice([("m", "Fuzzifier m"), ("c", "Clusters c")])
    slider = walk.page.get_by_role("slider", name=label)
    if not slider.count():
        return None
    x, y = take_slider(walk.page, label)
    for _ in range(3):
        walk.page.mouse.move(x + walk.random.uniform(-15, 15), y, steps=3)
        walk.page.wait_for_timeout(60)
    walk.page.mouse.up()
    return Done(f"drag {name}", {name, f"lesson_{name}"} | FOLLOWERS.get(name, set()))


def drag_a_point_or_a_blob(walk):
    handles = walk.page.locator(".panel .handles button:visible").all()
    if handles and walk.random.random() < 0.6:
        handle = walk.random.choice(handles)
        for key in ("Shift+ArrowUp", "Shift+ArrowLeft", "Enter"):
            handle.press(key)
        return Done("move a blob", {"reshaped"}, "reshaped")
    if walk.screen.page not in ("explore", "lessons") or not walk.screen.experiment["row"]:
        return None
    for key in ("0", "Shift+ArrowUp", "Enter"):
        walk.page.get_by_test_id("player").press(key)
    return Done("move the picked point", {"moved", "lesson_moved"})


def upload(walk):
    if not walk.page.locator(UPLOADER).count():
        return None
    name = walk.random.choice([*TABLES, "broken.csv"])
    columns, rng = list(TABLES.get(name, "")), np.random.default_rng(walk.random.randrange(1000))
    points = rng.normal(size=(60, len(columns))) + np.repeat(rng.normal(0, 5, (3, len(columns))), 20, axis=0)
    content = (
        pd.DataFrame(points, columns=columns).round(2).to_csv(index=False).encode()
        if columns
        else b"a,b\nc,d\n"
    )
    walk.page.set_input_files(UPLOADER, {"name": name, "mimeType": "text/csv", "buffer": content})
    if not columns:
        walk.page.get_by_role("button", name="Dismiss").wait_for()
        return Done("upload a broken file")
    kept = walk.table and TABLES[walk.table[0]] == TABLES[name]
    walk.table = name, walk.table[1] if kept else tuple(columns)
    return Done(f"upload {name}", OF_TABLE | OF_C, "data")


def remove_a_feature(walk):
    button = walk.page.get_by_role("button", name="Preview and columns")
    if not (button.count() and len(walk.table[1]) > 1):
        return None
    button.click()
    dialog, gone = walk.page.get_by_role("dialog"), walk.random.choice(walk.table[1])
    dialog.get_by_role("button", name=f"Remove {gone}", exact=True).click()
    walk.settle()
    dialog.get_by_role("button", name="Use this table").click()
    dialog.wait_for(state="hidden")
    walk.table = walk.table[0], tuple(name for name in walk.table[1] if name != gone)
    return Done(f"remove the feature {gone}", OF_TABLE, "data")


def choose_own_data(walk):
    button = walk.page.get_by_role(
        "radio", name=walk.random.choice(["Upload", "Upload", "Draw"]), checked=False
    )
    if button.count() and button.is_visible():
        button.click()
        return Done("choose own data", {"source"} | FOLLOWERS["source"], "source", "any")


def change_page(walk):
    links = {
        link.inner_text().strip().lower(): link for link in walk.page.get_by_test_id("stTopNavLink").all()
    }
    name = walk.random.choice([name for name in links if name != walk.screen.page])
    links[name].click()
    return Done(f"go to {name}", page=name, new_entries=(1,))


def go_through_history(walk):
    entries = walk.page.evaluate("navigation.entries().map((entry) => entry.url)")
    way = walk.random.choice([-1, -1, -1, 1])
    if 0 <= walk.screen.place + way < len(entries):
        address = entries[walk.screen.place + way]
        walk.page.evaluate("(way) => history.go(way)", way)
        then = experiment_of(address)
        # The table or drawing may have been replaced since.
        free = OF_TABLE | OF_C - {"c"} if then["source"] in ("upload", "drawn") else set()
        return Done(f"go {way} to {address}", free, None, page_of(address), (way,), then)


def reload(walk):
    heading = walk.screen.heading
    walk.page.reload()
    walk.finish(Done("reload", new_entries=(0,)))
    assert walk.screen.heading == heading, "The data did not survive a reload."


WEIGHTS = {
    turn_a_control: 8,
    use_a_popover: 6,
    press_a_button: 5,
    use_a_lesson: 10,
    unfold_the_settings: 1,
    click_a_card: 2,
    touch_the_plot: 4,
    drag_a_slider: 2,
    drag_a_point_or_a_blob: 3,
    upload: 5,
    remove_a_feature: 3,
    choose_own_data: 1.5,
    change_page: 3,
    go_through_history: 3,
    reload: 1,
}

"""What a visitor sees, and whether its parts agree."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from fuzzyviz.clustering import METHODS
from fuzzyviz.course.catalog import built_in
from fuzzyviz.course.settings import written
from fuzzyviz.data.presets import PRESETS, load_preset
from fuzzyviz.studies.results.tables import ROW_KINDS
from fuzzyviz.ui.controls.data import SOURCES
from fuzzyviz.ui.controls.fit import SCALES
from fuzzyviz.ui.lessons.experiment import values_in_force
from fuzzyviz.ui.pages.results import SECTIONS
from fuzzyviz.ui.results.plots import DETAILS
from fuzzyviz.ui.state.link import from_query

LOOK = """() => {
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const shown = (widget) => {
        const chosen = widget.querySelector("[role=radio][aria-checked=true], label[data-selected]");
        const input = widget.querySelector("input");
        if (input?.type === "checkbox") return input.checked ? "on" : input.disabled ? "idle" : "off";
        if (chosen) return chosen.innerText.trim();
        return input?.ariaValueText ?? input?.value ?? "";
    };
    const controls = all("[data-testid=stElementContainer][class*='--']")
        .filter((widget) => widget.checkVisibility())
        .map((widget) => [widget.className.match(/st-key-(\\w+)--\\d/)?.[1], shown(widget)]);
    const player = document.querySelector("[data-testid=player]");
    const main = document.querySelector("[data-test-script-state=notRunning] [data-testid=stMain]");
    const layout = player?.querySelector(".panel .js-plotly-plot")?.layout;
    return {
        url: location.href,
        entry: navigation.currentEntry.key,
        place: navigation.currentEntry.index,
        busy: !main?.querySelector("[data-testid=stMarkdown], [data-testid=stAlert], .fuzzyviz-lesson")
            || Boolean(main.querySelector("figure[aria-busy=true], [data-dragging=itself]"))
            || Boolean(main.querySelector(".st-key-player:not(:has(.holder[hidden]))"))
                && !player?.dataset.resting,
        knobs: Object.fromEntries(
            all(".knob").map((knob) => [knob.name, knob.querySelector("input, [aria-pressed=true]").value]),
        ),
        controls: Object.fromEntries(controls.filter(([field]) => field)),
        heading: document.querySelector(".st-key-heading p")?.innerText ?? "",
        alerts: all("[data-testid=stAlert], [data-testid=stException], .problem")
            .map((each) => each.innerText),
        titles: player ? all(".panel .title", player).map((title) => title.textContent) : [],
        painted: player ? { ...player.dataset } : {},
        findings: document.querySelector(".findings p")?.innerText ?? "",
        axes: [layout?.xaxis?.title?.text ?? "", layout?.yaxis?.title?.text ?? ""],
    };
}"""
# What may stand where a fit was expected: each is an answer to the settings, not a fault.
REFUSALS = re.compile("needs? at least|No table yet|Nothing is drawn|no data of yours|is not here")


@dataclass
class Screen:
    url: str
    entry: str
    place: int
    busy: bool
    controls: dict
    knobs: dict
    heading: str
    alerts: list
    titles: list
    painted: dict
    findings: str
    axes: list

    @property
    def page(self):
        return page_of(self.url)

    @property
    def experiment(self):
        return experiment_of(self.url)


def look(page):
    return Screen(**page.evaluate(LOOK))


def page_of(url):
    return urlsplit(url).path.strip("/") or "explore"


def experiment_of(url):
    link = from_query(dict(parse_qsl(urlsplit(url).query)))
    assert link.problems == [], f"The address is no valid link: {link.problems}"
    return dict(link.experiment)


def check(screen, table):
    """`table` is the name and features of the upload, if there is one."""
    now = screen.experiment
    assert not screen.busy, "The page did not come to rest."
    assert not any(re.search("went wrong|Traceback|was not changed", each) for each in screen.alerts)
    assert not any("is not here" in each for each in screen.alerts) or now["source"] == "drawn"
    features = _features(now, table)
    for field, shown in screen.controls.items():
        assert _shows(field, now, shown, features), f"{field} is {now[field]!r}, but shows {shown!r}."
    if screen.findings:
        assert screen.findings.startswith(METHODS[now["method"]].name), "Another fit is described."
    elif not screen.titles or screen.titles == ["Nothing to cluster yet"]:
        assert now["source"] == "drawn" or any(map(REFUSALS.search, screen.alerts)), "There is no picture."
    elif screen.page == "lessons":
        _check_lesson(screen, values_in_force(built_in().lessons[now["lesson"]], now))
    else:
        _check_picture(screen, now, table, features)


def _features(now, table):
    if now["source"] == "upload":
        return table[1] if table else ()
    return load_preset(now["preset"]).features if now["source"] == "preset" else ("x", "y")


def _check_lesson(screen, values):
    assert screen.knobs == {name: written(values[name]) for name in screen.knobs}, "A control is elsewhere."
    m = values["m"] if METHODS[values["method"]].has_m else 1
    assert (float(screen.painted["m"]), int(screen.painted["c"])) == (m, values["c"]), (
        "Another fit is painted."
    )


def _check_picture(screen, now, table, features):
    names = {"preset": PRESETS[now["preset"]].title, "drawn": "Drawing", "upload": table and table[0]}
    assert screen.heading.replace("\u2060", "").startswith(names.get(now["source"], "")), (
        "Other data is shown."
    )
    method, m = (now["a_method"], now["a_m"]) if screen.page == "compare" else (now["method"], None)
    m = m or now["m"] if METHODS[method].has_m else 1
    if m is None:  # It comes from the data.
        m = min(float(screen.painted["m"]), 2)
    assert (float(screen.painted["m"]), int(screen.painted["c"])) == (
        m,
        now["c"],
    ), "Another fit is painted."
    if screen.page == "compare":
        methods = [METHODS[now[f"{panel}_method"]].label for panel in "abc"[: now["panels"]]]
        assert [re.match(r"[\w-]+", title)[0] for title in screen.titles] == methods
    elif screen.page == "explore":
        assert screen.titles == [METHODS[now["method"]].name]
    if len(features) == 2 or (now["plane"] == "features" and len(features) > 2):
        titles = [title.partition(" (stretched")[0] for title in screen.axes]
        assert titles == [features[now["x"]], features[now["y"]]], "Other axes are plotted."


def _shows(field, now, shown, features):
    value = now[field]
    words = {
        "source": SOURCES,
        "scale": SCALES,
        "preset": {name: preset.title for name, preset in PRESETS.items()},
        "x": dict(enumerate(features)),
        "y": dict(enumerate(features)),
        "heatmap": {0: "All"} | {k: f"Cluster {k}," for k in range(1, 31)},
        "plane": {"clusters": "Best", "features": "Two", "pca": "PCA"},
        "color": {"clusters": "Membership", "labels": "True"},
        "scales": {"fill": "stretch", "equal": "always"},
        "fcm_shape": {"circles": "the circles", "covariances": "their"},
        "mark": {"none": "none", "disputed": "on which", "wrong": "that miss"},
        "section": {name: title for name, (title, _) in SECTIONS.items()},
        "detail": DETAILS | ({"lines": "Means"} if len(features) == 1 else {}),
        "rows": ROW_KINDS | {"unstable": ("Least", "Most typical")},
        "sweep": {"c": "How many", "m": "How fuzzy"},
    }
    if field in words:
        return shown.startswith(words[field][value])
    if field == "m" and value is None:
        return 1 < float(shown) <= 2
    if field == "safeguards":
        is_table = now["source"] == "upload" or (now["source"] == "preset" and len(features) > 2)
        return shown in ("idle", {"auto": "on" if is_table else "off"}.get(value, value))
    if field.endswith("method"):
        return shown == METHODS[value].label
    if (
        field.endswith("init") and shown == "auto" and value in ("fcm", "gk")
    ):  # Not every method has a warm-up.
        methods = [now[f"{field[:-4]}method"]] if field != "init" else [now["method"], now["a_method"]]
        return not all(METHODS[method].has_warm_up for method in methods)
    if value in (None, "shared"):
        return shown in ("as in the sidebar", "as on the page")
    return shown.lower() == value if isinstance(value, str) else abs(float(shown) - value) <= 1e-9 * value

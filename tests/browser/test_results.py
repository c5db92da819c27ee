import re

import pandas as pd
from playwright.sync_api import expect

from tests.results.scenes import NASTY, shop

PATIENCE = 60_000


def upload(page, frame, name="shop.csv", within="[data-testid=stSidebar]"):
    file = {"name": name, "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()}
    page.locator(f"{within} input[type=file]").set_input_files(file)


def test_from_a_file_to_a_report(page, app_url, tmp_path):
    page.goto(f"{app_url}/results?v=2&source=upload&rows=all")
    upload(page, shop().rename(columns={"mass": NASTY}))
    expect(page.locator(".findings ul")).to_contain_text(f"high {NASTY}", timeout=PATIENCE)
    page.get_by_role("radio", name="Rows", exact=True).click()

    page.get_by_role("searchbox").fill("item-41")
    page.keyboard.press("Enter")
    expect(page.locator(".stDataFrame tbody tr")).to_have_count(1, timeout=PATIENCE)
    box = page.locator(".stDataFrame").bounding_box()
    page.mouse.click(box["x"] + 100, box["y"] + 52)
    expect(page.get_by_text(re.compile(r"Ringed: row 42 \(item-41\)"))).to_be_visible(timeout=PATIENCE)

    page.get_by_role("button", name="Rename").click()
    page.get_by_role("textbox", name="Cluster 2").fill("<i>two")
    page.keyboard.press("Enter")
    expect(page.locator(".findings b").nth(1)).to_have_text("<i>two", timeout=PATIENCE)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Save", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    download.value.save_as(tmp_path / "report.html")

    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(5)
    expect(page.locator(".js-plotly-plot").first).to_contain_text("<i>two")
    expect(page.locator("#methods")).to_contain_text("30 resamples")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.body.scrollWidth") == 680


def test_a_saved_model_is_applied_to_a_second_table(page, app_url, tmp_path):
    page.goto(f"{app_url}/results?v=2&source=upload&section=new")
    upload(page, shop())
    page.get_by_role("button", name="Save", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Model (JSON)").click()
    download.value.save_as(tmp_path / "model.json")

    page.goto(f"{app_url}/results?v=2&section=new")
    uploaders = page.get_by_test_id("stMain").locator("input[type=file]")
    shop(30, seed=1).iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    uploaders.first.set_input_files(tmp_path / "new.csv")
    expect(page.get_by_text("needs columns that the table lacks")).to_be_visible(timeout=PATIENCE)
    uploaders.last.set_input_files(tmp_path / "model.json")
    expect(page.get_by_text("30 rows assigned")).to_be_visible(timeout=PATIENCE)
    with page.expect_download() as download:
        page.get_by_role("button", name="Assigned rows").click()
    assigned = pd.read_csv(download.value.path())
    assert (
        assigned.groupby("shelf").cluster.nunique().tolist() == [1, 1, 1] and assigned.cluster.nunique() == 3
    )


def test_on_a_phone_the_map_fills_its_box_and_the_sentences_follow_it(new_page, app_url):
    page = new_page(viewport={"width": 390, "height": 844})
    page.goto(f"{app_url}/results?v=2")
    parts = (".st-key-map .fuzzyviz-chart", ".st-key-map .nsewdrag", ".findings ul", ".st-key-profiles")
    box, plot, sentences, profiles = (page.locator(part).bounding_box() for part in parts)
    assert plot["height"] > 0.75 * box["height"] and box["y"] < sentences["y"] < profiles["y"]
    tabs = [tab.bounding_box() for tab in page.get_by_test_id("stMain").get_by_role("radio").all()]
    assert len({tab["x"] for tab in tabs}) == 3
    assert max(tab["x"] + tab["width"] for tab in tabs) <= box["x"] + box["width"] + 1

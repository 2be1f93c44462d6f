"""The report in a real browser, offline. Any error, refused script or request fails a test."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from graphsvc.publish.scheme import Doubt, StageCount
from tests.publish.samples import HOSTILE, HOSTILE_TEXTS, generated, release

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
VIEWS = ["Browse", "Picture", "Institutions", "Funnel", "Review"]
expect.set_options(timeout=30_000)  # A busy machine is slow, not wrong.
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on PATH")


@pytest.fixture(scope="module")
def opened():
    @contextmanager
    def open_report(folder, **options):
        address, problems = (folder / "report.html").as_uri(), []
        with browser.new_context(offline=True, **options) as context:
            page = context.new_page()
            page.on("pageerror", problems.append)
            page.on("console", problems.append)
            page.on("request", lambda request: request.url == address or problems.append(request.url))
            page.goto(address)
            yield page
        assert problems == []

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield open_report
        browser.close()


def go_to(page, view):
    page.locator("nav a", has_text=view).click()
    expect(page.locator(f"#{view.lower()}-view")).to_be_visible()


def test_the_tree_is_walked_and_searched_by_keyboard(opened, tmp_path):
    with opened(release(tmp_path)) as page:
        page.keyboard.press("/")
        for key in ["ArrowDown", "End", "ArrowRight", "ArrowRight", "ArrowDown"]:
            page.keyboard.press(key)
        expect(page.locator("#concept h2")).to_have_text("physics")
        expect(page.locator("#concept blockquote")).to_have_text("Research in physics")
        page.keyboard.press("/")
        page.keyboard.type("LÁS")
        expect(page.locator(".row .name")).to_have_text(["science", "physics", "optics", "lasers"])
        expect(page.locator("#concept .notice")).to_contain_text("Does it belong under optics?")
        page.fill("#search", "physik")
        expect(page.locator("#concept h2")).to_have_text("physics")


def test_each_view_shows_its_figures_and_leads_back_to_the_concept(opened, tmp_path):
    with opened(release(tmp_path)) as page:
        go_to(page, "Institutions")
        expect(page.locator("#matrix tbody tr")).to_have_text(["Northfield6", "Southmoor1"])
        go_to(page, "Funnel")
        expect(page.locator(".tally").first).to_have_text("90 kept42 dropped")
        go_to(page, "Review")
        expect(page.locator("#doubts code").last).to_have_text("graphsvc decide move lasers PARENT")
        go_to(page, "Picture")
        page.get_by_role("button", name="physics").click()
        expect(page.locator(".block")).to_have_text(["optics", "lasers"])
        page.get_by_role("button", name="lasers").click()
        expect(page.locator("#concept h2")).to_have_text("lasers")


def test_hostile_texts_stay_text_and_fit_a_dark_phone(opened, tmp_path):
    doubts = [Doubt("x", "merge", text, text, quote=text) for text in HOSTILE_TEXTS]
    counts = [StageCount(text, 1, {text: 1}, {text: 1}) for text in HOSTILE_TEXTS]
    out = release(tmp_path, HOSTILE, counts, doubts, run={text: text for text in HOSTILE_TEXTS})
    with opened(out, viewport={"width": 360, "height": 740}, has_touch=True, color_scheme="dark") as page:
        assert page.title() == HOSTILE.title
        for text in HOSTILE_TEXTS[:6]:
            page.fill("#search", text)
            assert page.locator("#concept h2").text_content() == text
        links = page.locator("#concept a").evaluate_all("links => links.map(link => link.getAttribute('href'))")
        assert {link.split("/")[0] for link in links} == {"#browse", "http:", "https:"}
        for view in VIEWS:
            go_to(page, view)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.evaluate("[window.injected, document.scripts.length, document.images.length]") == [None, 2, 0]
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 27)"


def test_twenty_thousand_concepts_make_only_the_rows_in_sight(opened, tmp_path):
    with opened(release(tmp_path, generated(20_000))) as page:
        page.click("#expand")
        page.locator("#tree").press("End")
        expect(page.locator('.row[aria-selected="true"]')).to_be_in_viewport()
        assert page.locator(".row").count() < 60
        page.fill("#search", "number 19999")
        expect(page.locator("#concept h2")).to_have_text("field number 19999")
        go_to(page, "Picture")
        assert page.locator(".block").count() < 1000

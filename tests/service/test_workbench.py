"""A librarian's work in a real browser, on a real graph."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

import graphsvc
from graphsvc.service.app import serving
from tests.browser import PHONE, go_to, heading, part, press, tab_to
from tests.glossary.campus import NORTH, SOUTH, department, write_pages
from tests.glossary.test_build import labelled, path


def standing():
    return [decision.describe() for decision in graphsvc.list_decisions() if not decision.undone]


def look_up(page, label):
    press(page, "/")
    page.keyboard.type(label)
    press(page, "Enter")
    expect(heading(page)).to_have_text(label)


def enter(page, text, told):
    page.keyboard.type(text)
    press(page, "Enter")
    expect(page.locator("#told")).to_contain_text(told)
    expect(page.locator("dialog")).to_be_hidden()


def test_corrections_and_a_second_release_need_only_the_keyboard(service, browse, tmp_path):
    page = browse(service.entrance)
    assert service.key not in page.url
    for label, key, text, told in [
        ("cosmology", "r", "world models", "Rename “cosmology” to “world models”"),
        ("world models", "d", "How it all began.", "Define"),
        ("world models", "l", "cosmogony", "Alias"),
        ("databases", "m", "mathematics", "Move “databases” under “mathematics”"),
        ("object detection", "g", "image segmentation", "Merge"),
        ("physics", "a", "bell founding", "Add “bell founding”"),
        ("chemistry", "x", "", "Reject"),
    ]:
        look_up(page, label)
        press(page, key)
        enter(page, text, told)
    expect(page.locator("#concept")).to_contain_text("A curator rejected it")
    press(page, "Control+z")
    expect(page.locator("#told")).to_contain_text("Undone: Reject “chemistry”")

    tab_to(page, page.locator("nav a", has_text="Release"))
    press(page, "Enter")
    expect(page.locator("#changes")).to_contain_text("world models was cosmology")
    expect(page.locator("#changes")).to_contain_text("How it all began.")
    given = {"Title": "Our fields", "Base IRI": "https://fields.example/", "Publisher": "A library", "Licence": "CC0"}
    for name, text in (given | {"Folder": "second"}).items():
        tab_to(page, page.get_by_label(name))
        page.keyboard.type(text)
    press(page, "Enter")
    expect(page.locator(".done")).to_contain_text(str(tmp_path / "second" / "glossary.ttl"))
    expect(page.locator("#changes")).to_contain_text("No concept has changed")
    expect(page.locator("h1")).to_have_text("Our fields")

    assert graphsvc.verify_release(tmp_path / "second").faults == ()
    said = json.loads((tmp_path / "second/manifest.json").read_text())["glossary"]
    assert [said[name] for name in ("title", "iri", "publisher", "license")] == list(given.values())
    scheme = graphsvc.build(output=tmp_path / "third").scheme
    assert path(scheme, "bell founding")[1] == "physics"
    assert labelled(scheme)["world models"].definition == "How it all began."
    for name in ("glossary.ttl", "report.html"):
        assert (tmp_path / "third" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()


def test_review_and_editing_by_touch_on_a_phone(workspace, browse, tmp_path):
    graphsvc.build(write_pages(tmp_path / "pages", NORTH | SOUTH), min_confidence=1, allow=["physics"])
    first, second, third = sorted(graphsvc.review_queue(), key=lambda doubt: (-doubt.weight, doubt.id))
    with serving() as service:
        page = browse(service.entrance, **PHONE)
        go_to(page, "Review")
        page.get_by_role("button", name="Yes, publish it").first.tap()
        expect(page.locator(".case h3").first).to_contain_text(second.label)
        press(page, "n")
        expect(page.locator(".case h3").first).to_contain_text(third.label)
        page.get_by_role("button", name="but elsewhere").first.tap()
        page.get_by_label("New parent").first.fill("physics")
        page.get_by_role("button", name="Move", exact=True).tap()
        expect(page.locator("#review-view")).to_contain_text("Nothing awaits review")
        page.get_by_role("button", name="Undo").tap()
        expect(page.locator(".case")).to_contain_text(third.label)
        assert [(d.action, d.label, d.undone) for d in graphsvc.list_decisions()] == [
            ("accept", first.label, False),
            ("reject", second.label, False),
            ("move", third.label, True),
        ]
        page.goto(f"{service.address}#browse/{second.id}")
        page.get_by_role("button", name="Bring it back").tap()
        page.get_by_role("button", name="Edit the scope note").tap()
        enter(page, "With care.", "Note")
        expect(part(page, "Scope note")).to_contain_text("With care.")
        for view in page.locator("nav a").all():
            view.tap()
            assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.close()


def test_two_tabs_and_a_build_beside_them_lose_no_decision(service, browse, workspace, tmp_path):
    one = browse(service.entrance)
    other = one.context.new_page()
    other.goto(service.address)
    for page, text in ((one, "The first wording."), (other, "The second wording.")):
        look_up(page, "cosmology")
        press(page, "d")
        page.keyboard.type(text)
    enter(one, "", "first wording")
    press(other, "Enter")
    expect(other.locator("dialog .problem")).to_contain_text("The first wording.")
    enter(other, "", "second wording")

    pages = write_pages(tmp_path / "pages", {"south/chemistry.html": department("Chemistry", {"Catalysis": []})})
    with ThreadPoolExecutor(1) as beside:
        with workspace.lock("writer"):  # So that the build and both decisions are under way together.
            building = beside.submit(graphsvc.build, pages, tmp_path / "out")
            for page, label in ((one, "databases"), (other, "physics")):
                look_up(page, label)
                press(page, "l")
                page.keyboard.type(f"{label} too\n")
        building.result()
    for page in (one, other):
        expect(page.locator("#told")).to_contain_text("too")
    assert sorted(standing()[2:]) == ["alias 'databases' as 'databases too'", "alias 'physics' as 'physics too'"]
    one.bring_to_front()
    for text, label in (("catalysis", "catalysis"), ("physics too", "physics")):
        one.fill("#search", text)
        expect(one.locator(".row .name").first).to_have_text(label)
    go_to(one, "History")
    expect(one.locator("#history-view .records li")).to_have_count(4)
    one.context.close()


def test_a_sheet_is_downloaded_previewed_applied_and_undone(service, browse, tmp_path):
    page = browse(service.entrance)
    go_to(page, "Spreadsheet")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    text = re.sub("^cosmology,", "world models,", download.value.path().read_text("utf-8"), flags=re.MULTILINE)
    for added, told in (
        ("bell founding,nowhere", "No concept is named 'nowhere'"),
        ("bell founding,physics", "2 decisions"),
    ):
        (tmp_path / "edited.csv").write_text(text + added, "utf-8")
        page.set_input_files("[type=file]", tmp_path / "edited.csv")
        expect(page.locator("#sheet-outcome")).to_contain_text(told)
    assert standing() == []
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#told")).to_contain_text("Saved: 2 decisions")
    assert standing() == ["add 'bell founding' under 'physics'", "rename 'cosmology' to 'world models'"]
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#told")).to_contain_text("Undone: 2 decisions")
    assert standing() == []

    visitor = browse(service.address)
    look_up(visitor, "cosmology")
    expect(visitor.locator("#saving")).to_contain_text("To edit, open the address")
    expect(visitor.locator("#concept button:visible")).to_have_count(0)


def test_a_reader_tags_a_text_finds_experts_and_compares_units(built, browse):
    with serving(read_only=True) as service:
        page = browse(service.address)
        expect(page.locator("nav a")).to_have_count(6)
        page.fill("#search", "origin of the universe")
        expect(page.locator(".row .name").first).to_have_text("cosmology")
        go_to(page, "Tag")
        page.get_by_label("The text").fill("We train graph neural networks for image segmentation.")
        page.get_by_role("button", name="Find its concepts").click()
        page.locator("#tags").get_by_role("link", name="image segmentation").click()
        page.get_by_role("link", name="Who works on it").click()
        expect(page.locator("#experts-view .records")).to_contain_text("Department of Computer Science")
        go_to(page, "Institutions")
        page.get_by_role("link", name="Compare colleges and departments").click()
        for place, institution in enumerate(("north", "south")):
            college = page.locator(f"#party-{place} [label={institution}] option", has_text="Natural Sciences")
            page.select_option(f"#party-{place}", college.get_attribute("value"))
        sides = page.locator("#compare-view .sides section")
        for side, label in zip(range(3), ("mathematics", "physics", "chemistry"), strict=True):
            expect(sides.nth(side).get_by_role("link", name=label, exact=True)).to_be_visible()
        page.close()


def test_two_answers_in_quick_succession_are_both_saved(workspace, browse, tmp_path):
    graphsvc.build(write_pages(tmp_path / "pages", NORTH | SOUTH), min_confidence=1, allow=["physics"])
    with serving() as service:
        page = browse(service.entrance)
        go_to(page, "Review")
        expect(page.locator(".case")).to_have_count(3)
        page.get_by_role("button", name="No, reject it").evaluate_all("all => [0, 0, 1].forEach((n) => all[n].click())")
        expect(page.locator(".case")).to_have_count(1)
    assert len(standing()) == 2

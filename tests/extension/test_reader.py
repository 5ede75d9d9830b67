"""The reader view, in a browser with no extension."""

import json
import re

import pytest
from playwright.sync_api import expect

from tagtrace.demo.seed import COURSE
from tests.extension.driver import FIND_TEXT, QUIET, Tab, chromium_options
from tests.extension.samples import (
    MOON,
    SPRING,
    TIDES,
    annotations_on,
    new_notebook,
    put_highlight,
    saved_text,
)
from tests.support import PASSWORD, eventually
from tests.support.instance import PAGES, address
from tests.support.server import LiveServer

QUOTE = "Together, once wet, they form gluten."
#: Plain http on a local network, as a phone meets it: not a secure context.
HOST = "tagtrace.test"
PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}


class Reader(Tab):
    def __init__(self, context, url):
        self.context = context
        page = context.new_page()
        page.goto(url)
        super().__init__(self, page)

    def wait_for_extension(self):
        self.page.wait_for_function("() => window.tagtraceLink")

    def panel(self):
        return self.page.frame_locator("#panel iframe")

    def sign_in(self, name):
        self.page.get_by_label("Name").fill(name)
        self.page.get_by_label("Password").fill(PASSWORD)
        self.page.get_by_role("button", name="Sign in").click()
        expect(self.page.get_by_role("button", name="Sign out")).to_be_visible()


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    server = LiveServer(tmp_path_factory.mktemp("school"))
    server.address = server.environment["TAGTRACE_URL"] = f"http://{HOST}:{server.port}"
    with server:
        yield server
    assert "Traceback" not in server.output, server.output


@pytest.fixture(scope="module")
def cora(school):
    return school.add_user("cora")


@pytest.fixture(scope="module")
def plain_browser(playwright):
    flags = [flag.replace("MAP *", f"MAP {HOST} 127.0.0.1, MAP *") for flag in QUIET]
    browser = playwright.chromium.launch(args=flags, **chromium_options())
    yield browser
    browser.close()


@pytest.fixture
def open_reader(plain_browser):
    errors = []

    def open_reader(url, **device):
        context = plain_browser.new_context(**device)
        context.on("weberror", lambda failure: errors.append(failure.error))
        return Reader(context, url)

    yield open_reader
    for context in plain_browser.contexts:
        context.close()
    assert errors == []


@pytest.fixture
def own_page(school, cora, site):
    """A page whose site has gone, in a notebook that is not Cora's first."""
    new_notebook(cora, "Another subject")
    notebook = new_notebook(cora, "Coasts")
    url = f"{site.url}/gone"
    page = cora.post(f"/notebooks/{notebook}/pages", {"url": url, "paragraphs": TIDES}).json()
    return notebook, url, f"{school.address}/notebooks/{notebook}/pages/{page['id']}"


def signed_in(open_reader, school, url, **device):
    reader = open_reader(f"{school.address}/sign-in", **device)
    reader.sign_in("cora")
    reader.page.goto(url)
    return reader


def test_from_invitation_to_mastery_with_no_extension(open_reader, school, cora):
    made = cora.post("/notebooks", {"title": "Kitchen", "visibility": "link"}).json()
    path, bread = f"/notebooks/{made['id']}", address(next(iter(PAGES)))
    for name, capture in PAGES.items():
        cora.post(f"{path}/pages", {"url": address(name), **vars(capture)}).raise_for_status()
    question = json.loads((COURSE / "questions.json").read_bytes())[0]
    cora.post(f"{path}/questions", question).raise_for_status()
    put_highlight(cora, made["id"], bread, QUOTE, note="No water, no gluten.")
    cora.fresh_topics(made["id"])

    reader = open_reader(f"{school.address}/join/{made['invitation']}")
    page, panel = reader.page, reader.panel()
    page.get_by_label("Name").fill("leo")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Make my account and follow").click()
    page.get_by_role("link", name="Read the saved pages here").click()
    assert not page.evaluate("isSecureContext")
    reader.wait_for_paint("followed-0", [QUOTE])
    expect(reader.open_card("once wet").get_by_text("No water, no gluten.")).to_be_visible()
    expect(panel.get_by_role("list", name="This page is about")).to_contain_text("Dough")

    reader.add_note("ragged, sticky lump", "Mine was wetter.")
    panel.get_by_label("Click2Tag").check()
    bar = reader.tag_bar()
    for word in ("windowpane", "test: they"):
        reader.click_word(word)
    expect(bar.locator(".tags span")).to_have_text(["windowpane test"])
    page.keyboard.press("Escape")
    leo = school.client("leo")

    def own():
        return [a for a in annotations_on(leo, bread) if a["author"] == "leo"]

    wanted = [("", ["windowpane test"]), ("Mine was wetter.", [])]
    eventually(lambda: [(a["note"], a["tags"]) for a in own()] == wanted)
    # The curator's capture stays the curator's.
    assert len(saved_text(leo, own()[0]["notebook_id"], bread)) == 2

    expect(panel.get_by_text(re.compile(r"^[1-9]\d* words read"))).to_be_visible()
    panel.get_by_role("button", name="Practise").click()
    panel.get_by_role("button", name=question["answer"], exact=True).click()
    expect(panel.get_by_text("read, 1 answer.")).to_be_visible()
    page.get_by_role("link", name="Mastery", exact=True).click()
    expect(page.locator("[data-topic]", has_text="dough")).to_contain_text("1 of 1")
    dough, *others = sorted(
        leo.get(f"{path}/mastery").json()["topics"], key=lambda t: "Dough" not in t["label"]
    )
    assert dough["proportion"] > 0.5
    assert dough["mastery"] > max(topic["mastery"] for topic in others)


def test_a_phone_highlights_and_tags_by_touch(open_reader, school, cora, own_page):
    notebook, url, reader_url = own_page
    reader = signed_in(open_reader, school, reader_url, **PHONE)
    page = reader.page
    reader.wait_for_extension()
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    def tap(text):
        box, _ = page.evaluate(FIND_TEXT, [text, 0])
        page.touchscreen.tap(box["left"] + box["width"] / 2, box["top"] + box["height"] / 2)

    # Dragging a selection's handles sends the page nothing but the selection's changes.
    tap("Neap")
    page.evaluate("getSelection().selectAllChildren(document.querySelector('#text p'))")
    page.touchscreen.tap(*eventually(lambda: reader.toolbar_button("Highlight")))
    reader.wait_for_paint("own", [MOON])

    page.get_by_role("button", name="Click2Tag").tap()
    reader.tag_bar()
    tap("Spring")
    wanted = [(notebook, SPRING, ["spring"]), (notebook, MOON, [])]
    eventually(
        lambda: (
            [(a["notebook_id"], a["paragraph"], a["tags"]) for a in annotations_on(cora, url)]
            == wanted
        )
    )
    eventually(lambda: cora.get(f"/notebooks/{notebook}/mastery").json()["words_read"])

    page.keyboard.press("Escape")
    page.get_by_role("button", name="Notes and mastery").tap()
    show = reader.panel().get_by_role("button", name="Show")
    expect(show).to_have_count(2)

    def is_above_the_panel():
        mark, sheet = (page.locator(one).bounding_box() for one in ("#text p >> nth=1", "#panel"))
        return 0 <= mark["y"] <= sheet["y"] - mark["height"]

    assert not is_above_the_panel()
    show.last.tap()
    eventually(is_above_the_panel)


def test_what_a_reader_left_unsent_waits_for_its_own_account(open_reader, school, cora, own_page):
    _, url, reader_url = own_page
    someone_else = school.add_user("max")
    reader = signed_in(open_reader, school, reader_url)
    page = reader.page
    reader.add_note("two bulges", "Sent in time.")
    eventually(lambda: annotations_on(cora, url))
    reader.context.route("**/api/**", lambda route: route.abort())
    reader.add_note("right angles", "Written in a tunnel.")
    expect(reader.panel().get_by_text("The server cannot be reached.")).to_be_visible()
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/sign-in")
    reader.context.unroute("**/api/**")
    eventually(lambda: "Sent in time." not in str(reader.context.storage_state(indexed_db=True)))
    assert "Written in a tunnel." in str(reader.context.storage_state(indexed_db=True))

    reader.sign_in("max")
    page.get_by_role("button", name="Sign out").click()
    assert someone_else.get("/annotations").json()["items"] == []
    reader.sign_in("cora")
    notes = ["Written in a tunnel.", "Sent in time."]
    reader.until(lambda: [a["note"] for a in annotations_on(cora, url)] == notes)


def test_a_page_imported_from_a_file_can_be_annotated(open_reader, school, cora, tmp_path):
    (tmp_path / "handout.html").write_text(f"<title>Handout</title><p>{SPRING}</p>")
    school.run("import", tmp_path / "handout.html", "--user", "cora", "--notebook", "Handouts")
    notebook = cora.get("/notebooks").json()["items"][-1]["id"]
    reader = signed_in(open_reader, school, f"{school.address}/notebooks/{notebook}/read")
    reader.highlight("line up")
    eventually(lambda: cora.get(f"/annotations?notebook_id={notebook}").json()["items"])
    reader.page.reload()
    reader.wait_for_paint("own", ["line up"])
    assert len(cora.get(f"/notebooks/{notebook}/pages").json()["items"]) == 1

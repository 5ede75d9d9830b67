"""The whole loop, as people go through it: two browsers, the served zip, and ``tagtrace serve``."""

import re
import shutil
import zipfile

from playwright.sync_api import expect

from tagtrace.demo.seed import COURSE
from tests.extension.driver import Profile
from tests.support import PASSWORD, eventually
from tests.support.instance import PAGES
from tests.support.server import LiveServer

NAMES = list(PAGES)
BREAD, COFFEE = NAMES[0], NAMES[6]
QUOTE = "Together, once wet, they form gluten."
NOTE = "No water, no gluten."
QUESTIONS = {
    "What does roasting do to green coffee beans?": ["Browns them", "Pickles them"],
    "Which coffee roast is taken past the second crack?": ["A dark roast", "A light roast"],
}


def make_account(page, name, button):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name=button).click()


def add_extension(browser, page, folder):
    """Follow the steps on the site's extension page. Connecting takes one click."""
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for Chrome").click()
    zipfile.ZipFile(download.value.path()).extractall(folder)
    with browser.context.expect_page() as opened:
        browser.install(folder)
    opened.value.get_by_role("button", name="Connect").click()
    expect(page.get_by_text("This browser is connected")).to_be_visible()


def open_tab(page, name):
    page.bring_to_front()
    page.get_by_role("navigation", name="Notebook").get_by_role("link", name=name).click()


def figure(page, topic, name):
    row = page.locator("[data-topic]", has=page.get_by_role("heading", name=topic))
    return int(row.locator(f"[data-figure={name}]").inner_text().rstrip("%"))


def annotate(curator, url):
    tab = curator.open(url)
    tab.add_note(QUOTE, NOTE, tags="protein")
    panel = tab.panel()
    expect(panel.get_by_label("Save to").locator(":checked")).to_have_text("Kitchen")
    panel.get_by_label("Click2Tag").check()
    bar = tab.tag_bar()
    panel.close()
    bar.get_by_label("Their paragraph").press("Space")
    tab.click_word("windowpane")
    tab.click_word("test: they")
    expect(bar.locator(".tags span")).to_have_text(["windowpane test"])
    bar.get_by_label("The whole page").press("Space")
    expect(bar.locator(".tags span")).to_have_count(0)
    tab.click_word("Kneading speeds")
    expect(bar.locator(".tags span")).to_have_text(["kneading"])
    bar.get_by_label("Type a tag").fill("baking")
    bar.get_by_label("Type a tag").press("Enter")
    expect(bar.locator(".tags span")).to_have_text(["kneading", "baking"])

    tab.page.reload()
    tab.wait_for_paint("own", [QUOTE])
    tab.page.close()


def fill_notebook(page, server, site, folder):
    open_tab(page, "Pages")
    page.get_by_label("Addresses").fill("\n".join(f"{site.url}/{name}" for name in NAMES[1:6]))
    page.get_by_role("button", name="Add pages").click()
    expect(page.get_by_role("link", name="Read here")).to_have_count(6)

    shutil.copytree(COURSE / "pages", folder, ignore=lambda *_: NAMES[:6])
    server.run("import", folder, "--user", "cora", "--notebook", "Kitchen", "--base-url", site.url)

    open_tab(page, "Questions")
    for prompt, choices in QUESTIONS.items():
        page.get_by_label("Question", exact=True).fill(prompt)
        for number, choice in enumerate(choices, start=1):
            page.get_by_label(f"Choice {number}", exact=True).fill(choice)
        page.get_by_label("Choice 1 is right").check()
        page.get_by_role("button", name="Add question").click()
        expect(page.locator(".list")).to_contain_text(prompt)
    server.client("cora").wait_for_topics(1)


def learn_about_coffee(browser, page, url):
    """Read and answer, while the mastery page and the side panel stay open."""
    open_tab(page, "Mastery")
    expect(page.locator("[data-topic]")).to_have_count(5)
    assert figure(page, "coffee", "coverage") == 0
    before = figure(page, "coffee", "mastery")

    tab = browser.open(url)
    panel = tab.panel()
    expect(panel.get_by_text(re.compile(r"^[1-9]\d* words read"))).to_be_visible()
    eventually(lambda: figure(page, "coffee", "coverage") > 0)
    eventually(lambda: figure(page, "coffee", "proportion") > 50)

    panel.get_by_role("button", name="Practise").click()
    panel.get_by_role("button", name=re.compile("Browns them|A dark roast")).click()
    expect(panel.get_by_text("read, 1 answer.")).to_be_visible()
    expect(page.get_by_text("1 of 1")).to_be_visible()
    tab.page.close()

    page.reload()
    page.get_by_role("button", name=re.compile("Browns them|A dark roast")).click()
    expect(page.get_by_text("2 of 2")).to_be_visible()
    expect(panel.get_by_text("read, 2 answers.")).to_be_visible()
    shown = page.locator("[data-figure=mastery]").all_inner_texts()
    *_, next_best, best = sorted(int(text.rstrip("%")) for text in shown)
    assert figure(page, "coffee", "mastery") == best > max(before + 15, next_best)


def test_highlight_follow_read_and_see_your_mastery(playwright, tmp_path, site):
    site.put_folder(COURSE / "pages")
    with (
        LiveServer(tmp_path, TAGTRACE_FETCH_PRIVATE=site.host) as server,
        Profile(playwright, tmp_path / "curator", installed=False) as curator,
        Profile(playwright, tmp_path / "learner", installed=False) as learner,
    ):
        curator_page = curator.open(re.search(r"\S+/setup/\S+", server.output)[0]).page
        make_account(curator_page, "cora", "Make my account")
        add_extension(curator, curator_page, tmp_path / "curator's extension")
        curator_page.get_by_role("link", name="your notebooks").click()
        curator_page.get_by_label("New notebook").fill("Kitchen")
        curator_page.get_by_role("button", name="Make notebook").click()
        annotate(curator, f"{site.url}/{BREAD}")
        fill_notebook(curator_page, server, site, tmp_path / "files")
        saved = server.client("cora").get("/notebooks/1/changes").json()["pages"]
        assert {page["url"]: page["paragraphs"] for page in saved} == {
            f"{site.url}/{name}": page.paragraphs for name, page in PAGES.items()
        }
        open_tab(curator_page, "Share")
        curator_page.get_by_role("button", name="Make an invitation link").click()
        expect(curator_page.get_by_text("Other people cannot open this link")).to_be_visible()

        page = learner.open(curator_page.get_by_label("Invitation link").input_value()).page
        expect(page.get_by_text("15 pages · 3 annotations · 2 questions")).to_be_visible()
        make_account(page, "leo", "Make my account and follow")
        expect(page.locator("blockquote mark")).to_have_text([QUOTE])
        cloud = page.get_by_role("list", name="Tags").get_by_role("link")
        expect(cloud).to_have_text(["baking", "kneading", "protein", "windowpane test"])
        page.get_by_role("link", name="add the extension").click()
        add_extension(learner, page, tmp_path / "learner's extension")
        page.goto(f"{server.url}/notebooks/1")
        learn_about_coffee(learner, page, f"{site.url}/{COFFEE}")

        tab = learner.open(f"{site.url}/{BREAD}")
        tab.wait_for_paint("followed-0", [QUOTE])
        assert "own" not in tab.painted()
        expect(tab.open_card("once wet").get_by_text(NOTE)).to_be_visible()

        # The owner learns from the notebook just as a follower does, and from a clean slate.
        learn_about_coffee(curator, curator_page, f"{site.url}/{COFFEE}")
    assert "Traceback" not in server.output

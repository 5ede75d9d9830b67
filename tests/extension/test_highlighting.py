from playwright.sync_api import expect

from tests.extension.samples import (
    MOON,
    SHORT_TIDES,
    SPRING,
    TIDES,
    annotations_on,
    article,
    new_notebook,
    put_highlight,
    saved_text,
)
from tests.support import eventually


def test_a_highlight_is_saved_with_its_page_and_is_there_next_time(browser, ada, notebook, site):
    strict = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
    url = site.put("/strict", article(*TIDES), headers=strict)
    tab = browser.open(url)
    untouched = tab.page.content()
    tab.add_note("tides come", "Not the season.", tags="sun, syzygy")

    [saved] = eventually(lambda: annotations_on(ada, url))
    assert (saved["selector"]["exact"], saved["paragraph"]) == ("tides come", SPRING)
    assert (saved["note"], saved["tags"]) == ("Not the season.", ["sun", "syzygy"])
    assert saved_text(ada, notebook, url) == TIDES
    assert tab.page.content() == untouched
    browser.open(f"{url}?utm_source=mail#top").wait_for_paint("own", ["tides come"])


def test_a_selection_may_span_paragraphs(browser, ada, tides):
    tab = browser.open(tides)
    tab.highlight("twice a day. Spring tides")
    assert tab.painted() == {"own": ["twice a day.", "Spring tides"]}
    [saved] = eventually(lambda: annotations_on(ada, tides))
    assert saved["paragraph"] == f"{MOON}\n\n{SPRING}"


def test_a_mark_opens_for_editing_and_deleting(browser, ada, tides):
    tab = browser.open(tides)
    tab.highlight("two bulges")
    tab.open_card("bulges").get_by_label("Note").press_sequentially("One faces away.")
    tab.click_word("Neap")
    eventually(lambda: [a["note"] for a in annotations_on(ada, tides)] == ["One faces away."])

    card = tab.open_card("bulges")
    card.get_by_role("button", name="Delete").click()
    tab.wait_for_paint("own", [])
    eventually(lambda: not annotations_on(ada, tides))


def test_a_mark_stays_on_its_own_copy_of_a_repeated_paragraph(browser, ada, site):
    url = site.put("/refrain", article(*[MOON, SPRING] * 4))
    browser.open(url).highlight("two bulges", occurrence=2)
    eventually(lambda: annotations_on(ada, url))
    tab = browser.open(url)
    tab.wait_for_paint("own", ["two bulges"])
    assert tab.page.evaluate("""() => {
        const [range] = CSS.highlights.get("tagtrace-own");
        return range.startContainer.parentElement.matches("p:nth-of-type(5)");
    }""")


def test_a_card_that_is_only_being_read_closes_on_scrolling(browser, tides):
    tab = browser.open(tides)
    tab.highlight("two bulges")
    card = tab.open_card("bulges")
    tab.page.mouse.wheel(0, 100)
    tab.until(card.is_detached)


def test_marks_follow_late_content_and_history(browser, site):
    tab = browser.open(site.put("/app", article(*SHORT_TIDES)))
    tab.highlight("right angles")
    tab.page.evaluate("history.pushState(null, '', '/other')")
    tab.wait_for_paint("own", [])
    tab.highlight("two bulges")

    tab.page.evaluate("document.body.replaceChildren('Loading'); history.back()")
    tab.page.wait_for_url("**/app")
    tab.wait_for_extension()
    tab.page.evaluate("html => { document.body.innerHTML = html }", article(*SHORT_TIDES))
    tab.wait_for_paint("own", ["right angles"])


def test_followed_marks_show_as_text_until_unfollowed(browser, server, ada, grace, followed, tides):
    put_highlight(grace, followed, tides, "two bulges", note="<b>Why two?</b>", tags=["gravity"])
    put_highlight(grace, followed, tides, "words that the page has lost")
    site_page = browser.open(server.url).page
    tab = browser.open(tides)
    tab.wait_for_paint("followed-0", ["two bulges"])

    card = tab.open_card("bulges").get_by_role("article")
    expect(card).to_have_text("grace · highlight<b>Why two?</b>gravity")
    lost = tab.panel().get_by_role("list", name="Lost")
    expect(lost).to_contain_text("words that the page has lost")

    ada.delete(f"/notebooks/{followed}/follow")
    site_page.reload()
    tab.wait_for_paint("followed-0", [])


def test_a_shared_notebook_gets_the_full_text_only_when_allowed(browser, ada, notebook, tides):
    shared = new_notebook(ada, "For friends", "link")
    tab = browser.open(tides)
    panel = tab.panel()
    panel.get_by_label("Save to").select_option(label="For friends (shared)")
    try:
        tab.highlight("two bulges")
        tab.card().get_by_role("button", name="Don’t save").click()
        [mark] = eventually(lambda: annotations_on(ada, tides))
        assert "{prefix}{exact}{suffix}".format(**mark["selector"]) == MOON
        expect(panel.get_by_role("button", name="Save full text")).to_be_hidden()
        panel.get_by_role("button", name="Save this page").click()
        assert saved_text(ada, shared, tides) == [MOON]

        panel.get_by_role("button", name="Save full text").click()
        eventually(lambda: saved_text(ada, shared, tides) == TIDES)
    finally:
        panel.get_by_label("Save to").select_option(str(notebook))


def test_a_private_note_is_private_from_the_start_and_carries_no_page(browser, ada, tides, sent):
    tab = browser.open(tides)
    tab.add_note("two bulges", "Mine alone.", private=True)
    eventually(lambda: annotations_on(ada, tides))
    [body] = tab.until(lambda: [r.post_data_json for r in sent if r.method == "PUT"])
    assert body["private"]
    assert "capture" not in body
    expect(tab.panel().get_by_text("reading counts only once the page is saved")).to_be_visible()


def test_the_servers_own_pages_are_left_alone(browser, server):
    panel = browser.open(server.url).panel()
    expect(panel.get_by_text("This is your Tagtrace site")).to_be_visible()

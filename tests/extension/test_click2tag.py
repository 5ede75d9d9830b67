from playwright.sync_api import expect

from tests.extension.samples import SPRING, TIDES, annotations_on, article
from tests.support import eventually


def start_tagging(tab, scope):
    panel = tab.panel()
    panel.get_by_label("Click2Tag").check()
    bar = tab.tag_bar()
    panel.close()
    bar.get_by_label(scope).press("Space")
    return bar


def tags_by_paragraph(client, url):
    return {saved["paragraph"]: saved["tags"] for saved in annotations_on(client, url)}


def test_clicked_and_typed_words_tag_their_paragraph(browser, ada, tides):
    tab = browser.open(tides)
    bar = start_tagging(tab, "Their paragraph")
    for word in ("Spring", "tides", "sun", "pulls add", "sun"):
        tab.click_word(word)
    expect(bar.locator(".tags span")).to_have_text(["spring tides", "pulls"])
    tab.wait_for_paint("clicked", ["Spring tides", "pulls"])

    bar.get_by_label("Type a tag").fill("syzygy")
    bar.get_by_label("Type a tag").press("Enter")
    eventually(
        lambda: tags_by_paragraph(ada, tides) == {SPRING: ["spring tides", "pulls", "syzygy"]}
    )
    browser.open(tides).wait_for_paint("tagged", [SPRING])


def test_words_can_tag_the_whole_page_and_links_still_work(browser, ada, site, tides):
    url = site.put("/linked", article(*TIDES, f"Read <a href='{tides}'>onwards</a> from here."))
    tab = browser.open(url)
    start_tagging(tab, "The whole page")
    tab.click_word("ocean")
    tab.click_word("Neap")
    eventually(lambda: tags_by_paragraph(ada, url) == {None: ["ocean", "neap"]})

    tab.click_word("onwards")
    tab.page.wait_for_url(tides)
    assert tags_by_paragraph(ada, url) == {None: ["ocean", "neap"]}


def test_removing_the_last_tag_removes_the_annotation(browser, ada, tides):
    tab = browser.open(tides)
    bar = start_tagging(tab, "Their paragraph")
    tab.click_word("ocean")
    eventually(lambda: annotations_on(ada, tides))
    bar.get_by_role("button", name="Remove ocean").press("Enter")
    eventually(lambda: not annotations_on(ada, tides))
    assert tab.painted() == {}


def test_near_twins_keep_their_own_tags_and_copies_share_them(browser, ada, site):
    twin = SPRING.replace("Spring", "King")
    url = site.put("/twins", article(SPRING, twin, SPRING))
    tab = browser.open(url)
    bar = start_tagging(tab, "Their paragraph")
    tab.click_word("Spring", occurrence=1)
    tab.wait_for_paint("tagged", [SPRING, SPRING])
    tab.click_word("King")
    expect(bar.locator(".tags span")).to_have_text(["king"])
    bar.get_by_label("Type a tag").fill("not yet added")
    bar.get_by_role("button", name="Done").press("Enter")
    expected = {SPRING: ["spring"], twin: ["king", "not yet added"]}
    eventually(lambda: tags_by_paragraph(ada, url) == expected)

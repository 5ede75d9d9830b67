import re

from playwright.sync_api import expect

from tagtrace.content.paragraphs import capture_html
from tests.extension.driver import EXTENSION
from tests.extension.samples import MOON, NEAP, SPRING, TIDES, article, put_highlight
from tests.support import eventually

COURSE = EXTENSION.parent / "server/tagtrace/demo/course/pages"


def save_page(client, notebook_id, url, paragraphs):
    body = {"url": url, "paragraphs": paragraphs}
    client.post(f"/notebooks/{notebook_id}/pages", body).raise_for_status()


def visits_in(sent, url):
    reports = [request.post_data_json for request in sent if request.url.endswith("/reading")]
    return [visit for report in reports for visit in report["visits"] if visit["url"] == url]


def seconds_of(visit):
    return {total["text"]: total["seconds"] for total in visit["paragraphs"]}


def test_only_saved_text_on_screen_is_reported(browser, server, grace, followed, site, sent):
    inbox = "Dear Ada, the results of your private medical examination are attached."
    far_below = f"<p style='margin-top: 3000px'>{NEAP}</p>"
    url = site.put(
        "/edited", article(MOON, SPRING.replace("together", "up"), inbox, extra=far_below)
    )
    save_page(grace, followed, url, TIDES)
    browser.open(server.url)
    tab = browser.open(f"{url}?utm_campaign=private")

    first = tab.until(lambda: visits_in(sent, url))[0]
    assert seconds_of(first).keys() == {MOON, SPRING}
    assert 0 < first["scroll_depth"] < 1

    tab.page.keyboard.press("End")
    tab.until(lambda: NEAP in seconds_of(visits_in(sent, url)[-1]))
    last = visits_in(sent, url)[-1]
    assert (last["id"], last["scroll_depth"]) == (first["id"], 1)
    assert not any("private" in (request.post_data or "") for request in sent)


def test_a_page_is_known_at_its_other_address(browser, server, ada, grace, followed, site, tides):
    url = f"{site.url}/moved"
    page = {"url": url, "alias": tides, "paragraphs": TIDES}
    grace.post(f"/notebooks/{followed}/pages", page).raise_for_status()
    put_highlight(grace, followed, url, "two bulges")
    browser.open(server.url)
    browser.open(tides).wait_for_paint("followed-0", ["two bulges"])
    eventually(lambda: ada.get(f"/notebooks/{followed}/mastery").json()["words_read"])


def test_pausing_ends_the_visit(browser, grace, followed, tides, sent):
    save_page(grace, followed, tides, TIDES)
    tab = browser.open(tides)
    panel = tab.panel()
    first = tab.until(lambda: visits_in(sent, tides))[0]
    panel.get_by_label("Pause reading log").check()
    try:
        expect(panel.get_by_text("The reading log is paused.")).to_be_visible()
        view = tab.in_content_script(
            "chrome.runtime.sendMessage({type: 'lookUp', details: {url: location.href}})"
        )
        assert view["value"]["savedText"] is None
    finally:
        panel.get_by_label("Pause reading log").uncheck()
    tab.until(lambda: visits_in(sent, tides)[-1]["id"] != first["id"])


def test_the_panel_shows_reading_and_answers_in_the_followed_course(
    browser, ada, notebook, grace, followed, site
):
    for file in sorted(COURSE.iterdir())[::3]:
        url = site.put(file.name, file.read_bytes())
        save_page(grace, followed, url, capture_html(file.read_bytes()).paragraphs)
    question = {
        "prompt": "What does kneading wheat flour with water develop in bread dough?",
        "choices": ["Gluten", "Brine"],
        "answer": "Gluten",
    }
    grace.post(f"/notebooks/{followed}/questions", question).raise_for_status()
    topics = grace.wait_for_topics(followed)

    save_page(ada, notebook, url, ["Her own copy, in her own notebook."])
    panel = browser.open(url).panel()
    bars = panel.get_by_role("list", name="Topics")
    expect(bars.get_by_role("heading")).to_have_text([topic["label"] for topic in topics])
    expect(panel.get_by_text(re.compile(r"^[1-9]\d* words read"))).to_be_visible()

    panel.get_by_role("button", name="Practise").click()
    panel.locator("fieldset").get_by_role("button").first.click()
    expect(panel.get_by_role("button", name="Next question")).to_be_visible()
    expect(panel.get_by_text("read, 1 answer.")).to_be_visible()
    assert ada.get(f"/notebooks/{followed}/mastery").json()["answers"] == 1

"""What the reading log reports, and what becomes of it."""

import re

import pytest
from playwright.sync_api import expect

from tagtrace.content.paragraphs import capture_html
from tests.extension.device import save_page, words_read
from tests.extension.driver import EXTENSION
from tests.extension.logged_page import LoggedPage, lines, plain_browser
from tests.extension.samples import TIDES, put_highlight
from tests.support import eventually

COURSE = EXTENSION.parent / "server/tagtrace/demo/course/pages"
A, B, C = lines("alpha", 10), lines("bravo", 10), lines("charlie", 10)


def visits_in(sent, url):
    reports = [request.post_data_json for request in sent if request.url.endswith("/reading")]
    return [visit for report in reports for visit in report["visits"] if visit["url"] == url]


def test_a_page_is_known_at_its_other_address(browser, server, ada, grace, followed, site, tides):
    url = f"{site.url}/moved"
    page = {"url": url, "alias": tides, "paragraphs": TIDES}
    grace.post(f"/notebooks/{followed}/pages", page).raise_for_status()
    put_highlight(grace, followed, url, "two bulges")
    browser.open(server.url)
    browser.open(tides).wait_for_paint("followed-0", ["two bulges"])
    eventually(lambda: words_read(ada, followed))


def test_pausing_ends_the_visit(browser, grace, followed, tides, sent):
    save_page(grace, followed, tides, TIDES)
    tab = browser.open(tides)
    panel = tab.panel()
    first = tab.until(lambda: visits_in(sent, tides))[0]
    panel.get_by_label("Pause reading log").check()
    try:
        expect(panel.get_by_text("The reading log is paused.")).to_be_visible()
        tab.wait_for_extension()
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
    topics = grace.fresh_topics(followed)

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


@pytest.fixture(scope="module")
def plain(playwright):
    with plain_browser(playwright) as browser:
        yield browser


@pytest.fixture
def show(plain, site):
    yield lambda body, **options: LoggedPage(plain, site, body, **options)
    for context in plain.contexts:
        context.close()


def about(seconds):
    """A font's letters may stand a little out of their lines, and so into view."""
    return pytest.approx(seconds, abs=0.3)


def test_a_visit_follows_the_reader_down_the_page(show):
    logged = show(f"<p>{A}<p style='margin-bottom: 900px'>{B}<p>{C}")
    logged.follow([A, B, C])
    logged.wait(6)
    logged.wheel(2000)
    logged.wait(4.5)
    assert logged.end() == about({A: 3, B: 3, C: 4.5})
    first, *_, last = logged.visits()
    assert first["id"] == last["id"]
    assert [first["scroll_depth"], last["scroll_depth"]] == pytest.approx([2 / 3, 1], abs=0.02)


@pytest.mark.parametrize(
    "pane",
    [
        "<div style='height: 190px; overflow: auto'>",
        "<html style='overflow: hidden'><body style='height: 190px; overflow: auto'>",
    ],
)
def test_text_that_a_pane_clips_earns_nothing(show, pane):
    logged = show(f"{pane}<p>{A}<p>{B}<p>{C}")
    logged.follow([A, B, C])
    logged.wait(6)
    logged.wheel(2000)
    logged.wait(3)
    assert logged.end() == about({A: 6, C: 3})


def test_a_paragraph_taller_than_the_window_shares_by_its_visible_words(show):
    tall = lines("tall", 100)
    logged = show(f"<p>{A}<p>{tall}")
    logged.follow([A, tall])
    logged.wait(10)
    assert logged.end() == about({A: 5, tall: 5})


def test_a_paragraph_taller_than_the_window_can_earn_all_its_words(show, ada, grace, followed):
    tall = lines("tall", 100)
    logged = show(f"<p>{tall}")
    save_page(grace, followed, logged.page.url, [tall])
    logged.follow([tall])
    for _ in range(5):
        logged.wait(4)
        logged.wheel(400)
    logged.end()
    visits = [{**visit, "url": logged.page.url} for visit in logged.visits()]
    ada.post("/reading", {"visits": visits}).raise_for_status()
    assert words_read(ada, followed) == 100


def test_a_picture_inside_a_paragraph_is_not_words(show):
    picture = "<svg width=400 height=600 style='display: block'></svg>"
    logged = show(f"<p>{A}<p>{lines('bravo', 5)} {picture} {lines('bravo', 5)}")
    logged.follow([A, B])
    logged.wait(9)
    assert logged.end() == about({A: 6, B: 3})


def test_on_a_phone_only_what_is_zoomed_in_on_counts(show):
    logged = show(f"<p>{A}<p>{B}", is_mobile=True, has_touch=True)
    assert not logged.page.evaluate("isSecureContext")
    logged.follow([A, B])
    logged.wait(2)
    logged.zoom(4)
    logged.wait(10)
    # The page fits the window, so this pans the zoomed view and scrolls nothing.
    eventually(lambda: logged.swipe_up() or logged.page.evaluate("visualViewport.offsetTop > 250"))
    logged.wait(100)
    logged.swipe_up()
    assert logged.end() == about({A: 1 + 10, B: 1 + 100})


def test_a_paragraph_may_begin_and_end_with_a_formula(show):
    logged = show("<p><math><mi>x</mi></math> is less than <math><mi>y</mi></math>")
    logged.page.evaluate("""() => {
        const nodes = [...document.querySelector("p").childNodes];
        follow(["x is less than y"], false, {
            paragraphs: [{ text: "x is less than y", kind: "text", linked: "", nodes }],
        });
    }""")
    logged.wait(3)
    assert logged.end() == about({"x is less than y": 3})


def test_a_saved_paragraph_earns_credit_outside_the_main_text(show):
    logged = show(f"<p>{A}</p><footer>{B}</footer>")
    logged.follow([A, B])
    logged.wait(6)
    assert logged.end() == about({A: 3, B: 3})


def test_a_menu_that_repeats_a_heading_earns_it_nothing(show):
    logged = show(f"<nav>Tides</nav><p style='margin-bottom: 900px'>{A}<h2>Tides</h2>")
    logged.follow([A, "Tides"])
    logged.wait(6)
    assert logged.end() == about({A: 6})


@pytest.mark.parametrize(
    ("html", "saved"),
    [
        ("<h2>Tides<a href='#tides'>¶</a></h2>", "Tides¶"),
        ("<pre><span class='gp'>>>> </span>tide()\n4.2</pre>", "tide()\n4.2"),
    ],
)
def test_a_paragraph_earns_credit_as_an_earlier_version_saved_it(show, html, saved):
    logged = show(html)
    logged.follow([saved])
    logged.wait(3)
    assert logged.end() == about({saved: 3})


def test_a_paragraph_that_the_page_removes_earns_nothing(show):
    logged = show(f"<p>{A}<p>{B}")
    logged.follow([A, B])
    logged.page.evaluate("document.querySelector('p').replaceChildren()")
    logged.wait(3)
    assert logged.end() == about({B: 3})


def test_a_page_with_none_of_the_saved_text_is_not_reported(show):
    logged = show(f"<p>{A}")
    logged.follow([B])
    logged.wait(6)
    logged.end()
    assert logged.visits() == []


def test_live_text_gets_only_the_seconds_of_study_mode(show):
    logged = show(f"<p>{A}<p>{B}<nav><p style='position: fixed; top: 0'>{C}</nav>")
    logged.follow([A])
    logged.wait(30.9)
    logged.follow([A], with_live_text=True)
    logged.page.keyboard.press("Shift")
    logged.wait(4)
    assert logged.end() == pytest.approx({A: 34.9 / 2, B: 4 / 2}, abs=0.1)


def test_no_live_text_is_reported_once_study_mode_has_ended(show):
    logged = show(f"<p>{A}")
    logged.follow([], with_live_text=True)
    logged.wait(5)
    logged.follow([])
    logged.wait(5)
    assert logged.end() == about({A: 3})


def test_a_report_that_fails_is_made_again(show):
    logged = show(f"<p style='margin-bottom: 900px'>{A}<p>{B}")
    logged.follow([A, B])
    logged.page.evaluate("""() => {
        const { logReading } = host;
        host.logReading = () => ((host.logReading = logReading), Promise.reject(new Error()));
    }""")
    logged.wait(3)
    logged.wheel(2000)
    logged.wait(3)
    assert logged.end() == about({A: 3, B: 3})


def test_a_long_page_is_not_measured_again_while_nothing_moves(show):
    texts = [f"Paragraph {number}" for number in range(5000)]
    logged = show("".join(f"<p>{text}" for text in texts))
    logged.follow(texts)
    logged.wait(1)
    before = logged.costs()["measurements"]
    logged.page.mouse.move(20, 20)
    logged.wait(10)
    assert logged.costs()["measurements"] == before > 0

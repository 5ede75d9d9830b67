"""Annotating, following and learning, with the served zip installed for good."""

import re

from selenium.webdriver import Keys

from tagtrace.demo.seed import COURSE
from tests.extension.samples import (
    SHORT_TIDES,
    SPRING,
    TIDES,
    annotations_on,
    article,
    put_highlight,
)
from tests.extension.test_story import BREAD, COFFEE, NOTE, QUESTIONS, QUOTE
from tests.firefox.tab import Frame
from tests.firefox.view import retrying
from tests.support import eventually
from tests.support.instance import PAGES

STRICT = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}


def test_a_note_on_a_page_with_a_strict_policy_is_saved_and_shown_again(firefox, ada, site):
    url = site.put("/strict", article(*TIDES), headers=STRICT)
    tab = firefox.open(url)
    card = tab.start_note("two bulges")
    retrying(lambda: card.evaluate("() => document.querySelector('textarea:focus') !== null"))
    card.type("Note", "One faces the moon.")
    card.type("Tags", "gravity, moon")
    card.finish()
    [saved] = eventually(lambda: annotations_on(ada, url))
    assert saved["selector"]["exact"] == "two bulges"
    assert (saved["note"], saved["tags"]) == ("One faces the moon.", ["gravity", "moon"])

    tab.reload()
    tab.wait_for_paint("own", ["two bulges"])
    card = tab.open_card("bulges")
    assert retrying(lambda: card.control("Note").get_property("value")) == "One faces the moon."


def test_marks_stay_on_their_route(firefox, site):
    tides = site.put("/tides", article(*SHORT_TIDES))
    tab = firefox.open(tides)
    tab.highlight("two bulges")
    tab.go(f"{tides}?unmarked")
    tab.evaluate("() => history.pushState(null, '', '/tides')")
    tab.wait_for_paint("own", ["two bulges"])
    tab.evaluate("() => void (location.hash = '/route')")
    tab.wait_for_paint("own", [])


def test_clicked_and_typed_words_tag_a_paragraph(firefox, ada, tides):
    tab = firefox.open(tides)
    firefox.sidebar().click("Click2Tag")
    bar = Frame(tab)
    bar.wait_for("Their paragraph")
    tab.click_word("Spring")
    tab.click_word("tides come when")
    bar.wait_for("spring tides")
    bar.type("Type a tag", "syzygy", Keys.ENTER)
    bar.wait_for("syzygy")
    bar.finish()

    expected = [(SPRING, ["spring tides", "syzygy"])]
    eventually(
        lambda: [(a["paragraph"], a["tags"]) for a in annotations_on(ada, tides)] == expected
    )
    tab.wait_for_paint("tagged", [SPRING])


def test_the_sidebar_asks_for_websites_that_were_withdrawn(firefox, ada, tides):
    firefox.withdraw_websites()
    sidebar = firefox.sidebar()
    sidebar.click("Allow")
    retrying(lambda: "Allow" not in sidebar.text())
    firefox.open(tides).highlight("two bulges")
    eventually(lambda: annotations_on(ada, tides))


def test_the_reader_view_works_too(firefox, server, ada, notebook, site):
    url = f"{site.url}/gone"
    page = ada.post(f"/notebooks/{notebook}/pages", {"url": url, "paragraphs": TIDES}).json()
    tab = firefox.open(f"{server.url}/notebooks/{notebook}/pages/{page['id']}")
    tab.add_note("two bulges", "From the reader view.")
    eventually(lambda: [a["note"] for a in annotations_on(ada, url)] == ["From the reader view."])
    tab.reload()
    tab.wait_for_paint("own", ["two bulges"])


def coffee_figures(sidebar):
    """The percentages known and covered of the topic about coffee, once the sidebar shows it."""
    pattern = re.compile(r"[Cc]offee.*?\s(\d+)% (?:known|mastered).*?(\d+)%\scovered", re.S)
    found = retrying(lambda: pattern.search(sidebar.text().partition("words read")[2]))
    return {"known": int(found[1]), "covered": int(found[2])}


def test_a_follower_sees_marks_then_reads_and_practises(firefox, server, grace, followed, site):
    site.put_folder(COURSE / "pages")
    for name, page in PAGES.items():
        grace.post(f"/notebooks/{followed}/pages", {"url": f"{site.url}/{name}", **vars(page)})
    for prompt, choices in QUESTIONS.items():
        question = {"prompt": prompt, "choices": choices, "answer": choices[0]}
        grace.post(f"/notebooks/{followed}/questions", question).raise_for_status()
    put_highlight(grace, followed, f"{site.url}/{BREAD}", QUOTE, note=NOTE)
    grace.fresh_topics(followed)

    tab = firefox.open(f"{server.url}/notebooks/{followed}")
    tab.go(f"{site.url}/{BREAD}")
    tab.wait_for_paint("followed-0", [QUOTE])
    tab.open_card("once wet").wait_for(NOTE)

    sidebar = firefox.sidebar()
    unread = coffee_figures(sidebar)
    tab.go(f"{site.url}/{COFFEE}")
    eventually(lambda: coffee_figures(sidebar)["covered"] > unread["covered"])

    sidebar.click("Practise")
    [prompt] = retrying(lambda: [prompt for prompt in QUESTIONS if prompt in sidebar.text()])
    sidebar.click(QUESTIONS[prompt][0])
    sidebar.wait_for("Right: ")
    sidebar.wait_for("read, 1 answer.")
    assert coffee_figures(sidebar)["known"] > unread["known"] + 5

from bs4 import BeautifulSoup

from tests.support.instance import PAGES, SUBJECT_WORDS, address, topic_about

MARKUP = "<img src=x onerror=alert(1)>"


def test_each_topic_shows_its_words_passages_and_pages(learner, course):
    page = learner.browser().page(f"/notebooks/{course}/topics")
    captures = list(PAGES.values())
    for number, word in enumerate(SUBJECT_WORDS):
        own = captures[3 * number : 3 * number + 3]
        section = page.select_one(f"#topic-{topic_about(learner, course, word)}")
        assert word in [item.text for item in section.select(".words li")]
        assert {link.text for link in section.select("a")} == {capture.title for capture in own}
        quotes = [quote.text.removesuffix("…") for quote in section.select("blockquote")]
        assert len(quotes) == 2
        for quote in quotes:
            assert any(text.startswith(quote) for capture in own for text in capture.paragraphs)
    assert not page.select("#topics form")


def test_the_map_puts_each_page_under_its_subject(learner, course):
    rows = learner.browser().page(f"/notebooks/{course}/topics").select(".map tbody tr")
    assert [row.th.text for row in rows] == [capture.title for capture in PAGES.values()]
    for number, row in enumerate(rows):
        shares = [int(cell.text.removesuffix("%") or 0) for cell in row.select("td")]
        assert shares[number // 3] >= 80


def test_the_map_of_a_long_notebook_continues(instance, curator, course):
    for number in range(140):
        page = {"url": address(number), "title": str(number), "paragraphs": [f"Dough {number}"]}
        curator.post(f"/notebooks/{course}/pages", page)
    instance.work()
    browser = curator.browser()
    first = browser.page(f"/notebooks/{course}/topics")
    second = browser.page(first.select_one("[rel=next]")["href"])
    titles = [cell.text for page in (first, second) for cell in page.select(".map tbody th")]
    assert titles[len(PAGES) :] == [str(number) for number in range(140)]
    assert not second.select("[rel=next]")


def test_the_curator_renames_hides_and_shows(curator, course):
    browser, path = curator.browser(), f"/notebooks/{course}/topics"
    coffee = topic_about(curator, course, "coffee")
    assert browser.submit(f"{path}/{coffee}", name=MARKUP).status_code == 303
    for tab in ("topics", "mastery"):
        page = browser.page(f"/notebooks/{course}/{tab}")
        assert MARKUP in page.text
        assert not page.select("img")
    browser.submit(f"{path}/{coffee}", name=MARKUP, hidden="true")
    page = browser.page(path)
    assert not page.select(f"#topic-{coffee}")
    assert MARKUP in page.select_one("aside .list").text
    browser.submit(f"{path}/{coffee}", hidden="false")
    assert MARKUP in browser.page(path).select_one(f"#topic-{coffee} h2").text
    refusal = browser.submit(f"{path}/{topic_about(curator, course, 'egg')}", name=MARKUP)
    form = BeautifulSoup(refusal.text, "lxml").select_one("details[open]")
    assert refusal.status_code == 422
    assert "Another topic is called" in form.text
    assert form.select_one("[name=name]")["value"] == MARKUP


def test_the_last_topics_show_until_those_asked_for_are_in(instance, curator, course):
    browser, path = curator.browser(), f"/notebooks/{course}/topics"
    assert browser.submit(path, count="0").status_code == 422
    assert browser.submit(path, count="3").status_code == 303
    waiting = browser.page(path)
    assert len(waiting.select(".topic")) == 5
    live = waiting.select_one("#topics")["data-live"]
    assert browser.get(live).status_code == 204
    instance.work()
    done = browser.page(live)
    assert len(done.select(".topic")) == 3
    assert not done.select("[data-live]")


def test_a_notebook_that_has_outgrown_its_topics_says_so(instance, curator, shared):
    browser, path, told = curator.browser(), f"/notebooks/{shared}/topics", []
    curator.add_pages(shared, list(PAGES)[:7])
    for name in list(PAGES)[7:]:
        instance.work()
        told.append("has grown" in browser.page(path).text)
        curator.add_pages(shared, [name])
    assert told == [False] * 4 + [True] * 4
    browser.submit(path)
    instance.work()
    assert "has grown" not in browser.page(path).text


def test_the_curve_bends_near_the_courses_five_subjects(curator, course):
    curve = curator.browser().page(f"/notebooks/{course}/topics").select_one(".curve")
    assert len(curve.select("circle")) == 7
    assert any(f"Bend at {near}" in curve.text for near in (4, 6))


def test_a_notebook_says_what_it_lacks(instance, curator, learner, shared):
    browser, path = curator.browser(), f"/notebooks/{shared}/topics"
    assert "Add some pages" in browser.page(path).text
    assert "once the curator adds" in learner.browser().page(path).text
    curator.post(f"/notebooks/{shared}/pages", {"url": address(1), "paragraphs": ["1 + 2"]})
    instance.work()
    assert "Numbers, signs" in browser.page(path).text
    curator.post(f"/notebooks/{shared}/pages", {"url": address(2), "paragraphs": ["Yeast"]})
    browser.submit(path, count="9")
    instance.work()
    assert "given only 1" in browser.page(path).text

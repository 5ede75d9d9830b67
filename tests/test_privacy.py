"""Walks the application's own list of routes, so that a new route is covered at once."""

import re
from uuid import uuid4

import pytest

from tests.support.instance import PAGES

SECRET = "zebracorn"
QUESTION = {"prompt": "Which?", "choices": ["a", "b"], "answer": "a"}
OWNER_ONLY = re.compile(
    r"GET .*/(questions|share)$|PATCH |POST (?!.*/(follow|unfollow|answers/.*)$)"
)


def routes_of(instance, notebook, annotation):
    values = {"notebook_id": notebook, "page_id": 1, "question_id": 1, "uuid": annotation}
    values["topic_id"] = 1
    for rule in instance.app.url_map.iter_rules():
        if "notebook_id" in rule.arguments:
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield method, rule.build({name: values[name] for name in rule.arguments})[1]


def send(user, browser, method, path):
    if path.startswith("/api/v1"):
        return user.request(method, path.removeprefix("/api/v1"), {})
    if method == "GET":
        return browser.client.get(path, follow_redirects=True)
    return browser.submit(path)


def fill(instance, curator, notebook):
    curator.add_pages(notebook, list(PAGES)[:2])
    curator.post(f"/notebooks/{notebook}/questions", QUESTION)
    annotation = curator.annotate(notebook, note="A note", tags=["tag"])
    instance.work()
    return list(routes_of(instance, notebook, annotation["id"]))


@pytest.mark.parametrize("visibility", ["private", "link", "unshared"])
def test_a_stranger_gets_404_on_every_route(instance, curator, learner, visibility):
    notebook = curator.notebook("public" if visibility == "unshared" else visibility, SECRET)
    routes = fill(instance, curator, notebook)
    if visibility == "unshared":
        learner.put(f"/notebooks/{notebook}/follow")
        curator.browser().submit(f"/notebooks/{notebook}/share", visibility="private")
    signed_in, anonymous = learner.browser(), instance.browser()
    before = instance.dump()

    assert len(routes) >= 30
    for method, path in routes:
        for browser in (signed_in, anonymous):
            reply = send(learner, browser, method, path)
            assert reply.status_code == 404, (method, path)
            assert SECRET not in reply.text
    learner.get("/annotations", notebook_id=notebook, status=404)
    learner.annotate(notebook, status=404)
    learner.put(f"/answers/{uuid4()}", {"question_id": 1, "response": "a"}, status=404)
    assert learner.get("/notebooks")["items"] == learner.get("/annotations")["items"] == []
    assert instance.dump() == before


def test_a_follower_reads_but_cannot_change_or_see_keys(instance, curator, learner, shared):
    routes = fill(instance, curator, shared)
    browser = learner.browser()
    before = instance.dump()
    for method, path in routes:
        if OWNER_ONLY.match(f"{method} {path}"):
            assert send(learner, browser, method, path).status_code == 404, (method, path)
        elif method == "GET":
            assert send(learner, browser, method, path).status_code == 200, path
    learner.annotate(shared, status=404)
    assert learner.get("/notebooks")["items"][0]["invitation"] is None
    assert instance.dump() == before


def test_every_api_route_needs_a_token(instance, curator):
    browser = curator.browser()
    values = {"notebook_id": curator.notebook(), "page_id": 1, "topic_id": 1, "uuid": uuid4()}
    rules = [rule for rule in instance.app.url_map.iter_rules() if rule.rule.startswith("/api/")]
    assert len(rules) >= 15
    for rule in (rule for rule in rules if rule.endpoint != "api_connections.connect"):
        path = rule.build({name: values[name] for name in rule.arguments})[1]
        (method,) = rule.methods - {"HEAD", "OPTIONS"}
        # A browser's cookie is no substitute, which is why the API needs no CSRF token.
        for headers in ({}, {"Authorization": "Bearer tt_wrong"}):
            assert browser.client.open(path, method=method, headers=headers).status_code == 401


@pytest.mark.parametrize(
    "history", ["private", "made private", "deleted", "page shown later", "hidden, then shown"]
)
def test_a_private_annotation_reveals_nothing_of_its_page(
    instance, curator, learner, shared, history
):
    text = f"The {SECRET} is a {SECRET} of {SECRET} kind. " * 40
    fields = {
        "url": f"https://example.org/diary#{SECRET}",
        "title": SECRET,
        "paragraph": text,
        "tags": [SECRET],
        "note": SECRET,
        "capture": {"paragraphs": [text]},
    }
    was_shown = history in ("made private", "deleted", "hidden, then shown")
    uuid = curator.annotate(shared, private=not was_shown, **fields)["id"]
    routes = fill(instance, curator, shared)
    if history in ("made private", "hidden, then shown"):
        curator.annotate(shared, uuid, private=True, base_revision=1, **fields)
    elif history == "deleted":
        curator.delete(f"/annotations/{uuid}")
    if "shown" in history:
        curator.annotate(shared, url="https://example.org/diary", paragraph="Fine to share")
    instance.work()

    browser = learner.browser()
    invitation = curator.get("/notebooks")["items"][0]["invitation"]
    others = ["/", f"/join/{invitation}", "/api/v1/annotations", f"/api/v1/annotations?q={SECRET}"]
    for path in [path for method, path in routes if method == "GET"] + others:
        reply = send(learner, browser, "GET", path).text
        assert SECRET not in reply, path
        assert was_shown or uuid not in reply, path
    pages = 4 if "shown" in history else 3
    assert f"{pages} pages" in browser.page("/").text
    assert (SECRET in str(curator.get("/annotations"))) == (history != "deleted")


def test_a_withdrawn_quote_leaves_the_text_of_a_page_that_stays(curator, learner, shared):
    fields = {"url": f"https://example.org/a#{SECRET}", "title": SECRET, "paragraph": SECRET}
    uuid = curator.annotate(shared, **fields)["id"]
    curator.annotate(shared, paragraph="Fine to share")
    curator.annotate(shared, uuid, **fields, private=True, base_revision=1)
    (page,) = learner.get(f"/notebooks/{shared}/changes")["pages"]
    assert page["paragraphs"] == ["Fine to share"]
    assert SECRET not in str(page)


def test_one_capture_of_an_address_never_shows_in_another_notebook(curator, learner, shared):
    own = learner.notebook()
    for user, notebook, text in ((curator, shared, "Public"), (learner, own, SECRET)):
        user.post(
            f"/notebooks/{notebook}/pages", {"url": "https://m.example", "paragraphs": [text]}
        )
    assert curator.get(f"/notebooks/{shared}/changes")["pages"][0]["paragraphs"] == ["Public"]
    assert learner.get(f"/notebooks/{own}/changes")["pages"][0]["paragraphs"] == [SECRET]

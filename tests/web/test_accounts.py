from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import update

from tagtrace.db.engine import db, write_transaction
from tagtrace.db.models import Token, now
from tagtrace.services import accounts
from tests.support import PASSWORD
from tests.support.instance import Instance, User


def test_only_the_printed_link_claims_the_first_account_and_only_once(instance):
    with instance.app.app_context():
        link = f"/setup/{accounts.setup_code()}"
    account = {"name": "first", "password": PASSWORD}
    browser = instance.browser()
    assert link not in browser.get("/sign-in").text
    assert browser.submit("/setup/" + "é" * 32, **account).status_code == 404
    assert "at least 8" in browser.submit(link, name="first", password="short").text
    assert browser.submit(link, **account).location == "/extension"
    assert browser.get("/").status_code == 200
    assert instance.browser().submit(link, name="second", password=PASSWORD).status_code == 404


def test_secrets_are_stored_as_hashes(instance, curator):
    stored = "\n".join(instance.dump())
    assert "$argon2id$" in stored
    assert PASSWORD not in stored
    assert curator.token not in stored


def test_signing_out_ends_a_copied_cookie(instance, curator):
    browser, thief = curator.browser(), instance.browser()
    name = instance.app.config["SESSION_COOKIE_NAME"]
    cookie = browser.client.get_cookie(name)
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")
    thief.client.set_cookie(name, cookie.value)
    assert thief.get("/").status_code == 200
    browser.submit("/sign-out")
    assert thief.get("/").location.startswith("/sign-in")


def test_a_token_is_revoked_by_its_holder_alone(curator, learner):
    browser = curator.browser()
    revoke = browser.page("/account").select_one(".list form")["action"]
    assert learner.browser().submit(revoke).status_code == 404
    curator.get("/notebooks")
    browser.submit(revoke)
    curator.get("/notebooks", status=401)


def test_wrong_passwords_are_limited_for_that_name_only(instance, curator, learner):
    browser = instance.browser()
    replies = [browser.submit("/sign-in", name="Curator", password="wrong") for _ in range(11)]
    assert [reply.status_code for reply in replies] == [401] * 10 + [429]
    assert "too many" in replies[-1].text
    learner.browser()


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [("/join/abc", "/join/abc"), ("//else.example", "/"), ("/%5Celse.example", "/")],
)
def test_signing_in_leads_back_only_to_this_site(instance, curator, wanted, expected):
    reply = instance.browser().submit(f"/sign-in?next={wanted}", name="CURATOR", password=PASSWORD)
    assert reply.location == expected


def test_every_form_needs_its_csrf_token(instance, curator):
    browser = curator.browser()
    curator.notebook()
    before = instance.dump()
    rules = [r for r in instance.app.url_map.iter_rules() if "POST" in r.methods]
    rules = [rule for rule in rules if not rule.rule.startswith("/api/")]
    assert len(rules) >= 15
    for rule in rules:
        path = rule.build(dict.fromkeys(rule.arguments, 1))[1]
        reply = browser.client.post(path, data={"title": "Forged", "visibility": "link"})
        assert (reply.status_code, "CSRF" in reply.text) == (400, True), path
    assert instance.dump() == before


def test_a_connection_code_works_once_and_not_for_long(instance, curator):
    browser = curator.browser()

    def new_code():
        return browser.submit("/extension/code", {"Accept": "application/json"}).json["code"]

    def connect(code):
        return instance.app.test_client().post("/api/v1/connections", json={"code": code})

    code = new_code()
    User(instance, "curator", code).get("/notebooks", status=401)
    connected = User(instance, "curator", connect(code).json["token"])
    connected.get("/notebooks")
    assert connect(code).status_code == 422
    connected.delete("/connections/current")
    connected.get("/notebooks", status=401)

    late = new_code()
    with instance.app.app_context(), write_transaction():
        db.session.execute(update(Token).values(expires_at=now() - timedelta(seconds=1)))
    assert connect(late).status_code == 422


def test_a_loopback_server_answers_only_to_its_own_names(instance):
    public = Instance(replace(instance.settings, url="https://notes.example"))
    client = public.app.test_client()
    statuses = {"localhost:1": 200, "[::1]:1": 200, "notes.example": 200, "else.example": 400}
    for host, status in statuses.items():
        assert client.get("/healthz", headers={"Host": host}).status_code == status
    public.close()

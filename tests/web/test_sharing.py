from dataclasses import replace

from tests.support import PASSWORD
from tests.support.instance import Instance, User

WARNING = "Other people cannot open this link"


def share(user, notebook):
    browser = user.browser()
    browser.submit(f"/notebooks/{notebook}/share", visibility="link")
    page = browser.page(f"/notebooks/{notebook}/share")
    return page.select_one("#invitation")["value"], page.text


def test_a_loopback_link_comes_with_a_warning(curator):
    link, text = share(curator, curator.notebook())
    assert link.startswith("http://127.0.0.1:8470/join/")
    assert WARNING in text


def test_links_use_the_public_address(instance, curator):
    public = Instance(replace(instance.settings, url="http://notes.example"))
    link, text = share(User(public, curator.name, curator.token), curator.notebook())
    public.close()
    assert link.startswith("http://notes.example/join/")
    assert WARNING not in text


def test_the_link_previews_makes_an_account_and_follows(instance, curator):
    notebook = curator.notebook()
    curator.annotate(notebook, paragraph="A quoted paragraph", tags=["gluten"])
    path = share(curator, notebook)[0].removeprefix(instance.settings.public_url)
    browser = instance.browser()
    preview = browser.page(path).text
    for expected in ("Kitchen", "A quoted paragraph", "gluten", "Whoever runs this server"):
        assert expected in preview
    assert "taken" in browser.submit(path, name="CURATOR", password=PASSWORD).text
    assert browser.submit(path, name="José", password=PASSWORD).location == f"/notebooks/{notebook}"
    assert "Following" in browser.page(f"/notebooks/{notebook}").text
    assert "Followed by José" in share(curator, notebook)[1]


def test_the_api_follows_a_link_notebook_only_with_its_invitation(curator, learner):
    made = curator.post("/notebooks", {"title": "T", "visibility": "link"})
    path = f"/notebooks/{made['id']}/follow"
    learner.put(path, invitation="guess", status=404)
    for _ in range(2):
        learner.put(path, invitation=made["invitation"])
    assert [item["owner"] for item in learner.get("/notebooks")["items"]] == ["curator"]
    learner.delete(path)
    assert learner.get("/notebooks")["items"] == []


def test_sharing_again_revives_neither_the_old_link_nor_its_followers(
    instance, curator, learner, shared
):
    old = curator.get("/notebooks")["items"][0]["invitation"]
    curator.browser().submit(f"/notebooks/{shared}/share", visibility="private")
    share(curator, shared)
    assert learner.get("/notebooks")["items"] == []
    reply = instance.browser().submit(f"/join/{old}", name="late", password=PASSWORD)
    assert reply.status_code == 404


def test_deleting_a_notebook_needs_its_title_and_leaves_nothing(instance, curator, learner, course):
    curator.annotate(course, note="dough", tags=["dough"])
    learner.answer(curator.get(f"/notebooks/{course}/questions")["items"][0])
    browser = curator.browser()
    assert browser.submit(f"/notebooks/{course}/delete", title="Wrong").status_code == 422
    assert browser.submit(f"/notebooks/{course}/delete", title="Kitchen").status_code == 303
    instance.work()
    assert not any("dough" in line for line in instance.dump())
    assert curator.notebook() != course

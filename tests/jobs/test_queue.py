from datetime import timedelta

from tagtrace.db.engine import write_transaction
from tagtrace.demo.seed import COURSE
from tagtrace.jobs import tasks
from tagtrace.services import fitting
from tests.support.instance import PAGES, address


def test_the_sweep_finds_work_that_the_queue_lost(instance, curator, shared, site):
    curator.post(f"/notebooks/{shared}/pages", {"url": site.put("/", "<p>Yeast raises dough.")})
    other = curator.notebook()
    curator.add_pages(other, list(PAGES)[:1])
    instance.queue.fetches.flush()
    instance.queue.fits.flush()
    instance.queue.sweep()
    instance.work()
    assert [curator.mastery(notebook)["status"] for notebook in (shared, other)] == ["ready"] * 2


def test_a_fetch_does_not_replace_a_capture_made_meanwhile(instance, curator, shared, site):
    url = site.put("/", "<p>Please sign in.")
    curator.post(f"/notebooks/{shared}/pages", {"url": url})
    curator.post(f"/notebooks/{shared}/pages", {"url": url, "paragraphs": ["The real text"]})
    instance.work()
    (page,) = curator.get(f"/notebooks/{shared}/changes")["pages"]
    assert page["paragraphs"] == ["The real text"]


def test_a_fit_gives_way_to_a_later_change_but_not_for_ever(instance, curator, shared, monkeypatch):
    curator.add_pages(shared, list(PAGES)[:2])
    for patience, status in ((3600, "fitting"), (0, "ready")):
        monkeypatch.setattr(tasks, "PATIENCE_SECONDS", patience)
        with instance.app.app_context():
            tasks.fit(shared, version=1)
        assert curator.mastery(shared)["status"] == status


def test_pages_that_arrive_one_by_one_get_the_topics_of_the_whole(instance, curator, course, site):
    def fit():
        with instance.app.app_context():
            tasks.fit(notebook, version=10**6)
        return curator.get(f"/notebooks/{notebook}/topics")

    notebook = curator.notebook()
    urls = [site.put(name, (COURSE / "pages" / name).read_bytes()) for name in PAGES]
    pages = [curator.post(f"/notebooks/{notebook}/pages", {"url": url}) for url in urls]
    pages.append(curator.post(f"/notebooks/{notebook}/pages", {"url": site.put("/blank", "")}))
    for page in pages:
        with instance.app.app_context():
            tasks.fetch(page["id"], [site.host])
        arrived = fit()
    at_once = curator.get(f"/notebooks/{course}/topics")
    assert arrived["status"] == "ready"
    assert sorted(t["words"] for t in arrived["topics"]) == sorted(
        t["words"] for t in at_once["topics"]
    )
    curator.post(
        f"/notebooks/{notebook}/pages", {"url": address("more"), "paragraphs": ["More dough"]}
    )
    with instance.app.app_context():
        assert not fitting.fit(fitting.snapshot(notebook)).afresh


def test_a_slow_fit_does_not_replace_a_newer_model(instance, curator, shared):
    curator.add_pages(shared, list(PAGES)[:1])
    with instance.app.app_context():
        slow = fitting.snapshot(shared)
    curator.add_pages(shared)
    instance.work()
    topics = curator.get(f"/notebooks/{shared}/topics")
    with instance.app.app_context(), write_transaction():
        fitting.install(slow, fitting.fit(slow))
    assert curator.get(f"/notebooks/{shared}/topics") == topics


def test_the_worker_waits_for_a_fit_itself_and_only_until_it_is_due(
    instance, curator, shared, monkeypatch
):
    fits, waits = instance.queue.fits, []
    monkeypatch.setattr("time.sleep", waits.append)
    for name, early in zip(PAGES, (0.2, 3600, -1), strict=False):
        fits.flush()
        curator.post(f"/notebooks/{shared}/pages", {"url": address(name), "paragraphs": [name]})
        task = fits.dequeue()
        fits.execute(task, task.eta - timedelta(seconds=early))
        assert curator.mastery(shared)["status"] == "ready"
    assert waits == [0.2, 0.5]

"""The application in the test's own process, on a real database and a real queue."""

import re
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from bs4 import BeautifulSoup

from tagtrace.app import create_app
from tagtrace.content.paragraphs import capture_html
from tagtrace.db.engine import db
from tagtrace.db.models import TokenKind
from tagtrace.demo.seed import COURSE
from tagtrace.jobs.queue import transaction
from tagtrace.services import accounts, tokens
from tests.support import PASSWORD

#: The sample course by file name. Each run of three pages is one subject.
PAGES = {
    file.name: capture_html(file.read_bytes())
    for file in sorted(Path(COURSE, "pages").glob("*.html"))
}
SUBJECT_WORDS = ("dough", "egg", "coffee", "knife", "brine")


def address(name):
    return f"https://course.example/{name}"


def topic_about(user, notebook, word):
    topics = user.get(f"/notebooks/{notebook}/topics")["topics"]
    (found,) = [topic["id"] for topic in topics if word in topic["words"][:5]]
    return found


def by_topic(user, notebook, figure):
    return {topic["id"]: topic[figure] for topic in user.mastery(notebook)["topics"]}


class Instance:
    def __init__(self, settings):
        self.settings = settings
        self.app = create_app(settings)
        self.app.testing = True
        self.queue = self.app.extensions["queue"]

    def user(self, name):
        with self.app.app_context(), transaction():
            accounts.create(accounts.prepare(name, PASSWORD))
        return User(self, name, self.token(name))

    def token(self, name):
        with self.app.app_context(), transaction():
            return tokens.issue(accounts.named(name), TokenKind.api, "API token")

    def browser(self):
        return Browser(self.app)

    def work(self):
        """Run everything in the queue, as the worker would."""
        for huey in (self.queue.fetches, self.queue.fits):
            while task := huey.dequeue():
                huey.execute(task, datetime.max)  # noqa: DTZ901

    def dump(self):
        with self.app.app_context():
            return list(db.session.connection().connection.driver_connection.iterdump())

    def close(self):
        self.queue.fetches.storage.close()
        self.queue.fits.storage.close()
        with self.app.app_context():
            db.engine.dispose()


class User:
    """Calls the API. Each call checks the status, by default for success, and returns the JSON."""

    def __init__(self, instance, name, token):
        self.instance, self.name, self.token = instance, name, token

    def request(self, method, path, body=None, **options):
        return self.instance.app.test_client().open(
            f"/api/v1{path}",
            method=method,
            headers={"Authorization": f"Bearer {self.token}"},
            **({"json": body} if body is not None else {}),
            **options,
        )

    def call(self, method, path, body=None, status=None, **query):
        reply = self.request(method, path, body, **({"query_string": query} if query else {}))
        assert reply.status_code in ([status] if status else range(200, 300)), reply.text
        return reply.json if reply.data else None

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, body, **options):
        return self.call("POST", path, body, **options)

    def put(self, path, body=None, **options):
        return self.call("PUT", path, body, **options)

    def delete(self, path, **options):
        return self.call("DELETE", path, **options)

    def notebook(self, visibility="private", title="Kitchen"):
        return self.post("/notebooks", {"title": title, "visibility": visibility})["id"]

    def add_pages(self, notebook, names=PAGES):
        for name in names:
            page = {"url": address(name), **vars(PAGES[name])}
            self.post(f"/notebooks/{notebook}/pages", page)

    def annotate(self, notebook, uuid=None, status=None, **fields):
        body = {"notebook_id": notebook, "url": "https://example.org/a", **fields}
        return self.put(f"/annotations/{uuid or uuid4()}", body, status=status)

    def visit(self, url, times, visit_id=None):
        visit = {
            "id": visit_id or str(uuid4()),
            "url": url,
            "started_at": "2027-01-02T10:00:00+01:00",
            "paragraphs": [{"text": text, "seconds": seconds} for text, seconds in times.items()],
        }
        return self.post("/reading", {"visits": [visit]})

    def read(self, name, seconds=600, visit_id=None):
        return self.visit(address(name), dict.fromkeys(PAGES[name].paragraphs, seconds), visit_id)

    def answer(self, question, right=True, uuid=None):
        response = next(c for c in question["choices"] if (c == question["answer"]) == right)
        body = {"question_id": question["id"], "response": response}
        return self.put(f"/answers/{uuid or uuid4()}", body)

    def mastery(self, notebook):
        return self.get(f"/notebooks/{notebook}/mastery")

    def browser(self):
        browser = self.instance.browser()
        reply = browser.submit("/sign-in", name=self.name, password=PASSWORD)
        assert reply.status_code == 303
        return browser


class Browser:
    """Keeps cookies and sends the CSRF token, as a browser with no scripts does."""

    def __init__(self, app):
        self.client = app.test_client()

    def get(self, path):
        return self.client.get(path)

    def page(self, path):
        reply = self.get(path)
        assert reply.status_code == 200, reply.text
        return BeautifulSoup(reply.text, "lxml")

    def submit(self, path, headers=None, **fields):
        token = re.search('name="csrf_token" value="(.*?)"', self.get("/sign-in").text)[1]
        return self.client.post(path, data={"csrf_token": token, **fields}, headers=headers)

"""Time the commands, the API and the pages against a real ``tagtrace serve`` on loopback.

    .venv/bin/python -m scripts.benchmark [FOLDER] [--copies N] [--annotations N] [--answers N]

FOLDER holds HTML pages, and is the sample course by default. One user imports it, annotates it,
reads all of it and answers questions. The requests are then timed one at a time.
"""

import argparse
import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from uuid import uuid4

import requests

from tagtrace.content.paragraphs import Capture, capture_html
from tagtrace.demo.seed import COURSE
from tests.support import PASSWORD
from tests.support.server import Client, LiveServer

REPEATS = 21
QUESTIONS = 300


def report(name: str, action: Callable[[], object], times: int = 1) -> None:
    """Print the median of the last runs, which meet the most data."""
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        result = action()
        seconds.append(time.perf_counter() - start)
        if isinstance(result, requests.Response):
            result.raise_for_status()
    print(f"{name:<44}{1000 * statistics.median(seconds[-REPEATS:]):>10.1f} ms", flush=True)


class Workload:
    """Plausible requests about the pages of notebook 1."""

    def __init__(self, user: Client, pages: dict[str, Capture]) -> None:
        self._user, self._pages = user, pages
        self._random = random.Random(0)
        self._unread = list(pages)
        self._passages = [
            (url, text) for url, page in pages.items() for text in page.paragraphs if len(text) > 80
        ]

    def add_page(self) -> None:
        texts = [f"{text} Again." for _, text in self._random.sample(self._passages, 20)]
        page = {"url": f"https://more.example/{uuid4()}", "paragraphs": texts}
        self._user.post("/notebooks/1/pages", page).raise_for_status()
        self._user.wait_for_topics(1)

    def annotate(self) -> requests.Response:
        url, text = self._random.choice(self._passages)
        body = {"notebook_id": 1, "url": url, "paragraph": text, "selector": {"exact": text[9:60]}}
        return self._user.put(f"/annotations/{uuid4()}", body | {"tags": text.split()[:2]})

    def ask(self) -> requests.Response:
        prompt = self._random.choice(self._passages)[1][:150]
        body = {"prompt": prompt, "choices": ["a", "b", "c"], "answer": "a"}
        return self._user.post("/notebooks/1/questions", body)

    def answer(self) -> requests.Response:
        body = {
            "question_id": self._random.randint(1, QUESTIONS),
            "response": self._random.choice("aab"),
        }
        return self._user.put(f"/answers/{uuid4()}", body)

    def read(self) -> requests.Response:
        url = self._unread.pop()
        times = [{"text": text, "seconds": 9} for text in self._pages[url].paragraphs]
        visit = {"id": str(uuid4()), "url": url, "started_at": "2027-01-01T00:00:00Z"}
        return self._user.post("/reading", {"visits": [visit | {"paragraphs": times}]})


def signed_in(server: LiveServer) -> requests.Session:
    browser = requests.Session()
    token = re.findall('csrf_token" value="(.*?)"', browser.get(f"{server.url}/sign-in").text)[0]
    browser.post(f"{server.url}/sign-in", {"csrf_token": token, "name": "a", "password": PASSWORD})
    return browser


def measure(server: LiveServer, options: argparse.Namespace) -> None:
    user = server.add_user("a")
    bases = [f"https://copy{number}.example" for number in range(options.copies)]
    captures = {f.name: capture_html(f.read_bytes()) for f in options.folder.glob("*.html")}
    pages = {f"{base}/{name}": page for base in bases for name, page in captures.items()}
    print(f"{len(pages)} pages, {sum(len(page.paragraphs) for page in pages.values())} paragraphs")
    command = partial(server.run, "import", options.folder, "--user", "a", "--notebook", "N")
    report("tagtrace import, all pages", lambda: [command("--base-url", base) for base in bases])
    report("topics ready, after that", lambda: user.wait_for_topics(1))

    workload = Workload(user, pages)
    report("one more page, until its topics are ready", workload.add_page, 5)
    report("topics found afresh, until ready", partial(user.fresh_topics, 1), 5)
    report("POST a question", workload.ask, QUESTIONS)
    report("questions placed, after that", lambda: user.wait_for_topics(1))
    report("PUT an annotation", workload.annotate, options.annotations)
    report("POST the reading of a whole page", workload.read, len(pages))
    report("PUT an answer", workload.answer, options.answers)
    user.wait_for_topics(1)
    by_filter = [f"/annotations?{q}" for q in ("", "tag=the", "q=water", f"url={min(pages)}")]
    names = ("changes", "topics", "page-topics", "mastery", "quiz", "next")
    of_notebook = [f"/notebooks/1/{name}" for name in names]
    for path in ["/notebooks", *by_filter, *of_notebook]:
        report(f"GET {path[:28]}", partial(user.get, path), REPEATS)
    browser = signed_in(server)
    tabs = ("", "/pages", "/pages/2", "/read", "/questions", "/topics", "/mastery")
    for path in ["/", *(f"/notebooks/1{tab}" for tab in tabs)]:
        report(f"page {path}", partial(browser.get, server.url + path), REPEATS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=COURSE / "pages")
    parser.add_argument("--copies", type=int, default=1, help="import it under N addresses")
    parser.add_argument("--annotations", type=int, default=200)
    parser.add_argument("--answers", type=int, default=50)
    options = parser.parse_args()
    options.folder = options.folder.absolute()
    with tempfile.TemporaryDirectory() as folder:
        for command in ("demo", "serve"):
            server = LiveServer(Path(folder), command)
            try:
                report(f"tagtrace {command}, until it listens", server.start)
                if command == "serve":
                    report("tagtrace --help", partial(server.run, "--help"), 5)
                    measure(server, options)
            finally:
                server.stop()


if __name__ == "__main__":
    main()

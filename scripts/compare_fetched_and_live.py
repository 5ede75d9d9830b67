"""Compare the main text that the server finds with what the extension finds in Chromium.

    .venv/bin/python -m scripts.compare_fetched_and_live NEWS DOCS... [--pages N]

The folders are those of ``benchmark_main_text``. Pages are served on loopback with their own
style sheets. Their scripts do not run, and every other request is aborted.
"""

import argparse
import gzip
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import quote

from playwright.sync_api import Browser, Route, sync_playwright

from tagtrace.content.paragraphs import capture_html
from tagtrace.content.text import decode
from tests.extension.driver import chromium_options

EXTENSION = Path(__file__).parents[1] / "extension"
MODULES = "/tagtrace-extension/"
CAPTURE = f"""import(location.origin + "{MODULES}page/capture.js")
    .then(({{ capturePage }}) => capturePage(document).paragraphs)"""


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        if path.startswith(MODULES):
            self.directory, path = str(EXTENSION), path.removeprefix(MODULES)
        return super().translate_path(path)

    def end_headers(self) -> None:
        self.send_header("Content-Security-Policy", f"script-src {self.headers['Host']}{MODULES}")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Missing style sheets would bury the results."""


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def keep_to(origin: str, route: Route) -> None:
    if route.request.url.startswith(origin):
        route.continue_()
    else:
        # Any other reason would put an error page in place of a page that redirects.
        route.abort("aborted")


def compare(browser: Browser, title: str, folder: Path, pages: int) -> None:
    files = sorted(file for file in folder.rglob("*.html") if not file.is_symlink())
    files = random.Random(1).sample(files, min(pages, len(files)))
    shared = either = identical = 0
    with serving(folder) as origin, browser.new_context() as context:
        context.route("**/*", partial(keep_to, origin))
        tab = context.new_page()
        for file in files:
            tab.goto(origin + quote(file.relative_to(folder).as_posix()))
            live: list[str] = tab.evaluate(CAPTURE)
            fetched = capture_html(file.read_bytes()).paragraphs
            shared += (Counter(live) & Counter(fetched)).total()
            either += (Counter(live) | Counter(fetched)).total()
            identical += live == fetched
    print(f"{title:<24}{shared:>7} of {either:<7}{identical:>7} of {len(files)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("news", type=Path)
    parser.add_argument("docs", type=Path, nargs="*")
    parser.add_argument("--pages", type=int, default=10, help="from each of DOCS")
    parser.add_argument("--news-pages", type=int, default=40)
    options = parser.parse_args()

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as news:
        for packed in options.news.glob("html/*.html.gz"):
            # The header that named each page's encoding is lost, and a byte order mark stands in.
            html = decode(gzip.decompress(packed.read_bytes()))
            Path(news, packed.stem).write_text(html, encoding="utf-8-sig")
        browser = playwright.chromium.launch(**chromium_options())  # type: ignore[no-untyped-call]
        print(f"{'Chromium ' + browser.version:<24} identical paragraphs  and pages")
        compare(browser, "news", Path(news), options.news_pages)
        for folder in options.docs:
            compare(browser, folder.name, folder, options.pages)


if __name__ == "__main__":
    main()

"""The server and the extension must cut a page into the same paragraphs."""

import json
from pathlib import Path

import pytest

from tagtrace.content.paragraphs import capture_html

PAGES = Path(__file__).parents[1] / "pages"
EXPECTED = json.loads((PAGES / "expected.json").read_text(encoding="utf-8"))
CAPTURE = """import(chrome.runtime.getURL("page/paragraphs.js"))
    .then(({ capturePage }) => capturePage(document).paragraphs)"""


def captured_in(browser, url):
    tab = browser.open(url)
    tab.wait_for_extension()
    return tab.in_content_script(CAPTURE)


@pytest.mark.parametrize("name", EXPECTED)
def test_the_server_finds_the_paragraphs(name):
    assert capture_html((PAGES / name).read_bytes()).paragraphs == EXPECTED[name]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_extension_finds_the_paragraphs(browser, site, name):
    assert captured_in(browser, site.put(name, (PAGES / name).read_bytes())) == EXPECTED[name]


def test_text_that_is_not_rendered_is_not_captured(browser, site):
    html = """<p style="display: none">Gone</p>
        <p style="visibility: hidden">Unseen <b style="visibility: visible">Seen</b></p>
        <details><summary>Summary</summary>Folded<p>Folded too</p></details>
        <div style="display: contents"><p>Boxless parent</p></div>"""
    assert captured_in(browser, site.put("/", html)) == ["Seen", "Summary", "Boxless parent"]

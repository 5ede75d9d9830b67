"""The server and the extension must cut a page into the same paragraphs."""

import json
import sys
from itertools import count
from pathlib import Path

import pytest

from tagtrace.content.paragraphs import capture_html

PAGES = Path(__file__).parents[1] / "pages"
EXPECTED = json.loads((PAGES / "expected.json").read_text(encoding="utf-8"))
CAPTURE = """import(chrome.runtime.getURL("page/capture.js"))
    .then(({ capturePage }) => capturePage(%s))"""


def captured_in(browser, url, root="document"):
    """The kind and text of each paragraph."""
    tab = browser.open(url)
    tab.wait_for_extension()
    capture = tab.in_content_script(CAPTURE % root)
    return [list(pair) for pair in zip(capture["kinds"], capture["paragraphs"], strict=True)]


def texts_in(browser, url, root="document"):
    return [text for _, text in captured_in(browser, url, root)]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_server_finds_the_paragraphs(name):
    capture = capture_html((PAGES / name).read_bytes())
    found = [list(pair) for pair in zip(capture.kinds, capture.paragraphs, strict=True)]
    assert found == EXPECTED[name]


def test_the_server_reads_a_page_with_an_endlessly_deep_formula():
    html = "<p>Before <math>" + "<mrow>" * 2000 + "<mi>x</mi>"
    assert capture_html(html.encode()).paragraphs == ["Before"]


@pytest.mark.parametrize("name", EXPECTED)
def test_the_extension_finds_the_paragraphs(browser, site, name):
    assert captured_in(browser, site.put(name, (PAGES / name).read_bytes())) == EXPECTED[name]


@pytest.mark.parametrize(
    ("start", "language"),
    [
        ('<html lang=" de-AT " xml:lang="fr">', "de-AT"),
        ('<html lang="" xml:lang="fr"><meta http-equiv="content-language" content="it">', "fr"),
        ('<meta http-equiv="Content-Language" content="it, en">', "it"),
        ('<p>Stray</p><meta http-equiv="content-language" content="nl">', "nl"),
        ('<meta http-equiv="content-language"><meta name="author" content="es">', ""),
    ],
)
def test_both_read_the_language_that_a_page_declares(browser, site, start, language):
    html = f"{start}<p>Text"
    tab = browser.open(site.put("/", html))
    tab.wait_for_extension()
    assert tab.in_content_script(CAPTURE % "document")["language"] == language
    assert capture_html(html.encode()).language == language


@pytest.mark.parametrize(
    ("layout", "lesser"),
    [
        ("<div>%s<div class='credit-risk'>%s</div></div>", 12),
        ("<div>%s</div><div class='appendix'>%s</div>", 12),
        ("<div>%s</div><blockquote>%s</blockquote>", 2),
    ],
)
def test_both_keep_a_good_deal_of_prose_after_a_longer_part(browser, site, layout, lesser):
    prose = [
        f"Loan {n} was made in a good year" + ", and repaid in a bad one" * 5 for n in range(50)
    ]
    tags = [f"<p>{text}</p>" for text in prose]
    html = layout % ("".join(tags[:-lesser]), "".join(tags[-lesser:]))
    assert capture_html(html.encode()).paragraphs == prose
    assert texts_in(browser, site.put("/", html)) == prose


def test_the_server_saves_folded_text_as_it_reads_once_opened(browser, site):
    html = "<details %s><summary>Why?</summary>Because.<p>And so on.</p></details>"
    opened = texts_in(browser, site.put("/", html % "open"))
    assert capture_html((html % "").encode()).paragraphs == opened
    assert opened == ["Why?", "Because.", "And so on."]


def test_the_server_saves_a_streamed_page_as_it_reads_once_shown(browser, site):
    prose = ["Peat", "A bog gains about a millimetre in a year, so a spade cuts three centuries."]
    html = f"""<main><p>Loading</p></main><div hidden id="help"><p>Press a key.</p></div>
        <div hidden id="S:1a"><article><h1>{prose[0]}</h1><p>{prose[1]}</p></article></div><script>
        document.querySelector("main").replaceChildren(document.querySelector("article"))</script>"""
    assert capture_html(html.encode()).paragraphs == prose
    assert texts_in(browser, site.put("/", html)) == prose


def test_the_server_reads_a_page_that_nests_deeper_than_python_recurses():
    html = "<div class='ad'><b>Deep</b> text" * 3000
    assert set(capture_html(html.encode()).paragraphs) == {"Deep text"}


@pytest.mark.parametrize(
    "opening", ['<div style="display:none">x', '<a href="#x"><div>x', "<div><div>" + "x<!---->" * 5]
)
def test_the_server_reads_a_deep_page_with_about_the_work_of_a_flat_one(opening):
    def lines_run(part):
        events, earlier = count(), sys.gettrace()

        def tracer(frame, event, argument):
            next(events)
            return tracer

        sys.settrace(tracer)
        try:
            assert capture_html(f"{part * 2000}<h1>Title</h1>".encode()).title == "Title"
        finally:
            sys.settrace(earlier)
        return next(events)

    assert lines_run(opening) < 3 * lines_run(f"<section>{opening}</div></a></div></section>")


def test_text_that_is_not_rendered_is_not_captured(browser, site):
    html = """<p style="display: none">Gone</p>
        <p style="visibility: hidden">Unseen <b style="visibility: visible">Seen</b></p>
        <details><summary>Summary</summary>Folded<p>Folded too</p></details>
        <div style="display: contents"><p>Boxless parent</p></div>
        <details><summary></summary><span style="display: contents">Boxless</span></details>
        <div style="content-visibility: hidden">Skipped <i style="display: contents">too</i></div>
        <div><template shadowrootmode="open"></template>Without a slot</div>
        <closed-tab><template shadowrootmode="closed"><p hidden><slot></slot></p></template>
          In a hidden slot <b>too</b></closed-tab>
        <open-tab><template shadowrootmode="closed"><slot></slot></template>Slotted</open-tab>
        <math><mi>x</mi><mi style="display: none">y</mi><mtext><textarea>z</textarea></mtext></math>
        """
    seen = ["Seen", "Summary", "Boxless parent", "Slotted x"]
    assert texts_in(browser, site.put("/", html)) == seen


def test_an_element_is_read_without_the_page_around_it(browser, site):
    html = """<main><p>Outside</p><article><h2>Title</h2><aside>Inside</aside></article></main>
        <div contenteditable><section>Draft</section></div>"""
    url = site.put("/", html)
    inside = captured_in(browser, url, "document.querySelector('article')")
    assert inside == [["heading", "Title"], ["text", "Inside"]]
    assert texts_in(browser, url, "document.querySelector('section')") == []


def test_code_that_its_style_sheet_lays_out_keeps_its_lines(browser, site):
    html = """<style>.grid {display: grid} .flex > * {display: flex} i {user-select: none}</style>
        <pre class="grid"><span>a</span>\n<span></span>\n<span>  b</span></pre>
        <pre class="flex"><span><i>1</i><b>c</b><b>()</b></span><span><i>2</i>d</span></pre>
        <pre style="user-select: none"><b>locked</b></pre>"""
    assert texts_in(browser, site.put("/", html)) == ["a\n\n  b", "c()\nd", "locked"]

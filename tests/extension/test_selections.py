"""What a selection saves and paints, on pages that make that hard."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.extension.samples import (
    SHORT_TIDES,
    SPRING,
    TIDES,
    annotations_on,
    article,
    saved_text,
)
from tests.support import eventually

YELLOW = "rgb(255, 230, 128)"

# A point just inside one side of an element.
EDGE = """([selector, side]) => {
    const box = document.querySelector(selector).getBoundingClientRect();
    return [side === "left" ? box.left + 1 : box.right - 1, box.top + box.height / 2];
}"""

LAYOUT = """() => [
    [document.documentElement.scrollWidth, document.documentElement.scrollHeight],
    [...document.querySelectorAll("body, body *")]
        .map((one) => one.getBoundingClientRect().toJSON()),
]"""

WATCH_BODY = """() => {
    window.mutations = [];
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver((records) => mutations.push(...records.map(({ type }) => type)))
        .observe(document.body, everything);
}"""


def page_of(html):
    style = "margin: 8px 40px; font: 16px/1.5 serif"
    return f"<!doctype html><title>Page</title><body style='{style}'>{html}"


def opened(browser, url):
    tab = browser.open(url)
    tab.wait_for_extension()
    return tab


def drag(tab, start, end):
    """Drag between the sides of two elements, each given as ``(selector, side)``."""
    tab.page.evaluate("getSelection().removeAllRanges()")
    tab.page.mouse.move(*tab.page.evaluate(EDGE, start))
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.page.evaluate(EDGE, end), steps=2)
    tab.page.mouse.up()


def highlight_selection(tab):
    before = len(tab.painted().get("own", []))
    tab.press_toolbar("Highlight")
    eventually(lambda: len(tab.painted().get("own", [])) > before)


def highlight_between(tab, first, last):
    drag(tab, (first, "left"), (last, "right"))
    highlight_selection(tab)


def saved_on(client, url, count):
    eventually(lambda: len(annotations_on(client, url)) == count)
    return annotations_on(client, url)


def quotes_on(client, url, count):
    """The paragraph that was saved with each quote."""
    return {one["selector"]["exact"]: one["paragraph"] for one in saved_on(client, url, count)}


def reload(tab):
    tab.page.reload()
    tab.wait_for_extension()


def notes_shown(tab):
    """Not through ``Tab.card``, which waits for a card to fit: one with two notes scrolls."""
    return sum(frame.get_by_label("Note").count() for frame in tab.page.main_frame.child_frames)


def backgrounds(tab, selector):
    colours = "all => all.map((one) => getComputedStyle(one).backgroundColor)"
    return tab.page.eval_on_selector_all(selector, colours)


def test_selections_across_lists_and_tables(browser, ada, site):
    html = """<ul><li>Rocky shores<ol><li>Splash zone<li>Low zone</ol><li>Sandy shores</ul>
        <table><tr><th>Port<th>Range<tr><td>Dover<td>six metres<tr><td>Oban<td>four metres</table>
        <p id="whole">Click <em>three</em> times here.</p><p>Not this one.</p>
        <p>Drag <span id="from">from the</span> end <span id="to">to the</span> start.</p>"""
    url = site.put("/", page_of(html))
    tab = browser.open(url)
    tab.highlight("shores Splash zone Low zone Sandy")
    tab.highlight("Dover six metres Oban")
    tab.page.click("#whole em", click_count=3)
    highlight_selection(tab)
    drag(tab, ("#to", "right"), ("#from", "left"))
    highlight_selection(tab)

    assert quotes_on(ada, url, 4) == {
        "shores\n\nSplash zone\n\nLow zone\n\nSandy": (
            "Rocky shores\n\nSplash zone\n\nLow zone\n\nSandy shores"
        ),
        "Dover\n\nsix metres\n\nOban": "Dover\n\nsix metres\n\nOban",
        "Click three times here.": "Click three times here.",
        "from the end to the": "Drag from the end to the start.",
    }
    reload(tab)
    in_lists = ["shores", "Splash zone", "Low zone", "Sandy"]
    in_prose = ["Click three times here.", "from the end to the"]
    tab.wait_for_paint("own", [*in_lists, "Dover", "six metres", "Oban", *in_prose])


def test_code_keeps_its_lines_and_loses_its_line_numbers(browser, ada, site):
    html = """<style>.line {display: block; min-height: 1lh} .number {user-select: none}</style>
<pre><code><b>def</b> <i>rise</i>():

    <b>return</b> up  # metres</code></pre>
<pre><div><b>def</b> fall():</div><div><br></div><div>\t<b>return</b> down</div></pre>
<pre><span class=line><span class=number>7 </span><b>def</b> turn():</span><span class=line
></span><span class=line><span class=number>9 </span>  <b>return</b> slack</span></pre>"""
    url = site.put("/", page_of(html))
    tab = browser.open(url)
    for text in ["rise(): return up", "fall(): return down", "turn(): 9 return slack"]:
        tab.highlight(text)

    assert quotes_on(ada, url, 3) == {
        "rise():\n\n    return up": "def rise():\n\n    return up  # metres",
        "fall():\n\n\treturn down": "def fall():\n\n\treturn down",
        "turn():\n\n  return slack": "def turn():\n\n  return slack",
    }
    reload(tab)
    tab.wait_for_paint("own", ["rise(): return up", "fall(): return down", "turn():9 return slack"])


def test_selections_in_other_scripts_and_styles(browser, ada, site):
    family = "👨\u200d👩\u200d👧"
    html = f"""<p>Our <span id="emoji">crew {family}</span> sails.</p>
        <p id="split">A crab 🦀 and {family} wave.</p>
        <p dir="rtl">הירח <span id="hebrew">מושך את</span> הים</p>
        <p>月亮<span id="chinese">引起潮汐</span>。</p>
        <p>An <span id="shy">inter&shy;tidal</span> zone.</p>
        <p style="text-transform: uppercase">Die große <span id="upper">Straße am</span> Meer.</p>
        <p>今<span id="ruby"><ruby>潮<rp>(</rp><rt>しお</rt><rp>)</rp></ruby>が引く</span>。</p>"""
    url = site.put("/", page_of(html))
    tab = opened(browser, url)
    for name in ["#emoji", "#chinese", "#shy", "#upper", "#ruby"]:
        highlight_between(tab, name, name)
    drag(tab, ("#hebrew", "right"), ("#hebrew", "left"))
    highlight_selection(tab)
    # A mouse cannot stop inside a character, but a page's script can.
    tab.page.evaluate("getSelection().setBaseAndExtent(split.firstChild, 8, split.firstChild, 16)")
    tab.page.keyboard.press("Shift")
    highlight_selection(tab)

    quotes = {
        f"crew {family}": f"Our crew {family} sails.",
        f"🦀 and {family}": f"A crab 🦀 and {family} wave.",
        "מושך את": "הירח מושך את הים",
        "引起潮汐": "月亮引起潮汐。",
        "inter\xadtidal": "An inter\xadtidal zone.",
        "Straße am": "Die große Straße am Meer.",
        "潮が引く": "今潮が引く。",
    }
    assert quotes_on(ada, url, 7) == quotes
    reload(tab)
    tab.wait_for_paint("own", [*list(quotes)[:-1], "潮(しお)が引く"])


# Each library's markup for one formula, cut down to its structure. `.ink` is what a reader sees.
FORMULA = "(x_a^b)/2"
TEX = r"x_a^b \over 2"
MATHML = "<mfrac><msubsup><mi>x</mi><mi>a</mi><mi>b</mi></msubsup><mn>2</mn></mfrac>"
MATHS_STYLE = """<style>
    .clipped { position: absolute; clip: rect(1px, 1px, 1px, 1px); user-select: none }
    .ink:not(math) { display: inline-block } svg { width: 40px; height: 20px }
    mjx-container mjx-c:empty::before { content: "m" }
</style>"""
ASSISTIVE = f"<span class=clipped><math>{MATHML}</math></span>"
LIBRARIES = {
    "MathML": f"<math class=ink>{MATHML}</math>",
    "KaTeX": f"""<span class=katex><span class=clipped><math><semantics>{MATHML}
        <annotation>{TEX}</annotation></semantics></math></span><span class=katex-html
        aria-hidden=true><span class=ink>2<span>xab</span></span></span></span>""",
    "MathJax 2": f"""<span class=MathJax_Preview></span><span class=MathJax tabindex=0><nobr
        aria-hidden=true><span class="math ink">xba2</span></nobr>{ASSISTIVE}</span><script
        type=math/tex>{TEX}</script>""",
    "MathJax 3 CHTML": f"""<mjx-container tabindex=0><mjx-math class=ink aria-hidden=true><mjx-c
        ></mjx-c><mjx-c></mjx-c><mjx-c></mjx-c></mjx-math>{ASSISTIVE}</mjx-container>""",
    "MathJax 4 CHTML": """<mjx-container tabindex=0><mjx-math class=ink aria-hidden=true><mjx-mfrac
        ><mjx-frac><mjx-num><mjx-msubsup><mjx-mi><mjx-c class=mjx-c1D465>𝑥</mjx-c></mjx-mi
        ><mjx-script><mjx-mi><mjx-c class=mjx-c1D44F>𝑏</mjx-c></mjx-mi><mjx-mi><mjx-c
        class=mjx-c1D44E>𝑎</mjx-c></mjx-mi></mjx-script></mjx-msubsup></mjx-num><mjx-den><mjx-mn
        ><mjx-c class=mjx-c32>2</mjx-c></mjx-mn></mjx-den></mjx-frac></mjx-mfrac></mjx-math
        ></mjx-container>""",
    "MathJax 4 SVG": """<mjx-container tabindex=0><svg class=ink aria-hidden=true><g
        data-mml-node=mfrac><g data-mml-node=msubsup><g data-mml-node=mi><use data-c="1D465"/></g><g
        data-mml-node=mi transform="translate(6,4)"><use data-c="1D44F"/></g><g data-mml-node=mi
        transform="translate(6,-2)"><use data-c="1D44E"/></g></g><g data-mml-node=mn><use
        data-c="32"/></g><rect width="40" height="1"/></g></svg></mjx-container>""",
}


def maths_page(formula):
    return page_of(
        f"""{MATHS_STYLE}<p id=across><i>Take</i> {formula} <b>as</b> given.</p>
        <p id=into><i>Now</i> halve {formula} again.</p>
        <p id=out>Then {formula} <b>shrinks</b> away.</p>
        <p id=alone style="text-align: center">{formula}</p>
        <p id=unmarked>Nobody marks {formula} here.</p>"""
    )


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_formula_is_quoted_once_and_painted_whole(browser, ada, site, library):
    url = site.put("/", maths_page(LIBRARIES[library]))
    tab = opened(browser, url)
    highlight_between(tab, "#across i", "#across b")
    highlight_between(tab, "#into i", "#into .ink")
    highlight_between(tab, "#out .ink", "#out b")
    highlight_between(tab, "#alone .ink", "#alone .ink")

    assert quotes_on(ada, url, 4) == {
        f"Take {FORMULA} as": f"Take {FORMULA} as given.",
        f"Now halve {FORMULA}": f"Now halve {FORMULA} again.",
        f"{FORMULA} shrinks": f"Then {FORMULA} shrinks away.",
        FORMULA: FORMULA,
    }
    reload(tab)
    eventually(lambda: backgrounds(tab, ".ink") == [YELLOW] * 4 + ["rgba(0, 0, 0, 0)"])
    # A highlight's own background would hide symbols that overlap.
    painted = " ".join(tab.painted()["own"]).replace(TEX, "")
    assert painted.split() == ["Take", "as", "Now", "halve", "shrinks"]
    tab.page.click("#alone .ink")
    expect(tab.card().get_by_label("Note")).to_be_visible()


def test_a_mark_on_a_formula_waits_for_typesetting_by_any_library(browser, site):
    url = site.put("/", maths_page(LIBRARIES["KaTeX"]))
    tab = opened(browser, url)
    highlight_between(tab, "#alone .ink", "#alone .ink")
    site.put("/", maths_page(rf"\({TEX}\)"))
    reload(tab)
    assert tab.painted() == {}

    typeset = maths_page(LIBRARIES["MathJax 4 SVG"])
    tab.page.evaluate("html => { document.body.innerHTML = html }", typeset)
    eventually(lambda: backgrounds(tab, "#alone .ink") == [YELLOW])


def test_a_mark_that_quotes_only_a_formulas_symbols_is_found(
    browser, server, grace, followed, site
):
    url = site.put("/", maths_page(LIBRARIES["KaTeX"]))
    selector = {"prefix": "Now halve ", "exact": "xab2", "suffix": " again."}
    body = {"notebook_id": followed, "url": url, "selector": selector}
    grace.put(f"/annotations/{uuid.uuid4()}", body).raise_for_status()
    browser.open(server.url)
    tab = browser.open(url)
    eventually(lambda: tab.painted())
    painted = [colour != "rgba(0, 0, 0, 0)" for colour in backgrounds(tab, ".ink")]
    assert painted == [False, True, False, False, False]


def test_a_click_where_marks_overlap_shows_them_all(browser, tides):
    tab = browser.open(tides)
    for text in ["moon pulls the ocean", "the ocean into two", "into"]:
        tab.highlight(text)
    reload(tab)
    tab.wait_for_paint("own", ["moon pulls the ocean", "the ocean into two", "into"])
    for word, count in [("ocean", 2), ("into", 2), ("pulls", 1)]:
        tab.click_word(word)
        tab.until(lambda count=count: notes_shown(tab) == count)
        tab.page.keyboard.press("Escape")
        tab.until(lambda: len(tab.page.frames) == 1)


def test_marks_survive_a_page_that_rebuilds_its_nodes(browser, tides):
    tab = browser.open(tides)
    tab.highlight("pulls the ocean")
    for rebuild in [
        "p.replaceWith(p.cloneNode(true))",
        "p.firstChild.splitText(12).splitText(6); p.append(...p.childNodes)",
        "p.normalize(); p.firstChild.data += ''",
    ]:
        # Each of these collapses the painted range, so only a new one can match.
        tab.page.evaluate(f"() => {{ const p = document.querySelector('p'); {rebuild} }}")
        tab.wait_for_paint("own", ["pulls the ocean"])


def test_marks_stay_on_their_own_hash_route(browser, ada, site):
    moon, neap = SHORT_TIDES
    tides = site.put("/tides", article(moon, neap))
    tab = browser.open(f"{tides}#/a")
    tab.highlight("two bulges")
    tab.page.evaluate("location.hash = '#/b'")
    tab.wait_for_paint("own", [])
    tab.highlight("right angles")
    tab.page.go_back()
    tab.wait_for_paint("own", ["two bulges"])
    assert quotes_on(ada, f"{tides}#/a", 1) == {"two bulges": moon}
    assert quotes_on(ada, f"{tides}#/b", 1) == {"right angles": neap}


def test_marks_change_neither_the_dom_nor_the_layout_under_a_strict_policy(browser, site):
    html = article(*TIDES, extra=f"<p>Also {LIBRARIES['MathJax 4 SVG']} holds.</p>")
    strict = {"Content-Security-Policy": "default-src 'none'; require-trusted-types-for 'script'"}
    tab = opened(browser, site.put("/", html, headers=strict))
    unmarked = tab.page.evaluate(LAYOUT)
    tab.page.evaluate(WATCH_BODY)
    tab.highlight("twice a day. Spring tides")
    tab.highlight("Also holds")
    tab.open_card("twice")

    assert backgrounds(tab, ".ink") == [YELLOW]
    assert tab.page.evaluate(LAYOUT) == unmarked
    assert tab.page.evaluate("mutations") == []


def test_a_selection_across_fields_and_hidden_text_saves_none_of_it(browser, ada, notebook, site):
    secrets = """<input value=secret><textarea>secret</textarea><output>secret</output>
        <select><option>secret</select><span contenteditable>secret</span>
        <span role=textbox>secret</span><span style="display: none">secret</span>
        <span style="visibility: hidden">secret</span>"""
    html = f"""<p>Before {secrets} <i>from</i> {secrets}</p>
        <div contenteditable><p>secret</p></div><details><summary></summary>secret</details>
        <p>{secrets} <b>to</b> {secrets} after.</p>"""
    url = site.put("/", page_of(html))
    tab = opened(browser, url)
    highlight_between(tab, "i", "b")

    [saved] = saved_on(ada, url, 1)
    quote = [saved["selector"][part] for part in ("prefix", "exact", "suffix")]
    assert quote == ["Before ", "from\n\nto", " after."]
    assert saved["paragraph"] == "Before from\n\nto after."
    assert saved_text(ada, notebook, url) == ["Before from", "to after."]


def test_the_word_at_a_point_is_whole_and_never_in_a_field(browser, site):
    html = """<p>Filler.<p>An <i>inter&shy;<b>tidal</b></i> zone<span>.</span> <input value=secret>
        <p>月亮<u>潮汐</u>。 <math><mi>speed</mi></math>"""
    tab = opened(browser, site.put("/", page_of(html)))
    word = """import(chrome.runtime.getURL("page/page-text.js")).then(({ PageText }) => {
        const found = new PageText(document).wordAt(...%s);
        return found && found.paragraph.text.slice(found.word.start, found.word.end);
    })"""
    points = [("i", "left"), ("b", "right"), ("u", "left"), ("span", "right"), ("input", "left")]
    points.append(("math", "left"))
    found = [tab.in_content_script(word % tab.page.evaluate(EDGE, point)) for point in points]
    assert found == ["inter\xadtidal", "inter\xadtidal", "潮汐", None, None, None]


def test_a_page_in_design_mode_has_no_text(browser, tides):
    tab = opened(browser, tides)
    text = """import(chrome.runtime.getURL("page/page-text.js"))
        .then(({ PageText }) => new PageText(document).text)"""
    assert SPRING in tab.in_content_script(text)
    tab.page.evaluate("document.designMode = 'on'")
    assert tab.in_content_script(text) == ""

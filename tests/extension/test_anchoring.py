import json
from pathlib import Path

import pytest

from tests.extension.node import call, evaluate
from tests.extension.samples import MOON, NEAP, SPRING, TIDES

TEXT = "\n\n".join(TIDES)
URLS = json.loads((Path(__file__).parents[1] / "url_identity.json").read_text(encoding="utf-8"))


def describe(text, quote, *bounds, start=None):
    start = text.index(quote) if start is None else start
    return call("anchoring/text.js", "describe", text, start, start + len(quote), *bounds)


def locate(text, anchor):
    span = call("anchoring/text.js", "locate", text, anchor)
    return span and text[span["start"] : span["end"]]


def test_white_space_does_not_matter():
    rewrapped = TEXT.replace("\n\n", "").replace("sun and", "sun\n   and")
    assert locate(rewrapped, describe(TEXT, "the sun and the moon")) == "the sun\n   and the moon"


def test_context_chooses_among_repeats():
    anchor = describe(TEXT, "tides come", start=TEXT.rindex("tides come"))
    changed = "Some say tides come and go. " + TEXT
    span = call("anchoring/text.js", "locate", changed, anchor)
    assert span["start"] == changed.rindex("tides come")


def test_a_lightly_edited_quote_is_found():
    anchor = describe(TEXT, "when the sun and the moon line up")
    changed = TEXT.replace("and the moon line", "and moon line")
    assert locate(changed, anchor) == "when the sun and moon line up"


def test_a_long_edited_quote_is_found():
    text = " ".join(f"Gauge {n} read {n * n * 37} at dawn." for n in range(100))
    quote = text[text.index("Gauge 10 ") : text.index(" Gauge 90 ")]
    edit = ("Gauge 50 ", "The broken gauge ")
    assert locate(text.replace(*edit), describe(text, quote)) == quote.replace(*edit)


@pytest.mark.parametrize("quote", ["tides come", "the moon line up", SPRING])
def test_a_deleted_passage_is_not_put_on_similar_words(quote):
    assert locate(f"{MOON}\n\n{NEAP}", describe(TEXT, quote)) is None


def test_a_quote_without_context_is_placed_only_if_it_is_unique():
    assert locate(TEXT, {"exact": "right angles"}) == "right angles"
    assert locate(TEXT, {"exact": "tides come"}) is None


def test_context_reaches_only_32_characters_outside_the_paragraph():
    start = TEXT.index(SPRING)
    anchor = describe(TEXT, SPRING, {"start": start, "end": start + len(SPRING)})
    assert anchor == {"exact": SPRING, "prefix": MOON[-30:] + "\n\n", "suffix": "\n\n" + NEAP[:30]}


@pytest.mark.parametrize(
    ("live", "index"),
    [
        (NEAP.upper(), 2),
        (SPRING.replace("together", "up"), 1),
        ("Spring tides come when the bank writes to tell you of your overdraft, in red ink.", -1),
        ("Exercise 2", -1),
    ],
)
def test_a_paragraph_is_recognised_after_a_small_edit_only(live, index):
    body = "return module.paragraphFinder(saved)(live)"
    saved = [*TIDES, "Exercise 1"]
    assert evaluate("anchoring/similarity.js", body, saved=saved, live=live) == index


def keys_of(urls):
    return set(evaluate("anchoring/url.js", "return urls.map(module.urlKey)", urls=urls))


@pytest.mark.parametrize("urls", URLS["same"])
def test_addresses_of_one_page_share_a_key(urls):
    assert len(keys_of(urls)) == 1


@pytest.mark.parametrize("urls", [*URLS["different"], ["http://a:bad/", "urn:x:1", "urn:x:2"]])
def test_different_pages_have_different_keys(urls):
    assert len(keys_of(urls)) == len(urls)


def test_a_saved_address_has_no_password_or_plain_fragment():
    address = "https://ada:secret@example.org/a?b=1#access_token=secret"
    assert call("anchoring/url.js", "addressToSave", address) == "https://example.org/a?b=1"

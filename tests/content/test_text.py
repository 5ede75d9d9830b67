import pytest

from tagtrace.content.text import SimilarParagraphs, count_words, decode, fingerprint

SAVED = {
    1: "Gluten forms when two wheat proteins meet water and are worked into long elastic strands.",
    2: "Short and sweet.",
}


@pytest.mark.parametrize(
    ("encoding", "content_type"),
    [
        ("utf-8", None),
        ("cp1252", None),
        ("utf-8", "text/html; charset=nonsense"),
        ("utf-8-sig", "text/html; charset=iso-8859-1"),
        ("cp1252", "text/html; charset=iso-8859-1"),
        ("cp1252", "text/html; charset=us-ascii"),
    ],
)
def test_text_is_decoded_as_browsers_do(encoding, content_type):
    assert decode("It’s a “café”".encode(encoding), content_type) == "It’s a “café”"


def test_scripts_without_spaces_count_by_characters():
    assert count_words("It's well-known.") == 2
    assert count_words("用 Rust 写代码") == 5


def test_a_fingerprint_ignores_spacing_case_and_composition():
    assert fingerprint("Café  au\u00a0lait\n") == fingerprint("cafe\u0301 au lait")
    assert fingerprint("cafe au lait") != fingerprint("café au lait")


def test_only_a_small_edit_of_a_real_paragraph_is_similar():
    similar = SimilarParagraphs(SAVED)
    assert similar.find(SAVED[1].replace("two", "the two")) == 1
    assert (
        similar.find("Gluten forms when two wheat proteins argue about the price of salt.") is None
    )
    assert similar.find("Short and sour.") is None

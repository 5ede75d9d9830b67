"""Decoding text, counting its words, and telling when two paragraphs are the same one."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise

from w3lib.encoding import html_to_unicode

# Thai, Lao, Burmese, Khmer, kana and Han are written without spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\s{_UNSPACED}]+")

MIN_SIMILARITY = 0.7
_MIN_PAIRS = 6
_COMMON_PAIR = 50


def decode(content: bytes, content_type: str | None = None) -> str:
    """Decode as a browser would, so that saved text equals what the extension sees."""
    return html_to_unicode(content_type, content)[1]


def collapse_spaces(text: str) -> str:
    return " ".join(text.split())


def count_words(text: str) -> int:
    """Words as a reader meets them. Scripts without spaces count by characters."""
    return len(_WORD.findall(text))


def fingerprint(text: str) -> str:
    """A hash that ignores case, spacing and Unicode's alternative spellings."""
    return hashlib.blake2b("".join(_fold(text).split()).encode(), digest_size=12).hexdigest()


class SimilarParagraphs:
    """Finds the saved paragraph of which a text is a lightly edited copy.

    Similarity is Dice's coefficient on pairs of adjacent words. A paragraph of a few words has
    no near copies, since one changed word makes it another statement.
    """

    def __init__(self, saved: Mapping[int, str]) -> None:
        self._pairs = {key: _word_pairs(text) for key, text in saved.items()}
        self._holders: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for key, pairs in self._pairs.items():
            for pair in pairs:
                self._holders[pair].append(key)

    def find(self, text: str) -> int | None:
        pairs = _word_pairs(text)
        if len(pairs) < _MIN_PAIRS:
            return None
        shared: Counter[int] = Counter()
        for pair in pairs:
            if len(holders := self._holders.get(pair, ())) <= _COMMON_PAIR:
                shared.update(holders)
        for key, _ in shared.most_common(3):
            saved = self._pairs[key]
            if 2 * len(pairs & saved) >= MIN_SIMILARITY * (len(pairs) + len(saved)):
                return key
        return None


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_WORD.findall(_fold(text))))

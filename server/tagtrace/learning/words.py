"""Text to stems, and stems to count matrices."""

import heapq
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np
from nltk.stem.snowball import SnowballStemmer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer

from tagtrace.learning.languages import fold, language_code, likeliest_language, stop_words
from tagtrace.learning.unspaced import HAN, HIRAGANA, UNSPACED, ngrams_of, segment

_SNOWBALL = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}
_MAX_LETTERS = 40
_SAMPLED_PARAGRAPHS = 8
_LETTER = rf"[^\W_{UNSPACED}]"
#: What continues a word though ``\w`` does not match it: marks, soft hyphens and joiners.
_MARKS = "\xad\u200c\u200d\u2060" + "".join(
    mark for mark in map(chr, range(0x300, 0xE00)) if unicodedata.category(mark)[0] == "M"
)
# An apostrophe ends a word, so "l'eau" and "Freud's" each leave one. Only "n't" stays attached.
_TOKEN = re.compile(
    rf"([CcGg]\+\+|[A-Gcf]#(?!{_LETTER})|\.NET(?!{_LETTER})"
    rf"|{_LETTER}++(?:[{_MARKS}]++{_LETTER}*+)*+(?:(?<=[nN])['’][tT]\b)?"
    # Normalising a long run of marks takes quadratic time.
    rf"|[{UNSPACED}]{{1,200}})"
)
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HAN = re.compile(f"[{HAN}]")
_HIRAGANA = re.compile(f"[{HIRAGANA}]")
#: Like ``readLine``, but not ``JavaScript``, ``iPhone`` or ``mRNA``, which are names.
_IDENTIFIER = re.compile(r"[a-z]{2,}(?:[A-Z][a-z]+)+")
_HUMP = re.compile(r"(?=[A-Z])")
_HANGUL = re.compile("[가-힣]+")
_KOREAN_ENDINGS = re.compile(
    "(?<=..)(?:[하되](?:[는고여어며면기지게도다려].*)?|[합됩입]니.|[했됐였].+|[한할된될]다?|이다|이며"
    "|들?(?:에서|에게|으로|부터|까지|보다|처럼|[이가와과에로])?[은는을를의도만]?)$|(?<=.)[은는을를]$"
)

#: What parts a word from the one before, the word as typed, and its stems. Grammar has none.
Word = tuple[str, str, tuple[str, ...]]


def stems_of(text: str, language: str) -> list[str]:
    """The stems that can carry a topic. ``language`` is the page's, a tag like ``de-AT``."""
    tokens = _tokens(text)
    code = _language(text, tokens, language)
    stems_of_word = _word_stemmer(code)
    if text.isascii() or not _UNSPACED.search(text):
        return [stem for token in tokens for stem in stems_of_word(token)]
    japanese = code == "ja"
    return [
        stem
        for token in tokens
        for stem in (ngrams_of(token, japanese) if _UNSPACED.match(token) else stems_of_word(token))
    ]


def words_of(text: str, language: str, uses: Callable[[str], int]) -> tuple[str, list[Word]]:
    """A text's language, and all its words. ``uses`` counts an n-gram in the whole notebook."""
    pieces = _TOKEN.split(_ADDRESS.sub("/", text))
    code = _language(text, pieces[1::2], language)
    stems_of_word = _word_stemmer(code)
    words: list[Word] = []
    for gap, token in zip(pieces[::2], pieces[1::2], strict=False):
        if token.isascii() or not _UNSPACED.match(token):
            words.append((gap, token, stems_of_word(token)))
        else:
            for at, (word, ngrams) in enumerate(segment(token, code == "ja", uses)):
                words.append(("" if at else gap, word, ngrams))
    return code, words


def page_language(paragraphs: Sequence[str], declared: str) -> str:
    """The language to read a page in. Many pages declare none, or the wrong one.

    ``stems_of`` checks each paragraph too, but a heading is too short to tell by itself.
    """
    sample = heapq.nlargest(_SAMPLED_PARAGRAPHS, paragraphs, key=len)
    votes = Counter(_language(text, _tokens(text), declared) for text in sample)
    # A partly translated page counts as translated, since its English is recognised anyway.
    others = (code for code, n in votes.most_common() if code != "en" and 4 * n >= len(sample))
    return next(others, language_code(declared))


def count_stems(texts: Sequence[list[str]], vocabulary: Sequence[str]) -> csr_array:
    """A texts x vocabulary matrix of counts."""
    counter = CountVectorizer(analyzer=list, vocabulary=vocabulary, dtype=np.float64)
    return csr_array(counter.transform(texts))


def _tokens(text: str) -> list[str]:
    # Where every word is in capitals, they do not mark an acronym.
    if text.isupper() and " " in text:
        text = text.lower()
    if "://" in text or "www." in text:
        text = _ADDRESS.sub(" ", text)
    return _TOKEN.findall(text)


def _language(text: str, tokens: list[str], declared: str) -> str:
    code = language_code(declared)
    if not text.isascii():
        if _HIRAGANA.search(text):
            return "ja"
        if code not in ("ja", "ko") and len(_HAN.findall(text)) > len(tokens):
            return "zh"
    return likeliest_language(set(map(str.lower, tokens)), code)


@cache
def _word_stemmer(code: str) -> Callable[[str], tuple[str, ...]]:
    """A function from a word as typed to its stems, of which there may be none."""
    stops = stop_words(code)
    # Latin letters on a Russian or Arabic page are English, more often than not.
    latin_code = "en" if code in ("ar", "ru") else code

    @lru_cache(maxsize=2**17)
    def stems_of_word(typed: str) -> tuple[str, ...]:
        if len(typed) > _MAX_LETTERS:
            return ()
        if _IDENTIFIER.fullmatch(typed):
            return tuple(stem for part in _HUMP.split(typed) for stem in stems_of_word(part))
        word = fold(typed)
        if _HANGUL.fullmatch(word):
            return _korean_stems(word)
        is_acronym = typed.isupper() and len(word) <= 3
        is_grammar = word in stops or word.endswith("n't") or word[:1].isdigit()
        if len(word) < 2 or (is_grammar and not is_acronym):
            return ()
        return (_snowball(word, latin_code if word.isascii() else code),)

    return stems_of_word


def _korean_stems(word: str) -> tuple[str, ...]:
    """Snowball has no Korean, where particles and verb endings are written onto the noun."""
    stem = _KOREAN_ENDINGS.sub("", word, count=1)
    is_verb = stem.endswith("다") and len(stem) > 2
    return () if is_verb or not stop_words("ko").isdisjoint((word, stem)) else (stem,)


def _snowball(word: str, code: str) -> str:
    return str(_stemmer(_SNOWBALL.get(code, "english")).stem(word)) or word


@cache
def _stemmer(name: str) -> SnowballStemmer:
    return SnowballStemmer(name)

"""Text to stems, and stems to count matrices."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from nltk.stem.snowball import SnowballStemmer
from nltk.tokenize import RegexpTokenizer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

_LANGUAGES = {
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
_CONTENT_WORDS = set("bill computer cry fire interest mill system thick thin".split())
_FUNCTION_WORDS = set("al did does doing don't et just isn't doesn't can't won't didn't".split())
_STOP_WORDS = (ENGLISH_STOP_WORDS - _CONTENT_WORDS) | _FUNCTION_WORDS
_CLITIC = re.compile(r"'(s|ll|re|ve|d|m)$")
_MAX_LETTERS = 40
_TOKENIZER = RegexpTokenizer(r"[^\W\d_](?:\+\+|#|[^\W_]+(?:'[^\W\d_]+)?)")


def words_of(text: str) -> list[str]:
    """The words that can carry a topic, in lower case."""
    folded = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    words = (_CLITIC.sub("", word) for word in _TOKENIZER.tokenize(folded))
    return [word for word in words if word not in _STOP_WORDS and len(word) <= _MAX_LETTERS]


@lru_cache(maxsize=2**18)
def stem(word: str, language: str) -> str:
    """Stem a word of a page in ``language``, a tag like ``de-AT``. The default is English."""
    return str(_stemmer(_LANGUAGES.get(language[:2].lower(), "english")).stem(word))


def stems_of(text: str, language: str) -> list[str]:
    return [stem(word, language) for word in words_of(text)]


def count_stems(texts: Sequence[list[str]], vocabulary: Sequence[str]) -> csr_array:
    """A texts x vocabulary matrix of counts."""
    counter = CountVectorizer(analyzer=list, vocabulary=vocabulary, dtype=np.float64)
    return csr_array(counter.transform(texts))


def commonest_spellings(texts: Sequence[str], languages: Sequence[str]) -> dict[str, str]:
    """For each stem, the word that it most often stands for. Many stems are not words."""
    uses = Counter(
        (word, language)
        for text, language in zip(texts, languages, strict=True)
        for word in words_of(text)
    )
    return {stem(word, language): word for (word, language), _ in reversed(uses.most_common())}


@cache
def _stemmer(name: str) -> SnowballStemmer:
    return SnowballStemmer(name)

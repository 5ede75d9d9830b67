"""The words and phrases of a text that could name something, and how much like a name each is.

There is no tagger. A name is what stands whole in titles and headings, or in a sentence between
an article and a pause.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tagtrace.learning.arrays import Floats
from tagtrace.learning.words import Word, words_of

MAX_LENGTH = 40
AND = {
    "da": " og ",
    "de": " und ",
    "en": " and ",
    "es": " y ",
    "fi": " ja ",
    "fr": " et ",
    "hu": " és ",
    "it": " e ",
    "ja": "と",
    "nl": " en ",
    "no": " og ",
    "pt": " e ",
    "ro": " și ",
    "ru": " и ",
    "sv": " och ",
    "zh": "与",
}
_CONJUNCTIONS = {word.strip() for word in AND.values()} | {"or", "和", "及"}
_OF = set("of de d du del do da dos das di van von の 的".split())
_ARTICLES = set("the a an der die das ein eine le la les l un une el los las o os um uma".split())
#: These are about the text, not its subject.
_FURNITURE = set(
    "appendix chapter example examples figure introduction listing overview section summary "
    "guide howto tutorial understanding using "
    "abbildung abschnitt beispiel einführung einleitung kapitel chapitre exemple capítulo "
    "introducción sección introdução seção введение глава пример раздел "
    "简介 介绍 概要 章 節".split()
)
_SITE_SEPARATOR = re.compile(r"\s(?:[-–—·•»]|::)\s|[|｜]")
#: What may stand between two words of a phrase.
_JOINING_GAPS = {"", " ", "\xa0", "-", "'", "’"}
_INNER_GAPS = _JOINING_GAPS | {", ", "; ", " (", "、", "，"}
#: What ties a word to its neighbour, as in a path, a compound or a call.
_TYING_GAPS = {"-", "_", ".", "/", "::", "(", "@", "="}
_MAX_WORDS = 3
_MAX_HEADING_WORDS = 5
#: Endings that a Russian word seldom has in the nominative, where a label belongs.
_OBLIQUE = re.compile(r"(?:[ое]в|[ая]ми?|[ая]х|[оеыи]м|[ыи]х|[ыи]ми|[ое]го|[ео]й|[^иоыь]е|[ую])\b")

# What is next to a phrase.
_WORD, _ARTICLE, _OF_WORD, _STOP_WORD, _PAUSE = range(5)
_GRAMMAR = (
    dict.fromkeys(_ARTICLES, _ARTICLE)
    | dict.fromkeys(_OF, _OF_WORD)
    | dict.fromkeys(_CONJUNCTIONS, _PAUSE)
)
#: How surely a name starts after each of those, and ends before each.
_OPENS = np.array([0.3, 0.9, 0.6, 0.6, 1.0])
_CLOSES = np.array([0.05, 0.1, 0.4, 0.4, 1.0])
#: How surely a phrase in a sentence is a noun, by what is before it (rows) and after it.
_NOUN = np.array(
    [
        [0.0, 0.0, 0.3, 0.1, 0.4],
        [0.1, 0.5, 1.0, 1.0, 1.0],
        [0.1, 0.3, 1.0, 1.0, 1.0],
        [0.0, 0.0, 0.6, 0.2, 0.7],
        [0.1, 0.0, 0.6, 0.4, 0.7],
    ]
)
_NAMING = {"title": 1.0, "heading": 0.3}


class Sighting(NamedTuple):
    #: A row of the topic mixes.
    row: int
    kind: str
    spelling: str
    language: str
    #: Whether it is past the start of a sentence, where its case means something.
    inner: bool
    before: int
    after: int


class PhraseBook:
    """Collects every phrase of the titles, and elsewhere those that hold a ``wanted`` stem."""

    def __init__(self, wanted: Set[str], uses: Callable[[str], int]) -> None:
        self._wanted = wanted
        self._uses = uses
        #: By the phrase in lower case.
        self.sightings: dict[str, list[Sighting]] = {}

    def read(self, row: int, kind: str, text: str, language: str) -> None:
        """``kind`` is title, heading, code or text."""
        language, words = words_of(text, language, self._uses)
        # The pause at the end is also the one before the start, at -1.
        words.append(("\n", "", ()))
        spans = {
            span
            for at, (_, _, stems) in enumerate(words)
            if stems and (kind == "title" or not self._wanted.isdisjoint(stems))
            for span in _spans_around(words, at, kind)
        }
        for first, last in sorted(spans):
            gap, spelling, _ = words[first]
            gap_after = words[last + 1][0]
            if last > first:
                if gap in _TYING_GAPS or gap_after in _TYING_GAPS:
                    continue
                spelling += "".join([gap + word for gap, word, _ in words[first + 1 : last + 1]])
            if len(spelling) <= MAX_LENGTH:
                edges = _edge(gap, words[first - 1]), _edge(gap_after, words[last + 1])
                inner = kind == "text" and first > 0 and gap in _INNER_GAPS
                sighting = Sighting(row, kind, spelling, language, inner, *edges)
                self.sightings.setdefault(spelling.lower(), []).append(sighting)

    def spell(self, phrase: str, language: str) -> str:
        """A phrase in the case that it has in the middle of a sentence."""
        seen = self.sightings.get(phrase.lower(), [])
        inner = [s.spelling for s in seen if s.inner and not _is_shouted(s.spelling)]
        typed = commonest(inner or [s.spelling for s in seen] or [phrase])
        if word_count(phrase) > 1 and len(inner) < 3:
            # A phrase seen so seldom may be part of a proper name there, so ask its words.
            def respell(word: re.Match[str]) -> str:
                known = word[0].lower() in self.sightings
                return self.spell(word[0], language) if known or not inner else word[0]

            return re.sub("[^ -]+", respell, typed)
        if inner:
            return typed
        if typed.isalpha() and (typed.istitle() or _is_shouted(typed)) and len(typed) > 1:
            return typed.capitalize() if language == "de" else typed.lower()
        return typed


def likenesses(phrases: Sequence[list[Sighting]], mixes: Floats) -> tuple[Floats, Floats]:
    """Phrases x topics: how often each is seen in each, and how like a name, from 0 to 1."""
    rows, kinds, spellings, languages, _, *edges = zip(*chain(*phrases), strict=True)
    before, after = np.array(edges)
    starts = np.cumsum([0, *map(len, phrases)])

    def total(weights: Floats) -> Floats:
        seen = csr_array((weights, rows, starts), shape=(len(phrases), len(mixes)))
        return np.asarray(seen @ mixes)

    in_text = np.array([kind == "text" for kind in kinds], dtype=np.float64)
    naming = np.array([_NAMING.get(kind, 0.0) for kind in kinds])
    noun = total(in_text * _NOUN[before, after]) / (total(in_text) + 1.5)
    # In Russian, the nominative is what starts a heading or a sentence.
    inflected = [
        language == "ru" and spelling.islower()
        for language, spelling in zip(languages, spellings, strict=True)
    ]
    plain = np.where(inflected, 0.1, 1.0)
    name = total(plain * naming * _OPENS[before] * _CLOSES[after])
    likeness = 0.15 + 0.35 * np.minimum(noun / 0.35, 1) + 0.5 * (1 - np.exp(-1.5 * name))
    # Such as "classical", or "line arguments", which always comes after "command".
    trails = (before == _WORD) & [" " in spelling for spelling in spellings]
    joined = np.maximum(total(1.0 * trails), total(1.0 * (after == _WORD)))
    is_part = joined > 0.8 * total(np.ones(len(rows)))
    return total(plain * (0.05 + in_text + 3 * naming)), likeness * np.where(is_part, 0.6, 1)


def is_awkward(phrase: str, language: str) -> bool:
    """Whether grammar, or a meaning like "chapter", speaks against a phrase as a label."""
    if language == "ru":
        # Later words may be in the genitive.
        if _OBLIQUE.search(phrase.lower().split()[0]):
            return True
    elif language == "de" and phrase.split()[-1].islower():
        return True
    return phrase.lower() in _FURNITURE


def word_count(phrase: str) -> int:
    return 1 + phrase.count(" ") + phrase.count("-")


def commonest(items: list[str]) -> str:
    return items[0] if len(items) == 1 else max(dict.fromkeys(items), key=items.count)


def subjects_of(titles: Mapping[int, str]) -> dict[int, str]:
    """Titles without their site's name, which is the part that they repeat."""
    parts = {page: _SITE_SEPARATOR.split(title) for page, title in titles.items()}
    repeats = Counter(part.strip() for title in parts.values() for part in set(title))
    subjects = {}
    for page, title in parts.items():
        subject = min(title, key=lambda part: repeats[part.strip()]).strip()
        if subject and repeats[subject] <= max(len(titles) / 2, 1):
            subjects[page] = subject
    return subjects


def _is_shouted(word: str) -> bool:
    """In capitals, and too long for an acronym."""
    return word.isupper() and len(word) > 8


def _spans_around(words: list[Word], at: int, kind: str) -> list[tuple[int, int]]:
    """The first and last word of each phrase that holds the word ``at``."""
    is_name = kind in _NAMING
    most = _MAX_HEADING_WORDS if is_name else 1 if kind == "code" else _MAX_WORDS
    if words[at][1].lower() in _FURNITURE:
        return [(at, at)]
    firsts, lasts = [at], [at]
    for ends, step in ((firsts, -1), (lasts, 1)):
        for other in range(at + step, at + step * most, step):
            if other < 0 or words[max(other, other - step)][0] not in _JOINING_GAPS:
                break
            word = words[other][1].lower()
            if words[other][2] and word not in _FURNITURE:
                ends.append(other)
            elif not (word in _OF or (is_name and word in _CONJUNCTIONS)):
                break
    return [(first, last) for first in firsts for last in lasts if last - first < most]


def _edge(gap: str, neighbour: Word) -> int:
    _, word, stems = neighbour
    if word and gap in _TYING_GAPS:
        return _WORD
    if not word or gap not in _JOINING_GAPS:
        return _PAUSE
    return _WORD if stems else _GRAMMAR.get(word.lower(), _STOP_WORD)

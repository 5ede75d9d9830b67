"""The words, phrases and tags that could go into a notebook's labels, scored for each topic."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from tagtrace.learning.arrays import Floats, shares
from tagtrace.learning.languages import fold, stop_words
from tagtrace.learning.naming.concordance import Concordance, Passage
from tagtrace.learning.naming.phrases import (
    PhraseBook,
    Sighting,
    commonest,
    is_awkward,
    likenesses,
    subjects_of,
    word_count,
)
from tagtrace.learning.naming.tags import score_tags
from tagtrace.learning.words import stems_of

#: About this many passages are read for their phrases, because reading them all would be slow.
_SAMPLE = 400
_SOUGHT_EXAMPLES = 3
#: A heading that is on this many pages, like "Exercises", is part of the site's layout.
_REPEATED = 3
#: What a term's score is multiplied by for being each of these.
_TAG = 1.7
_PHRASE = 1.15
_AWKWARD = 0.4
_FOREIGN = 0.6
_PLURAL = 1.2


class Term(NamedTuple):
    text: str
    language: str
    stems: tuple[str, ...]
    #: For each topic, how often its text has these stems.
    uses: Floats
    #: For each topic, the term's worth as its label.
    scores: Floats


class _Form(NamedTuple):
    row: int
    text: str
    language: str


class Terms:
    """``seeds`` are each topic's leading stems. ``sought`` phrases are found if they are there."""

    def __init__(
        self,
        passages: Sequence[Passage],
        stems: Sequence[list[str]],
        mixes: Floats,
        titles: Mapping[int, str],
        seeds: Sequence[list[str]],
        sought: Collection[str],
    ) -> None:
        self._passages = passages
        self._mixes = mixes
        self._sought = sought
        self._index = Concordance(passages, stems, mixes)
        sought_rows = self._rows_with(sought)
        wanted = {stem for row in seeds for stem in row}
        wanted.update(
            stem for row, phrase in sought_rows for stem in stems_of(phrase, passages[row].language)
        )
        self._book = PhraseBook(wanted, self._index.uses)
        self._read_titles(titles)
        rows = {row for row, _ in sought_rows}
        rows.update(row for row in self._heading_rows(titles) if not wanted.isdisjoint(stems[row]))
        for topic, leading in enumerate(seeds):
            # The first stems are the likeliest in a label.
            wishes = _SAMPLE / len(seeds) * shares(1 / (3 + np.arange(len(leading))))
            for stem, most in zip(leading, wishes, strict=True):
                rows.update(self._index.examples(stem, topic, max(round(most), 1)))
        for row in sorted(rows):
            _, language, kind, text, _ = passages[row]
            self._book.read(row, kind if kind in ("heading", "code") else "text", text, language)
        self._language = self._main_language()

    def from_text(self) -> Iterator[Term]:
        phrases = [
            seen
            for key, seen in self._book.sightings.items()
            # Words that are side by side just once are seldom a phrase.
            if len(seen) > 1
            or word_count(key) == 1
            or seen[0].kind == "title"
            or key in self._sought
        ]
        if not phrases:
            return
        mixes = np.vstack([self._mixes, shares(self._index.page_amounts)])
        sightings, likeness = likenesses(phrases, mixes)
        for stems, forms in self._forms(phrases).items():
            titled = [
                seen.row - len(self._mixes)
                for form in forms
                for seen in phrases[form.row]
                if seen.kind == "title"
            ]
            uses, fit = self._index.fit(stems, word_count(forms[0].text), titled)
            most = sightings[[form.row for form in forms]].max(axis=0) + 1e-9
            for row, text, language in forms:
                usual = np.sqrt(np.minimum(2 * sightings[row] / most, 1))
                scores = fit * likeness[row] * usual * self._style(text, language)
                yield Term(text, language, stems, uses, scores)

    def from_tags(self, page_tags: Mapping[int, Sequence[str]]) -> Iterator[Term]:
        language = self._language
        for tag, scores in score_tags(self._passages, page_tags, self._mixes, self._index).items():
            text = self._book.spell(tag, language) if tag.islower() else tag
            stems = tuple(stems_of(tag, language)) or (tag.lower(),)
            yield Term(text, language, stems, np.zeros_like(scores), _TAG * scores)

    def _forms(self, phrases: list[list[Sighting]]) -> dict[tuple[str, ...], list[_Form]]:
        """Phrases grouped by their stems, as "memory" is with "memories"."""
        forms: dict[tuple[str, ...], list[_Form]] = {}
        for row, seen in enumerate(phrases):
            languages = [sighting.language for sighting in seen]
            language = commonest(languages)
            text = self._book.spell(seen[0].spelling, language)
            stems = tuple(stems_of(seen[0].spelling, language))
            if self._language in languages:
                language = self._language
            elif fold(text.split()[0]) in stop_words(self._language) and not text.isupper():
                # A heading too short to show its language was read as English.
                continue
            elif language == "en" and not (text.isascii() and text.islower()):
                # A name like "GNOME" is at home in any language.
                language = self._language
            if stems:
                forms.setdefault(stems, []).append(_Form(row, text, language))
        return forms

    def _style(self, text: str, language: str) -> float:
        foreign = language == "en" != self._language
        # A person writes "Closures", not "Closure". In German, that ending is the genitive.
        has_ending = text.endswith("s") and text[:-1].lower() in self._book.sightings
        ending = _AWKWARD if language == "de" else _PLURAL
        return (
            (_PHRASE if word_count(text) > 1 else 1)
            * (_AWKWARD if is_awkward(text, language) else 1)
            * (ending if has_ending else 1)
            * (_FOREIGN if foreign else 1)
        )

    def _rows_with(self, phrases: Collection[str]) -> list[tuple[int, str]]:
        """A row for each phrase from each part of the notebook that has it."""
        texts = [passage.text.lower() for passage in self._passages] if phrases else []
        size = len(texts) // _SOUGHT_EXAMPLES + 1
        found: list[tuple[int, str]] = []
        for phrase, start in product(phrases, range(0, len(texts), size)):
            part = enumerate(texts[start : start + size], start)
            found += islice(((row, phrase) for row, text in part if phrase in text), 1)
        return found

    def _read_titles(self, titles: Mapping[int, str]) -> None:
        """A title's row is its page's, after those of the passages."""
        rows = {passage.page_id: row for row, passage in enumerate(self._passages)}
        for page, subject in subjects_of({page: titles.get(page, "") for page in rows}).items():
            row = len(self._mixes) + int(self._index.pages[rows[page]])
            self._book.read(row, "title", subject, self._passages[rows[page]].language)

    def _heading_rows(self, titles: Mapping[int, str]) -> set[int]:
        headings = {
            row: passage.text
            for row, passage in enumerate(self._passages)
            if passage.kind == "heading" and passage.text != titles.get(passage.page_id)
        }
        repeats = Counter(headings.values())
        return {row for row, text in headings.items() if repeats[text] < _REPEATED}

    def _main_language(self) -> str:
        """English counts for less, since pages in other languages quote so much of it."""
        votes = Counter(s.language for seen in self._book.sightings.values() for s in seen)
        votes["en"] //= 4
        return votes.most_common(1)[0][0]

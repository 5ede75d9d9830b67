"""Where in a notebook a phrase is, and so how well it stands for each topic."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from tagtrace.learning.arrays import Floats, Ints, shares

#: A page is looked at in stretches of about this many stems.
_STRETCH = 150
#: Code repeats its names far more than prose does.
_CODE_WEIGHT = 0.1
#: What a phrase loses if all its uses are in code, where it may be only an example's name.
_CODE_DISCOUNT = 0.9
#: The chance that a stretch is about something in its page's title, though it does not name it.
_TITLE_COVER = 0.6


class Passage(NamedTuple):
    """One saved paragraph."""

    page_id: int
    language: str
    #: Text, heading, item, code or quote.
    kind: str
    text: str
    #: The curator's tags on this paragraph.
    tags: tuple[str, ...]


class Concordance:
    """An index of a notebook's stems. A row is the position of a passage."""

    def __init__(
        self, passages: Sequence[Passage], stems: Sequence[list[str]], mixes: Floats
    ) -> None:
        self._mixes = mixes
        numbering = defaultdict[str, int](count().__next__)
        self._text = np.fromiter(map(numbering.__getitem__, chain(*stems)), dtype=np.int64)
        self._numbers = dict(numbering)
        self._by_stem = np.argsort(self._text, kind="stable")
        uses = np.bincount(self._text)
        self._starts = np.append(0, np.cumsum(uses))
        self._uses: dict[str, int] = dict(zip(self._numbers, uses.tolist(), strict=True))

        lengths = np.array([len(passage) for passage in stems], dtype=np.int64)
        self._rows = np.repeat(np.arange(len(stems)), lengths)
        self._weights = np.array([_CODE_WEIGHT if p.kind == "code" else 1.0 for p in passages])
        #: Each passage's page, numbered from 0.
        self.pages: Ints = np.unique([p.page_id for p in passages], return_inverse=True)[1]
        amounts = mixes * (lengths * self._weights)[:, None]
        #: Pages x topics: how many stems each has on each.
        self.page_amounts: Floats = np.zeros((self.pages.max() + 1, mixes.shape[1]))
        np.add.at(self.page_amounts, self.pages, amounts)

        starts = np.cumsum(lengths) - lengths
        new_page = np.diff(self.pages, prepend=-1) != 0
        part = (starts - np.maximum.accumulate(starts * new_page)) // _STRETCH
        new_stretch = new_page | (np.diff(part, prepend=0) != 0)
        self._stretches = np.cumsum(new_stretch) - 1
        self._stretch_pages = self.pages[new_stretch]
        #: Topics x stretches. A row sums to 1.
        self._spread = shares(np.add.reduceat(amounts, np.flatnonzero(new_stretch)).T)

    def uses(self, stem: str) -> int:
        return self._uses.get(stem, 0)

    def rows_with(self, stems: Sequence[str]) -> Ints:
        """The row of each place where these stems follow one another."""
        if not stems or not all(map(self.uses, stems)):
            return np.empty(0, dtype=np.int64)
        first, *others = (self._numbers[stem] for stem in stems)
        places = self._by_stem[self._starts[first] : self._starts[first + 1]]
        for step, number in enumerate(others, 1):
            places = places[places + step < len(self._text)]
            places = places[self._text[places + step] == number]
        return self._rows[places]

    def examples(self, stem: str, topic: int, most: int) -> list[int]:
        """Rows that show how a topic uses a stem, from all through the notebook."""
        rows = np.unique(self.rows_with([stem]))
        fits = np.cumsum((self._mixes[rows, topic] + 0.01) * self._weights[rows])
        if len(rows) > most:
            rows = rows[np.searchsorted(fits, (np.arange(most) + 0.5) / most * fits[-1])]
        return list(map(int, rows))

    def fit(self, stems: Sequence[str], words: int, titled: list[int]) -> tuple[Floats, Floats]:
        """For each topic, a phrase's uses in it, and how well it stands for it, from 0 to 1.

        That is the share of the topic's text that is about the phrase, and the topic's share of
        its uses. A use counts for each of its ``words``. ``titled`` are the pages
        that have it in their title.
        """
        rows = self.rows_with(stems)
        uses = self._weights[rows] @ self._mixes[rows]
        density = words * self._per_stretch(rows)
        if titled and words > 1:
            # Pages on "Error handling" say "error" and "handle" far more often than both together.
            apart = [self._per_stretch(self.rows_with([stem])) for stem in stems]
            density += np.min(apart, axis=0)
        doubt = 2 / (density + 2)
        if titled:
            on_page = np.zeros(len(self.page_amounts))
            on_page[titled] = _TITLE_COVER
            doubt *= 1 - on_page[self._stretch_pages]
        in_code = np.count_nonzero(self._weights[rows] < 1) / max(len(rows), 1)
        share = uses / (uses.sum() + 0.5)
        return uses, (self._spread @ (1 - doubt)) ** 0.6 * share**0.8 * (
            1 - _CODE_DISCOUNT * in_code
        )

    def _per_stretch(self, rows: Ints) -> Floats:
        uses = np.bincount(self._stretches[rows], self._weights[rows], len(self._stretch_pages))
        return uses.astype(np.float64)

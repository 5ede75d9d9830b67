"""Annotations arranged for reading: by page, then by paragraph, with their highlights marked."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from tagtrace.db.models import Annotation


@dataclass
class Passage:
    text: str
    annotations: list[Annotation] = field(default_factory=list)

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The text in runs, each with whether it is highlighted."""
        marked = [False] * len(self.text)
        for annotation in self.annotations:
            if annotation.selector and (span := _span(self.text, annotation.selector)):
                marked[span[0] : span[1]] = [True] * (span[1] - span[0])
        runs = groupby(zip(self.text, marked, strict=True), key=lambda pair: pair[1])
        return [("".join(letter for letter, _ in run), is_marked) for is_marked, run in runs]


@dataclass
class PageGroup:
    page_id: int | None
    url: str
    title: str
    #: By text. The tags and notes of the whole page are under the empty text.
    passages: dict[str, Passage] = field(default_factory=dict)


def by_page(annotations: Iterable[Annotation]) -> list[PageGroup]:
    """Pages in the order given, and a page's passages in the order that they were annotated."""
    annotations = list(annotations)
    groups: dict[int | None, PageGroup] = {}
    for annotation in annotations:
        group = groups.setdefault(
            annotation.page_id, PageGroup(annotation.page_id, annotation.url, "")
        )
        group.title = group.title or annotation.title
    for annotation in sorted(annotations, key=lambda a: (bool(_text(a)), a.id)):
        passages, text = groups[annotation.page_id].passages, _text(annotation)
        passages.setdefault(text, Passage(text)).annotations.append(annotation)
    return list(groups.values())


def _text(annotation: Annotation) -> str:
    """Its paragraph, or just its quote if the paragraph does not hold that."""
    paragraph, selector = annotation.paragraph or "", annotation.selector
    return selector["exact"] if selector and not _span(paragraph, selector) else paragraph


def _span(text: str, selector: dict[str, str]) -> tuple[int, int] | None:
    """Where the quote is, whatever its spacing. Among repeats, the best context wins."""
    places = [match.start() for match in re.finditer(r"\S", text)]
    letters, exact, prefix, suffix = (
        "".join(part.split())
        for part in (text, selector["exact"], selector["prefix"], selector["suffix"])
    )

    def agreement(start: int) -> int:
        before = letters[max(start - len(prefix), 0) : start]
        after = letters[start + len(exact) :][: len(suffix)]
        common = os.path.commonprefix
        return len(common([before[::-1], prefix[::-1]])) + len(common([after, suffix]))

    starts = [match.start() for match in re.finditer(re.escape(exact), letters)]
    if not starts:
        return None
    start = max(starts[:1000], key=agreement)
    return places[start], places[start + len(exact) - 1] + 1

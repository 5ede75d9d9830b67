"""Annotations arranged for reading: by page, then by paragraph, with their highlights marked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, takewhile
from operator import eq
from typing import Any

from tagtrace.db.models import Annotation

_MAX_REPEATS = 1000


@dataclass
class Passage:
    text: str
    annotations: list[Annotation] = field(default_factory=list)

    @property
    def pieces(self) -> list[tuple[str, str]]:
        """The text in runs, each with the colour of its highlight, if any."""
        spans = ((_span(self.text, a.selector), a.colour) for a in self.annotations if a.selector)
        pieces, done = [], 0
        for (start, end), colour in sorted((span, colour) for span, colour in spans if span):
            if end > done:
                start = max(start, done)
                pieces += [(self.text[done:start], ""), (self.text[start:end], colour)]
                done = end
        return [*pieces, (self.text[done:], "")]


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
    return str(selector["exact"]) if selector and not _span(paragraph, selector) else paragraph


def _span(text: str, selector: dict[str, Any]) -> tuple[int, int] | None:
    """Where the quote is, whatever its spacing. Among repeats, the best context wins."""
    prefix, suffix = selector["prefix"], selector["suffix"]

    def agreement(span: tuple[int, int]) -> int:
        before = text[max(span[0] - len(prefix), 0) : span[0]]
        after = text[span[1] : span[1] + len(suffix)]
        sides = (before[::-1], prefix[::-1]), (after, suffix)
        return sum(sum(takewhile(bool, map(eq, *side, strict=False))) for side in sides)

    exact = selector["exact"].strip()
    pattern = re.escape(exact) if exact in text else r"\s*".join(map(re.escape, exact.split()))
    spans = (match.span() for match in islice(re.finditer(pattern, text), _MAX_REPEATS))
    return max(spans, key=agreement, default=None)

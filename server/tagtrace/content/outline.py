"""A page's paragraphs as a tree of the elements that hold them, as in ``page/outline.js``."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate, zip_longest
from typing import NamedTuple

from bs4 import Tag
from bs4.element import PageElement


class Paragraph(NamedTuple):
    """The text between two block boundaries."""

    text: str
    kind: str
    #: Those that hold more than white space. An element is a whole formula.
    nodes: list[PageElement]
    letters: int
    linked_letters: int


@dataclass(eq=False, slots=True)
class Box:
    """An element that holds whole paragraphs: those with indexes from ``start`` up to ``end``."""

    element: Tag
    parent: Box | None
    start: int
    end: int
    #: Its first class, which says what it is where the others say what state it is in.
    first_class: str
    children: list[Box] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.element.name

    def attribute(self, name: str) -> str:
        return str(self.element.attrs.get(name, ""))


class Tally:
    """Sums a number for each paragraph over any box, at a cost that ignores the box's size."""

    def __init__(self, numbers: Iterable[int]) -> None:
        self._before = [0, *accumulate(numbers)]

    def between(self, start: int, end: int) -> int:
        return self._before[end] - self._before[start]

    def of(self, box: Box) -> int:
        return self.between(box.start, box.end)


def outline(paragraphs: list[Paragraph]) -> list[Box]:
    """The boxes in the page's order, so the first holds all the others."""
    # By id, because a tag's own hash and equality are those of its markup.
    boxes: dict[int, Box] = {}
    for index, paragraph in enumerate(paragraphs):
        unseen = []
        element = _holder(paragraph.nodes[0], paragraph.nodes[-1])
        while element is not None and id(element) not in boxes:
            unseen.append(element)
            element = element.parent
        box = boxes.get(id(element))
        for element in reversed(unseen):
            classes = str(element.attrs.get("class", "")).split(maxsplit=1)
            box = boxes[id(element)] = Box(element, box, index, index, "".join(classes[:1]))
            if box.parent:
                box.parent.children.append(box)
        if box:
            box.end = index + 1
    for box in reversed(boxes.values()):
        if box.parent:
            box.parent.end = max(box.parent.end, box.end)
    return list(boxes.values())


def held_by(boxes: Iterable[Box]) -> set[int]:
    """The indexes of the paragraphs in some boxes, which are in the page's order."""
    indexes: set[int] = set()
    reached = 0
    for box in boxes:
        indexes.update(range(max(reached, box.start), box.end))
        reached = max(reached, box.end)
    return indexes


def outermost(boxes: Iterable[Box]) -> list[Box]:
    """Of some boxes in the page's order, those that are in none of the others."""
    found: list[Box] = []
    for box in boxes:
        if not found or box.start >= found[-1].end:
            found.append(box)
    return found


def _holder(first: PageElement, last: PageElement) -> Tag | None:
    """The innermost element around two nodes."""
    if first.parent is last.parent:
        return first.parent
    # Climbing from both at once stops there, however deep the page is.
    passed = set()
    for pair in zip_longest(first.parents, last.parents):
        for element in filter(None, pair):
            if id(element) in passed:
                return element
            passed.add(id(element))
    return None

"""Which of a page's paragraphs are its main text.

``extension/page/main-text.js`` applies the same rule to a live page, and ``docs/main-text.md``
states it. Losing real text is worse than keeping furniture, so a doubt is settled by keeping.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from tagtrace.content.outline import Box, Paragraph, Tally, held_by, outermost, outline

FURNITURE_ROLES = frozenset(
    "alertdialog banner complementary contentinfo dialog menu menubar navigation search "
    "toolbar".split()
)
COMMENT_NAME = re.compile(r"\b(?:comments?|commentlist|disqus)\b")
FURNITURE_NAME = re.compile(
    r"advert|breadcrumb|carousel|(?<!quote )footer|gallery|newsletter|slideshow|\b(?:ads?|bio"
    r"|byline|consent|credits?|cta|most read|pager|pagination|popular|promos?|recirc|recommended"
    r"|related|share|sharing|signup|sponsored|subscribe|trending|screen reader|sr only"
    r"|visually ?hidden)\b"
)
#: Also given to real text, such as the sidebars of a book.
DOUBTFUL_NAME = re.compile(
    r"nav\b|\b(?:author|banner|cookies?|copyright|date|masthead|menu|meta|modal|navbar|navheader"
    r"|navigation|popup|rail|sidebar|social|tags|teasers?|toc|toctree|toolbar|widget)\b"
)
CAPTION_NAME = re.compile("caption")
NOTE_NAME = re.compile("footnote|endnote")
#: On any other element, an id is an anchor that is named for its subject.
CONTAINERS = frozenset("aside div form ol section ul".split())
#: These are named for the data in them.
CELLS = frozenset("dd dt td th".split())
#: What a text is made of, as opposed to what a page is laid out with.
TEXT_BLOCKS = frozenset("blockquote dl h2 h3 h4 h5 h6 ol p pre table ul".split())
SENTENCE_ENDS = tuple(".?!。？！؟।")

MAX_LINK_SHARE = 0.7
MIN_INDEX_SHARE = 0.4
MIN_LANDMARK_SHARE = 0.25
MIN_CORE_SHARE = 0.6
MIN_KINDRED_SHARE = 0.1
# The letters in a typical one of each.
LABEL = 25
SENTENCE = 80
PARAGRAPH = 150
ARTICLE = 400
SECTION = 1000


def main_text(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Drop the furniture, narrow to the element that holds most of the rest, and drop links."""
    if not paragraphs:
        return []
    page = _Page(paragraphs)
    page.drop_landmarks()
    page.drop_comments()
    page.drop_furniture()
    page.narrow()
    page.drop_links()
    return [paragraphs[index] for index in sorted(page.kept)]


class _Page:
    """What is known of a page's paragraphs, as sets of their indexes."""

    def __init__(self, paragraphs: list[Paragraph]) -> None:
        self.paragraphs = paragraphs
        self.boxes = outline(paragraphs)
        self.kept = set(range(len(paragraphs)))
        #: Kept if the main text surrounds them, but no sign of where it is.
        self.doubtful: set[int] = set()
        self.headings = {i for i, one in enumerate(paragraphs) if one.kind == "heading"}
        self.code = {i for i, one in enumerate(paragraphs) if one.kind == "code"}
        self.links = {i for i, one in enumerate(paragraphs) if _is_link(one)}
        self.sentences = self.code | {i for i, one in enumerate(paragraphs) if _is_sentence(one)}
        self.titles = self.within("h1")
        self.landmarks = [box for box in self.boxes if _is_landmark(box)]
        self.content = self.within("article", "section") | held_by(self.landmarks)
        # What holds a title or a landmark is named for something beside it: "has-sidebar".
        anchors = self.count(self.titles | {box.start for box in self.landmarks})
        self.names = {
            box: _words(names)
            for box in self.boxes
            if (names := _names(box, box.start in self.headings)) and not anchors.of(box)
        }
        self.notes = held_by(
            box
            for box in self.boxes
            if NOTE_NAME.search(f"{self.names.get(box, '')} {box.attribute('role')}")
        )
        headings = self.count(self.headings)
        #: A table with a heading in it lays out a page, and holds no data.
        self.layouts = {box for box in self.boxes if box.name == "table" and headings.of(box)}
        self.data = self.code | held_by(
            box for box in self.boxes if box.name in ("dt", "table") and box not in self.layouts
        )
        self.weights = [self.weight(index) for index in range(len(paragraphs))]

    def within(self, *names: str) -> set[int]:
        return held_by(box for box in self.boxes if box.name in names)

    def count(self, indexes: set[int]) -> Tally:
        return Tally(index in indexes for index in range(len(self.paragraphs)))

    def weigh(self, indexes: set[int]) -> Tally:
        return Tally(weight if i in indexes else 0 for i, weight in enumerate(self.weights))

    def weight(self, index: int) -> int:
        """How much prose a paragraph is. A label is little, unless it is in a table or is code."""
        if index in self.links:
            return 0
        letters = _own_letters(self.paragraphs[index])
        return letters if index in self.data else max(letters // 5, letters - LABEL, 1)

    def named(self, pattern: re.Pattern[str]) -> list[Box]:
        """The boxes whose class or id matches, in a word that is not in their own heading."""
        found = {words: pattern.findall(words) for words in set(self.names.values())}
        return [
            box
            for box, words in self.names.items()
            if found[words] and any(word not in self.heading(box) for word in found[words])
        ]

    def heading(self, box: Box) -> str:
        """The start of it, since a heading that is never closed may be as long as the page."""
        is_headed = box.start in self.headings
        return self.paragraphs[box.start].text[:PARAGRAPH].lower() if is_headed else ""

    def drop_landmarks(self) -> None:
        # One that is never closed takes in the rest of the page.
        unclosed = {box for landmark in self.landmarks[:1] for box in _around(landmark)}
        weights, titles = self.weigh(self.kept), self.count(self.titles - self.links)
        notes, quoted = self.count(self.notes), self.within("blockquote", "figure")

        def is_furniture(box: Box) -> bool:
            is_major = 2 * weights.of(box) > weights.of(self.boxes[0])
            if box in unclosed or (is_major and titles.of(box)):
                return False
            if box.name == "nav" or box.attribute("role") in FURNITURE_ROLES:
                return True
            if box.name == "header":
                return not (box.start in self.content or is_major or titles.of(box))
            return box.name == "footer" and not (box.start in quoted or notes.of(box))

        self.kept -= held_by(filter(is_furniture, self.boxes))

    def drop_comments(self) -> None:
        """Comments follow an article. Where none comes before them, they are the page's text."""
        boxes = outermost(
            box
            for box in self.named(COMMENT_NAME)
            if box.name not in ("p", "span") and box.start not in self.code
        )
        # A reference manual has a "comment" under the heading of each member.
        subheadings = self.headings - self.titles - held_by(boxes)
        sections = {(self.names[box], _opening(box)) for box in boxes}
        members = Counter(words for words, start in sections if start in subheadings)
        boxes = [box for box in boxes if members[self.names[box]] < 2]
        weights = self.weigh(self.kept - held_by(boxes))
        title = min(self.titles & self.kept, default=0)
        self.kept -= held_by(box for box in boxes if weights.between(title, box.start) >= ARTICLE)

    def drop_furniture(self) -> None:
        """Go by names, which mislead: the more that a box holds, the less its name counts."""
        weights = self.weigh(self.kept)
        code, sentences = self.count(self.code), self.count(self.sentences)
        minor = [box for box in self.boxes if 2 * weights.of(box) < weights.of(self.boxes[0])]
        furniture, doubtful = set(self.named(FURNITURE_NAME)), set(self.named(DOUBTFUL_NAME))
        # Slides are each a small part of the page, and together most of it.
        namesakes = defaultdict(list)
        for box in filter(furniture.__contains__, minor):
            for word in set(FURNITURE_NAME.findall(self.names[box])):
                namesakes[word].append(box)
        for boxes in namesakes.values():
            if 2 * sum(map(weights.of, outermost(boxes))) > weights.of(self.boxes[0]):
                furniture.difference_update(boxes)
        doubtful.update(b for b in minor if b.name == "aside" and b.start not in self.content)
        self.doubtful = held_by(box for box in minor if box in furniture or box in doubtful)
        self.kept -= held_by(
            box
            for box in minor
            if (box in furniture and weights.of(box) < SECTION and not code.of(box))
            or (box in doubtful and weights.of(box) < PARAGRAPH and not sentences.of(box))
        )

    def core(self) -> Box:
        """Go down from the page's landmark for as long as one box holds the text."""
        weights = self.weigh(self.kept - self.doubtful)
        core = self.boxes[0]
        landmark = max(self.landmarks, key=weights.of, default=core)
        if weights.of(landmark) > MIN_LANDMARK_SHARE * weights.of(core):
            core = landmark
        # A page with several is a thread.
        bodies = [box for box in self.boxes if "articleBody" in box.attribute("itemprop")]
        if len(bodies) == 1 and weights.of(bodies[0]) > MIN_LANDMARK_SHARE * weights.of(core):
            core = bodies[0]
        while core.children:
            heaviest = max(core.children, key=weights.of)
            if not self.holds_the_text(heaviest, core, weights):
                break
            core = heaviest
        return core

    def holds_the_text(self, box: Box, parent: Box, weights: Tally) -> bool:
        """Whether a box has most of its parent's prose, and the rest is not more of the same."""
        is_text = not box.children or (box.name in TEXT_BLOCKS and box not in self.layouts)
        is_subsection = (
            parent.start < box.start
            and {parent.start, box.start} <= self.headings
            and box.start not in self.titles
        )
        if is_text or is_subsection or weights.of(box) <= MIN_CORE_SHARE * weights.of(parent):
            return False
        # What holds a title beside its body is the whole work, with its summary and exercises.
        titles = [other for other in parent.children if other is not box and self.is_title(other)]
        has_more = weights.of(parent) > sum(map(weights.of, [box, *titles]))
        if titles and has_more and parent.start in self.content and box.name != "article":
            return False
        unlike = [
            other
            for other in parent.children
            if other is not box
            and other.name not in TEXT_BLOCKS
            and not _are_alike(other, box)
            and weights.of(other) <= SECTION
            and not (other.start > box.start and other.start in self.headings)
        ]
        kindred = weights.of(parent) - weights.of(box) - sum(map(weights.of, unlike))
        return kindred < min(MIN_KINDRED_SHARE * weights.of(parent), PARAGRAPH)

    def is_title(self, box: Box) -> bool:
        """Whether a box is the page's title, alone or in a header."""
        is_whole = box.end == box.start + 1 or box.name == "header"
        return is_whole and box.start in self.titles and box.start in self.kept

    def narrow(self) -> None:
        """Keep the core, its twins, its title, the prose between the two, and footnotes."""
        core = self.core()
        wanted = held_by([core]) | self.notes
        if classes := core.attribute("class"):
            namesakes = (box for box in self.boxes if box.name == core.name)
            twins = (box for box in namesakes if box.attribute("class") == classes)
            wanted |= held_by(twins) - self.doubtful
        above = {index for index in self.kept & self.headings if index <= core.start}
        if above and not (self.count(self.titles).of(core) or _is_landmark(core)):
            title = max(above & self.titles or above)
            captions = self.within("figure") | held_by(self.named(CAPTION_NAME))
            prose = self.sentences | self.within("blockquote", "li", "p")
            lead = prose.intersection(range(title, core.start))
            wanted |= {title} | (lead - self.headings - self.doubtful - captions)
            # A title outside the content may be the site's, above the text's own heading.
            if title not in self.content:
                wanted |= {max(above)} & self.content
        self.kept &= wanted

    def drop_links(self) -> None:
        """Drop what is only a link, unless it is data, heads some text, or is the page's point."""
        links = self.kept & self.links
        if self.letters(links) > MIN_INDEX_SHARE * self.letters(self.kept):
            return
        items = self.within("li")
        worded = {index for index in items if _own_letters(self.paragraphs[index]) > 1}
        links -= self.data | self.titles | worded
        headings = (links & self.headings) - items
        self.kept -= links - headings
        for index in sorted(headings, reverse=True):
            if index + 1 not in self.kept:
                self.kept.remove(index)

    def letters(self, indexes: set[int]) -> int:
        return sum(self.paragraphs[index].letters for index in indexes)


def _own_letters(paragraph: Paragraph) -> int:
    return paragraph.letters - paragraph.linked_letters


def _is_link(paragraph: Paragraph) -> bool:
    # Brackets would be a third of "[edit]".
    brackets = 2 if paragraph.text[0] == "[" and paragraph.text[-1] == "]" else 0
    return paragraph.linked_letters > MAX_LINK_SHARE * (paragraph.letters - brackets)


def _is_sentence(paragraph: Paragraph) -> bool:
    return _own_letters(paragraph) >= (
        LABEL if paragraph.text.endswith(SENTENCE_ENDS) else SENTENCE
    )


def _is_landmark(box: Box) -> bool:
    return box.name == "main" or box.attribute("role") == "main"


def _around(box: Box) -> Iterator[Box]:
    while box.parent:
        yield (box := box.parent)


def _opening(box: Box) -> int:
    """The first paragraph of the innermost box that starts before this one."""
    return next((outer.start for outer in _around(box) if outer.start < box.start), box.start)


def _are_alike(one: Box, other: Box) -> bool:
    first, second = one.first_class, other.first_class
    return one.name == other.name and first == second and (bool(first) or one.name != "div")


def _names(box: Box, is_headed: bool) -> str:
    # The id of a section with a heading is an anchor too, perhaps in another language.
    is_section = box.name == "section" or box.first_class == "section"
    if box.name in CONTAINERS and not (is_section and is_headed):
        return f"{box.attribute('class')} {box.attribute('id')}".strip()
    return "" if box.name in CELLS else box.attribute("class")


def _words(names: str) -> str:
    """``shareBar post_tags`` as ``share bar post tags``."""
    return re.sub("[^a-z]+", " ", re.sub("(?<=[a-z])(?=[A-Z])", " ", names).lower())

"""HTML to the paragraphs of its main text.

``extension/page/paragraphs.js`` applies the same rules to a live page. The pages in
``tests/pages`` hold the two together.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PageElement, PreformattedString

from tagtrace.content.text import collapse_spaces, decode

BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav "
    "ol p pre section summary table tbody td tfoot th thead tr ul".split()
)
NOT_TEXT = frozenset(
    "annotation audio button canvas datalist dialog iframe input noscript object rp rt "
    "script select style svg template textarea title video".split()
)
FURNITURE_ROLES = frozenset("banner complementary contentinfo dialog navigation search".split())
MAX_LINK_SHARE = 0.7
HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())

# A fetched page is whatever its site sent: XHTML, or one line that resembles a file name.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)


@dataclass(frozen=True)
class Capture:
    """A page's main text."""

    paragraphs: list[str]
    title: str = ""
    language: str = ""
    #: Another address of the page, if its source knows of one.
    alias: str | None = None


@dataclass(frozen=True)
class _Place:
    """What a node inherits from the elements around it."""

    in_article: bool = False
    in_main: bool = False
    furniture: bool = False
    link: bool = False
    heading: bool = False
    preformatted: bool = False

    def inside(self, element: Tag) -> "_Place":
        name, role = element.name, element.get("role")
        in_content = self.in_main or self.in_article
        return _Place(
            in_article=self.in_article or name == "article",
            in_main=self.in_main or name == "main" or role == "main",
            furniture=self.furniture
            or name in ("nav", "footer")
            or role in FURNITURE_ROLES
            or (name in ("header", "aside") and not in_content),
            link=self.link or (name == "a" and element.has_attr("href")),
            heading=self.heading or name in HEADINGS,
            preformatted=self.preformatted or name == "pre",
        )


@dataclass
class _Run:
    """The text between two block boundaries."""

    place: _Place
    pieces: list[str] = field(default_factory=list)
    letters: int = 0
    linked_letters: int = 0

    def text(self) -> str:
        joined = "".join(self.pieces)
        if self.place.preformatted:
            return "\n".join(line.rstrip() for line in joined.splitlines()).strip("\n")
        return collapse_spaces(joined)


def capture_html(html: bytes, content_type: str | None = None) -> Capture:
    """Read a page's title, language and main text. ``content_type`` is its server's header."""
    soup = BeautifulSoup(decode(html, content_type), "lxml")
    runs = _main_text([run for run in _runs(soup) if run.letters])
    title = collapse_spaces(soup.head.title.text) if soup.head and soup.head.title else ""
    return Capture(
        paragraphs=[run.text() for run in runs],
        title=title or next((run.text() for run in runs if run.place.heading), ""),
        language=str(soup.html.get("lang", "")) if soup.html else "",
    )


def _is_text(element: Tag) -> bool:
    return not (
        element.name in NOT_TEXT
        or element.has_attr("hidden")
        or element.get("aria-hidden") == "true"
        or str(element.get("contenteditable", "false")).lower() != "false"
    )


def _runs(soup: BeautifulSoup) -> Iterator[_Run]:
    run = _Run(_Place())
    after_line_break = False
    # An explicit stack, because pages nest deeper than Python recurses. None ends a block.
    stack: list[tuple[PageElement | None, _Place]] = [(soup, _Place())]
    while stack:
        node, place = stack.pop()
        boundary = node is None
        if isinstance(node, Tag) and node.name == "br":
            # Old pages separate their paragraphs with two line breaks.
            boundary = after_line_break and not place.preformatted
            after_line_break = True
            run.pieces.append("\n")
        elif isinstance(node, Tag) and _is_text(node):
            boundary = node.name in BLOCKS and not place.preformatted
            if boundary:
                stack.append((None, place))
            inner = place.inside(node)
            stack.extend((child, inner) for child in reversed(node.contents))
        elif isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
            run.pieces.append(node)
            if letters := len("".join(node.split())):
                if not run.letters:
                    run.place = place
                run.letters += letters
                run.linked_letters += letters if place.link else 0
                after_line_break = False
        if boundary:
            yield run
            run = _Run(place)
    yield run


def _main_text(runs: list[_Run]) -> list[_Run]:
    """Drop the furniture and lists of links, then narrow to the page's own landmark, if any."""
    prose = [
        run
        for run in runs
        if not run.place.furniture
        and (run.place.heading or run.linked_letters <= MAX_LINK_SHARE * run.letters)
    ]
    if in_main := [run for run in prose if run.place.in_main]:
        return in_main
    in_articles = [run for run in prose if run.place.in_article]
    if 2 * sum(run.letters for run in in_articles) > sum(run.letters for run in prose):
        return in_articles
    return prose

"""HTML to paragraphs.

``extension/page/paragraphs.js`` applies the same rules to a live page. The pages in
``tests/pages`` hold the two together.
"""

import errno
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.element import NavigableString, PageElement, PreformattedString

from tagtrace.content.formulas import formula_text
from tagtrace.content.main_text import main_text
from tagtrace.content.outline import Paragraph
from tagtrace.content.text import collapse_spaces, decode

#: For each stray end tag, libxml2 searches all the open elements. Browsers flatten pages at 512.
MAX_DEPTH = 4096
BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav "
    "ol p pre section summary table tbody td tfoot th thead tr ul".split()
)
NOT_TEXT = frozenset(
    "audio button canvas datalist dialog iframe input meter noembed noframes noscript object "
    "option output progress rp rt script select style svg template textarea title video".split()
)
EDITABLE_ROLES = frozenset("textbox searchbox combobox".split())
#: Code editors and line numbers.
LEFT_OUT_CLASSES = frozenset("ace_editor monaco-editor linenos lineno lnt".split())
#: A code editor too, but exported notebooks borrow its class for its colours.
NOTEBOOK_CLASSES = frozenset(["CodeMirror"])
PYGMENTS_CLASSES = frozenset(["highlight"])
#: React sends the late parts of a page hidden, each with a script that shows it.
STREAMED_ID = re.compile("S:[0-9a-f]+")
#: Pygments' prompts are text, whether or not a style sheet keeps them out of selections.
PROMPT_CLASSES = frozenset(["gp"])
FORMULA_CLASSES = frozenset(
    "mwe-math-element MathJax_CHTML MathJax_SVG MathJax_Display MathJax_SVG_Display".split()
)
#: On another element, these may only say that it holds formulas.
FORMULA_SPAN_CLASSES = frozenset(["katex", "MathJax"])
#: The text of a link to a heading's own address, which most sites show only under the pointer.
PERMALINK_SIGNS = frozenset("¶§#🔗\uf0c1")
HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
#: White space to Python alone. The byte order mark is so to JavaScript alone.
CONTROL_SPACES = re.compile("[\x1c-\x1f\x85]")
BYTE_ORDER_MARK = "\ufeff"
HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
KINDS = {"blockquote": "quote", "li": "item", "pre": "code"} | dict.fromkeys(HEADINGS, "heading")

# A fetched page is whatever its site sent: XHTML, or one line that resembles a file name.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)


class TooDeepError(OSError):
    """An ``OSError``, like ``gzip.BadGzipFile``, so that it counts as a file that is unreadable."""

    def __init__(self) -> None:
        super().__init__(errno.EINVAL, f"Its elements nest more than {MAX_DEPTH:,} deep")


@dataclass(frozen=True)
class Capture:
    """A page's main text."""

    paragraphs: list[str]
    title: str = ""
    language: str = ""
    #: Another address of the page, if its source knows of one.
    alias: str | None = None
    #: For each paragraph, text, heading, item, code or quote. Empty if its source does not say.
    kinds: list[str] = field(default_factory=list)


@dataclass
class _Run:
    """The text between two block boundaries."""

    kind: str = "text"
    #: Those that hold more than white space. An element is a whole formula.
    nodes: list[PageElement] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    letters: int = 0
    linked_letters: int = 0
    #: Line breaks since the last letter.
    breaks: int = 0
    at_line_start: bool = True
    break_is_due: bool = False

    def append(self, text: str) -> None:
        # Some highlighters put a line break after the element of each line, and some do not.
        if self.break_is_due and not text.startswith("\n"):
            text = "\n" + text
        self.break_is_due = False
        if text:
            self.pieces.append(text)
            self.at_line_start = text.endswith("\n")

    def add(self, node: PageElement, text: str, kind: str, in_link: bool) -> None:
        self.append(text)
        if letters := len("".join(text.replace(BYTE_ORDER_MARK, "").split())):
            if not self.nodes:
                self.kind = kind
            self.nodes.append(node)
            self.letters += letters
            self.linked_letters += letters if in_link else 0
            self.breaks = 0

    def start_line(self) -> int:
        """Returns what ``end_line`` needs."""
        self.break_is_due |= not self.at_line_start
        self.append("")
        return len(self.pieces)

    def end_line(self, start: int) -> None:
        self.break_is_due |= not self.at_line_start or start == len(self.pieces)

    def paragraph(self) -> Paragraph:
        joined = "".join(self.pieces)
        if self.kind == "code":
            lines = re.split(r"\r\n?|\n", CONTROL_SPACES.sub(" ", joined))
            text = "\n".join(map(_trim_end, lines)).strip("\n")
        else:
            text = collapse_spaces(joined.replace(BYTE_ORDER_MARK, " "))
        return Paragraph(text, self.kind, self.nodes, self.letters, self.linked_letters)


def _trim_end(line: str) -> str:
    return line[: len(line.replace(BYTE_ORDER_MARK, " ").rstrip())]


class _Soup(BeautifulSoup):
    def pushTag(self, tag: Tag) -> None:  # noqa: N802
        if len(self.tagStack) > MAX_DEPTH:
            raise TooDeepError
        super().pushTag(tag)

    def _linkage_fixer(self, el: Tag) -> None:
        """Skip a climb to the root for each string. lxml only appends, so no link needs mending."""


def capture_html(html: bytes, content_type: str | None = None) -> Capture:
    """Read a page's title, language and main text. ``content_type`` is its server's header."""
    # A browser takes this end tag for a line break, and lxml ignores it.
    markup = re.sub(r"</[bB][rR]\s*>", "<br>", decode(html, content_type))
    # Splitting every element's classes into a list is a good part of the cost of parsing.
    soup = _Soup(markup, "lxml", multi_valued_attributes=None)
    paragraphs = main_text(list(_paragraphs(soup)))
    title = collapse_spaces(soup.head.title.text) if soup.head and soup.head.title else ""
    return Capture(
        paragraphs=[one.text for one in paragraphs],
        title=title or next((one.text for one in paragraphs if one.kind == "heading"), ""),
        language=_language(soup),
        kinds=[one.kind for one in paragraphs],
    )


def _language(soup: BeautifulSoup) -> str:
    """The first language that the page declares."""
    root = soup.html.attrs if soup.html else {}
    declared = chain([root.get("lang", ""), root.get("xml:lang", "")], _meta_languages(soup))
    return next(filter(None, (str(tags).split(",")[0].strip() for tags in declared)), "")


def _meta_languages(soup: BeautifulSoup) -> Iterator[str]:
    # A stray element ends the head early, so these may be anywhere.
    for meta in soup.find_all("meta"):
        if str(meta.get("http-equiv")).lower() == "content-language":
            yield str(meta.get("content", ""))


def _page_holders(soup: BeautifulSoup) -> set[int]:
    """The ids of the body, ``<main>``, and the elements around those or around a title."""
    holders: set[int] = set()
    for anchor in soup.descendants:
        if isinstance(anchor, Tag) and anchor.name in ("body", "main", "h1"):
            element = anchor.parent if anchor.name == "h1" else anchor
            while element and id(element) not in holders:
                holders.add(id(element))
                element = element.parent
    return holders


def _is_text(page_holders: set[int], element: Tag) -> bool:
    if element.name in NOT_TEXT and not _is_heading_button(element):
        return False
    attributes = element.attrs
    return not attributes or not (
        ("hidden" in attributes and not STREAMED_ID.fullmatch(str(attributes.get("id"))))
        or str(attributes.get("contenteditable", "false")).lower() != "false"
        or attributes.get("role") in EDITABLE_ROLES
        or _has_class(element, LEFT_OUT_CLASSES)
        or (_has_class(element, NOTEBOOK_CLASSES) and not _is_exported_cell(element))
        # Some sites hide the whole page until a script has run, or while a dialog is open.
        or (_is_veiled(element) and id(element) not in page_holders)
    )


def _is_veiled(element: Tag) -> bool:
    return element.get("aria-hidden") == "true" or (
        "style" in element.attrs and bool(HIDING_STYLE.search(str(element["style"])))
    )


def _is_heading_button(element: Tag) -> bool:
    """Whether a button is the whole of a heading, as in an accordion."""
    if element.name != "button" or not element.parent or element.parent.name not in HEADINGS:
        return False
    return not any(
        isinstance(other, Tag) or other.text.strip()
        for other in chain(element.previous_siblings, element.next_siblings)
    )


def _is_exported_cell(element: Tag) -> bool:
    """Whether it holds only Pygments' markup. A live editor holds a field and a scroller."""
    children = _children(element)
    return (
        len(children) == 1
        and _has_class(children[0], PYGMENTS_CLASSES)
        and [child.name for child in _children(children[0])] == ["pre"]
    )


def _children(element: Tag) -> list[Tag]:
    return [child for child in element.contents if isinstance(child, Tag)]


def _has_class(element: Tag, classes: frozenset[str]) -> bool:
    return "class" in element.attrs and not classes.isdisjoint(str(element["class"]).split())


def _is_formula(element: Tag) -> bool:
    return (
        element.name in ("math", "mjx-container")
        or _has_class(element, FORMULA_CLASSES)
        or (element.name == "span" and _has_class(element, FORMULA_SPAN_CLASSES))
    )


def _is_gutter(element: Tag) -> bool:
    """Whether part of a code block is kept out of selections, as a line number is."""
    style = str(element.get("style", "")).replace(" ", "")
    return "user-select:none" in style and not _has_class(element, PROMPT_CLASSES)


def _is_permalink(element: Tag) -> bool:
    return (
        element.name == "a"
        and str(element.get("href")).startswith("#")
        and element.get_text().strip() in PERMALINK_SIGNS
    )


def _paragraphs(soup: BeautifulSoup) -> Iterator[Paragraph]:
    is_text = partial(_is_text, _page_holders(soup))
    run = _Run()
    # An explicit stack, because pages nest deeper than Python recurses. None ends a block, and a
    # number ends the line of code that started there. Each has its kind, and whether it is a link.
    stack: list[tuple[PageElement | int | None, str, bool]] = [
        (None, "text", False),
        (soup, "text", False),
    ]
    while stack:
        node, kind, in_link = stack.pop()
        boundary = node is None
        in_code = kind == "code"
        if isinstance(node, int):
            run.end_line(node)
        elif isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
            run.add(node, node, kind, in_link)
        elif (
            not isinstance(node, Tag)
            or not is_text(node)
            # Reading the text of each link within a link would take quadratic time.
            or (_is_gutter(node) if in_code else not in_link and _is_permalink(node))
        ):
            pass
        elif node.name == "br":
            run.append("\n")
            run.breaks += 1
            # Old pages separate their paragraphs with two line breaks.
            boundary = run.breaks > 1 and not in_code
        elif _is_formula(node):
            run.add(node, formula_text(node, is_text), kind, in_link)
        else:
            boundary = node.name in BLOCKS and not in_code
            if boundary:
                stack.append((None, kind, in_link))
            elif node.name in BLOCKS and node.name not in ("td", "th"):
                stack.append((run.start_line(), kind, in_link))
            kind = kind if in_code else KINDS.get(node.name, kind)
            in_link = in_link or (node.name == "a" and "href" in node.attrs)
            stack.extend([(child, kind, in_link) for child in reversed(node.contents)])
        if boundary and run.pieces:
            if run.nodes:
                yield run.paragraph()
            run = _Run()

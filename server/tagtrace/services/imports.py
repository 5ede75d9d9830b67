"""Local files as pages. A file's path never becomes part of a page."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from tagtrace.content.fetch import MAX_BYTES
from tagtrace.content.paragraphs import capture_html
from tagtrace.content.text import decode
from tagtrace.content.urls import unpublished_address, url_key
from tagtrace.formats.url_list import read_url_list
from tagtrace.services import pages
from tagtrace.services.errors import InvalidError
from tagtrace.services.inputs import PageInput, parse

_HTML = (".html", ".htm", ".xhtml")
#: What a browser leaves unescaped when it follows a link to the file.
_SAFE_IN_PATHS = "/!$&'()*+,;=:@"


def files_under(path: Path) -> list[tuple[Path, Path]]:
    """A file, or a folder's HTML files with ``2`` before ``10``, each with its relative path."""
    if not path.is_dir():
        return [(path, Path(path.name))]
    found = [
        (file, file.relative_to(path))
        for file in path.rglob("*")
        if file.suffix.lower() in _HTML and file.is_file()
    ]
    shown = [pair for pair in found if not any(part[0] == "." for part in pair[1].parts)]
    return sorted(shown, key=lambda pair: re.sub(r"\d+", _padded, pair[1].as_posix().lower()))


def _padded(number: re.Match[str]) -> str:
    return number[0].zfill(12)


class PageReader:
    """Reads the files of one import. A bad file or line costs only itself."""

    def __init__(self, base_url: str) -> None:
        self._base_url = base_url.rstrip("/")
        self._sources: dict[str, Path] = {}
        self.skipped: list[str] = []
        #: Whether any page had to do without a web address.
        self.unpublished = False

    @property
    def pages(self) -> int:
        """How many different pages have been read."""
        return len(self._sources)

    def read(self, file: Path, relative: Path) -> list[PageInput]:
        found = []
        with self._skipping(str(file)):
            if file.suffix.lower() not in (*_HTML, ".txt"):
                raise InvalidError("file", "Only HTML files and .txt lists of addresses are read")
            if file.stat().st_size > MAX_BYTES:
                raise InvalidError("file", f"It is larger than {MAX_BYTES // 2**20} MiB")
            is_list = file.suffix.lower() == ".txt"
            found = list(self._listed(file)) if is_list else [self._page(file, relative)]
        for page in found:
            self._sources.setdefault(url_key(page.url), file)
        return found

    def _listed(self, file: Path) -> Iterator[PageInput]:
        for line, url in read_url_list(decode(file.read_bytes())):
            with self._skipping(f"{file}, line {line}"):
                yield parse(PageInput, url=url)

    def _page(self, file: Path, relative: Path) -> PageInput:
        html = file.read_bytes()
        if b"netscape-bookmark-file" in html[:200].lower():
            raise InvalidError("file", "It is a bookmark export, not a page")
        capture = capture_html(html)
        if not self._base_url:
            self.unpublished = True
            return pages.from_capture(unpublished_address(capture.paragraphs), capture)
        url = f"{self._base_url}/{quote(os.fsencode(relative.as_posix()), safe=_SAFE_IN_PATHS)}"
        first = self._sources.get(url_key(url), file)
        if first.suffix.lower() in _HTML and not first.samefile(file):
            raise InvalidError("file", f"It would have the same address as {first}")
        if file.name in ("index.html", "index.htm"):
            capture = replace(capture, alias=url.removesuffix(file.name))
        return pages.from_capture(url, capture)

    @contextmanager
    def _skipping(self, place: str) -> Iterator[None]:
        try:
            yield
        except InvalidError as error:
            self.skipped.append(f"{place}: {error.problem}")
        except OSError as error:
            self.skipped.append(f"{place}: {error.strerror}")

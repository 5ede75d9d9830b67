"""Measure how well a page's main text is found, beside trafilatura if that is installed.

    .venv/bin/python -m scripts.benchmark_main_text NEWS DOCS... [--pages N] [--seed N]

NEWS is a checkout of scrapinghub/article-extraction-benchmark. Each of DOCS is a folder with the
HTML of one manual or course. ``docs/main-text.md`` gives the method.
"""

import argparse
import gzip
import importlib
import importlib.util
import json
import random
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, harmonic_mean

from bs4 import BeautifulSoup, Tag

from tagtrace.content.paragraphs import capture_html
from tagtrace.content.text import decode

Extractor = Callable[[bytes], str]
#: A page's HTML and its true main text.
Sample = tuple[bytes, str]

SHINGLE_WORDS = 4
MIN_TRUE_WORDS = 50
#: Where each generator puts a page's content. The first that a page has counts.
CONTAINERS = [
    "div.body[role=main]",  # Sphinx
    "#yui-main",  # Sphinx with Django's theme
    "#page-content",  # Apache
    "body > #header, body > #content",  # AsciiDoc
    "body > article",  # The courses
    "body",  # DocBook, Publican, SQLite and Postfix, less what follows
]
#: What the generators themselves mark as navigation or as a table of contents.
NOT_CONTENT = """script, style, svg, button, select, textarea, .headerlink, .permalink,
    .toctree-wrapper, .contents, .indextable, .genindex-jumpbox, .modindex-jumpbox, #quickview,
    .toplang, .navheader, .navfooter, .toc, div.index, #banner, .docnav, .fancy_toc,
    #page-header, #path, .bottomlang, #footer, body > .nosearch:has(.mainmenu)"""
WORD_BREAKS = "blockquote br caption dd div dt h1 h2 h3 h4 h5 h6 li p pre td th".split()


@dataclass(frozen=True)
class Score:
    #: None where nothing was extracted.
    precision: float | None
    recall: float
    seconds: float


def shingles(text: str) -> Counter[tuple[str, ...]]:
    """Every run of four words. A shorter text is one run."""
    words = re.findall(r"\w+", text)
    runs = zip(*(words[start:] for start in range(min(SHINGLE_WORDS, len(words)))), strict=False)
    return Counter(runs)


def score(extract: Extractor, sample: Sample) -> Score:
    html, truth = sample
    start = time.process_time()
    text = extract(html)
    seconds = time.process_time() - start
    found, wanted = shingles(text), shingles(truth)
    shared = (found & wanted).total()
    return Score(shared / found.total() if found else None, shared / wanted.total(), seconds)


def news_samples(folder: Path) -> list[Sample]:
    truths = json.loads((folder / "ground-truth.json").read_text(encoding="utf-8"))
    return [
        (gzip.decompress((folder / f"html/{key}.html.gz").read_bytes()), truth["articleBody"])
        for key, truth in sorted(truths.items())
    ]


def is_all_links(element: Tag) -> bool:
    words = element.find_all(string=re.compile(r"\w"))
    return all(word.find_parent("a", href=True) for word in words)


def true_text(html: bytes) -> str:
    """The generator's container, less its navigation and lists with no word outside a link."""
    soup = BeautifulSoup(decode(html), "lxml")
    for element in [*soup.select(NOT_CONTENT), *filter(is_all_links, soup.select("ul, ol"))]:
        element.extract()
    for element in soup.find_all(WORD_BREAKS):
        element.insert(0, " ")
        element.append(" ")
    containers: list[Tag] = next(filter(None, map(soup.select, CONTAINERS)), [])
    return " ".join(container.get_text() for container in containers)


def documentation_samples(folder: Path, pages: int, seed: int) -> Iterator[Sample]:
    """Pages drawn at random, leaving out indexes and others with hardly any text of their own."""
    files = sorted(file for file in folder.rglob("*.html") if not file.is_symlink())
    random.Random(seed).shuffle(files)
    for file in files:
        html = file.read_bytes()
        if len(re.findall(r"\w+", truth := true_text(html))) >= MIN_TRUE_WORDS:
            yield html, truth
            if not (pages := pages - 1):
                return


def extractors() -> dict[str, Extractor]:
    found: dict[str, Extractor] = {
        "tagtrace": lambda html: "\n".join(capture_html(html).paragraphs)
    }
    if importlib.util.find_spec("trafilatura"):
        extract = importlib.import_module("trafilatura").extract
        found["trafilatura"] = lambda html: extract(html, include_comments=False) or ""
    return found


def report(title: str, extractor: str, scores: list[Score]) -> None:
    precision = fmean([one.precision for one in scores if one.precision is not None] or [0])
    recalls = [one.recall for one in scores]
    print(
        f"{title:<24}{extractor:<12}{len(scores):>6}{precision:>10.3f}{fmean(recalls):>8.3f}"
        f"{harmonic_mean([precision, fmean(recalls)]):>7.3f}{min(recalls):>7.2f}"
        f"{sum(recall < 0.5 for recall in recalls):>11}"
        f"{1000 * fmean(one.seconds for one in scores):>8.1f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("news", type=Path)
    parser.add_argument("docs", type=Path, nargs="*")
    parser.add_argument("--pages", type=int, default=100, help="from each of DOCS")
    parser.add_argument("--seed", type=int, default=1, help="the rule was tuned on seed 0")
    options = parser.parse_args()
    compared = extractors()

    print(f"{'':<36} pages precision  recall     F1  worst under half  CPU ms")
    news = news_samples(options.news)
    for name, extract in compared.items():
        scores = [score(extract, sample) for sample in news]
        report("news, tuning half", name, scores[::2])
        report("news, other half", name, scores[1::2])
        report("news", name, scores)

    totals: dict[str, list[Score]] = {name: [] for name in compared}
    for folder in options.docs:
        samples = list(documentation_samples(folder, options.pages, options.seed))
        if not samples:
            parser.error(f"{folder} has no HTML page with {MIN_TRUE_WORDS} words of text")
        for name, extract in compared.items():
            scores = [score(extract, sample) for sample in samples]
            report(folder.name, name, scores)
            totals[name] += scores
    for name, scores in totals.items():
        if scores:
            report("documentation", name, scores)


if __name__ == "__main__":
    main()

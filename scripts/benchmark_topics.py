"""Measure how well a notebook's topics match a course's chapters, and how steady they are.

    .venv/bin/python -m scripts.benchmark_topics FOLDER...

A FOLDER holds a course's HTML pages. The first number in a page's file name is its chapter.
Notebooks are filled and fitted through the API and the worker's tasks, in this process.
"""

import argparse
import re
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from tagtrace.content.paragraphs import Capture, capture_html
from tagtrace.services import topics
from tagtrace.settings import Settings
from tests.support.instance import Instance, address, by_topic

NOTEBOOKS, PAGES, CHAPTERS = 10, 22, 5


def chapter(name: str) -> int:
    return int(re.findall(r"\d+", name)[0])


class Step(NamedTuple):
    """What adding a page did."""

    paragraphs_kept: float
    labels_kept: float
    #: The largest move in mastery of the page's own topics, which now have more to read.
    own_move: float
    other_move: float


class Trial:
    """One notebook, whose owner reads every other page that is added at the start."""

    def __init__(self, instance: Instance, course: dict[str, Capture], count: int | None) -> None:
        self._instance, self._course = instance, course
        self._user = instance.user(uuid4().hex)
        self._id = self._user.notebook()
        self._user.post(f"/notebooks/{self._id}/topics", {"count": count})
        self._chapters: dict[int, int] = {}

    def start(self, names: list[str]) -> None:
        self._add(names)
        for name in names[::2]:
            self._user.visit(address(name), dict.fromkeys(self._course[name].paragraphs, 600))

    def add(self, name: str) -> Step:
        homes, mastery, labels = self._homes(), self._figures("mastery"), self._figures("label")
        self._add([name])
        moved, new_mastery = self._homes(), self._figures("mastery")
        moves = {key: abs(new_mastery[key] - mastery[key]) for key in mastery.keys() & new_mastery}
        pages = self._user.get(f"/notebooks/{self._id}/page-topics")["pages"]
        own = pages[str(max(self._chapters))]
        return Step(
            np.mean([moved[key] == home for key, home in homes.items()]),
            len(labels.items() & self._figures("label").items()) / len(labels),
            max((move for key, move in moves.items() if key in own), default=0),
            max((move for key, move in moves.items() if key not in own), default=0),
        )

    def nmi(self) -> float:
        homes = self._homes()
        chapters = [self._chapters[page] for page, _ in homes]
        return float(normalized_mutual_info_score(chapters, list(homes.values())))

    def labels(self) -> list[str]:
        return list(self._figures("label").values())

    def _add(self, names: list[str]) -> None:
        for name in names:
            page = {"url": address(name), **vars(self._course[name])}
            added = self._user.post(f"/notebooks/{self._id}/pages", page)
            self._chapters[added["id"]] = chapter(name)
        self._instance.work()

    def _figures(self, name: str) -> dict[str, float | str]:
        return by_topic(self._user, self._id, name)

    def _homes(self) -> dict[tuple[int, int], int]:
        """The id of each paragraph's top topic, by its page's id and its own."""
        with self._instance.app.app_context():
            model = topics.model_of(self._id)
            placed = model.placement
            keys = zip(placed.paragraph_pages, placed.paragraph_ids, strict=True)
            homes = [model.topics[k].id for k in placed.paragraph_mixes.argmax(axis=1)]
            return dict(zip(keys, homes, strict=True))


def draw(names: list[str], random: np.random.Generator) -> list[str]:
    """Pages from each of some chapters, in order, and then one more from them."""
    while True:
        chapters = random.choice(sorted(set(map(chapter, names))), CHAPTERS, replace=False)
        pool = random.permutation([name for name in names if chapter(name) in chapters]).tolist()
        if len(pool) > PAGES and len(set(map(chapter, pool[:PAGES]))) == CHAPTERS:
            return [*sorted(pool[:PAGES]), pool[PAGES]]


def report(name: str, nmi: float, steps: list[Step]) -> None:
    print(f"{name:<28}NMI {nmi:.3f}")
    for field, values in zip(Step._fields, np.transpose(steps), strict=True):
        print(f"    {field:<16}{values.mean():.3f}, from {values.min():.3f} to {values.max():.3f}")


def measure(instance: Instance, folder: Path) -> None:
    course = {file.name: capture_html(file.read_bytes()) for file in sorted(folder.glob("*.html"))}
    names = list(course)
    for count in (CHAPTERS, None):
        random, scores, steps = np.random.default_rng(0), [], []
        for _ in range(NOTEBOOKS):
            *first, last = draw(names, random)
            trial = Trial(instance, course, count)
            trial.start(first)
            scores.append(trial.nmi())
            steps.append(trial.add(last))
        report(f"{PAGES} pages, T = {count or 'automatic'}", np.mean(scores), steps)

    grown = Trial(instance, course, None)
    grown.start(names[:PAGES])
    steps = [grown.add(name) for name in names[PAGES:]]
    report("grown to the whole course", grown.nmi(), steps)
    whole = Trial(instance, course, None)
    whole.start(names)
    print(f"{'the whole course at once':<28}NMI {whole.nmi():.3f}")
    print("; ".join(whole.labels()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    for folder in parser.parse_args().folders:
        print(folder)
        with tempfile.TemporaryDirectory() as data, closing(Instance(Settings(Path(data)))) as app:
            measure(app, folder)


if __name__ == "__main__":
    main()

"""Fills an empty database with the sample course, through the same services as any user."""

import json
import secrets
from pathlib import Path
from typing import Any
from uuid import uuid4

from tagtrace.content.paragraphs import capture_html
from tagtrace.content.text import count_words
from tagtrace.db.engine import write_transaction
from tagtrace.db.models import Notebook, Question, Visibility, now
from tagtrace.services import accounts, annotations, answers, notebooks, pages, questions, reading
from tagtrace.services.access import Actor
from tagtrace.services.inputs import (
    AnnotationInput,
    AnswerInput,
    NotebookInput,
    PageInput,
    QuestionInput,
    VisitInput,
    parse,
)

COURSE = Path(__file__).parent / "course"
CURATOR = "sample-curator"
LEARNER = "sample-learner"
TITLE = "Kitchen science (sample content)"

#: How far the learner has read each of the first pages, and whether their answers on it are right.
_PROGRESS: list[tuple[float, list[bool]]] = [
    (1.0, [True, True, True]),
    (1.0, [True, True, True]),
    (1.0, [True, True]),
    (1.0, [True, False]),
    (0.8, [True, True]),
    (0.0, [False]),
    (0.6, [True]),
    (0.0, [False]),
]
_WORDS_A_SECOND = 4


def seed(public_url: str) -> Notebook:
    saved = {
        file.name: pages.from_capture(
            f"{public_url}/sample/{file.name}", capture_html(file.read_bytes())
        )
        for file in sorted((COURSE / "pages").glob("*.html"))
    }
    # Nobody learns the passwords: the printed links sign in.
    new = [accounts.prepare(name, secrets.token_hex()) for name in (CURATOR, LEARNER)]
    with write_transaction():
        curator, learner = map(accounts.create, new)
        notebook = notebooks.create(curator, NotebookInput(title=TITLE, visibility=Visibility.link))
        for page in saved.values():
            pages.add(curator, notebook.id, page)
        # The notebook lists the newest first, and should open at the start of the course.
        for entry in sorted(_entries("annotations.json"), key=lambda e: e["page"], reverse=True):
            _annotate(curator, notebook.id, saved[entry["page"]], entry)
        asked: dict[str, list[Question]] = {name: [] for name in saved}
        for entry in _entries("questions.json"):
            wanted = parse(QuestionInput, **entry)
            asked[entry["page"]].append(questions.add(curator, notebook.id, wanted))

        notebooks.follow(learner.holding(notebook.invitation or ""), notebook.id)
        for name, (share, outcomes) in zip(saved, _PROGRESS, strict=False):
            _read(learner, saved[name], share)
            for question, right in zip(asked[name], outcomes, strict=False):
                response = next(c for c in question.choices if (c == question.answer) == right)
                given = AnswerInput(question_id=question.id, response=response)
                answers.put(learner, str(uuid4()), given)
    return notebook


def _entries(name: str) -> list[dict[str, Any]]:
    return list(json.loads((COURSE / name).read_bytes()))


def _annotate(curator: Actor, notebook_id: int, page: PageInput, entry: dict[str, Any]) -> None:
    paragraph = next(text for text in page.paragraphs if entry["exact"] in text)
    prefix, exact, suffix = paragraph.partition(entry["exact"])
    wanted = parse(
        AnnotationInput,
        notebook_id=notebook_id,
        url=page.url,
        title=page.title,
        paragraph=paragraph,
        selector={"exact": exact, "prefix": prefix, "suffix": suffix},
        tags=entry["tags"],
        note=entry["note"],
    )
    annotations.put(curator, str(uuid4()), wanted)


def _read(learner: Actor, page: PageInput, share: float) -> None:
    read = page.paragraphs[: round(share * len(page.paragraphs))]
    if times := [{"text": text, "seconds": count_words(text) / _WORDS_A_SECOND} for text in read]:
        visit = parse(
            VisitInput,
            id=str(uuid4()),
            url=page.url,
            started_at=now(),
            scroll_depth=share,
            paragraphs=times,
        )
        reading.record(learner, [visit])

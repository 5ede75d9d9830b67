"""Reading, practice and mastery."""

from typing import Any

from flask import Response
from pydantic import Field

from tagtrace.api.common import Query, Reply, Slice, caller, routes
from tagtrace.jobs.queue import transaction
from tagtrace.services import answer_log, answers, mastery, reading, suggestions, topics
from tagtrace.services.errors import NotFoundError
from tagtrace.services.inputs import AnswerInput, ReadingInput, client_id
from tagtrace.services.mastery import TopicMastery
from tagtrace.services.suggestions import ReadNext

_VISITS_A_TRANSACTION = 20
_CSV_REPLY: dict[int | str, Any] = {
    200: {"description": "A response log.", "content": {"text/csv": {"schema": {"type": "string"}}}}
}


class ReadingReply(Reply):
    kept: int = Field(description="How many of the visits bear on a notebook of the caller's.")


class QuizReply(Reply):
    id: int
    prompt: str
    choices: list[str]


class AnswerReply(Reply):
    correct: bool
    answer: str
    source: answers.Source | None


class MasteryQuery(Query):
    version: str = Field("", description="That of an earlier reply. If it still holds: 204.")


class MasteryReply(Reply):
    status: topics.Status
    version: str
    words_read: int
    answers: int
    topics: list[TopicMastery]


class NextList(Slice[ReadNext]):
    pass


@routes.post("/reading")
@routes.input(ReadingInput, arg_name="body")
@routes.output(ReadingReply)
def record_reading(body: ReadingInput) -> ReadingReply:
    """Report visits. `seconds` is a visit's running total, so a report may be repeated."""
    kept = 0
    # A few at a time, so that a long report does not keep other writers waiting.
    for start in range(0, len(body.visits), _VISITS_A_TRANSACTION):
        with transaction():
            kept += reading.record(caller(), body.visits[start : start + _VISITS_A_TRANSACTION])
    return ReadingReply(kept=kept)


@routes.get("/notebooks/<int:notebook_id>/quiz")
@routes.output(QuizReply)
def next_question(notebook_id: int) -> QuizReply:
    question = suggestions.next_question(mastery.standing(caller(), notebook_id))
    if question is None:
        raise NotFoundError("question yet: this notebook has none")
    return QuizReply.model_validate(question)


@routes.put("/answers/<uuid>")
@routes.input(AnswerInput, arg_name="body")
@routes.output(AnswerReply)
def put_answer(uuid: str, body: AnswerInput) -> AnswerReply:
    """Answer a question. The first answer under an id stands."""
    answer_id = client_id(uuid)
    with transaction():
        answers.put(caller(), answer_id, body)
    return AnswerReply.model_validate(answers.feedback(caller(), answer_id))


@routes.get("/notebooks/<int:notebook_id>/answers.csv")
@routes.doc(responses=_CSV_REPLY)
def export_answers(notebook_id: int) -> Response:
    """The caller's own answers, oldest first: `learner`, `skill`, `item`, `correct`, `time`."""
    return Response(answer_log.export(caller(), notebook_id), mimetype="text/csv")


@routes.get("/notebooks/<int:notebook_id>/mastery")
@routes.input(MasteryQuery, "query", "query")
@routes.output(MasteryReply)
@routes.doc(responses={204: "Nothing has changed since `version`."})
def get_mastery(notebook_id: int, query: MasteryQuery) -> MasteryReply | Response:
    """The caller's reading proportions, coverage and mastery with its 80% interval."""
    if query.version and query.version == mastery.version(caller(), notebook_id):
        return Response(status=204)
    return MasteryReply.model_validate(mastery.standing(caller(), notebook_id))


@routes.get("/notebooks/<int:notebook_id>/next")
@routes.output(NextList)
def next_pages(notebook_id: int) -> dict[str, object]:
    """An unread page for each topic, weakest topic first."""
    standing = mastery.standing(caller(), notebook_id)
    return {"items": suggestions.next_pages(caller(), standing), "next": None}

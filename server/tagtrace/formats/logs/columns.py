"""Which of a log's columns hold what."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tagtrace.formats.logs.errors import LogError, shown

Source = Literal["ASSISTments", "DataShop"]
#: The columns that the user named, by role.
Named = Mapping[str, str | None]

_REQUIRED = ("learner", "skill", "correct")
#: For each role, the best name first.
_NAMES = {
    "learner": "learner, learner_id, anon_student_id, student_id, user_id, student, user, "
    "username, student_name, participant_id, participant, itest_id",
    "skill": "skill, skill_id, skill_name, kc, kc_id, kc_name, knowledge_component, concept, "
    "concept_id, topic, topic_id",
    "correct": "correct, is_correct, correct_first_attempt, answered_correctly, correctness, "
    "outcome, result, score, first_attempt",
    "item": "item, item_id, problem_id, question_id, exercise_id, problem_name, problem, "
    "question, exercise",
    "time": "order_id, timestamp, first_transaction_time, start_time, datetime, time, "
    "answered_at, submitted_at, created_at, date, step_start_time, problem_log_id, log_id, order",
}
_ASSISTMENTS = (
    {"userid", "orderid"},
    {"userid", "problemlogid"},
    {"userid", "logid", "sequenceid"},
    {"studentid", "problemid", "starttime"},
    {"itestid", "problemid", "starttime"},
)
_KC_MODEL = re.compile(r"KC\s*\((.+)\)(?:\.\d+)?", re.IGNORECASE)
#: DataShop adds these two models to every data set.
_AUTOMATIC_MODELS = {"singlekc", "uniquestep"}


@dataclass(frozen=True)
class Columns:
    """Positions in the header. Where there are several, their cells are joined."""

    source: Source | None
    learner: int
    skill: list[int]
    correct: int
    item: list[int]
    time: int | None
    #: The day, in case ``time`` holds only the time of day.
    date: int | None
    #: Counts the attempts at a step, in DataShop's transactions.
    attempt: int | None
    #: 0 for the scaffolding questions that ASSISTments asks after a wrong answer.
    original: int | None
    #: Rows of one learner and item that agree in these are one answer. Empty if each row is one.
    answer: list[int]

    @property
    def all(self) -> set[int]:
        single = (self.learner, self.correct, self.time, self.date, self.attempt, self.original)
        return {*self.skill, *self.item, *self.answer, *(k for k in single if k is not None)}


def is_header(cells: list[str], named: Named) -> bool:
    """Whether a row names the required columns. Fewer could be a title's words, or values."""
    header = _Header(cells)
    return all(
        header.candidates(role, named[role]) or (role == "skill" and header.models)
        for role in _REQUIRED
    )


def choose_columns(names: list[str], named: Named) -> Columns:
    header = _Header(names)
    (learner,), skill, (correct,), item, times = (
        header.choose(role, named[role]) for role in _NAMES
    )
    if len({learner, skill[0], correct}) < len(_REQUIRED):
        raise LogError("--learner, --skill and --correct must be three different columns.")
    time = times[0] if times else None
    date = header.find("date")[:1] if times and _key(names[times[0]]) == "time" else []
    attempt, original, answer = [], [], []
    if header.source == "ASSISTments":
        original = header.find("original")
        answer = header.find("order_id", "problem_log_id")[:1] if item else []
    elif header.source == "DataShop":
        attempt, step = header.find("attempt_at_step"), header.find("step_name")[:1]
        # A step's name, such as R1C1, recurs in many problems.
        item = item if named["item"] else item + step
        answer = header.find("transaction_id")[:1]
        if not answer and step and (first := header.find("first_transaction_time")):
            answer = step + first[:1] + header.find("problem_name", "problem_view")
    return Columns(
        header.source,
        learner,
        skill,
        correct,
        item,
        time,
        date=next(iter(date), None),
        attempt=next(iter(attempt), None),
        original=next(iter(original), None),
        answer=answer,
    )


class _Header:
    def __init__(self, names: list[str]) -> None:
        self._names, self._keys = names, [_key(name) for name in names]
        self.source: Source | None = None
        if "anonstudentid" in self._keys:
            self.source = "DataShop"
        elif any(marks.issubset(self._keys) for marks in _ASSISTMENTS):
            self.source = "ASSISTments"
        #: DataShop repeats a KC model's column for the steps that have several skills.
        self.models: dict[str, list[int]] = {}
        for k, name in enumerate(names):
            if model := _KC_MODEL.fullmatch(name):
                self.models.setdefault(model[1], []).append(k)

    def find(self, *names: str) -> list[int]:
        return [k for name in map(_key, names) for k, key in enumerate(self._keys) if key == name]

    def candidates(self, role: str, named: str | None) -> list[int]:
        if named:
            return [k for k, name in enumerate(self._names) if name == named] or self.find(named)
        found = self.find(*_NAMES[role].split(", "))
        if role == "skill" and self.source == "ASSISTments" and self.find("log_id"):
            # The 2015 export has no skills, but each of its problem sets practises one.
            return found + self.find("sequence_id")
        return found

    def choose(self, role: str, named: str | None) -> list[int]:
        found = self.candidates(role, named)
        if named == "none" and not found and role not in _REQUIRED:
            return []
        if role == "skill" and (model := self._model(named, found)):
            return model
        if not found and (named or role in _REQUIRED):
            problem = f"There is no column {named!r}" if named else f"No column holds the {role}"
            listed = ", ".join(shown(name) for name in self._names if name)
            raise LogError(f"{problem}. Name one with --{role}. The columns are {listed}.")
        if found and self._names.count(name := self._names[found[0]]) > 1:
            raise LogError(f"Several columns are called {name!r}. Rename all but the {role}'s.")
        return found[:1]

    def _model(self, named: str | None, found: list[int]) -> list[int]:
        models = self.models
        if found:
            return next((columns for columns in models.values() if found[0] in columns), [])
        wanted = _key(named or "Default")
        chosen = [name for name in models if _key(name) == wanted]
        if not chosen and not named:
            chosen = [name for name in models if _key(name) not in _AUTOMATIC_MODELS] or [*models]
        if len(chosen) > 1:
            listed = ", ".join(repr(self._names[columns[0]]) for columns in models.values())
            raise LogError(f"There are several KC models. Choose one with --skill: {listed}.")
        return models[chosen[0]] if chosen else []


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())

"""What the services accept, with its limits. The API, the forms and the commands share these."""

import re
import unicodedata
from datetime import UTC, datetime
from itertools import compress
from operator import not_
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from tagtrace.content.text import collapse_spaces
from tagtrace.content.urls import is_unpublished, is_web_address, without_credentials
from tagtrace.db.engine import MAX_ID
from tagtrace.db.models import Colour, ParagraphKind, Visibility
from tagtrace.services.errors import InvalidError

MAX_TITLE = 1000
MAX_TEXT = 100_000
MAX_PARAGRAPHS = 20_000
MAX_CHOICES = 10
MAX_TOPICS = 50
MIN_PASSWORD = 8


def _problem(message: str) -> PydanticCustomError:
    return PydanticCustomError("invalid", message)


def _storable(text: str) -> str:
    if "\0" in text:
        raise _problem("Text cannot hold the NUL character")
    return text


def _filled(text: str) -> str:
    if not text.strip():
        raise _problem("This cannot be empty")
    return text


def _address(url: str) -> str:
    if not (is_web_address(url) or is_unpublished(url)):
        raise _problem("This should be a web address that starts with http:// or https://")
    return without_credentials(url)


def _account_name(name: str) -> str:
    name = unicodedata.normalize("NFKC", name)
    if not re.fullmatch(r"[\w.@+'’ -]+", "".join(c for c in name if _is_not_mark(c))):
        raise _problem("A name can hold letters, digits, spaces and . _ - + @ '")
    return name


def _is_not_mark(character: str) -> bool:
    return not unicodedata.category(character).startswith("M")


def _in_utc(time: datetime) -> datetime:
    if not 1970 <= time.year < 9999:
        raise _problem("The year is out of range")
    return time.astimezone(UTC)


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise _problem("Input should be a number")
    return value


Storable = AfterValidator(_storable)
Filled = AfterValidator(_filled)
OneLine = AfterValidator(collapse_spaces)
Numeric = BeforeValidator(_not_boolean)

Number = Annotated[int, Field(ge=0, le=MAX_ID), Numeric]
Url = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=8000), AfterValidator(_address)
]
Title = Annotated[str, Field(max_length=MAX_TITLE), Storable, OneLine]
Text = Annotated[str, Field(max_length=MAX_TEXT), Storable]
Context = Annotated[str, Field(max_length=2000), Storable]
TagName = Annotated[str, Field(max_length=100), Storable, OneLine]
Choice = Annotated[str, Field(max_length=2000), Storable, AfterValidator(str.strip), Filled]


class Input(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _null_means_absent(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {name: value for name, value in data.items() if value is not None}
        return data


class AccountInput(Input):
    name: Annotated[str, Field(max_length=60), OneLine, Filled, AfterValidator(_account_name)]
    password: Annotated[str, Field(min_length=MIN_PASSWORD, max_length=1000)]


class NotebookInput(Input):
    title: Annotated[str, Field(max_length=200), Storable, OneLine, Filled]
    visibility: Visibility = Visibility.private
    generate_questions: bool = True


class CaptureInput(Input):
    paragraphs: list[Text] = Field(default=[], max_length=MAX_PARAGRAPHS)
    kinds: list[ParagraphKind] = Field(
        default=[], max_length=MAX_PARAGRAPHS, description="One for each paragraph, or none."
    )
    language: Annotated[str, Field(max_length=35), Storable] = ""

    @field_validator("kinds")
    @classmethod
    def _one_each(cls, kinds: list[ParagraphKind], info: ValidationInfo) -> list[ParagraphKind]:
        if kinds and len(kinds) != len(info.data.get("paragraphs", kinds)):
            raise _problem("There should be one kind for each paragraph")
        return kinds

    @model_validator(mode="after")
    def _without_blanks(self) -> Self:
        filled = [bool(paragraph.strip()) for paragraph in self.paragraphs]
        self.paragraphs = list(compress(self.paragraphs, filled))
        self.kinds = list(compress(self.kinds, filled))
        return self


class PageInput(CaptureInput):
    url: Url
    title: Title = ""
    alias: Url | None = Field(default=None, description="A second address of the same page.")


# Fields that 0.1 lacked are left out of a dump while unset, so that stored digests still match.


class SelectorInput(Input):
    exact: Annotated[Text, Filled]
    prefix: Context = ""
    suffix: Context = ""
    lookalike: Annotated[float, Field(ge=0, le=1), Numeric] = Field(
        0, exclude_if=not_, description="How well other text on the page fitted the selector."
    )
    repeat: tuple[Number, Number] | None = Field(
        None, exclude_if=not_, description="Which of the page's exact copies it is, of how many."
    )


class AnnotationInput(Input):
    notebook_id: Number
    url: Url
    title: Title = ""
    paragraph: Text | None = None
    selector: SelectorInput | None = None
    tags: list[TagName] = Field(default=[], max_length=100)
    note: Text = ""
    colour: Colour | None = Field(
        None, exclude_if=not_, description="Left as it is, or yellow, if absent."
    )
    private: bool = False
    base_revision: Number | None = Field(None, description="The revision that this edit is of.")
    capture: CaptureInput | None = Field(
        None, description="The page's main text. Kept if the page has none, unless private."
    )

    @field_validator("tags")
    @classmethod
    def _each_once(cls, tags: list[str]) -> list[str]:
        distinct: dict[str, str] = {}
        for tag in filter(None, tags):
            distinct.setdefault(name_key(tag), tag)
        return list(distinct.values())


class ParagraphTime(Input):
    text: Text
    seconds: Annotated[float, Field(ge=0, le=10**7, allow_inf_nan=False), Numeric]


class VisitInput(Input):
    id: Annotated[str, Field(max_length=100), Storable, Filled]
    url: Url
    title: Title = ""
    started_at: Annotated[AwareDatetime, AfterValidator(_in_utc)]
    scroll_depth: Annotated[float, Field(ge=0, le=1), Numeric] = 0
    paragraphs: list[ParagraphTime] = Field(max_length=MAX_PARAGRAPHS)


class ReadingInput(Input):
    visits: list[VisitInput] = Field(max_length=1000)


class QuestionInput(Input):
    prompt: Annotated[str, Field(max_length=10_000), Storable, AfterValidator(str.strip), Filled]
    choices: list[Choice] = Field(min_length=2, max_length=MAX_CHOICES)
    answer: Choice

    @field_validator("choices")
    @classmethod
    def _all_different(cls, choices: list[str]) -> list[str]:
        if len(set(choices)) < len(choices):
            raise _problem("Two of the choices are the same")
        return choices

    @field_validator("answer")
    @classmethod
    def _among_choices(cls, answer: str, info: ValidationInfo) -> str:
        if answer not in info.data.get("choices", [answer]):
            raise _problem("The answer should be the text of one of the choices")
        return answer


class TopicInput(Input):
    name: Annotated[str, Field(max_length=100), Storable, OneLine] | None = Field(
        None, description="Left as it is if absent. An empty name restores the automatic label."
    )
    hidden: bool | None = Field(None, description="Left as it is if absent.")


class TopicCountInput(Input):
    count: Annotated[int, Field(ge=1, le=MAX_TOPICS), Numeric] | None = Field(
        None, description="Chosen automatically if absent."
    )


class AnswerInput(Input):
    question_id: Number
    response: Choice


def name_key(name: str) -> str:
    """The form in which two tags, or two account names, are compared."""
    return unicodedata.normalize("NFKC", collapse_spaces(name)).casefold()


def parse[Input: BaseModel](model: type[Input], **values: object) -> Input:
    """Check values from a form, a file or a command as the API would."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidError(str(first["loc"][0]), first["msg"]) from error


def client_id(text: str) -> str:
    """The id that a client chose for an annotation or an answer, in one spelling."""
    try:
        return str(UUID(text))
    except ValueError as error:
        raise InvalidError("id", "It should be a UUID") from error

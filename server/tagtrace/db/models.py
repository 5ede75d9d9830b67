"""The tables. Facts are stored here; ``FittedModel`` and a topic's words alone are derived."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, ClassVar

from sqlalchemy import (
    JSON,
    DateTime,
    Dialect,
    Enum,
    ForeignKey,
    Index,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(TypeDecorator[datetime]):
    """SQLite forgets a time's zone, so every time is stored in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Visibility(StrEnum):
    private = "private"
    link = "link"
    public = "public"


class PageState(StrEnum):
    unfetched = "unfetched"
    pending = "pending"
    failed = "failed"
    captured = "captured"


class ParagraphKind(StrEnum):
    text = "text"
    heading = "heading"
    item = "item"
    code = "code"
    quote = "quote"


class Colour(StrEnum):
    yellow = "yellow"
    green = "green"
    blue = "blue"
    pink = "pink"


class TokenKind(StrEnum):
    api = "api"
    session = "session"
    connection_code = "connection_code"


class Base(DeclarativeBase):
    # Alembic can alter only the constraints that have names.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        datetime: UtcDateTime,
        list[str]: JSON,
        StrEnum: Enum(StrEnum, native_enum=False, length=20),
    }


Id = Annotated[int, mapped_column(primary_key=True)]
Created = Annotated[datetime, mapped_column(default=now)]
Counter = Annotated[int, mapped_column(default=0)]
UserId = Annotated[int, mapped_column(ForeignKey("users.id", ondelete="CASCADE"))]
NotebookId = Annotated[int, mapped_column(ForeignKey("notebooks.id", ondelete="CASCADE"))]

# Clients and fitted models hold on to ids, so that of a deleted row must never return.
_FRESH_IDS = {"sqlite_autoincrement": True}


class Instance(Base):
    """The one row about the server itself, written by the first migration."""

    __tablename__ = "instance"

    id: Mapped[Id]
    #: Signs cookies and the link that claims the first account.
    secret_key: Mapped[str]


class User(Base):
    __tablename__ = "users"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    #: Tells this account from one of the same name and address on a reinstalled server.
    public_id: Mapped[str]
    password_hash: Mapped[str]
    #: The clock by which reading and answers are put in order.
    answers_given: Mapped[Counter]
    #: Rises whenever reading or an answer is recorded, so an open page can ask what is new.
    record_version: Mapped[Counter]
    created_at: Mapped[Created]


class Token(Base):
    __tablename__ = "tokens"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    user_id: Mapped[UserId] = mapped_column(index=True)
    kind: Mapped[TokenKind]
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    created_at: Mapped[Created]
    expires_at: Mapped[datetime | None]


class Notebook(Base):
    __tablename__ = "notebooks"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    owner_id: Mapped[UserId] = mapped_column(index=True)
    title: Mapped[str]
    visibility: Mapped[Visibility]
    #: The secret part of the invitation link, while the notebook is shared.
    invitation: Mapped[str | None] = mapped_column(unique=True)
    generate_questions: Mapped[bool]
    #: The number of the latest ``Change``.
    change: Mapped[Counter]
    #: Rises when anything that the model reads changes. It is due while its own is lower.
    version: Mapped[Counter]
    #: The ``version`` at which the text last changed.
    text_version: Mapped[Counter]
    #: While the model is older than this ``version``, the next fit does not continue from it.
    afresh_version: Mapped[Counter] = mapped_column(server_default="0")
    #: How many topics the owner wants. None leaves it to Tagtrace.
    topic_count: Mapped[int | None]
    #: Rises when the owner renames or hides a topic, which needs no new model.
    topic_edits: Mapped[Counter] = mapped_column(server_default="0")
    created_at: Mapped[Created]

    owner: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class Follow(Base):
    __tablename__ = "follows"

    user_id: Mapped[UserId] = mapped_column(primary_key=True)
    notebook_id: Mapped[NotebookId] = mapped_column(primary_key=True, index=True)
    created_at: Mapped[Created]


class Page(Base):
    __tablename__ = "pages"
    __table_args__ = (UniqueConstraint("url_key", "notebook_id"), _FRESH_IDS)

    id: Mapped[Id]
    notebook_id: Mapped[NotebookId] = mapped_column(index=True)
    url: Mapped[str]
    url_key: Mapped[str]
    #: A second address at which readers meet it, such as the one that its own redirects to.
    alias: Mapped[str | None]
    alias_key: Mapped[str | None] = mapped_column(index=True)
    title: Mapped[str] = mapped_column(default="")
    language: Mapped[str] = mapped_column(default="")
    #: Until a page is captured, its paragraphs are those that its annotations quote.
    state: Mapped[PageState] = mapped_column(default=PageState.unfetched, index=True)
    error: Mapped[str] = mapped_column(default="")
    #: The owner added the page itself, rather than only annotating it.
    added: Mapped[bool] = mapped_column(default=False)
    #: Only private annotations put it here, so followers and topics must not know of it.
    private: Mapped[bool] = mapped_column(default=True)
    created_at: Mapped[Created]


class Paragraph(Base):
    __tablename__ = "paragraphs"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), index=True)
    #: None once it has left its page. The row stays, so reading counts again if it returns.
    position: Mapped[int | None]
    text: Mapped[str]
    #: How the reader view sets it.
    kind: Mapped[ParagraphKind] = mapped_column(server_default=ParagraphKind.text)
    fingerprint: Mapped[str] = mapped_column(index=True)
    words: Mapped[int]


class Annotation(Base):
    __tablename__ = "annotations"
    __table_args__ = (UniqueConstraint("user_id", "uuid"), _FRESH_IDS)

    id: Mapped[Id]
    user_id: Mapped[UserId]
    uuid: Mapped[str]
    notebook_id: Mapped[NotebookId] = mapped_column(index=True)
    #: None in a tombstone, which keeps no text either.
    page_id: Mapped[int | None] = mapped_column(ForeignKey("pages.id"), index=True)
    url: Mapped[str]
    title: Mapped[str]
    paragraph: Mapped[str | None]
    selector: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    note: Mapped[str]
    colour: Mapped[Colour] = mapped_column(server_default=Colour.yellow)
    private: Mapped[bool]
    revision: Mapped[int]
    deleted: Mapped[bool]
    #: Hashes of the content at its first and latest revisions, the current one last. That of a
    #: deletion is empty.
    digests: Mapped[list[str]]
    created_at: Mapped[Created]
    updated_at: Mapped[datetime]

    author: Mapped[User] = relationship(lazy="joined", innerjoin=True)
    tags: Mapped[list[Tag]] = relationship(
        lazy="selectin", cascade="all, delete-orphan", order_by="Tag.position"
    )


class Tag(Base):
    __tablename__ = "tags"

    annotation_id: Mapped[int] = mapped_column(
        ForeignKey("annotations.id", ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    key: Mapped[str] = mapped_column(index=True)


class Change(Base):
    """When a page or annotation last entered, changed in or left a notebook."""

    __tablename__ = "changes"
    __table_args__ = (Index(None, "notebook_id", "number"),)

    notebook_id: Mapped[NotebookId] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int]
    #: Followers could once see it, so they must be told of it even now that they cannot.
    shared: Mapped[bool]


class Visit(Base):
    __tablename__ = "visits"
    __table_args__ = (UniqueConstraint("user_id", "uuid"),)

    id: Mapped[Id]
    user_id: Mapped[UserId]
    uuid: Mapped[str]
    url: Mapped[str]
    title: Mapped[str]
    started_at: Mapped[datetime]
    scroll_depth: Mapped[float]
    created_at: Mapped[Created]


class Reading(Base):
    """The seconds that a visit added to a paragraph between two of the learner's answers."""

    __tablename__ = "readings"
    __table_args__ = (Index(None, "user_id", "notebook_id"),)

    visit_id: Mapped[int] = mapped_column(
        ForeignKey("visits.id", ondelete="CASCADE"), primary_key=True
    )
    paragraph_id: Mapped[int] = mapped_column(
        ForeignKey("paragraphs.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    answers_before: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[UserId]
    notebook_id: Mapped[NotebookId]
    seconds: Mapped[float]


class Question(Base):
    __tablename__ = "questions"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    notebook_id: Mapped[NotebookId] = mapped_column(index=True)
    prompt: Mapped[str]
    choices: Mapped[list[str]]
    answer: Mapped[str]
    origin: Mapped[str] = mapped_column(default="authored")
    #: Out of the quiz and the estimates. The row stays, because answers are the learners' record.
    retired: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]


class Answer(Base):
    __tablename__ = "answers"
    __table_args__ = (UniqueConstraint("user_id", "uuid"),)

    id: Mapped[Id]
    user_id: Mapped[UserId]
    uuid: Mapped[str]
    question_id: Mapped[int] = mapped_column(
        ForeignKey("questions.id", ondelete="CASCADE"), index=True
    )
    answers_before: Mapped[int]
    response: Mapped[str]
    correct: Mapped[bool]
    created_at: Mapped[Created]


class Topic(Base):
    __tablename__ = "topics"
    __table_args__ = _FRESH_IDS

    id: Mapped[Id]
    notebook_id: Mapped[NotebookId] = mapped_column(index=True)
    #: Its column in the fitted model's arrays.
    position: Mapped[int]
    automatic_label: Mapped[str] = mapped_column("label")
    words: Mapped[list[str]]
    #: What the curator calls it, if anything.
    name: Mapped[str] = mapped_column(default="", server_default="")
    hidden: Mapped[bool] = mapped_column(default=False, server_default=false())
    #: Its words when the curator last named or hid it. Those choices were about that subject.
    chosen_words: Mapped[list[str]] = mapped_column(default=list, server_default="[]")
    #: A number that no other topic of the notebook has.
    colour: Mapped[int] = mapped_column(server_default="0")
    #: It is in no model now. The row stays for the curator's choices, in case the topic returns.
    ended: Mapped[bool] = mapped_column(default=False, server_default=false())

    @property
    def label(self) -> str:
        return self.name or self.automatic_label


class FittedModel(Base):
    """A notebook's topic model, as ``.npz`` archives of plain arrays."""

    __tablename__ = "fitted_models"

    notebook_id: Mapped[NotebookId] = mapped_column(primary_key=True)
    version: Mapped[int]
    #: Where each paragraph and question lies among the topics: all that a request needs.
    placement: Mapped[bytes] = mapped_column(deferred=True)
    #: The topics' word distributions, which only the worker reads.
    topic_words: Mapped[bytes] = mapped_column(deferred=True)
    #: The notebook's words when its topics were last found afresh, or 0 if that is not known.
    fresh_words: Mapped[Counter] = mapped_column(server_default="0")
    #: The fields of a ``PerplexityCurve``, if the notebook is large enough for one.
    curve: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))

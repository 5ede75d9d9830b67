"""Notebooks, their pages and their questions."""

from pydantic import Field

from tagtrace.api.annotations import AnnotationReply
from tagtrace.api.common import Query, Reply, Slice, SliceQuery, caller, routes
from tagtrace.db.models import Notebook, Page, PageState, Visibility
from tagtrace.jobs.queue import transaction
from tagtrace.services import changes, notebooks, pages, paragraphs, questions, topics
from tagtrace.services.inputs import NotebookInput, Number, PageInput, QuestionInput


class NotebookReply(Reply):
    id: int
    title: str
    owner: str
    own: bool
    visibility: Visibility
    change: int = Field(description="Rises when a page or an annotation changes.")
    invitation: str | None = Field(description="The end of the link `/join/…`, for the owner.")

    @classmethod
    def of(cls, notebook: Notebook) -> NotebookReply:
        own = notebook.owner_id == caller().id
        return cls(
            id=notebook.id,
            title=notebook.title,
            owner=notebook.owner.name,
            own=own,
            visibility=notebook.visibility,
            change=notebook.change,
            invitation=notebook.invitation if own else None,
        )


class NotebookList(Slice[NotebookReply]):
    pass


class FollowQuery(Query):
    invitation: str = Field("", max_length=100, description="Needed unless it is public.")


class PageReply(Reply):
    id: int
    url: str
    title: str
    state: PageState
    error: str = Field(description="Why the fetch failed.")


class PageList(Slice[PageReply]):
    pass


class PageWithText(Reply):
    id: int
    url: str
    alias: str | None
    title: str
    captured: bool
    paragraphs: list[str] = Field(description="The text on which reading counts.")

    @classmethod
    def of(cls, page: Page, texts: list[str]) -> PageWithText:
        return cls(
            id=page.id,
            url=page.url,
            alias=page.alias,
            title=page.title,
            captured=page.state is PageState.captured and not page.private,
            paragraphs=[] if page.private else texts,
        )


class ChangesQuery(Query):
    since: Number = 0


class ChangesReply(Reply):
    pages: list[PageWithText]
    annotations: list[AnnotationReply]
    removed_pages: list[int]
    removed_annotations: list[str]
    change: int = Field(description="Send it back as `since`.")
    more: bool


class QuestionReply(Reply):
    id: int
    prompt: str
    choices: list[str]
    answer: str
    origin: str
    topics: dict[str, float] = Field({}, description="Topic id to weight. The weights sum to 1.")


class QuestionList(Slice[QuestionReply]):
    pass


@routes.get("/notebooks")
@routes.input(SliceQuery, "query", "query")
@routes.output(NotebookList)
def list_notebooks(query: SliceQuery) -> dict[str, object]:
    """The notebooks that the caller owns or follows."""
    found = notebooks.list_notebooks(caller(), query.cursor, query.limit)
    return {"items": [NotebookReply.of(notebook) for notebook in found.items], "next": found.next}


@routes.post("/notebooks")
@routes.input(NotebookInput, arg_name="body")
@routes.output(NotebookReply, 201)
def create_notebook(body: NotebookInput) -> NotebookReply:
    with transaction():
        return NotebookReply.of(notebooks.create(caller(), body))


@routes.put("/notebooks/<int:notebook_id>/follow")
@routes.input(FollowQuery, "query", "query")
@routes.output({}, 204)
def follow(notebook_id: int, query: FollowQuery) -> str:
    with transaction():
        notebooks.follow(caller().holding(query.invitation), notebook_id)
    return ""


@routes.delete("/notebooks/<int:notebook_id>/follow")
@routes.output({}, 204)
def unfollow(notebook_id: int) -> str:
    with transaction():
        notebooks.unfollow(caller(), notebook_id)
    return ""


@routes.post("/notebooks/<int:notebook_id>/pages")
@routes.input(PageInput, arg_name="body")
@routes.output(PageReply, 201)
def add_page(notebook_id: int, body: PageInput) -> PageReply:
    """Add a page, or recapture the one at that address. With no paragraphs it is fetched."""
    with transaction():
        return PageReply.model_validate(pages.add(caller(), notebook_id, body))


@routes.get("/notebooks/<int:notebook_id>/pages")
@routes.input(SliceQuery, "query", "query")
@routes.output(PageList)
def list_pages(notebook_id: int, query: SliceQuery) -> PageList:
    found = pages.list_pages(caller(), notebook_id, query.cursor, query.limit)
    return PageList.model_validate(found)


@routes.get("/notebooks/<int:notebook_id>/pages/<int:page_id>")
@routes.output(PageWithText)
def get_page(notebook_id: int, page_id: int) -> PageWithText:
    page = pages.get(caller(), notebook_id, page_id)
    return PageWithText.of(page, paragraphs.texts_of([page])[page.id])


@routes.get("/notebooks/<int:notebook_id>/changes")
@routes.input(ChangesQuery, "query", "query")
@routes.output(ChangesReply)
def list_changes(notebook_id: int, query: ChangesQuery) -> ChangesReply:
    """The pages and annotations that changed, for a client that keeps a local copy."""
    found = changes.since(caller(), notebook_id, query.since)
    texts = paragraphs.texts_of(found.pages)
    return ChangesReply(
        pages=[PageWithText.of(page, texts[page.id]) for page in found.pages],
        annotations=[AnnotationReply.of(annotation) for annotation in found.annotations],
        removed_pages=found.removed_pages,
        removed_annotations=found.removed_annotations,
        change=found.change,
        more=found.more,
    )


@routes.post("/notebooks/<int:notebook_id>/questions")
@routes.input(QuestionInput, arg_name="body")
@routes.output(QuestionReply, 201)
def add_question(notebook_id: int, body: QuestionInput) -> QuestionReply:
    with transaction():
        return QuestionReply.model_validate(questions.add(caller(), notebook_id, body))


@routes.get("/notebooks/<int:notebook_id>/questions")
@routes.input(SliceQuery, "query", "query")
@routes.output(QuestionList)
def list_questions(notebook_id: int, query: SliceQuery) -> dict[str, object]:
    """The questions with their keys, for the owner only."""
    found = questions.list_questions(caller(), notebook_id, query.cursor, query.limit)
    items = [QuestionReply.model_validate(question) for question in found.items]
    if model := topics.model_of(notebook_id):
        weights, _ = model.place_questions([item.id for item in items])
        shown = model.shown
        for item, row in zip(items, model.shares_of_shown(weights).tolist(), strict=True):
            item.topics = {str(topic.id): row[k] for k, topic in shown}
    return {"items": items, "next": found.next}

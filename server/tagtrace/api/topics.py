"""A notebook's topics."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from tagtrace.api.common import Reply, caller, routes
from tagtrace.jobs.queue import transaction
from tagtrace.services import access, topics
from tagtrace.services.inputs import TopicCountInput, TopicInput


class TopicReply(Reply):
    id: Annotated[str, BeforeValidator(str)]
    label: str = Field(description="The curator's name for it, or else an automatic one.")
    words: list[str]
    colour: int = Field(description="A number from 0 that no other topic of the notebook has.")


class TopicsReply(Reply):
    status: topics.Status
    topics: list[TopicReply]
    hidden: list[TopicReply] = Field(description="Empty unless the caller is the owner.")
    count: int | None = Field(description="The number of topics that the owner asked for.")


class PageTopicsReply(Reply):
    pages: dict[str, dict[str, float]] = Field(
        description="Page id to topic id to the share of the page's words, from a tenth up."
    )


@routes.get("/notebooks/<int:notebook_id>/topics")
@routes.output(TopicsReply)
def list_topics(notebook_id: int) -> dict[str, object]:
    notebook = access.visible_notebook(caller(), notebook_id)
    found = topics.list_topics(notebook.id)
    return {
        "status": topics.status(notebook),
        "topics": topics.in_order(found, hidden=False),
        "hidden": topics.in_order(found, hidden=True) if notebook.owner_id == caller().id else [],
        "count": notebook.topic_count,
    }


@routes.post("/notebooks/<int:notebook_id>/topics")
@routes.input(TopicCountInput, arg_name="body")
@routes.output({}, 204)
def find_topics_afresh(notebook_id: int, body: TopicCountInput) -> str:
    """Set the number of topics, and fit them without starting from the last ones."""
    with transaction():
        topics.find_afresh(caller(), notebook_id, body)
    return ""


@routes.patch("/notebooks/<int:notebook_id>/topics/<int:topic_id>")
@routes.input(TopicInput, arg_name="body")
@routes.output(TopicReply)
def edit_topic(notebook_id: int, topic_id: int, body: TopicInput) -> TopicReply:
    """Rename or hide a topic."""
    with transaction():
        return TopicReply.model_validate(topics.edit(caller(), notebook_id, topic_id, body))


@routes.get("/notebooks/<int:notebook_id>/page-topics")
@routes.output(PageTopicsReply)
def list_page_topics(notebook_id: int) -> PageTopicsReply:
    """Every page's main topics at once, so that asking does not say which page is open."""
    return PageTopicsReply(pages=topics.of_pages(caller(), notebook_id))

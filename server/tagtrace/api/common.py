"""What every route needs: the caller, and slices of lists."""

from typing import Annotated, Generic, TypeVar, cast

from apiflask import APIBlueprint, HTTPTokenAuth
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from tagtrace.db.models import TokenKind
from tagtrace.services import tokens
from tagtrace.services.access import Actor
from tagtrace.services.inputs import Number

auth = HTTPTokenAuth(description="Make one with `tagtrace user token NAME`, or on the site.")


def _holder(secret: str) -> Actor | None:
    return tokens.holder(secret, TokenKind.api)


auth.verify_token(_holder)


def caller() -> Actor:
    return cast(Actor, auth.current_user)


def authenticated_blueprint(name: str) -> APIBlueprint:
    """A blueprint on which no route can forget to ask for a token."""
    blueprint = APIBlueprint(f"api_{name}", __name__, tag=name.title())

    @blueprint.before_request
    @blueprint.auth_required(auth)
    def require_token() -> None:
        """The decorator has done the work."""

    return blueprint


class Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True)


Item = TypeVar("Item")


class Slice(Reply, Generic[Item]):
    items: list[Item]
    next: Annotated[str | None, BeforeValidator(lambda cursor: cursor and str(cursor))] = Field(
        description="Send it back as `cursor` for more. Null after the last slice."
    )


class SliceQuery(BaseModel):
    cursor: Number | None = None
    limit: int = Field(200, ge=1, le=1000)

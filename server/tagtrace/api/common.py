"""What every route needs: the caller, and slices of lists."""

from typing import Annotated, cast

from apiflask import APIBlueprint, HTTPTokenAuth
from flask import request
from flask_login import current_user
from flask_wtf.csrf import ValidationError, validate_csrf
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from tagtrace.db.models import TokenKind
from tagtrace.services import access, tokens
from tagtrace.services.access import Actor
from tagtrace.services.inputs import Number

routes = APIBlueprint("api", __name__, tag="Tagtrace")
auth = HTTPTokenAuth(description="Make one with `tagtrace user token NAME`, or on the site.")


def _holder(secret: str) -> Actor | None:
    return tokens.holder(secret, TokenKind.api) or _signed_in(secret)


def _signed_in(csrf_token: str) -> Actor | None:
    """The site's own pages send their cookie, with its session's CSRF token as the bearer."""
    try:
        validate_csrf(csrf_token)
    except ValidationError:
        return None
    return current_user.actor if current_user.is_authenticated else None


auth.verify_token(_holder)


def caller() -> Actor:
    return cast(Actor, auth.current_user)


@routes.before_request
@routes.auth_required(auth)
def _guard() -> None:
    """Every route needs a token. Only an owner adds to a notebook, whatever the others send."""
    if request.method == "POST" and request.view_args:
        access.own_notebook(caller(), request.view_args["notebook_id"])


class Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Slice[Item](Reply):
    items: list[Item]
    next: Annotated[str | None, BeforeValidator(lambda cursor: cursor and str(cursor))] = Field(
        description="Send it back as `cursor` for more. Null after the last slice."
    )


class Query(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _empty_means_absent(cls, parameters: dict[str, str]) -> dict[str, str]:
        return {name: value for name, value in parameters.items() if value}


class SliceQuery(Query):
    cursor: Number | None = None
    limit: int = Field(200, ge=1, le=1000)

"""How the extension gets its token, and gives it up."""

from apiflask import APIBlueprint
from flask import request
from pydantic import BaseModel, Field

from tagtrace.api.common import Reply, auth
from tagtrace.jobs.queue import transaction
from tagtrace.services import accounts, tokens

routes = APIBlueprint("api_connections", __name__, tag="Connections")


class CodeInput(BaseModel):
    code: str = Field(max_length=200)


class Account(Reply):
    id: str
    name: str


class Connection(Reply):
    token: str
    account: Account


@routes.post("/connections")
@routes.input(CodeInput, arg_name="body")
@routes.output(Connection, 201)
def connect(body: CodeInput) -> Connection:
    """Swap a single-use code from the site's extension page for a token."""
    with transaction():
        actor, token = tokens.redeem_connection_code(body.code)
        account = Account(id=accounts.user_of(actor).public_id, name=actor.name)
    return Connection(token=token, account=account)


@routes.delete("/connections/current")
@routes.auth_required(auth)
@routes.output({}, 204)
def disconnect() -> str:
    """Revoke the token that makes this request."""
    with transaction():
        tokens.discard(str(request.authorization and request.authorization.token))
    return ""

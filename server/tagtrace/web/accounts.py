"""The first account, signing in and out, and an account's tokens."""

import re

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_limiter.util import get_remote_address

from tagtrace.db.models import TokenKind
from tagtrace.jobs.queue import transaction
from tagtrace.services import accounts, tokens
from tagtrace.services.errors import InvalidError
from tagtrace.services.inputs import name_key
from tagtrace.web.common import (
    actor,
    limiter,
    page_blueprint,
    require_sign_in,
    sign_in,
    sign_out,
    typed,
)

routes = page_blueprint("accounts")


@routes.before_request
def _guard_account_pages() -> ResponseReturnValue | None:
    return require_sign_in() if request.path.startswith("/account") else None


@routes.route("/setup/<code>", methods=["GET", "POST"])
def setup(code: str) -> ResponseReturnValue:
    accounts.check_setup_code(code)
    if request.method != "POST":
        return render_template("setup.html")
    try:
        account = accounts.prepare(typed("name"), typed("password"))
    except InvalidError as error:
        return render_template("setup.html", error=error), 422
    with transaction():
        # Again, since somebody else with the link may have been quicker.
        accounts.check_setup_code(code)
        sign_in(accounts.create(account))
    return redirect(url_for("extension.instructions"), 303)


@routes.get("/sign-in")
def sign_in_form() -> str:
    return render_template("sign_in.html", unclaimed=accounts.setup_code() is not None)


def _name_at_address() -> str:
    """Counting by both keeps one person's slips from locking out a class behind one address."""
    return f"{get_remote_address()} {name_key(typed('name')[:100])}"


@routes.post("/sign-in")
@limiter.limit(
    "10 per 10 minutes",
    key_func=_name_at_address,
    deduct_when=lambda response: response.status_code == 401,
    error_message="There were too many wrong passwords. Try again in ten minutes.",
)
def check_sign_in() -> ResponseReturnValue:
    account = accounts.check_password(typed("name"), typed("password"))
    if account is None:
        error = InvalidError("password", "The name or the password is wrong")
        return render_template("sign_in.html", error=error), 401
    with transaction():
        sign_in(account)
    wanted = request.args.get("next", "")
    on_this_site = re.fullmatch(r"(/[\w-]+)+", wanted, re.ASCII)
    return redirect(wanted if on_this_site else url_for("notebooks.home"), 303)


@routes.post("/sign-out")
def leave() -> ResponseReturnValue:
    with transaction():
        sign_out()
    return redirect(url_for("accounts.sign_in_form"), 303)


@routes.route("/account", methods=["GET", "POST"])
def account() -> str:
    secret = None
    if request.method == "POST":
        with transaction():
            secret = tokens.issue(actor(), TokenKind.api, "API token")
    return render_template("account.html", tokens=tokens.list_tokens(actor()), secret=secret)


@routes.post("/account/tokens/<int:token_id>/revoke")
def revoke(token_id: int) -> ResponseReturnValue:
    with transaction():
        tokens.revoke(actor(), token_id)
    return redirect(url_for("accounts.account"), 303)

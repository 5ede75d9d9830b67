"""The HTML pages."""

from collections.abc import Iterable

from flask import Blueprint, Flask, render_template

from tagtrace.content.urls import is_web_address
from tagtrace.services.tokens import SESSION_LIFETIME
from tagtrace.web import (
    accounts,
    extension,
    mastery,
    notebooks,
    pages,
    questions,
    reader,
    sharing,
    topics,
)
from tagtrace.web.common import csrf, limiter, login_manager, public_id, signed_in_actor


def install(app: Flask, without_cookies: Iterable[Blueprint]) -> None:
    """Add the pages. Every form is checked for CSRF, except on the blueprints given."""
    app.config.update(
        PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
        SESSION_REFRESH_EACH_REQUEST=False,
        # A page can stay open for a day before its form is sent.
        WTF_CSRF_TIME_LIMIT=None,
        RATELIMIT_STORAGE_URI="memory://",
    )
    login_manager.init_app(app, add_context_processor=False)
    limiter.init_app(app)
    csrf.init_app(app)
    for blueprint in without_cookies:
        csrf.exempt(blueprint)
    modules = (accounts, extension, mastery, notebooks, pages, questions, reader, sharing, topics)
    for module in modules:
        app.register_blueprint(module.routes)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        settings=app.config["SETTINGS"], viewer=signed_in_actor, viewer_id=public_id
    )
    app.jinja_env.tests["web_address"] = is_web_address


def error_page(status: int, message: str) -> str:
    return render_template("error.html", status=status, message=message)

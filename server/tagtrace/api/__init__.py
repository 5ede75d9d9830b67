"""The JSON API under ``/api/v1``. ``docs/api.md`` is its manual."""

from apiflask import APIBlueprint, HTTPError

# Importing these modules adds their routes to the common blueprint.
from tagtrace.api import annotations, common, connections, learning, notebooks, topics  # noqa: F401

PREFIX = "/api/v1"

blueprints: list[APIBlueprint] = [common.routes, connections.routes]


def error_body(error: HTTPError) -> dict[str, object]:
    """``{message, detail}``. The message of a validation error names the first bad field."""
    message = error.message
    if error.status_code == 422 and isinstance(error.detail, dict):
        for place, problems in error.detail.items():
            field, messages = next(iter(problems.items()))
            message = f"{place if field == '_schema' else field}: {messages[0]}"
    return {"message": message, "detail": error.detail}

"""Pages and notebooks for the browser tests."""

import uuid

MOON = "The moon pulls the ocean into two bulges, and the earth turns beneath them twice a day."
SPRING = "Spring tides come when the sun and the moon line up, so that their pulls add together."
NEAP = "Neap tides come a week later, when the two pull at right angles and partly cancel."
TIDES = [MOON, SPRING, NEAP]
#: Too short to carry their marks to another address that shows them.
SHORT_TIDES = ["The Moon raises two bulges.", "They pull at right angles."]


def article(*paragraphs, extra=""):
    body = "".join(f"<p>{text}</p>" for text in paragraphs)
    style = "max-width: 560px; margin: 40px; font: 18px/1.6 serif"
    return f"<!doctype html><title>Tides</title><body style='{style}'>{body}{extra}"


def annotations_on(client, url):
    return client.get("/annotations", params={"url": url}).json()["items"]


def saved_text(client, notebook_id, url):
    """The paragraphs that a notebook holds of a page."""
    pages = client.get(f"/notebooks/{notebook_id}/changes").json()["pages"]
    return [text for page in pages if page["url"] == url for text in page["paragraphs"]]


def new_notebook(client, title, visibility="private"):
    return client.post("/notebooks", {"title": title, "visibility": visibility}).json()["id"]


def put_highlight(client, notebook_id, url, exact, **fields):
    body = {"notebook_id": notebook_id, "url": url, "selector": {"exact": exact}, **fields}
    client.put(f"/annotations/{uuid.uuid4()}", body).raise_for_status()


def edit_elsewhere(client, annotation, **fields):
    """Change an annotation as another device would."""
    body = {**annotation, **fields, "base_revision": annotation["revision"]}
    client.put(f"/annotations/{annotation['id']}", body).raise_for_status()

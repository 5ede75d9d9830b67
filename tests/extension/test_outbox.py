from contextlib import contextmanager

from playwright.sync_api import expect

from tests.extension.samples import annotations_on, edit_elsewhere, saved_text
from tests.support import eventually


@contextmanager
def stopped(server):
    server.stop()
    try:
        yield
    finally:
        server.start()


def test_changes_outlive_a_stopped_server_and_a_restart(browser, server, ada, notebook, tides):
    with stopped(server):
        browser.open(tides).add_note("two bulges", "Written at sea.")
        browser.restart()
        tab = browser.open(tides)
        tab.wait_for_paint("own", ["two bulges"])
        panel = tab.panel()
        expect(panel.get_by_text("The server cannot be reached.")).to_be_visible()
        expect(panel.locator("#waiting")).to_contain_text("Written at sea.")

    browser.open(server.url)
    expect(panel.get_by_text("Nothing is waiting to be sent.")).to_be_visible()
    assert [saved["note"] for saved in annotations_on(ada, tides)] == ["Written at sea."]
    assert len(saved_text(ada, notebook, tides)) == 3


def open_synced_note(browser, client, url):
    """Returns a card that is editing a note, and that note as the server has it."""
    tab = browser.open(url)
    tab.add_note("two bulges", "First thought.")
    [saved] = eventually(lambda: annotations_on(client, url))
    return tab.open_card("bulges"), saved


def test_two_edits_of_one_note_are_both_kept(browser, ada, tides):
    card, saved = open_synced_note(browser, ada, tides)
    card.get_by_label("Note").fill("From the laptop.")
    edit_elsewhere(ada, saved, note="From the phone.", tags=["phone"])
    card.get_by_role("button", name="Done").click()
    eventually(
        lambda: annotations_on(ada, tides)[0]["note"] == "From the phone.\n\nFrom the laptop."
    )
    assert annotations_on(ada, tides)[0]["tags"] == ["phone"]


def test_a_new_note_survives_a_deletion_elsewhere(browser, ada, tides):
    card, saved = open_synced_note(browser, ada, tides)
    card.get_by_label("Note").fill("Worth keeping.")
    ada.delete(f"/annotations/{saved['id']}").raise_for_status()
    card.get_by_role("button", name="Done").click()
    eventually(lambda: [a["note"] for a in annotations_on(ada, tides)] == ["Worth keeping."])


def test_a_rejected_change_stays_and_blocks_nothing(browser, ada, tides):
    tab = browser.open(f"{tides}?longer-than-the-server-allows={'x' * 8000}")
    tab.add_note("two bulges", "Do not lose me.")
    browser.open(tides).highlight("right angles")
    eventually(lambda: annotations_on(ada, tides))

    panel = tab.panel()
    notice = panel.locator("#problems")
    expect(notice).to_contain_text("Annotation refused by the server")
    expect(notice).to_contain_text("Do not lose me.")
    panel.get_by_role("button", name="Discard").click()
    expect(notice).to_be_hidden()
    tab.wait_for_paint("own", [])


def test_unsent_changes_wait_for_their_own_account(fresh_browser, server, grace, tides):
    owner = server.add_user("revoked")
    fresh_browser.connect(server.url, "revoked")
    account_page = fresh_browser.open(f"{server.url}/account").page
    token = account_page.get_by_role("listitem").filter(has_text="extension")
    token.get_by_role("button", name="Revoke").click()
    expect(token).to_have_count(0)
    tab = fresh_browser.open(tides)
    tab.add_note("two bulges", "Not for Grace.")
    panel = tab.panel()
    expect(panel.get_by_text("The server no longer accepts this browser.")).to_be_visible()

    fresh_browser.connect(server.url, "grace")
    tab.wait_for_paint("own", [])
    expect(panel.get_by_text("Nothing is waiting to be sent.")).to_be_visible()
    assert annotations_on(grace, tides) == []

    fresh_browser.connect(server.url, "revoked")
    tab.wait_for_paint("own", ["two bulges"])
    assert [saved["note"] for saved in annotations_on(owner, tides)] == ["Not for Grace."]

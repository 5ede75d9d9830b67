from playwright.sync_api import expect

from tests.extension.driver import Profile
from tests.extension.samples import annotations_on
from tests.support import eventually


def test_a_new_user_clicks_once_and_can_highlight_an_open_tab(playwright, server, tmp_path, tides):
    newcomer = server.add_user("newcomer")
    with Profile(playwright, tmp_path, installed=False) as browser:
        tab = browser.open(tides)
        browser.sign_in(server.url, "newcomer").goto(f"{server.url}/extension")
        with browser.context.expect_page() as opened:
            browser.install()
        confirmation = opened.value
        expect(confirmation.get_by_role("definition")).to_have_text([server.url, "newcomer"])
        confirmation.get_by_role("button", name="Connect").click()
        expect(confirmation.get_by_role("heading", name="Connected")).to_be_visible()

        tab.highlight("two bulges")
        eventually(lambda: annotations_on(newcomer, tides))
        assert [n["title"] for n in newcomer.get("/notebooks").json()["items"]] == ["My notebook"]

        panel = tab.panel()
        panel.get_by_role("button", name="New notebook").click()
        panel.get_by_label("Title").fill("Seas")
        panel.get_by_role("button", name="Create").click()
        expect(panel.get_by_label("Save to").locator(":checked")).to_have_text("Seas")

        panel.get_by_role("button", name="Disconnect").click()
        expect(panel.get_by_role("heading", name="Not connected")).to_be_visible()
        tab.wait_for_paint("own", [])


def test_a_copied_form_is_shown_under_its_own_origin(browser, server, site):
    form = f"""<form id="tagtrace-connect" action="{server.url}/extension/code" data-account="ada">
        <button>Connect this browser</button></form>"""
    page = browser.open(site.put("/copy", form)).page
    page.route("**/extension/code", lambda route: route.fulfill(json={"code": "made up"}))
    confirmation = browser.offer_connection(page)
    expect(confirmation.get_by_role("definition")).to_have_text([site.url, "ada"])
    expect(confirmation.get_by_text(f"This disconnects ada on {server.url}")).to_be_visible()

"""The host's page."""

import re

import pytest
from playwright.async_api import expect

from browser.axe import findings
from browser.seat import LAN

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_second_campaign_with_no_terminal(visit, server):
    host = await visit(re.search(r"Host +(\S+)", server.out)[1], width=360, height=640)
    page = host.page
    await page.get_by_label("Name of a new table").fill("<b>Friday</b>")
    await page.get_by_role("button", name="Create").dblclick()
    friday = page.get_by_role("region", name="<b>Friday</b>")
    await expect(friday.get_by_role("textbox")).to_have_count(2)
    await expect(friday.get_by_role("textbox").first).to_have_value(re.compile(r"#\w+\.invite\."))
    assert (await page.get_by_label("Name of a new table").bounding_box())["width"] >= 200
    assert await findings(page) == []

    await host.press("Rename", friday)
    await expect(page.get_by_label("New name")).to_be_focused()
    await page.keyboard.type("Saturday")
    await host.press("Save")
    saturday = page.get_by_role("region", name="Saturday", exact=True)
    async with page.expect_download() as backup:
        await host.press("Back up", saturday)
    await host.press("Delete", saturday)
    await host.go_ahead("for good")
    await expect(saturday).to_have_count(0)
    async with page.expect_file_chooser() as chooser:
        await host.press("Restore a backup")
    await (await chooser.value).set_files(await (await backup.value).path())

    await host.press("Open as GM", saturday)
    await expect(page.get_by_role("heading", level=1)).to_have_text("Saturday")
    await page.go_back()
    await expect(saturday).to_be_visible()


async def test_links_have_the_public_address_on_a_page_that_was_opened_by_another(visit, server):
    link = re.search(r"Host +(\S+)", server.out)[1]
    host = await visit(link.replace("127.0.0.1", LAN))
    await host.page.route("**/address.json", lambda route: route.fulfill(json={"url": "https://tunnel.test"}))

    await host.press("Links")

    await expect(host.page.get_by_role("textbox").first).to_have_value(re.compile(r"^https://tunnel\.test/#"))

"""The rulebook in Foundry's panel."""

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_the_panel_loads_the_rulebook_only_when_it_is_opened(gm):
    assert not await gm.read("customElements.get('d6-rulebook')")
    await gm.press("Rulebook", gm.panel)
    await gm.page.get_by_role("searchbox", name="Search the rulebook").fill("smg")
    await expect(gm.page.get_by_role("list", name="Topics").get_by_role("listitem").first).to_contain_text("Burst 6D")

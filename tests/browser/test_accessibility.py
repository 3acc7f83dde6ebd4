"""axe-core's verdict on every screen, in light and dark."""

import pytest

from browser.axe import AXE, FINDINGS
from browser.campaign import campaign_tour
from browser.tour import tour

pytestmark = pytest.mark.asyncio(loop_scope="session")

SCHEMES = "light", "dark"
ABOUT_COLOUR = ["color-contrast", "link-in-text-block"]


@pytest.mark.parametrize("walk", [tour, campaign_tour])
@pytest.mark.parametrize("width", [375, 1440])
async def test_no_screen_has_a_finding_or_scrolls_sideways(visit, links, width, walk):
    findings = []

    async def look(name, page):
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(AXE.read_text())
        # Only the colours differ between the two schemes. The page stays in the second, since a change restyles it all.
        is_dark = await page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
        for scheme, rules in zip(SCHEMES[::-1] if is_dark else SCHEMES, (None, ABOUT_COLOUR), strict=True):
            await page.emulate_media(color_scheme=scheme)
            findings.extend(f"{name}, {scheme}: {each}" for each in await page.evaluate(FINDINGS, rules))
        if await page.evaluate("document.documentElement.scrollWidth") > width:
            findings.append(f"{name} scrolls sideways")
        if await page.locator("d6-campaign").evaluate_all("all => all.some((it) => it.scrollWidth > it.clientWidth)"):
            findings.append(f"{name} is wider than its pane")

    await walk(visit, links, width, look)

    assert not findings, "\n".join(findings)

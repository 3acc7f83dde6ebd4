"""Runs axe-core in a page."""

from pathlib import Path

AXE = Path(__file__).parents[2] / "plugins/node_modules/axe-core/axe.min.js"
FINDINGS = """async (only) => {
    const { violations } = await axe.run({ preload: false, resultTypes: ["violations"], runOnly: only ?? undefined });
    return violations
        .flatMap(({ nodes }) => nodes.map(({ html, failureSummary }) => `${html} ${failureSummary}`))
        .map((finding) => finding.replace(/\\s+/g, " "));
}"""


async def findings(page):
    await page.evaluate(AXE.read_text())
    found = await page.evaluate(FINDINGS, None)
    await page.emulate_media(color_scheme="dark")
    return found + await page.evaluate(FINDINGS, ["color-contrast"])

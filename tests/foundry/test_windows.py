"""Our components inside Foundry's windows."""

import re

import pytest
from playwright.async_api import expect

from d6table_rules.catalog.rulebook import rulebook

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_window_keeps_its_look_and_works_when_detached(gm):
    roster = gm.panel.get_by_role("button", name="Roster")
    await expect(roster).to_have_css("font-weight", "700")
    await gm.run("""
        const frame = document.body.appendChild(document.createElement("iframe"));
        frame.style = "position: fixed; inset: 0; width: 900px; height: 800px";
        frame.contentDocument.body.append(document.querySelector(".application"));""")
    detached = gm.page.frame_locator("iframe")
    await expect(detached.get_by_role("button", name="Roster")).to_have_css("font-weight", "700")
    await gm.press("Log", detached)
    await expect(detached.get_by_role("log")).to_be_attached()


async def test_the_keys_that_work_a_button_are_not_hotkeys(gm):
    await gm.panel.get_by_role("button", name="Roster").focus()
    for key in ("Space", "Tab", "t"):
        await gm.page.keyboard.press(key)
    assert await gm.read("hotkeys") == ["t"]


async def test_the_labels_of_the_panel_and_every_form_are_in_the_language_file(gm, table):
    await table.command("module.set", module="harmony")
    await table.command("combat.start", combatants=["kestrel", "leader"])
    await table.command("roll", character="kestrel", skill="search", difficulty=2)
    for name in ("Kestrel", "Log"):
        await gm.panel.get_by_role("button", name=name, exact=True).last.click()
    await gm.press("All commands", gm.panel)
    await gm.panel.locator("d6-commands").evaluate("""async ({ table }) => {
        for (const op of Object.keys(table.schema.commands)) {
            const form = document.body.appendChild(Object.assign(document.createElement("d6-form"), { table, op }));
            await form.updateComplete;
            form.remove();
        }
    }""")
    # What the rulebook names is content: a skill's specialisation, or a kind of gear or weapon.
    content = re.compile(r"D6TABLE\.(.*: .*|(Gear|Weapons) .*|Brawling|Standard rounds)")
    named = {f"D6TABLE.{each.capitalize()}" for skill in rulebook().skills.values() for each in skill.specialisations}
    unlisted = [key for key in await gm.read("[...fake.unlisted]") if key not in named and not content.fullmatch(key)]
    assert not unlisted, "\n".join(unlisted)


async def test_the_gms_browser_gives_entropy_and_verifies_a_session(gm, table):
    await table.command("session.start")
    await table.until(lambda: table.state["dice"]["contributors"])
    await table.command("roll", dice="4D")
    await table.command("session.end")
    await gm.press("Log", gm.panel)
    await gm.press("Verify", gm.panel)
    await expect(gm.page.locator("d6-verify")).to_contain_text("the record is what this browser saw")

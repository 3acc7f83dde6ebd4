"""The module's test of itself."""

import copy
import re

import pytest
from playwright.async_api import expect

from foundry.world import OTHER_SYSTEM
from support.programs import until

pytestmark = pytest.mark.asyncio(loop_scope="session")

SELF_TEST = "game.modules.get('d6table').api.selfTest()"


async def mid_fight(gm, table, world):
    """Returns a function that reads all that the self-test must leave alone."""
    await table.command("combat.start", combatants=["kestrel", "leader"])
    await table.command("damage", target="kestrel", amount=25)
    await gm.shows("Number.isInteger(fake.tracker.viewed?.turn)", True)
    await until(lambda: world.settings.get("d6table.bookmark", {}).get("seq") == table.seq)
    if world.system["id"] != "other":
        await gm.shows(
            "fake.actor('Kestrel')._source.system.points.value", table.state["characters"]["kestrel"]["body_points"]
        )
        await gm.shows("fake.actor('Kestrel').effects.contents.length", 1)

    async def everything():
        undo = (await table.query("undo.next"))["seq"]
        return copy.deepcopy((world.sources, world.settings, table.state, undo))

    return everything


def failures(report):
    return re.findall(r"^FAIL  (.*?):", report, re.MULTILINE)


@pytest.mark.parametrize("generation", [13, 14])
async def test_it_passes_unnoticed_in_a_fight_and_leaves_nothing(gm, mina, table, world, links):
    everything = await mid_fight(gm, table, world)
    before = await everything()
    screen = "[canvas.scene.id, fake.tracker.viewed.id, fake.thrown, notifications.innerText, chat.children.length]"
    screens = [await tab.read(screen) for tab in (gm, mina)]
    await mina.run(
        "window.seen = []; new MutationObserver((all) => seen.push(...all)).observe(chat, { childList: true })"
    )

    await gm.run("fake.openMenu('d6table.selfTest')")
    report = await gm.read(SELF_TEST)
    assert failures(report) == [], report
    assert "16 passed, 0 failed" in report
    await expect(gm.window("Self-test").get_by_label("Report")).to_have_value(report)
    assert await everything() == before
    assert [await tab.read(screen) for tab in (gm, mina)] == screens
    assert await mina.read("seen.length") == 0
    assert [part for link in links.values() for part in re.findall(r"[\w-]{8,}", link) if part in report] == []
    assert "Only a GM" in await mina.read(SELF_TEST)


async def test_it_passes_under_another_system(log_in, links, table, world):
    world.system = OTHER_SYSTEM
    gm = await log_in("Gail")
    assert "not connected" in await gm.read(SELF_TEST)
    await gm.run("document.querySelector('.application[aria-label=Self-test]').remove()")
    await gm.paste(links["gm"])
    await expect(gm.light).to_have_text("Connected")
    report = await gm.read(SELF_TEST)
    assert (failures(report), world.all("Actor")) == ([], []), report


async def test_whichever_write_fails_it_says_so_without_the_key_and_cleans_up(gm, table, world, links):
    everything = await mid_fight(gm, table, world)
    before = await everything()
    await gm.run(
        "for (const hook of it) Hooks.on(hook, () => { if (window.broken === hook) throw new Error(window.words); })",
        hooks := ["preCreateScene", "preCreateToken", "preCreateCombatant"],
    )
    for hook in hooks:
        await gm.run("Object.assign(window, it)", {"broken": hook, "words": f"It broke at {links['gm']}"})
        report = await gm.read(SELF_TEST)
        assert len(failures(report)) == 1, report
        assert "It broke at http://[removed]/#[removed]" in report
        assert await everything() == before


async def test_it_never_undoes_what_is_played_meanwhile_and_clears_an_abandoned_run(gm, table, world):
    await gm.shows("Boolean(fake.actor('Kestrel'))", True)
    async with gm.page.expect_event("load"):
        await gm.run(f"Hooks.once('createCombatant', () => location.reload()); {SELF_TEST}")
    await expect(gm.light).to_have_text("Connected")
    assert "self-test" in str(world.sources)

    play = "game.modules.get('d6table').api.command('override', { target: 'anvil', field: 'money', value: 77 })"
    await gm.run(f"Hooks.on('createScene', () => {play})")
    report = await gm.read(SELF_TEST)
    assert failures(report) == [], report
    assert "play went on meanwhile" in report
    await table.until(lambda: "self-test" not in str(table.state))
    assert table.state["characters"]["anvil"]["money"] == 77
    assert "self-test" not in str(world.sources)

"""Three game months with every module on, played through the page by a GM and two players."""

import re

import msgspec
import pytest
from playwright.async_api import expect

from browser.campaign import read_and_send

pytestmark = pytest.mark.asyncio(loop_scope="session")

SINNER = 57


async def override(gm, block, figure, value):
    await gm.figure(block, figure).get_by_role("button").click()
    await gm.submit({"Value": value})


async def end_the_month(gm):
    await gm.press("Advance clock")
    await gm.submit({"Days": 30})


async def approve(gm, text):
    waiting = gm.page.get_by_role("region", name="For your approval")
    await expect(waiting).to_contain_text(text)
    await expect(gm.page).to_have_title(re.compile("Answer needed"))
    await gm.press(re.compile("^Approve"), waiting)
    await expect(waiting).to_be_hidden()


async def agree_to(seat, button, warning):
    await seat.act(button)
    await seat.go_ahead(warning)


async def create(seat, name):
    await seat.press("New character")
    await seat.dialog.get_by_role("radio", name=re.compile("^Cop")).check()
    await seat.dialog.get_by_label("Name", exact=True).fill(name)
    await seat.press("Create", seat.dialog)
    await expect(seat.sheet.get_by_role("heading", level=2)).to_have_text(name)


async def switch_everything_on(gm):
    await gm.press("Modules")
    switches = gm.dialog.get_by_role("checkbox")
    await expect(switches).to_have_count(13)
    for switch in await switches.all():
        await switch.check()
    await gm.press("Close")
    await expect(gm.entry("switches on the module")).to_have_count(13)


async def make_a_robot(theo):
    await create(theo, "Bolt")
    await expect(theo.sheet).to_contain_text("Build points to spend: 30")
    await theo.press("Spend them")
    await expect(theo.figure("Creation", "Build points")).to_have_text("30")
    await theo.open_panel("Robots")
    await read_and_send(theo, "Build as a robot (20 CP)", {}, "20 Character Points")
    await agree_to(theo, re.compile(": Small$"), "1 Character Point")
    await expect(theo.figure("Creation", "Build points")).to_have_text("9")
    await theo.open_panel("Skill tricks")
    await theo.block("To learn").get_by_role("heading").click()
    await read_and_send(theo, "Learn: Focused Skill", {"Skill": "Search"}, "1 Character Point")
    await expect(theo.block("Tricks")).to_contain_text("Focused Skill (Search)")
    await agree_to(theo, "Finish creation", "gives up 8 unspent build points")
    await expect(theo.block("Creation")).to_be_hidden()


async def make_a_mutant_alternate(theo):
    await create(theo, "Moth")
    await theo.open_panel("Mutants")
    await agree_to(theo, "Make a mutant (25 CP)", "25 Character Points")
    await agree_to(theo, "Take: Pure", "5 mutation points")
    await expect(theo.figure("Mutant", "Essence (E)")).to_have_text("7/7")
    await theo.open_panel("Backgrounds")
    await read_and_send(theo, "Take: Drifter", {"Choices 1": "Friendly face"}, "for good")
    await expect(theo.block("Backgrounds")).to_contain_text(re.compile(r"Drifter\s*current"))
    await theo.open_panel("Alternates")
    await theo.act("Downtime: Moth", {"Activity": "Lying low", "Days": 40})
    await expect(theo.block("Alternates")).to_contain_text("Lying low")


async def found_a_base(gm, mina, theo):
    await gm.select("Kestrel")
    for figure, value in (("Money", 60_000), ("Character points", 30)):
        await gm.sheet.get_by_title(f"Override Kestrel: {figure.lower()}").click()
        await gm.submit({"Value": value})
    await mina.open_panel("Team base")
    await read_and_send(mina, "Pay in", {"Money": 20_000}, "$20,000")
    await read_and_send(
        mina, "Propose a base", {"Lifestyle": "Middle", "Living space": 1, "Computers": 3}, "$5,000 a month"
    )
    await theo.open_panel("Team base", "Bolt")
    await agree_to(theo, "Agree", "$5,000 a month")
    await expect(mina.figure("The base", "Points")).to_have_text("4/4")
    await expect(mina.figure("Fund", "Fund")).to_have_text("$15,000")
    await theo.act("Move in")
    await expect(mina.block("Residents")).to_contain_text("Bolt")
    await mina.open_panel("General")
    await read_and_send(mina, "Change lifestyle", {"Lifestyle": "Low"}, "$1,000")


async def read_the_statement(mina, month, opening):
    await mina.open_panel("General")
    statement = mina.block(f"Statement for month {month}")
    for line, amount in [
        ("Brought forward", opening),
        ("Salary", "+$3,333"),
        ("Low Lifestyle", "\N{MINUS SIGN}$1,000"),
    ]:
        await expect(statement.get_by_role("row", name=line).get_by_role("cell")).to_have_text(amount)


async def lead_a_faction(gm, mina, theo):
    await gm.open_panel("Player factions")
    await gm.act("New faction", {"Name": "Night Shift", "Resources": 2, "Intelligence": 2, "Income": 1})
    await gm.act("Members", {"Character": "Kestrel", "Role": "Leader"})
    await override(gm, "Night Shift: skills", "Brass", 3)
    await mina.open_panel("Player factions")
    await expect(mina.figure("Night Shift: skills", "Brass")).to_have_text("3")
    await agree_to(mina, "Find Goods", "leaves 1 this month")
    await expect(mina.figure("Night Shift", "Actions left")).to_have_text("1/2")
    await read_and_send(mina, "Donate", {"Money": 500}, "$500")
    await expect(gm.figure("Night Shift", "Fund")).to_contain_text("$500")
    await theo.open_panel("Player factions")
    await expect(theo.campaign).not_to_contain_text("Night Shift")


async def run_a_mission(gm, mina):
    await gm.open_panel("Harmony Points", "Kestrel")
    await gm.act("Award: Backstory")
    await mina.open_panel("Harmony Points")
    await expect(mina.figure("Harmony", "Harmony Points")).to_have_text("1")

    await mina.open_panel("General")
    await mina.act(
        "Roll against a target number",
        {"Skill": "Search", "Target number": 5, "Faction": "Aegis", "Typed faces": "1 6 3 2 4"},
    )
    roll = mina.entry("rolls Search (4D) at TN 5")
    await expect(roll.get_by_role("img")).to_have_accessible_name("1 9 2 4")
    await expect(roll.get_by_role("button", name="Spend CP")).to_have_count(0)
    await mina.press("Burn 1 KP for good: +1 success", roll)
    await mina.go_ahead("for good")
    await expect(mina.entry("has a new result: 2 successes")).to_be_visible()
    await expect(mina.figure("Karma", "Burned")).to_have_text("1")

    await gm.open_panel("General")
    await gm.act("End the mission", {"Pay": 8000, "Points": 4, "Fame": 2, "Tier": "2", "Employer": "Aegis"})
    await gm.open_panel("Fame and standing")
    await gm.act("Change standing", {"Faction": "Aegis", "Points": 9})
    await mina.open_panel("Fame and standing")
    await expect(mina.figure("Fame", "Fame")).to_have_text("2")
    await expect(mina.block("Standing").get_by_role("row", name="Aegis")).to_have_text(re.compile(r"Aegis\s*\+2\s*$"))


async def fall_from_grace(gm, mina):
    await gm.open_panel("Alignment")
    await gm.act("Shift", {"Side": "Sinner", "Points": SINNER})
    await expect(gm.figure("Scores", "Sinner")).to_have_text(f"{SINNER}/100")
    await mina.open_panel("Alignment")
    await agree_to(mina, "Learn (5 CP): Headshot", "5 Character Points")
    await expect(mina.block("Powers").get_by_role("row", name="Headshot")).to_contain_text("ready")
    await expect(mina.campaign).not_to_contain_text(str(SINNER))


async def gamble(mina):
    await mina.open_panel("Gambling")
    await agree_to(mina, "Play: 1D", "stakes $100")
    await expect(mina.entry("stakes $100 against the house")).to_be_visible()
    await expect(mina.campaign.get_by_role("button", name="Play: 1D", exact=True)).to_be_hidden()


async def find_a_sidekick(gm, mina):
    await mina.open_panel("Sidekicks and cohorts")
    await read_and_send(mina, "Look for one", {"Waive": True}, "10 Character Points")
    await expect(mina.page.get_by_role("region", name="Waiting for the GM")).to_be_visible()
    await approve(gm, "a sidekick, with no roll")
    await mina.act("Build the sidekick")
    await mina.dialog.get_by_label("Name", exact=True).fill("Pip")
    await expect(mina.dialog.get_by_role("group", name="Skill dice")).to_contain_text("5/5")
    await mina.press("Attributes", mina.dialog)
    for attribute in ("Strength", "Dexterity", "Constitution", "Knowledge", "Instincts", "Presence") * 2:
        await mina.press(f"Raise {attribute}")
    await mina.press("Skills", mina.dialog)
    for skill in ("Dodge", "Search", "Stealth", "Firearms", "Running"):
        await mina.press(f"Raise {skill}")
    await mina.press("Create", mina.dialog)
    await mina.go_ahead("unspent")
    await expect(mina.figure("Sidekick", "Sidekick")).to_have_text("Pip")


async def break_a_limit(gm, mina):
    await gm.open_panel("General")
    await override(gm, "Karma", "Lifetime Character Points", 100)
    await gm.start_fight("Kestrel", "Gunman 1")
    await mina.open_panel("Limit Break")
    await agree_to(mina, "Limit Break (burn 3 KP)", "burns 3 KP for good")
    await approve(gm, "a Limit Break")
    await expect(mina.figure("Limit Break", "State")).to_have_text("In a trance")
    await gm.open_panel("Limit Break")
    await gm.act("End the trance")
    await expect(mina.figure("Limit Break", "State")).to_contain_text("Asleep")
    await gm.press("End fight")


def alignment_in(seat):
    """Every score that reached this page, whether in a record or as a figure on a panel."""

    def within(value):
        if isinstance(value, dict):
            yield from (value[side] for side in ("saint", "sinner") if isinstance(value.get(side), int))
            if value.get("name") in ("Saint", "Sinner") and "value" in value:
                yield value["value"]
        for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            yield from within(inner)

    return {score for frame in seat.frames for score in within(msgspec.msgpack.decode(frame))}


async def test_three_months_with_every_module_on(gm, player, visit, links):
    mina, theo = player, await visit(links["invite"])
    await theo.join("Theo")
    await gm.allow_typed_faces()
    await switch_everything_on(gm)

    await make_a_robot(theo)
    await make_a_mutant_alternate(theo)
    await found_a_base(gm, mina, theo)
    await end_the_month(gm)
    await read_the_statement(mina, 1, "$40,000")

    await run_a_mission(gm, mina)
    await fall_from_grace(gm, mina)
    await find_a_sidekick(gm, mina)
    await end_the_month(gm)
    await read_the_statement(mina, 2, "$46,333")
    await expect(gm.entry("Lying low").last).to_contain_text("Moth")

    await break_a_limit(gm, mina)
    await gm.press("Advance clock")
    await gm.submit({"Days": 1})
    await lead_a_faction(gm, mina, theo)
    await gamble(mina)
    # Whether the dice leave her anything to reroll is up to them.
    for skip in await gm.prompt.get_by_role("button", name="Skip").all():
        await skip.click()
    await end_the_month(gm)

    await expect(mina.campaign.get_by_role("button", name="Play: 1D", exact=True)).to_be_visible()
    await theo.open_panel("Team base")
    await expect(theo.figure("Fund", "Fund")).to_have_text("$0")
    await mina.open_panel("General")
    await expect(mina.block("Statement for month 3")).to_be_visible()
    assert SINNER in alignment_in(gm)
    assert alignment_in(mina) == alignment_in(theo) == set()

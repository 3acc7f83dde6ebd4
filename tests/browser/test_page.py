"""The page's forms, and its manners."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from browser.campaign import switch_on
from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


async def test_markup_in_names_stays_text(gm, visit, links):
    player = await visit(links["invite"])
    await player.join(MARKUP)
    await player.press("Take Wren")
    await gm.press("Add NPC")
    await gm.submit({"Name": MARKUP, "Template": "Cop", "Label": MARKUP})

    for seat in (gm, player):
        await expect(seat.card(MARKUP)).to_contain_text(MARKUP)
        await expect(seat.card("Wren")).to_contain_text(f"Played by {MARKUP}")
        await expect(seat.entry(f"{MARKUP} joins")).to_be_visible()
        await expect(seat.page.locator("img[src=x]")).to_have_count(0)


async def test_a_refused_form_stays_open_with_the_reason(player):
    await player.press("Attack Rigger")
    await player.fill({"Distance (m)": 5000})
    await expect(player.dialog.get_by_role("status")).to_contain_text("out of range")

    await player.press("Attack", player.dialog)

    await expect(player.dialog.get_by_role("alert")).to_contain_text("out of range")
    await expect(player.dialog.get_by_label("Distance (m)")).to_have_value("5000")


async def test_the_gm_sets_a_scene_with_house_content(gm, player, tmp_path):
    house = tmp_path / "house.toml"
    house.write_text("[landmates.iron-crab]\narmor_value = 5\nhit_points = 80\nthresholds = [60, 40, 20]\nstrength = 6")
    await gm.press("House content")
    await gm.dialog.get_by_label("House content file").set_input_files(house)
    await gm.submit()
    await gm.press("Add landmate")
    await gm.submit({"Model": "Iron Crab"})
    await gm.press("Add squad")
    await gm.submit({"Template": "Crook", "Count": 2})

    await expect(player.card("Crook 2")).to_be_visible()
    await player.press("Board a landmate")
    await player.submit({"Landmate": "Iron Crab"})
    await expect(gm.card("Iron Crab")).to_contain_text("Pilot: Kestrel")
    await player.press("Leave landmate")
    await expect(gm.card("Iron Crab")).not_to_contain_text("Pilot")


async def test_nested_arguments_need_no_json(gm, player):
    await gm.select("Kestrel")
    await gm.press("Condition")
    await gm.press("Add…", gm.dialog)
    await gm.submit({"Condition": "tear-gas", "Dice": -2})

    await expect(player.card("Kestrel")).to_contain_text("Tear Gas")
    await expect(player.sheet.get_by_role("button", name="Roll Search 2D")).to_be_visible()


OPEN_EACH_FORM = """async (names) => {
    const drawn = () => new Promise((done) => setTimeout(done));
    const [stage] = deep.all("d6-stage");
    const inDialog = (selector) => stage.shadowRoot.querySelector(selector);
    // The list is slow to draw, so what each of its buttons opens is held back until all have been pressed.
    const list = inDialog("d6-commands");
    const dialogs = [];
    list.addEventListener("d6-open", (event) => (event.stopPropagation(), dialogs.push(event.detail)));
    const choices = [...list.shadowRoot.querySelectorAll("span")];
    for (const name of names) choices.find((each) => each.textContent === name).click();
    const opened = [];
    for (const detail of dialogs) {
        stage.dispatchEvent(new CustomEvent("d6-open", { detail }));
        await drawn();
        const labels = [...inDialog("d6-form").shadowRoot.querySelectorAll("label span")];
        opened.push([inDialog("h2").textContent, labels.some((each) => each.textContent === "Label")]);
    }
    return opened;
}"""


async def test_every_command_has_a_form(gm, server, links):
    async with Client(links["gm"]) as table:
        await switch_on(table)
    commands = (await (await gm.page.request.get(f"{server.url}schema.json")).json())["commands"]
    await gm.select("Anvil")
    await gm.press("All commands")
    await expect(gm.dialog.get_by_role("searchbox")).to_be_visible()

    for_programs = {"dice.contribute", "seat.grant", "seat.admit", "encounter.import", "map.import"}
    own_screen = re.compile(r"^(move$|(walls?|zone|door|portrait|journal)\.|fog\.(reveal|cover)$)")
    ops = [op for op in commands.keys() - for_programs if not own_screen.match(op)]
    names = sorted(re.sub("[._]", " ", op).capitalize().replace(" tn", " TN") for op in ops)

    await gm.page.evaluate(Path(__file__).with_name("deep.js").read_text())
    assert await gm.page.evaluate(OPEN_EACH_FORM, names) == [[name, True] for name in names]


async def test_a_phone_shows_the_roll_without_leaving_the_sheet(visit, links):
    phone = await visit(links["invite"], width=375, height=700, has_touch=True)
    await phone.join("Theo")
    await phone.press("Take Anvil")
    await phone.press(re.compile("^Roll Firearms"))

    await expect(phone.page.get_by_role("status").get_by_role("img")).to_be_in_viewport()
    for pane in ("Roster", "Sheet", "Log"):
        await phone.press(pane)
        assert await phone.page.evaluate("document.documentElement.scrollWidth") == 375


async def test_an_override_by_keyboard_alone(gm):
    value = gm.card("GUGES-D").get_by_title("Override GUGES-D: hit points")
    await value.press("Enter")
    await expect(gm.dialog.get_by_label("Value")).to_be_focused()
    await gm.page.keyboard.type("12\n")

    await expect(gm.card("GUGES-D")).to_contain_text("12/75")
    await expect(value).to_be_focused()


async def test_each_skill_shows_its_chance_before_the_tap(player):
    search = player.sheet.get_by_role("button", name="Roll Search")
    await player.fill({"Difficulty": 1}, player.sheet)
    await expect(search).to_contain_text(re.compile(r"[89]\d%"))
    await player.fill({"Difficulty": 12}, player.sheet)
    await expect(search).to_contain_text("<1%")


async def test_a_guess_at_armour_changes_the_odds_of_a_wound(player):
    await player.press("Attack Gunman 1")
    odds = player.dialog.get_by_role("status")
    await expect(odds).to_contain_text("You do not know their armour")
    await player.dialog.get_by_label("Guess their Armor Value").fill("0")
    await expect(odds).to_contain_text("Wounded")

    await player.dialog.get_by_label("Guess their Armor Value").fill("900")

    await expect(odds).not_to_contain_text("Wounded")
    await expect(odds).to_contain_text("to hit")


async def test_dice_say_which_of_them_scored(gm):
    await gm.command("Roll", {"Dice": "4D", "Typed faces": "5 2 4 6 3"})

    dice = gm.entry("rolls 4D").get_by_role("img")
    await expect(dice).to_have_accessible_description(re.compile("^Scored: [1-5]"))
    await expect(dice.locator("svg").first.locator(".won")).to_be_visible()
    await expect(dice.locator("svg").nth(1).locator(".score")).to_have_count(0)


async def test_the_builder_counts_every_template_as_the_server_does(player):
    await player.press("New character")
    templates = player.dialog.get_by_role("group", name="Start from").get_by_role("radio")
    await expect(templates).to_have_count(15)

    for template in (await templates.all())[1:]:
        await template.check()
        await expect(player.dialog.get_by_role("status")).to_contain_text("A legal character")
        for budget in ("Attribute dice", "Skill dice"):
            await expect(player.dialog.get_by_role("group", name=budget)).to_contain_text(re.compile(r"\s0/\d+"))


async def test_the_policy_stops_a_script_that_got_into_the_page(spectator):
    await spectator.page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}))"
    )

    assert await spectator.page.evaluate("window.ran") is None
    assert "Content Security Policy" in spectator.errors.pop()


async def test_the_clock_is_overridden_as_a_day_and_a_time(gm):
    await gm.press("Day 1, 00:00:00")
    await gm.submit({"Day": 2, "Time": "00:00:05"})

    await gm.press("Day 2, 00:00:05")
    await expect(gm.dialog.get_by_label("Day")).to_have_value("2")
    await expect(gm.dialog).not_to_contain_text("Wound")


async def test_a_greyed_button_gives_its_reason_at_a_tap_and_a_question_ends_with_its_turn(player, links):
    aid = player.sheet.get_by_role("button", name="First aid", exact=True)
    async with Client(links["gm"]) as table:
        await table.command("override", target="kestrel", field="attributes.instincts", value=9)
        await table.command("combat.start", combatants=["kestrel", "gunman-1"])
        await player.press("End turn")
        await expect(player.question).to_be_visible()
        await table.command("combat.next")
        await expect(player.question).to_be_hidden()
        await table.command("condition.add", character="kestrel", condition="unconscious")

    await expect(aid).to_be_disabled()
    await aid.dispatch_event("click")
    await expect(player.page.get_by_role("alert")).to_contain_text("unconscious")

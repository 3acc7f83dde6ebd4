"""A new group's first evening, on an empty table behind nginx, over plain http. Typed faces settle what matters."""

import json
import re

import pytest
from playwright.async_api import expect

from browser.seat import LAN
from support.programs import nginx

pytestmark = pytest.mark.asyncio(loop_scope="session")

LOCATION = """location /d6/ {{
    proxy_pass {url};
    proxy_http_version 1.1;
    proxy_set_header Upgrade $http_upgrade;
    proxy_set_header Connection "upgrade";
    proxy_set_header Host $http_host;
}}"""


@pytest.fixture
def address(server, tmp_path):
    with nginx(tmp_path, LOCATION.format(url=server.url)) as port:
        yield f"http://{LAN}:{port}/d6/"


async def build_a_character(mina):
    def budget(name):
        return mina.dialog.get_by_role("group", name=name)

    async def raise_(**steps):
        for name, count in steps.items():
            for _ in range(count):
                await mina.press(f"Raise {name.replace('_', ' ')}")

    verdict = mina.dialog.get_by_role("status")
    await mina.press("Make your own")
    await mina.dialog.get_by_label("Name", exact=True).fill("Vega")
    await mina.press("Next")
    await expect(budget("Attribute dice")).to_contain_text("12/18")
    await raise_(Strength=2, Dexterity=4, Constitution=2, Knowledge=2, Instincts=2)
    await expect(budget("Attribute dice")).to_contain_text("0/18")
    await expect(verdict).to_contain_text("Dexterity must be 1D to 4D")
    await mina.press("Lower Dexterity")
    await raise_(Presence=1)

    await mina.press("Next")
    await raise_(Firearms=3, Dodge=2, First_Aid=2)
    await expect(budget("Skill dice")).to_contain_text("4/8")
    await mina.press("Next")
    await raise_(Stout=1)
    await expect(budget("Free advantages")).to_contain_text("1/2")
    await mina.press("Next")
    await mina.dialog.get_by_role("combobox", name="Weapons").select_option("handgun")
    await expect(verdict).to_contain_text("A legal character")
    await mina.press("Create")
    await mina.go_ahead("unspent")
    await expect(mina.sheet.get_by_role("button", name="Roll Firearms 6D")).to_be_visible()


async def go_shopping(gm, mina):
    await mina.turn_to("Shop")
    await mina.page.get_by_label("Search the shop").fill("kit")
    await mina.press(re.compile("^Buy First.Aid Kit", re.IGNORECASE))
    await mina.go_ahead("costs")
    await mina.page.get_by_label("Search the shop").fill("leather")
    await mina.press("Buy Leather")
    await mina.go_ahead("costs")
    await mina.turn_to("Inventory")
    await mina.press("Wear")
    await expect(mina.sheet.get_by_role("listitem", name="Leather")).to_contain_text("Worn")

    await mina.turn_to("Cybernetics")
    await mina.press("Install Standard Optic")
    await mina.press("Install", mina.dialog)
    await expect(mina.dialog.get_by_role("alert")).to_contain_text("$5,000")
    await gm.select("Vega")
    await gm.sheet.get_by_title("Override Vega: money").click()
    await gm.submit({"Value": 6000})
    await mina.submit()
    await expect(mina.sheet).to_contain_text("$1,000")
    await mina.turn_to("Inventory")
    await expect(mina.sheet.get_by_role("listitem", name="Upkeep")).to_contain_text("$50")
    await mina.turn_to("Play")


async def fight(gm, mina):
    await gm.press("Add NPC")
    await gm.submit({"Template": "Crook", "Name": "Thug", "Armour value": 1000})
    await gm.press("Add landmate")
    await gm.submit({"Model": "GUGES-D"})
    await gm.select("Thug")
    await gm.press("Settings")
    await gm.submit({"Reactions": "Never react"})
    await gm.start_fight("Vega", "Thug")

    await expect(mina.fight).to_contain_text("Your turn, Vega")
    await mina.press("Attack Thug")
    await mina.submit({"Distance (m)": 5, "Typed faces": "5 5 5 5 1 4"})
    await expect(gm.entry("Vega attacks Thug")).to_contain_text("a hit")
    await mina.press("End turn")
    await expect(gm.turn).to_contain_text("Thug")
    await gm.press("Next turn")

    await mina.press("Board a landmate")
    await mina.submit()
    await expect(gm.card("GUGES-D")).to_contain_text("Pilot: Vega")
    await gm.press("End fight")
    await mina.press("Leave landmate")
    await expect(gm.card("GUGES-D")).not_to_contain_text("Pilot")


async def drop_and_be_overridden(gm, mina, invitation):
    await mina.page.goto("about:blank")
    await expect(gm.page.get_by_role("button", name="Who is online: 1")).to_be_visible()
    await gm.select("Vega")
    await gm.sheet.get_by_title("Override Vega: wound state").click()
    await gm.submit({"Value": "Wounded"})
    await mina.page.goto(invitation)
    await expect(mina.card("Vega")).to_contain_text("Wounded")
    await expect(mina.entry("GM overrides Vega: wound state")).to_be_visible()


async def heal_and_advance(gm, mina):
    await mina.press("First aid")
    await mina.submit({"Patient": "Vega", "Typed faces": "5 5 4"})
    await expect(gm.card("Vega")).to_contain_text("Unhurt")

    await gm.press("Sessions and files")
    await gm.press("End session")
    await gm.submit({"Points": 12})
    await mina.turn_to("Advance")
    await mina.press("Raise for 15 CP: Dodge")
    await mina.go_ahead("15 Character Points")
    await expect(mina.sheet).to_contain_text("Character Points to spend: 2")
    await expect(mina.sheet.get_by_role("listitem", name="Dodge", exact=True)).to_contain_text("6D")


async def test_a_whole_evening(server, address, visit):
    gm = await visit(f"{address}#{server.create('First night')['gm_key']}")
    assert not await gm.page.evaluate("isSecureContext")
    await gm.allow_typed_faces()
    await gm.enter("Is this thing on?")
    await gm.press("Sessions and files")
    await gm.press("Start session")
    await gm.press("Close")
    await gm.press("Links")
    players = gm.dialog.get_by_role("region", name="Players")
    await gm.press("Copy", players)
    await expect(players).to_contain_text("Copied")
    invitation = await players.get_by_label("Link").input_value()
    await gm.press("Close")
    mina = await visit(invitation)
    await mina.join("Mina")

    await build_a_character(mina)
    await go_shopping(gm, mina)
    await fight(gm, mina)
    await drop_and_be_overridden(gm, mina, invitation)
    await heal_and_advance(gm, mina)

    await mina.press("Recap")
    await expect(mina.dialog.get_by_role("article")).to_contain_text("Vega faced Thug")
    await mina.press("Full log")
    recap = (await mina.download("Download")).read_text()
    assert recap.startswith("# First night\n\n## Game session 1 begins\n")
    assert "- Vega attacks Thug" in recap
    await gm.press("Sessions and files")
    export = (await gm.download("Export the table")).read_text()
    assert "Is this thing on?" in json.dumps([json.loads(line) for line in export.splitlines()])
    assert [url for url in gm.requests + mina.requests if not url.startswith(address)] == []

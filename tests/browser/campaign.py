"""A campaign in its second month, with something on every module's panel, and a walk past its screens."""

from playwright.async_api import expect

from d6table_protocol.client import Client


async def switch_on(table):
    for module in (await table.query("modules"))["lists"]["modules"]:
        await table.command("module.set", module=module)


async def furnish(link):
    """Kestrel must have a player already."""
    async with Client(link) as table:
        await switch_on(table)
        kestrel = {"character": "kestrel"}
        for op, args in [
            ("override", {"target": "kestrel", "field": "money", "value": 90_000}),
            ("override", {"target": "kestrel", "field": "character_points", "value": 20}),
            ("creation.open", kestrel | {"points": 60}),
            ("mutation.build", kestrel | {"powers": ["pure", "regeneration"]}),
            ("background.take", kestrel | {"background": "celebrity"}),
            ("trick.learn", kestrel | {"trick": "focused-skill", "skill": "search"}),
            ("harmony.award", kestrel | {"reason": "backstory"}),
            ("harmony.award", kestrel | {"reason": "restraint", "points": 5}),
            ("alignment.add", kestrel | {"side": "sinner", "points": 57}),
            ("power.learn", kestrel | {"power": "headshot"}),
            ("lifestyle.set", kestrel | {"lifestyle": "middle"}),
            ("goods.set", {"item": "handgun", "index": 2}),
            ("base.pay", kestrel | {"money": 45_000}),
            ("base.propose", {"lifestyle": "high", "stats": {"living-space": 3, "storage": 2, "computers": 1}}),
            ("base.agree", {}),
            ("base.store", {"thing": "The van", "size": "car"}),
            ("faction.create", {"name": "Night Shift", "leaders": ["kestrel"], "members": ["wren"]}),
            ("title.set", kestrel | {"title": "honest"}),
            ("fame.add", kestrel | {"points": 12, "faction": "aegis"}),
            ("fame.add", kestrel | {"points": -16, "faction": "executive-branch"}),
            ("clock.advance", {"days": 31}),
            ("base.move_in", kestrel),
            ("roll.tn", kestrel | {"dice": "4D", "tn": 5, "supplement": 2, "faces": [1, 6, 6, 3, 5, 2, 6, 1, 5]}),
        ]:
            await table.command(op, **args)


async def campaign_tour(visit, links, width, look):
    """Awaits `look(name, page)` at each stop."""
    phone = width < 600
    size = {"width": width, "height": 740 if phone else 900, "has_touch": phone}

    async def dialog(seat, button, text):
        await seat.press(button)
        await expect(seat.dialog.get_by_text(text).first).to_be_attached()
        await look(button, seat.page)
        await seat.press("Close")

    player = await visit(links["invite"], **size)
    await player.join("Mina")
    await player.press("Take Kestrel")
    await expect(player.sheet).to_be_visible()
    await furnish(links["gm"])
    await player.turn_to("Shop")
    await expect(player.sheet.locator("s")).to_be_visible()
    await look("Build points and prices", player.page)
    await player.open_panel("General")
    await dialog(player, "Roll against a target number", "Aegis")
    await player.open_panel("Sidekicks and cohorts")
    await read_and_send(player, "Look for one", {"Waive": True}, "10 Character Points")
    await expect(player.page.get_by_role("region", name="Waiting for the GM")).to_be_visible()
    await look("A petition", player.page)

    # The GM's panels have all that a player's have, and more.
    gm = await visit(links["gm"], **size)
    await dialog(gm, "Modules", "Skill tricks")
    await gm.open_panel("General", "Kestrel")
    await dialog(gm, "End the mission", "Aegis")
    for name in await gm.campaign.get_by_role("group", name="Panels").get_by_role("button").all_inner_texts():
        await gm.open_panel(name)
        for fold in await gm.campaign.locator("summary").all():
            await fold.click()
        await look(name, gm.page)
    await gm.open_panel("Player factions")
    await dialog(gm, "New faction", "Personnel")


async def read_and_send(seat, button, fields, warning):
    await seat.act(button)
    await seat.fill(fields)
    await expect(seat.dialog.locator("footer")).to_contain_text(warning)
    await seat.submit()

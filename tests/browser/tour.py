"""A walk past every screen and main dialog, in the middle of a fight."""

import re

from playwright.async_api import expect

from d6table_protocol.client import Client


async def tour(visit, links, width, look):
    """Awaits `look(name, page)` at each stop."""
    phone = width < 600
    size = {"width": width, "height": 740 if phone else 900, "has_touch": phone}

    async def stop(name, seat, ready):
        await expect(ready.first).to_be_visible()
        await look(name, seat.page)

    async def pane(seat, name):
        if phone:
            await seat.press(name, seat.page.get_by_role("navigation"))

    async def dialog(seat, button, text, within=None):
        await seat.press(button, within)
        await stop(getattr(button, "pattern", button), seat, seat.dialog.get_by_text(text).filter(visible=True))
        await seat.press("Close")

    player = await visit(links["invite"], **size)
    await stop("Door", player, player.page.get_by_label("Your name"))
    await player.join("Mina")
    await stop("Newcomer", player, player.card("Kestrel"))
    await player.press("New character")
    await player.dialog.get_by_role("radio", name=re.compile("^Cop")).check()
    for step in ("Concept", "Attributes", "Skills", "Traits", "Kit"):
        await player.press(step, player.dialog)
        await stop(f"Builder {step}", player, player.dialog.get_by_text("A legal character"))
    await player.press("Close")

    await player.press("Take Kestrel")
    for page, text in [
        ("Inventory", "Each month"),
        ("Shop", "Owned"),
        ("Cybernetics", "Packages"),
        ("Advance", "New skills"),
        ("Play", "%"),
    ]:
        await player.turn_to(page)
        await stop(f"Sheet {page}", player, player.sheet.get_by_text(text))
    await player.press("Odds and more options")
    await player.fill({"Skill": "Search", "Difficulty": 3})
    await stop("Odds", player, player.dialog.get_by_text("4D against 3"))
    await player.press("Close")
    await dialog(player, "All commands", "Roll opposed")

    async with Client(links["gm"]) as table:
        await table.command("override", target="kestrel", field="attributes.instincts", value=6)
        await table.command("chat", text="Three in the warehouse, and one on the gantry.")
        await table.command("roll", dice="4D", difficulty=3, faces=[2, 5, 4, 6, 6, 3])
        await table.command("damage", target="stolen-landmate", amount=52)
        await table.command("combat.start", combatants=["kestrel", "gunman-1", "gunman-2", "anvil", "wren"])
        await pane(player, "Roster")
        await stop("Your turn", player, player.fight.get_by_text("Your turn"))
        await dialog(player, "Attack Gunman 1", "to hit")
        await pane(player, "Log")
        await player.line.fill("dodge vs 3")
        await stop("Command line", player, player.page.get_by_role("list", name="Chance by difficulty"))
        await player.line.fill("")
        await dialog(player, "Recap", "With private entries")
        await table.command("session.start")
        await table.command("roll", dice="4D")
        await dialog(player, "Verify", "expected")
        await dialog(player, re.compile("Who is online"), "Spectators")
        await table.command("roll.request", skill="search", difficulty=3)
    await stop("Prompt", player, player.prompt)

    gm = await visit(links["gm"], **size)
    await stop("GM", gm, gm.card("Sniper"))
    await player.press(re.compile("^Roll"), player.prompt)
    await dialog(gm, "Add squad", "Count")
    await dialog(gm, "Table options", "Pulping")
    await dialog(gm, "Sessions and files", "Export the table")
    await gm.press("Links")
    await gm.press("QR code", gm.dialog.get_by_role("region", name="Players"))
    await stop("Links", gm, gm.dialog.get_by_role("img"))
    await gm.press("Close")
    await gm.select("Anvil")
    await stop("GM's sheet", gm, gm.sheet.get_by_text("%"))
    await dialog(gm, "Attributes", "Instincts", gm.sheet)
    await gm.turn_to("Cybernetics")
    await dialog(gm, "Build to order", "Durability")

    spectator = await visit(links["spectator"], **size)
    await stop("Spectator", spectator, spectator.card("Kestrel"))
    await spectator.page.goto(links["spectator"].replace("#", "?overlay#"))
    await stop("Overlay", spectator, spectator.order)

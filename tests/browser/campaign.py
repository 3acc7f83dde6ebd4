"""A campaign in its second month, with something on every module's panel."""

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

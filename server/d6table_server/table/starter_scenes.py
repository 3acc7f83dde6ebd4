"""The starter raid's people and its two scenes, as the commands that a GM would send to prepare them.

Each scene is meant to be a close fight of four to six rounds. After a change, check it with `d6table rehearse`.
"""

from typing import Any

from d6table_rules.model.map import Point

Steps = list[tuple[str, dict[str, Any]]]


def _box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def _wall(*points: Point, kind: str = "wall", **state: bool) -> dict[str, Any]:
    return {"points": list(points), "kind": kind, **state}


def _crate(left: float, top: float, width: float = 1.5, height: float = 1.5) -> dict[str, Any]:
    return _wall(*_box(left, top, left + width, top + height), kind="low")


def _placed(places: dict[str, Point]) -> Steps:
    return [("move", {"thing": id, "to": at}) for id, at in places.items()]


def _set(field: str, values: dict[str, object]) -> Steps:
    return [("override", {"target": id, "field": field, "value": value}) for id, value in values.items()]


def _armed(model: str, *ids: str) -> Steps:
    """With this gun alone, and armour-piercing rounds, without which it would hardly scratch the GUGES-D."""
    return [
        *_set("weapons", {id: {model: {"model": model}} for id in ids}),
        *_set("gear.armor-piercing", dict.fromkeys(ids, 300)),
        *(("weapon.reload", {"character": id, "weapon": model, "ammunition": "armor-piercing"}) for id in ids),
    ]


def _stance(stance: str, *ids: str) -> tuple[str, dict[str, Any]]:
    return "tactics.stance", {"combatants": list(ids), "stance": stance}


ESWAT = {"job": "police-eswat"}
CAST: Steps = [
    ("character.create", {"id": "kestrel", "name": "Kestrel", "template": "soldier", **ESWAT}),
    ("character.create", {"id": "anvil", "name": "Anvil", "template": "cyborg-mercenary", **ESWAT}),
    (
        "character.create",
        {"id": "wren", "name": "Wren", "template": "cop", "weapons": ["cyborg-rifle", "handgun"], **ESWAT},
    ),
    (
        "character.create",
        {"id": "patch", "name": "Patch", "template": "medtech", "weapons": ["handgun"], "armor": "leather", **ESWAT},
    ),
    ("landmate.create", {"id": "guges-d", "model": "guges-d"}),
    ("landmate.board", {"character": "wren", "landmate": "guges-d"}),
    (
        "character.create",
        {"id": "leader", "name": "Cell Leader", "template": "zealot", "armor": "kevlar-vest", "npc": True},
    ),
    ("squad.create", {"id": "gunman", "name": "Gunman", "template": "terrorist", "count": 2}),
    (
        "character.create",
        {"id": "rigger", "name": "Rigger", "template": "terrorist", "weapons": ["heavy-cyborg-rifle"], "npc": True},
    ),
    ("landmate.create", {"id": "stolen-landmate", "model": "combat-landmate", "name": "Stolen Landmate"}),
    ("landmate.board", {"character": "rigger", "landmate": "stolen-landmate"}),
    # Ids reach players once a thing is revealed, so this one gives nothing away.
    ("character.create", {"id": "lookout", "name": "Sniper", "template": "badside-scout", "npc": True, "hidden": True}),
]

WAREHOUSE_WALLS = [
    # The outer walls, clockwise from the window on the yard.
    _wall((9, 4.5), (9, 1.5), (34.5, 1.5), (34.5, 10.5)),
    _wall((34.5, 10.5), (34.5, 12), kind="door", locked=True),
    _wall((34.5, 12), (34.5, 22.5), (33, 22.5)),
    _wall((33, 22.5), (31.5, 22.5), kind="secret-door"),
    _wall((31.5, 22.5), (9, 22.5), (9, 21)),
    _wall((9, 21), (9, 19.5), kind="door"),
    _wall((9, 19.5), (9, 15)),
    _wall((9, 15), (9, 9), kind="door", open=True),
    _wall((9, 9), (9, 6)),
    _wall((9, 6), (9, 4.5), kind="window"),
    # The office.
    _wall((27, 1.5), (27, 4.5)),
    _wall((27, 4.5), (27, 6), kind="window"),
    _wall((27, 6), (27, 7.5), (28.5, 7.5)),
    _wall((28.5, 7.5), (30, 7.5), kind="door"),
    _wall((30, 7.5), (34.5, 7.5)),
    # Shelving, too tall to see over.
    _wall(*_box(19.5, 3, 21, 7.5)),
    _wall(*_box(24, 10.5, 25.5, 16.5)),
    _wall(*_box(15, 18, 21, 19.5)),
    # The Sniper's nest.
    _wall((30, 22.5), (30, 18), (33, 18), kind="low"),
    *(_crate(*corner) for corner in [(12, 7.5), (12, 15), (28.5, 9)]),
    _crate(16.5, 9, height=3),
    _crate(18, 13.5, height=3),
    # The team's van.
    _crate(1.5, 16.5, width=4.5, height=2.25),
]

TEAM = {"kestrel": 64, "anvil": 70, "wren": 40, "patch": 36}
CELL = ("leader", "gunman-1", "gunman-2", "rigger", "lookout")
BALANCE: Steps = [
    # Rolled Body Points would make it a different fight on each server.
    *_set("max_body_points", {**TEAM, **dict.fromkeys(CELL, 32)}),
    # Good shots in thin armour settle a fight quickly, whichever way it goes.
    *_set("skills.firearms", dict.fromkeys(("kestrel", "anvil", "wren", *CELL), 4)),
    # The Rigger's gun can fell someone before they have had a turn, so the Leader is the better shot.
    *_set("skills.firearms", {"rigger": 2, "leader": 6}),
    *_set("gear.standard-rounds", dict.fromkeys(("kestrel", "anvil", "wren"), 400)),
    *_set("armor_value", {"guges-d": 22, "stolen-landmate": 15}),
    *_set("max_hit_points", {"stolen-landmate": 40}),
    *_armed("automatic-rifle", "leader", "gunman-1", "gunman-2", "lookout"),
    *_armed("heavy-cyborg-rifle", "rigger"),
    _stance("hold", "gunman", "lookout"),
    _stance("cautious", "patch"),
]

WAREHOUSE: Steps = [
    *BALANCE,
    ("map.set", {"width": 36, "height": 24, "grid": 1.5, "entrance": (4.5, 12)}),
    ("walls.edit", {"add": WAREHOUSE_WALLS}),
    ("zone.add", {"points": _box(30, 18, 34.5, 22.5)[:4], "situation": "poor-light"}),
    (
        "character.create",
        {"id": "clerk", "name": "Hostage", "template": "bureaucrat", "npc": True, "weapons": []}
        | {"side": "neutral", "at": (33, 3)},
    ),
    *_placed({"gunman-1": (18.75, 10.5), "gunman-2": (20.25, 14.25), "leader": (21.75, 6.75)}),
    *_placed({"stolen-landmate": (22.5, 12), "lookout": (31.5, 19.5)}),
    *_placed({"kestrel": (6.75, 9.75), "anvil": (6.75, 14.25), "guges-d": (4.5, 12), "patch": (7.5, 7.5)}),
    # The map was drawn around people whom the team had yet to meet.
    ("fog.reset", {}),
]

DOCK_WALLS = [
    # The boathouse.
    _wall((16.5, 4.5), (16.5, 1.5), (28.5, 1.5), (28.5, 9), (24, 9)),
    _wall((24, 9), (21, 9), kind="door", open=True),
    _wall((21, 9), (16.5, 9), (16.5, 6)),
    _wall((16.5, 6), (16.5, 4.5), kind="window"),
    # Two containers, and the rail of the quay.
    _wall(*_box(6, 3, 12, 5.25)),
    _wall(*_box(9, 9.75, 11.25, 13.5)),
    _wall((0, 15), (19.5, 15), kind="low"),
    _wall((22.5, 15), (30, 15), kind="low"),
    *(_crate(*corner) for corner in [(4.5, 9), (15, 11.25), (24, 12)]),
]


def _smuggler(name: str, template: str, at: Point, gun: str, firearms: int, body_points: int) -> Steps:
    id = name.lower().replace(" ", "-")
    figures = {"skills": {"firearms": firearms}, "body_points": body_points}
    return [
        ("character.create", {"id": id, "name": name, "template": template, "npc": True, "at": at, **figures}),
        *_armed(gun, id),
    ]


DOCK_SCENE: Steps = [
    ("map.set", {"width": 30, "height": 18, "grid": 1.5, "entrance": (2.25, 7.5)}),
    ("walls.edit", {"add": DOCK_WALLS}),
    ("zone.add", {"points": _box(12, 9, 30, 18)[:4], "situation": "light-smoke"}),
    *_smuggler("Arms Dealer", "smuggler", (25.5, 3.75), "automatic-rifle", 7, 32),
    *_smuggler("Bodyguard", "cyborg-mercenary", (19.5, 10.5), "cyborg-rifle", 8, 54),
    *_set("attributes.instincts", {"bodyguard": 5}),
    *_smuggler("Deckhand 1", "crook", (17.25, 12), "automatic-rifle", 7, 32),
    *_smuggler("Deckhand 2", "crook", (26.25, 12.75), "automatic-rifle", 7, 32),
]
DOCK: Steps = [
    ("encounter.save", {"id": "dock", "name": "The canal dock"}),
    *((op, args | {"encounter": "dock"}) for op, args in DOCK_SCENE),
]

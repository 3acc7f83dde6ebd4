"""The table a new server starts with: a raid on a warehouse, ready to play."""

from typing import Any

from d6table_rules.engine.step import Request, step
from d6table_rules.model.records import GM, Seat
from d6table_server.stores import Listing
from d6table_server.table.table import Table

NAME = "ESWAT raid"
ESWAT = {"job": "police-eswat"}
SCENE: list[tuple[str, dict[str, Any]]] = [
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


def starter_table() -> Table:
    """The scene is its first state and not its history, so undo cannot take it apart."""
    table = Table(Listing.new(NAME))
    for op, args in SCENE:
        outcome = step(table.state, table.state.maps[Seat][GM], Request(op, args), table.chance)
        table.state.apply(outcome.differences)
    return table

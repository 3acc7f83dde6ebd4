"""Tables of any size, put straight into a store, and the three ways of serving them."""

import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import measuring  # noqa: F401
from msgspec import Raw, msgpack

from d6table_protocol.messages import Command
from d6table_rules.model.records import Character, Seat
from d6table_server.cli.common import opened
from d6table_server.stores import Append, Listing, Store
from d6table_server.table.table import Table
from support.play import Play
from support.programs import RedisServer
from support.server import Server

SETUPS = {"SQLite": 0, "Redis": 1, "Two nodes": 2}
"""How many nodes are on Redis."""
HIT = {"target": "cop", "dice": "2D"}
SHOT = {"attacker": "cop", "target": "thug", "weapon": "endless-gun", "distance": 8}
GUN = '[weapons.endless-gun]\nskill = "firearms"\ndamage = "4D"\nranges = [3, 10, 25, 50]\nammo = 100000'


class Site(NamedTuple):
    store: Store
    address: str
    ports: list[int]
    folder: Path
    nodes: list[int]
    redis: list[int]
    """Process ids."""


@contextmanager
def serving(setup):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        redis = [stack.enter_context(RedisServer(folder / "redis"))] if SETUPS[setup] else []
        address = redis[0].url if redis else str(folder / "store.db")
        nodes = [Server(folder / str(each), "--rate-limit", "0", store=address) for each in range(SETUPS[setup] or 1)]
        ports = [stack.enter_context(node).port for node in nodes]
        pids = ([each.process.pid for each in some] for some in (nodes, redis))
        yield Site(stack.enter_context(opened(address)), address, ports, folder, *pids)


def extras(count):
    """Records of soldiers who stand about."""
    play = Play()
    for number in range(count):
        play.do("character.create", id=f"extra-{number}", name=f"Extra {number}", template="soldier", npc=True)
    return play.table.state.all(Character)


def scene(characters):
    """A state with a cop and a thug who can shoot at each other for ever."""
    play, sturdy = Play(), {"body_points": 1_000_000, "armor_value": 0}
    play.do("content.load", toml=GUN)
    play.character("cop", template="cop", weapons=["endless-gun"], **sturdy)
    play.do("character.update", character="cop", points_prompt="never")
    play.character("thug", skills={"dodge": 6}, npc=True, reactions="auto", **sturdy)
    play.table.state.maps[Character] |= {each.id: each for each in extras(characters - 2)}
    return play.table.state


def stored(store, name, state, changes=0):
    """The table, as a server would load it, with that many hits behind it."""
    table = Table(Listing.new(name), state)
    store.create([(table.listing, 0, table.snapshot())])
    table, hit = Table.load(store, table.listing.id), Raw(msgpack.encode(HIT))
    while table.seq < changes:
        for _ in range(100):
            table.command(table.state.get(Seat, "gm"), Command(f"{table.seq:016}", "damage", hit), 0.0)
        snapshot = table.snapshot() if table.snapshot_debt > 0 else None
        table.confirm(*store.append([Append(table.listing, table.head, table.unstored_bytes(), snapshot)]))
    return table


def key(table, seat):
    return table.keys.of(table.state.get(Seat, seat))


def resuming(table, seq):
    return {"epoch": table.listing.epoch, "seq": seq}

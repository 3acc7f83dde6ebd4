"""CPU time of commands inside the server, from the bytes that come in to the bytes that would go out and be stored.

No socket or disk is involved. Each figure is the fastest of several batches, on a table put back between commands.
The last column forgets the pools, sheets and odds of earlier commands before each one.
"""

import gc
import time

import msgspec
from measuring import print_table

from d6table_protocol.codec import from_client
from d6table_rules.characters import pools, sources
from d6table_rules.combat import harm_odds, hit_odds
from d6table_rules.dice import odds
from d6table_rules.lifecycle import sheet
from d6table_rules.model.records import Seat
from d6table_server.fair_dice.dice_streams import Streams
from d6table_server.stores import Head
from d6table_server.table.registry import QUERIES
from support.play import Play

SHOT = {"attacker": "cop", "target": "thug", "weapon": "handgun", "distance": 8}
CASES = {
    "`damage`": ("damage", {"target": "cop", "dice": "6D"}),
    "`attack`, with a Dodge, in a fight": ("attack", SHOT),
    "`roll`": ("roll", {"character": "cop", "skill": "search", "difficulty": 3}),
    "`combat.next`, into a new round": ("combat.next", {}),
    "`override`": ("override", {"target": "cop", "field": "body_points", "value": 30}),
    "`character.create`, by a player": ("character.create", {"name": "New", "template": "cop"}),
    "`shop.buy`": ("shop.buy", {"character": "clerk", "item": "knife"}),
    "`remove`": ("remove", {"target": "clerk"}),
    "`clock.advance`, a minute": ("clock.advance", {"minutes": 1}),
    "`sheet`": ("sheet", {"character": "cop"}),
    "`odds.attack`": ("odds.attack", SHOT),
}


def staged(characters):
    play = Play()
    seat = play.join()
    play.character("cop", template="cop", owners=[seat], body_points=1000, armor_value=0)
    play.do("character.update", character="cop", points_prompt="never")
    play.character(
        "thug",
        template="terrorist",
        npc=True,
        skills={"dodge": 6},
        reactions="auto",
        body_points=1000,
        attributes={"instincts": 4},
    )
    play.character("clerk", template="bureaucrat", owners=[seat])
    for number in range(characters - 3):
        play.do("character.create", name=f"Extra {number}", template="soldier", npc=True)
    play.do("damage", target="cop", amount=1)
    play.do("combat.start", combatants=["cop", "thug"])
    play.do("combat.next")
    return play, seat


def microseconds(play, seat, op, args, *, batches=7, each=100, before=lambda: None):
    table, query = play.table, op in QUERIES
    sender = table.state.get(Seat, seat if op in ("character.create", "attack", "roll", "shop.buy") else "gm")
    scripted, table.chance = table.chance, Streams()
    table.confirm(Head(table.seq))
    saved, best = {kind: dict(records) for kind, records in table.state.maps.items()}, float("inf")
    for _ in range(batches):
        spent = 0
        for _ in range(each):
            data = msgspec.msgpack.encode({"type": "command", "id": str(next(play.ids)), "op": op, "args": args})
            before()
            start = time.thread_time_ns()
            table.query(sender, from_client(data)) if query else table.command(sender, from_client(data), 0.0)
            spent += time.thread_time_ns() - start
            for change in table.unstored:
                for kind in saved.keys() if change.edits else ():
                    if any(edit.collection == kind.collection for edit in change.edits):
                        table.state.maps[kind] = dict(saved[kind])
            table.confirm(Head(table.seq))
        best = min(best, spent / each / 1000)
    table.chance = scripted
    return best


def forget_commands():
    for cache in pools._POOLS, sources._CIRCUMSTANCES, sheet._TRAINING, sheet._LINES, harm_odds._RUNS:
        cache.clear()
    for function in hit_odds._defences, hit_odds._margins, hit_odds._amounts:
        function.cache_clear()


def forget_odds():
    forget_commands()
    odds.successes.cache_clear()
    odds.totals.cache_clear()


def main():
    tables = [staged(10), staged(500)]
    gc.freeze()
    rows = []
    for name, (op, args) in CASES.items():
        each = 10 if op in QUERIES else 100
        warm = [microseconds(*table, op, args, each=each) for table in tables]
        rows.append([name, *warm, microseconds(*tables[0], op, args, each=each, before=forget_commands)])
    for play, _ in tables:
        play.do("landmate.create", id="suit", model="guges")
        play.set("suit", pilot="thug", hit_points=10)
    for dice in (14, 100):
        for play, _ in tables:
            play.set("cop", skills__firearms=dice - 3)
        cold = [microseconds(*table, "odds.attack", SHOT, each=1, before=forget_odds) for table in tables]
        rows.append([f"`odds.attack`, uncached, {dice}D at a landmate", *cold, cold[0]])
    print_table(["Microseconds", "10 characters", "500 characters", "10, nothing cached"], rows)


if __name__ == "__main__":
    main()

"""Mean CPU time of the requests in whole fights, where wounds and conditions keep changing what is cached.

Each fighter reads their sheet, asks the odds against every enemy and attacks one at random. No two fights are alike.
"""

import gc
import random
import statistics
import time
from collections import defaultdict

import msgspec
from measuring import print_table

from d6table_protocol.codec import from_client
from d6table_rules.model.records import Character, Combat, Seat
from d6table_rules.values.refusal import Refusal
from d6table_server.table.registry import QUERIES
from support.play import Play

FIGHTS, TURNS, A_SIDE = 12, 50, 4


def timed(play, times, op, **args):
    table = play.table
    data = msgspec.msgpack.encode({"type": "command", "id": str(next(play.ids)), "op": op, "args": args})
    gm, start = table.state.get(Seat, "gm"), time.thread_time_ns()
    try:
        table.query(gm, from_client(data)) if op in QUERIES else table.command(gm, from_client(data), 0.0)
    except Refusal:
        return
    times[op].append((time.thread_time_ns() - start) / 1000)


def fight(times, chance):
    play, sides = Play(), {f"{side}{number}": side for side in "ab" for number in range(A_SIDE)}
    for id in sides:
        template = chance.choice(["cop", "soldier", "terrorist"])
        skills = {"dodge": chance.randint(1, 4), "firearms": chance.randint(1, 4)}
        play.do("character.create", id=id, name=id, template=template, npc=True, skills=skills)
    play.do("combat.start", combatants=list(sides))
    for _ in range(TURNS):
        state = play.table.state
        fighter = state.get(Character, state.get(Combat, "combat").turn)
        enemies = [id for id in sides if sides[id] != sides[fighter.id] and state.get(Character, id).body_points > 0]
        if not enemies:
            return
        shot = {"attacker": fighter.id, "weapon": chance.choice(list(fighter.weapons))}
        timed(play, times, "sheet", character=fighter.id)
        for enemy in enemies:
            timed(play, times, "odds.attack", **shot, target=enemy, distance=chance.randint(2, 40))
        timed(play, times, "attack", **shot, target=chance.choice(enemies), distance=chance.randint(2, 40))
        timed(play, times, "combat.next")


if __name__ == "__main__":
    gc.freeze()
    times, chance = defaultdict(list), random.Random(1)
    for _ in range(FIGHTS):
        fight(times, chance)
    rows = [[f"`{op}`", statistics.mean(each), statistics.median(each), len(each)] for op, each in times.items()]
    print_table(["Microseconds", "Mean", "Median", "Requests"], rows)

"""CPU time of commands and queries on a map of 5,000 segments with 60 things and a party of 8.

Each figure is for all but the socket and the disk: rules, sight, both views and the change to store.
"""

import random
import statistics
import time

from measuring import print_table
from sight import ROOMS, SIDE, building, somewhere, staged

from d6table_rules.values.refusal import Refusal

TIMES = 200


def row(name, call, requests):
    times, refused = [], 0
    for op, args in requests:
        start = time.process_time()
        try:
            refused += "refusal" in call(op, **args)
        except Refusal:
            refused += 1
        times.append((time.process_time() - start) * 1000)
    times.sort()
    return name, statistics.median(times), times[len(times) * 95 // 100], times[-1], f"{refused} of {len(times)}"


def moves(play, pick, op, metres, count=TIMES):
    """Players' moves to anywhere within so many metres, on the map or behind a wall as it happens."""
    for number in range(count):
        hero = play[f"c{number % 8}"]
        to = [round(min(max(each + pick.uniform(-metres, metres), 0.5), ROOMS * SIDE - 0.5), 2) for each in hero.at]
        yield op, {"by": hero.owners[0], "thing": hero.id, "to": to}


def rows():
    play = staged(pick := random.Random(1))
    walls = list(building(pick))
    yield row("A player's move of up to 3 m", play.do, moves(play, pick, "move", 3))
    yield row("A player's move of up to 10 m", play.do, moves(play, pick, "move", 7))
    placings = [("move", {"thing": f"c{n % 60}", "to": somewhere(pick)}) for n in range(TIMES)]
    yield row("The GM's move", play.do, placings)
    side = ROOMS * SIDE
    play.do("fog.reveal", points=[[0, 0], [side, 0], [side, side], [0, side]])
    yield row("A move of up to 10 m, the whole map known", play.do, moves(play, pick, "move", 7))
    yield row("`move.path`, up to 10 m", play.ask, moves(play, pick, "move.path", 7))
    yield row("`move.path`, across the map", play.ask, moves(play, pick, "move.path", 60, 24))
    doors = [id for id, wall in play.state()["map"]["walls"].items() if wall["kind"] == "door"]
    yield row("`door.set`", play.do, [("door.set", {"door": id, "open": n % 2 == 0}) for n, id in enumerate(doors)])
    yield row("`wall.add`", play.do, [("wall.add", {"points": [[n, 0.5], [n, 0.9]]}) for n in range(20)])
    single = [wall | {"points": wall["points"][n : n + 2]} for wall in walls for n in range(len(wall["points"]) - 1)]
    yield row(f"`walls.edit`, {len(single):,} walls", play.do, [("walls.edit", {"clear": True, "add": single})] * 3)


if __name__ == "__main__":
    print_table(["", "Median ms", "95th percentile", "Worst", "Refused"], list(rows()))

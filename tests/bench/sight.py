"""CPU time of a move with all its sight and views, on a map of 5,000 segments with 60 things and a party of 8."""

import random
import statistics
import time
from math import cos, sin, tau

from measuring import print_table

from support.fogged import give_picture
from support.play import Play

ROOMS, SIDE, MOVES = 10, 10, 400


def building(pick):
    """A hundred rooms with open doorways, each with round pillars and a bench."""
    for left in range(0, ROOMS * SIDE, SIDE):
        for top in range(0, ROOMS * SIDE, SIDE):
            yield {"points": [[left, top + 4], [left, top], [left + 4, top]], "kind": "wall"}
            yield {"points": [[left, top + 6], [left, top + SIDE]], "kind": "wall"}
            yield {"points": [[left + 6, top], [left + SIDE, top]], "kind": "wall"}
            yield {"points": [[left + 4, top], [left + 6, top]], "kind": "door", "open": pick.random() < 0.5}
            yield {"points": [[left + 6, top + 1], [left + 9, top + 1]], "kind": "low"}
            for x, y in ((2, 2), (8, 8), (2, 8), (8, 2.5)):
                ring = [[left + x + 0.4 * cos(n * tau / 11), top + y + 0.4 * sin(n * tau / 11)] for n in range(11)]
                yield {"points": [*ring, ring[0]], "kind": "wall"}


def staged(pick):
    play = Play()
    play.do("map.set", width=ROOMS * SIDE, height=ROOMS * SIDE)
    play.do("walls.edit", add=list(building(pick)))
    give_picture(play, 8192, 8192)
    for number in range(60):
        owners = [play.join(f"Player {number}")] if number < 8 else []
        play.character(f"c{number}", npc=not owners, owners=owners, at=somewhere(pick), weapons=["handgun"])
    return play


def somewhere(pick):
    return [pick.randrange(ROOMS) * SIDE + round(pick.uniform(3, 7), 2) for _ in "xy"]


def row(name, play, commands):
    times, sizes = [], []
    for op, args in commands:
        start = time.process_time()
        play.do(op, **args)
        times.append((time.process_time() - start) * 1000)
        sizes.append(len(play.table.unstored[-1].update_for("spectator")))
    return name, statistics.median(times), max(times), statistics.median(sizes)


def steps(play, pick):
    for number in range(MOVES):
        hero = play[f"c{number % 8}"]
        to = [each // SIDE * SIDE + round(pick.uniform(3, 7), 2) for each in hero.at]
        yield "move", {"by": hero.owners[0], "thing": hero.id, "to": to}


def rows():
    play = staged(pick := random.Random(1))
    jumps = [("move", {"thing": f"c{n % 8}", "to": somewhere(pick)}) for n in range(MOVES)]
    yield row("A player's move within a room", play, steps(play, pick))
    yield row("A member put down on new ground", play, jumps[:40])
    yield row("The same, as the map fills in", play, jumps[40:])
    moves = [("move", {"thing": f"c{8 + n % 52}", "to": somewhere(pick)}) for n in range(MOVES)]
    yield row("An NPC's move", play, moves)
    doors = [id for id, wall in play.state()["map"]["walls"].items() if wall["kind"] == "door"]
    yield row("A door", play, [("door.set", {"door": id, "open": open}) for id in doors[:20] for open in (True, False)])
    yield row("A roll", play, [("roll", {"character": "c0", "skill": "search"})] * MOVES)


if __name__ == "__main__":
    print_table(["Command", "Median ms", "Worst ms", "Bytes to a spectator"], list(rows()))

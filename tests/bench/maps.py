"""CPU time of commands and queries on large maps, with 60 things and a party of 8.

Each figure is for all but the socket and the disk: rules, sight, both views and the change to store. Name Universal VTT
files as arguments to measure on those instead.
"""

import random
import statistics
import sys
import time
from contextlib import suppress
from math import cos, dist, sin, tau
from pathlib import Path

from measuring import print_table

from d6table_rules.model.records import Character, Map
from d6table_rules.space.layouts import layout
from d6table_rules.space.points import clamped, rounded, towards
from d6table_rules.values.refusal import Refusal
from d6table_server.pictures import uvtt
from support.fogged import give_picture
from support.play import Play

SIDE, TIMES, PARTY, THINGS = 100, 120, 8, 60


def halls(pick):
    """A hundred rooms with doorways, each with four round pillars and a bench."""
    for left in range(0, SIDE, 10):
        for top in range(0, SIDE, 10):
            yield {"points": [[left, top + 4], [left, top], [left + 4, top]], "kind": "wall"}
            yield {"points": [[left, top + 6], [left, top + 10]], "kind": "wall"}
            yield {"points": [[left + 6, top], [left + 10, top]], "kind": "wall"}
            yield {"points": [[left + 4, top], [left + 6, top]], "kind": "door", "open": pick.random() < 0.5}
            yield {"points": [[left + 6, top + 1], [left + 9, top + 1]], "kind": "low"}
            for x, y in ((2, 2), (8, 8), (2, 8), (8, 2.5)):
                ring = [[left + x + 0.4 * cos(n * tau / 11), top + y + 0.4 * sin(n * tau / 11)] for n in range(11)]
                yield {"points": [*ring, ring[0]], "kind": "wall"}


def offices(pick):
    """Rooms of 4 m, drawn a metre at a time. Most sides have a gap or a door."""
    for across in range(0, SIDE, 4):
        for start in range(0, SIDE, 4):
            for turn in (1, -1):
                way_out = start + pick.randrange(5)
                for along in range(start, start + 4):
                    points = [[across, along][::turn], [across, along + 1][::turn]]
                    if along != way_out:
                        yield {"points": points, "kind": "wall"}
                    elif pick.random() < 0.5:
                        yield {"points": points, "kind": "door", "open": pick.random() < 0.5}


def rubble(pick):
    """Loose walls of 30 cm to 1 m, at all angles."""
    for _ in range(5_000):
        start = pick.uniform(1, SIDE - 1), pick.uniform(1, SIDE - 1)
        points = [rounded(start), rounded(towards(start, pick.uniform(0, 360), pick.uniform(0.3, 1)))]
        yield {"points": points, "kind": pick.choice(["wall"] * 44 + ["low"] * 5 + ["door"])}


class Scene:
    """The party and a dozen foes stand near the middle, and the other foes anywhere."""

    def __init__(self, size, walls):
        self.play, self.pick, self.size = Play(), random.Random(1), size
        play = self.play
        play.do("map.set", width=size[0], height=size[1])
        play.do("walls.edit", add=walls)
        give_picture(play, 8192, 8192)
        middle = size[0] / 2 + 5, size[1] / 2 + 5
        for number in range(THINGS):
            owners = [play.join(f"Player {number}")] if number < PARTY else []
            at = self.around(middle, 8) if number < PARTY + 12 else self.anywhere()
            play.character(f"c{number}", npc=not owners, owners=owners, at=at, weapons=["handgun"])
            play.set(f"c{number}", gear={"grenade": 1}, points_prompt="never")

    def anywhere(self):
        return rounded([self.pick.uniform(0, side) for side in self.size])

    def around(self, point, metres):
        return clamped(
            rounded(towards(point, self.pick.uniform(0, 360), metres * self.pick.random() ** 0.5)), self.size
        )

    def heroes(self, count=TIMES):
        for number in range(count):
            hero = self.play[f"c{number % PARTY}"]
            yield hero, {"by": hero.owners[0]}

    def moves(self, metres, count=TIMES):
        """To anywhere that near, be it in view, behind a wall or on ground not yet seen."""
        return (by | {"thing": hero.id, "to": self.around(hero.at, metres)} for hero, by in self.heroes(count))

    def drags(self):
        for hero, by in self.heroes(PARTY):
            angle = self.pick.uniform(0, 360)
            for step in range(1, 21):
                yield by | {"thing": hero.id, "to": clamped(rounded(towards(hero.at, angle, step / 2)), self.size)}

    def throws(self):
        walls = layout(self.play.table.state.get(Map, "map").walls)
        for hero, by in self.heroes():
            while not walls.sees(hero.at, at := self.around(hero.at, 12)):
                pass
            yield by | {"attacker": hero.id, "weapon": "grenade", "at": at}

    def shots(self):
        foes = [each for each in self.play.table.state.all(Character) if each.npc and not each.unseen]
        walls = layout(self.play.table.state.get(Map, "map").walls)
        pairs = [(hero, by, foe) for hero, by in self.heroes(PARTY) for foe in foes if walls.sees(hero.at, foe.at)]
        for hero, by, foe in self.pick.choices(pairs, k=TIMES):
            yield (
                by | {"attacker": hero.id, "target": foe.id, "weapon": next(iter(hero.weapons))},
                dist(hero.at, foe.at),
            )

    def measure(self, op, requests, *, undo=False):
        """Refused commands are left out, since they are quick."""
        times, play = [], self.play
        call = play.ask if op.startswith(("odds.", "move.")) else play.do
        for args in requests:
            start = time.process_time()
            with suppress(Refusal):
                call(op, **args)
                times.append((time.process_time() - start) * 1000)
                if undo:
                    play.do("undo")
        return f"{statistics.median(times):.2f} / {sorted(times)[len(times) * 95 // 100]:.1f}" if times else "-"

    def figures(self):
        play, measure, (width, height) = self.play, self.measure, self.size
        shots = list(self.shots())
        yield "`attack`", measure("attack", [args for args, _ in shots], undo=True)
        aims = [by | {"attacker": hero.id, "weapon": next(iter(hero.weapons))} for hero, by in self.heroes()]
        yield "`odds.targets`", measure("odds.targets", aims)
        yield "A grenade's `odds.attack`", measure("odds.attack", self.throws())
        yield "A player's move of up to 3 m", measure("move", self.moves(3))
        yield "A player's move of up to 10 m", measure("move", self.moves(10))
        yield "`move.path` through a drag of 10 m", measure("move.path", self.drags())
        placings = [{"thing": f"c{n % THINGS}", "to": self.around(play[f"c{n % THINGS}"].at, 10)} for n in range(TIMES)]
        yield "The GM moves a member", measure("move", [each for each in placings if not play[each["thing"]].npc])
        yield "The GM moves an NPC", measure("move", [each for each in placings if play[each["thing"]].npc])
        walls, at = play.table.state.get(Map, "map").walls, play["c0"].at
        doors = sorted((dist(at, wall.points[0]), id, wall.open) for id, wall in walls.items() if wall.kind == "door")
        yield "A door near the party", measure("door.set", [{"door": id, "open": not was} for _, id, was in doors[:20]])
        yield "`wall.add`", measure("wall.add", [{"points": [[n, 0.5], [n, 0.9]]} for n in range(10)])
        play.do("fog.reveal", points=[[0, 0], [width, 0], [width, height], [0, height]])
        yield "All known: a move of up to 10 m", measure("move", self.moves(10))
        yield "All known: `move.path` through a drag", measure("move.path", self.drags())
        yield "All known: `move.path`, up to 60 m", measure("move.path", self.moves(60, 12))
        play.do("map.clear")
        typed = [args | {"distance": round(metres, 2)} for args, metres in shots]
        yield "`attack` with no map", measure("attack", typed, undo=True)


def scenes(files):
    for path in map(Path, files):
        with path.open("rb") as file:
            found = uvtt.read(file, 1.5)
        yield (
            path.stem,
            (found.width, found.height),
            [{"points": each.points, "kind": each.kind} for each in found.walls],
        )
    for make in () if files else (halls, offices, rubble):
        yield make.__name__.title(), (SIDE, SIDE), list(make(random.Random(1)))


if __name__ == "__main__":
    columns = {name: dict(Scene(size, walls).figures()) for name, size, walls in scenes(sys.argv[1:])}
    rows = [[row, *(each[row] for each in columns.values())] for row in next(iter(columns.values()))]
    print_table(["Median / 95th percentile, ms", *columns], rows)

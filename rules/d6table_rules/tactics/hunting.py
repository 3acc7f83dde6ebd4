"""Looking for an enemy when none is in sight: first where one was last known to be, and then all over the map."""

from itertools import product
from math import ceil, dist
from typing import cast

from d6table_rules.maps.doors import SetDoor
from d6table_rules.model.map import Point
from d6table_rules.space.points import bearing, between, is_inside, rounded, towards
from d6table_rules.tactics.ground import Ground, Walk
from d6table_rules.tactics.lazy import keep
from d6table_rules.tactics.places import walk_towards
from d6table_rules.tactics.plans import Plan, Purpose, Step
from d6table_rules.tactics.turn import Turn
from d6table_rules.values.copies import replace, without

SPACING, MOST_ALONG_A_SIDE, MOST_DOORS = 3.0, 40, 500
ARRIVED = 2.0
"""How near to a lead one must come to give it up."""
WAYS_TRIED = 8
"""In one turn. Finding that there is no way can take long."""


def follow(turn: Turn, walk: Walk, purpose: Purpose, about: str | None = None) -> tuple[Step, ...]:
    steps = turn.move(walk.path, purpose, about)
    return (*steps, Step("door.set", SetDoor(door=walk.door, open=True, character=turn.id))) if walk.door else steps


def hunt(turn: Turn, ground: Ground, at: Point) -> Plan | None:
    """None if there is nowhere to go just now."""
    steps = _follow_a_lead(turn, ground, at) or _search(turn, ground, at)
    return turn.plan(*steps, goes_on=True) if steps else None


def _follow_a_lead(turn: Turn, ground: Ground, at: Point) -> tuple[Step, ...]:
    known = turn.known
    for metres, id, lead in sorted((dist(at, lead), id, lead) for id, lead in known.memory.leads.items())[:WAYS_TRIED]:
        if metres <= ARRIVED and ground.sees[at, lead]:
            known.memory = replace(known.memory, leads=without(known.memory.leads, id))
        elif (walk := walk_towards(turn, ground, at, lead)) and (steps := follow(turn, walk, "lead", id)):
            return steps
    return ()


def _search(turn: Turn, ground: Ground, at: Point) -> tuple[Step, ...]:
    """A searcher keeps to one goal until it has been seen, or they might turn back and forth between two."""
    known, places, steps = turn.known, _places(ground), cast(tuple[Step, ...], ())
    searched, goal = int(known.memory.searched, 16), known.memory.goals.get(turn.id)
    for each in known.standing:
        searched |= _seen_from(ground, each.at) if each.at else 0
    left = sorted((point != goal, dist(at, point), n) for n, point in enumerate(places) if not searched >> n & 1)
    for _, _, n in left[:WAYS_TRIED]:
        if (walk := walk_towards(turn, ground, at, goal := places[n])) and (steps := follow(turn, walk, "search")):
            break
        searched |= 1 << n
    goals = {**known.memory.goals, turn.id: goal} if steps and goal else without(known.memory.goals, turn.id)
    # With nowhere left the search starts over, since the enemy may have moved.
    known.memory = replace(known.memory, searched=f"{searched if left else 0:x}", goals=goals)
    return steps


def _places(ground: Ground) -> list[Point]:
    """A lattice over the map, and both sides of each door for the rooms that are too small to hold a point of it."""
    if not (places := cast(list[Point] | None, ground.extras.get("places"))):
        counts = [(side, min(ceil(side / SPACING), MOST_ALONG_A_SIDE)) for side in ground.size]
        points = list(product(*([side * (n + 0.5) / count for n in range(count)] for side, count in counts)))
        doors = [each.points for _, each in sorted(ground.map.walls.items()) if each.kind == "door"][:MOST_DOORS]
        points += (towards(between(a, b, 0.5), bearing(a, b) + turn, 0.5) for a, b, *_ in doors for turn in (90, -90))
        inside = [rounded(each) for each in points if is_inside((each[0], each[1]), ground.size)]
        places = ground.extras["places"] = [ground.layout.nearest_free(each, ground.size) for each in inside]
    return places


def _seen_from(ground: Ground, at: Point) -> int:
    if (bits := cast(int | None, ground.extras.get(at))) is None:
        bits = sum(ground.layout.sees(at, each) << n for n, each in enumerate(_places(ground)))
        keep(ground.extras, at, bits, 5_000)
    return bits

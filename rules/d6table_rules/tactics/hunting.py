"""Looking for an enemy when none is in sight: first where one was last known to be, and then all over the map."""

from collections.abc import Iterator
from itertools import islice
from math import dist

from d6table_rules.maps.doors import SetDoor
from d6table_rules.model.map import Point
from d6table_rules.tactics.ground import Ground, Walk
from d6table_rules.tactics.places import walk_towards
from d6table_rules.tactics.plans import Plan, Purpose, Step
from d6table_rules.tactics.turn import Turn
from d6table_rules.values.copies import replace, without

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
    known, places = turn.known, ground.to_search
    steps: tuple[Step, ...] = ()
    searched, goal = int(known.memory.searched or "0", 16), known.memory.goals.get(turn.id)
    for eye in known.eyes:
        searched |= ground.searched_from[eye]
    is_over = not ~searched & ((1 << len(places)) - 1)
    for n in islice(_left_to_search(places, searched, at, goal), WAYS_TRIED):
        if (walk := walk_towards(turn, ground, at, goal := places[n])) and (steps := follow(turn, walk, "search")):
            break
        searched |= 1 << n
    goals = {**known.memory.goals, turn.id: goal} if steps and goal else without(known.memory.goals, turn.id)
    # With nowhere left the search starts over, since the enemy may have moved.
    known.memory = replace(known.memory, searched=f"{searched:x}" if searched and not is_over else "", goals=goals)
    return steps


def _left_to_search(places: list[Point], searched: int, at: Point, goal: Point | None) -> Iterator[int]:
    """The goal, which most often will do, and then the rest from the nearest."""
    if goal in places and not searched >> (n := places.index(goal)) & 1:
        yield n
    left = sorted([(dist(at, point), n) for n, point in enumerate(places) if not searched >> n & 1 and point != goal])
    yield from (n for _, n in left)

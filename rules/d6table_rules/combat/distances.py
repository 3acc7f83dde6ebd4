"""How far apart two things are: by the map if both are on it, or else as anyone last said."""

from collections.abc import Iterable
from math import dist
from typing import TYPE_CHECKING

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, rule
from d6table_rules.maps.positions import all_things, body, position
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Cover, Distance, Landmate, Thing
from d6table_rules.space.layouts import layout
from d6table_rules.values.bounded import Metres, Ref
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

if TYPE_CHECKING:
    from d6table_rules.space.layout import Layout

NEAR_ENOUGH = 0.051
"""In metres. A typed distance that is the map's to one decimal is not another distance."""


def _spot(thing: Thing) -> str:
    """A landmate is wherever its pilot is."""
    return thing.pilot or thing.id if type(thing) is Landmate else thing.id


def _key(first: Thing, second: Thing) -> str:
    return " ".join(sorted((_spot(first), _spot(second))))


def measured(game: Game, first: Thing, second: Thing) -> float | None:
    """Between their centres, if both are on the map."""
    here = position(game, first)
    there = here and position(game, second)
    return round(dist(here, there), 2) if here and there else None


def agreed_distance(game: Game, on_the_map: float, said: float | None, subject: str) -> float:
    """The map's distance, unless the GM has given another."""
    if said is None or abs(said - on_the_map) <= NEAR_ENOUGH:
        return on_the_map
    if not game.is_gm:
        raise AgainstRules(f"{subject} {on_the_map:g} m away on the map, not {said:g}. Leave the distance out.")
    return said


def between(game: Game, first: Thing, second: Thing, said: float | None = None) -> float | None:
    """The distance. Off the map, `said` replaces it from now on."""
    if (metres := measured(game, first, second)) is not None:
        return metres if said is None else agreed_distance(game, metres, said, f"{game.name(second)} is")
    known = game.get(Distance, _key(first, second))
    if said is not None and not (known and known.metres == said):
        known = game.put(Distance(id=_key(first, second), metres=said))
    return known.metres if known else None


def can_be_harmed(thing: Thing) -> bool:
    if isinstance(thing, Character):
        return thing.wound_state != "dead"
    return thing.body_points > 0 if isinstance(thing, Cover) else getattr(thing, "status", None) != "destroyed"


def near(game: Game, walls: "Layout", point: Point, reach: float) -> list[tuple[Thing, float]]:
    """All on the map that a blast at this point reaches, seen or not, the nearest first."""
    return [(game.thing(each.id) or each, metres) for each, metres in reached(all_things(game), walls, point, reach)]


def reached(things: Iterable[Thing], walls: "Layout", point: Point, reach: float) -> list[tuple[Thing, float]]:
    """Those of some things that a blast at this point reaches."""
    close = [
        (metres, each.id, each)
        for each in things
        if each.at
        and (metres := round(dist(point, each.at), 2)) <= reach
        and can_be_harmed(each)
        and walls.sees(point, each.at)
    ]
    return [(thing, metres) for metres, _, thing in sorted(close)]


def around(game: Game, centre: Thing, reach: float) -> list[tuple[Thing, float]]:
    """The others within reach of a blast at this thing."""
    spots = {centre.id, _spot(centre)}
    others = (
        (set(each.id.split()) - spots, each.metres) for each in sorted(game.all(Distance), key=lambda each: each.id)
    )
    said = [
        (thing, metres)
        for ids, metres in others
        if len(ids) == 1
        and metres <= reach
        and (thing := game.thing(ids.pop()))
        and measured(game, centre, thing) is None
    ]
    if not (at := position(game, centre)) or not (map := game.map):
        return said
    return [each for each in near(game, layout(map.walls), at, reach) if each[0].id != body(game, centre).id] + said


def share_place(game: Game, newcomer: Thing, there: Thing) -> None:
    """Give one thing another's distances, as when a pilot climbs in or out. None is kept between the two."""
    for distance in game.all(Distance):
        ids = set(distance.id.split())
        if ids == {newcomer.id, there.id}:
            game.remove(distance)
        elif there.id in ids:
            game.put(Distance(id=" ".join(sorted(ids - {there.id} | {newcomer.id})), metres=distance.metres))


def forget(game: Game, thing: Thing) -> None:
    for distance in game.all(Distance):
        if thing.id in distance.id.split():
            game.remove(distance)


class Measure(Args, kw_only=True):
    first: Ref
    second: Ref
    metres: Metres


def _require_either_owned(game: Game, args: Measure) -> None:
    first, second = game.find(Thing, args.first), game.find(Thing, args.second)
    if not game.commands(first) and not game.commands(second):
        raise Forbidden("A player may only give distances to or from their own character.")


@rule("distance.set", "owner", owns=_require_either_owned)
def measure(game: Game, args: Measure) -> None:
    """Say how far apart two things are, unless both are on the map. It holds until it is said again."""
    first, second = game.find(Thing, args.first), game.find(Thing, args.second)
    if _spot(first) == _spot(second):
        raise Invalid("A distance is between two different things.")
    if (metres := measured(game, first, second)) is not None:
        raise AgainstRules(f"Both are on the map, {metres:g} m apart. Move one of them instead.")
    between(game, first, second, args.metres)
    game.log("distance", first, f"is {args.metres:g} m from", second)

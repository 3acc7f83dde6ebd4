"""Whom an attack is aimed at or may catch, at what range and behind what. With no map, the sender gives these."""

from bisect import bisect_left
from math import dist

from d6table_rules.catalog.entries import Ranges
from d6table_rules.catalog.modifiers import Modifier, resolve
from d6table_rules.characters.pools import difficulty_added, situations
from d6table_rules.characters.sources import circumstances
from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.blasts import in_reach, warn_of_blast
from d6table_rules.combat.damage import exposed, occupant, rank_of
from d6table_rules.combat.distances import agreed_distance, between, measured, near
from d6table_rules.combat.line_of_fire import COVER, Line, in_arc, outline_of, terrain_of, worst_of_each_group
from d6table_rules.combat.wielding import Wielded
from d6table_rules.engine.game import Game
from d6table_rules.maps.positions import REACH, position
from d6table_rules.model.map import Point
from d6table_rules.model.pending import Lob, Mark
from d6table_rules.model.records import Character, Cover, Map, Thing
from d6table_rules.space.points import is_inside
from d6table_rules.values.bounded import Value
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

POINT_BLANK, SHORT = 2, 3
ARMS_LENGTH, WALK = 1, 10
"""In metres: where a blow leaves two who are off the map, and how far apart they may have been."""


class Marked(Value):
    marks: tuple[Mark, ...]
    situation: tuple[str, ...]
    """For the attack's pool: the sender's, with the map's cover and zones."""
    overruled: tuple[str, ...] = ()
    lob: Lob | None = None


def farthest(ranges: Ranges) -> float:
    return ranges[3] * 2


def range_difficulty(ranges: Ranges, metres: float | None, weapon: str) -> int:
    if metres is None:
        return SHORT
    if metres < ranges[0]:
        return POINT_BLANK
    ends = (*ranges[1:], ranges[3] * 1.5, farthest(ranges))
    if metres > ends[-1]:
        raise AgainstRules(f"{metres:,g} m is out of range: {weapon} reaches {ends[-1]:,g} m at the very most.")
    return SHORT + bisect_left(ends, metres)


def marks_for(game: Game, attacker: Character, target: Thing | None, wielded: Wielded, args: Attack) -> Marked:
    origin, end = position(game, attacker), position(game, target) if target else args.at
    if origin and end and (map := game.map):
        if wielded.harm.blast:
            return _thrown_on_the_map(game, map, attacker, origin, target, end, wielded, args)
        if target:
            return _on_the_map(game, map, attacker, origin, target, end, wielded, args)
    if not target:
        raise AgainstRules(f"{attacker.name} is not on a map, and so cannot aim at a point. Choose a target.")
    return Marked(_off_the_map(game, attacker, target, wielded, args), args.situation)


def _mark(game: Game, attacker: Character, wielded: Wielded, thing: Thing, metres: float | None) -> Mark:
    base = range_difficulty(wielded.ranges, metres, wielded.name) if wielded.ranges else wielded.difficulty
    modifiers: list[Modifier] = []
    if not wielded.melee and (victim := occupant(game, thing)) and victim.conditions:
        tags = {"shot-at", "point-blank"} if base == POINT_BLANK else {"shot-at"}
        modifiers = resolve(circumstances(game, victim).sources, tags)
    rank = game.catalog.scales[wielded.scale or attacker.scale].rank
    return Mark(thing.id, base, tuple(modifiers), metres, scale=rank - rank_of(game, thing))


def _named_cover(game: Game, args: Attack) -> str | None:
    return args.behind if args.behind is not None and game.find(Cover, args.behind).body_points else None


def _once_each(game: Game, marks: list[Mark]) -> tuple[Mark, ...]:
    """A pilot and their suit are one target, however each was named."""
    unique: dict[str, Mark] = {}
    for each in marks:
        thing = game.thing(each.target)
        unique.setdefault(exposed(game, thing).id if thing else each.target, each)
    return tuple(unique.values())


def _typed_distance(attacker: Character, args: Attack) -> float | None:
    """A thrower who is listed among those nearby has given the distance there."""
    if not args.nearby:
        return args.distance
    given = {metres for id, metres in args.nearby.items() if id in (attacker.id, attacker.landmate)}
    if args.distance is not None:
        given.add(args.distance)
    if len(given) > 1:
        raise Invalid(f"{attacker.name} cannot be both {min(given):g} m and {max(given):g} m from the target.")
    return given.pop() if given else None


def _further_mark(game: Game, attacker: Character, wielded: Wielded, first: Mark, thing: Thing, args: Attack) -> Mark:
    """One of a spray's. With no distance of their own, they are as far off as the first target."""
    known = between(game, attacker, thing)
    mark = _mark(game, attacker, wielded, thing, first.metres if known is None else known)
    return replace(mark, bystander=thing.id in args.bystanders or thing.id not in args.also)


def _off_the_map(game: Game, attacker: Character, target: Thing, wielded: Wielded, args: Attack) -> tuple[Mark, ...]:
    if wielded.melee and (args.distance or 0) > WALK:
        raise AgainstRules(f"{args.distance:,g} m is too far for melee: a round's walk is {WALK} m. Run first.")
    metres = between(game, attacker, target, ARMS_LENGTH if wielded.melee else _typed_distance(attacker, args))
    first = _mark(game, attacker, wielded, target, metres)
    if wielded.harm.blast:
        caught = in_reach(game, target, wielded.harm.blast, args.nearby)
        warn_of_blast(game, "The blast can catch", attacker, caught)
        return tuple(Mark(thing.id, first.base, metres=each) for thing, each in caught)
    if args.behind is not None:
        first = replace(first, behind=_named_cover(game, args))
    if args.mode != "spray":
        return (first,)
    others = (game.find(Thing, id) for id in (*args.also, *args.bystanders))
    return _once_each(game, [first, *(_further_mark(game, attacker, wielded, first, each, args) for each in others)])


def _ruled_line(game: Game, target: Thing, line: Line, args: Attack) -> Line:
    """The map's line, unless the GM has given the target other cover."""
    typed = next((id for id in args.situation if id in COVER), None)
    if not (typed or args.behind or args.in_the_open):
        return line
    ruled = Line(line.zones, typed, _named_cover(game, args))
    if ruled == line or game.is_gm:
        return ruled
    if line.blocked:
        return line
    shelter = game.thing(line.behind)
    if shelter:
        found = f"is behind {game.name(shelter)}"
    else:
        found = f"has {game.catalog.situations[line.cover].name.lower() if line.cover else 'no cover'}"
    raise Forbidden(f"On the map, {game.name(target)} {found}. Leave cover out: only the GM overrules the map.")


def _situation(game: Game, line: Line, args: Attack) -> tuple[str, ...]:
    found = line.situation
    if args.situation:
        situations(game, args.situation)
        found = (*(id for id in args.situation if id not in COVER), *found)
    return worst_of_each_group(game, found)


def _require_a_line(game: Game, attacker: Character, target: Thing, line: Line) -> None:
    if line.blocked:
        raise AgainstRules(f"{attacker.name} has no clear line to {game.name(target)}. Move first.")


def _on_the_map(
    game: Game, map: Map, attacker: Character, origin: Point, target: Thing, end: Point, wielded: Wielded, args: Attack
) -> Marked:
    terrain = terrain_of(game, map)
    found = terrain.blow(origin, end) if wielded.melee else terrain.shots[origin, end, outline_of(game, target)]
    line, on_the_map = _ruled_line(game, target, found, args), measured(game, attacker, target) or 0
    metres = on_the_map if args.distance is None else between(game, attacker, target, args.distance) or 0
    if wielded.melee and metres > REACH:
        raise AgainstRules(f"{game.name(target)} is {metres:g} m away, and a blow reaches {REACH:g} m. Move closer.")
    _require_a_line(game, attacker, target, line)
    overruled = ("range",) * (metres != on_the_map) + ("cover",) * (line != found)
    first = replace(_mark(game, attacker, wielded, target, metres), behind=line.behind)
    situation = _situation(game, line, args)
    if args.mode != "spray":
        return Marked((first,), situation, overruled)

    named = [game.find(Thing, id) for id in (*args.also, *args.bystanders)]
    aims = [end, *filter(None, (position(game, each) for each in named if each.id in args.also))]
    reach = farthest(wielded.ranges) if wielded.ranges else 0
    own_body = exposed(game, attacker)
    standing = [
        each
        for each in in_arc(game, origin, aims)
        if each is not own_body and (measured(game, attacker, each) or 0) <= reach
    ]
    marks, in_the_pool = {exposed(game, target).id: first}, difficulty_added(game, attacker, situation)
    for thing in (*named, *standing):
        # A pilot and their suit are one target, however each was named.
        if (id := exposed(game, thing).id) in marks:
            continue
        at = position(game, thing)
        own = terrain.shots[origin, at, outline_of(game, thing)] if at else Line(())
        if thing.id in args.also:
            _require_a_line(game, attacker, thing, own)
        elif own.blocked or (at and not game.is_gm and exposed(game, thing) not in standing):
            continue
        mark = _further_mark(game, attacker, wielded, first, thing, args)
        # The pool has the first target's cover and zones, so each of the others carries the difference.
        more = difficulty_added(game, attacker, _situation(game, own, args)) - in_the_pool
        modifiers = mark.modifiers + (Modifier("Cover and zones", difficulty=more),) * bool(more)
        marks[id] = replace(mark, modifiers=modifiers, behind=own.behind)
    unique = tuple(marks.values())
    in_the_way = ((game.thing(each.target), each.metres or 0) for each in unique if each.bystander)
    warn_of_blast(game, "The spray can hit", attacker, ((thing, far) for thing, far in in_the_way if thing))
    return Marked(unique, situation, overruled)


def _thrown_on_the_map(
    game: Game,
    map: Map,
    attacker: Character,
    origin: Point,
    target: Thing | None,
    end: Point,
    wielded: Wielded,
    args: Attack,
) -> Marked:
    """The first mark is the throw. Any others are off the map or placed by the GM: the rest wait for it to land."""
    if not is_inside(end, (map.width, map.height)):
        raise Invalid("That point is off the map.")
    terrain = terrain_of(game, map)
    blocked = not terrain.walls.sees(origin, end)
    if blocked and not (game.is_gm and args.in_the_open):
        raise AgainstRules(f"{attacker.name} cannot see that spot. A grenade goes to a point in the thrower's sight.")
    found = round(dist(origin, end), 2)
    metres = agreed_distance(game, found, args.distance, "That spot is")
    base = range_difficulty(wielded.ranges, metres, wielded.name) if wielded.ranges else wielded.difficulty

    bands = wielded.harm.blast
    placed = {
        exposed(game, thing).id: (thing, far)
        for thing, far in (in_reach(game, target, bands, {})[1:] if target else ())
        if not position(game, thing)
    }
    for id, said in args.nearby.items():
        thing = game.find(Thing, id)
        there = round(dist(end, at), 2) if (at := position(game, thing)) else None
        if there is None or agreed_distance(game, there, said, f"From there, {game.name(thing)} is") != there:
            placed[exposed(game, thing).id] = thing, said
    on_the_map = [each for each in near(game, terrain.walls, end, bands[-1].metres) if each[0].id not in placed]
    warn_of_blast(game, "The blast can catch", attacker, (*on_the_map, *placed.values()))
    marks = Mark(target.id if target else "", base, metres=0), *(Mark(id, base, metres=placed[id][1]) for id in placed)
    overruled = ("range",) * (metres != found) + ("cover",) * blocked
    situation = _situation(game, Line(terrain.zones(origin, end)), args)
    return Marked(marks, situation, overruled, Lob(origin, end, metres))

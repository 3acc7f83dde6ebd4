"""The party's shared sight: keeping it up to date, and the questions that other rules ask of it.

`Game.look` calls `_look` before anything is logged or rolled, and at the end of every command, so no rule has to.
Geometry is imported only once there is a map with fog.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from d6table_rules.characters.conditions import incapacity
from d6table_rules.characters.qualities import qualities
from d6table_rules.engine.game import LOOKS, Game
from d6table_rules.engine.map_projection import as_it_looks
from d6table_rules.engine.names import introduce
from d6table_rules.engine.projection import looks_of
from d6table_rules.engine.viewer import is_hidden, is_listed
from d6table_rules.maps.positions import THINGS, all_things, position, standing_for, width
from d6table_rules.model.map import Point, Wall
from d6table_rules.model.records import NO_PLAYER, Character, Cover, Landmate, LastSeen, Map, Record, Thing
from d6table_rules.model.sight import SIGHT_KINDS, Fog, KnownWall, Lookout
from d6table_rules.space.boxes import Box
from d6table_rules.space.changes import changed_ids
from d6table_rules.space.layouts import layout

if TYPE_CHECKING:
    from d6table_rules.space.explored import Explored
    from d6table_rules.space.layout import Layout
    from d6table_rules.space.views import View

MARGIN = 0.1
"""Round a view, for the gaps between walls that count as closed."""
OF_THE_MAP = "zones", "width", "height", "fog", "picture"
OF_ANY_THING = "at", "hidden", "owners", "unseen"
WATCHED: dict[type[Record], Callable[[Any], object]] = {
    Map: attrgetter("walls", *OF_THE_MAP),
    Character: attrgetter(*OF_ANY_THING, "npc", "side", "scale", "landmate"),
    Landmate: attrgetter(*OF_ANY_THING, "pilot", "model"),
    Cover: attrgetter(*OF_ANY_THING),
}
"""What sight depends on, besides who is conscious."""
HEALTH = attrgetter("wound_state", "conditions")


def is_of_the_party(game: Game, thing: Thing) -> bool:
    """Player characters, friendly NPCs whom a player runs, and their landmates."""
    if type(thing) is Landmate and thing.pilot and (pilot := game.peek(Character, thing.pilot)):
        thing = pilot
    if type(thing) is Character:
        return not thing.npc or (thing.side == "friend" and thing.owners not in NO_PLAYER)
    return type(thing) is Landmate and thing.owners not in NO_PLAYER


def party_sees_point(game: Game, point: Point) -> bool:
    """Whether the party sees it now, whoever the sender is."""
    if not (map := _fogged(game)):
        return True
    game.look()
    return any(layout(map.walls).sees(each.at, point) for each in game.peek_all(Lookout))


def eyes_on(game: Game, box: Box) -> list[Point]:
    """Where those of the party stand who may see something in a box."""
    return [each.at for each in game.peek_all(Lookout) if _reach(each).meets(box)]


def explored(game: Game, box: Box | None = None) -> "Explored | None":
    """The ground that the sender knows, or None if they know it all. Given a box, it holds good only there."""
    if game.is_gm or not (map := _fogged(game)):
        return None
    from d6table_rules.maps.exploring import explored_ground

    return explored_ground(game, map, box)


def known_wall(game: Game, id: str) -> Wall | None:
    """The wall as the sender knows it. If they have seen only parts, it has the points of one of those."""
    if not (map := game.peek(Map, "map")):
        return None
    if game.is_gm or not map.fog:
        wall = map.walls.get(id)
        return wall if game.is_gm else wall and as_it_looks(wall)
    known = game.peek(KnownWall, id)
    return Wall(next(iter(known.stretches.values())).points, known.kind, known.open) if known else None


def known_layout(game: Game, map: Map, box: Box | None = None) -> "Layout":
    """The walls as the sender knows them. Given a box, it holds good only there, and is quicker to make."""
    if game.is_gm or not map.fog:
        return layout(map.walls)
    from d6table_rules.maps.exploring import remembered

    return remembered(game, map, box)


def look_again(game: Game) -> None:
    """Take in afresh all that is in view, after some of what was remembered has been wiped."""
    if game.looked is not None and (map := _fogged(game)):
        _update(game, map, afresh=True)


@contextmanager
def changing_scene(game: Game) -> Iterator[None]:
    """Nobody looks while one scene is exchanged for another. Those in view are remembered, for a return to the first.

    Put the things of a scene with fog on the table as `unseen`.
    """
    if _fogged(game):
        for thing in all_things(game):
            if not thing.unseen and (at := position(game, thing)) and not is_of_the_party(game, thing):
                lose_sight(game, thing, at)
    game.looked = None
    yield
    if map := _fogged(game):
        _update(game, map, afresh=True)
    else:
        _lift_fog(game)


def forget_all(game: Game) -> None:
    for kind in SIGHT_KINDS:
        for record in game.peek_all(kind):
            game.remove(record)


def _fogged(game: Game) -> Map | None:
    map = game.peek(Map, "map")
    return map if map and map.fog else None


def _lookouts(game: Game) -> dict[str, Point]:
    """A hidden member's view would show everyone where they are, so they have none."""
    return {
        each.id: at
        for each in game.peek_all(Character)
        if is_of_the_party(game, each)
        and not is_hidden(each)
        and (at := position(game, each))
        and not (each.landmate and (suit := game.peek(Landmate, each.landmate)) and is_hidden(suit))
        and not incapacity(each, qualities(game, each))
    }


def _changes(game: Game) -> Iterator[object]:
    for kind, read in WATCHED.items():
        stored = game.state.maps[kind]
        for id, record in game.copies[kind].items():
            was, now = stored.get(id), record and read(record)
            if now != (was and read(was)):
                yield id, now


def _look(game: Game, last: bool) -> None:
    """One who falls unconscious goes on seeing until the command ends, so that what felled them is told in full."""
    map = _fogged(game)
    if not map and not _has_fog_to_lift(game):
        return
    if tuple(_changes(game)) == game.looked and not (map and _is_behind(game, last=last)):
        return
    if map:
        _update(game, map)
    else:
        _lift_fog(game)


def _has_fog_to_lift(game: Game) -> bool:
    was = game.state.get(Map, "map")
    if not was or was.fog or not game.peek(Map, "map"):
        return True
    return any(each and each.unseen for kind in THINGS for each in game.copies[kind].values())


def _is_behind(game: Game, *, last: bool) -> bool:
    """Whether sight is out of date although nothing has moved."""
    if not game.peek(Fog, "fog"):
        return True
    if not last or not (game.modules or game.state.modules or any(_members_hurt_or_healed(game))):
        return False
    return _lookouts(game) != {each.id: each.at for each in game.peek_all(Lookout)}


def _members_hurt_or_healed(game: Game) -> Iterator[Character]:
    """With no module on, nothing else changes who is conscious."""
    for id, now in game.copies[Character].items():
        if now and (was := game.state.get(Character, id)) and HEALTH(was) != HEALTH(now) and is_of_the_party(game, now):
            yield now


LOOKS.append(_look)


def _lift_fog(game: Game) -> None:
    if not game.peek(Map, "map"):
        forget_all(game)
    for lookout in game.peek_all(Lookout):
        game.remove(lookout)
    _settle(game, [each for each in all_things(game) if each.unseen])


def _update(game: Game, map: Map, *, afresh: bool = False) -> None:
    from d6table_rules.maps import exploring

    was = game.state.get(Map, "map")
    was = was if was and was.fog and game.peek(Fog, "fog") else None
    afresh = afresh or not was or any(getattr(was, field) != getattr(map, field) for field in OF_THE_MAP)
    changed = changed_ids(was.walls, map.walls) if was else []
    redrawn = _box_of_walls(changed, was.walls, map.walls) if was and changed else None
    if afresh or redrawn:
        exploring.follow_map(game, map, was, changed)
    lookouts, new_views = _lookouts(game), []
    for old in game.peek_all(Lookout):
        if old.id not in lookouts:
            game.remove(old)
    for id, at in lookouts.items():
        now = game.peek(Lookout, id)
        if afresh or not now or now.at != at or (redrawn and _may_see(now, redrawn)):
            view = layout(map.walls).view(at, (map.width, map.height))
            game.put(Lookout(id=id, at=at, outline=tuple((view.points * 100).round().astype(int).ravel().tolist())))
            exploring.see(game, map, view)
            new_views.append(view)
    _look_for_things(game, map, new_views, afresh=afresh)


def _box_of_walls(ids: list[str], *sides: Mapping[str, Wall]) -> Box:
    return Box.around([point for walls in sides for id in ids if id in walls for point in walls[id].points])


def _may_see(lookout: Lookout, box: Box) -> bool:
    from d6table_rules.space.views import outline_meets

    return _reach(lookout).meets(box) and outline_meets(lookout.outline, box.grown(MARGIN))


def _reach(lookout: Lookout) -> Box:
    return _box_of(lookout.outline)


@lru_cache(maxsize=256)
def _box_of(outline: tuple[int, ...]) -> Box:
    xs, ys = outline[::2], outline[1::2]
    return Box(min(xs) / 100 - MARGIN, min(ys) / 100 - MARGIN, max(xs) / 100 + MARGIN, max(ys) / 100 + MARGIN)


def _look_for_things(game: Game, map: Map, new_views: "list[View]", *, afresh: bool) -> None:
    """One who was out of view and whom this command has not touched can be found only by a view that is new."""
    found, sought, waiting = [], [], []
    has_sight_changed = bool(game.copies[Lookout])
    for thing in all_things(game):
        if is_of_the_party(game, thing) or not (place := standing_for(game, thing).at):
            found.append(thing)
        elif afresh or (has_sight_changed and not thing.unseen) or _is_touched(game, thing):
            sought.append((thing, (place, width(game, thing))))
        elif new_views:
            waiting.append((thing, (place, width(game, thing))))
    ground, seen = layout(map.walls), set()
    for view in new_views if sought or waiting else ():
        hidden = ground.rule_out(view, [body for _, body in sought + waiting])
        seen |= ground.in_sight([view.viewer], [body for _, body in waiting if body not in hidden])
    seen |= ground.in_sight([each.at for each in game.peek_all(Lookout)], [body for _, body in sought])
    for thing, body in sought + waiting:
        if body in seen and not is_hidden(thing):
            found.append(thing)
        elif not thing.unseen:
            lose_sight(game, thing, _last_place(game, thing, body[0]))
    _settle(game, [each for each in found if each.unseen])


def _is_touched(game: Game, thing: Thing) -> bool:
    """Whether the command may have changed it. A change to a suit or to its pilot is a change to both."""
    is_one_of_two = thing.landmate if type(thing) is Character else type(thing) is Landmate and thing.pilot
    return thing.id in game.copies[type(thing)] or bool(is_one_of_two)


def _last_place(game: Game, thing: Thing, place: Point) -> Point | None:
    """Where the party saw a thing that they see no longer. None if it has only now come into the fog."""
    before, was = game.state.thing(thing.id), game.state.get(Map, "map")
    if not before or not was or not was.fog or is_hidden(before):
        return None
    suit = game.state.get(Landmate, before.landmate) if type(before) is Character else None
    at = (suit or before).at
    # One who came into view during this command was seen where they are, unless they have moved as well.
    return at if not before.unseen or at == place else None


def lose_sight(game: Game, thing: Thing, at: Point | None) -> None:
    thing = game.thing(thing.id) or thing
    thing.last_seen = at and LastSeen(looks_of(thing, game), None if getattr(thing, "landmate", None) else at)
    thing.unseen = True


def notice(game: Game, found: list[Thing]) -> None:
    """Bring these things into view. The next look finds out whether they still are."""
    if strangers := _bring_into_view(game, found):
        introduce(game, strangers)


def _settle(game: Game, found: list[Thing]) -> None:
    """Finish a look, with these things now in view."""
    strangers = _bring_into_view(game, found)
    # Introducing them looks again, and must find this look finished.
    game.looked = tuple(_changes(game))
    if strangers:
        introduce(game, strangers)


def _bring_into_view(game: Game, found: list[Thing]) -> list[Thing]:
    """Returns those of whom the players knew nothing."""
    things = [thing for each in found if (thing := game.thing(each.id))]
    strangers = [each for each in things if not is_listed(each)]
    for thing in things:
        thing.unseen, thing.last_seen = False, None
    return [each for each in strangers if is_listed(each)]

"""The GM's commands for several things at once, each of them one step to undo."""

from typing import Annotated

from msgspec import Meta

from d6table_rules.combat.order import clear_fight_state
from d6table_rules.engine.game import Game
from d6table_rules.engine.names import tell_apart
from d6table_rules.engine.pages import unpack
from d6table_rules.engine.projection import portable_pages
from d6table_rules.engine.rule import Args, rule
from d6table_rules.engine.timers import wind
from d6table_rules.gm.arrivals import fresh_copy
from d6table_rules.gm.scene import clear_away
from d6table_rules.maps.positions import on_map
from d6table_rules.model.map import Side
from d6table_rules.model.records import Character, Landmate, Thing
from d6table_rules.space.layouts import layout
from d6table_rules.values.bounded import Refs, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import Invalid

BECOMES: dict[Side, str] = {"friend": "a friend", "foe": "a foe", "neutral": "neutral"}


class Group(Args, kw_only=True):
    things: Annotated[Refs, Meta(min_length=1)]
    """Characters, landmates and cover. A pilot and their landmate go together."""


def _members(game: Game, args: Group) -> list[Thing]:
    members: dict[str, Thing] = {}
    for thing in (game.find(Thing, id) for id in args.things):
        members[thing.id] = thing
        partner = thing.pilot if type(thing) is Landmate else thing.landmate if type(thing) is Character else None
        if other := game.thing(partner):
            members[other.id] = other
    return list(members.values())


def _copy_beside(game: Game, original: Thing) -> Thing:
    copy = replace(fresh_copy(game, original), owners=())
    if original.at and (map := game.map):
        taken = [each.at for each in on_map(game) if each.at]
        (copy.at,) = layout(map.walls).free_spots(original.at, 1, (map.width, map.height), taken)
    return game.put(copy)


class Duplicated(Value):
    ids: dict[str, str]
    """The id of each copy, by the id of its original."""


@rule("group.duplicate", "gm")
def duplicate(game: Game, args: Group) -> Duplicated:
    """Copy things as they stand. Each copy is put beside its original, has no player, and is in no fight."""
    originals = _members(game, args)
    copies = {each.id: _copy_beside(game, each) for each in originals}
    ids = {id: copy.id for id, copy in copies.items()}
    tell_apart(game, *copies.values())
    for original, copy in zip(originals, copies.values(), strict=True):
        if type(copy) is Character and type(original) is Character:
            clear_fight_state(copy)
            copy.landmate = ids.get(copy.landmate or "")
            unpack(game, copy, portable_pages(game, original))
        elif type(copy) is Landmate:
            copy.pilot = ids.get(copy.pilot or "")
        wind(game, copy)
    for copy in copies.values():
        game.log("scene", copy, "enters the scene")
    return Duplicated(ids)


class SetGroup(Group, kw_only=True):
    side: Side | None = None
    hidden: bool | None = None


@rule("group.set", "gm")
def set_group(game: Game, args: SetGroup) -> None:
    """Put characters on a side, or hide or reveal things."""
    if args.side is None and args.hidden is None:
        raise Invalid("Choose a side, or whether they are hidden.")
    members = _members(game, args)
    if args.hidden is not None:
        for thing in members:
            thing.hidden = args.hidden
        tell_apart(game, *members)
    for thing in members:
        if args.hidden is not None:
            game.log("scene", thing, "is hidden" if args.hidden else "is revealed")
        if args.side and type(thing) is Character and thing.side != args.side:
            thing.side = args.side
            game.log("scene", thing, f"is now {BECOMES[args.side]}")


@rule("group.remove", "gm")
def remove(game: Game, args: Group) -> None:
    """Take several things off the table. Undo brings them back."""
    for thing in _members(game, args):
        clear_away(game, thing)

"""The GM's commands for adding cover and squads to the scene, and for removing things from it."""

from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.combat import order
from d6table_rules.combat.distances import forget
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.names import tell_apart
from d6table_rules.engine.pages import pages_of
from d6table_rules.engine.rule import Args, rule
from d6table_rules.engine.timers import wind
from d6table_rules.engine.viewer import is_masked
from d6table_rules.gear.giving import LANDMATE_SOLD
from d6table_rules.gear.landmates import seat_pilot
from d6table_rules.gm.arrivals import as_new
from d6table_rules.lifecycle import creation
from d6table_rules.maps.placing import spots_near
from d6table_rules.maps.positions import standing_place
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Cover, Landmate, LastCheck, Prompt, Thing, Timer
from d6table_rules.values.bounded import Id, Name, Ref, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_NAME

MAX_SQUAD = 50
LEAVES: Hook[[Thing], None] = Hook()
"""A thing is about to be removed from the table, along with its modules' pages."""


class CreateCover(Args, kw_only=True):
    id: Id | None = None
    model: Ref
    name: Name | None = None
    at: Point | None = None


class CoverCreated(Value):
    id: str


@rule("cover.create", "gm")
def create_cover(game: Game, args: CreateCover) -> CoverCreated:
    """Put a door or the like in the scene, to shoot at or hide behind."""
    model = look_up(game.catalog.cover, args.model, "cover")
    points = model.body_points
    cover = Cover(
        id=game.new_id(Cover, args.id),
        name=args.name or model.name,
        emblem=args.model,
        at=args.at and standing_place(game, args.at),
        armor_value=model.armor_value,
        body_points=points,
        max_body_points=points,
    )
    cover = game.put(cover)
    tell_apart(game, cover)
    game.log("scene", cover, "is in the scene")
    return CoverCreated(cover.id)


class CreateSquad(creation.Create, kw_only=True):
    id: Id | None = None
    """The squad's. Its members take it with a hyphen and their number."""
    count: Annotated[int, Meta(ge=1, le=MAX_SQUAD)]


class SquadCreated(Value):
    id: str
    members: list[str]


@rule("squad.create", "gm")
def create_squad(game: Game, args: CreateSquad) -> SquadCreated:
    """Make identical NPCs, numbered from 1, who can all attack at once."""
    squad = args.id or game.chance.new_id()
    # Players read the id of whoever is revealed, and a number in it would tell them of the rest.
    numbered = args.id or not (args.hidden or args.at)
    ids = [game.new_id(Character, f"{squad[:60]}-{n}" if numbered else None) for n in range(1, args.count + 1)]
    spots = spots_near(game, args.at and standing_place(game, args.at), args.count)
    fields: dict[str, Any] = asdict(args)
    name = args.name.strip()[: MAX_NAME - 3]
    fields |= {"id": ids[0], "npc": True, "name": f"{name} 1", "at": spots[0]}
    del fields["count"]
    first = creation.make(game, creation.Create(**fields))
    first.squad = squad
    others = [
        game.put(replace(as_new(first), id=game.new_id(Character, id), name=f"{name} {number}", at=spots[number - 1]))
        for number, id in enumerate(ids[1:], 2)
    ]
    if is_masked(first):
        tell_apart(game, *others)
    for member in others:
        wind(game, member)
        game.log("scene", member, "enters the scene")
    return SquadCreated(squad, ids)


def clear_away(game: Game, thing: Thing) -> None:
    order.settle_before_leaving(game, thing)
    game.log("scene", thing, "leaves the scene")
    take_off(game, thing)


def take_off(game: Game, thing: Thing) -> None:
    """Remove a thing and all that refers to it, without a word in the log. It must have no open prompt."""
    if type(thing) is Landmate:
        seat_pilot(game, thing, None)
    elif type(thing) is Character:
        if suit := game.get(Landmate, thing.landmate):
            seat_pilot(game, suit, None)
        if thing.tally:
            order.leave(game, thing)
    LEAVES(game, thing)
    pages = pages_of(game, thing) if type(thing) is Character else ()
    prompts = (each for each in game.all(Prompt) if each.character == thing.id)
    for record in (game.get(LastCheck, thing.id), game.get(Timer, thing.id), *prompts, *pages):
        if record:
            game.remove(record)
    forget(game, thing)
    game.remove(thing)


LANDMATE_SOLD.add(clear_away)


class Remove(Args, kw_only=True):
    target: Ref


@rule("remove", "gm")
def remove(game: Game, args: Remove) -> None:
    """Take a character, landmate or piece of cover off the table. Undo brings it back."""
    clear_away(game, game.find(Thing, args.target))

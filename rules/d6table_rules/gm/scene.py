"""The GM's stage work: cover, squads, prepared encounters, and clearing things away."""

from typing import Annotated, Any

from msgspec import Meta, json
from msgspec.structs import asdict, replace

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.combat import order
from d6table_rules.combat.distances import forget
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.names import tell_apart, unnumbered
from d6table_rules.engine.pages import packed, pages_of, unpack
from d6table_rules.engine.rule import Args, Result, rule
from d6table_rules.engine.timers import wind
from d6table_rules.gear.giving import LANDMATE_SOLD
from d6table_rules.gear.landmates import seat_pilot
from d6table_rules.lifecycle import creation
from d6table_rules.lifecycle.traits import start_routines
from d6table_rules.model.records import Character, Cover, Encounter, Landmate, LastCheck, Prompt, Seat, Thing, Timer
from d6table_rules.values.bounded import Id, Name, Ref, Refs
from d6table_rules.values.copies import without
from d6table_rules.values.limits import MAX_NAME
from d6table_rules.values.refusal import NotFound

MAX_SQUAD = 50
LEAVES: Hook[[Thing], None] = Hook()
"""It is about to be taken off the table, with its pages."""


class CreateCover(Args, kw_only=True):
    id: Id | None = None
    model: Ref
    name: Name | None = None


@rule("cover.create", "gm")
def create_cover(game: Game, args: CreateCover) -> Result:
    """Put a door or the like in the scene, to shoot at or hide behind."""
    model = look_up(game.catalog.cover, args.model, "cover")
    points = model.body_points
    cover = Cover(
        id=game.new_id(Cover, args.id),
        name=args.name or model.name,
        armor_value=model.armor_value,
        body_points=points,
        max_body_points=points,
    )
    game.log("scene", tell_apart(game, game.put(cover))[0], "is in the scene")
    return {"id": cover.id}


class CreateSquad(creation.Create, kw_only=True):
    id: Id | None = None
    """The squad's. Its members take it with a hyphen and their number."""
    count: Annotated[int, Meta(ge=1, le=MAX_SQUAD)]


@rule("squad.create", "gm")
def create_squad(game: Game, args: CreateSquad) -> Result:
    """Make identical NPCs, numbered from 1, who can all attack at once."""
    squad = args.id or game.chance.new_id()
    # Players read the id of whoever is revealed, and a number in it would tell them of the rest.
    numbered = args.id or not args.hidden
    ids = [game.new_id(Character, f"{squad[:60]}-{n}" if numbered else None) for n in range(1, args.count + 1)]
    fields: dict[str, Any] = asdict(args)
    name = args.name.strip()[: MAX_NAME - 3]
    fields |= {"id": ids[0], "npc": True, "name": f"{name} 1"}
    del fields["count"]
    first = game.update(creation.make(game, creation.Create(**fields)), squad=squad)
    others = [
        game.put(replace(first, id=game.new_id(Character, id), name=f"{name} {number}"))
        for number, id in enumerate(ids[1:], 2)
    ]
    for member in tell_apart(game, *others) if first.mask else others:
        wind(game, member)
        game.log("scene", member, "enters the scene")
    return {"id": squad, "members": ids}


def clear_away(game: Game, thing: Thing) -> None:
    order.settle_before_leaving(game, thing)
    thing = game.latest(thing)
    game.log("scene", thing, "leaves the scene")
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


class Save(Args, kw_only=True):
    id: Id | None = None
    name: Name
    things: Annotated[Refs, Meta(min_length=1)]
    """Characters, landmates and cover, as they stand. A pilot brings their landmate."""
    clear: bool = False
    """Also takes them off the table."""


def _at_ease(game: Game, character: Character) -> Character:
    """Out of any fight, with what is due counted from the moment they are brought on."""
    lasting = {id: each for id, each in character.conditions.items() if each.until is None}
    due = without(character.due, *order.DUE_IN_THE_FIGHT)
    return replace(
        character,
        conditions=without(lasting, *order.OVER_WITH_THE_FIGHT),
        due={event: max(at - game.clock.now, 1) for event, at in due.items()},
        landmate=None,
        **order.OUT_OF_THE_FIGHT,
    )


@rule("encounter.save", "gm", timeless=True)
def save(game: Game, args: Save) -> Result:
    """Keep an encounter for later. Only the GM sees it."""
    things = {id: game.find(Thing, id) for id in args.things}
    things |= {
        suit.id: suit
        for each in things.values()
        if type(each) is Character and (suit := game.get(Landmate, each.landmate))
    }
    encounter = Encounter(
        id=game.new_id(Encounter, args.id),
        name=args.name,
        characters=tuple(_at_ease(game, each) for each in things.values() if type(each) is Character),
        landmates=tuple(each for each in things.values() if type(each) is Landmate),
        cover=tuple(each for each in things.values() if type(each) is Cover),
        pages={
            id: json.encode(pages).decode()
            for id, each in things.items()
            if type(each) is Character and (pages := packed(game, each))
        },
    )
    game.log("scene", None, f"saves the encounter {game.put(encounter).name}", audience=())
    for thing in things.values() if args.clear else ():
        clear_away(game, thing)
    return {"id": encounter.id}


class WithEncounter(Args, kw_only=True):
    encounter: Ref


def _saved(game: Game, id: str) -> Encounter:
    if encounter := game.get(Encounter, id):
        return encounter
    raise NotFound("There is no such saved encounter. It may have been discarded.")


class Deploy(WithEncounter, kw_only=True):
    hidden: bool | None = None
    """Yes hides them all, and No shows them all. Left alone, each arrives as it was saved."""
    join: bool = False
    """Adds its characters to the fight that is going on."""


def _fresh_copy(game: Game, saved: Thing, hidden: bool | None) -> Thing:
    return replace(
        saved,
        id=game.new_id(type(saved)),
        name=unnumbered(saved.name),
        mask=saved.mask and unnumbered(saved.mask),
        hidden=saved.hidden if hidden is None else hidden,
        owners=tuple(seat for seat in saved.owners if game.get(Seat, seat)),
    )


@rule("encounter.deploy", "gm")
def deploy(game: Game, args: Deploy) -> Result:
    """Bring on fresh copies of a saved encounter, as often as wanted."""
    encounter = _saved(game, args.encounter)
    squads = {each.squad: game.chance.new_id() for each in encounter.characters if each.squad}
    originals: tuple[Thing, ...] = (*encounter.characters, *encounter.landmates, *encounter.cover)
    if args.hidden is False and (exposed := [each.name for each in originals if each.hidden]):
        game.warn(f"Saved as hidden, but everyone will see: {', '.join(exposed)}.")
    arrivals = tell_apart(game, *(game.put(_fresh_copy(game, each, args.hidden)) for each in originals))
    copies = {saved.id: copy for saved, copy in zip(originals, arrivals, strict=True)}
    for saved, copy in zip(originals, arrivals, strict=True):
        if type(copy) is Character:
            due = {event: game.clock.now + seconds for event, seconds in copy.due.items()}
            wind(game, start_routines(game, game.update(copy, squad=squads.get(copy.squad or ""), due=due)))
            unpack(game, copy, json.decode(encounter.pages.get(saved.id, "{}")))
        elif type(copy) is Landmate:
            pilot, status = copies.get(copy.pilot or ""), "disabled" if copy.status == "exploding" else copy.status
            game.update(copy, pilot=None, explodes_at=None, status=status)
            seat_pilot(game, copy, pilot if type(pilot) is Character else None)
        game.log("scene", game.latest(copy), "enters the scene")
    # Only now are pilots in their suits, whose Dexterity breaks ties in the order.
    for copy in copies.values():
        if args.join and type(copy) is Character:
            order.join(game, game.latest(copy))
    return {"ids": {saved: copy.id for saved, copy in copies.items()}}


@rule("encounter.remove", "gm", timeless=True)
def discard(game: Game, args: WithEncounter) -> None:
    """Throw away a saved encounter."""
    encounter = _saved(game, args.encounter)
    game.remove(encounter)
    game.log("scene", None, f"discards the encounter {encounter.name}", audience=())

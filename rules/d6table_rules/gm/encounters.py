"""Saved encounters: characters, landmates and cover that the GM keeps, to deploy copies of them later."""

from typing import Annotated

from msgspec import Meta, json

from d6table_rules.combat import order
from d6table_rules.engine.game import Game
from d6table_rules.engine.names import tell_apart, unnumbered
from d6table_rules.engine.pages import unpack
from d6table_rules.engine.projection import portable_pages
from d6table_rules.engine.rule import Args, rule
from d6table_rules.engine.timers import wind
from d6table_rules.engine.viewer import is_secret
from d6table_rules.gear.landmates import seat_pilot
from d6table_rules.gm.scene import clear_away
from d6table_rules.lifecycle.traits import start_routines
from d6table_rules.model.records import Character, Cover, Encounter, Landmate, Seat, Thing
from d6table_rules.values.bounded import Id, Name, Ref, Refs, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import NotFound


class Save(Args, kw_only=True):
    id: Id | None = None
    name: Name
    things: Annotated[Refs, Meta(min_length=1)]
    """Characters, landmates and cover, as they stand. A pilot brings their landmate."""
    clear: bool = False
    """Also takes them off the table."""


def _copy_to_save(game: Game, character: Character) -> Character:
    """A copy that is in no fight or landmate, and whose `due` times count from the moment it is deployed."""
    saved = character.copy()
    order.clear_fight_state(saved)
    saved.conditions = {id: each for id, each in saved.conditions.items() if each.until is None}
    saved.due = {event: max(at - game.clock.now, 1) for event, at in saved.due.items()}
    saved.landmate = None
    return saved


class EncounterSaved(Value):
    id: str


@rule("encounter.save", "gm", timeless=True)
def save(game: Game, args: Save) -> EncounterSaved:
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
        characters=tuple(_copy_to_save(game, each) for each in things.values() if type(each) is Character),
        landmates=tuple(each.copy() for each in things.values() if type(each) is Landmate),
        cover=tuple(each.copy() for each in things.values() if type(each) is Cover),
        pages={
            id: json.encode(pages).decode()
            for id, each in things.items()
            if type(each) is Character and (pages := portable_pages(game, each))
        },
    )
    game.log("scene", None, f"saves the encounter {game.put(encounter).name}", audience=())
    for thing in things.values() if args.clear else ():
        clear_away(game, thing)
    return EncounterSaved(encounter.id)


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


class EncounterDeployed(Value):
    ids: dict[str, str]
    """The id of each copy, by the id of the saved original."""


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
def deploy(game: Game, args: Deploy) -> EncounterDeployed:
    """Bring on fresh copies of a saved encounter, as often as wanted."""
    encounter = _saved(game, args.encounter)
    squads = {each.squad: game.chance.new_id() for each in encounter.characters if each.squad}
    originals: tuple[Thing, ...] = (*encounter.characters, *encounter.landmates, *encounter.cover)
    if args.hidden is False and (exposed := [each.name for each in originals if is_secret(each)]):
        game.warn(f"Saved as hidden, but everyone will see: {', '.join(exposed)}.")
    arrivals = [game.put(_fresh_copy(game, each, args.hidden)) for each in originals]
    tell_apart(game, *arrivals)
    copies = {saved.id: copy for saved, copy in zip(originals, arrivals, strict=True)}
    for saved, copy in zip(originals, arrivals, strict=True):
        if type(copy) is Character:
            copy.due = {event: game.clock.now + seconds for event, seconds in copy.due.items()}
            copy.squad = squads.get(copy.squad or "")
            start_routines(game, copy)
            wind(game, copy)
            unpack(game, copy, json.decode(encounter.pages.get(saved.id, "{}")))
        elif type(copy) is Landmate:
            pilot = copies.get(copy.pilot or "")
            copy.pilot = copy.explodes_at = None
            if copy.status == "exploding":
                copy.status = "disabled"
            seat_pilot(game, copy, pilot if type(pilot) is Character else None)
        game.log("scene", copy, "enters the scene")
    # Only now are pilots in their suits, whose Dexterity breaks ties in the order.
    for copy in copies.values():
        if args.join and type(copy) is Character:
            order.join(game, copy)
    return EncounterDeployed({saved: copy.id for saved, copy in copies.items()})


@rule("encounter.remove", "gm", timeless=True)
def discard(game: Game, args: WithEncounter) -> None:
    """Throw away a saved encounter."""
    encounter = _saved(game, args.encounter)
    game.remove(encounter)
    game.log("scene", None, f"discards the encounter {encounter.name}", audience=())

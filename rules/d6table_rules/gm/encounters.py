"""Encounters: scenes that the GM prepares backstage, to put on stage or to deploy copies of their people."""

from collections.abc import Iterable

from d6table_rules.combat import order
from d6table_rules.engine.backstage import find_encounter, game_in, scene_state, shelf_of
from d6table_rules.engine.game import Game
from d6table_rules.engine.revisions import paired, write_whole
from d6table_rules.engine.rule import Args, rule
from d6table_rules.engine.viewer import is_secret
from d6table_rules.gm.arrivals import as_new, bring_on, fresh_copy, packed, things_in
from d6table_rules.gm.scene import clear_away
from d6table_rules.model.records import Character, Encounter, Landmate, Map, Record, Thing
from d6table_rules.values.bounded import Id, Name, Ref, Refs, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_NAME


class Save(Args, kw_only=True):
    id: Id | None = None
    name: Name
    things: Refs = ()
    """Characters, landmates and cover, as and where they stand. A pilot brings their landmate."""
    clear: bool = False
    """Also takes them off the table."""


class EncounterSaved(Value):
    id: str


def new_encounter(game: Game, id: str | None, name: str, contents: Iterable[Record]) -> Encounter:
    encounter = game.put(Encounter(id=game.new_id(Encounter, id), name=name))
    write_whole(shelf_of(game), encounter, paired(contents))
    return encounter


@rule("encounter.save", "gm", timeless=True)
def save(game: Game, args: Save) -> EncounterSaved:
    """Keep an encounter for later, or start an empty one to prepare backstage. Only the GM sees it."""
    things = {id: game.find(Thing, id) for id in args.things}
    things |= {
        suit.id: suit
        for each in things.values()
        if type(each) is Character and (suit := game.get(Landmate, each.landmate))
    }
    contents = [record for thing in things.values() for record in packed(game, as_new(thing))]
    for each in contents:
        if type(each) is Character:
            each.conditions = {id: condition for id, condition in each.conditions.items() if condition.until is None}
    if game.map and any(each.at for each in things.values()):
        contents.append(game.map.copy())
    encounter = new_encounter(game, args.id, args.name, contents)
    game.log("scene", None, f"saves the encounter {encounter.name}", audience=())
    for thing in things.values() if args.clear else ():
        clear_away(game, thing)
    return EncounterSaved(encounter.id)


class WithEncounter(Args, kw_only=True):
    encounter: Ref


class Deploy(WithEncounter, kw_only=True):
    hidden: bool | None = None
    """Yes hides them all, and No shows them all. Left alone, each arrives as it was saved."""
    join: bool = False
    """Adds its characters to the fight that is going on."""


class EncounterDeployed(Value):
    ids: dict[str, str]
    """The id of each copy, by the id of the saved original."""


def _same_ground(first: Map | None, second: Map | None) -> bool:
    if not first or not second:
        return False
    return (first.width, first.height, first.picture) == (second.width, second.height, second.picture)


def _deployed(game: Game, saved: Thing, hidden: bool | None, *, in_place: bool) -> Thing:
    copy = replace(fresh_copy(game, saved), at=saved.at if in_place else None)
    if hidden is not None:
        copy.hidden = hidden
    if type(copy) is Landmate and copy.status == "exploding":
        copy.status, copy.explodes_at = "disabled", None
    return copy


@rule("encounter.deploy", "gm")
def deploy(game: Game, args: Deploy) -> EncounterDeployed:
    """Add fresh copies of an encounter's people to the live scene, as often as wanted.

    They stand where they were saved if the map is the same, and otherwise arrive off the map.
    """
    scene = game_in(game, scene_state(game.state, find_encounter(game, args.encounter)))
    originals, in_place = list(map(as_new, things_in(scene))), _same_ground(game.map, scene.map)
    squads = {each.squad: game.chance.new_id() for each in scene.all(Character) if each.squad}
    if args.hidden is False and (exposed := [each.name for each in originals if is_secret(each)]):
        game.warn(f"Saved as hidden, but everyone will see: {', '.join(exposed)}.")
    copies = {each.id: game.put(_deployed(game, each, args.hidden, in_place=in_place)) for each in originals}
    bring_on(game, scene, copies)
    for copy in copies.values():
        if type(copy) is Character:
            copy.squad = squads.get(copy.squad or "")
        game.log("scene", copy, "enters the scene")
    for copy in copies.values():
        if args.join and type(copy) is Character:
            order.join(game, copy)
    return EncounterDeployed({saved: copy.id for saved, copy in copies.items()})


class Duplicate(WithEncounter, kw_only=True):
    id: Id | None = None
    name: Name | None = None


@rule("encounter.duplicate", "gm", timeless=True)
def duplicate(game: Game, args: Duplicate) -> EncounterSaved:
    """Make a copy of an encounter. One that is on stage is copied as it was when it went on."""
    original = find_encounter(game, args.encounter)
    name = args.name or f"{original.name[: MAX_NAME - len(' (copy)')]} (copy)"
    copy = game.put(replace(original, id=game.new_id(Encounter, args.id), name=name, on_stage=False))
    game.log("scene", None, f"copies the encounter {original.name} as {name}", audience=())
    return EncounterSaved(copy.id)


class Rename(WithEncounter, kw_only=True):
    name: Name


@rule("encounter.rename", "gm", timeless=True)
def rename(game: Game, args: Rename) -> None:
    """Give an encounter another name."""
    encounter = find_encounter(game, args.encounter)
    game.log("scene", None, f"renames the encounter {encounter.name} to {args.name}", audience=())
    encounter.name = args.name


@rule("encounter.remove", "gm", timeless=True)
def discard(game: Game, args: WithEncounter) -> None:
    """Throw away a saved encounter. If it is on stage, the live scene stays as it is."""
    encounter = find_encounter(game, args.encounter)
    game.remove(encounter)
    game.log("scene", None, f"discards the encounter {encounter.name}", audience=())

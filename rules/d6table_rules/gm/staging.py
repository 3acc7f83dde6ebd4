"""Changing the scene: an encounter goes on stage, and the scene that was there is shelved."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

from d6table_rules.engine.backstage import find_encounter, game_in, scene_state, shelf_of
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import skip_all
from d6table_rules.engine.revisions import paired, write_whole
from d6table_rules.engine.rule import perform, rule
from d6table_rules.gm.arrivals import bring_on, packed, things_in
from d6table_rules.gm.encounters import WithEncounter, new_encounter
from d6table_rules.gm.scene import take_off
from d6table_rules.maps.placing import spots_near
from d6table_rules.maps.positions import standing_place
from d6table_rules.maps.sight import changing_scene, is_of_the_party
from d6table_rules.model.journal import Pin
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Distance, Encounter, Landmate, Map, Record, Thing
from d6table_rules.model.sight import SIGHT_KINDS
from d6table_rules.values.bounded import Name, Ref, Refs, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_NAME, MAX_THINGS
from d6table_rules.values.refusal import AgainstRules

OF_THE_PLACE: tuple[type[Record], ...] = (Map, Pin, *SIGHT_KINDS)
"""The kinds of record that are shelved and brought back just as they are."""


class Stage(WithEncounter, kw_only=True):
    bring: Refs = ()
    """Who else goes with the party, such as a prisoner."""
    places: Annotated[Mapping[Ref, Point | None], Meta(max_length=3 * MAX_THINGS)] = {}
    """These go too, and arrive here and not at the entrance. Nil is off the map."""
    shelve_as: Name | None = None
    """A name for the scene that is shelved."""


class Staged(Value):
    shelved: str | None = None
    """The encounter that the old scene now is, unless there was nothing to shelve."""


def _party(game: Game, bring: Refs) -> list[Thing]:
    """A pilot and their landmate are never parted."""
    ids: set[str | None] = {game.find(Thing, id).id for id in bring}
    ids |= {each.id for each in things_in(game) if is_of_the_party(game, each)}
    for suit in game.all(Landmate):
        if suit.pilot and not ids.isdisjoint((suit.id, suit.pilot)):
            ids |= {suit.id, suit.pilot}
    return [each for each in things_in(game) if each.id in ids]


def _shelve(game: Game, party: list[Thing], name: str | None, unnamed: str) -> Encounter | None:
    """Take everything but the party off the table, into the encounter that it came from or else a new one."""
    going = {each.id for each in party}
    staying = [each for each in things_in(game) if each.id not in going]
    if (map := game.map) and not map.entrance:
        map.entrance = next((each.at for each in party if each.at), None)
    place = [each for kind in OF_THE_PLACE for each in game.all(kind)]
    contents = [record for thing in staying for record in packed(game, thing)]
    contents += (each.copy() for each in place)
    contents += (each.copy() for each in game.all(Distance) if going.isdisjoint(each.id.split()))
    if shelved := next((each for each in game.all(Encounter) if each.on_stage), None):
        shelved.on_stage, shelved.name = False, name or shelved.name
        write_whole(shelf_of(game), shelved, paired(contents))
    elif contents:
        shelved = new_encounter(game, None, name or unnamed, contents)
    for thing in staying:
        take_off(game, thing)
    for record in place:
        game.remove(record)
    return shelved


def _set_up(game: Game, scene: Game) -> None:
    """Things keep their ids, but for any that the party has."""
    copies, fog = {}, bool(scene.map and scene.map.fog)
    for each in things_in(scene):
        id = game.new_id(type(each), None if game.thing(each.id) else each.id)
        copies[each.id] = game.put(replace(each, id=id, unseen=fog))
    bring_on(game, scene, copies)
    for kind in OF_THE_PLACE:
        for record in scene.all(kind):
            game.put(record)
    for distance in scene.all(Distance):
        if len(ids := sorted(copies[id].id for id in distance.id.split() if id in copies)) == 2:
            game.put(replace(distance, id=" ".join(ids)))


def _place(game: Game, party: list[Thing], places: Mapping[str, Point | None]) -> None:
    standing = []
    for thing in party:
        thing.at = None
        if type(thing) is Character and thing.landmate:
            continue
        if thing.id not in places:
            standing.append(thing)
        elif place := places[thing.id]:
            thing.at = standing_place(game, place)
    for thing, spot in zip(
        standing, spots_near(game, game.map.entrance if game.map else None, len(standing)), strict=True
    ):
        thing.at = spot


@rule("encounter.stage", "gm")
def stage(game: Game, args: Stage) -> Staged:
    """Put an encounter on stage, with the party at its entrance. A fight that is going on ends.

    The scene that was there is shelved as it stands, with what was explored, and is an encounter to come back to.
    """
    encounter = find_encounter(game, args.encounter)
    if encounter.on_stage:
        raise AgainstRules(f"{encounter.name} is on stage already.")
    scene = game_in(game, scene_state(game.state, encounter))
    game.log("scene", None, f"puts {encounter.name} on stage", audience=())
    if game.combat:
        game.warn("The fight that is going on ends.")
        perform(game, "combat.end", {})
    skip_all(game)
    party = _party(game, (*args.bring, *args.places))
    with changing_scene(game):
        shelved = _shelve(game, party, args.shelve_as, f"Before {encounter.name}"[:MAX_NAME])
        _set_up(game, scene)
        _place(game, party, args.places)
    encounter.on_stage = True
    game.announce("scene", "The scene changes")
    if game.map and not game.map.entrance and party and not args.places:
        game.log("scene", None, "", detail="The map has no entrance, so the party is not on it yet", audience=())
    return Staged(shelved.id if shelved else None)

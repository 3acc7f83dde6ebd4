"""Moving an encounter from one table to another, as a JSON file."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from msgspec import json

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.references import check_references
from d6table_rules.engine.backstage import find_encounter, game_in, scene_state, state_with
from d6table_rules.engine.game import Game
from d6table_rules.engine.pages import Page, page_kinds
from d6table_rules.engine.rule import Args, query, rule
from d6table_rules.gm.arrivals import as_new, packed, things_in
from d6table_rules.gm.encounters import EncounterSaved, WithEncounter, new_encounter
from d6table_rules.gm.journal import new_page
from d6table_rules.maps.drawing import set_walls
from d6table_rules.maps.positions import check_inside, the_map
from d6table_rules.model.journal import JournalPage, Pin
from d6table_rules.model.records import GM, Character, Cover, Landmate, Map, Record, Thing
from d6table_rules.values.bounded import Id, Name, Value
from d6table_rules.values.refusal import Invalid, Refusal
from d6table_rules.values.validation import checked

FORMAT = 1
MISTAKE = "That encounter file has a mistake. "


class EncounterFile(Value):
    d6table_encounter: int
    name: Name
    records: dict[str, list[Any]]
    """By collection."""


class EncounterExported(Value):
    json: str


def _portable(scene: Game) -> Iterator[Record]:
    """Its things, their pages and its map, without what ties them to this table."""
    for thing in things_in(scene):
        thing.owners = ()
        if type(thing) is Character:
            thing.purchases = {}
        yield from packed(scene, as_new(thing))
    yield from scene.all(Map)


def _journal(scene: Game) -> Iterator[Record]:
    """The pages that are kept with it, without their readers, and their pins."""
    for pin in scene.all(Pin):
        if page := scene.get(JournalPage, pin.id):
            yield JournalPage(id=page.id, title=page.title, text=page.text, writer=GM, pictures=page.pictures)
            yield pin


@query("encounter.export", "gm")
def export(game: Game, args: WithEncounter) -> EncounterExported:
    """The encounter as the `json` text of a file, without its owners or what has been explored of it."""
    encounter = find_encounter(game, args.encounter)
    records = defaultdict(list)
    scene = game_in(game, scene_state(game.state, encounter))
    for record in (*_portable(scene), *_journal(scene)):
        records[record.collection].append(record)
    return EncounterExported(json.encode(EncounterFile(FORMAT, encounter.name, records)).decode() + "\n")


class Import(Args, kw_only=True):
    file: dict[str, Any]
    """What `encounter.export` gave, decoded."""
    id: Id | None = None
    name: Name | None = None


def _read(content: dict[str, Any]) -> EncounterFile:
    if type(version := content.get("d6table_encounter")) is not int:
        raise Invalid("That is not an encounter file. Choose one that was exported from the list of scenes.")
    if version > FORMAT:
        raise Invalid("That encounter file is from a newer d6table. Upgrade to import it.")
    return checked(content, EncounterFile, MISTAKE)


def _add_map(scene: Game, map: Map) -> None:
    if map.id != "map" or scene.map:
        raise Invalid("An encounter has one map.")
    set_walls(scene, scene.put(map).walls)
    for zone in map.zones.values():
        look_up(scene.catalog.situations, zone.situation, "situation")


def _add(scene: Game, record: Record) -> None:
    if isinstance(record, Thing):
        scene.new_id(type(record), record.id)
        check_references(scene, record)
        if record.at:
            check_inside(the_map(scene), record.at)
        scene.put(record)
    elif isinstance(record, Page):
        scene.find(Character, record.id)
        scene.put(record.checked(scene))
    elif isinstance(record, Map):
        _add_map(scene, record)
    elif isinstance(record, JournalPage):
        scene.put(record)
    elif isinstance(record, Pin):
        if not scene.copies[JournalPage].get(record.id):
            raise Invalid("Its page is not in the file.")
        scene.put(record)


def _copy_pages(game: Game, scene: Game) -> Iterator[Pin]:
    """Give the table new pages for those of the file, and give their pins."""
    for pin in scene.all(Pin):
        page = scene.copies[JournalPage][pin.id]
        yield Pin(id=new_page(game, None, page.title, page.text).id, at=pin.at)


@rule("encounter.import", "gm", timeless=True)
def bring_in(game: Game, args: Import) -> EncounterSaved:
    """Bring in an encounter from a file. House content that it uses must be loaded first."""
    file, scene = _read(args.file), game_in(game, state_with(game.state, ()))
    kinds: dict[str, type[Record]] = {kind.collection: kind for kind in (Map, Character, Landmate, Cover)}
    kinds |= {collection: kind for collection, kind in page_kinds().items() if kind.portable}
    kinds |= {kind.collection: kind for kind in (JournalPage, Pin)}
    for collection in file.records:
        look_up(kinds, collection, "part of an encounter")
    for collection, kind in kinds.items():
        for number, fields in enumerate(file.records.get(collection, ()), 1):
            try:
                _add(scene, checked(fields, kind))
            except Refusal as refusal:
                raise Invalid(f"{MISTAKE}Number {number} of its {collection}: {refusal}") from None
    encounter = new_encounter(game, args.id, args.name or file.name, (*_portable(scene), *_copy_pages(game, scene)))
    game.log("scene", None, f"imports the encounter {encounter.name}", audience=())
    return EncounterSaved(encounter.id)

"""What a seat may know of each record. A field that is not listed here is shown to the GM alone."""

from collections.abc import Set
from typing import Any, TypeVar

from msgspec import json, to_builtins

from d6table_rules.engine.game import Game
from d6table_rules.engine.journal_projection import page_view, pin_view
from d6table_rules.engine.map_projection import map_for
from d6table_rules.engine.pages import ModuleRecord, Page, Single, module_kinds, pages_of
from d6table_rules.engine.state import Records
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.journal import JournalPage, Pin
from d6table_rules.model.pending import StoredCheck
from d6table_rules.model.records import (
    Character,
    Clock,
    Combat,
    Cover,
    Encounter,
    House,
    Landmate,
    LastSeen,
    Modules,
    Options,
    Prompt,
    Record,
    Seat,
    Tally,
    Thing,
)
from d6table_rules.values.bounded import ATTRIBUTES
from d6table_rules.values.copies import replace

T = TypeVar("T", bound=Thing)
View = dict[str, Any]
"""Plain data, as a client receives it."""

FACE = frozenset({"emblem", "portrait"})
NPC = FACE | {"id", "name", "npc", "wound_state", "conditions", "side", "at"}
PLAYER_CHARACTER = NPC | {"body_points", "max_body_points", "owners"}
CONCEALED_LANDMATE = frozenset({"id", "name", "status", "pilot", "explodes_at", "at"})
LANDMATE = CONCEALED_LANDMATE | FACE | {"hit_points", "max_hit_points", "thresholds"}
COVER = FACE | {"id", "name", "body_points", "max_body_points", "at"}
FOR_OWNERS = (
    PLAYER_CHARACTER
    | LANDMATE
    | {
        *("mask", "hidden", "notes", "type", "scale", "attributes", "skills", "traits", "moves", "used", "due"),
        *("character_points", "chi", "chi_spent", "rest", "reactions", "points_prompt", "tally", "stuns", "two_guns"),
        *("armor", "armor_value", "body_armor", "stowed_armor", "weapons", "gear", "implants", "parts", "jury_rigged"),
        *("money", "debt", "job", "landmate", "model", "concealed", "fuel", "spare_armor", "purchases"),
    }
)

OBSERVABLE = frozenset({"scale", "landmate", "held_by", "model", "concealed"})
"""Not sent to other players, but obvious to anyone in the scene, so their odds may depend on these."""
PLACEHOLDERS = {
    "attributes": dict.fromkeys(ATTRIBUTES, 1),
    "thresholds": (0, 0, 0),
    **dict.fromkeys(("body_points", "max_body_points", "hit_points", "max_hit_points"), 1),
}
"""What `as_known` puts in an unknown field that has no default."""

ACCESS_FIELDS = frozenset({"hidden", "mask", "owners", "npc", "concealed"})
"""A change to one of these changes who may see what."""
SHOWN_DIFFERENTLY = ACCESS_FIELDS | {"name", "pilot", "landmate"}
"""Any other field of a thing has the same value for all who see it, unless `has_secret_conditions`."""
SIGHT_FIELDS = frozenset({"unseen", "last_seen"})
"""These are shown as `sight_view` has them."""
SHOWN_KINDS = (Character, Landmate, Cover, Prompt, Seat, Encounter, Combat, Options, Clock, House, JournalPage, Pin)


def plain(value: Any) -> Any:
    """As maps, lists and scalars. Keys whose value is None are left out, since in a patch None means removal."""
    built = to_builtins(value)
    return _without_nil(built) if type(built) is dict else built


def _without_nil(view: View) -> View:
    return {
        key: _without_nil(each) if each and type(each) is dict else each
        for key, each in view.items()
        if each is not None
    }


def _public_fields(thing: Thing) -> frozenset[str]:
    if type(thing) is Character:
        fields = NPC if thing.npc else PLAYER_CHARACTER
    elif type(thing) is Landmate:
        fields = CONCEALED_LANDMATE if thing.concealed else LANDMATE
    else:
        fields = COVER
    return fields - FACE if thing.mask else fields


def visible_fields(viewer: Viewer, thing: Thing, records: Records, fields: Set[str]) -> Set[str]:
    """Which of these fields the viewer may see, on a thing they know of."""
    public = _public_fields(thing)
    if public.issuperset(fields):
        return fields
    if not viewer.owns(thing, records):
        return public.intersection(fields)
    return fields if FOR_OWNERS.issuperset(fields) or viewer.is_gm() else fields & FOR_OWNERS


def view(viewer: Viewer, record: Record | None, records: Records) -> View | None:
    """The record as the viewer is shown it, or None if they may not know of it."""
    match record:
        case Thing() if viewer.knows_of(record, records):
            return _thing_view(viewer, record, records)
        case Thing(last_seen=LastSeen() as last_seen) if viewer.has_met(record, records):
            return _remembered_view(viewer, record, last_seen, records)
        case Combat():
            order = [id for id in record.order if viewer.has_met(records.thing(id), records)]
            turn = {"turn": record.turn} if record.turn in order else {}
            return {"round": record.round, "segment": record.segment, "order": order, **turn}
        case Prompt():
            return _prompt_view(viewer, record, records)
        case Seat(role="gm" | "player"):
            knocks = list(record.knocks) if record.knocks and viewer.is_gm() else None
            shown = {"id": record.id, "name": record.name, "role": record.role, "user": record.user, "knocks": knocks}
            return {field: value for field, value in shown.items() if value is not None}
        case Encounter() if viewer.is_gm():
            fields = "id", "name", "count", "revision", "has_map", "map_source", "on_stage"
            shown = {field: value for field in fields if (value := getattr(record, field)) is not None}
            kept = {"journal": list(record.journal)} if record.journal else {}
            return shown | kept | {"things": list(record.things)}
        case JournalPage():
            return page_view(viewer, record)
        case Pin():
            return pin_view(viewer, record, records)
        case Options() | Clock() | House():
            return {field: value for field, value in plain(record).items() if field != "id"}
        case Modules():
            return {"on": list(record.on)}
        case ModuleRecord() if records.get(Modules, "modules"):
            return _module_record_view(viewer, record, records)
    return None


def _module_record_view(viewer: Viewer, record: ModuleRecord, records: Records) -> View | None:
    readers = record.readers(records)
    if readers is not None and not viewer.among(readers):
        return None
    fields = _module_fields(viewer, record)
    return None if fields is None else plain({field: getattr(record, field) for field in fields})


def _module_fields(viewer: Viewer, record: ModuleRecord) -> list[str] | None:
    """The fields that one of its readers sees, or None if they are not shown the record at all."""
    fields = [field for field in record.__struct_fields__ if field != "id"]
    if len(fields) <= len(record.shown) or viewer.is_gm():
        return fields
    if not record.shown or (isinstance(record, Page | Single) and _looks_blank(record)):
        return None
    return list(record.shown)


def _looks_blank(record: ModuleRecord) -> bool:
    """Such a record is left out for players, since its presence would show that the GM had written a secret on it."""
    blank = type(record)(id=record.id)
    return all(getattr(record, field) == getattr(blank, field) for field in record.shown)


def portable_pages(game: Game, character: Character) -> dict[str, View]:
    """The pages that go into a file or a saved encounter with the character, as far as the sender may read them."""
    return {
        page.collection: {
            field: value
            for field, value in to_builtins(page).items()
            if field != "id" and (game.is_gm or field in page.shown)
        }
        for page in pages_of(game, character)
        if page.portable and (game.is_gm or not _looks_blank(page))
    }


def modules_for(viewer: Viewer, records: Records) -> View | None:
    """The state's `modules`: which are on, and their records. It is None at a table that has never had a module."""
    if not (shown := view(viewer, records.get(Modules, "modules"), records)):
        return None
    for kind in module_kinds().values():
        shown |= {} if kind.single else {kind.collection: {}}
        for record in records.all(kind):
            if (value := view(viewer, record, records)) is not None:
                place({"modules": shown}, record, value)
    return shown


def _thing_view(viewer: Viewer, thing: Thing, records: Records) -> View:
    fields = visible_fields(viewer, thing, records, set(thing.__struct_fields__) - SIGHT_FIELDS)
    shown: View = plain({field: getattr(thing, field) for field in thing.__struct_fields__ if field in fields})
    shown["name"] = viewer.name_of(thing, records)
    if "pilot" in shown and not viewer.knows_of(records.thing(shown["pilot"]), records):
        del shown["pilot"]
    suit = records.get(Landmate, thing.landmate) if type(thing) is Character and thing.landmate else None
    if suit and suit.at and viewer.knows_of(suit, records):
        shown["at"] = suit.at
    if has_secret_conditions(thing) and not viewer.owns(thing, records):
        for condition in shown["conditions"].values():
            condition.pop("modifiers", None)
    return shown | sight_view(thing) if thing.unseen and viewer.is_gm() else shown


def sight_view(thing: Thing) -> View:
    """What the party makes of a thing that they do not see. Players are never shown one that is `unmet`."""
    if not thing.unseen:
        return {}
    if not thing.last_seen:
        return {"unseen": True, "unmet": True}
    return {"unseen": True} | ({"last_seen": thing.last_seen.at} if thing.last_seen.at else {})


def looks_of(thing: Thing, records: Records) -> str:
    """What everyone is shown of a thing in view, but for its position, to be kept in `LastSeen`."""
    shown = _thing_view(Viewer(None), thing, records)
    shown.pop("at", None)
    if type(thing) is Landmate and (pilot := records.thing(thing.pilot)) and not pilot.hidden:
        # The pilot passes out of view at the same moment.
        shown["pilot"] = pilot.id
    return json.encode(shown).decode()


def _remembered_view(viewer: Viewer, thing: Thing, last_seen: LastSeen, records: Records) -> View:
    public = _public_fields(thing)
    shown: View = {field: value for field, value in json.decode(last_seen.looks).items() if field in public}
    shown["id"], shown["name"] = thing.id, viewer.name_of(thing, records)
    if "pilot" in shown and not viewer.has_met(records.thing(shown["pilot"]), records):
        del shown["pilot"]
    return shown | sight_view(thing)


def has_secret_conditions(thing: Record | None) -> bool:
    """Everyone sees an NPC's conditions, but only its owners see the modifiers that the GM put on them."""
    return type(thing) is Character and thing.npc and any(each.modifiers for each in thing.conditions.values())


def _prompt_view(viewer: Viewer, prompt: Prompt, records: Records) -> View | None:
    """Everyone sees who the table is waiting for. Only their players see the question."""
    character = records.thing(prompt.character)
    if not character or not viewer.knows_of(character, records):
        return None
    shown: View = {"id": prompt.id, "kind": prompt.kind, "character": prompt.character}
    if viewer.owns(character, records):
        shown |= {"text": prompt.text, "choices": plain(prompt.choices)}
    elif prompt.kind == "request" or (type(prompt.pending) is StoredCheck and prompt.pending.private):
        return None
    if viewer.knows_of(records.thing(prompt.against), records):
        shown["against"] = prompt.against
    return shown


def place(into: View, record: Record, value: View | None) -> None:
    """Put a record's view, or a patch to it, where it belongs in a state."""
    if isinstance(record, ModuleRecord):
        into = into.setdefault("modules", {})
    if record.single:
        into[record.collection] = value
    else:
        into.setdefault(record.collection, {})[record.id] = value


def state_for(viewer: Viewer, state: Records) -> View:
    """The whole table as the viewer is shown it."""
    shown: View = {kind.collection: {} for kind in SHOWN_KINDS if not kind.single}
    for kind in SHOWN_KINDS:
        for record in state.all(kind):
            if (value := view(viewer, record, state)) is not None:
                place(shown, record, value)
    if map := map_for(state, gm=viewer.is_gm()):
        shown["map"] = map
    if modules := modules_for(viewer, state):
        shown["modules"] = modules
    return shown


def as_known(game: Game, thing: T) -> T:
    """A copy with only what the sender knows of it. Every other field has its default, or else a placeholder."""
    viewer = game.viewer
    fields = set(thing.__struct_fields__)
    known = visible_fields(viewer, thing, game, fields) | (fields & OBSERVABLE)
    values: View = {field: value for field, value in PLACEHOLDERS.items() if field in fields}
    values |= {field: getattr(thing, field) for field in known}
    for field in known & {"pilot", "landmate"}:
        if not viewer.knows_of(game.thing(getattr(thing, field)), game):
            values[field] = None
    copy: T = type(thing)(**values)
    copy.name = viewer.name_of(thing, game)
    if isinstance(copy, Character) and isinstance(thing, Character) and not viewer.owns(thing, game):
        # A Dodge is rolled in the open.
        copy.tally = thing.tally and Tally(dodge=thing.tally.dodge)
        if has_secret_conditions(thing):
            copy.conditions = {id: replace(each, modifiers=()) for id, each in thing.conditions.items()}
    return copy


def forget_unknown(game: Game, thing: Thing) -> None:
    """Reduce a thing in the draft to what the sender knows of it, so that odds worked out from it reveal nothing.

    Only a query may call this, since its draft is thrown away.
    """
    if isinstance(thing, Character) and not game.commands(thing):
        for page in pages_of(game, thing):
            game.remove(page)
    game.put(as_known(game, thing))

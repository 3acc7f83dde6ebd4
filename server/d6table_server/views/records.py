"""A viewer's state, and the patch that a change makes to it."""

from collections.abc import Iterable, Set
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from d6table_protocol.messages import Map
from d6table_protocol.patches import diff
from d6table_rules.engine.game import Game
from d6table_rules.engine.pages import ModuleRecord, Page, Single, module_kinds, pages_of
from d6table_rules.engine.state import Difference, Records, State
from d6table_rules.model.pending import Trial
from d6table_rules.model.records import (
    Character,
    Clock,
    Combat,
    Cover,
    Encounter,
    House,
    Landmate,
    Modules,
    Options,
    Prompt,
    Record,
    Seat,
    Tally,
    Thing,
)
from d6table_server.views.viewer import Viewer

NPC = frozenset({"id", "name", "npc", "wound_state", "conditions"})
PLAYER_CHARACTER = NPC | {"body_points", "max_body_points", "owners"}
CONCEALED_LANDMATE = frozenset({"id", "name", "status", "pilot", "explodes_at"})
LANDMATE = CONCEALED_LANDMATE | {"hit_points", "max_hit_points", "thresholds"}
COVER = frozenset({"id", "name", "body_points", "max_body_points"})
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

RIGHTS = frozenset({"hidden", "mask", "owners", "npc", "concealed"})
NOT_THE_SAME_FOR_ALL = RIGHTS | {"name", "pilot", "landmate"}
SHOWN = (Character, Landmate, Cover, Prompt, Seat, Encounter, Combat, Options, Clock, House)
SCALARS = (int, str, bool, type(None))


def plain(value: Any) -> Any:
    """State holds no nil, since in a patch nil means removal."""
    return _without_nil(to_builtins(value))


def _without_nil(value: Any) -> Any:
    if type(value) is dict:
        return {key: _without_nil(each) for key, each in value.items() if each is not None}
    return value


def _patch(before: Any, after: Any) -> Any:
    """As `diff` on plain values, without first making plain the parts that are equal."""
    if type(after) is type(before) is Tally:
        before, after = asdict(before), asdict(after)
    if type(after) is type(before) is dict:
        patch = {key: _patch(before.get(key), value) for key, value in after.items() if before.get(key) != value}
        return patch | dict.fromkeys(before.keys() - after.keys())
    return after if type(after) in SCALARS else diff(plain(before), plain(after))


def public_fields(thing: Thing) -> Set[str]:
    if type(thing) is Character:
        return NPC if thing.npc else PLAYER_CHARACTER
    if type(thing) is Landmate:
        return CONCEALED_LANDMATE if thing.concealed else LANDMATE
    return COVER


def allowed(viewer: Viewer, thing: Thing, records: Records, fields: Set[str]) -> Set[str]:
    """Which of these fields the viewer may see, on a thing they know of."""
    public = public_fields(thing)
    if fields <= public or not viewer.owns(thing, records):
        return fields & public
    return fields if fields <= FOR_OWNERS or viewer.among(()) else fields & FOR_OWNERS


def view(viewer: Viewer, record: Record | None, records: Records) -> Map | None:
    match record:
        case Thing() if viewer.knows_of(record, records):
            return _thing(viewer, record, records)
        case Combat():
            order = [id for id in record.order if viewer.knows_of(records.thing(id), records)]
            turn = {"turn": record.turn} if record.turn in order else {}
            return {"round": record.round, "segment": record.segment, "order": order, **turn}
        case Prompt():
            return _prompt(viewer, record, records)
        case Seat(role="gm" | "player"):
            return {"id": record.id, "name": record.name, "role": record.role} | (
                {"user": record.user} if record.user else {}
            )
        case Encounter() if viewer.among(()):
            things = (*record.characters, *record.landmates, *record.cover)
            return {"id": record.id, "name": record.name, "things": [each.name for each in things]}
        case Options() | Clock() | House():
            return {field: value for field, value in plain(record).items() if field != "id"}
        case Modules():
            return {"on": list(record.on)}
        case ModuleRecord() if records.get(Modules, "modules"):
            return _module_record(viewer, record, records)
    return None


def _module_record(viewer: Viewer, record: ModuleRecord, records: Records) -> Map | None:
    readers = record.readers(records)
    if readers is not None and not viewer.among(readers):
        return None
    fields = [field for field in record.__struct_fields__ if field != "id"]
    if len(fields) > len(record.shown) and not viewer.among(()):
        fields = list(record.shown)
        # Or the mere arrival of a page would tell that the GM had written something secret on it.
        blank = type(record)(id=record.id) if isinstance(record, Page | Single) else None
        if not fields or (blank and all(getattr(record, field) == getattr(blank, field) for field in fields)):
            return None
    shown: Map = plain({field: getattr(record, field) for field in fields})
    return shown


def _all_modules(viewer: Viewer, records: Records) -> Map | None:
    """Which are on, and under that their collections. A table that has never had one has none of this."""
    if not (shown := view(viewer, records.get(Modules, "modules"), records)):
        return None
    for kind in module_kinds().values():
        shown |= {} if kind.single else {kind.collection: {}}
        for record in records.all(kind):
            if (value := view(viewer, record, records)) is not None:
                _place({"modules": shown}, record, value)
    return shown


def _thing(viewer: Viewer, thing: Thing, records: Records) -> Map:
    fields = allowed(viewer, thing, records, set(thing.__struct_fields__))
    shown: Map = plain({field: getattr(thing, field) for field in thing.__struct_fields__ if field in fields})
    shown["name"] = viewer.name_of(thing, records)
    if "pilot" in shown and not viewer.knows_of(records.thing(shown["pilot"]), records):
        del shown["pilot"]
    if _has_secret_conditions(thing) and not viewer.owns(thing, records):
        for condition in shown["conditions"].values():
            condition.pop("modifiers", None)
    return shown


def _has_secret_conditions(thing: Record | None) -> bool:
    return type(thing) is Character and thing.npc and any(each.modifiers for each in thing.conditions.values())


def _prompt(viewer: Viewer, prompt: Prompt, records: Records) -> Map | None:
    """Everyone sees who the table is waiting for. Only their players see the question."""
    character = records.thing(prompt.character)
    if not character or not viewer.knows_of(character, records):
        return None
    shown: Map = {"id": prompt.id, "kind": prompt.kind, "character": prompt.character}
    if viewer.owns(character, records):
        shown |= {"text": prompt.text, "choices": plain(prompt.choices)}
    elif prompt.kind == "request" or (type(prompt.pending) is Trial and prompt.pending.private):
        return None
    if viewer.knows_of(records.thing(prompt.against), records):
        shown["against"] = prompt.against
    return shown


def _place(into: Map, record: Record, value: Map | None) -> None:
    if isinstance(record, ModuleRecord):
        into = into.setdefault("modules", {})
    if record.single:
        into[record.collection] = value
    else:
        into.setdefault(record.collection, {})[record.id] = value


def state_for(viewer: Viewer, state: State) -> Map:
    shown: Map = {kind.collection: {} for kind in SHOWN if not kind.single}
    for kind in SHOWN:
        for record in state.all(kind):
            if (value := view(viewer, record, state)) is not None:
                _place(shown, record, value)
    if modules := _all_modules(viewer, state):
        shown["modules"] = modules
    return shown


class Patcher:
    """Makes each viewer's patch for one change.

    A thing whose plain fields changed is patched from those fields alone. Anything else is viewed whole, before and
    after, and so is every record that names a thing whose visibility moved.
    """

    __slots__ = ("fieldwise", "game", "rights_changed", "switched", "whole")

    def __init__(self, game: Game, differences: Iterable[Difference]) -> None:
        self.game = game
        self.fieldwise: list[tuple[Thing, Map]] = []
        self.whole: dict[tuple[type[Record], str], Record] = {}
        self.rights_changed = self.switched = False
        for before, after, changed in differences:
            if (
                before
                and isinstance(after, Thing)
                and NOT_THE_SAME_FOR_ALL.isdisjoint(changed)
                and not ("conditions" in changed and any(map(_has_secret_conditions, (before, after))))
            ):
                patch = {
                    field: value if type(value) in SCALARS else _patch(getattr(before, field), value)
                    for field, value in changed.items()
                }
                self.fieldwise.append((after, patch))
            elif isinstance(record := after or before, ModuleRecord):
                self._review(record)
                if isinstance(before, ModuleRecord) and after and not isinstance(record, Page):
                    self.rights_changed |= before.readers(game.state) != record.readers(game)
            elif type(record) is Modules:
                self.switched = True
            elif record and type(record) in SHOWN:
                self._review(record)
                self.rights_changed |= type(before) is Seat and (not after or "generation" in changed)
                if before and isinstance(before, Thing) and not (after and RIGHTS.isdisjoint(changed)):
                    self.rights_changed |= bool(after)
                    self._review(game.combat, game.get(Landmate, getattr(before, "landmate", None)), *game.all(Prompt))
                    if type(before) is Character and game.get(Modules, "modules"):
                        shared = (kind for kind in module_kinds().values() if not issubclass(kind, Page))
                        self._review(*pages_of(game, before), *(each for kind in shared for each in game.all(kind)))

    def _review(self, *records: Record | None) -> None:
        self.whole |= {(type(record), record.id): record for record in records if record}

    def patch_for(self, viewer: Viewer) -> Map:
        game = self.game
        patch: Map = {}
        for thing, changed in self.fieldwise:
            if not thing.hidden or viewer.owns(thing, game):
                fields = allowed(viewer, thing, game, changed.keys())
                if fields:
                    shown = changed if len(fields) == len(changed) else {field: changed[field] for field in fields}
                    patch.setdefault(thing.collection, {})[thing.id] = shown
        for key, record in self.whole.items():
            before, after = (view(viewer, records.get(*key), records) for records in (game.state, game))
            if before != after:
                _place(patch, record, diff(before, after))
        if self.switched:
            if game.state.get(Modules, "modules") and (modules := game.get(Modules, "modules")):
                patch.setdefault("modules", {})["on"] = modules.on
            else:
                patch["modules"] = diff(_all_modules(viewer, game.state), _all_modules(viewer, game))
        return patch

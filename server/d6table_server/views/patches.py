"""The patch that one change makes to each viewer's state."""

from collections.abc import Iterable
from typing import Any

from d6table_protocol.messages import Map
from d6table_protocol.patches import diff
from d6table_rules.catalog.rulebook import SECTIONS, Catalog
from d6table_rules.engine.edits import only
from d6table_rules.engine.game import Game
from d6table_rules.engine.pages import ModuleRecord, Page, module_kinds, pages_of
from d6table_rules.engine.projection import (
    ACCESS_FIELDS,
    SHOWN_DIFFERENTLY,
    SHOWN_KINDS,
    SIGHT_FIELDS,
    has_secret_conditions,
    modules_for,
    place,
    plain,
    sight_view,
    view,
    visible_fields,
)
from d6table_rules.engine.state import Difference, differing
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model import records
from d6table_rules.model.journal import JournalPage, Pin
from d6table_rules.model.records import (
    CarriedWeapon,
    Character,
    House,
    Landmate,
    Modules,
    Prompt,
    Record,
    Seat,
    Tally,
    Thing,
)
from d6table_rules.model.sight import SIGHT_KINDS
from d6table_server.views.map_patches import map_patches

SCALARS = frozenset({int, float, str, bool, type(None)})
SHOWN_IN_FULL = frozenset({Tally, CarriedWeapon})
"""These change with every attack. A view has each of their fields, even at its default."""
PLACES_ITS_PILOT = ACCESS_FIELDS | {"at", "unseen"}
MAP_KINDS = frozenset({records.Map, *SIGHT_KINDS})


def _patch(before: Any, after: Any) -> Any:
    """As `diff` on plain values, without first making plain the parts that are equal."""
    if type(after) in SHOWN_IN_FULL and type(before) is type(after):
        changed = differing(before, after)
        for field, value in changed.items():
            if type(value) not in SCALARS:
                changed[field] = _patch(getattr(before, field), value)
        return changed
    if not type(after) is type(before) is dict:
        return diff(plain(before), plain(after)) if before else plain(after)
    patch = {}
    for key, value in after.items():
        if (was := before.get(key)) != value:
            patch[key] = value if type(value) in SCALARS else _patch(was, value)
    return patch if before.keys() <= after.keys() else patch | dict.fromkeys(before.keys() - after.keys())


def _catalog_patch(before: Catalog, after: Catalog) -> Map:
    """A house's catalogue can be large, and a change touches little of it. An empty section is left out of a view."""
    sections = ((name, getattr(before, name), getattr(after, name)) for name in SECTIONS)
    return {name: _patch(old, new) if new else None for name, old, new in sections if old != new}


class Patcher:
    """Makes each viewer's patch for one change.

    A thing whose plain fields changed is patched from those fields alone. Anything else is viewed whole, before and
    after, and so is every record that names a thing whose visibility moved.
    """

    __slots__ = ("fieldwise", "game", "house", "map_patches", "rights_changed", "switched", "unseen", "whole")

    def __init__(self, game: Game, differences: Iterable[Difference]) -> None:
        self.game = game
        self.fieldwise: list[tuple[Thing, Map]] = []
        self.unseen: list[tuple[Thing, Thing, Map]] = []
        """Things out of the party's sight before the change or after it, each with its fields' patch."""
        self.house: Map | None = None
        of_map: list[Difference] = []
        self.whole: dict[tuple[type[Record], str], Record] = {}
        self.rights_changed = self.switched = False
        for before, after, changed in differences:
            if type(before) is Landmate and before.pilot and not PLACES_ITS_PILOT.isdisjoint(changed):
                self._compare_whole(game.get(Character, before.pilot))
            if (
                isinstance(after, Thing)
                and isinstance(before, Thing)
                and SHOWN_DIFFERENTLY.isdisjoint(changed)
                and not ("conditions" in changed and any(map(has_secret_conditions, (before, after))))
            ):
                patch = {}
                for field, value in changed.items():
                    if field not in SIGHT_FIELDS:
                        patch[field] = value if type(value) in SCALARS else _patch(getattr(before, field), value)
                if before.unseen or after.unseen:
                    self.unseen.append((before, after, patch))
                    self._follow_sight(before, after)
                else:
                    self.fieldwise.append((after, patch))
            elif type(after or before) in MAP_KINDS:
                of_map.append((before, after, changed))
            elif isinstance(record := after or before, ModuleRecord):
                self._compare_whole(record)
                if isinstance(before, ModuleRecord) and after and not isinstance(record, Page):
                    self.rights_changed |= before.readers(game.state) != record.readers(game)
            elif type(before) is House and type(after) is House:
                self.house = {"catalog": _catalog_patch(before.catalog, after.catalog)}
            elif type(record) is JournalPage:
                self._compare_whole(record, game.get(Pin, record.id))
            elif type(record) is Modules:
                self.switched = True
            elif record and type(record) in SHOWN_KINDS:
                self._compare_whole(record)
                self.rights_changed |= type(before) is Seat and (not after or "generation" in changed)
                if before and isinstance(before, Thing) and not (after and ACCESS_FIELDS.isdisjoint(changed)):
                    self.rights_changed |= bool(after)
                    self._compare_mentions(before)
                    if type(before) is Character and game.get(Modules, "modules"):
                        self._compare_module_records(before)
                elif isinstance(before, Thing) and isinstance(after, Thing):
                    self._follow_sight(before, after)
        if of_map and game.state.maps[Pin]:
            self._compare_whole(*game.all(Pin))
        self.map_patches = map_patches(game, of_map) if of_map else None

    def _follow_sight(self, before: Thing, after: Thing) -> None:
        """Coming into view or leaving it changes nobody's rights, so a client can resume across it."""
        if before.unseen != after.unseen or bool(before.last_seen) != bool(after.last_seen):
            self._compare_mentions(before)

    def _compare_mentions(self, thing: Thing) -> None:
        game = self.game
        self._compare_whole(game.combat, *game.all(Prompt))
        if type(thing) is Character:
            # One that is out of view may be remembered with a pilot who has since left it.
            self._compare_whole(*(suit for suit in game.all(Landmate) if suit.id == thing.landmate or suit.last_seen))

    def _compare_module_records(self, character: Character) -> None:
        shared = (kind for kind in module_kinds().values() if not issubclass(kind, Page))
        self._compare_whole(*pages_of(self.game, character), *(each for kind in shared for each in self.game.all(kind)))

    def _compare_whole(self, *records: Record | None) -> None:
        self.whole |= {(type(record), record.id): record for record in records if record}

    def patch_for(self, viewer: Viewer) -> Map:
        game = self.game
        patch: Map = {"house": self.house} if self.house else {}
        for thing, changed in self.fieldwise:
            if viewer.knows_of(thing, game) and (fields := visible_fields(viewer, thing, game, changed.keys())):
                shown = changed if len(fields) == len(changed) else only(changed, fields)
                patch.setdefault(thing.collection, {})[thing.id] = shown
        if self.unseen:
            for was, thing, changed in self.unseen:
                if (told := self._unseen_patch(viewer, was, thing, changed)) != {}:
                    place(patch, thing, told)
        if self.whole:
            for (kind, id), record in self.whole.items():
                before = view(viewer, game.state.get(kind, id), game.state)
                if before != (after := view(viewer, game.get(kind, id), game)):
                    place(patch, record, diff(before, after))
        if self.map_patches and (of_map := self.map_patches[viewer.is_gm()]) != {}:
            patch["map"] = of_map
        if self.switched:
            if game.state.get(Modules, "modules") and (modules := game.get(Modules, "modules")):
                patch.setdefault("modules", {})["on"] = modules.on
            else:
                patch["modules"] = diff(modules_for(viewer, game.state), modules_for(viewer, game))
        return patch

    def _unseen_patch(self, viewer: Viewer, before: Thing, after: Thing, changed: Map) -> Any:
        if viewer.is_gm():
            return changed | diff(sight_view(before), sight_view(after))
        was, now = view(viewer, before, self.game.state), view(viewer, after, self.game)
        return {} if was == now else diff(was, now)

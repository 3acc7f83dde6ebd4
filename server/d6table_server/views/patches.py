"""The patch that one change makes to each viewer's state."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import asdict

from d6table_protocol.messages import Map
from d6table_protocol.patches import diff
from d6table_rules.engine.game import Game
from d6table_rules.engine.pages import ModuleRecord, Page, module_kinds, pages_of
from d6table_rules.engine.projection import (
    ACCESS_FIELDS,
    SHOWN_DIFFERENTLY,
    SHOWN_KINDS,
    has_secret_conditions,
    modules_for,
    place,
    plain,
    view,
    visible_fields,
)
from d6table_rules.engine.state import Difference
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.records import Character, Landmate, Modules, Prompt, Record, Seat, Tally, Thing

SCALARS = (int, str, bool, type(None))


def _patch(before: Any, after: Any) -> Any:
    """As `diff` on plain values, without first making plain the parts that are equal."""
    if type(after) is type(before) is Tally:
        before, after = asdict(before), asdict(after)
    if type(after) is type(before) is dict:
        patch = {key: _patch(before.get(key), value) for key, value in after.items() if before.get(key) != value}
        return patch | dict.fromkeys(before.keys() - after.keys())
    return after if type(after) in SCALARS else diff(plain(before), plain(after))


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
                and SHOWN_DIFFERENTLY.isdisjoint(changed)
                and not ("conditions" in changed and any(map(has_secret_conditions, (before, after))))
            ):
                patch = {
                    field: value if type(value) in SCALARS else _patch(getattr(before, field), value)
                    for field, value in changed.items()
                }
                self.fieldwise.append((after, patch))
            elif isinstance(record := after or before, ModuleRecord):
                self._compare_whole(record)
                if isinstance(before, ModuleRecord) and after and not isinstance(record, Page):
                    self.rights_changed |= before.readers(game.state) != record.readers(game)
            elif type(record) is Modules:
                self.switched = True
            elif record and type(record) in SHOWN_KINDS:
                self._compare_whole(record)
                self.rights_changed |= type(before) is Seat and (not after or "generation" in changed)
                if before and isinstance(before, Thing) and not (after and ACCESS_FIELDS.isdisjoint(changed)):
                    self.rights_changed |= bool(after)
                    self._compare_whole(
                        game.combat, game.get(Landmate, getattr(before, "landmate", None)), *game.all(Prompt)
                    )
                    if type(before) is Character and game.get(Modules, "modules"):
                        shared = (kind for kind in module_kinds().values() if not issubclass(kind, Page))
                        self._compare_whole(
                            *pages_of(game, before), *(each for kind in shared for each in game.all(kind))
                        )

    def _compare_whole(self, *records: Record | None) -> None:
        self.whole |= {(type(record), record.id): record for record in records if record}

    def patch_for(self, viewer: Viewer) -> Map:
        game = self.game
        patch: Map = {}
        for thing, changed in self.fieldwise:
            if viewer.knows_of(thing, game):
                fields = visible_fields(viewer, thing, game, changed.keys())
                if fields:
                    shown = changed if len(fields) == len(changed) else {field: changed[field] for field in fields}
                    patch.setdefault(thing.collection, {})[thing.id] = shown
        for key, record in self.whole.items():
            before, after = (view(viewer, records.get(*key), records) for records in (game.state, game))
            if before != after:
                place(patch, record, diff(before, after))
        if self.switched:
            if game.state.get(Modules, "modules") and (modules := game.get(Modules, "modules")):
                patch.setdefault("modules", {})["on"] = modules.on
            else:
                patch["modules"] = diff(modules_for(viewer, game.state), modules_for(viewer, game))
        return patch

"""The records that campaign modules keep. Undo, overrides, views and exports handle any subclass of these."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import msgspec

from d6table_rules.catalog.rulebook import look_up
from d6table_rules.engine.game import Game
from d6table_rules.engine.state import Records
from d6table_rules.model.records import KINDS, Character, Record


class ModuleRecord(Record, kw_only=True):
    shown: ClassVar[tuple[str, ...]] = ()
    """The fields that its readers see. The rest are the GM's alone."""

    def readers(self, records: Records) -> tuple[str, ...] | None:
        """The seats that may know of it, or None for all."""
        return None

    def is_known(self, game: Game) -> bool:
        """Whether the sender may know of it."""
        return game.is_gm or (readers := self.readers(game)) is None or game.seat.id in readers

    def checked(self, game: Game) -> Self:
        """Validate one that comes from an override or a file, and recompute its derived fields."""
        return self


class Single(ModuleRecord, kw_only=True):
    """One for the whole table. Until it is first written, it reads as its defaults."""

    single = True

    @classmethod
    def of(cls, records: Records) -> Self:
        return records.get_or_blank(cls, cls.collection)


class Page(ModuleRecord, kw_only=True):
    """What a module adds to a character's sheet, under their id. Until it is first written, it is blank."""

    portable: ClassVar[bool] = True
    """Whether it goes with them to another table, or into a saved encounter."""

    @classmethod
    def of(cls, records: Records, character: Character) -> Self:
        return records.get_or_blank(cls, character.id)

    def readers(self, records: Records) -> tuple[str, ...]:
        character = records.get(Character, self.id)
        return character.owners if character else ()


def module_kinds() -> dict[str, type[ModuleRecord]]:
    return {collection: kind for collection, kind in KINDS.items() if issubclass(kind, ModuleRecord)}


def page_kinds() -> dict[str, type[Page]]:
    return {collection: kind for collection, kind in KINDS.items() if issubclass(kind, Page)}


def pages_of(records: Records, character: Character) -> Iterator[Page]:
    return filter(None, (records.get(kind, character.id) for kind in page_kinds().values()))


def unpack(game: Game, character: Character, pages: dict[str, dict[str, Any]]) -> None:
    """Give a character the pages from a character file or a saved encounter."""
    kinds = {collection: kind for collection, kind in page_kinds().items() if kind.portable}
    for collection, fields in pages.items():
        game.put(msgspec.convert(fields | {"id": character.id}, look_up(kinds, collection, "page")).checked(game))

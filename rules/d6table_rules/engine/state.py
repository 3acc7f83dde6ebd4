"""A table's records, and the draft in which a command changes them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from itertools import count
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from d6table_rules.catalog.rulebook import Catalog, rulebook
from d6table_rules.engine.shelf import Shelf
from d6table_rules.model.records import (
    GM,
    INVITE,
    SPECTATOR,
    Character,
    Clock,
    Cover,
    House,
    Landmate,
    Modules,
    Options,
    Record,
    Seat,
    Thing,
)

R = TypeVar("R", bound=Record)
Key = tuple[type[Record], Any]
_editions = count(1)
SETTINGS = frozenset({House, Modules})

EMPTY_TABLE = (
    Seat(id=GM, name="GM", role="gm"),
    Seat(id=INVITE, name="Invitation", role="invite"),
    Seat(id=SPECTATOR, name="Spectators", role="spectator"),
    Options(),
    Clock(),
)


class Records(ABC):
    """Read access, the same for a state and for a draft of the next one."""

    __slots__ = ()

    @abstractmethod
    def get(self, kind: type[R], id: str | None) -> R | None: ...

    @abstractmethod
    def all(self, kind: type[R]) -> list[R]: ...

    def get_or_blank(self, kind: type[R], id: str) -> R:
        """For a kind of record that reads as its defaults until it is first written."""
        return self.get(kind, id) or kind(id=id)

    def thing(self, id: str | None) -> Thing | None:
        return self.get(Character, id) or self.get(Landmate, id) or self.get(Cover, id)

    def owners(self, thing: Thing) -> tuple[str, ...]:
        """The owners of a landmate include those of its pilot."""
        if type(thing) is Landmate and (pilot := self.get(Character, thing.pilot)):
            return thing.owners + pilot.owners
        return thing.owners


class State(Records):
    __slots__ = ("_catalog", "edition", "in_force", "maps", "modules", "shelf", "size")

    def __init__(self, records: Iterable[Record] = EMPTY_TABLE, like: "State | None" = None) -> None:
        """It shares the shelf of the state that it is `like`, and its catalogue if the house content is the same."""
        self.shelf: Shelf = like.shelf if like else Shelf()
        self.maps: dict[type[Record], dict[str | None, Any]] = defaultdict(dict)
        self._catalog: tuple[Catalog | None, Catalog, int] = like._catalog if like else (None, rulebook(), 0)
        for record in records:
            self.maps[type(record)][record.id] = record
        self.size = sum(map(len, self.maps.values()))
        """How many records it has."""
        self._follow_settings()

    def _follow_settings(self) -> None:
        self.in_force = self.catalog(self.get(House, "house"))
        self.edition = self._catalog[2]
        """A number that no other catalogue in this process has."""
        self.modules = (self.get(Modules, "modules") or Modules()).on

    def get(self, kind: type[R], id: str | None) -> R | None:
        return self.maps[kind].get(id)

    def all(self, kind: type[R]) -> list[R]:
        return list(self.maps[kind].values())

    def catalog(self, house: House | None) -> Catalog:
        additions = house.catalog if house else None
        if additions is not self._catalog[0]:
            merged = (rulebook().with_house(additions), next(_editions)) if additions else (rulebook(), 0)
            self._catalog = additions, *merged
        return self._catalog[1]

    def apply(self, differences: Iterable["Difference"]) -> None:
        for before, after, _ in differences:
            if after:
                self.maps[kind := type(after)][after.id] = after
                if not before:
                    self.size += 1
            elif before:
                del self.maps[kind := type(before)][before.id]
                self.size -= 1
            if kind in SETTINGS:
                self._follow_settings()


Difference = tuple[Record | None, Record | None, dict[str, Any]]
"""A record before and after, and the new value of each field that changed."""


class Draft(Records):
    """One command's own copy of each record that it looks at.

    A rule changes a record by assigning to its fields. There is only one copy of each, so no rule can hold an old
    version, and the state beneath is untouched, so a refusal has nothing to clean up.
    """

    __slots__ = ("blanks", "copies", "finished", "state")

    def __init__(self, state: State) -> None:
        self.state = state
        self.copies: defaultdict[type[Record], dict[Any, Any]] = defaultdict(dict)
        """By kind and id. None stands for a record that has been removed."""
        self.blanks: dict[Key, Any] = {}
        """Handed out in place of records that do not exist. One that is written to comes to exist."""
        self.finished = False

    def get(self, kind: type[R], id: str | None) -> R | None:
        copies = self.copies[kind]
        record: R | None = copies.get(id)
        if record is not None:
            return record
        if self.blanks and (kind, id) in self.blanks:
            self._keep_if_written((kind, id))
        if id in copies:
            record = copies[id]
        elif (record := self.state.maps[kind].get(id)) and not self.finished:
            record = copies[id] = record.copy()
        return record

    def peek(self, kind: type[R], id: str) -> R | None:
        """As `get`, but it makes no copy, so the record must not be changed or kept. For the engine's hottest paths."""
        copies = self.copies.get(kind)
        record: R | None = copies[id] if copies and id in copies else self.state.maps[kind].get(id)
        return record

    def peek_all(self, kind: type[R]) -> list[R]:
        """As `all`, on the terms of `peek`."""
        stored, copies = self.state.maps[kind], self.copies.get(kind)
        return [*filter(None, (stored | copies).values())] if copies else [*stored.values()]

    def get_or_blank(self, kind: type[R], id: str) -> R:
        record: R | None = self.copies[kind].get(id) or (self.blanks.get((kind, id)) if self.blanks else None)
        return record or self.get(kind, id) or self.blanks.setdefault((kind, id), kind(id=id))

    def all(self, kind: type[R]) -> list[R]:
        if self.blanks:
            self._keep_written_blanks(kind)
        stored, copies = self.state.maps[kind], self.copies[kind]
        if not stored and not copies:
            return []
        if not self.finished:
            for id in stored.keys() - copies.keys():
                copies[id] = stored[id].copy()
        return [*filter(None, (stored | copies).values())]

    def count(self, kind: type[Record]) -> int:
        self._keep_written_blanks(kind)
        stored = self.state.maps[kind]
        return len(stored) + sum((record is not None) - (id in stored) for id, record in self.copies[kind].items())

    def put(self, record: R) -> R:
        """Add a record, or replace all of the one with its id. Returns the copy to use from then on."""
        kind = type(record)
        held: R | None = self.blanks.pop((kind, record.id), None) or self.copies[kind].get(record.id)
        self.copies[kind][record.id] = held = _overwrite(held, record) if held else record
        return held

    def remove(self, record: Record) -> None:
        self.blanks.pop((type(record), record.id), None)
        self.copies[type(record)][record.id] = None

    def differences(self) -> list[Difference]:
        if self.blanks:
            self._keep_written_blanks()
        found: list[Difference] = []
        for kind, copies in self.copies.items():
            if not copies:
                continue
            stored = self.state.maps[kind]
            for id, after in copies.items():
                if (before := stored.get(id)) == after:
                    continue
                if before and after:
                    found.append((before, after, _comparer(kind)(before, after)))
                else:
                    found.append((before, after, asdict(before or after)))
        return found

    def finish(self) -> list[Difference]:
        """Return the differences. From now on the draft is only for reading, and so makes no more copies."""
        self.finished = True
        return self.differences()

    def savepoint(self) -> Callable[[], None]:
        """Return a function that takes back every later change. Records that a rule holds are restored in place."""
        saved: dict[Key, tuple[Any, Any]] = {}
        for kind, copies in self.copies.items():
            for id, each in copies.items():
                saved[kind, id] = each, each and each.copy()
        blanks = {key: (each, each.copy()) for key, each in self.blanks.items()} if self.blanks else {}

        def restore() -> None:
            for kind, copies in self.copies.items():
                for id, now in list(copies.items()):
                    record, was = saved.get((kind, id)) or (now, self.state.maps[kind].get(id))
                    if record and was:
                        copies[id] = record if record == was else _overwrite(record, was)
                    elif (kind, id) in saved:
                        copies[id] = None
                    else:
                        del copies[id]
            self.blanks = {key: _overwrite(each, was) for key, (each, was) in blanks.items()}

        return restore

    def _keep_if_written(self, key: Key) -> None:
        kind, id = key
        if self.blanks[key] != kind(id=id):
            self.copies[kind][id] = self.blanks.pop(key)

    def _keep_written_blanks(self, kind: type[Record] | None = None) -> None:
        for key in [key for key in self.blanks if kind in (None, key[0])]:
            self._keep_if_written(key)


def differing(before: Struct, after: Struct) -> dict[str, Any]:
    """The second's value of each field in which two structs of one kind differ."""
    kind: type = type(after)
    return _comparer(kind)(before, after)


@cache
def _comparer(kind: type[Struct]) -> Callable[[Struct, Struct], dict[str, Any]]:
    """It is written out field by field, as `dataclasses` writes `__eq__`, which is three times as fast as a loop."""
    test = "if after.{0} is not before.{0} and after.{0} != before.{0}: changed['{0}'] = after.{0}"
    lines = "def compare(before, after):", "changed = {}", *map(test.format, kind.__struct_fields__), "return changed"
    made: dict[str, Callable[[Struct, Struct], dict[str, Any]]] = {}
    exec("\n    ".join(lines), made)
    return made["compare"]


def _overwrite(record: R, like: R) -> R:
    if record != like:
        for field, value in differing(record, like.copy()).items():
            setattr(record, field, value)
    return record

"""A table's records, and a draft laid over them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any, TypeVar

from msgspec.structs import replace

from d6table_rules.catalog.rulebook import Catalog, rulebook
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
Key = tuple[type[Record], str]
Difference = tuple[Record | None, Record | None, dict[str, Any]]
"""A record before and after, and the new value of each field that changed."""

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

    def thing(self, id: str | None) -> Thing | None:
        return self.get(Character, id) or self.get(Landmate, id) or self.get(Cover, id)

    def owners(self, thing: Thing) -> tuple[str, ...]:
        """A pilot's players have the run of the suit for as long as they are in it."""
        if type(thing) is Landmate and (pilot := self.get(Character, thing.pilot)):
            return thing.owners + pilot.owners
        return thing.owners


class State(Records):
    __slots__ = ("_catalog", "in_force", "maps", "modules")

    def __init__(self, records: Iterable[Record] = EMPTY_TABLE) -> None:
        self.maps: dict[type[Record], dict[str | None, Any]] = defaultdict(dict)
        self._catalog: tuple[House | None, Catalog] = None, rulebook()
        for record in records:
            self.maps[type(record)][record.id] = record
        self.in_force = self.catalog(self.get(House, "house"))
        self.modules = (self.get(Modules, "modules") or Modules()).on

    def get(self, kind: type[R], id: str | None) -> R | None:
        return self.maps[kind].get(id)

    def all(self, kind: type[R]) -> list[R]:
        return list(self.maps[kind].values())

    def catalog(self, house: House | None) -> Catalog:
        if house is not self._catalog[0]:
            self._catalog = house, rulebook().with_house(house.catalog) if house else rulebook()
        return self._catalog[1]

    def apply(self, draft: "Draft") -> None:
        for (kind, id), record in draft.puts.items():
            if record:
                self.maps[kind][id] = record
            else:
                self.maps[kind].pop(id, None)
            if kind is House:
                self.in_force = self.catalog(record)
            elif kind is Modules:
                self.modules = record.on if record else ()


class Draft(Records):
    """Writes collect here and leave the state beneath untouched, so a refusal has nothing to clean up."""

    __slots__ = ("index", "puts", "state", "touched")

    def __init__(self, state: State) -> None:
        self.state = state
        self.puts: dict[tuple[type[Record], Any], Any] = {}
        self.touched: dict[Key, dict[str, Any]] = {}
        """The fields written by `update`, which spares comparing whole records."""
        self.index: tuple[int, dict[type[Record], list[str]]] | None = None
        """The ids in `puts` by kind, as of when it held so many."""

    def get(self, kind: type[R], id: str | None) -> R | None:
        record: R | None = (
            self.puts[kind, id] if self.puts and (kind, id) in self.puts else self.state.maps[kind].get(id)
        )
        return record

    def all(self, kind: type[R]) -> list[R]:
        return [record for record in (self.state.maps[kind] | self._written(kind)).values() if record]

    def count(self, kind: type[Record]) -> int:
        stored = self.state.maps[kind]
        return len(stored) + sum((record is not None) - (id in stored) for id, record in self._written(kind).items())

    def _written(self, kind: type[Record]) -> dict[Any, Any]:
        """It costs nothing for records of other kinds, of which a month's end writes thousands."""
        indexed, ids = self.index or (0, {})
        for each, id in list(islice(reversed(self.puts), len(self.puts) - indexed))[::-1]:
            ids.setdefault(each, []).append(id)
        self.index = len(self.puts), ids
        return {id: self.puts[kind, id] for id in ids.get(kind, ())}

    def latest(self, record: R) -> R:
        """The record as this draft now has it."""
        return self.puts.get((type(record), record.id)) or record

    def put(self, record: R) -> R:
        key = type(record), record.id
        self.puts[key] = record
        self.touched.pop(key, None)
        return record

    def update(self, record: R, /, **fields: Any) -> R:
        key = type(record), record.id
        if key not in self.puts:
            self.touched[key] = fields
        else:
            record = self.puts[key]
            if key in self.touched:
                self.touched[key] |= fields
        self.puts[key] = record = replace(record, **fields)
        return record

    def remove(self, record: Record) -> None:
        key = type(record), record.id
        self.puts[key] = None
        self.touched.pop(key, None)

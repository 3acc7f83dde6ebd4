"""The differences inside a large mapping, struct or tuple, so that changing one entry stores one entry.

Applying them copies each container on the way down and shares everything else with the old value.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import compress, count, takewhile
from operator import eq, is_not, ne, not_
from types import NoneType, UnionType
from typing import Annotated, Any, TypedDict, Union, get_args, get_origin

from msgspec import Meta, Raw, Struct, msgpack
from msgspec.structs import astuple, fields, replace

from d6table_rules.engine.state import differing

Path = tuple[str | int, ...]
Places = tuple[int, ...]
LARGE_COUNT, LARGE_BYTES = 8, 256
"""A smaller value is stored whole, which is quicker."""
MOST_ENTERED = 100
"""When more of a container's entries differ, each is stored whole, since each nested edit copies the container."""

_encode = msgpack.Encoder().encode


class NestedEdit(Struct, array_like=True, omit_defaults=True, gc=False):
    """`before` and `after` hold what differs in the container at `path`, which starts at a field of the record."""

    path: Annotated[Path, Meta(min_length=1)]
    before: Raw
    after: Raw
    was_at: Places = ()
    now_at: Places = ()
    """Where the entries that are on one side only stand, so that a replay and an undo keep the order."""


class Shape(ABC):
    """How to compare and rebuild the containers of one type."""

    def __init__(self, some: Any, lengths: range = range(2**63)) -> None:
        self.some = some
        """The type of a nested edit's `before` and `after`."""
        self.read = msgpack.Decoder(some).decode
        self.lengths = lengths

    @abstractmethod
    def inside(self, key: Any) -> "Shape | None": ...

    @abstractmethod
    def compare(self, before: Any, after: Any, path: Path) -> list[NestedEdit] | None:
        """None if the value has to be stored whole."""

    @abstractmethod
    def rebuilt(self, value: Any, old: Any, new: Any, places: Places) -> Any:
        """A copy with the entries `new` in place of `old`."""

    def has(self, value: Any, key: Any) -> bool:
        return key in value

    def entry(self, value: Any, key: Any) -> Any:
        return value[key]

    def with_entry(self, value: Any, key: Any, entry: Any) -> Any:
        return self.rebuilt(value, {key: entry}, {key: entry}, ())

    def enter(self, before: Any, after: Any, keys: list[Any], path: Path) -> tuple[list[NestedEdit], list[Any]]:
        """The edits inside those of these entries that are large, and the keys of the rest."""
        if len(keys) > MOST_ENTERED:
            return [], keys
        found, whole = [], []
        for key in keys:
            shape, was, now = self.inside(key), self.entry(before, key), self.entry(after, key)
            if shape and is_large(was) and (inner := shape.compare(was, now, (*path, key))):
                found += inner
            else:
                whole.append(key)
        return found, whole


class StructShape(Shape):
    def __init__(self, kind: type[Struct]) -> None:
        self.kind, self.types = kind, {each.name: each.type for each in fields(kind)}
        make: Any = TypedDict
        super().__init__(make(kind.__name__, self.types, total=False))
        self._inside: dict[str, Shape | None] = {}

    def inside(self, key: str) -> Shape | None:
        if key not in self._inside:
            self._inside[key] = shape_for(self.types[key])
        return self._inside[key]

    def compare(self, before: Any, after: Any, path: Path) -> list[NestedEdit] | None:
        if not type(before) is type(after) is self.kind:
            return None
        found, whole = self.enter(before, after, list(differing(before, after)), path)
        if whole:
            old, new = ({name: getattr(side, name) for name in whole} for side in (before, after))
            found.append(_nested(path, old, new))
        return found

    def rebuilt(self, value: Any, old: Any, new: Any, places: Places) -> Any:
        return replace(value, **new)

    def has(self, value: Any, key: str) -> bool:
        return True

    def entry(self, value: Any, key: str) -> Any:
        return getattr(value, key)


class MappingShape(Shape):
    def __init__(self, key: Any, value: Any, lengths: range) -> None:
        super().__init__(dict[key, value], lengths)
        self.value = value

    def inside(self, key: Any) -> Shape | None:
        return shape_for(self.value)

    def compare(self, before: Any, after: Any, path: Path) -> list[NestedEdit] | None:
        if not (type(before) is type(after) is dict and len(after) in self.lengths):
            return None
        was_at: Places = ()
        now_at: Places = ()
        old: dict[Any, Any] = {}
        new: dict[Any, Any] = {}
        if list(before) != list(after):
            (before, old, was_at), (after, new, now_at) = _split(before, after), _split(after, before)
            if list(before) != list(after):
                return None
        moved = compress(after, map(is_not, before.values(), after.values()))
        found, whole = self.enter(before, after, [key for key in moved if before[key] != after[key]], path)
        for key in whole:
            old[key], new[key] = before[key], after[key]
        return [*found, _nested(path, old, new, was_at, now_at)] if old or new else found

    def rebuilt(self, value: Any, old: Any, new: Any, places: Places) -> Any:
        kept = dict(value)
        for key in old.keys() - new.keys():
            kept.pop(key, None)
        if places and places[0] < len(kept):
            entries = list(kept.items())
            for place, key in zip(places, (key for key in new if key not in old), strict=False):
                entries.insert(place, (key, None))
            kept = dict(entries)
        kept |= new
        return kept


class TupleShape(Shape):
    def __init__(self, item: Any, lengths: range) -> None:
        super().__init__(tuple[item, ...], lengths)
        self.item = item

    def inside(self, key: Any) -> Shape | None:
        return shape_for(self.item)

    def compare(self, before: Any, after: Any, path: Path) -> list[NestedEdit] | None:
        if not (type(before) is type(after) is tuple and len(after) in self.lengths):
            return None
        if len(before) == len(after):
            places = list(compress(count(), map(ne, before, after)))
            if len(places) > MOST_ENTERED:
                return None
            found, whole = self.enter(before, after, places, path)
            return found + [_nested(path, (before[at],), (after[at],), (at,), (at,)) for at in whole]
        start = _common_start(before, after)
        old, new = before[start:], after[start:]
        end = _common_start(reversed(old), reversed(new))
        return [_nested(path, old[: len(old) - end], new[: len(new) - end], (start,), (start,))]

    def rebuilt(self, value: Any, old: Any, new: Any, places: Places) -> Any:
        start, end = places[0], places[0] + len(old)
        return (*value[:start], *new, *value[end:]) if value[start:end] == old else value

    def has(self, value: Any, key: int) -> bool:
        return key < len(value)

    def with_entry(self, value: Any, key: int, entry: Any) -> Any:
        return (*value[:key], entry, *value[key + 1 :])


@cache
def shape_for(kind: Any) -> Shape | None:
    """None for a type whose values are always stored whole."""
    kind, lengths = _unwrapped(kind, range(2**63))
    origin, args = get_origin(kind), get_args(kind)
    if origin in (dict, Mapping):
        return MappingShape(args[0], args[1], lengths)
    # A list of ids may be a list of seats. Those change outside undo, which would put its positions out.
    if origin is tuple and args[1:] == (...,) and _unwrapped(args[0], lengths)[0] is not str:
        return TupleShape(args[0], lengths)
    return StructShape(kind) if origin is None and isinstance(kind, type) and issubclass(kind, Struct) else None


def shape_at(shape: Shape, path: Path) -> Shape:
    for key in path:
        if not (inner := shape.inside(key)):
            raise KeyError(key)
        shape = inner
    return shape


def edited(shape: Shape, value: Any, path: Path, old: Raw, new: Raw, places: Places) -> Any:
    """A copy of the value with one nested edit made, in either direction.

    Undo passes over some changes, such as removing a seat. What one of those has since removed or moved is left alone.
    """
    if value is None or (path and not shape.has(value, path[0])):
        return value
    if not path:
        return shape.rebuilt(value, shape.read(old), shape.read(new), places)
    inner = edited(shape_at(shape, path[:1]), shape.entry(value, path[0]), path[1:], old, new, places)
    return shape.with_entry(value, path[0], inner)


def _unwrapped(kind: Any, lengths: range) -> tuple[Any, range]:
    """A type without its annotations and its `| None`, and the lengths that they allow."""
    origin, args = get_origin(kind), get_args(kind)
    if origin is Annotated:
        for meta in (each for each in args[1:] if isinstance(each, Meta)):
            stop = lengths.stop if meta.max_length is None else meta.max_length + 1
            lengths = range(meta.min_length or lengths.start, stop)
        return _unwrapped(args[0], lengths)
    if origin in (Union, UnionType) and len(others := [each for each in args if each is not NoneType]) == 1:
        return _unwrapped(others[0], lengths)
    return kind, lengths


def is_large(value: Any) -> bool:
    """Counting comes first, so that a very large value is never encoded just to be measured."""
    if not value:
        return False
    for each in filter(None, astuple(value)) if isinstance(value, Struct) else (value,):
        if type(each) in (dict, tuple) and len(each) > LARGE_COUNT:
            return True
    return len(_encode(value)) > LARGE_BYTES


def _nested(path: Path, before: Any, after: Any, was_at: Places = (), now_at: Places = ()) -> NestedEdit:
    return NestedEdit(path, Raw(_encode(before)), Raw(_encode(after)), was_at, now_at)


def _split(mapping: dict[Any, Any], other: dict[Any, Any]) -> tuple[dict[Any, Any], dict[Any, Any], Places]:
    """The entries whose keys the other has too, the rest, and where the rest stand."""
    places = tuple(compress(count(), map(not_, map(other.__contains__, mapping))))
    keys, common = list(mapping), dict(mapping)
    return common, {keys[place]: common.pop(keys[place]) for place in places}, places


def _common_start(first: Iterable[Any], second: Iterable[Any]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))

"""Changed copies of a record's maps and lists, which are never changed in place."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeVar

# mypy checks the fields and values of a call to the first, and only the second works on structs.
if TYPE_CHECKING:
    from dataclasses import replace as replace
else:
    from msgspec.structs import replace as replace

K = TypeVar("K")
V = TypeVar("V")


def without(mapping: Mapping[K, V], *keys: K) -> dict[K, V]:
    return {key: value for key, value in mapping.items() if key not in keys}


def plus(counts: Mapping[K, int], key: K, more: int = 1) -> dict[K, int]:
    return {**counts, key: counts.get(key, 0) + more}


def all_but(items: tuple[V, ...], unwanted: V) -> tuple[V, ...]:
    return tuple(each for each in items if each != unwanted)

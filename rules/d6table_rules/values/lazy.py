"""Dicts that fill themselves, for what is asked again and again."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class LazyDict(dict[K, V]):
    """A dict that fills itself as it is read, and starts afresh when it is full.

    A hit costs no Python call. A value must depend on its key alone, so that what was asked before changes nothing.
    """

    __slots__ = ("_limit", "_make")

    def __init__(self, make: Callable[[K], V], limit: int = 2_000) -> None:
        self._make, self._limit = make, limit

    def __missing__(self, key: K) -> V:
        return keep(self, key, self._make(key), self._limit)


def keep(values: dict[K, V], key: K, value: V, limit: int) -> V:
    """As `LazyDict` does, for a value that takes more than its key to work out."""
    if len(values) >= limit:
        values.clear()
    values[key] = value
    return value

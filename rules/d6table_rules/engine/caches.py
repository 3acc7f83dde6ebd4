"""Remembers what is costly to work out, by the values that it depends on. Nothing is ever invalidated."""

from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import msgpack

from d6table_rules.engine.game import Game
from d6table_rules.model.records import House

T = TypeVar("T")
_encode = msgpack.Encoder().encode


def may_cache(game: Game) -> bool:
    """A module's handlers may read anything, and house content that is being changed has no edition yet."""
    return not game.modules and House not in game.copies


class Cache(Generic[T]):
    """All tables and threads share one, so its results must never be changed. It is emptied when it is full."""

    __slots__ = ("_results", "_size", "_used")

    def __init__(self, size: int) -> None:
        """`size` is how many bytes of encoded inputs it holds."""
        self._results: dict[tuple[int, bytes], T] = {}
        self._size, self._used = size, 0

    def get(self, game: Game, inputs: object, work: Callable[[], T]) -> T:
        """`inputs` must hold all that `work` reads, but for the catalogue. The random games check that it does."""
        if not may_cache(game):
            return work()
        key = game.state.edition, _encode(inputs)
        if (result := self._results.get(key)) is None:
            if self._used > self._size:
                self.clear()
            result = self._results[key] = work()
            self._used += len(key[1])
        return result

    def clear(self) -> None:
        self._results, self._used = {}, 0

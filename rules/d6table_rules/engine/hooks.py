"""A hook is a place where the core lets others take part, without knowing who they are."""

from collections.abc import Callable, Iterable
from typing import Concatenate, Generic, ParamSpec, TypeVar

from d6table_rules.engine.game import Game

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")

Needs = Callable[[tuple[str, ...]], bool]
"""Whether a handler is live at a table with these modules on."""


class Hook(Generic[P, R]):
    """Handlers run in the order they were added. Those of a module that is off cost nothing."""

    def __init__(self) -> None:
        self._handlers: list[tuple[Needs, Callable[Concatenate[Game, P], R]]] = []
        self._live: dict[tuple[str, ...], list[Callable[Concatenate[Game, P], R]]] = {}

    def add(
        self, handler: Callable[Concatenate[Game, P], R], needs: Needs = lambda on: True
    ) -> Callable[Concatenate[Game, P], R]:
        self._handlers.append((needs, handler))
        self._live.clear()
        return handler

    def live(self, game: Game) -> list[Callable[Concatenate[Game, P], R]]:
        if (live := self._live.get(game.modules)) is None:
            live = self._live[game.modules] = [handler for needs, handler in self._handlers if needs(game.modules)]
        return live

    def __call__(self, game: Game, /, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        return [handler(game, *args, **kwargs) for handler in self.live(game)]


class Gather(Hook[P, Iterable[T]]):
    """Each handler yields what it has to add."""

    def all(self, game: Game, /, *args: P.args, **kwargs: P.kwargs) -> list[T]:
        return [each for handler in self.live(game) for each in handler(game, *args, **kwargs)]


class Amend(Hook[Concatenate[T, P], T]):
    """Each handler is given the value as the last one left it."""

    def apply(self, game: Game, value: T, /, *args: P.args, **kwargs: P.kwargs) -> T:
        for handler in self.live(game):
            value = handler(game, value, *args, **kwargs)
        return value


class Registry(dict[str, T]):
    """One handler to a name, which a record or a command can then hold in its place."""

    def under(self, *names: str) -> Callable[[T], T]:
        def register(handler: T) -> T:
            self.update(dict.fromkeys(names, handler))
            return handler

        return register

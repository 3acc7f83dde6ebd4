"""Ways for one part of the rules to call code in another that it does not import, such as a campaign module.

- `Hook`: `HOOK(game, ...)` calls every handler, and returns a list of their results.
- `Gather`: `HOOK.all(game, ...)` returns one list of all the items that the handlers yield.
- `Amend`: `HOOK.apply(game, value, ...)` passes a value through each handler in turn, and returns what comes out.
- `Registry`: `HANDLERS[name]` is the one handler for a name that a record has stored, such as a timed event's.

`@HOOK.add` adds a handler that always runs, and `@MODULE.on(HOOK)` one that runs while that campaign module is on.
Handlers run in the order of their files in `registry.py`, and within a file from top to bottom.
"""

from collections.abc import Callable, Iterable
from typing import Concatenate, Generic, ParamSpec, TypeVar

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule_set import DeclarationError, declare, position

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")

Needs = Callable[[tuple[str, ...]], bool]
"""Whether a handler is live at a table with these modules on."""


class Hook(Generic[P, R]):
    """Calls every live handler. With none, a call is one look-up in a dict, so it needs no guard."""

    __slots__ = ("_handlers", "_live")

    def __init__(self) -> None:
        self._handlers: list[tuple[Needs, Callable[Concatenate[Game, P], R]]] = []
        self._live: dict[tuple[str, ...], list[Callable[Concatenate[Game, P], R]]] = {}

    def add(
        self, handler: Callable[Concatenate[Game, P], R], needs: Needs = lambda on: True
    ) -> Callable[Concatenate[Game, P], R]:
        declare(handler.__module__, f"the hook handler {handler.__name__}")
        self._handlers.append((needs, handler))
        self._live.clear()
        return handler

    def live(self, game: Game) -> list[Callable[Concatenate[Game, P], R]]:
        """The handlers that run at this table, in order. Test it to skip costly preparation for a call."""
        if (live := self._live.get(game.modules)) is None:
            needed = (handler for needs, handler in self._handlers if needs(game.modules))
            live = self._live[game.modules] = sorted(needed, key=lambda handler: position(handler.__module__))
        return live

    # These methods repeat the look-up in `live`, which saves a call on paths that every roll takes.
    def __call__(self, game: Game, /, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        if (live := self._live.get(game.modules)) is None:
            live = self.live(game)
        return [handler(game, *args, **kwargs) for handler in live] if live else []


class Gather(Hook[P, Iterable[T]]):
    """Each handler yields what it has to add."""

    __slots__ = ()

    def all(self, game: Game, /, *args: P.args, **kwargs: P.kwargs) -> list[T]:
        if (live := self._live.get(game.modules)) is None:
            live = self.live(game)
        return [each for handler in live for each in handler(game, *args, **kwargs)] if live else []


class Amend(Hook[Concatenate[T, P], T]):
    """Each handler is given the value that the previous one returned."""

    __slots__ = ()

    def apply(self, game: Game, value: T, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if (live := self._live.get(game.modules)) is None:
            live = self.live(game)
        for handler in live:
            value = handler(game, value, *args, **kwargs)
        return value


class Registry(dict[str, T]):
    """One handler for each name. A record cannot store a function, so it stores the name."""

    def __setitem__(self, name: str, handler: T) -> None:
        if name in self:
            raise DeclarationError(f"There is a handler for {name!r} already. Give one of them another name.")
        super().__setitem__(name, handler)

    def under(self, *names: str) -> Callable[[T], T]:
        """A decorator that registers a handler under each of these names."""

        def register(handler: T) -> T:
            for name in names:
                self[name] = handler
            return handler

        return register

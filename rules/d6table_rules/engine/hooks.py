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


class _Live(dict[tuple[str, ...], list[T]]):
    """The handlers that run with these modules on, in order. Each list is made when it is first asked for."""

    __slots__ = ("handlers",)

    def __init__(self) -> None:
        self.handlers: list[tuple[Needs, T]] = []

    def __missing__(self, modules: tuple[str, ...]) -> list[T]:
        needed = (handler for needs, handler in self.handlers if needs(modules))
        live = self[modules] = sorted(needed, key=lambda handler: position(handler.__module__))
        return live


class Hook(Generic[P, R]):
    """Calls every live handler. With none, a call is one look-up in a dict, so it needs no guard."""

    __slots__ = ("_live",)

    def __init__(self) -> None:
        self._live: _Live[Callable[Concatenate[Game, P], R]] = _Live()

    def add(
        self, handler: Callable[Concatenate[Game, P], R], needs: Needs = lambda on: True
    ) -> Callable[Concatenate[Game, P], R]:
        declare(handler.__module__, f"the hook handler {handler.__name__}")
        self._live.handlers.append((needs, handler))
        self._live.clear()
        return handler

    def live(self, game: Game) -> list[Callable[Concatenate[Game, P], R]]:
        """The handlers that run at this table, in order. Test it to skip costly preparation for a call."""
        return self._live[game.modules]

    def __call__(self, game: Game, /, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        # A comprehension would make a closure for every call, even with no handlers.
        results = []
        for handler in self._live[game.modules]:
            results.append(handler(game, *args, **kwargs))
        return results


class Gather(Hook[P, Iterable[T]]):
    """Each handler yields what it has to add."""

    __slots__ = ()

    def all(self, game: Game, /, *args: P.args, **kwargs: P.kwargs) -> list[T]:
        gathered: list[T] = []
        for handler in self._live[game.modules]:
            gathered += handler(game, *args, **kwargs)
        return gathered


class Amend(Hook[Concatenate[T, P], T]):
    """Each handler is given the value that the previous one returned."""

    __slots__ = ()

    def apply(self, game: Game, value: T, /, *args: P.args, **kwargs: P.kwargs) -> T:
        for handler in self._live[game.modules]:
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

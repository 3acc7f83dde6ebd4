"""Trying a panel's command without doing it, to learn whether it would be refused."""

from contextlib import suppress
from typing import Any

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import COMMANDS, Args, perform
from d6table_rules.values.refusal import Refusal


class _Undecided(Exception):
    """The rest of the command depends on a roll, or on an argument that is still to be filled in."""


def _stop(warnings: list[str]) -> None:
    raise _Undecided


class _Unfilled:
    """Stands in for a form's arguments. Reading one that is still to be asked for stops the command."""

    def __init__(self, args: Args, asked: frozenset[str]) -> None:
        self._args, self._asked = args, asked

    def __getattr__(self, name: str) -> Any:
        if name in self._asked:
            raise _Undecided
        return getattr(self._args, name)


def _try_form(game: Game, op: str, args: dict[str, Any], asked: frozenset[str]) -> None:
    rule = COMMANDS[op]
    # msgspec raises TypeError when a rule copies the stand-in whole, which is to read all of it.
    with suppress(TypeError):
        rule.handler(game, _Unfilled(rule.args(**args | dict.fromkeys(asked)), asked))


def refusal_of(game: Game, op: str, args: dict[str, Any], asked: frozenset[str]) -> str | None:
    """Why the real rule would turn this down, however the `asked` arguments were filled in. It rolls nothing."""
    restore, before = game.savepoint(), (game.confirm, game.secret_dice, game.named_in_secret)
    game.confirm = _stop
    try:
        with suppress(_Undecided):
            if asked:
                _try_form(game, op, args, asked)
            else:
                perform(game, op, args)
    except Refusal as refusal:
        return str(refusal)
    finally:
        restore()
        game.confirm, game.secret_dice, game.named_in_secret = before
    return None

"""Trying a command without doing it, to learn whether it would be refused."""

from contextlib import suppress
from functools import cache
from typing import Any

from d6table_rules.game import Game
from d6table_rules.refusal import Refusal
from d6table_rules.rule import COMMANDS, Args, perform


class _Undecided(Exception):
    """The rest of the command depends on a roll, or on an argument that is still to be filled in."""


def _stop(warnings: list[str]) -> None:
    raise _Undecided


@cache
def _unfilled(kind: type[Args], asked: frozenset[str]) -> Any:
    """The same arguments, but reading one that is `asked` for stops the command."""

    def read(args: Args, name: str) -> Any:
        if name in asked:
            raise _Undecided
        return kind.__getattribute__(args, name)

    return type(kind.__name__, (kind,), {"__getattribute__": read})


def refusal_of(game: Game, op: str, args: dict[str, Any], asked: frozenset[str] = frozenset()) -> str | None:
    """Why the real rule would turn this down, however the `asked` arguments were filled in. It rolls nothing."""
    rule, restore = COMMANDS[op], game.savepoint()
    before = game.confirm, game.secret_dice, game.named_in_secret
    game.confirm = _stop
    try:
        with suppress(_Undecided):
            if asked:
                rule.handler(game, _unfilled(rule.args, asked)(**args | dict.fromkeys(asked)))
            else:
                perform(game, op, args)
    except Refusal as refusal:
        return str(refusal)
    finally:
        restore()
        game.confirm, game.secret_dice, game.named_in_secret = before
    return None

"""Tries a command without doing it, so that a form shows what the rule itself would say."""

from typing import Any

from d6table_rules.catalog import suggestion
from d6table_rules.refusal import Invalid, Unconfirmed
from d6table_rules.rule import COMMANDS, Args, Result, perform, query
from d6table_rules.values import Ref
from d6table_server.sitting import Sitting


class Preview(Args, kw_only=True):
    op: Ref
    args: dict[str, Any] = {}


def _stop(warnings: list[str]) -> None:
    raise Unconfirmed(warnings)


@query("preview", "player")
def preview(game: Sitting, args: Preview) -> Result:
    """Try a command as far as its first roll. It is refused as the command would be, or gives its `warnings`."""
    if args.op not in COMMANDS:
        raise Invalid(f"There is no command with the op {args.op!r}.{suggestion(args.op, COMMANDS)}")
    game.confirm = _stop
    try:
        perform(game, args.op, args.args)
    except Unconfirmed as stopped:
        return {"warnings": stopped.warnings}
    return {"warnings": list(dict.fromkeys(game.warnings))}

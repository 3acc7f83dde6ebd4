"""Which log entry a command's label goes on. The label is then read by those who read that entry."""

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args


def attach_label(game: Game, args: Args) -> None:
    """Put it on the command's own first entry. If there is none, add a note that only the sender and the GM read."""
    answered = getattr(args, "prompt", None)
    is_private = getattr(args, "visibility", "public") != "public" or getattr(args, "secret", False)
    declaration = None
    for entry in game.entries:
        if entry.prompt in (None, answered) and not (is_private and entry.audience is None):
            if entry.kind != "declare":
                entry.label = args.label
                return
            # A first action declares the round's actions in passing.
            declaration = declaration or entry
    if not declaration:
        game.log("note", None, "adds a note", audience=(game.seat.id,))
    (declaration or game.entries[-1]).label = args.label

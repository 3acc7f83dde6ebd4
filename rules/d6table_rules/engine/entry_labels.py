"""Which log entry a command's label goes on. The label is then read by those who read that entry."""

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args


def attach_label(game: Game, args: Args) -> None:
    """Put it on the command's own first entry. If there is none, add a note that only the sender and the GM read."""
    if args.label is None:
        return
    answered = getattr(args, "prompt", None)
    own = [entry for entry in game.entries if entry.prompt in (None, answered)]
    if getattr(args, "visibility", "public") != "public" or getattr(args, "secret", False):
        own = [entry for entry in own if entry.audience is not None]
    if not own:
        game.log("note", None, "adds a note", audience=(game.seat.id,))
        own = game.entries[-1:]
    # A first action declares the round's actions in passing.
    next((entry for entry in own if entry.kind != "declare"), own[0]).label = args.label

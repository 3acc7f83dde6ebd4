"""What the dead, the dying and the unconscious cannot do under any module."""

from d6table_rules.campaign.common.shared import SHARED
from d6table_rules.characters.conditions import require_conscious
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import COMMANDING
from d6table_rules.engine.rule import Args
from d6table_rules.model.records import Character

EXEMPT = frozenset(
    {
        # This gets them back on their feet.
        "limit.break",
        # These are the player's bookkeeping, and not actions of the character.
        *("alt.pick", "creation.finish", "declaration.withdraw", "downtime.cancel", "stun.deal"),
        # These make their own check: the dying may roll to endure, a fallen saint may wish, and anyone may let go.
        *("roll.tn", "power.use", "sustain.set"),
    }
)


@SHARED.on(COMMANDING)
def _must_be_conscious(game: Game, op: str, args: Args) -> None:
    if not game.is_gm and op not in EXEMPT and (id := getattr(args, "character", None)) is not None:
        require_conscious(game, game.own(Character, id))

"""Telling the tactician how to play someone."""

from typing import Annotated

from msgspec import Meta

from d6table_rules.combat.order import named_fighters
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, rule
from d6table_rules.model.tactics import Stance
from d6table_rules.values.bounded import Refs

ORDERS: dict[Stance, str] = {
    "hold": "will hold their ground",
    "advance": "will advance",
    "cautious": "will be cautious",
    "flee": "will flee",
}


class SetStance(Args, kw_only=True):
    combatants: Annotated[Refs, Meta(min_length=1)]
    """Characters, squads, or landmates for their pilots."""
    stance: Stance


@rule("tactics.stance", "gm", timeless=True)
def set_stance(game: Game, args: SetStance) -> None:
    """Say how the tactician plays someone: hold, advance, cautious or flee. Only the GM is told."""
    for character in named_fighters(game, args.combatants):
        if character.stance != args.stance:
            character.stance = args.stance
            game.log("turn", character, ORDERS[args.stance], audience=())

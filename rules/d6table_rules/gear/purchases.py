"""Paying for goods, whether they are carried or implanted."""

from d6table_rules.characters.inventory import Quote, between_fights, pay, quote
from d6table_rules.game import Game
from d6table_rules.hooks import Hook
from d6table_rules.records import Character
from d6table_rules.refusal import Forbidden
from d6table_rules.rule import ForCharacter
from d6table_rules.values import Money

VETOED_GOODS: Hook[[Character, str], None] = Hook()
"""A handler refuses what a character cannot have at any price."""


class Priced(ForCharacter, kw_only=True):
    price: Money | None = None
    """The GM's own price, as after a bargain, or 0 for a gift."""


def charge(game: Game, character: Character, args: Priced, item: str, listed: int, what: str) -> None:
    if args.price is not None and not game.is_gm:
        raise Forbidden("Only the GM sets a price.")
    between_fights(game, character, "shopping")
    VETOED_GOODS(game, character, item)
    price, reasons = quote(game, character, item, listed) if args.price is None else Quote(args.price)
    game.log_privately("gear", pay(game, character, price), f"gets {what} for ${price:,}", modifiers=reasons)

"""The GM's answer to a purchase that needs approval."""

from typing import Any

from msgspec import DecodeError, json

from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter, perform, rule
from d6table_rules.gear.purchases import Priced
from d6table_rules.model.records import Character, Purchase
from d6table_rules.values.bounded import Ref, dollars
from d6table_rules.values.copies import without
from d6table_rules.values.refusal import AgainstRules, NotFound


def _remove_purchase(character: Character, id: str) -> Purchase:
    if id not in character.purchases:
        raise NotFound(f"{character.name} is not waiting for that purchase. It may have been answered already.")
    purchase = character.purchases[id]
    character.purchases = without(character.purchases, id)
    return purchase


class Approve(Priced, kw_only=True):
    purchase: Ref


@rule("shop.approve", "gm", timeless=True)
def approve(game: Game, args: Approve) -> None:
    """Let a player have what they asked to buy. It is paid for and delivered now."""
    character = game.find(Character, args.character)
    purchase = _remove_purchase(character, args.purchase)
    if character.wound_state == "dead":
        raise AgainstRules(f"{character.name} is dead. Decline the purchase.")
    try:
        order = json.decode(purchase.args, type=dict[str, Any])
    except DecodeError:
        raise AgainstRules("That order cannot be read. Decline it, and have the player ask again.") from None
    money_before = character.money
    perform(game, purchase.op, order | {"character": character.id, "price": args.price})
    if args.price is None and (paid := money_before - character.money) > purchase.price:
        raise AgainstRules(
            f"It cost {dollars(purchase.price)} when {character.name} asked, and costs {dollars(paid)} now. "
            "Name a price, or decline."
        )


class Decline(ForCharacter, kw_only=True):
    purchase: Ref


@rule("shop.decline", "owner", timeless=True)
def decline(game: Game, args: Decline) -> None:
    """The GM declines a purchase that waits for approval, or its player withdraws it."""
    character = game.find(Character, args.character)
    what = _remove_purchase(character, args.purchase).what
    game.log_privately("gear", character, f"may not buy {what}" if game.is_gm else f"no longer asks to buy {what}")

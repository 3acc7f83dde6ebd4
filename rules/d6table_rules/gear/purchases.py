"""Paying for goods, whether they are carried or implanted."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec import json
from msgspec.structs import asdict

from d6table_rules.characters.inventory import Quote, between_fights, pay, quote
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.gear.cybernetic_costs import upkeep
from d6table_rules.model.records import Character, Purchase
from d6table_rules.values.bounded import Money, Value, dollars
from d6table_rules.values.refusal import AgainstRules, Forbidden

MOST_WAITING = 10
VETOED_GOODS: Hook[[Character, str], None] = Hook()
"""Called with a buyer and an item's id. A handler raises a refusal if they cannot have it at any price."""


class PurchaseWaiting(Value):
    """The purchase waits for the GM's approval."""

    waiting: bool


WAITING = PurchaseWaiting(waiting=True)


class Priced(ForCharacter, kw_only=True):
    price: Money | None = None
    """The GM's own price, as after a bargain, or 0 for a gift."""


class Bill(NamedTuple):
    item: str
    """The id that modules look it up by."""
    listed: int
    """The list price."""
    what: str
    """Its description, for warnings and the log."""
    restricted: bool = False
    """A player needs the GM's approval to buy it."""


def named_price(game: Game, args: Priced) -> int | None:
    if args.price is not None and not game.is_gm:
        raise Forbidden("Only the GM sets a price.")
    return args.price


def price_of(game: Game, character: Character, bill: Bill, named: int | None = None) -> Quote:
    VETOED_GOODS(game, character, bill.item)
    return quote(game, character, bill.item, bill.listed) if named is None else Quote(named)


def warn_of_upkeep(game: Game, character: Character, was: int) -> None:
    if (now := upkeep(game, character)) != was:
        change = f"{'rises' if now > was else 'falls'} by {dollars(abs(now - was))}"
        game.warn(f"Upkeep {change}, to {dollars(now)} a month.")


def charge(game: Game, character: Character, args: Priced, order: Callable[[], Bill]) -> tuple[Bill, int]:
    """Run the order and take its price, with warnings of the price and the upkeep. Returns the bill and the price paid.

    The order may fit cybernetics, so the terms are those for the buyer as they were before it.
    """
    before = character.copy()
    bill, named = order(), named_price(game, args)
    between_fights(game, before, "shopping")
    price, reasons = price_of(game, before, bill, named)
    pay(game, character, price, bill.what)
    warn_of_upkeep(game, character, upkeep(game, before))
    game.log_privately("gear", character, f"gets {bill.what} for {dollars(price)}", modifiers=reasons)
    return bill, price


def charge_or_ask(
    game: Game,
    character: Character,
    op: Literal["shop.buy", "implant.install", "part.install"],
    args: Priced,
    order: Callable[[], Bill],
) -> bool:
    """Returns whether the sale went through. A player's restricted order is undone, and kept for the GM to approve."""
    restore = game.savepoint()
    bill, price = charge(game, character, args, order)
    if game.is_gm or not bill.restricted:
        return True
    warnings = game.warnings
    restore()
    game.warnings = (*warnings, "It needs the GM's approval, and nothing is paid until then.")
    # An approved order runs with the GM's rights, so leave out what only the GM may set.
    kept = {name: value for name, value in asdict(args).items() if name not in ("character", "price", "faces", "label")}
    purchase = Purchase(bill.what, price, op, json.encode(kept).decode())
    if purchase in character.purchases.values():
        raise AgainstRules(f"{character.name} has asked for that already, and is waiting for the GM.")
    if len(character.purchases) >= MOST_WAITING:
        raise AgainstRules(f"{character.name} has {MOST_WAITING} purchases waiting for the GM. Withdraw one first.")
    character.purchases = {**character.purchases, game.chance.new_id(): purchase}
    game.log_privately("gear", character, f"asks the GM's approval to buy {bill.what} for {dollars(price)}")
    return False

"""Money and goods: buying, debt, and the month's accounts."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import Annotated

from msgspec import Meta

from d6table_rules.catalog.entries import Ware
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.catalog.rulebook import suggestion
from d6table_rules.characters.inventory import add_gear, add_weapon, between_fights, credit, pay
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Gather, Hook
from d6table_rules.engine.rule import ForCharacter, query, rule
from d6table_rules.engine.timers import MONTH_ENDS
from d6table_rules.gear import landmates
from d6table_rules.gear.armor import owned_value, receive
from d6table_rules.gear.cybernetic_costs import upkeep
from d6table_rules.gear.purchases import WAITING, Bill, Priced, PurchaseWaiting, charge_or_ask, price_of
from d6table_rules.model.records import CarriedWeapon, Character
from d6table_rules.values.bounded import Money, Ref, Value, dollars
from d6table_rules.values.refusal import AgainstRules, NotFound

REPAYMENT = 1_000
HANDED_OVER: Hook[[Character, Character], None] = Hook()
"""Called with a giver and a taker, before money or an item changes hands. A handler may refuse it."""
INCOMES: Gather[[Character], tuple[str, int]] = Gather()
STATEMENT: Amend[dict[str, int], [Character]] = Amend()
"""Amends a month's income and expenses just before they are paid, for costs that depend on the balance."""


class Buy(Priced, kw_only=True):
    item: Ref
    """A weapon, armour, ammunition, a piece of gear or a landmate."""
    count: Annotated[int, Meta(ge=1, le=100)] = 1
    """Ammunition comes by the box."""


@rule("shop.buy", "owner")
def buy(game: Game, args: Buy) -> PurchaseWaiting | None:
    """Buy from the catalogue. A gun comes loaded and holstered, and armour is carried until it is worn.

    A player's purchase of black-market or military goods waits for the GM's approval.
    """
    character = game.find(Character, args.character)
    if not charge_or_ask(
        game, character, "shop.buy", args, partial(order_ware, game, character, args.item, args.count)
    ):
        return WAITING
    deliver(game, character, args.item, args.count)
    return None


def order_ware(game: Game, character: Character, id: str, count: int = 1) -> Bill:
    found = ware(game, id)
    check_not_redundant(game, character, id, count)
    return Bill(id, found.cost * count, with_count(count, found.name), found.restricted)


def with_count(count: int, name: str) -> str:
    return name if count == 1 else f"{count:,} x {name}"


def units_per_purchase(game: Game, id: str) -> int:
    """How many rounds or uses one purchase comes to."""
    if id in game.catalog.ammunition:
        return game.catalog.ammunition[id].box
    return game.catalog.gear[id].uses if id in game.catalog.gear else 1


def check_not_redundant(game: Game, character: Character, id: str, count: int = 1) -> None:
    armor = game.catalog.armor.get(id)
    if armor and (count > 1 or (owned_value(character, id) or 0) >= armor.armor_value > 0):
        raise AgainstRules(f"{character.name} has no use for a second {armor.name}, except to replace a worn one.")


def wares(game: Game) -> Mapping[str, Ware]:
    catalog = game.catalog
    return catalog.weapons | catalog.armor | catalog.ammunition | catalog.gear | catalog.landmates


def ware(game: Game, id: str) -> Ware:
    if id not in (listed := wares(game)):
        raise NotFound(f"The shop has no {id!r}.{suggestion(id, listed)}")
    return listed[id]


def deliver(game: Game, character: Character, id: str, count: int = 1) -> None:
    catalog = game.catalog
    for _ in range(count):
        if id in catalog.landmates:
            landmates.build(game, landmates.Create(model=id, owners=character.owners, hidden=character.hidden))
        elif id in catalog.gear or id in catalog.ammunition:
            add_gear(game, character, id, units_per_purchase(game, id))
        elif id in catalog.armor:
            receive(character, id, catalog.armor[id].armor_value)
        else:
            add_weapon(game, character, CarriedWeapon(id, drawn=False, ammo=catalog.weapons[id].ammo))


class ChangedTerms(Value):
    price: int | None = None
    reasons: tuple[Modifier, ...] = ()
    refused: str | None = None


class ChangedPrices(Value):
    prices: dict[str, ChangedTerms]


@query("shop.prices", "owner")
def prices(game: Game, args: ForCharacter) -> ChangedPrices:
    """For each item whose list price a module changes for them: its `price` and `reasons`, or why it is `refused`."""
    character, catalog = game.find(Character, args.character), game.catalog
    found: dict[str, ChangedTerms] = {}
    for id, each in {**wares(game), **catalog.implants, **catalog.packages}.items():
        with game.dry_run():
            try:
                if (terms := price_of(game, character, Bill(id, each.cost, each.name))).reasons:
                    found[id] = ChangedTerms(terms.price, terms.reasons)
            except AgainstRules as refusal:
                found[id] = ChangedTerms(refused=str(refusal))
    return ChangedPrices(found)


class Repay(ForCharacter, kw_only=True):
    money: Money | None = None
    """The whole debt, or as much of it as they can pay, unless given."""


@rule("debt.pay", "owner")
def repay(game: Game, args: Repay) -> None:
    """Pay off debt early."""
    character = game.find(Character, args.character)
    between_fights(game, character, "business")
    amount = min(character.debt, max(character.money, 0)) if args.money is None else args.money
    if amount > character.debt or not character.debt:
        raise AgainstRules(
            f"{character.name} owes {f'only {dollars(character.debt)}' if character.debt else 'nothing'}."
        )
    if not amount:
        raise AgainstRules(f"That pays nothing. {character.name} has {dollars(character.money)}.")
    pay(game, character, amount, "The repayment")
    character.debt -= amount
    game.warn(f"The debt falls to {dollars(character.debt)}.")
    game.log_privately("money", character, f"pays off {dollars(amount)} of debt, and owes {dollars(character.debt)}")


def monthly(game: Game, character: Character) -> dict[str, int]:
    """A month's income (positive) and expenses (negative), by name."""
    catalog = game.catalog
    lines = defaultdict(int, salary=catalog.jobs[character.job].salary // 12 if character.job else 0)
    for id, level in character.traits.items():
        trait = catalog.traits[id].at(level)
        lines[catalog.traits[id].name.lower()] += trait.income - trait.expense
    lines["upkeep"] -= upkeep(game, character)
    lines["repayment"] -= min(character.debt, REPAYMENT)
    for name, amount in INCOMES.all(game, character):
        lines[name] += amount
    return {name: amount for name, amount in lines.items() if amount}


@MONTH_ENDS.add
def _settle_month(game: Game) -> None:
    """Bills fall due whether or not there is money for them, so an account can be overdrawn."""
    for character in sorted(game.all(Character), key=lambda each: each.id):
        if character.wound_state != "dead" and (lines := STATEMENT.apply(game, monthly(game, character), character)):
            credit(game, character, sum(lines.values()))
            character.debt = max(character.debt - REPAYMENT, 0)
            if character.owners:
                statement = ", ".join(f"{name} {'+' * (amount > 0)}{dollars(amount)}" for name, amount in lines.items())
                game.log_privately("money", character, f"ends the month with {dollars(character.money)}: {statement}")

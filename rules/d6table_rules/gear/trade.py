"""Money and goods: buying, handing over, and the month's accounts."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from d6table_rules.catalog import suggestion
from d6table_rules.characters.actions import act
from d6table_rules.characters.inventory import add_gear, add_weapon, credit, out_of_the_fight, pay, quote, use_up
from d6table_rules.copies import without
from d6table_rules.game import Game
from d6table_rules.gear import landmates
from d6table_rules.gear.armor import owned_value, receive
from d6table_rules.gear.cybernetics import upkeep
from d6table_rules.gear.purchases import VETOED_GOODS, Priced, charge
from d6table_rules.hooks import Amend, Gather, Hook
from d6table_rules.listings import Ware
from d6table_rules.records import CarriedWeapon, Character
from d6table_rules.refusal import AgainstRules, Invalid, NotFound
from d6table_rules.rule import ForCharacter, Result, query, rule
from d6table_rules.timers import MONTH_ENDS
from d6table_rules.values import MaxPoints, Money, Ref, title

REPAYMENT = 1_000
HANDED_OVER: Hook[[Character, Character], None] = Hook()
"""From one to the other. A handler may refuse it."""
INCOMES: Gather[[Character], tuple[str, int]] = Gather()
STATEMENT: Amend[dict[str, int], [Character]] = Amend()
"""The month's lines as they are settled, for what depends on how much is left."""


class Buy(Priced, kw_only=True):
    item: Ref
    """A weapon, armour, ammunition, a piece of gear or a landmate."""
    count: Annotated[int, Meta(ge=1, le=100)] = 1
    """Ammunition comes by the box."""


@rule("shop.buy", "owner")
def buy(game: Game, args: Buy) -> None:
    """Buy from the catalogue. A gun comes loaded and holstered, and armour is carried until it is worn."""
    character, id = game.own(Character, args.character), args.item
    found = ware(game, id)
    check_wanted(game, character, id, args.count)
    charge(game, character, args, id, found.cost * args.count, f"{args.count} x {found.name}")
    deliver(game, character, id, args.count)


def check_wanted(game: Game, character: Character, id: str, count: int = 1) -> None:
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
        elif id in catalog.gear:
            add_gear(game, character, id, catalog.gear[id].uses)
        elif id in catalog.ammunition:
            add_gear(game, character, id, catalog.ammunition[id].box)
        elif id in catalog.armor:
            receive(game, character, id, catalog.armor[id].armor_value)
        else:
            add_weapon(game, character, CarriedWeapon(id, drawn=False, ammo=catalog.weapons[id].ammo))


@query("shop.prices", "owner")
def prices(game: Game, args: ForCharacter) -> Result:
    """For each item whose terms a module changes for them: its `price` and `reasons`, or why it is `refused`."""
    character, catalog = game.own(Character, args.character), game.catalog
    found: dict[str, Any] = {}
    for id, each in {**wares(game), **catalog.implants, **catalog.packages}.items():
        restore = game.savepoint()
        try:
            VETOED_GOODS(game, character, id)
            if (terms := quote(game, character, id, each.cost)).reasons:
                found[id] = terms._asdict()
        except AgainstRules as refusal:
            found[id] = {"refused": str(refusal)}
        restore()
    return {"prices": found}


class Give(ForCharacter, kw_only=True):
    to: Ref | None = None
    """Who gets it. With nobody, it is simply gone: spent, eaten or thrown away."""
    item: Ref | None = None
    """A weapon, armour not being worn, rounds or gear."""
    count: MaxPoints = 1
    money: Money | None = None


@rule("gear.give", "owner")
def give(game: Game, args: Give) -> None:
    """Hand over an item or money. For a player in a fight it is an action."""
    giver = game.own(Character, args.character)
    taker = game.find(Character, args.to) if args.to is not None else None
    if (args.item is None) == (args.money is None) or (taker and taker.id == giver.id):
        raise Invalid("Give either an item or money, and to someone else.")
    if taker:
        HANDED_OVER(game, giver, taker)
    if not game.is_gm:
        act(game, giver, getting_out=True)
        giver = game.latest(giver)
    id = args.item or ""
    what = title(id)
    if args.money is not None:
        pay(game, giver, args.money)
        what = f"${args.money:,}"
        if taker:
            credit(game, taker, args.money)
    elif id in giver.weapons:
        game.update(giver, weapons=without(giver.weapons, id), two_guns=False)
        if taker:
            add_weapon(game, taker, replace(giver.weapons[id], drawn=False))
    elif id in giver.stowed_armor:
        game.update(giver, stowed_armor=without(giver.stowed_armor, id))
        if taker:
            out_of_the_fight(game, taker)
            receive(game, taker, id, giver.stowed_armor[id])
    else:
        if giver.gear.get(id) == args.count and any(each.housing == id for each in giver.implants.values()):
            raise AgainstRules("Options still sit in the goggles. Remove them first.")
        use_up(game, giver, id, args.count)
        what = f"{args.count:,} x {what}"
        if taker:
            add_gear(game, taker, id, args.count)
    audience = giver.owners + (taker.owners if taker else ())
    game.log("gear", giver, f"gives {what} to" if taker else f"parts with {what}", taker, audience=audience)


def monthly(game: Game, character: Character) -> dict[str, int]:
    """What comes in and goes out in a month."""
    catalog = game.catalog
    lines = Counter(salary=catalog.jobs[character.job].salary // 12 if character.job else 0)
    for id, level in character.traits.items():
        trait = catalog.traits[id].at(level)
        lines[catalog.traits[id].name.lower()] += trait.income - trait.expense
    lines.subtract({"upkeep": upkeep(game, character), "repayment": min(character.debt, REPAYMENT)})
    for name, amount in INCOMES.all(game, character):
        lines[name] += amount
    return {name: amount for name, amount in lines.items() if amount}


@MONTH_ENDS.add
def _settle_month(game: Game) -> None:
    """Bills fall due whether or not there is money for them, so an account can be overdrawn."""
    for character in sorted(game.all(Character), key=lambda each: each.id):
        if character.wound_state != "dead" and (lines := STATEMENT.apply(game, monthly(game, character), character)):
            money = credit(game, character, sum(lines.values())).money
            game.update(character, debt=max(character.debt - REPAYMENT, 0))
            if character.owners:
                statement = ", ".join(f"{name} {amount:+,}" for name, amount in lines.items())
                game.log_privately("money", character, f"ends the month with ${money:,}: {statement}")

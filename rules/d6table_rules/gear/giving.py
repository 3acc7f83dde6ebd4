"""Parting with things: giving, discarding and selling."""

from d6table_rules.characters.actions import act
from d6table_rules.characters.inventory import (
    add_gear,
    add_weapon,
    between_fights,
    credit,
    out_of_the_fight,
    quote,
    use_up,
    withdraw,
)
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.prompts import holding_up
from d6table_rules.engine.rule import AnyLandmate, ForCharacter, rule
from d6table_rules.gear.armor import receive, set_stowed, stowed
from d6table_rules.gear.purchases import Priced, named_price
from d6table_rules.gear.trade import HANDED_OVER, units_per_purchase, ware, wares, with_count
from d6table_rules.model.records import CarriedWeapon, Character, Landmate, Thing
from d6table_rules.values.bounded import MaxPoints, Money, Ref, Value, dollars, title
from d6table_rules.values.copies import replace, without
from d6table_rules.values.refusal import AgainstRules, Invalid

PASSING_ON: Hook[[Character, str, int], None] = Hook()
"""Called with a model and a count, before they are sold or a player gives them to someone. A handler may refuse it."""
SELLING_LANDMATE: Hook[[Character, Landmate], None] = Hook()
"""Called before a landmate is sold. A handler may refuse it."""
LANDMATE_SOLD: Hook[[Thing], None] = Hook()
"""Its handler removes the landmate from the scene."""


class Lot(Value):
    """Items of one model that have been removed from a character."""

    model: str
    count: int
    weapons: tuple[CarriedWeapon, ...] = ()
    armor_values: tuple[int, ...] = ()


def model_of(character: Character, item: str) -> str:
    """The catalogue id of a carried item, such as `handgun` for `handgun-2`."""
    return character.weapons[item].model if item in character.weapons else item


def _weapon_keys(character: Character, item: str) -> list[str]:
    """The keys of their weapons of this item's model, with the item itself first."""
    model = model_of(character, item)
    return sorted((key for key, each in character.weapons.items() if each.model == model), key=lambda key: key != item)


def count_carried(character: Character, item: str) -> int:
    """How many of an item they could give or sell. Armour that is worn does not count."""
    return len(_weapon_keys(character, item)) + len(stowed(character, item)) + character.gear.get(item, 0)


def item_name(game: Game, model: str) -> str:
    listed = wares(game).get(model)
    return listed.name if listed else title(model)


def check_carried(game: Game, character: Character, item: str, count: int) -> None:
    if (held := count_carried(character, item)) < count:
        name = item_name(game, model_of(character, item))
        advice = " Take off the armour first." * (item == character.armor)
        raise AgainstRules(f"That takes {count:,} of {name}, and {character.name} has {held:,} to hand.{advice}")


def take_away(game: Game, character: Character, item: str, count: int = 1) -> Lot:
    """Of several pieces of armour, the most worn go first."""
    check_carried(game, character, item, count)
    if keys := _weapon_keys(character, item)[:count]:
        lot = Lot(model_of(character, item), count, weapons=tuple(character.weapons[key] for key in keys))
        character.weapons, character.two_guns = without(character.weapons, *keys), False
        return lot
    if pieces := stowed(character, item):
        set_stowed(character, item, pieces[:-count])
        return Lot(item, count, armor_values=tuple(pieces[-count:]))
    if character.gear[item] == count and any(each.housing == item for each in character.implants.values()):
        raise AgainstRules("Options still sit in the goggles. Remove them first.")
    use_up(game, character, item, count)
    return Lot(item, count)


def _hand_to(game: Game, taker: Character, lot: Lot) -> None:
    for weapon in lot.weapons:
        add_weapon(game, taker, replace(weapon, drawn=False))
    for armor_value in lot.armor_values:
        out_of_the_fight(game, taker)
        receive(taker, lot.model, armor_value)
    if not (lot.weapons or lot.armor_values):
        add_gear(game, taker, lot.model, lot.count)


def _described(game: Game, lot: Lot) -> str:
    return with_count(lot.count, item_name(game, lot.model))


def act_to_give(game: Game, giver: Character) -> None:
    """In a fight, giving something up takes a player's action. The GM's bookkeeping takes none."""
    if not game.is_gm:
        act(game, giver, getting_out=True)


def _report_gift(game: Game, giver: Character, taker: Character | None, what: str) -> None:
    if taker:
        game.warn(f"{giver.name} gives {what} to {game.name(taker)}, and cannot take it back.")
        game.log("gear", giver, f"gives {what} to", taker, audience=giver.owners + taker.owners)
    else:
        game.warn(f"{giver.name} loses {what} for good, and nobody gets it.")
        game.log("gear", giver, f"parts with {what}", audience=giver.owners)


def _give_money(game: Game, giver: Character, taker: Character | None, money: int) -> None:
    act_to_give(game, giver)
    withdraw(game, giver, money)
    if taker:
        credit(game, taker, money)
    _report_gift(game, giver, taker, dollars(money))


def _give_item(game: Game, giver: Character, taker: Character | None, item: str, count: int) -> None:
    if taker and not game.is_gm:
        PASSING_ON(game, giver, model_of(giver, item), count)
    act_to_give(game, giver)
    lot = take_away(game, giver, item, count)
    if taker:
        _hand_to(game, taker, lot)
    _report_gift(game, giver, taker, _described(game, lot))


class Give(ForCharacter, kw_only=True):
    to: Ref | None = None
    """Who gets it."""
    item: Ref | None = None
    """A weapon, armour not being worn, rounds or gear."""
    count: MaxPoints = 1
    money: Money | None = None


@rule("gear.give", "owner")
def give(game: Game, args: Give) -> None:
    """Hand over an item or money. For a player in a fight it is an action."""
    giver = game.find(Character, args.character)
    taker = game.find(Character, args.to) if args.to is not None else None
    if (args.item is None) == (args.money is None) or (taker and taker.id == giver.id):
        raise Invalid("Give either an item or money, and to someone else.")
    if taker:
        HANDED_OVER(game, giver, taker)
    if args.item is not None:
        _give_item(game, giver, taker, args.item, args.count)
    elif args.money is not None:
        _give_money(game, giver, taker, args.money)


class Discard(ForCharacter, kw_only=True):
    item: Ref
    """A weapon, armour not being worn, rounds or gear."""
    count: MaxPoints = 1


@rule("gear.discard", "owner")
def discard(game: Game, args: Discard) -> None:
    """Use something up or throw it away. For a player in a fight it is an action."""
    _give_item(game, game.find(Character, args.character), None, args.item, args.count)


def resale_price(game: Game, character: Character, model: str, count: int = 1) -> int:
    """Half the list price, or half of what they would pay where that is less, so that trading never makes money."""
    listed = ware(game, model).cost
    return (
        min(listed, quote(game, character, model, listed, bill=True).price)
        * count
        // (2 * units_per_purchase(game, model))
    )


def owns_landmate(character: Character, suit: Landmate) -> bool:
    """Whether one of the character's players owns it. Piloting it does not count."""
    return not set(suit.owners).isdisjoint(character.owners)


class Sell(Priced, kw_only=True):
    item: Ref | None = None
    """A weapon, armour not being worn, rounds or gear."""
    count: MaxPoints = 1
    landmate: AnyLandmate | None = None


def _take_landmate(game: Game, character: Character, suit: Landmate) -> Lot:
    if not game.is_gm and not (owns_landmate(character, suit) and game.seat.id in suit.owners):
        raise AgainstRules(f"{game.name(suit)} is not {character.name}'s to sell.")
    if suit.pilot or suit.status == "exploding" or (suit.status != "operational" and not game.is_gm):
        raise AgainstRules(
            f"To be sold, {suit.name} must be empty and operational. The GM can name a price for a wreck."
        )
    if holding_up(game, suit.id):
        raise AgainstRules(f"An attack on {suit.name} must be settled first.")
    SELLING_LANDMATE(game, character, suit)
    if suit.fuel is not None:
        game.warn("Its flight rig goes with it.")
    LANDMATE_SOLD(game, suit)
    return Lot(suit.model, 1)


@rule("shop.sell", "owner")
def sell(game: Game, args: Sell) -> None:
    """Sell an item or a landmate for half its price, or for what the GM names."""
    character, price = game.find(Character, args.character), named_price(game, args)
    between_fights(game, character, "shopping")
    if args.item is not None and args.landmate is None:
        PASSING_ON(game, character, model_of(character, args.item), args.count)
        lot = take_away(game, character, args.item, args.count)
    elif args.landmate is not None and args.item is None:
        lot = _take_landmate(game, character, game.find(Landmate, args.landmate))
    else:
        raise Invalid("Sell either an item or a landmate.")
    if price is None:
        price = resale_price(game, character, lot.model, lot.count)
    what = _described(game, lot)
    game.warn(f"{character.name} sells {what} for {dollars(price)}.")
    credit(game, character, price)
    game.log_privately("gear", character, f"sells {what} for {dollars(price)}")

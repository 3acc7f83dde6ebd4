"""Goods that pass between a faction and its members: sold, given or lent."""

from d6table_rules.campaign.common.goods import Item, rarity, terms
from d6table_rules.campaign.common.shared import Settings
from d6table_rules.campaign.factions.roster import FACTIONS, Faction, InFaction, find_faction, tell
from d6table_rules.characters.actions import act
from d6table_rules.characters.inventory import between_fights, credit, pay
from d6table_rules.engine.game import Game
from d6table_rules.gear.armor import owned_value
from d6table_rules.gear.giving import SELLING, check_to_hand, item_name, model_of, owns_landmate, take_away, to_hand
from d6table_rules.gear.purchases import VETOED_GOODS
from d6table_rules.gear.trade import check_wanted, deliver, so_many, ware
from d6table_rules.gear.trade import sold_as as sold_as
from d6table_rules.model.records import Character, Landmate
from d6table_rules.values.bounded import dollars
from d6table_rules.values.refusal import AgainstRules, Forbidden


def _check_not_lent(game: Game, character: Character, model: str, held: int, count: int) -> None:
    lent = sum(each.loans.count((character.id, model)) for each in game.all(Faction))
    if lent and held - lent < count:
        raise AgainstRules(f"{character.name} has {item_name(game, model)} only on loan.")


def check_theirs(game: Game, character: Character, item: str, count: int) -> None:
    """What a faction has lent is not theirs to sell or give, to it or to another."""
    check_to_hand(game, character, item, count)
    _check_not_lent(game, character, model_of(character, item), to_hand(character, item), count)


@FACTIONS.on(SELLING)
def _keep_loans(game: Game, character: Character, model: str, count: int) -> None:
    suits = sum(each.model == model and owns_landmate(character, each) for each in game.all(Landmate))
    _check_not_lent(game, character, model, to_hand(character, model) + suits, count)


def part_with(game: Game, character: Character, item: str, count: int = 1) -> None:
    if not game.is_gm:
        act(game, character, getting_out=True)
    lot = take_away(game, character, item, count)
    game.warn(f"{character.name} parts with {so_many(count, item_name(game, lot.model))}.")


def buy(game: Game, character: Character, faction: Faction, item: str) -> None:
    """At list price. What the faction had to search for is bought in the shop, at street price."""
    listed, availability, reach = ware(game, item), rarity(game, item).availability, Settings.of(game).shop_avail
    between_fights(game, character, "shopping")
    VETOED_GOODS(game, character, item)
    check_wanted(game, character, item)
    if listed.restricted and not game.is_gm:
        raise AgainstRules(f"{listed.name} needs the GM's approval. Ask for it in the shop.")
    if availability > reach and not game.is_gm:
        raise AgainstRules(
            f"{listed.name} has availability {availability}, and {faction.name} trades in goods up to {reach}. "
            "Rarer ones that it has found are in the shop, at street price."
        )
    pay(game, character, listed.cost, listed.name)
    deliver(game, character, item)
    tell(game, faction, character, f"buys {listed.name} for {dollars(listed.cost)} through {faction.name}")


def sale_price(game: Game, character: Character, item: str) -> int:
    """Never more than they could buy it back for."""
    listed = ware(game, item).cost
    return min(listed, terms(game, character, item, bill=True).price(listed))


def sell(game: Game, character: Character, faction: Faction, item: str) -> None:
    price = sale_price(game, character, item)
    part_with(game, character, item, sold_as(game, item))
    credit(game, character, price)
    tell(game, faction, character, f"sells {ware(game, item).name} for {dollars(price)} through {faction.name}")


def check_lendable(game: Game, character: Character, item: str) -> None:
    catalog = game.catalog
    gear = catalog.gear.get(item)
    consumable = item in catalog.ammunition or item == "food-rations" or (gear and (gear.blast or gear.uses > 1))
    if consumable or item in catalog.implants or item in catalog.packages:
        raise AgainstRules("A faction lends neither consumables nor implants.")
    listed = ware(game, item)
    if owned_value(character, item) is not None:
        raise AgainstRules(f"{character.name} has {listed.name} already.")


def lend(game: Game, character: Character, faction: Faction, item: str) -> None:
    deliver(game, character, item)
    faction.loans += ((character.id, item),)
    tell(game, faction, character, f"is lent {ware(game, item).name} by {faction.name}")


def can_return(game: Game, character: Character, item: str) -> bool:
    return game.commands(character) and (game.is_gm or to_hand(character, item) > 0)


class GiveBack(InFaction, kw_only=True):
    item: Item


@FACTIONS.rule("faction.return", "owner")
def give_back(game: Game, args: GiveBack) -> None:
    """Return what a faction has lent. If the character no longer carries it, only the GM can strike it off."""
    character, faction = game.own(Character, args.character), find_faction(game, args.faction)
    loans = list(faction.loans)
    if (character.id, args.item) not in loans:
        raise AgainstRules(f"{faction.name} has not lent {character.name} that.")
    if not can_return(game, character, args.item):
        raise Forbidden(f"{character.name} does not have it to hand. Take it off first, or ask the GM.")
    if to_hand(character, args.item):
        part_with(game, character, args.item)
    loans.remove((character.id, args.item))
    faction.loans = tuple(loans)
    tell(game, faction, character, f"returns {item_name(game, args.item)} to {faction.name}")

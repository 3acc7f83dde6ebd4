"""Goods that pass between a faction and its members: sold, given or lent."""

from d6table_rules.campaign.common.goods import Item, rarity, terms
from d6table_rules.campaign.common.shared import Settings, present
from d6table_rules.campaign.factions.roster import FACTIONS, Faction, InFaction, find_faction, tell_members
from d6table_rules.characters.inventory import between_fights, credit, pay
from d6table_rules.engine.game import Game
from d6table_rules.gear.armor import owned_value
from d6table_rules.gear.giving import (
    PASSING_ON,
    SELLING_LANDMATE,
    act_to_give,
    check_carried,
    count_carried,
    item_name,
    model_of,
    owns_landmate,
    take_away,
)
from d6table_rules.gear.purchases import VETOED_GOODS
from d6table_rules.gear.trade import check_not_redundant, deliver, units_per_purchase, ware, with_count
from d6table_rules.model.records import Character, Landmate
from d6table_rules.values.bounded import dollars
from d6table_rules.values.refusal import AgainstRules, Forbidden


def _borrowers(game: Game, model: str) -> list[str]:
    """The borrower's id for each loan of this model, from any faction."""
    return [id for faction in game.all(Faction) for id, item in faction.loans if item == model]


def _check_loans_covered(game: Game, character: Character, model: str, *, lent: int, left: int) -> None:
    """Items of one model are interchangeable, so it is enough to keep as many as were lent."""
    if lent and left < lent:
        raise AgainstRules(f"{character.name} has {item_name(game, model)} only on loan.")


@FACTIONS.on(PASSING_ON)
def _keep_lent_items(game: Game, character: Character, model: str, count: int) -> None:
    lent = _borrowers(game, model).count(character.id)
    _check_loans_covered(game, character, model, lent=lent, left=count_carried(character, model) - count)


@FACTIONS.on(SELLING_LANDMATE)
def _keep_lent_landmates(game: Game, seller: Character, suit: Landmate) -> None:
    """A landmate belongs to players, so a loan to any of their characters counts, whichever one sells it."""
    borrowers = [
        each
        for each in present(game, tuple(_borrowers(game, suit.model)))
        if each is seller or owns_landmate(each, suit)
    ]
    same_model = (each for each in game.all(Landmate) if each.model == suit.model)
    held = sum(any(owns_landmate(borrower, each) for borrower in borrowers) for each in same_model)
    _check_loans_covered(game, seller, suit.model, lent=len(borrowers), left=held - 1)


def check_theirs(game: Game, character: Character, item: str, count: int) -> None:
    """Refuse unless they carry that many, apart from any on loan."""
    check_carried(game, character, item, count)
    _keep_lent_items(game, character, model_of(character, item), count)


def part_with(game: Game, character: Character, item: str, count: int = 1) -> None:
    act_to_give(game, character)
    lot = take_away(game, character, item, count)
    game.warn(f"{character.name} parts with {with_count(count, item_name(game, lot.model))}.")


def buy(game: Game, character: Character, faction: Faction, item: str) -> None:
    """Buy through the faction at list price. Rarer goods that it has found are bought in the shop, at street price."""
    listed, availability, reach = ware(game, item), rarity(game, item).availability, Settings.of(game).shop_avail
    between_fights(game, character, "shopping")
    VETOED_GOODS(game, character, item)
    check_not_redundant(game, character, item)
    if listed.restricted and not game.is_gm:
        raise AgainstRules(f"{listed.name} needs the GM's approval. Ask for it in the shop.")
    if availability > reach and not game.is_gm:
        raise AgainstRules(
            f"{listed.name} has availability {availability}, and {faction.name} trades in goods up to {reach}. "
            "Rarer ones that it has found are in the shop, at street price."
        )
    pay(game, character, listed.cost, listed.name)
    deliver(game, character, item)
    tell_members(game, faction, character, f"buys {listed.name} for {dollars(listed.cost)} through {faction.name}")


def sale_price(game: Game, character: Character, item: str) -> int:
    """The list price, or the character's own price for it if that is less, so that trading never makes money."""
    listed = ware(game, item).cost
    return min(listed, terms(game, character, item, bill=True).price(listed))


def sell(game: Game, character: Character, faction: Faction, item: str) -> None:
    price = sale_price(game, character, item)
    part_with(game, character, item, units_per_purchase(game, item))
    credit(game, character, price)
    tell_members(game, faction, character, f"sells {ware(game, item).name} for {dollars(price)} through {faction.name}")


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
    tell_members(game, faction, character, f"is lent {ware(game, item).name} by {faction.name}")


def can_return(game: Game, character: Character, item: str) -> bool:
    return game.commands(character) and (game.is_gm or count_carried(character, item) > 0)


class GiveBack(InFaction, kw_only=True):
    item: Item


@FACTIONS.rule("faction.return", "owner")
def give_back(game: Game, args: GiveBack) -> None:
    """Return what a faction has lent. If the character no longer carries it, only the GM can cancel the loan."""
    character, faction = game.find(Character, args.character), find_faction(game, args.faction)
    loans = list(faction.loans)
    if (character.id, args.item) not in loans:
        raise AgainstRules(f"{faction.name} has not lent {character.name} that.")
    if not can_return(game, character, args.item):
        raise Forbidden(f"{character.name} does not have it to hand. Take it off first, or ask the GM.")
    if count_carried(character, args.item):
        part_with(game, character, args.item)
    loans.remove((character.id, args.item))
    faction.loans = tuple(loans)
    tell_members(game, faction, character, f"returns {item_name(game, args.item)} to {faction.name}")

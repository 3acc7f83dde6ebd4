"""Goods that pass between a faction and its members: sold, given or lent."""

from d6table_rules.campaign.bridge.goods import Item, rarity, terms
from d6table_rules.campaign.bridge.shared import Settings
from d6table_rules.campaign.factions.roster import FACTIONS, Faction, InFaction, find_faction, tell
from d6table_rules.characters.inventory import between_fights, credit, pay
from d6table_rules.game import Game
from d6table_rules.gear.armor import owned_value
from d6table_rules.gear.purchases import VETOED_GOODS
from d6table_rules.gear.trade import Give, check_wanted, deliver, give, ware
from d6table_rules.records import Character
from d6table_rules.refusal import AgainstRules, Forbidden
from d6table_rules.values import title


def _keys_for(character: Character, item: str) -> list[str]:
    """A second handgun is carried as `handgun-2`."""
    return [key for key, weapon in character.weapons.items() if item in (key, weapon.model)]


def _to_hand(character: Character, item: str) -> int:
    return len(_keys_for(character, item)) + (item in character.stowed_armor) + character.gear.get(item, 0)


def check_theirs(game: Game, character: Character, item: str, count: int) -> None:
    """What a faction has lent is not theirs to sell or give, to it or to another."""
    if (held := _to_hand(character, item)) < count:
        raise AgainstRules(f"That takes {count:,} of {title(item)}, and {character.name} has {held:,} to hand.")
    model = character.weapons[item].model if item in character.weapons else item
    lent = sum(each.loans.count((character.id, model)) for each in game.all(Faction))
    if _to_hand(character, model) - lent < count:
        raise AgainstRules(f"{character.name} has {title(model)} only on loan.")


def part_with(game: Game, character: Character, item: str, count: int = 1) -> None:
    if keys := _keys_for(game.latest(character), item):
        for key in keys[-count:]:
            give(game, Give(character=character.id, item=key))
    else:
        give(game, Give(character=character.id, item=item, count=count))


def buy(game: Game, character: Character, faction: Faction, item: str) -> None:
    """At list price. What the faction had to search for is bought in the shop, at street price."""
    listed, availability, reach = ware(game, item), rarity(game, item).availability, Settings.of(game).shop_avail
    between_fights(game, character, "shopping")
    VETOED_GOODS(game, character, item)
    check_wanted(game, character, item)
    if availability > reach and not game.is_gm:
        raise AgainstRules(
            f"{listed.name} has availability {availability}, and {faction.name} trades in goods up to {reach}. "
            "Rarer ones that it has found are in the shop, at street price."
        )
    deliver(game, pay(game, character, listed.cost), item)
    tell(game, faction, character, f"buys {listed.name} for ${listed.cost:,} through {faction.name}")


def sold_as(game: Game, item: str) -> int:
    """How many rounds or uses one purchase comes to."""
    if item in game.catalog.ammunition:
        return game.catalog.ammunition[item].box
    return game.catalog.gear[item].uses if item in game.catalog.gear else 1


def sale_price(game: Game, character: Character, item: str) -> int:
    """Never more than they could buy it back for."""
    listed = ware(game, item).cost
    return min(listed, terms(game, character, item, bill=True).price(listed))


def sell(game: Game, character: Character, faction: Faction, item: str) -> None:
    price = sale_price(game, character, item)
    part_with(game, character, item, sold_as(game, item))
    credit(game, character, price)
    tell(game, faction, character, f"sells {ware(game, item).name} for ${price:,} through {faction.name}")


def check_lendable(game: Game, character: Character, item: str) -> None:
    catalog = game.catalog
    gear = catalog.gear.get(item)
    consumable = item in catalog.ammunition or item == "food-rations" or (gear and (gear.blast or gear.uses > 1))
    if consumable or item in catalog.implants or item in catalog.packages:
        raise AgainstRules("A faction lends neither consumables nor implants.")
    listed = ware(game, item)
    if owned_value(character, item) is not None:
        raise AgainstRules(f"{character.name} has {listed.name} already, and nobody keeps two.")


def lend(game: Game, character: Character, faction: Faction, item: str) -> None:
    deliver(game, character, item)
    game.update(faction, loans=(*faction.loans, (character.id, item)))
    tell(game, faction, character, f"is lent {ware(game, item).name} by {faction.name}")


def can_return(game: Game, character: Character, item: str) -> bool:
    return game.commands(character) and (game.is_gm or _to_hand(character, item) > 0)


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
    if _to_hand(character, args.item):
        part_with(game, character, args.item)
    loans.remove((character.id, args.item))
    game.update(faction, loans=tuple(loans))
    tell(game, faction, character, f"returns {title(args.item)} to {faction.name}")

"""What a member may ask of their faction."""

from typing import Literal

from d6table_rules.campaign.common.goods import Item, rarity
from d6table_rules.campaign.common.living import CEILING, Lifestyle, at_level
from d6table_rules.campaign.common.petitions import WAITING, Petitioned, petitioned
from d6table_rules.campaign.common.target_numbers import USUAL_TN, TargetNumber
from d6table_rules.campaign.factions import goods
from d6table_rules.campaign.factions.roster import (
    FACTIONS,
    Faction,
    InFaction,
    Rating,
    as_member,
    roll_rating,
    tell_members,
)
from d6table_rules.characters.inventory import between_fights
from d6table_rules.dice.targets import LOWEST
from d6table_rules.engine.game import Game
from d6table_rules.gear.trade import units_per_purchase, ware
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Faces, Value, counted, dollars, title
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

Advantage = Literal[
    "group-initiation",
    "lifestyle",
    "buy-sell",
    "bail-out",
    "backup",
    "requisition",
    "safehouse",
    "find-work",
    "answer-questions",
]
SAFEHOUSES = {"same-country": 4, "same-continent": 6, "another-continent": 8, "remote": 12}
FAVOURS = {"group-initiation": "initiation", "backup": "backup", "find-work": "work", "answer-questions": "answers"}
TN_FROM_THE_GM = "bail-out", "find-work", "answer-questions"


class Ask(InFaction, kw_only=True):
    advantage: Advantage
    tn: TargetNumber | None = None
    """For a bail-out, finding work and answering questions, and for backup by specialists. The GM has the last word."""
    item: Item | None = None
    sell: bool = False
    rival_gang: bool = False
    where: Literal["same-country", "same-continent", "another-continent", "remote"] = "same-country"
    faces: Faces | None = None


class FactionLifestyle(Value):
    lifestyle: Lifestyle


class AdvantageRolled(Value):
    successes: int


def _check_asked(game: Game, character: Character, faction: Faction, args: Ask) -> None:
    if (args.item is None) == (args.advantage in ("buy-sell", "requisition")):
        raise Invalid("Choose an item to buy, sell or requisition, and for nothing else.")
    if args.tn and not game.is_gm and args.advantage not in (*TN_FROM_THE_GM, "backup"):
        raise Forbidden(f"Only the GM names a target number for {title(args.advantage)}.")
    if args.item is not None and args.advantage == "requisition":
        goods.check_lendable(game, character, args.item)
    elif args.item is not None and args.sell:
        between_fights(game, character, "shopping")
        goods.check_theirs(game, character, args.item, units_per_purchase(game, args.item))
    intelligence = faction.ratings["intelligence"]
    if args.advantage == "answer-questions" and (args.tn or LOWEST) > intelligence:
        raise AgainstRules(f"{faction.name} can answer nothing above TN {intelligence}, its Intelligence.")
    if args.advantage == "group-initiation" and not faction.ratings["magic"]:
        raise AgainstRules(f"{faction.name} has no Magic to initiate anyone with.")


def _petition_text(game: Game, character: Character, faction: Faction, args: Ask) -> str:
    """Describes the request to the GM, with every argument that affects its outcome."""
    match args.advantage, args.item:
        case "buy-sell", str(item):
            price = goods.sale_price(game, character, item)
            return f"the sale of {ware(game, item).name} through {faction.name}, for {dollars(price)}"
        case "requisition", str(item):
            wanted = f"the loan of {ware(game, item).name}"
        case "safehouse", _:
            wanted = f"a safehouse ({title(args.where).lower()})"
        case "bail-out", _:
            wanted = "a bail-out against a rival gang" if args.rival_gang else "a bail-out"
        case _:
            wanted = FAVOURS[args.advantage]
    return f"{wanted} from {faction.name}" + (f", suggesting TN {args.tn}" if args.tn else "")


def _requisition(game: Game, character: Character, faction: Faction, item: str, args: Ask) -> int:
    tn = args.tn or max(rarity(game, item).availability, LOWEST)
    successes = roll_rating(game, faction, character, "resources", tn, args.faces)
    if successes:
        goods.lend(game, character, faction, item)
    else:
        tell_members(game, faction, character, f"cannot borrow {ware(game, item).name} from {faction.name}")
    return successes


def _safehouse(game: Game, character: Character, faction: Faction, args: Ask) -> int:
    successes = roll_rating(game, faction, character, "area", args.tn or SAFEHOUSES[args.where], args.faces)
    if successes:
        lifestyle = at_level(successes - 1)
        faction.safehouses = {**faction.safehouses, character.id: lifestyle}
        tell_members(game, faction, character, f"has a {lifestyle} safehouse to the end of the month")
    else:
        tell_members(game, faction, character, "is found no safehouse")
    return successes


def _roll_for_a_ruling(game: Game, character: Character, faction: Faction, args: Ask) -> int:
    if args.tn is None and args.advantage in TN_FROM_THE_GM:
        raise Invalid(f"The GM sets the target number for {title(args.advantage)}. Fill in a target number.")
    rating: Rating = "personnel"
    if args.advantage == "bail-out":
        rating = "strength" if args.rival_gang else "clout"
    elif args.advantage == "find-work":
        rating = "public-opinion"
    successes = roll_rating(game, faction, character, rating, args.tn or USUAL_TN, args.faces)
    outcome = f"{counted(successes, 'success', 'es')} of {title(args.advantage)}"
    tell_members(game, faction, character, f"gets {outcome}. The GM rules on it")
    return successes


@FACTIONS.rule("faction.ask", "owner")
def ask(game: Game, args: Ask) -> FactionLifestyle | AdvantageRolled | Petitioned | None:
    """A member asks for an advantage. One that takes a roll, and any sale, waits for the GM's approval."""
    character, faction = as_member(game, args)
    _check_asked(game, character, faction, args)
    if args.advantage == "lifestyle":
        lifestyle = CEILING.apply(game, faction.lifestyle, character)
        tell_members(game, faction, character, f"lives {lifestyle} on {faction.name}")
        return FactionLifestyle(lifestyle)
    if args.item is not None and args.advantage == "buy-sell" and not args.sell:
        goods.buy(game, character, faction, args.item)
        return None
    if args.sell and args.advantage == "buy-sell":
        game.warn(f"Once the GM approves, {_petition_text(game, character, faction, args)}, is final.")
    if petitioned(game, character, "faction.ask", args, _petition_text(game, character, faction, args)):
        return WAITING
    match args.advantage, args.item:
        case "buy-sell", str(item):
            goods.sell(game, character, faction, item)
            return None
        case "group-initiation", _:
            grade = faction.ratings["magic"]
            tell_members(game, faction, character, f"may be initiated up to grade {grade}. The GM rules on it")
            return None
        case "requisition", str(item):
            return AdvantageRolled(_requisition(game, character, faction, item, args))
        case "safehouse", _:
            return AdvantageRolled(_safehouse(game, character, faction, args))
    return AdvantageRolled(_roll_for_a_ruling(game, character, faction, args))

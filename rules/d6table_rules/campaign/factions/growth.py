"""How a faction grows: by its members' gifts and training, and its leaders' actions."""

from typing import Literal

from d6table_rules.campaign.common.goods import Item
from d6table_rules.campaign.common.petitions import WAITING, Petitioned, petitioned
from d6table_rules.campaign.common.shared import present
from d6table_rules.campaign.common.target_numbers import OPEN, USUAL_TN
from d6table_rules.campaign.factions.goods import check_theirs, part_with
from d6table_rules.campaign.factions.roster import (
    FACTIONS,
    RAISED_BY,
    Attribute,
    Faction,
    InFaction,
    Rating,
    Skill,
    as_member,
    roll_rating,
    tell_members,
)
from d6table_rules.characters.inventory import credit, pay
from d6table_rules.engine.game import Game
from d6table_rules.lifecycle.advancement import spend_points
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Faces, MaxPoints, Money, Value, dollars, title
from d6table_rules.values.copies import plus
from d6table_rules.values.limits import MAX_DICE, MAX_MONEY
from d6table_rules.values.refusal import AgainstRules, Invalid

Action = Literal["create-income", "find-goods", "increase-attribute", "increase-magic"]
INCOME_PER_SUCCESS, CREDIT_PER_SUCCESS = 1_000, 2


def _raise(game: Game, faction: Faction, rating: Rating, actor: Character) -> None:
    faction.ratings = plus(faction.ratings, rating)
    tell_members(game, faction, actor, f"raises the {title(rating)} of {faction.name} to {faction.ratings[rating]}")


def _add_to_fund(game: Game, faction: Faction, actor: Character, money: int) -> None:
    faction.fund = min(faction.fund + money, MAX_MONEY)
    while faction.fund >= faction.income_price and faction.ratings["income"] < MAX_DICE:
        faction.fund -= faction.income_price
        _raise(game, faction, "income", actor)


def _add_credit(game: Game, faction: Faction, actor: Character, points: int) -> None:
    faction.credit += points
    if faction.credit >= faction.grade_cost:
        faction.credit = 0
        _raise(game, faction, "magic", actor)
    else:
        progress = f"{faction.credit} of {faction.grade_cost}"
        tell_members(game, faction, actor, f"brings {faction.name} to {progress} towards its next grade")


class Donate(InFaction, kw_only=True):
    money: Money
    """For goods, their value, which the GM must approve."""
    item: Item | None = None
    count: MaxPoints = 1


@FACTIONS.rule("faction.donate", "owner")
def donate(game: Game, args: Donate) -> Petitioned | None:
    """Give money or goods. Whenever the fund holds $20,000 x (1 + Income), that buys a die of Income."""
    character, faction = as_member(game, args)
    gift = dollars(args.money)
    if args.item is None:
        pay(game, character, args.money, f"The gift to {faction.name}")
    else:
        check_theirs(game, character, args.item, args.count)
        gift = f"{args.count:,} x {title(args.item)}, worth {gift}"
        game.warn(f"Once the GM approves, {character.name} parts with {gift}.")
        if petitioned(game, character, "faction.donate", args, f"leave to give {faction.name} {gift}"):
            return WAITING
        part_with(game, character, args.item, args.count)
    tell_members(game, faction, character, f"gives {faction.name} {gift}")
    _add_to_fund(game, faction, character, args.money)
    return None


class Train(InFaction, kw_only=True):
    skill: Literal[Skill, "magic"]
    points: MaxPoints | None = None
    """For magic: how many to put towards the next grade. All that it lacks, unless given."""


@FACTIONS.rule("faction.train", "owner")
def train(game: Game, args: Train) -> None:
    """Raise a faction's skill, for twice its new rating in Character Points, or put points towards its magic."""
    character, faction = as_member(game, args)
    on = f"the {title(args.skill)} of {faction.name}"
    if args.skill == "magic":
        lacking = max(faction.grade_cost - faction.credit, 0)
        points = min(args.points or lacking, lacking)
        spend_points(game, character, points, on)
        _add_credit(game, faction, character, points)
    else:
        spend_points(game, character, 2 * (faction.ratings[args.skill] + 1), on)
        _raise(game, faction, args.skill, character)


class Act(InFaction, kw_only=True):
    action: Action
    attribute: Literal["personnel", "intelligence", "resources", "area", "clout", "strength"] | None = None
    faces: Faces | None = None


class FactionActed(Value):
    result: int
    """The successes rolled, or for Find Goods the availability reached."""


def _increase(game: Game, faction: Faction, leader: Character, attribute: Attribute, faces: Faces | None) -> int:
    wanted = faction.ratings[attribute] + 1
    successes = roll_rating(game, faction, leader, RAISED_BY[attribute], wanted, faces)
    if successes >= wanted:
        _raise(game, faction, attribute, leader)
    else:
        tell_members(
            game, faction, leader, f"fails to raise the {title(attribute)} of {faction.name}, which took {wanted}"
        )
    return successes


def _create_income(game: Game, faction: Faction, leader: Character, faces: Faces | None) -> int:
    successes = roll_rating(game, faction, leader, "income", USUAL_TN, faces)
    leaders = [each for each in present(game, faction.leaders) if each.wound_state != "dead"]
    share, rest = divmod(successes * INCOME_PER_SUCCESS, len(leaders))
    for each in leaders:
        credit(game, each, share)
    tell_members(game, faction, leader, f"earns each leader of {faction.name} {dollars(share)}")
    _add_to_fund(game, faction, leader, rest)
    return successes


def _find_goods(game: Game, faction: Faction, leader: Character, faces: Faces | None) -> int:
    found = roll_rating(game, faction, leader, "resources", OPEN, faces)
    faction.goods = max(faction.goods, found)
    tell_members(game, faction, leader, f"finds {faction.name} goods up to availability {faction.goods} this month")
    return found


def _increase_magic(game: Game, faction: Faction, leader: Character, faces: Faces | None) -> int:
    successes = roll_rating(game, faction, leader, "resources", faction.grade_tn, faces)
    _add_credit(game, faction, leader, successes * CREDIT_PER_SUCCESS)
    return successes


PLAIN_ACTIONS = {"create-income": _create_income, "find-goods": _find_goods, "increase-magic": _increase_magic}


@FACTIONS.rule("faction.act", "owner")
def act(game: Game, args: Act) -> FactionActed:
    """A leader spends one of the month's actions, of which the faction has as many as its Intelligence."""
    character, faction = as_member(game, args)
    if character.id not in faction.leaders:
        raise AgainstRules(f"Only a leader of {faction.name} spends its actions.")
    if not faction.actions:
        raise AgainstRules(f"{faction.name} has no actions left this month.")
    if (args.attribute is None) == (args.action == "increase-attribute"):
        raise Invalid("Choose an attribute for Increase Attribute, and for no other action.")
    game.warn(f"That spends one of {faction.name}'s actions, and leaves {faction.actions - 1} this month.")
    faction.actions -= 1
    if args.attribute:
        return FactionActed(_increase(game, faction, character, args.attribute, args.faces))
    return FactionActed(PLAIN_ACTIONS[args.action](game, faction, character, args.faces))

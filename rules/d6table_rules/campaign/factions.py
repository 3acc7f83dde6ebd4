"""Factions that the players belong to and run. Only members and the GM know of one."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, get_args

from d6table_rules.campaign.bridge.goods import TERMS, Item, Terms, check_reach, terms
from d6table_rules.campaign.bridge.living import FREE_LIFESTYLES, Free, Lifestyle, at_level, dollars
from d6table_rules.campaign.bridge.petitions import WAITING, petitioned
from d6table_rules.campaign.bridge.shared import Several, name_for, present
from d6table_rules.campaign.bridge.target_numbers import OPEN, USUAL_TN, TargetNumber, make_test
from d6table_rules.characters.advancement import spend_points
from d6table_rules.game import Game
from d6table_rules.gear.inventory import between_fights, credit, pay
from d6table_rules.gear.trade import Give, deliver, give, ware
from d6table_rules.limits import MAX_DICE, MAX_MONEY
from d6table_rules.modules import LISTS, Module
from d6table_rules.pages import ModuleRecord
from d6table_rules.panels import Block, Figure, Row, button, form, stored
from d6table_rules.pending import Pool
from d6table_rules.records import FEW, Character, Thing
from d6table_rules.refusal import AgainstRules, Forbidden, Invalid, NotFound
from d6table_rules.rule import Args, ForCharacter, Result
from d6table_rules.scene import LEAVES
from d6table_rules.state import Records
from d6table_rules.timers import MONTH_ENDS, without
from d6table_rules.values import (
    DiceCount,
    Faces,
    Id,
    MaxPoints,
    Money,
    Name,
    Points,
    Ref,
    Refs,
    counted,
    offering,
    title,
)

FACTIONS = Module("factions", "Player factions", "Organisations that the players lead, fund and call on.")

Attribute = Literal["personnel", "intelligence", "resources", "area", "clout", "strength", "magic"]
Skill = Literal["public-opinion", "recruitment", "income", "growth", "politics", "brass"]
Rating = Literal[Attribute, Skill]
Action = Literal["create-income", "find-goods", "increase-attribute", "increase-magic"]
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
Ours = Annotated[Ref, offering("factions")]
RAISED_BY: dict[Attribute, Skill] = {
    "personnel": "recruitment",
    "intelligence": "recruitment",
    "resources": "income",
    "area": "growth",
    "clout": "politics",
    "strength": "brass",
}
TO_BEGIN_WITH: dict[Rating, int] = dict.fromkeys(get_args(Rating), 1) | {"magic": 0}
SAFEHOUSES = {"same-country": 4, "same-continent": 6, "another-continent": 8, "remote": 12}
A_STEP_OF_INCOME, EARNED_A_SUCCESS, CREDIT_A_SUCCESS = 20_000, 1_000, 2


class Faction(ModuleRecord, kw_only=True):
    collection = "factions"
    shown = "name", "members", "leaders", "ratings", "fund", "credit", "actions", "goods", "loans", "safehouses"
    name: Name
    members: Refs = ()
    leaders: Refs = ()
    ratings: dict[Rating, DiceCount]
    fund: Money = 0
    credit: Points = 0
    """Towards the next grade of magic."""
    actions: DiceCount = 0
    goods: Points = 0
    """The highest availability found this month."""
    loans: Annotated[tuple[tuple[Ref, Ref], ...], FEW] = ()
    """Who has what."""
    safehouses: Annotated[dict[Ref, Lifestyle], FEW] = {}

    def readers(self, records: Records) -> tuple[str, ...]:
        return tuple(seat for id in self.members if (member := records.get(Character, id)) for seat in member.owners)

    def checked(self, game: Game) -> Self:
        if low := [
            each for each, least in TO_BEGIN_WITH.items() if self.ratings.get(each, -1) < least * (each in RAISED_BY)
        ]:
            raise Invalid(f"A faction's {low[0]} is at least {int(low[0] in RAISED_BY)}.")
        if not set(self.leaders) <= {game.find(Character, id).id for id in self.members}:
            raise Invalid("A faction's leaders are among its members.")
        return self

    @property
    def grade_cost(self) -> int:
        return (5 + self.ratings["magic"] + 1) * 3 // 2

    @property
    def lifestyle(self) -> Lifestyle:
        return at_level((self.ratings["resources"] + 1) // 2)


def _known(game: Game) -> list[Faction]:
    return [each for each in game.all(Faction) if game.is_gm or game.seat.id in each.readers(game)]


def _find(game: Game, id: str) -> Faction:
    """One that the sender has no part in is refused exactly like one that is not there."""
    faction = game.get(Faction, id)
    if not faction or not (game.is_gm or game.seat.id in faction.readers(game)):
        raise NotFound(f"There is no faction {id!r} that you belong to.")
    return faction


def _tell(game: Game, faction: Faction, actor: Character | None, text: str) -> None:
    game.log("faction", actor, text, audience=game.latest(faction).readers(game))


def _raise(game: Game, faction: Faction, rating: Rating, actor: Character) -> Faction:
    faction = game.update(
        faction, ratings=game.latest(faction).ratings | {rating: game.latest(faction).ratings[rating] + 1}
    )
    _tell(game, faction, actor, f"raises the {title(rating)} of {faction.name} to {faction.ratings[rating]}")
    return faction


def _roll(game: Game, faction: Faction, actor: Character, rating: Rating, tn: int, faces: Faces | None) -> int:
    if not faction.ratings[rating]:
        raise AgainstRules(f"{faction.name} has no dice in {title(rating)}.")
    pool = Pool(f"{title(rating)} of {faction.name}", faction.ratings[rating])
    return make_test(game, actor, pool, tn, faces=faces, audience=faction.readers(game), own=False).result


@FACTIONS.on(MONTH_ENDS)
def _new_month(game: Game) -> None:
    for faction in game.all(Faction):
        game.update(faction, actions=faction.ratings["intelligence"], goods=0, safehouses={})


@FACTIONS.on(FREE_LIFESTYLES)
def _housing(game: Game, character: Character) -> Iterator[Free]:
    for faction in game.all(Faction):
        if character.id in faction.members:
            yield Free(faction.lifestyle, faction.name)
            yield Free(faction.safehouses.get(character.id, "street"), "a safehouse")


@FACTIONS.on(TERMS)
def _found_goods(game: Game, found: Terms, character: Character, bill: bool) -> Terms:
    for faction in game.all(Faction):
        if character.id in faction.members and faction.goods > found.reach and not bill:
            reason = (f"{faction.name}: goods up to {faction.goods}",) * (found.availability > found.reach)
            found = found._replace(reach=faction.goods, reasons=found.reasons + reason)
    return found


@FACTIONS.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"factions": {each.id: each.name for each in _known(game)}}


def _strike_off(game: Game, faction: Faction, id: str) -> Faction:
    members, leaders = (tuple(each for each in ids if each != id) for ids in (faction.members, faction.leaders))
    return game.update(faction, members=members, leaders=leaders, safehouses=without(faction.safehouses, id))


@LEAVES.add
def _gone(game: Game, thing: Thing) -> None:
    for faction in game.all(Faction):
        if thing.id in faction.members:
            _strike_off(game, faction, thing.id)


class Create(Args, kw_only=True):
    id: Id | None = None
    name: Name
    ratings: dict[Rating, DiceCount] = {}
    """Attributes and skills. Magic starts at 0, and the rest at 1."""
    leaders: Several = ()
    members: Several = ()


def _enrolled(game: Game, id: str) -> str:
    if (character := game.find(Character, id)).hidden:
        raise AgainstRules(f"{character.name} is hidden, and members know of each other.")
    return id


@FACTIONS.rule("faction.create", "gm")
def create(game: Game, args: Create) -> Result:
    """Make a faction, with a month's actions in hand."""
    ratings = TO_BEGIN_WITH | args.ratings
    faction = Faction(
        id=game.new_id(Faction, args.id),
        name=args.name.strip(),
        members=tuple(_enrolled(game, id) for id in dict.fromkeys((*args.leaders, *args.members))),
        leaders=tuple(dict.fromkeys(args.leaders)),
        ratings=ratings,
        actions=ratings["intelligence"],
    )
    _tell(game, game.put(faction.checked(game)), None, f"founds the faction {faction.name}")
    return {"id": faction.id}


class Set(Args, kw_only=True):
    faction: Ours
    name: Name | None = None
    ratings: dict[Rating, DiceCount] = {}


@FACTIONS.rule("faction.set", "gm")
def set_ratings(game: Game, args: Set) -> None:
    """Change a faction's name, attributes or skills."""
    faction = _find(game, args.faction)
    faction = game.update(faction, name=(args.name or faction.name).strip(), ratings=faction.ratings | args.ratings)
    changes = "".join(f", {title(rating)} {dice}" for rating, dice in args.ratings.items())
    _tell(game, faction.checked(game), None, f"changes the faction {faction.name}{changes}")


class InFaction(ForCharacter, kw_only=True):
    faction: Ours


class Enrol(InFaction, kw_only=True):
    role: Literal["member", "leader", "none"] = "member"


@FACTIONS.rule("faction.member", "gm")
def enrol(game: Game, args: Enrol) -> None:
    """Make a character a member or a leader of a faction, or neither."""
    character, before = game.find(Character, args.character), _find(game, args.faction)
    faction = _strike_off(game, before, character.id)
    if args.role != "none":
        members, leaders = (
            (*faction.members, _enrolled(game, character.id)),
            faction.leaders + (character.id,) * (args.role == "leader"),
        )
        faction = game.update(faction, members=members, leaders=leaders, safehouses=before.safehouses)
    elif character.id not in before.members:
        raise AgainstRules(f"{character.name} does not belong to {faction.name}.")
    text = f"leaves {faction.name}" if args.role == "none" else f"is a {args.role} of {faction.name}"
    game.log("faction", character, text, audience=faction.readers(game) + character.owners)


def _member(game: Game, args: InFaction) -> tuple[Character, Faction]:
    character, faction = game.own(Character, args.character), _find(game, args.faction)
    if character.id not in faction.members or character.wound_state == "dead":
        raise AgainstRules(f"{character.name} is not a living member of {faction.name}.")
    return character, faction


def _fund(game: Game, faction: Faction, actor: Character, money: int) -> None:
    faction = game.update(faction, fund=min(game.latest(faction).fund + money, MAX_MONEY))
    while (
        faction.fund >= (price := A_STEP_OF_INCOME * (1 + faction.ratings["income"]))
        and faction.ratings["income"] < MAX_DICE
    ):
        faction = _raise(game, game.update(faction, fund=faction.fund - price), "income", actor)


class Donate(InFaction, kw_only=True):
    money: Money
    """For goods, their value, which the GM must approve."""
    item: Item | None = None
    count: MaxPoints = 1


@FACTIONS.rule("faction.donate", "owner")
def donate(game: Game, args: Donate) -> Result:
    """Give money or goods. Whenever the fund holds $20,000 x (1 + Income), that buys a die of Income."""
    character, faction = _member(game, args)
    if args.item is None:
        pay(game, character, args.money)
    elif petitioned(
        game,
        character,
        "faction.donate",
        args,
        f"{args.count} x {title(args.item)} to {faction.name}, at ${args.money:,}",
    ):
        return WAITING
    else:
        give(game, Give(character=character.id, item=args.item, count=args.count))
    _tell(game, faction, character, f"gives {faction.name} ${args.money:,}{' in goods' * bool(args.item)}")
    _fund(game, faction, character, args.money)
    return None


class Train(InFaction, kw_only=True):
    skill: Literal[Skill, "magic"]
    points: MaxPoints | None = None
    """For magic: how many to put towards the next grade. All that it lacks, unless given."""


@FACTIONS.rule("faction.train", "owner")
def train(game: Game, args: Train) -> None:
    """Raise a faction's skill, for twice its new rating in Character Points, or put points towards its magic."""
    character, faction = _member(game, args)
    if args.skill != "magic":
        spend_points(
            game, character, 2 * (faction.ratings[args.skill] + 1), f"the {title(args.skill)} of {faction.name}"
        )
        _raise(game, faction, args.skill, character)
        return
    lacking = max(faction.grade_cost - faction.credit, 0)
    spend_points(game, character, points := min(args.points or lacking, lacking), f"the Magic of {faction.name}")
    _add_credit(game, faction, character, points)


def _add_credit(game: Game, faction: Faction, actor: Character, points: int) -> None:
    faction = game.update(faction, credit=game.latest(faction).credit + points)
    if faction.credit >= faction.grade_cost:
        _raise(game, game.update(faction, credit=0), "magic", actor)
    else:
        _tell(
            game,
            faction,
            actor,
            f"brings {faction.name} to {faction.credit} of {faction.grade_cost} towards its next grade",
        )


class Act(InFaction, kw_only=True):
    action: Action
    attribute: Literal["personnel", "intelligence", "resources", "area", "clout", "strength"] | None = None
    faces: Faces | None = None


@FACTIONS.rule("faction.act", "owner")
def act(game: Game, args: Act) -> Result:
    """A leader spends one of the month's actions, of which the faction has as many as its Intelligence."""
    character, faction = _member(game, args)
    if character.id not in faction.leaders:
        raise AgainstRules(f"Only a leader of {faction.name} spends its actions.")
    if not faction.actions:
        raise AgainstRules(f"{faction.name} has no actions left this month.")
    if (args.attribute is None) == (args.action == "increase-attribute"):
        raise Invalid("Name an attribute for increase-attribute, and for no other action.")
    faction = game.update(faction, actions=faction.actions - 1)
    if args.attribute:
        wanted = faction.ratings[args.attribute] + 1
        if (result := _roll(game, faction, character, RAISED_BY[args.attribute], wanted, args.faces)) >= wanted:
            _raise(game, faction, args.attribute, character)
        else:
            _tell(
                game,
                faction,
                character,
                f"fails to raise the {title(args.attribute)} of {faction.name}, which took {wanted}",
            )
    elif args.action == "create-income":
        result = _roll(game, faction, character, "income", USUAL_TN, args.faces)
        leaders = [each for each in present(game, faction.leaders) if each.wound_state != "dead"]
        share, rest = divmod(result * EARNED_A_SUCCESS, len(leaders))
        for leader in leaders:
            credit(game, leader, share)
        _tell(game, faction, character, f"earns each leader of {faction.name} ${share:,}")
        _fund(game, faction, character, rest)
    elif args.action == "find-goods":
        result = _roll(game, faction, character, "resources", OPEN, args.faces)
        faction = game.update(faction, goods=max(faction.goods, result))
        _tell(game, faction, character, f"finds {faction.name} goods up to availability {faction.goods} this month")
    else:
        result = _roll(game, faction, character, "resources", 5 + faction.ratings["magic"] + 1, args.faces)
        _add_credit(game, faction, character, result * CREDIT_A_SUCCESS)
    return {"result": result}


class Ask(InFaction, kw_only=True):
    advantage: Advantage
    tn: TargetNumber | None = None
    """For bail-out, find-work and answer-questions, and for backup by specialists. The GM has the last word."""
    item: Item | None = None
    sell: bool = False
    rival_gang: bool = False
    where: Literal["same-country", "same-continent", "another-continent", "remote"] = "same-country"
    faces: Faces | None = None


def _trade(game: Game, character: Character, faction: Faction, item: str, *, selling: bool) -> None:
    price = ware(game, item).cost
    if selling:
        count = listed.box if (listed := game.catalog.ammunition.get(item)) else getattr(ware(game, item), "uses", 1)
        give(game, Give(character=character.id, item=item, count=count))
        credit(game, character, price)
    else:
        deliver(game, pay(game, character, price), item)
    _tell(
        game,
        faction,
        character,
        f"{'sells' if selling else 'buys'} {ware(game, item).name} for ${price:,} through {faction.name}",
    )


def _requisition(game: Game, character: Character, faction: Faction, item: str, faces: Faces | None) -> int:
    if successes := _roll(
        game, faction, character, "resources", max(terms(game, character, item).availability, 2), faces
    ):
        deliver(game, character, item)
        game.update(faction, loans=(*faction.loans, (character.id, item)))
    _tell(
        game,
        faction,
        character,
        f"{'is lent' if successes else 'cannot borrow'} {ware(game, item).name} by {faction.name}",
    )
    return successes


def _check_asked(game: Game, character: Character, faction: Faction, args: Ask) -> None:
    if (args.item is None) == (args.advantage in ("buy-sell", "requisition")):
        raise Invalid("Name an item for buy-sell and requisition, and for nothing else.")
    catalog, item = game.catalog, args.item or ""
    if args.advantage == "requisition":
        gear = catalog.gear.get(item)
        used_up = item in catalog.ammunition or item == "food-rations" or (gear and (gear.blast or gear.uses > 1))
        if used_up or item in catalog.implants or item in catalog.packages:
            raise AgainstRules("A faction lends neither consumables nor implants.")
    if args.item and ware(game, item) and args.advantage == "buy-sell" and not args.sell:
        check_reach(character, item, terms(game, character, item))
    if args.advantage == "answer-questions" and (args.tn or 0) > faction.ratings["intelligence"]:
        raise AgainstRules(
            f"{faction.name} can answer nothing above TN {faction.ratings['intelligence']}, its Intelligence."
        )
    if args.advantage == "group-initiation" and not faction.ratings["magic"]:
        raise AgainstRules(f"{faction.name} has no Magic to initiate anyone with.")


@FACTIONS.rule("faction.ask", "owner")
def ask(game: Game, args: Ask) -> Result:
    """A member calls on an advantage. Whatever is rolled for, and any sale, waits for the GM's approval."""
    character, faction = _member(game, args)
    _check_asked(game, character, faction, args)
    if args.advantage == "lifestyle":
        _tell(game, faction, character, f"lives {faction.lifestyle} on {faction.name}")
        return {"lifestyle": faction.lifestyle}
    buying = args.advantage == "buy-sell" and not args.sell
    what = (
        f"{title(args.advantage)} from {faction.name}"
        + f" ({title(args.item or '')})" * bool(args.item)
        + f" at TN {args.tn}" * bool(args.tn)
    )
    if not buying and petitioned(game, character, "faction.ask", args, what):
        return WAITING
    if args.advantage == "buy-sell":
        between_fights(game, character, "shopping")
        _trade(game, character, faction, args.item or "", selling=args.sell)
        return None
    if args.advantage == "group-initiation":
        _tell(game, faction, character, f"may be initiated up to grade {faction.ratings['magic']}. The GM rules on it")
        return None
    if args.advantage == "requisition":
        return {"successes": _requisition(game, character, faction, args.item or "", args.faces)}
    if args.advantage == "safehouse":
        if successes := _roll(game, faction, character, "area", SAFEHOUSES[args.where], args.faces):
            game.update(faction, safehouses=faction.safehouses | {character.id: at_level(successes - 1)})
        found = f"a {at_level(successes - 1)} safehouse to the end of the month" if successes else "no safehouse"
        _tell(game, faction, character, f"is found {found}")
        return {"successes": successes}
    if not (tn := args.tn or USUAL_TN * (args.advantage == "backup")):
        raise Invalid(f"The GM sets the target number for {args.advantage}. Give it as tn.")
    ratings: dict[str, Rating] = {"bail-out": "strength" if args.rival_gang else "clout", "find-work": "public-opinion"}
    successes = _roll(game, faction, character, ratings.get(args.advantage, "personnel"), tn, args.faces)
    _tell(
        game,
        faction,
        character,
        f"gets {counted(successes, 'success', 'es')} of {title(args.advantage)}. The GM rules on it",
    )
    return {"successes": successes}


class GiveBack(InFaction, kw_only=True):
    item: Item


@FACTIONS.rule("faction.return", "owner")
def give_back(game: Game, args: GiveBack) -> None:
    """Return what a faction has lent. If the character no longer carries it, only the GM can strike it off."""
    character, faction = game.own(Character, args.character), _find(game, args.faction)
    if (loan := (character.id, args.item)) not in faction.loans:
        raise AgainstRules(f"{faction.name} has not lent {character.name} that.")
    if args.item in character.weapons | character.stowed_armor | character.gear:
        give(game, Give(character=character.id, item=args.item))
    elif not game.is_gm:
        raise Forbidden(f"{character.name} does not have it to hand. Take it off first, or ask the GM.")
    at = faction.loans.index(loan)
    _tell(
        game,
        game.update(faction, loans=faction.loans[:at] + faction.loans[at + 1 :]),
        character,
        f"returns {title(args.item)} to {faction.name}",
    )


def _sheet(game: Game, faction: Faction, character: Character | None) -> Iterator[Block]:
    who: dict[str, Any] | None = (
        {"character": character.id, "faction": faction.id} if character and character.id in faction.members else None
    )
    actions = [form("Members", "faction.member", "character", "role", faction=faction.id)]
    if who and who["character"] in faction.leaders:
        actions += [
            button(title(each), "faction.act", action=each, **who)
            for each in get_args(Action)
            if each != "increase-attribute"
        ]
        actions.append(form("Increase Attribute", "faction.act", "attribute", action="increase-attribute", **who))
    if who:
        actions += (
            form("Ask", "faction.ask", "advantage", "item", "sell", "tn", "where", "rival_gang", **who),
            form("Donate", "faction.donate", "money", "item", **who),
            form("Train", "faction.train", "skill", **who),
        )
    figures = (
        stored("Actions left", faction, "actions", faction.ratings["intelligence"]),
        Figure(
            "Fund",
            f"{dollars(faction.fund)} of {dollars(A_STEP_OF_INCOME * (1 + faction.ratings['income']))}",
            None,
            "factions",
            f"{faction.id}.fund",
        ),
        stored("Towards Magic", faction, "credit", faction.grade_cost),
        stored("Goods found", faction, "goods"),
        Figure("Free lifestyle", title(faction.lifestyle)),
    )
    rows = [Row((name_for(game, id), "leader" if id in faction.leaders else "member")) for id in faction.members]
    for id, item in faction.loans:
        theirs = (borrower := game.get(Character, id)) is not None and game.commands(borrower)
        back = (button("Return", "faction.return", character=id, faction=faction.id, item=item),) * theirs
        rows.append(Row((title(item), f"lent to {name_for(game, id)}"), back))
    yield Block(faction.name, figures=figures, rows=tuple(rows), actions=tuple(actions))
    for heading, ratings in (("attributes", get_args(Attribute)), ("skills", get_args(Skill))):
        yield Block(
            f"{faction.name}: {heading}",
            figures=tuple(stored(title(each), faction, f"ratings.{each}") for each in ratings),
        )


@FACTIONS.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    known = _known(game)
    for faction in known:
        yield from _sheet(game, faction, character)
    if game.is_gm or not known:
        action = form("New faction", "faction.create", "name", "leaders", "members", "ratings")
        yield Block("Factions", "A faction is known only to its members and the GM.", actions=(action,))

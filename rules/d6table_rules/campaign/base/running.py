"""Founding the base, paying for it, living in it and defending it."""

from d6table_rules.campaign.base.premises import (
    BASE,
    BOUGHT_POINT_PRICE,
    DEFENDED,
    POINTS,
    SCENE,
    SIZES,
    Base,
    Plan,
    Size,
    Stat,
    check_running,
    founded,
    free_lifestyle,
    pay_upkeep,
)
from d6table_rules.campaign.common.living import Lifestyle
from d6table_rules.campaign.common.shared import Several, influence, leads
from d6table_rules.campaign.common.target_numbers import USUAL_TN, make_test
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.conditions import lift
from d6table_rules.characters.inventory import pay
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, ForCharacter
from d6table_rules.engine.viewer import is_secret
from d6table_rules.gm.scene import LEAVES
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import Character, Thing
from d6table_rules.values.bounded import DiceCount, Difficulty, Faces, Money, Name, Value, counted, dollars, title
from d6table_rules.values.copies import all_but, replace, without
from d6table_rules.values.refusal import AgainstRules, Forbidden, NotFound


@LEAVES.add
def _remove_resident(game: Game, thing: Thing) -> None:
    base = Base.of(game)
    base.residents = all_but(base.residents, thing.id)


def voters(game: Game) -> list[str]:
    return list(dict.fromkeys(seat for each in leads(game) for seat in each.owners if seat != "gm"))


def has_a_say(game: Game) -> bool:
    return game.is_gm or game.seat.id in voters(game)


def _check_has_a_say(game: Game) -> None:
    if not has_a_say(game):
        raise Forbidden("The base is for players with a living character to decide on.")


def _check_plan(base: Base, plan: Plan) -> None:
    if plan.lifestyle not in POINTS:
        raise AgainstRules("A base is of at least a low lifestyle.")
    if plan.points_used > base.points(plan):
        raise AgainstRules(
            f"That takes {plan.points_used} points, and the base would have {base.points(plan)}. "
            f"Each more is {dollars(BOUGHT_POINT_PRICE)} a month."
        )
    for name, size in base.contents.items():
        if SIZES.index(size) > plan.stats.get("storage", 0):
            raise AgainstRules(f"With less storage there would be no room for {name}. Take it out first.")


def _warn_of_upkeep(game: Game, plan: Plan) -> None:
    base = Base.of(game)
    due = replace(base, plan=plan).owed
    game.warn(
        f"The upkeep is {dollars(plan.upkeep)} a month. Once all agree, {dollars(due)} is due at once "
        f"from a fund of {dollars(base.fund)}"
        + (", and the base is shut until it is paid." if due > base.fund else ".")
    )


class BaseVotes(Value):
    agreed: bool
    """Everyone has agreed, and the plan has taken effect."""


def _count_votes(game: Game, plan: Plan, seats: list[str]) -> BaseVotes:
    base = Base.of(game)
    base.agreed = tuple(dict.fromkeys((*base.agreed, *seats)))
    if not set(base.agreed).issuperset(voters(game)):
        return BaseVotes(agreed=False)
    _check_plan(base, plan)
    game.announce("base", "The base is changed" if base.plan else "The base is founded")
    base.plan, base.proposal, base.agreed = plan, None, ()
    # Charge a dearer plan's difference now, or the team could avoid it by changing back before the month ends.
    pay_upkeep(game)
    return BaseVotes(agreed=True)


class Propose(Args, kw_only=True):
    lifestyle: Lifestyle
    stats: dict[Stat, DiceCount] = {}
    bought: DiceCount = 0
    """Points beyond the lifestyle's, at $5,000 a month each."""


@BASE.rule("base.propose", "player")
def propose(game: Game, args: Propose) -> BaseVotes:
    """Propose to found or change the base. It takes effect when every player with a character has agreed."""
    _check_has_a_say(game)
    plan = Plan(args.lifestyle, {stat: dice for stat, dice in args.stats.items() if dice}, args.bought)
    base = Base.of(game)
    if base.proposal:
        game.warn(f"This takes the place of the proposal that is waiting: {described(base.proposal)}.")
    _check_plan(base, plan)
    base.proposal, base.agreed = plan, ()
    _warn_of_upkeep(game, plan)
    game.log("base", None, f"proposes a base: {described(plan)}")
    return _count_votes(game, plan, [] if game.is_gm else [game.seat.id])


class Vote(Args, kw_only=True):
    proposal: Plan | None = None
    """The proposal being voted on. The vote is refused if another has taken its place."""


def _proposed(game: Game, args: Vote) -> Plan:
    _check_has_a_say(game)
    if not (plan := Base.of(game).proposal):
        raise AgainstRules("Nothing is proposed for the base.")
    if args.proposal not in (None, plan):
        raise AgainstRules("Another proposal has taken the place of that one. Read it first.")
    return plan


@BASE.rule("base.decline", "player")
def decline(game: Game, args: Vote) -> None:
    """Turn the proposal down, or take it back. The base stays as it is."""
    plan = _proposed(game, args)
    game.warn("The proposal is dropped for everyone.")
    base = Base.of(game)
    base.proposal, base.agreed = None, ()
    game.log("base", None, f"declines the proposed base: {described(plan)}")


@BASE.rule("base.agree", "player")
def agree(game: Game, args: Vote) -> BaseVotes:
    """Agree to the proposal. The GM agrees for everyone who has not."""
    plan = _proposed(game, args)
    _warn_of_upkeep(game, plan)
    game.log("base", None, "agrees to the base for everyone" if game.is_gm else "agrees to the base")
    return _count_votes(game, plan, voters(game) if game.is_gm else [game.seat.id])


class PayIn(ForCharacter, kw_only=True):
    money: Money


@BASE.rule("base.pay", "owner")
def pay_in(game: Game, args: PayIn) -> None:
    """Pay into the base's fund. A base that is shut opens as soon as the fund covers what it owes."""
    character, base = game.find(Character, args.character), Base.of(game)
    pay(game, character, args.money, "Paying into the fund")
    base.fund += args.money
    game.log("base", character, f"pays {dollars(args.money)} into the base's fund")
    if base.in_arrears and base.fund >= base.owed:
        pay_upkeep(game)


def could_move_in(character: Character) -> bool:
    return character.wound_state != "dead" and not is_secret(character)


@BASE.rule("base.move_in", "owner")
def move_in(game: Game, args: ForCharacter) -> None:
    """Live at the base. Each two residents more than it has room for lower everyone's lifestyle a step."""
    character, base = game.find(Character, args.character), Base.of(game)
    founded(base)
    if character.id in base.residents:
        raise AgainstRules(f"{character.name} lives at the base already.")
    if not could_move_in(character):
        raise AgainstRules(f"{character.name} is dead, or hidden from those who live at the base.")
    base.residents += (character.id,)
    game.log("base", character, f"moves into the base, where life is now {free_lifestyle(game)}")


@BASE.rule("base.move_out", "owner")
def move_out(game: Game, args: ForCharacter) -> None:
    """Stop living at the base."""
    character = game.find(Character, args.character)
    if character.id not in Base.of(game).residents:
        raise AgainstRules(f"{character.name} does not live at the base.")
    if (lifestyle := free_lifestyle(game)) != "street":
        game.warn(f"{character.name} gives up the base's free {lifestyle} lifestyle.")
    _remove_resident(game, character)
    game.log("base", character, "moves out of the base")


class Store(Args, kw_only=True):
    thing: Name
    size: Size = "gear"
    """A truck counts as a car."""
    take_out: bool = False


@BASE.rule("base.store", "player")
def store(game: Game, args: Store) -> None:
    """Note that something is kept at the base, if its storage is large enough, or that it is taken out."""
    _check_has_a_say(game)
    base, name = Base.of(game), args.thing.strip()
    if args.take_out:
        if name not in base.contents:
            raise NotFound(f"The base holds nothing called {name}.")
        base.contents = without(base.contents, name)
        game.log("base", None, f"takes {name} out of the base")
        return
    check_running(base)
    if name in base.contents:
        raise AgainstRules(f"The base holds something called {name} already. Give this one another name.")
    if (needed := SIZES.index(args.size)) > base.stat("storage"):
        raise AgainstRules(f"That takes storage {needed}, and the base has {base.stat('storage')}.")
    base.contents = {**base.contents, name: args.size}
    game.log("base", None, f"stores {name} at the base")


class Grant(Args, kw_only=True):
    points: Difficulty = 1
    stat: Stat | None = None
    """The stat that gets the points. If left out, the players share them out in a proposal."""


@BASE.rule("base.grant", "gm")
def grant(game: Game, args: Grant) -> None:
    """Give the base story points, which cost no upkeep."""
    base = Base.of(game)
    base.story_points += args.points
    if args.stat:
        plan = founded(base)
        stats = plan.stats | {args.stat: plan.stats.get(args.stat, 0) + args.points}
        base.plan = replace(plan, stats=stats)
    where = f" of {title(args.stat)}" if args.stat else ""
    game.announce("base", f"The base gains {counted(args.points, 'point')}{where}")


class Defend(Args, kw_only=True):
    attackers: Several
    """Those who attack the base, or pursue the team to it."""
    faces: Faces | None = None


class BaseDefended(Value):
    successes: int


@BASE.rule("base.defend", "gm")
def defend(game: Game, args: Defend) -> BaseDefended:
    """Roll the base's security. Each success makes the attackers' rolls 1 harder, to the fight's end or for an hour."""
    attackers, base = [game.find(Character, id) for id in args.attackers], Base.of(game)
    check_running(base)
    if not (dice := base.stat("security")):
        raise AgainstRules("The base has no security.")
    unseen = attackers and all(map(is_secret, attackers))
    security = Pool("The base's security", dice)
    successes = make_test(game, None, security, USUAL_TN, faces=args.faces, audience=() if unseen else None).result
    harder = Modifier(unless=("opposed",), difficulty=successes), Modifier(when=("opposed",), dice=-successes)
    for attacker in attackers:
        if successes:
            influence(game, BASE, attacker, DEFENDED, *harder, seconds=SCENE)
        else:
            lift(game, attacker, DEFENDED)
    return BaseDefended(successes)


def described(plan: Plan) -> str:
    stats = (f"{title(stat).lower()} {dice}" for stat, dice in plan.stats.items())
    return ", ".join((plan.lifestyle, *stats, f"{dollars(plan.upkeep)} a month"))

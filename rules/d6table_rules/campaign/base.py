"""The team's base: what it has, who lives there, and the fund that keeps it."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from msgspec.structs import replace

from d6table_rules.campaign.bridge.declarations import with_modifiers
from d6table_rules.campaign.bridge.living import FREE_LIFESTYLES, RENTS, Free, Lifestyle, at_level, dollars, level
from d6table_rules.campaign.bridge.shared import Several, influence, leads, name_for, present
from d6table_rules.campaign.bridge.target_numbers import USUAL_TN, make_test
from d6table_rules.characters.conditions import lift
from d6table_rules.characters.pools import as_applied
from d6table_rules.checks.rolling import ROLLING
from d6table_rules.combat.order import STOOD_DOWN
from d6table_rules.game import Game
from d6table_rules.gear.inventory import pay
from d6table_rules.modifiers import Modifier
from d6table_rules.modules import LISTS, Module
from d6table_rules.pages import Single
from d6table_rules.panels import Block, Figure, Row, button, form, stored
from d6table_rules.pending import Pool
from d6table_rules.records import FEW, Character, Seat, Thing
from d6table_rules.refusal import AgainstRules, Forbidden, NotFound
from d6table_rules.rule import Args, ForCharacter, Result
from d6table_rules.scene import LEAVES
from d6table_rules.timers import MONTH_ENDS, without
from d6table_rules.values import HOUR, DiceCount, Difficulty, Faces, Money, Name, Refs, Value, counted, title

BASE = Module("base", "Team base", "One base for the team, with computers, storage, rooms, security and a lodge.")

Stat = Literal["computers", "storage", "living-space", "security", "magic"]
Size = Literal["gear", "bike", "car", "aircraft", "ship"]
SIZES: tuple[Size, ...] = get_args(Size)
POINTS: dict[Lifestyle, int] = {"low": 2, "middle": 4, "high": 6, "luxury": 8}
A_BOUGHT_POINT, COMPUTERS_TN, BEDS_A_POINT, SCENE = 5_000, 6, 2, HOUR
DEFENDED = "base-security"


class Plan(Value):
    lifestyle: Lifestyle
    stats: dict[Stat, DiceCount] = {}
    bought: DiceCount = 0

    @property
    def upkeep(self) -> int:
        return RENTS[self.lifestyle] + self.bought * A_BOUGHT_POINT


class Base(Single, kw_only=True):
    collection = "base"
    shown = "plan", "story_points", "fund", "in_arrears", "residents", "contents", "proposal", "agreed"
    plan: Plan | None = None
    story_points: DiceCount = 0
    fund: Money = 0
    in_arrears: bool = False
    residents: Refs = ()
    contents: Annotated[dict[Name, Size], FEW] = {}
    proposal: Plan | None = None
    agreed: Refs = ()
    """Seats."""

    def stat(self, stat: Stat) -> int:
        """As far as it is of any use just now."""
        return self.plan.stats.get(stat, 0) if self.plan and not self.in_arrears else 0

    def lives(self) -> Lifestyle:
        if not self.plan or self.in_arrears:
            return "street"
        crowding = max(len(self.residents) - BEDS_A_POINT * self.stat("living-space"), 0)
        return at_level(level(self.plan.lifestyle) - -(-crowding // BEDS_A_POINT))


def _founded(game: Game, *, running: bool = False) -> tuple[Base, Plan]:
    base = Base.of(game)
    if not base.plan:
        raise AgainstRules("The team has no base yet. Propose one first.")
    if running and base.in_arrears:
        raise AgainstRules(f"The base is shut until its fund pays an upkeep of ${base.plan.upkeep:,}.")
    return base, base.plan


def _pay_upkeep(game: Game) -> None:
    base = Base.of(game)
    if not base.plan:
        return
    if (upkeep := base.plan.upkeep) <= base.fund:
        Base.write(game, fund=base.fund - upkeep, in_arrears=False)
        game.announce("base", f"The base's fund pays ${upkeep:,}, and has ${base.fund - upkeep:,} left")
    else:
        Base.write(game, in_arrears=True)
        game.announce("base", f"The base is shut until its fund of ${base.fund:,} can pay ${upkeep:,}")


BASE.on(MONTH_ENDS)(_pay_upkeep)


@BASE.on(FREE_LIFESTYLES)
def _rooms(game: Game, character: Character) -> Iterator[Free]:
    if character.id in (base := Base.of(game)).residents:
        yield Free(base.lives(), "the base")


@BASE.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"places": {"base": "The base"}}


@BASE.on(ROLLING)
def _computers(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    if "place=base" not in pool.tags or pool.tags.isdisjoint(("computer-ops", "lore")) or game.rehearsal:
        return pool
    if not (dice := Base.of(game).stat("computers")):
        return pool
    audience = character.owners if character.hidden or "unseen" in pool.tags else None
    found = make_test(game, None, Pool("The base's computers", dice), COMPUTERS_TN, audience=audience).result
    return with_modifiers(pool, *as_applied([Modifier("Base computers", difficulty=-found)] * bool(found), pool.tags))


@BASE.on(STOOD_DOWN)
def _scene_over(game: Game, character: Character) -> None:
    lift(game, character, DEFENDED)


@LEAVES.add
def _gone(game: Game, thing: Thing) -> None:
    if thing.id in (residents := Base.of(game).residents):
        Base.write(game, residents=tuple(id for id in residents if id != thing.id))


def _voters(game: Game) -> list[str]:
    return list(dict.fromkeys(seat for each in leads(game) for seat in each.owners if seat != "gm"))


def _check(base: Base, plan: Plan) -> None:
    if plan.lifestyle not in POINTS:
        raise AgainstRules("A base is of at least a low lifestyle.")
    if (used := sum(plan.stats.values())) > (points := POINTS[plan.lifestyle] + plan.bought + base.story_points):
        raise AgainstRules(
            f"That takes {used} points, and the base would have {points}. Each more is ${A_BOUGHT_POINT:,} a month."
        )
    if large := [name for name, size in base.contents.items() if SIZES.index(size) > plan.stats.get("storage", 0)]:
        raise AgainstRules(f"With less storage there would be no room for {large[0]}. Take it out first.")


def _agree(game: Game, seats: list[str]) -> Result:
    base = Base.write(game, agreed=tuple(dict.fromkeys((*Base.of(game).agreed, *seats))))
    if not base.proposal or not set(base.agreed) >= set(_voters(game)):
        return {"agreed": False}
    _check(base, base.proposal)
    Base.write(game, plan=base.proposal, proposal=None, agreed=())
    game.announce("base", "The base is changed" if base.plan else "The base is founded")
    if not base.plan or base.in_arrears:
        _pay_upkeep(game)
    return {"agreed": True}


def _voter(game: Game) -> list[str]:
    if not game.is_gm and game.seat.id not in _voters(game):
        raise Forbidden("The base is for players with a living character to decide on.")
    return [] if game.is_gm else [game.seat.id]


class Propose(Args, kw_only=True):
    lifestyle: Lifestyle
    stats: dict[Stat, DiceCount] = {}
    bought: DiceCount = 0
    """Points beyond the lifestyle's, at $5,000 a month each."""


@BASE.rule("base.propose", "player")
def propose(game: Game, args: Propose) -> Result:
    """Propose to found or change the base. It takes effect when every player with a character has agreed."""
    plan = Plan(args.lifestyle, {stat: dice for stat, dice in args.stats.items() if dice}, args.bought)
    _check(Base.write(game, proposal=plan, agreed=()), plan)
    game.log("base", None, f"proposes a base: {_described(plan)}")
    return _agree(game, _voter(game))


@BASE.rule("base.agree", "player")
def agree(game: Game, args: Args) -> Result:
    """Agree to the proposal. The GM agrees for everyone who has not."""
    if not Base.of(game).proposal:
        raise AgainstRules("Nothing is proposed for the base.")
    game.log("base", None, "agrees to the base" + " for everyone" * game.is_gm)
    return _agree(game, _voter(game) or _voters(game))


class PayIn(ForCharacter, kw_only=True):
    money: Money


@BASE.rule("base.pay", "owner")
def pay_in(game: Game, args: PayIn) -> None:
    """Pay into the base's fund. A base that is shut opens as soon as the fund covers one upkeep."""
    character = pay(game, game.own(Character, args.character), args.money)
    base = Base.write(game, fund=Base.of(game).fund + args.money)
    game.log("base", character, f"pays ${args.money:,} into the base's fund")
    if base.in_arrears and base.plan and base.fund >= base.plan.upkeep:
        _pay_upkeep(game)


@BASE.rule("base.move_in", "owner")
def move_in(game: Game, args: ForCharacter) -> None:
    """Live at the base. Each two residents more than it has room for lower everyone's lifestyle a step."""
    character, (base, _) = game.own(Character, args.character), _founded(game)
    if character.id in base.residents or character.hidden:
        raise AgainstRules(f"{character.name} lives at the base already, or is hidden from those who do.")
    game.log(
        "base",
        character,
        f"moves into the base, where life is now {Base.write(game, residents=(*base.residents, character.id)).lives()}",
    )


@BASE.rule("base.move_out", "owner")
def move_out(game: Game, args: ForCharacter) -> None:
    """Stop living at the base."""
    character = game.own(Character, args.character)
    if character.id not in Base.of(game).residents:
        raise AgainstRules(f"{character.name} does not live at the base.")
    _gone(game, character)
    game.log("base", character, "moves out of the base")


class Store(Args, kw_only=True):
    thing: Name
    size: Size = "gear"
    """A car stands for a truck too."""
    take_out: bool = False


@BASE.rule("base.store", "player")
def store(game: Game, args: Store) -> None:
    """Note that something is kept at the base, if its storage is large enough, or that it is taken out."""
    (base, _), name = _founded(game, running=not args.take_out), args.thing.strip()
    _voter(game)
    if args.take_out:
        if name not in base.contents:
            raise NotFound(f"The base holds nothing called {name!r}.")
        Base.write(game, contents=without(base.contents, name))
    elif name in base.contents:
        raise AgainstRules(f"The base holds something called {name!r} already. Give this one another name.")
    elif (needed := SIZES.index(args.size)) > base.stat("storage"):
        raise AgainstRules(f"That takes storage {needed}, and the base has {base.stat('storage')}.")
    else:
        Base.write(game, contents=base.contents | {name: args.size})
    game.log("base", None, f"takes {name} out of the base" if args.take_out else f"stores {name} at the base")


class Grant(Args, kw_only=True):
    points: Difficulty = 1
    stat: Stat | None = None
    """Where they go. Unless given, the players propose that."""


@BASE.rule("base.grant", "gm")
def grant(game: Game, args: Grant) -> None:
    """Give the base story points, which cost no upkeep."""
    base = Base.write(game, story_points=Base.of(game).story_points + args.points)
    if args.stat:
        plan = _founded(game)[1]
        game.update(
            base, plan=replace(plan, stats=plan.stats | {args.stat: plan.stats.get(args.stat, 0) + args.points})
        )
    where = f" of {title(args.stat)}" if args.stat else ""
    game.announce("base", f"The base gains {counted(args.points, 'point')}{where}")


class Defend(Args, kw_only=True):
    attackers: Several
    """Or pursuers."""
    faces: Faces | None = None


@BASE.rule("base.defend", "gm")
def defend(game: Game, args: Defend) -> Result:
    """Roll the base's security. Each success makes the attackers' rolls 1 harder, to the fight's end or for an hour."""
    attackers = [game.find(Character, id) for id in args.attackers]
    if not (dice := _founded(game, running=True)[0].stat("security")):
        raise AgainstRules("The base has no security.")
    successes = make_test(game, None, Pool("The base's security", dice), USUAL_TN, faces=args.faces).result
    harder = Modifier(unless=("opposed",), difficulty=successes), Modifier(when=("opposed",), dice=-successes)
    for attacker in attackers * bool(successes):
        influence(game, BASE, attacker, DEFENDED, *harder, seconds=SCENE)
    return {"successes": successes}


def _described(plan: Plan) -> str:
    stats = (f"{title(stat).lower()} {dice}" for stat, dice in plan.stats.items())
    return ", ".join((plan.lifestyle, *stats, f"${plan.upkeep:,} a month"))


def _benefit(stat: Stat, dice: int) -> str:
    return {
        "computers": f"{dice}D at TN {COMPUTERS_TN} eases Computer Ops and lore rolled at the base",
        "storage": f"Holds anything up to: {SIZES[min(dice, len(SIZES) - 1)]}",
        "living-space": f"Room for {BEDS_A_POINT * dice}",
        "security": f"{dice}D at TN {USUAL_TN} hinders attackers",
        "magic": f"A lodge and library of force {2 * dice}, as the GM rules",
    }[stat]


def _sheet(base: Base, plan: Plan) -> Block:
    points = POINTS.get(plan.lifestyle, 0) + plan.bought + base.story_points
    figures = Figure("Lifestyle", title(plan.lifestyle)), Figure("Points", sum(plan.stats.values()), points)
    rows = (
        Row(
            (title(stat), str(dice := plan.stats.get(stat, 0))),
            note=_benefit(stat, dice) * bool(dice or stat == "storage"),
            faint=not dice,
        )
        for stat in get_args(Stat)
    )
    return Block(
        "The base",
        "Shut: nothing here helps until the fund pays one upkeep." * base.in_arrears,
        (*figures, Figure("Upkeep", dollars(plan.upkeep))),
        rows=tuple(rows),
        actions=(
            form(
                "Propose a change",
                "base.propose",
                suggest={"lifestyle": plan.lifestyle, "stats": plan.stats, "bought": plan.bought},
            ),
            form("Grant points", "base.grant", "points", "stat"),
            form("Defend", "base.defend", "attackers"),
        ),
    )


@BASE.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    base = Base.of(game)
    if base.proposal:
        votes = (
            Row((seat.name, "agrees" if id in base.agreed else "has not said"))
            for id in _voters(game)
            if (seat := game.get(Seat, id))
        )
        agreeing = (button("Agree for everyone" if game.is_gm else "Agree", "base.agree"),) * (
            game.seat.id not in base.agreed
        )
        yield Block("Proposed", _described(base.proposal).capitalize(), rows=tuple(votes), actions=agreeing)
    if base.plan:
        yield _sheet(base, base.plan)
    else:
        text = "Low has 2 points to share out, middle 4, high 6 and luxury 8. The fund pays the first month at once."
        yield Block(
            "No base yet", text, actions=(form("Propose a base", "base.propose", "lifestyle", "stats", "bought"),)
        )
    paying = (form("Pay in", "base.pay", "money", character=character.id),) if character else ()
    yield Block("Fund", figures=(replace(stored("Fund", base, "fund"), value=dollars(base.fund)),), actions=paying)
    if base.plan:
        moving = (
            ("Move out", "base.move_out")
            if character and character.id in base.residents
            else ("Move in", "base.move_in")
        )
        yield Block(
            "Residents",
            f"They live {base.lives()}, for free." if base.residents else "Nobody lives here.",
            rows=tuple(Row((name_for(game, each.id),)) for each in present(game, base.residents)),
            actions=(button(*moving, character=character.id),) if character else (),
        )
        kept = (
            Row((name, size), (button("Take out", "base.store", thing=name, take_out=True),))
            for name, size in base.contents.items()
        )
        yield Block("Storage", rows=tuple(kept), actions=(form("Store something", "base.store", "thing", "size"),))

"""The base's record, its upkeep, and the benefits that apply automatically."""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import Annotated, Literal, Self, get_args

from d6table_rules.campaign.common.living import FREE_LIFESTYLES, RENTS, Free, Lifestyle, at_level, level
from d6table_rules.campaign.common.shared import present
from d6table_rules.campaign.common.target_numbers import make_test
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.conditions import lift
from d6table_rules.characters.pools import as_applied
from d6table_rules.checks.rolling import ROLLING
from d6table_rules.combat.order import STOOD_DOWN
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS, Module
from d6table_rules.engine.pages import Single
from d6table_rules.engine.timers import MONTH_ENDS
from d6table_rules.engine.viewer import owners_if_secret
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import FEW, Character
from d6table_rules.values.bounded import HOUR, DiceCount, Money, Name, Refs, Value, dollars
from d6table_rules.values.refusal import AgainstRules

BASE = Module("base", "Team base", "One base for the team, with computers, storage, rooms, security and a lodge.")

Stat = Literal["computers", "storage", "living-space", "security", "magic"]
Size = Literal["gear", "bike", "car", "aircraft", "ship"]
SIZES: tuple[Size, ...] = get_args(Size)
POINTS: dict[Lifestyle, int] = {"low": 2, "middle": 4, "high": 6, "luxury": 8}
BOUGHT_POINT_PRICE, COMPUTERS_TN, BEDS_PER_POINT, SCENE = 5_000, 6, 2, HOUR
DEFENDED = "base-security"


class Plan(Value):
    lifestyle: Lifestyle
    stats: dict[Stat, DiceCount] = {}
    bought: DiceCount = 0

    @property
    def upkeep(self) -> int:
        return RENTS[self.lifestyle] + self.bought * BOUGHT_POINT_PRICE

    @property
    def points_used(self) -> int:
        return sum(self.stats.values())


class Base(Single, kw_only=True):
    collection = "base"
    shown = "plan", "story_points", "fund", "paid", "in_arrears", "contents", "proposal", "agreed"
    plan: Plan | None = None
    story_points: DiceCount = 0
    fund: Money = 0
    paid: Money = 0
    """How much of this month's upkeep has been paid."""
    in_arrears: bool = False
    residents: Refs = ()
    """Players read them from the panel, which leaves out the hidden."""
    contents: Annotated[Mapping[Name, Size], FEW] = {}
    proposal: Plan | None = None
    agreed: Refs = ()
    """The seats that have agreed to the proposal."""

    @property
    def owed(self) -> int:
        return max(self.plan.upkeep - self.paid, 0) if self.plan else 0

    def stat(self, stat: Stat) -> int:
        """The stat's dice, or 0 while the base is shut or not yet founded."""
        return self.plan.stats.get(stat, 0) if self.plan and not self.in_arrears else 0

    def points(self, plan: Plan) -> int:
        return POINTS.get(plan.lifestyle, 0) + plan.bought + self.story_points

    def checked(self, game: Game) -> Self:
        """An override that gives a shut base enough money reopens it."""
        base = self.copy()
        if Base.of(game).in_arrears and base.in_arrears and base.fund >= base.owed:
            base.pay_what_is_owed(game)
        return base

    def pay_what_is_owed(self, game: Game) -> None:
        owed = self.owed
        self.fund -= owed
        self.paid += owed
        self.in_arrears = False
        game.announce("base", f"The base's fund pays {dollars(owed)}, and has {dollars(self.fund)} left")


def living_residents(game: Game) -> list[Character]:
    return [each for each in present(game, Base.of(game).residents) if each.wound_state != "dead"]


def free_lifestyle(game: Game) -> Lifestyle:
    base = Base.of(game)
    if not base.plan or base.in_arrears:
        return "street"
    without_beds = max(len(living_residents(game)) - BEDS_PER_POINT * base.stat("living-space"), 0)
    return at_level(level(base.plan.lifestyle) - ceil(without_beds / BEDS_PER_POINT))


def founded(base: Base) -> Plan:
    if not base.plan:
        raise AgainstRules("The team has no base yet. Propose one first.")
    return base.plan


def check_running(base: Base) -> None:
    if founded(base) and base.in_arrears:
        raise AgainstRules(f"The base is shut until its fund can pay {dollars(base.owed)}.")


def pay_upkeep(game: Game) -> None:
    base = Base.of(game)
    if base.owed > base.fund:
        base.in_arrears = True
        game.announce("base", f"The base is shut until its fund of {dollars(base.fund)} can pay {dollars(base.owed)}")
    elif base.owed or base.in_arrears:
        base.pay_what_is_owed(game)


@BASE.on(MONTH_ENDS)
def _new_month(game: Game) -> None:
    if (base := Base.of(game)).plan:
        base.paid = 0
        pay_upkeep(game)


@BASE.on(FREE_LIFESTYLES)
def _rooms(game: Game, character: Character) -> Iterator[Free]:
    if character.id in Base.of(game).residents:
        yield Free(free_lifestyle(game), "the base")


@BASE.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"places": {"base": "The base"}}


@BASE.on(ROLLING)
def _computers(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    if "place=base" not in pool.tags or pool.tags.isdisjoint(("computer-ops", "lore")) or game.rehearsal:
        return pool
    if not (dice := Base.of(game).stat("computers")):
        return pool
    # The computers must not give away a roll that is made in secret.
    audience = () if "unseen" in pool.tags else owners_if_secret(character)
    found = make_test(game, None, Pool("The base's computers", dice), COMPUTERS_TN, audience=audience).result
    if not found:
        return pool
    return pool.with_modifiers(*as_applied([Modifier("Base computers", difficulty=-found)], pool.tags))


@BASE.on(STOOD_DOWN)
def _scene_over(game: Game, character: Character) -> None:
    lift(game, character, DEFENDED)

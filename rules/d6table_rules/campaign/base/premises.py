"""What the base is, what it costs, and what it does unasked."""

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
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import FEW, Character
from d6table_rules.values.bounded import HOUR, DiceCount, Money, Name, Refs, Value, dollars
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules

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
    """Of this month's upkeep."""
    in_arrears: bool = False
    residents: Refs = ()
    """Players read them from the panel, which leaves out the hidden."""
    contents: Annotated[Mapping[Name, Size], FEW] = {}
    proposal: Plan | None = None
    agreed: Refs = ()
    """Seats."""

    @property
    def owed(self) -> int:
        return max(self.plan.upkeep - self.paid, 0) if self.plan else 0

    def stat(self, stat: Stat) -> int:
        """As far as it is of any use just now."""
        return self.plan.stats.get(stat, 0) if self.plan and not self.in_arrears else 0

    def points(self, plan: Plan) -> int:
        return POINTS.get(plan.lifestyle, 0) + plan.bought + self.story_points

    def checked(self, game: Game) -> Self:
        return self.paid_up(game) if Base.of(game).in_arrears and self.in_arrears and self.fund >= self.owed else self

    def paid_up(self, game: Game) -> Self:
        left = self.fund - self.owed
        game.announce("base", f"The base's fund pays {dollars(self.owed)}, and has {dollars(left)} left")
        return replace(self, fund=left, paid=self.paid + self.owed, in_arrears=False)


def living_residents(game: Game) -> list[Character]:
    return [each for each in present(game, Base.of(game).residents) if each.wound_state != "dead"]


def free_lifestyle(game: Game) -> Lifestyle:
    base = Base.of(game)
    if not base.plan or base.in_arrears:
        return "street"
    without_beds = max(len(living_residents(game)) - BEDS_A_POINT * base.stat("living-space"), 0)
    return at_level(level(base.plan.lifestyle) - ceil(without_beds / BEDS_A_POINT))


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
        game.put(base.paid_up(game))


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
    audience = () if "unseen" in pool.tags else character.owners if character.hidden else None
    found = make_test(game, None, Pool("The base's computers", dice), COMPUTERS_TN, audience=audience).result
    if not found:
        return pool
    return pool.with_modifiers(*as_applied([Modifier("Base computers", difficulty=-found)], pool.tags))


@BASE.on(STOOD_DOWN)
def _scene_over(game: Game, character: Character) -> None:
    lift(game, character, DEFENDED)

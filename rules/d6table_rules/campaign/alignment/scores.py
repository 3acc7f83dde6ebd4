"""The two scores, and the commands to learn and use a power. `saints` and `sinners` implement the powers."""

from collections.abc import Callable
from typing import Annotated, Literal, Self

from msgspec import Meta

from d6table_rules.campaign.common import boxes
from d6table_rules.campaign.common.entries import Entry, load, names
from d6table_rules.campaign.common.karma import Pay, pay_karma
from d6table_rules.campaign.common.shared import Percent, Someone
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.inventory import awake
from d6table_rules.characters.wounds import PULPED
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Registry
from d6table_rules.engine.modules import LISTS, Module
from d6table_rules.engine.pages import Page
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.lifecycle.advancement import spend_points
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import DiceCount, Difficulty, Faces, Ref, Refs, counted, offering
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules

ALIGNMENT = Module("alignment", "Alignment", "Secret scores for saint and sinner, which open powers.")

Side = Literal["saint", "sinner"]
OPPOSITE: dict[Side, Side] = {"saint": "sinner", "sinner": "saint"}
PRICE, HIGHEST = 5, 100


class Power(Entry, kw_only=True):
    side: Side
    threshold: int
    karma: int = 0
    burns: bool = False
    asks: tuple[str, ...] = ()


POWERS = load("powers", Power)


class Alignment(Page, kw_only=True):
    collection = "alignment"
    shown = "powers", "within_reach"
    saint: Percent = 0
    sinner: Percent = 0
    powers: Refs = ()
    within_reach: Refs = ()
    """The powers whose threshold the scores reach. A player sees this, but not the scores."""

    def checked(self, game: Game) -> Self:
        for id in self.powers:
            look_up(POWERS, id, "power")
        reached = (id for id, each in POWERS.items() if self.score(each.side) >= each.threshold)
        return replace(self, within_reach=tuple(reached))

    def score(self, side: Side) -> int:
        return self.saint if side == "saint" else self.sinner

    def shift(self, side: Side, points: int) -> None:
        score = min(max(self.score(side) + points, 0), HIGHEST)
        if side == "saint":
            self.saint = score
        else:
            self.sinner = score

    def can_use(self, id: str) -> bool:
        return id in self.powers and id in self.within_reach


@ALIGNMENT.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"powers": names(POWERS)}


class Add(ForCharacter, kw_only=True):
    side: Side
    points: Annotated[int, Meta(ge=-100, le=100)]
    only: bool = False
    """Leaves the other score as it is."""


@ALIGNMENT.rule("alignment.add", "gm")
def add(game: Game, args: Add) -> None:
    """Raise one score and lower the other by as much, each within 0 to 100. No player is told."""
    character = game.find(Character, args.character)
    page = Alignment.of(game, character)
    page.shift(args.side, args.points)
    if not args.only:
        page.shift(OPPOSITE[args.side], -args.points)
    game.put(page.checked(game))
    game.log("alignment", character, f"stands at saint {page.saint} and sinner {page.sinner}", audience=())


class Learn(ForCharacter, kw_only=True):
    power: Annotated[Ref, offering("powers")]


@ALIGNMENT.rule("power.learn", "owner")
def learn(game: Game, args: Learn) -> None:
    """Learn a power that is within reach, for 5 Character Points."""
    character, power = game.find(Character, args.character), look_up(POWERS, args.power, "power")
    page = Alignment.of(game, character)
    if args.power in page.powers:
        raise AgainstRules(f"{character.name} knows {power.name} already.")
    if args.power not in page.within_reach:
        raise AgainstRules(f"{power.name} is not within {character.name}'s reach.")
    spend_points(game, character, PRICE, power.name)
    page.powers += (args.power,)


class Use(Pay, kw_only=True):
    power: Annotated[Ref, offering("powers")]
    target: Someone | None = None
    """A blessing's patient, the saint for whom an ally starts a wish, or a curved bullet's second target."""
    dice: DiceCount = 0
    """How many go to that second target. Half, unless given."""
    boxes: Difficulty | None = None
    option: Literal["resist-stun", "painless", "sorcery"] | None = None
    """For Heart of Evil, or a blessing by sorcery."""
    actions: DiceCount | None = None
    faces: Faces | None = None


PowerHandler = Callable[[Game, Character, Use], None]
USES: Registry[PowerHandler] = Registry()
"""The handler of each active power, by id. A power without one is passive."""
using = USES.under


@ALIGNMENT.rule("power.use", "owner")
def use(game: Game, args: Use) -> None:
    """Use a power. Those for an attack are declared first, and wait for it."""
    character, power = game.find(Character, args.character), look_up(POWERS, args.power, "power")
    if args.power not in USES:
        raise AgainstRules(f"{power.name} works by itself.")
    USES[args.power](game, character, args)


def check_ready(game: Game, holder: Character, id: str) -> None:
    if not Alignment.of(game, holder).can_use(id) or holder.wound_state == "dead":
        raise AgainstRules(f"{POWERS[id].name} is not something that {game.name(holder)} can call on just now.")


def pay_for(game: Game, character: Character, args: Use) -> None:
    power = POWERS[args.power]
    paid = pay_karma(game, character, power.karma, args.harmony, burn=power.burns)
    if any(paid):
        game.warn(f"{power.name} burns {paid} for good." if power.burns else f"{power.name} costs {paid}.")
    game.log("power", character, f"calls on {power.name}, for {paid}" if any(paid) else f"calls on {power.name}")


def activate(game: Game, character: Character, args: Use) -> None:
    check_ready(game, character, args.power)
    awake(game, character, POWERS[args.power].name)
    pay_for(game, character, args)


def check_can_spare(character: Character, count: int) -> None:
    """Refuses if giving up `count` boxes would kill the character outright."""
    if character.body_points - count * boxes.box(character) <= PULPED:
        lost = counted(count, "box", "es")
        raise AgainstRules(f"Losing {lost} would leave {character.name} at {PULPED} Body Points or less.")

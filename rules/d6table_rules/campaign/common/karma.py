"""The karma pool, and what it buys on a roll that is still open."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from d6table_rules.campaign.common.purposes import correctable
from d6table_rules.campaign.common.shared import SHARED
from d6table_rules.characters.points import SECOND_CHANCES
from d6table_rules.checks.open_rolls import OpenRoll, accept
from d6table_rules.checks.reporting import RollResult
from d6table_rules.checks.rolling import ROLLING, behind_the_screen, complicate, uncomplicate
from d6table_rules.checks.second_chances import ForRoll, open_roll
from d6table_rules.dice.check import SUCCESS, roll_on, roll_wild, verdict
from d6table_rules.dice.counting import scoring_of
from d6table_rules.dice.sources import Dice
from d6table_rules.dice.targets import Chains
from d6table_rules.dice.throw import Throw
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Gather, Hook
from d6table_rules.engine.pages import Page
from d6table_rules.engine.panels import Action, Block, Figure, form, stored
from d6table_rules.engine.rule import ANY_MODULE, ForCharacter, rule
from d6table_rules.gm.sessions import AWARDED, SESSION_STARTS
from d6table_rules.model.log import Facts
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import Character, Choice
from d6table_rules.values.bounded import Faces, Points, counted
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules

HARMONY_A_BURN = 5
BURNS = ("burn", "Burn 1 KP for good", 0), ("burn-harmony", f"Spend {HARMONY_A_BURN} Harmony", HARMONY_A_BURN)

PAYER: Amend[Character, []] = Amend()
"""Whose karma a character spends."""
POINTS_A_KARMA: Amend[int, [Character]] = Amend()
KARMA_GRANTS: Gather[[Character], int] = Gather()
REROLL_COST: Amend[int, [Character, Throw]] = Amend()
HARMONY_HELD: Hook[[Character], int] = Hook()
HARMONY_SPENT: Hook[[Character, int], None] = Hook()


class Karma(Page, kw_only=True):
    collection = "karma"
    shown = "awarded", "granted", "burned", "spent", "lent"
    awarded: Points = 0
    """Character Points, over a lifetime."""
    granted: Points = 0
    burned: Points = 0
    spent: Points = 0
    lent: Points = 0
    """Points on top of the pool, which go first and cannot be burned."""


def maximum(game: Game, character: Character) -> int:
    karma = Karma.of(game, character)
    each = POINTS_A_KARMA.apply(game, 10 if character.type == "human" else 20, character)
    granted = karma.granted + sum(KARMA_GRANTS.all(game, character))
    return max(1 + karma.awarded // each + granted - karma.burned, 0)


def unspent(game: Game, character: Character) -> int:
    """What is left of their own pool, without any that was lent."""
    return max(maximum(game, character) - Karma.of(game, character).spent, 0)


class Payment(NamedTuple):
    karma: int
    harmony: int

    def __str__(self) -> str:
        parts = [f"{count} {name}" for count, name in zip(self, ("KP", "Harmony"), strict=True) if count]
        return " and ".join(parts) or "nothing"


def payment(
    game: Game, character: Character, points: int, harmony: int | None = None, *, burn: bool = False
) -> Payment:
    """How a cost would be met: with this much Harmony, or else with karma as far as it goes."""
    payer, rate = PAYER.apply(game, character), HARMONY_A_BURN if burn else 1
    has = unspent(game, payer) + (0 if burn else Karma.of(game, payer).lent)
    saved, is_named = sum(HARMONY_HELD(game, payer)), harmony is not None
    if harmony is None:
        harmony = max(points - has, 0) * rate
    elif harmony % rate or harmony > points * rate:
        raise AgainstRules(f"That costs {points} KP, and each is {counted(rate, 'Harmony Point')}.")
    paid = Payment(points - harmony // rate, harmony)
    if paid.harmony > saved or paid.karma > has:
        held = f"{has} KP that can be burned" if burn else f"{has} KP"
        if saved or (is_named and harmony):
            held += f" and {saved} Harmony"
        cost = paid if is_named else f"{points} KP"
        raise AgainstRules(f"That {'burns' if burn else 'costs'} {cost}, and {game.name(payer)} has {held}.")
    return paid


def can_pay(
    game: Game, character: Character, points: int, harmony: int | None = None, *, burn: bool = False
) -> Payment | None:
    try:
        return payment(game, character, points, harmony, burn=burn)
    except AgainstRules:
        return None


def pay_karma(
    game: Game, character: Character, points: int, harmony: int | None = None, *, burn: bool = False
) -> Payment:
    paid, payer = payment(game, character, points, harmony, burn=burn), PAYER.apply(game, character)
    karma = Karma.of(game, payer)
    if burn:
        if paid.karma:
            game.warn(f"{game.name(payer)}'s karma pool loses {counted(paid.karma, 'point')} for good.")
        karma.burned += paid.karma
    else:
        borrowed = min(paid.karma, karma.lent)
        karma.lent -= borrowed
        karma.spent += paid.karma - borrowed
    if paid.harmony:
        HARMONY_SPENT(game, payer, paid.harmony)
    return paid


@SHARED.on(SESSION_STARTS)
def _refill(game: Game) -> None:
    """Open rolls are closed first, so that new karma cannot be spent on the last game session's."""
    for character in game.all(Character):
        accept(game, character)
    for karma in game.all(Karma):
        karma.spent = karma.lent = 0


@SHARED.on(AWARDED)
def _count_awards(game: Game, awards: dict[str, int]) -> None:
    for id, points in awards.items():
        if character := game.get(Character, id):
            Karma.of(game, character).awarded += points


@SHARED.on(ROLLING)
def _accept_open_rolls(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    """Choosing to roll again accepts any roll that a prompt waits on."""
    if chosen and not game.rehearsal and not behind_the_screen(game, pool):
        accept(game, character)
    return pool


def _failed(throw: Throw, chain: tuple[int, ...]) -> bool:
    return sum(chain) < throw.tn if throw.tn else chain[0] < SUCCESS


def _failures(throw: Throw) -> int:
    return sum(_failed(throw, chain) for chain in throw.regular + throw.wild + throw.bought)


def _reroll_cost(game: Game, character: Character, throw: Throw) -> int:
    return REROLL_COST.apply(game, throw.rerolls + 1, character, throw)


def _complication_name(throw: Throw) -> str:
    return "botch" if throw.tn else "Complication"


@SHARED.on(SECOND_CHANCES)
def _offers(game: Game, character: Character, throw: Throw) -> Iterator[Choice]:
    if throw.complication and (paid := can_pay(game, character, 1)):
        yield Choice("avert", f"Avert the {_complication_name(throw)} ({paid})", op="karma.avert")
    if throw.complication or throw.averted:
        return
    failed, paid = _failures(throw), can_pay(game, character, _reroll_cost(game, character, throw))
    if failed and paid:
        dice = f"{failed} failed {'die' if failed == 1 else 'dice'}"
        yield Choice("reroll", f"Reroll {dice} ({paid if any(paid) else 'free'})", op="karma.reroll")
    for id, text, harmony in BURNS:
        if throw.successes and can_pay(game, character, 1, harmony, burn=True):
            yield Choice(id, f"{text}: +1 success", op="karma.burn", args={"harmony": harmony})


class Pay(ForCharacter, kw_only=True):
    harmony: Points | None = None
    """Harmony Points to pay with. Unless given, only what karma cannot cover."""


class Improve(ForRoll, kw_only=True):
    harmony: Points | None = None
    """Harmony Points to pay with. Unless given, only what karma cannot cover."""


class Reroll(Improve, kw_only=True):
    faces: Faces | None = None
    """The regular dice, the Wild Die, then any bought with Character Points."""


def _roll_to_improve(game: Game, args: Improve, *, averting: bool = False) -> tuple[Character, OpenRoll, Throw]:
    character = game.find(Character, args.character)
    roll = open_roll(game, character, args)
    if not roll or not (throw := roll.throw):
        raise AgainstRules(f"{character.name} has no open roll. Damage and open tests never take karma.")
    if averting and not throw.complication:
        raise AgainstRules("That roll has no botch or Complication to avert.")
    if not averting and (throw.complication or throw.averted):
        raise AgainstRules("A roll with a botch or a Complication takes no karma, except to avert it.")
    return character, roll, throw


def _reroll_failed(throw: Throw, chains: Chains, roll: Callable[[], list[int]]) -> tuple[Chains, Chains]:
    """Reroll the dice that failed. Returns all the dice, and those that are new."""
    fresh = {index: tuple(roll()) for index, chain in enumerate(chains) if _failed(throw, chain)}
    return tuple(fresh.get(index, chain) for index, chain in enumerate(chains)), tuple(fresh.values())


def _rerolled(throw: Throw, dice: Dice) -> tuple[Throw, Throw]:
    """The whole roll, and those of its dice that are new."""
    regular, new_regular = _reroll_failed(throw, throw.regular, lambda: roll_on(dice) if throw.tn else dice.roll(1))
    wild, new_wild = _reroll_failed(throw, throw.wild, lambda: roll_wild(dice, throw.boosts))
    bought, new_bought = _reroll_failed(throw, throw.bought, lambda: roll_on(dice))
    whole = replace(throw, regular=regular, wild=wild, bought=bought, rerolls=throw.rerolls + 1)
    return whole, Throw(new_regular, new_wild, new_bought, tn=throw.tn, clumsy=throw.clumsy)


def _log_and_amend(
    game: Game, character: Character, roll: OpenRoll, throw: Throw, did: str, facts: Facts
) -> RollResult:
    facts["successes"], facts["complication"] = throw.successes, throw.complication
    text = f"{did}: now {verdict(throw.successes, None, throw.complication)}"
    game.log("karma", character, text, audience=roll.audience, **facts)
    if throw.complication:
        complicate(game, character, throw.at_risk)
    return replace(roll.amend(throw) or RollResult(), complication=throw.complication)


@rule("karma.reroll", "owner", module=ANY_MODULE, timeless=True)
def reroll(game: Game, args: Reroll) -> RollResult:
    """Throw the failed dice of an open roll again. The first time costs 1 KP, the second 2, and so on."""
    character, roll, throw = _roll_to_improve(game, args)
    if not _failures(throw):
        raise AgainstRules("No die of that roll failed.")
    paid = pay_karma(game, character, _reroll_cost(game, character, throw), args.harmony)
    with game.rolling(args.faces, character, secret=roll.audience is not None) as dice:
        throw, new = _rerolled(throw, dice)
    facts = game.record_scored("karma", dice, new.faces, scoring_of(new, throw), throw.added)
    return _log_and_amend(game, character, roll, throw, f"spends {paid} to reroll", facts)


@rule("karma.avert", "owner", module=ANY_MODULE, timeless=True)
def avert(game: Game, args: Improve) -> RollResult:
    """Cancel an open roll's botch or Complication for 1 KP. Its successes stay as they are."""
    character, roll, throw = _roll_to_improve(game, args, averting=True)
    paid = pay_karma(game, character, 1, args.harmony)
    uncomplicate(game, character, throw.at_risk)
    did = f"spends {paid} to avert the {_complication_name(throw)}"
    return _log_and_amend(game, character, roll, replace(throw, averted=True), did, Facts())


@rule("karma.burn", "owner", module=ANY_MODULE, timeless=True)
def burn(game: Game, args: Improve) -> RollResult:
    """Lose a point of the karma pool for good, for one more success on an open roll that has any."""
    character, roll, throw = _roll_to_improve(game, args)
    if not throw.successes:
        raise AgainstRules("Burning karma adds to a roll that has a success, and that one has none.")
    paid = pay_karma(game, character, 1, args.harmony, burn=True)
    return _log_and_amend(game, character, roll, replace(throw, added=throw.added + 1), f"burns {paid}", Facts())


@rule("roll.accept", "owner", module=ANY_MODULE, timeless=True)
def accept_roll(game: Game, args: ForRoll) -> None:
    """Let an open roll stand, so that its consequences apply."""
    character = game.find(Character, args.character)
    if not ((roll := open_roll(game, character, args)) and roll.throw):
        raise AgainstRules(f"{character.name} has no open roll.")
    game.log("result", character, "lets the roll stand", audience=roll.audience)
    roll.accept()
    if args.check is None and args.prompt is None:
        accept(game, character)


def _figures(game: Game, character: Character) -> tuple[Figure, ...]:
    karma = Karma.of(game, character)
    return (
        Figure("Karma pool", unspent(game, character) + karma.lent, maximum(game, character)),
        stored("Spent", karma, "spent"),
        stored("Burned", karma, "burned"),
        stored("Lifetime Character Points", karma, "awarded"),
    )


@SHARED.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    test = form("Roll against a target number", "roll.tn", "dice", "tn")
    if not character:
        yield Block("Target-number dice", "Each 6 is rolled again and added.", actions=(test,))
        return
    payer = PAYER.apply(game, character)
    text = "It refills when a game session starts." if payer.id == character.id else f"Spends {game.name(payer)}'s."
    actions = [form(test.text, "roll.tn", "skill", "tn", "rival", "context", character=character.id)]
    if check := correctable(game, character):
        meant = {"character": character.id, "check": check.check, "revision": check.revision}
        actions.append(Action("Correct the open roll", "roll.correct", meant, {"context": None}))
    yield Block("Karma", text, _figures(game, payer) if game.commands(payer) else (), actions=tuple(actions))

"""Rolls against a target number (TN), which the campaign modules call tests: success, opposed and open tests."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta

from d6table_rules.campaign.common.shared import SHARED, Someone, known_dice
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.characters.actions import rehearse
from d6table_rules.characters.points import adjusted
from d6table_rules.characters.pools import bare_pool, dice_held_down, pool_for, situations, skill_id
from d6table_rules.characters.sources import circumstances
from d6table_rules.checks.ability import can_respond
from d6table_rules.checks.context import InContext, checked, manner, tags_of
from d6table_rules.checks.pending_checks import PendingCheck, resolve_or_ask, with_throw
from d6table_rules.checks.reporting import (
    Audience,
    OpposedResult,
    RollResult,
    acknowledge_blind,
    audience_for,
    is_blind,
    report,
    report_winner,
)
from d6table_rules.checks.rolling import ROLLED, ready
from d6table_rules.dice import odds, targets
from d6table_rules.dice.codes import pool_code
from d6table_rules.dice.draws import Scoring
from d6table_rules.dice.targets import LOWEST, faces_of, roll_chains
from d6table_rules.dice.throw import Throw
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend
from d6table_rules.engine.rule import Args, OwnCharacter
from d6table_rules.engine.viewer import is_secret
from d6table_rules.model.log import Facts
from d6table_rules.model.pending import Context, Pool
from d6table_rules.model.records import GM, Character, LastCheck
from d6table_rules.values.bounded import (
    DiceCode,
    DiceCount,
    Faces,
    Label,
    Refs,
    Shift,
    Value,
    Visibility,
    counted,
    title,
)
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_DICE
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

USUAL_TN, OPEN = 4, 0
TargetNumber = Annotated[int, Meta(ge=LOWEST, le=MAX_DICE)]


class Test(NamedTuple):
    pool: Pool
    tn: int
    """After modifiers, or `OPEN`."""
    bonus: int = 0
    """Added to the successes, or to an open test's result."""


TESTING: Amend[Test, [Character]] = Amend()


class Tested(NamedTuple):
    test: Test
    throw: Throw
    dice: Facts
    """What the log shows of its dice."""

    @property
    def result(self) -> int:
        """The successes, or an open test's highest total."""
        return self.throw.successes if self.test.tn else max(map(sum, self.throw.regular), default=0) + self.test.bonus

    def subject(self) -> str:
        label, tn = self.test.pool.label, self.test.tn
        return f"{label} at TN {tn}" if tn else f"{label} as an open test"

    def facts(self) -> Facts:
        throw, facts = self.throw, self.dice | Facts(modifiers=self.test.pool.modifiers)
        if self.test.tn:
            facts["successes"], facts["complication"] = throw.successes, throw.complication
        else:
            facts["amount"] = self.result
        return facts


def skill_dice(game: Game, character: Character, skill: str, *tags: str, extra: Iterable[Source] = ()) -> Pool:
    return _without_boosts(pool_for(game, character, skill, "tn", *tags, extra=[*extra]))


def own_dice_of(
    game: Game, character: Character, name: str, dice: int, *tags: str, extra: Iterable[Source] = ()
) -> Pool:
    """A pool of the character's that is not a skill, such as essence. Wounds still count against it."""
    sources, has = circumstances(game, character)
    return _without_boosts(bare_pool(game, character, name, dice, "tn", *tags, *has, extra=[*sources, *extra]))


def _without_boosts(pool: Pool) -> Pool:
    modifiers = (replace(each, boosts=0) for each in pool.modifiers if each.dice or each.difficulty or each.supplement)
    return replace(pool, modifiers=tuple(modifiers))


def gms_tn(game: Game, named: int | None) -> int:
    if named is not None and not game.is_gm:
        raise Forbidden(f"Only the GM sets that target number. Leave it out for {USUAL_TN}.")
    return named or USUAL_TN


def tn_against(game: Game, character: Character | None, pool: Pool) -> int:
    """The TN for whoever opposes this pool. It may be 1: the minimum applies only after their modifiers."""
    held = dice_held_down(game, character, pool.attribute) if character and pool.attribute else 0
    return max(pool.base - held, 1)


def prepare_test(game: Game, character: Character | None, pool: Pool, tn: int, *, chosen: bool) -> Test:
    pool = ready(game, character, pool, chosen=chosen)
    if chosen and known_dice(pool) < 1:
        raise AgainstRules(f"That leaves no dice to roll for {pool.name or 'the test'}, and a test takes at least one.")
    test = Test(pool, tn and max(tn + pool.added_difficulty, LOWEST))
    return TESTING.apply(game, test, character) if character else test


def roll_test_dice(
    game: Game, about: Character | None, test: Test, faces: Sequence[int] | None, audience: Audience
) -> Tested:
    with game.rolling(faces, about, secret=audience is not None) as dice:
        regular = roll_chains(dice, test.pool.dice)
        supplement = roll_chains(dice, test.pool.supplement if test.tn and regular else 0)
    scoring = Scoring(len(regular), supplement=len(supplement), tn=test.tn)
    facts = game.record_scored("test", dice, faces_of(regular + supplement), scoring, test.bonus)
    return Tested(test, Throw(regular, supplement=supplement, tn=test.tn or None, added=test.bonus), facts)


def _follow_up(game: Game, character: Character | None, tested: Tested) -> None:
    if tested.test.tn and tested.throw.complication:
        game.log("botch", character, f"rolls a botch with {tested.subject()}: every die shows a 1", audience=())
    if character and tested.test.tn:
        ROLLED(game, character, tested.test.pool, tested.throw)


def _roll_and_log(
    game: Game, character: Character | None, test: Test, purpose: str, faces: Sequence[int] | None, audience: Audience
) -> Tested:
    tested = roll_test_dice(game, character, test, faces, audience)
    outcome = counted(tested.result, "success", "es") if test.tn else str(tested.result)
    if test.tn and tested.throw.complication:
        outcome += ", a botch"
    game.log("roll", character, f"rolls {tested.subject()}{purpose}: {outcome}", audience=audience, **tested.facts())
    return tested


def make_test(
    game: Game,
    character: Character | None,
    pool: Pool,
    tn: int,
    purpose: str = "",
    *,
    faces: Sequence[int] | None = None,
    audience: Audience = None,
    chosen: bool = False,
    own: bool = True,
) -> Tested:
    """Roll and log a test whose result is final. With `own` false, it uses up no declaration or bonus of theirs."""
    roller = character if own else None
    tested = _roll_and_log(
        game, character, prepare_test(game, roller, pool, tn, chosen=chosen), purpose, faces, audience
    )
    _follow_up(game, roller, tested)
    return tested


def _attempt(game: Game, character: Character, test: Test, check: PendingCheck, faces: Sequence[int] | None) -> None:
    tested = _roll_and_log(game, character, test, f" for {check.purpose}", faces, check.audience(character))
    _follow_up(game, character, tested)
    resolve_or_ask(game, character, replace(with_throw(check, tested.throw), max_points=0))


def attempt_test(
    game: Game,
    character: Character,
    pool: Pool,
    tn: int,
    check: PendingCheck,
    faces: Sequence[int] | None,
    *,
    chosen: bool = True,
) -> None:
    """Roll a test, and resolve `check` once karma has been spent or declined. It takes no Character Points."""
    _attempt(game, character, prepare_test(game, character, pool, tn, chosen=chosen), check, faces)


def attempt_against(
    game: Game,
    character: Character,
    pool: Pool,
    theirs: Pool,
    check: PendingCheck,
    faces: Sequence[int] | None,
    their_faces: Sequence[int] | None,
) -> None:
    """An opposed test against dice that belong to no character, which are rolled first. A tie has an effect of -1."""
    if their_faces is not None and not game.is_gm:
        raise Forbidden("Only the GM types in the other side's faces. Leave them out and the server rolls.")
    # Prepared first, so that any refusal comes before a die is rolled.
    test = prepare_test(game, character, pool, tn_against(game, None, theirs), chosen=True)
    audience = character.owners if check.private or is_secret(character) else None
    against = make_test(game, None, theirs, tn_against(game, character, pool), faces=their_faces, audience=audience)
    _attempt(game, character, test, replace(check, difficulty=against.result + 1), faces)


class RollTest(Args, kw_only=True):
    dice: DiceCode | None = None
    """A pool such as 4D, in place of a skill."""
    character: OwnCharacter | None = None
    skill: Label | None = None
    tn: TargetNumber | None = None
    """With neither this nor a rival, it is an open test."""
    rival: Someone | None = None
    """Makes it an opposed test: each side's target number is the other's dice."""
    rival_skill: Label | None = None
    supplement: DiceCount = 0
    """Dice rolled on the side. Only the GM adds them, or a bonus, to a character's roll."""
    bonus: Shift = 0
    situation: Refs = ()
    context: InContext | None = None
    faces: Faces | None = None
    """Die by die, each 6 followed by its next face, and the supplement last."""
    rival_faces: Faces | None = None
    visibility: Visibility = "public"


def _pool(game: Game, args: RollTest, context: Context | None) -> tuple[Character | None, Pool]:
    character = game.find(Character, args.character) if args.character is not None else None
    if (args.dice is None) == (args.skill is None) or (args.skill is not None and not character):
        raise Invalid("A test needs either dice, as in 4D, or a character and a skill.")
    if args.supplement and character and not game.is_gm:
        raise Forbidden("Only the GM adds a supplement to a character's roll.")
    if args.supplement and args.tn is None and args.rival is None:
        raise AgainstRules("An open test takes no supplement.")
    extra: list[Source] = [*adjusted(game, args.bonus, free=not character), *situations(game, args.situation)]
    if args.supplement:
        extra.append(Effect("Supplement", (Modifier(supplement=args.supplement),)))
    tags = *checked(game, context), *args.situation, *manner(unseen=args.visibility != "public")
    if args.dice is None:
        assert character
        return character, skill_dice(game, character, skill_id(args.skill or ""), *tags, extra=extra)
    sources, has = circumstances(game, character) if character else ((), frozenset())
    pool = bare_pool(game, character, "", pool_code(args.dice), "tn", *tags, *has, extra=[*sources, *extra])
    return character, _without_boosts(pool)


def _reported(game: Game, character: Character | None, tested: Tested, check: LastCheck) -> RollResult:
    result = report(game, character, check, "roll", f"rolls {tested.subject()}", tested.facts())
    _follow_up(game, character, tested)
    return result if is_blind(game, check.audience) else replace(result, botch=tested.throw.complication)


def _check(character: Character | None, id: str, skill: str | None, tested: Tested, audience: Audience) -> LastCheck:
    return LastCheck(
        id=character.id if character else GM,
        check=id,
        skill=skill_id(skill or ""),
        successes=tested.result,
        audience=audience,
        throw=tested.throw,
    )


def _opposed(game: Game, args: RollTest, rival: Character) -> OpposedResult | RollResult:
    if args.visibility == "public" and is_secret(game.thing(args.character), rival):
        args = replace(args, visibility="gm")
    context = replace(args.context or Context(), target=rival.id)
    character, pool = _pool(game, args, context)
    if not character or character.id == rival.id or args.tn or not (rival_skill := args.rival_skill or args.skill):
        raise Invalid("An opposed test takes two different characters and their skills, and no target number.")
    if args.rival_faces is not None and not game.commands(rival):
        raise Forbidden("Only the GM types in a rival's faces. Leave them out and the server rolls.")
    skill = skill_id(rival_skill)
    theirs = Pool(title(skill), 0)
    if can_respond(game, rival, skill):
        tags = *tags_of(Context(character.id)), *manner(unseen=args.visibility != "public")
        theirs = skill_dice(game, rival, skill, *tags)
    audience = audience_for(game, args.visibility)
    id, checks = game.chance.new_id(), list[LastCheck]()
    for roller, other, own, tn, rolls, faces, about in (
        (character, rival, pool, tn_against(game, rival, theirs), args.skill, args.faces, context),
        (rival, character, theirs, tn_against(game, character, pool), skill, args.rival_faces, Context(character.id)),
    ):
        tested = roll_test_dice(game, roller, prepare_test(game, roller, own, tn, chosen=not checks), faces, audience)
        checks.append(
            replace(_check(roller, id, rolls, tested, audience), rival=other.id, leads=not checks, context=about)
        )
        _reported(game, roller, tested, checks[-1])
    result = report_winner(game, *checks)
    acknowledge_blind(game, character, pool, audience)
    return RollResult() if is_blind(game, audience) else result


class OpenTestResult(Value):
    result: int
    """The highest die."""


@SHARED.rule("roll.tn", "player")
def roll_test(game: Game, args: RollTest) -> RollResult | OpposedResult | OpenTestResult:
    """Roll against a target number: each 6 is rolled again and added.

    With no target number and no rival, it is an open test, whose result is its highest die.
    """
    if args.rival is not None:
        return _opposed(game, args, game.find(Character, args.rival))
    (character, pool), audience = _pool(game, args, args.context), audience_for(game, args.visibility)
    if args.tn is None:
        tested = make_test(game, character, pool, OPEN, faces=args.faces, audience=audience, chosen=True)
        acknowledge_blind(game, character, pool, audience)
        return RollResult() if is_blind(game, audience) else OpenTestResult(tested.result)
    tested = roll_test_dice(
        game, character, prepare_test(game, character, pool, args.tn, chosen=True), args.faces, audience
    )
    check = replace(_check(character, game.chance.new_id(), args.skill, tested, audience), context=args.context)
    result = _reported(game, character, tested, check)
    acknowledge_blind(game, character, pool, audience)
    return result


class TestOdds(Value):
    dice: int
    tn: int
    modifiers: tuple[Modifier, ...]
    chance: float
    """Of at least one success."""
    at_least: dict[str, float]
    """The chance of each number of successes or more, from 1 to 10."""
    complication: float
    """The chance of a botch."""


@SHARED.query("odds.tn", "player")
def test_odds(game: Game, args: RollTest) -> TestOdds:
    """The exact chances of a `roll.tn` against a target number, and the modifiers it would have."""
    if args.tn is None or args.rival is not None:
        raise Invalid("There are odds only for a test against a target number of its own.")
    rehearse(game, args.character)
    pool, tn, bonus = prepare_test(game, *_pool(game, args, args.context), args.tn, chosen=True)
    chances = targets.successes(pool.dice, tn)
    if pool.supplement:
        chances = odds.supplemented(chances, targets.successes(pool.supplement, tn))
    at_least = odds.by_difficulty((0.0,) * bonus + chances)
    return TestOdds(pool.dice, tn, pool.modifiers, at_least["1"], at_least, targets.botch(pool.dice))

"""Changing a check after seeing it, with Character Points or whatever a module offers."""

from d6table_rules.characters.points import ON_A_CHECK, SECOND_CHANCES, add_die
from d6table_rules.checks.open_checks import checks_of, keep_check, may_see, open_checks
from d6table_rules.checks.open_rolls import OpenRoll, prompt_on_a_roll, reopened
from d6table_rules.checks.reporting import RollResult, is_test, report, report_winner, takes_points
from d6table_rules.dice.throw import Throw
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, ForCharacter, query, rule
from d6table_rules.model.log import Facts
from d6table_rules.model.records import Character, Choice, LastCheck
from d6table_rules.values.bounded import Faces, Points, Ref, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound, Stale


class ForCheck(ForCharacter, kw_only=True):
    check: Ref | None = None
    """The roll that it is meant for. Unless given, the latest."""
    revision: Points | None = None
    """How many times that roll had been changed. If it has been changed since, nothing is done."""


class ForRoll(ForCheck, kw_only=True):
    prompt: Ref | None = None
    """The prompt that waits on the roll, in place of a check."""


def meant_check(game: Game, character: Character, id: str | None, revision: int | None) -> LastCheck | None:
    """The open check that a command names, refusing one that has closed. With none named, the latest."""
    check = next((each for each in open_checks(game, character) if id in (None, each.check)), None)
    if id is None:
        check = check if check and may_see(game, check) else None
    elif not check:
        raise NotFound(f"That is not an open check of {character.name}'s any more, so nothing was done.")
    elif not may_see(game, check):
        raise Forbidden("That roll is not yours to see.")
    if check and revision not in (None, check.revision):
        raise Stale("That roll had been changed already when this arrived, so nothing more was done.")
    return check


class Spend(ForCheck, kw_only=True):
    check: Ref
    """The roll that it is meant for."""
    faces: Faces | None = None


@rule("roll.spend", "owner", timeless=True)
def spend(game: Game, args: Spend) -> RollResult:
    """Spend a Character Point on an open check, up to three."""
    character = game.find(Character, args.character)
    check = meant_check(game, character, args.check, args.revision)
    assert check
    if is_test(check):
        raise AgainstRules("A roll against a target number takes no Character Points.")
    if check.points >= ON_A_CHECK:
        raise AgainstRules(f"At most {ON_A_CHECK} Character Points may be spent on a check.")
    with game.rolling(args.faces, character, secret=check.audience is not None) as dice:
        facts, throw = add_die(game, character, dice, check.successes, check.throw)
    check = replace(check, successes=facts["successes"], throw=throw, points=check.points + 1)
    return revise(game, character, check, "points", "spends a Character Point", facts)


def revise(game: Game, character: Character, check: LastCheck, kind: str, verb: str, facts: Facts) -> RollResult:
    """Store and log a changed check. If it was opposed, log who wins now."""
    check = replace(check, revision=check.revision + 1)
    rival = next((each for each in checks_of(game, check.rival) if each.check == check.check), None)
    keep_check(game, check)
    result = report(game, character, check, kind, verb, facts)
    if not rival and check.rival_score is not None and game.get(Character, check.rival):
        rival = replace(check, id=check.rival or "", successes=check.rival_score, handicap=0)
    if rival:
        report_winner(game, *((check, rival) if check.leads else (rival, check)))
    return result


def open_roll(game: Game, character: Character, meant: ForRoll) -> OpenRoll | None:
    """The roll that a command names. With none named, the one that a prompt waits on, or else the latest check."""
    if meant.check is not None and meant.prompt is not None:
        raise Invalid("Choose a check or a prompt, not both.")
    if meant.check is None and (prompt := prompt_on_a_roll(game, character, meant.prompt)):
        return reopened(game, character, prompt)
    if meant.prompt is not None or not (check := meant_check(game, character, meant.check, meant.revision)):
        return None

    def amend(throw: Throw) -> RollResult:
        now = replace(check, successes=throw.successes, throw=throw)
        return revise(game, character, now, "result", "has a new result", Facts(successes=throw.successes))

    return OpenRoll(check.throw, check.audience, amend, lambda: keep_check(game, replace(check, accepted=True)))


class RollChoices(Value):
    choices: list[Choice]


@query("roll.chances", "owner")
def chances(game: Game, args: ForRoll) -> RollChoices:
    """What modules offer for a character's open roll: `choices`, each with the `op` and `args` to send for them."""
    character = game.find(Character, args.character)
    roll = open_roll(game, character, args)
    return RollChoices(SECOND_CHANCES.all(game, character, roll.throw) if roll and roll.throw else [])


class OpenCheck(Value):
    character: str
    check: str
    revision: int
    choices: tuple[Choice, ...]


class OpenChecks(Value):
    checks: tuple[OpenCheck, ...]


def _choices(game: Game, character: Character, check: LastCheck) -> tuple[Choice, ...]:
    offered = SECOND_CHANCES.all(game, character, check.throw) if check.throw else []
    if takes_points(check) and character.character_points:
        offered.insert(0, Choice("spend", f"Spend CP ({character.character_points} left)", op="roll.spend"))
    return tuple(offered)


@query("roll.open", "player")
def still_open(game: Game, args: Args) -> OpenChecks:
    """The `checks` that the sender can still improve, each with its `choices`.

    Send a choice's `op` with its `args`, and the check's `character`, `check` and `revision`.
    """
    rollers = (game.get(Character, each.id) for each in game.all(LastCheck))
    return OpenChecks(
        tuple(
            OpenCheck(character.id, check.check, check.revision, choices)
            for character in rollers
            if character and game.commands(character)
            for check in open_checks(game, character)
            if may_see(game, check) and (choices := _choices(game, character, check))
        )
    )

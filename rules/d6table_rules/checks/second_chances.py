"""Changing a check after seeing it, with Character Points or whatever a module offers."""

from d6table_rules.characters.points import ON_A_CHECK, SECOND_CHANCES, add_die, buy_die
from d6table_rules.checks.open_rolls import OpenRoll, open_check, prompt_on_a_roll, reopened
from d6table_rules.checks.plain import compare, report
from d6table_rules.dice.check import score
from d6table_rules.game import Game
from d6table_rules.log import Facts
from d6table_rules.pending import Throw
from d6table_rules.records import Character, LastCheck
from d6table_rules.refusal import AgainstRules, Forbidden, NotFound
from d6table_rules.rule import ForCharacter, Result, query, rule
from d6table_rules.values import Faces, Ref


def _may_see(game: Game, check: LastCheck) -> bool:
    return game.is_gm or check.audience is None or game.seat.id in check.audience


class Spend(ForCharacter, kw_only=True):
    check: Ref
    """From the roll's result or log entry."""
    faces: Faces | None = None


@rule("roll.spend", "owner", timeless=True)
def spend(game: Game, args: Spend) -> Result:
    """Spend a Character Point on a character's latest check, up to three."""
    character = game.own(Character, args.character)
    check = open_check(game, character)
    if not check or check.check != args.check:
        raise NotFound(f"That is not an open check of {character.name}'s: only the latest takes points.")
    if check.throw and check.throw.tn:
        raise AgainstRules("A roll against a target number takes no Character Points.")
    if check.points >= ON_A_CHECK:
        raise AgainstRules(f"At most {ON_A_CHECK} Character Points may be spent on a check.")
    if not _may_see(game, check):
        raise Forbidden("That roll is not yours to see.")
    with game.rolling(args.faces, character, secret=check.audience is not None) as dice:
        faces = buy_die(game, character, dice)
    successes, throw = add_die(check.successes, check.throw, faces)
    check = game.update(check, successes=successes, throw=throw, points=check.points + 1)
    facts = Facts(faces=tuple(faces), scores=tuple(score(faces)), regular=0, typed=dice.typed, successes=successes)
    return revise(game, character, check, "points", "spends a Character Point", facts)


def revise(game: Game, character: Character, check: LastCheck, kind: str, verb: str, facts: Facts) -> Result:
    result = report(game, character, check, kind, verb, facts)
    if (rival := game.get(LastCheck, check.rival)) and rival.check == check.check:
        compare(game, *((check, rival) if check.leads else (rival, check)))
    return result


def open_roll(game: Game, character: Character, prompt_id: str | None = None) -> OpenRoll | None:
    """The roll that a prompt is waiting on, or else their latest check. None if the sender may not see it."""
    if prompt := prompt_on_a_roll(game, character, prompt_id):
        return reopened(game, character, prompt)
    check = open_check(game, character) if prompt_id is None else None
    if not check or not _may_see(game, check):
        return None

    def amend(throw: Throw) -> Result:
        now = game.update(check, successes=throw.successes, throw=throw)
        return revise(game, character, now, "result", "has a new result", Facts(successes=throw.successes))

    return OpenRoll(check.throw, check.audience, amend)


@query("roll.chances", "owner")
def chances(game: Game, args: ForCharacter) -> Result:
    """What modules offer for a character's open roll: `choices`, each with the `op` and `args` to send for them."""
    character = game.own(Character, args.character)
    roll = open_roll(game, character)
    return {"choices": SECOND_CHANCES.all(game, character, roll.throw) if roll and roll.throw else []}

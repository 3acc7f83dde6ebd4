"""Logs the result of a check, and builds the answer to its sender."""

from d6table_rules.characters.points import ON_A_CHECK
from d6table_rules.checks.open_checks import checks_of, close_checks, keep_check
from d6table_rules.checks.outcomes import bargain, outcome
from d6table_rules.checks.rolling import against
from d6table_rules.dice.check import verdict
from d6table_rules.engine.game import Game
from d6table_rules.model.log import Facts
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import GM, Character, LastCheck
from d6table_rules.values.bounded import Value, Visibility
from d6table_rules.values.copies import replace

Audience = tuple[str, ...] | None
"""The seats that see a roll besides the GM's, or None for everyone."""


class RollResult(Value):
    """Each field is as in the roll's log entry. A player's blind roll has none."""

    faces: tuple[int, ...] | None = None
    successes: int | None = None
    complication: bool | None = None
    supplement: int | None = None
    tn: int | None = None
    totals: tuple[int, ...] | None = None
    difficulty: int | None = None
    effect: int | None = None
    outcome: str | None = None
    roll: str | None = None
    revision: int | None = None
    check: str | None = None
    botch: bool | None = None
    """Only for a roll against a target number."""


class OpposedResult(Value):
    margin: int
    """By how much the one who started it won. Below zero, they lost."""
    winner: str | None
    outcome: str | None


def audience_for(game: Game, visibility: Visibility) -> Audience:
    return None if visibility == "public" else (game.seat.id,) if visibility == "gm" else (GM,)


def is_blind(game: Game, audience: Audience) -> bool:
    """Whether the sender may not see their own roll."""
    return audience == (GM,) and not game.is_gm


def acknowledge_blind(game: Game, character: Character | None, pool: Pool, audience: Audience) -> None:
    """Tell a player that their blind roll was made. The number of dice is left out, since a secret may change it."""
    if is_blind(game, audience):
        verb = f"makes a blind roll{f' of {pool.name}' if pool.name else ''}: only the GM sees the result"
        game.log("blind", character, verb, audience=(game.seat.id,))
        if character:
            close_checks(game, character)


def is_test(check: LastCheck) -> bool:
    """Whether it was rolled against a target number."""
    return bool(check.throw and check.throw.tn)


def takes_points(check: LastCheck) -> bool:
    return check.points < ON_A_CHECK and not is_test(check)


def count_run(character: Character | None, check: LastCheck, *, new: bool = False) -> None:
    """Keep what a Running action has won, which Character Points and karma may change later."""
    if character and (tally := character.tally) and (new or check.check in tally.runs):
        character.tally = replace(tally, runs={**tally.runs, check.check: check.successes})


def report(game: Game, character: Character | None, check: LastCheck, kind: str, verb: str, facts: Facts) -> RollResult:
    """Log a check's current result, and keep it open for Character Points."""
    count_run(character, check)
    shown = None if check.secret_difficulty else check.difficulty
    facts.update(against(check.successes, shown))
    test, complication = is_test(check), facts.get("complication", False)
    verb += f": {verdict(check.successes, shown, complication and not test)}"
    if complication and test:
        verb += ", a botch"
    if character:
        if not test and (text := outcome(game, character, check.skill, check.successes, shown)):
            facts["outcome"] = text
        # A roll that is secret from the character's players must not close one they can still spend points on.
        if check.audience is None or not character.owners or not set(character.owners).isdisjoint(check.audience):
            keep_check(game, check)
            facts["roll"], facts["revision"] = check.check, check.revision
            # Everyone reads this, so for an NPC it must not reveal whether they have points.
            if takes_points(check) and (character.npc or character.character_points):
                facts["check"] = check.check
    secret = against(check.successes, check.difficulty) if check.secret_difficulty else None
    game.log(kind, character, verb, audience=check.audience, secret=secret, **facts)
    return RollResult() if is_blind(game, check.audience) else _result(facts)


def _result(facts: Facts) -> RollResult:
    return RollResult(
        faces=facts.get("faces"),
        successes=facts.get("successes"),
        complication=facts.get("complication"),
        supplement=facts.get("supplement"),
        tn=facts.get("tn"),
        totals=facts.get("totals"),
        difficulty=facts.get("difficulty"),
        effect=facts.get("effect"),
        outcome=facts.get("outcome"),
        roll=facts.get("roll"),
        revision=facts.get("revision"),
        check=facts.get("check"),
    )


def report_winner(game: Game, first: LastCheck, second: LastCheck) -> OpposedResult:
    """Log who wins an opposed check. In a bargain, `first` is the buyer."""
    # Each side keeps the other's score, since the other may roll something else before this one is improved.
    for side, other in ((first, second), (second, first)):
        if any(each.check == side.check for each in checks_of(game, side.id)):
            keep_check(game, replace(side, rival_score=other.successes - other.handicap))
    margin = (first.successes - first.handicap) - (second.successes - second.handicap)
    winner, loser = (game.get(Character, each.id) for each in ((first, second) if margin >= 0 else (second, first)))
    facts = Facts(effect=abs(margin))
    if first.skill.partition(":")[0] == "bargain" and not is_test(first):
        facts["outcome"] = bargain(margin, first.price)
    verb, detail = ("beats", f" by {abs(margin)}") if margin else ("ties with", "")
    game.log("opposed", winner, verb, loser, detail, audience=first.audience, **facts)
    return OpposedResult(margin, winner.id if winner and margin else None, facts.get("outcome"))

"""The steps of every check: prepare its pool, roll it, log it and apply any Complication."""

from collections.abc import Sequence

from d6table_rules.characters.conditions import afflict, lift
from d6table_rules.characters.inventory import set_disabled
from d6table_rules.checks.ability import require_able
from d6table_rules.checks.open_checks import close_checks
from d6table_rules.dice.check import Check, roll_check, verdict
from d6table_rules.dice.counting import shown_by
from d6table_rules.dice.draws import Draw, Scoring
from d6table_rules.dice.sources import Dice
from d6table_rules.dice.throw import Throw
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Hook
from d6table_rules.model.log import Facts, shown
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import HOUR, Value, title

OLD_INJURY = "old-injury"
ROLLING: Amend[Pool, [Character, bool]] = Amend()
"""Runs once before each roll, and for its odds. A handler may spend things, and refuse a chosen roll (the flag)."""
ROLLED: Hook[[Character, Pool, Throw], None] = Hook()


class Rolled(Value):
    pool: Pool
    check: Check
    draw: Draw

    def facts(self) -> Facts:
        check = self.check
        facts: Facts = {
            "draws": (self.draw,) if check.faces else (),
            "faces": check.faces,
            "scores": check.scores,
            "regular": check.regular,
            "successes": check.successes,
            "complication": check.complication,
            "typed": self.draw.source == "typed",
            "modifiers": self.pool.modifiers,
        }
        if check.supplement:
            facts["supplement"] = check.supplement
        return facts

    def subject(self) -> str:
        return self.pool.label


def roll_pool(game: Game, pool: Pool, dice: Dice) -> Rolled:
    if pool.sure is not None:
        return Rolled(pool, Check((), (), 0, pool.sure, False), Draw("check", (), pool.sure))
    supplement, boosts = (pool.supplement, pool.boosts) if pool.modifiers else (0, 0)
    check = roll_check(dice, pool.dice, boosts, lucky=pool.lucky, clumsy=pool.clumsy, supplement=supplement)
    boosts, clumsy = shown_by(check.wild, clumsy=pool.clumsy) if boosts or pool.clumsy else (0, False)
    scoring = Scoring(check.regular, len(check.wild), 0, supplement, boosts, clumsy)
    return Rolled(pool, check, game.record("check", dice, check.faces, check.successes, scoring))


def behind_the_screen(game: Game, pool: Pool) -> bool:
    """Whether the GM is rolling for a character in secret. Such a roll must change nothing that its player sees."""
    return game.is_gm and "unseen" in pool.tags


def ready(game: Game, character: Character | None, pool: Pool, *, chosen: bool) -> Pool:
    """The pool as it is about to be rolled. A roll is `chosen` unless the rules or someone else make them roll it."""
    if not character:
        return pool
    if chosen:
        require_able(game, character, pool)
    if (chosen or "reaction" in pool.tags) and not behind_the_screen(game, pool) and not game.rehearsal:
        close_checks(game, character)
    return ROLLING.apply(game, pool, character, chosen)


def kept(game: Game, character: Character | None, rolled: Rolled, *, secret: bool = False) -> Throw | None:
    """The roll die by die, if a module might change it. Call it before `follow_up`."""
    pool, check = rolled.pool, rolled.check
    if not character or not game.modules or pool.sure is not None:
        return None
    at_risk = () if secret else _at_risk(character, pool)
    return Throw(
        regular=tuple(zip(check.faces[: check.regular])),
        wild=tuple(map(tuple, check.wild)),
        supplement=tuple(zip(check.faces[len(check.faces) - check.supplement :])),
        boosts=pool.boosts,
        clumsy=pool.clumsy,
        at_risk=tuple(each for each in at_risk if not _already_suffers(character, each)),
    )


def roll_for(
    game: Game, character: Character | None, pool: Pool, faces: Sequence[int] | None = None, *, secret: bool = False
) -> Rolled:
    with game.rolling(faces, character, secret=secret) as dice:
        return roll_pool(game, pool, dice)


def against(successes: int, difficulty: int | None) -> Facts:
    return Facts() if difficulty is None else Facts(difficulty=difficulty, effect=successes - difficulty)


class LoggedCheck(Value):
    successes: int
    complication: bool
    difficulty: int | None
    throw: Throw | None


def check_aloud(
    game: Game,
    character: Character,
    pool: Pool,
    difficulty: int | None = None,
    faces: Sequence[int] | None = None,
    purpose: str = "",
    *,
    audience: tuple[str, ...] | None = None,
    chosen: bool = False,
    reaction: bool = False,
) -> LoggedCheck:
    """Roll and log it, for all unless an `audience` is given. `difficulty` is before the pool's modifiers."""
    pool = ready(game, character, pool, chosen=chosen)
    rolled = roll_for(game, character, pool, faces, secret=audience is not None)
    check, difficulty = rolled.check, pool.difficulty(difficulty) if difficulty else None
    throw = kept(game, character, rolled, secret=audience is not None)
    text = f"rolls {pool.label}{purpose}: {verdict(check.successes, difficulty, check.complication)}"
    facts = rolled.facts()
    facts.update(against(check.successes, difficulty))
    if reaction:
        facts["reaction"] = True
    game.log("roll", character, text, audience=audience, facts=facts)
    follow_up(game, character, rolled, throw, audience)
    return LoggedCheck(check.successes, check.complication, difficulty, throw)


def follow_up(
    game: Game, character: Character, rolled: Rolled, throw: Throw | None, audience: tuple[str, ...] | None = None
) -> None:
    """Apply a Complication and run `ROLLED`. On a secret roll the Complication is left to the GM, as it would show."""
    if rolled.check.complication and audience is None:
        complicate(game, character, _at_risk(character, rolled.pool))
    if throw:
        ROLLED(game, character, rolled.pool, throw)


def _at_risk(character: Character, pool: Pool) -> tuple[str, ...]:
    """The condition that a Complication would cause, and the implant that it would disable."""
    flares = pool.attribute == "dexterity" and character.traits.get("injury") == 1
    return (OLD_INJURY, *pool.implants[:1]) if flares else pool.implants[:1]


def _already_suffers(character: Character, what: str) -> bool:
    fitted = character.implants.get(what) or character.parts.get(what)
    return fitted.disabled if fitted else what in character.conditions


def complicate(game: Game, character: Character, at_risk: tuple[str, ...]) -> None:
    for what in at_risk:
        if what == OLD_INJURY:
            hours = game.draw("old-injury", 2, game.dice(character))
            afflict(game, character, OLD_INJURY, hours.result * HOUR)
            game.log("condition", character, f"feels an old injury for {hours.result} hours", **shown(hours))
        else:
            set_disabled(game, character, what, disabled=True)
            game.log_privately("gear", character, f"has an implant fail: {title(what)}")


def uncomplicate(game: Game, character: Character, at_risk: tuple[str, ...]) -> None:
    """Reverse `complicate`."""
    for what in at_risk:
        if what == OLD_INJURY:
            lift(game, character, OLD_INJURY)
        else:
            set_disabled(game, character, what, disabled=False)

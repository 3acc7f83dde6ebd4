"""Making a check with a pool, and telling the table about it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from d6table_rules.characters.conditions import afflict
from d6table_rules.dice.check import Check, roll_check, verdict
from d6table_rules.dice.sources import Dice
from d6table_rules.game import Game
from d6table_rules.log import Facts
from d6table_rules.pending import Pool
from d6table_rules.records import Character
from d6table_rules.values import HOUR, title


class Rolled(NamedTuple):
    pool: Pool
    check: Check
    typed: bool

    def facts(self) -> Facts:
        return Facts(
            faces=self.check.faces,
            scores=self.check.scores,
            regular=self.check.regular,
            successes=self.check.successes,
            complication=self.check.complication,
            typed=self.typed,
            modifiers=self.pool.modifiers,
        )

    def subject(self) -> str:
        return f"{self.pool.name} ({self.pool.dice}D)" if self.pool.name else f"{self.pool.dice}D"


def roll_pool(pool: Pool, dice: Dice) -> Rolled:
    return Rolled(pool, roll_check(dice, pool.dice, pool.boosts, lucky=pool.lucky, clumsy=pool.clumsy), dice.typed)


def roll_for(
    game: Game, character: Character | None, pool: Pool, faces: Sequence[int] | None = None, *, secret: bool = False
) -> Rolled:
    with game.rolling(faces, character, secret=secret) as dice:
        return roll_pool(pool, dice)


def against(successes: int, difficulty: int | None) -> Facts:
    return Facts() if difficulty is None else Facts(difficulty=difficulty, effect=successes - difficulty)


def check_aloud(
    game: Game,
    character: Character,
    pool: Pool,
    difficulty: int | None = None,
    faces: Sequence[int] | None = None,
    purpose: str = "",
    *,
    audience: tuple[str, ...] | None = None,
) -> Check:
    """Roll and log it, for all unless an `audience` is given. `difficulty` is final, with its modifiers in."""
    rolled = roll_for(game, character, pool, faces, secret=audience is not None)
    check = rolled.check
    text = f"rolls {rolled.subject()}{purpose}: {verdict(check.successes, difficulty, check.complication)}"
    facts = rolled.facts()
    facts.update(against(check.successes, difficulty))
    game.log("roll", character, text, audience=audience, **facts)
    complicate(game, character, rolled, audience)
    return check


def complicate(game: Game, character: Character, rolled: Rolled, audience: tuple[str, ...] | None = None) -> None:
    """What a Complication does by rule. On a secret roll that would give it away, so all is left to the GM."""
    if not rolled.check.complication or audience is not None:
        return
    if rolled.pool.attribute == "dexterity" and character.traits.get("injury") == 1:
        hours = sum(game.dice(character).roll(2))
        afflict(game, character, "old-injury", hours * HOUR)
        game.log("condition", character, f"feels an old injury for {hours} hours")
    for key in rolled.pool.implants[:1]:
        character = game.latest(character)
        if implant := character.implants.get(key):
            game.update(character, implants=character.implants | {key: replace(implant, disabled=True)})
        elif part := character.parts.get(key):
            game.update(character, parts=character.parts | {key: replace(part, disabled=True)})
        game.log_privately("gear", character, f"has an implant fail: {title(key)}")

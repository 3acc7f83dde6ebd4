"""Checks with a consequence, which waits while the player decides on Character Points."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from d6table_rules.characters.points import buy_successes, offer
from d6table_rules.checks.open_rolls import OpenRoll, waits_on_a_roll
from d6table_rules.checks.rolling import check_aloud
from d6table_rules.dice.check import verdict
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Registry
from d6table_rules.engine.prompts import Answer, ask, on_answer
from d6table_rules.model.pending import Pool, Throw, Trial
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import title

Consequence = Callable[[Game, Character, Trial], None]
CONSEQUENCES: Registry[Consequence] = Registry()
consequence = CONSEQUENCES.under


def audience_of(character: Character, trial: Trial) -> tuple[str, ...] | None:
    return character.owners if trial.private else None


def attempt(
    game: Game,
    character: Character,
    pool: Pool,
    trial: Trial,
    faces: Sequence[int] | None = None,
    *,
    chosen: bool = True,
) -> None:
    purpose, audience = f" for {title(trial.kind).lower()}", audience_of(character, trial)
    made = check_aloud(game, character, pool, trial.difficulty, faces, purpose, audience=audience, chosen=chosen)
    rolled = replace(trial, successes=made.successes, complication=made.complication, throw=made.throw)
    settle(game, character, replace(rolled, difficulty=made.difficulty or 0))


def settle(game: Game, character: Character, trial: Trial) -> None:
    """Apply the consequence of a rolled trial, or first ask whether its player can do better."""
    character = game.latest(character)
    may_spend, losing = trial.points < trial.limit, trial.effect < 0 or trial.graded
    if choices := offer(game, character, -trial.effect, may_spend=may_spend, losing=losing, throw=trial.throw):
        needed = None if trial.graded and trial.difficulty <= 1 else trial.difficulty
        ask(
            game, "check-points", character, f"{title(trial.kind)}: {verdict(trial.successes, needed)}.", choices, trial
        )
    else:
        CONSEQUENCES[trial.kind](game, character, trial)


@on_answer("check-points")
def _decide(game: Game, character: Character, trial: Trial, answer: Answer | None) -> None:
    if answer and answer.choice == "spend":
        on, audience = title(trial.kind).lower(), audience_of(character, trial)
        successes, throw = buy_successes(game, character, answer.faces, trial.successes, trial.throw, on, audience)
        settle(game, character, replace(trial, successes=successes, throw=throw, points=trial.points + 1))
    else:
        CONSEQUENCES[trial.kind](game, character, trial)


@waits_on_a_roll("check-points")
def _reopen(game: Game, character: Character, trial: Trial) -> OpenRoll:
    def amend(throw: Throw) -> None:
        settle(game, character, replace(trial, successes=throw.successes, complication=throw.complication, throw=throw))

    return OpenRoll(trial.throw, audience_of(character, trial), amend)

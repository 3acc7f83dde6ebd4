"""Checks with a consequence, which waits while the player decides on Character Points."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from d6table_rules.characters.points import buy_successes, offer, wants_offer
from d6table_rules.checks.rolling import check_aloud
from d6table_rules.dice.check import verdict
from d6table_rules.game import Game
from d6table_rules.pending import Pool, Trial
from d6table_rules.prompts import Answer, ask, on_answer
from d6table_rules.records import Character
from d6table_rules.values import title

Consequence = Callable[[Game, Character, Trial], None]
CONSEQUENCES: dict[str, Consequence] = {}


def consequence(kind: str) -> Callable[[Consequence], Consequence]:
    def register(handler: Consequence) -> Consequence:
        CONSEQUENCES[kind] = handler
        return handler

    return register


def _audience(character: Character, trial: Trial) -> tuple[str, ...] | None:
    return character.owners if trial.private else None


def attempt(game: Game, character: Character, pool: Pool, trial: Trial, faces: Sequence[int] | None = None) -> None:
    difficulty = pool.difficulty(trial.difficulty)
    check = check_aloud(
        game,
        character,
        pool,
        difficulty,
        faces,
        f" for {title(trial.kind).lower()}",
        audience=_audience(character, trial),
    )
    _offer(
        game,
        character,
        replace(trial, difficulty=difficulty, successes=check.successes, complication=check.complication),
    )


def _offer(game: Game, character: Character, trial: Trial) -> None:
    character = game.latest(character)
    if wants_offer(character, trial.points, trial.limit, losing=trial.effect < 0):
        text = f"{title(trial.kind)}: {verdict(trial.successes, trial.difficulty)}."
        ask(game, "check-points", character, text, offer(character, -trial.effect), trial)
    else:
        CONSEQUENCES[trial.kind](game, character, trial)


@on_answer("check-points")
def _decide(game: Game, character: Character, trial: Trial, answer: Answer | None) -> None:
    if answer and answer.choice == "spend":
        successes = buy_successes(
            game, character, answer.faces, trial.successes, title(trial.kind).lower(), _audience(character, trial)
        )
        _offer(game, character, replace(trial, successes=successes, points=trial.points + 1))
    else:
        CONSEQUENCES[trial.kind](game, character, trial)

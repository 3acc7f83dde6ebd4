"""The untyped way to declare a pending check, which is being replaced by `pending_checks`."""

from collections.abc import Callable, Sequence

from d6table_rules.checks import pending_checks
from d6table_rules.checks.pending_checks import PendingCheck, from_stored, to_stored
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Pool, Trial
from d6table_rules.model.records import Character

Consequence = Callable[[Game, Character, Trial], None]


def consequence(name: str) -> Callable[[Consequence], Consequence]:
    def register(handler: Consequence) -> Consequence:
        class Untyped(PendingCheck, kw_only=True):
            kind = name
            subject: str | None
            about: str | None
            amount: int
            others: tuple[str, ...]
            scores: tuple[int, ...]

            def resolve(self, game: Game, character: Character) -> None:
                handler(game, character, to_stored(self))

        return handler

    return register


def typed(trial: Trial | PendingCheck) -> PendingCheck:
    return trial if isinstance(trial, PendingCheck) else from_stored(trial)


def audience_of(character: Character, trial: Trial) -> tuple[str, ...] | None:
    return typed(trial).audience(character)


def attempt(
    game: Game,
    character: Character,
    pool: Pool,
    trial: Trial,
    faces: Sequence[int] | None = None,
    *,
    chosen: bool = True,
) -> None:
    pending_checks.attempt(game, character, pool, typed(trial), faces, chosen=chosen)

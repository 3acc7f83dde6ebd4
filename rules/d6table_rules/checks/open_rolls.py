"""A roll whose outcome has not been applied yet, for modules that let its dice be changed."""

from collections.abc import Callable
from typing import Any, NamedTuple

from d6table_rules.checks.open_checks import close_checks
from d6table_rules.checks.reporting import RollResult
from d6table_rules.dice.throw import Throw
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Registry
from d6table_rules.engine.prompts import P, PromptKind, close, refuse_if_vital
from d6table_rules.model.records import Character, Prompt


class OpenRoll(NamedTuple):
    throw: Throw | None
    audience: tuple[str, ...] | None
    amend: Callable[[Throw], RollResult | None]
    """Replaces the dice, and continues the action with the new result."""
    accept: Callable[[], None] = lambda: None
    """Makes the result final."""


Reopen = Callable[[Game, Character, P], OpenRoll]
REOPENERS: Registry[Reopen[Any]] = Registry()


def waits_on_a_roll(kind: PromptKind[P] | str) -> Callable[[Reopen[P]], Reopen[P]]:
    """Marks a kind of prompt as waiting on a roll. The decorated function finds the roll in what the prompt keeps."""
    return REOPENERS.under(kind if isinstance(kind, str) else kind.name)


def prompt_on_a_roll(game: Game, character: Character, id: str | None = None) -> Prompt | None:
    """The one with this id, or else the first that waits on a roll of theirs."""
    waiting = (each for each in game.all(Prompt) if each.character == character.id and each.kind in REOPENERS)
    return next((each for each in waiting if id in (None, each.id)), None)


def reopened(game: Game, character: Character, prompt: Prompt) -> OpenRoll:
    roll = REOPENERS[prompt.kind](game, character, prompt.pending)

    def amend(throw: Throw) -> RollResult:
        game.remove(prompt)
        roll.amend(throw)
        return RollResult(successes=throw.successes)

    return roll._replace(amend=amend, accept=lambda: close(game, prompt, None))


def accept(game: Game, character: Character) -> None:
    """Make all of a character's open rolls final, and apply their consequences."""
    while prompt := prompt_on_a_roll(game, character):
        refuse_if_vital(game, [prompt])
        close(game, prompt, None)
    close_checks(game, character)

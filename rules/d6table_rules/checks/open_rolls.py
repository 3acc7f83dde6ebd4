"""A roll whose outcome has not been applied yet, for modules that let its dice be changed."""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec.structs import replace

from d6table_rules.game import Game
from d6table_rules.pending import Throw
from d6table_rules.prompts import close
from d6table_rules.records import Character, LastCheck, Prompt
from d6table_rules.rule import Result


class OpenRoll(NamedTuple):
    throw: Throw | None
    audience: tuple[str, ...] | None
    amend: Callable[[Throw], Result]
    """Goes on from here with these dice in their place."""


Reopen = Callable[[Game, Character, Any], OpenRoll]
WAITING: dict[str, Reopen] = {}


def waits_on_a_roll(kind: str) -> Callable[[Reopen], Reopen]:
    """For a kind of prompt, how to get at the dice in its pending business."""

    def register(reopen: Reopen) -> Reopen:
        WAITING[kind] = reopen
        return reopen

    return register


def prompt_on_a_roll(game: Game, character: Character) -> Prompt | None:
    return next((each for each in game.all(Prompt) if each.character == character.id and each.kind in WAITING), None)


def reopened(game: Game, character: Character, prompt: Prompt) -> OpenRoll:
    roll = WAITING[prompt.kind](game, character, prompt.pending)

    def amend(throw: Throw) -> Result:
        game.remove(prompt)
        roll.amend(throw)
        return {"successes": throw.successes}

    return roll._replace(amend=amend)


def accept(game: Game, character: Character) -> bool:
    """Let a character's open rolls stand, and say whether they had any."""
    had = False
    while prompt := prompt_on_a_roll(game, character):
        close(game, prompt, None)
        had = True
    if (check := game.get(LastCheck, character.id)) and check.throw:
        game.put(replace(check, throw=None))
        had = True
    return had

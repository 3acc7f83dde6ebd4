"""Dying characters: their rolls to stay alive, and spending Chi for a few minutes more."""

from d6table_rules.characters.points import spend_before
from d6table_rules.characters.pools import own_dice, pool_for
from d6table_rules.characters.qualities import qualities
from d6table_rules.characters.wounds import DEATH_CHECK_EVERY, die
from d6table_rules.checks.pending_checks import PendingCheck, attempt
from d6table_rules.engine.clock import ADVANCING
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import VITAL, Answer, PlainPromptKind, has_player
from d6table_rules.engine.timers import set_due, when_due
from d6table_rules.model.records import Character, Choice, Prompt
from d6table_rules.values.bounded import MINUTE, duration
from d6table_rules.values.limits import MAX_POINTS

STAYING_ALIVE = 3
TIME_FOR_CHI = 10 * MINUTE
LAST_BREATH = PlainPromptKind("last-breath", stored_as="death")


def _is_safe(game: Game, character: Character) -> bool:
    """In a medical bay each death check is postponed, so that they resume if the patient is taken out early."""
    if character.wound_state != "dying" or "deathless" in qualities(game, character):
        return True
    if in_bay := "in-medical-bay" in character.conditions:
        set_due(game, character, "death-check", DEATH_CHECK_EVERY)
    return in_bay


class DeathCheck(PendingCheck, kw_only=True):
    kind = "staying-alive"

    def at_stake(self, character: Character) -> str | None:
        return f"If this roll stands, {character.name} has five minutes to live." if self.effect < 0 else None

    def resolve(self, game: Game, character: Character) -> None:
        if _is_safe(game, character):
            return
        set_due(game, character, "death" if self.effect < 0 else "death-check", DEATH_CHECK_EVERY)
        if self.effect < 0:
            game.log("healing", character, "has five minutes to live")
            # The others get their chance to help before any more time passes.
            game.clock_interrupted |= has_player(character)


@ADVANCING.add
def _warn_of_deaths(game: Game, seconds: int) -> None:
    for character in game.peek_all(Character):
        ends = character.due.get("death")
        if ends is not None and ends <= game.clock.now + seconds and has_player(character):
            game.warn(f"{character.name} has {duration(ends - game.clock.now)} to live, and that much will pass.")


@VITAL.add
def _decides_a_death(game: Game, prompt: Prompt) -> bool:
    return LAST_BREATH.matches(prompt) or DeathCheck.waiting_in(prompt) is not None


@when_due("death-check")
def _death_check(game: Game, character: Character) -> None:
    if _is_safe(game, character):
        return
    constitution = character.attributes["constitution"]
    hardy = "endurance" in character.skills and own_dice(game, character, "endurance") >= constitution
    pool = pool_for(game, character, "endurance" if hardy else "constitution", "ignores-wounds")
    attempt(game, character, pool, DeathCheck(difficulty=STAYING_ALIVE, max_points=MAX_POINTS), chosen=False)


@when_due("death")
def _time_runs_out(game: Game, character: Character) -> None:
    if character.chi and has_player(character) and "in-medical-bay" not in character.conditions:
        choices = Choice("spend", f"Spend a Chi point ({character.chi} left)"), Choice("keep", "Let go")
        text = "Time has run out. A Chi point buys ten more minutes."
        LAST_BREATH.ask(game, character, text, choices)
    elif not _is_safe(game, character):
        _die_and_log(game, character)


@LAST_BREATH.on_answer
def _last_breath(game: Game, character: Character, answer: Answer | None) -> None:
    if _is_safe(game, character):
        return
    if answer and answer.choice == "spend":
        spend_before(game, character, chi=True)
        set_due(game, character, "death", TIME_FOR_CHI)
        game.log("healing", character, "spends Chi to hold on for ten more minutes")
    else:
        game.warn(f"{character.name} dies.")
        _die_and_log(game, character)


def _die_and_log(game: Game, character: Character) -> None:
    die(game, character)
    game.log("death", character, "dies", wound_state="dead")

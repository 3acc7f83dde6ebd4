"""What a character can spend on a roll: Chi and luck before it, Character Points after."""

from collections.abc import Sequence

from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.dice.check import roll_on
from d6table_rules.dice.counting import scoring_of
from d6table_rules.dice.draws import Scoring
from d6table_rules.dice.sources import Dice
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Gather
from d6table_rules.engine.prompts import has_player
from d6table_rules.model.log import Facts
from d6table_rules.model.pending import Throw
from d6table_rules.model.records import Character, Choice
from d6table_rules.values.bounded import counted, title
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Forbidden

ON_A_CHECK, ON_A_DEFENCE = 3, 5
CHI_A_ROUND = 2
SECOND_CHANCES: Gather[[Character, Throw], Choice] = Gather()
"""Other ways to improve an open roll. Each choice names the command that does it."""


def adjusted(game: Game, dice: int, boosts: int = 0, *, free: bool = False) -> list[Effect]:
    if (dice > 0 or boosts) and not (free or game.is_gm):
        raise Forbidden("Only the GM adds dice or Boosts to a character's roll, by making it or by giving a condition.")
    return [Effect("Adjusted", (Modifier(dice=dice, boosts=boosts),))] if dice or boosts else []


def spend_before(game: Game, character: Character, *, chi: bool, lucky: bool = False) -> Character:
    if chi:
        if not character.chi:
            raise AgainstRules(f"{character.name} has no Chi left.")
        if tally := character.tally:
            if tally.chi >= CHI_A_ROUND:
                raise AgainstRules(f"At most {CHI_A_ROUND} Chi points may be spent in a round.")
            character.tally = replace(tally, chi=tally.chi + 1)
        character.chi -= 1
        character.chi_spent += 1
    if lucky:
        use_trait(game, character, "lucky")
    return character


def use_trait(game: Game, character: Character, id: str) -> None:
    if id not in character.traits:
        raise AgainstRules(f"{character.name} does not have the trait {title(id)}.")
    trait, used = game.catalog.traits[id], character.used.get(id, 0)
    if used >= trait.at(character.traits[id]).uses:
        raise AgainstRules(f"{trait.name} has no uses left this game session.")
    character.used = {**character.used, id: used + 1}


def buy_die(game: Game, character: Character, dice: Dice) -> tuple[int, ...]:
    """Spend a Character Point on one die. It is scored like a reroll of the Wild Die: no critical failure or Boosts."""
    if not character.character_points:
        raise AgainstRules(f"{character.name} has no Character Points left.")
    character.character_points -= 1
    return tuple(roll_on(dice))


def add_die(
    game: Game, character: Character, dice: Dice, so_far: int, throw: Throw | None
) -> tuple[Facts, Throw | None]:
    """Buy a die for a roll. Gives the facts to log, with the roll's `successes`, and the roll's dice."""
    faces = buy_die(game, character, dice)
    if throw:
        throw = replace(throw, bought=(*throw.bought, faces))
        scoring = scoring_of(Throw((), bought=(faces,)), throw)
    else:
        scoring = Scoring(bought=1, kept=(so_far, 0, 0))
    facts = game.record_scored("character-point", dice, faces, scoring, throw.added if throw else 0)
    facts["successes"] = facts["draws"][0].result
    return facts, throw


def buy_successes(
    game: Game,
    character: Character,
    faces: Sequence[int] | None,
    so_far: int,
    throw: Throw | None,
    on: str,
    audience: tuple[str, ...] | None = None,
) -> tuple[int, Throw | None]:
    """Spend a Character Point on a roll that is waiting for it."""
    with game.rolling(faces, character, secret=audience is not None) as dice:
        facts, throw = add_die(game, character, dice, so_far, throw)
    total = facts["successes"]
    verb = f"spends a Character Point on {on}: now {counted(total, 'success', 'es')}"
    game.log("points", character, verb, audience=audience, **facts)
    return total, throw


def may_be_offered_points(character: Character) -> bool:
    return character.points_prompt != "never" and has_player(character)


def offer(
    game: Game, character: Character, short: int, *, may_spend: bool, losing: bool, throw: Throw | None = None
) -> list[Choice]:
    """The choices for a roll that could still be improved, or none if the player is not to be asked.

    `short` is how many more successes would turn the outcome: each one past the first takes a 6.
    """
    if not may_be_offered_points(character):
        return []
    choices = SECOND_CHANCES.all(game, character, throw) if throw else []
    if not (losing or character.points_prompt == "always" or (choices and throw and throw.complication)):
        return []
    if may_spend and character.character_points:
        chance = 4 / 6**short if short > 0 else None
        choices.insert(0, Choice("spend", f"Spend a Character Point ({character.character_points} left)", chance))
    return [*choices, Choice("keep", "Keep the roll")] if choices else []

"""Conditions: prone, dazed, aiming, and any the GM makes up."""

from collections.abc import Set

from d6table_rules.catalog.entries import Modifiers
from d6table_rules.catalog.tags import all_tags, misspelt, tags_in
from d6table_rules.characters.qualities import Quality, qualities
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.rule import ForCharacter, rule
from d6table_rules.engine.timers import cancel, set_due, when_due, wind
from d6table_rules.model.records import Character, Condition
from d6table_rules.values.bounded import DAY, ROUND, Id, MaxPoints, Name, Seconds, counted, duration, title
from d6table_rules.values.copies import without
from d6table_rules.values.refusal import AgainstRules, Invalid

IMPOSED: Hook[[Character, str], None] = Hook()


def afflict(game: Game, character: Character, id: str, seconds: int | None = None) -> Character:
    """Give a catalogue condition, for `seconds` or else its usual time. One they already have is never shortened."""
    model, now = game.catalog.conditions[id], game.now
    if seconds is None and model.rounds:
        seconds = model.rounds * ROUND
    until = None if seconds is None else now + seconds
    if (held := character.conditions.get(id)) and (held.until is None or (until is not None and held.until >= until)):
        return character
    since = now + ROUND if model.delayed and not held else None
    impose(game, character, id, Condition(model.name, since, until))
    return character


def lasting(game: Game, character: Character, rounds: int) -> int:
    """How many seconds cover this many of their turns. If they have had this round's turn, it does not count."""
    return (rounds + _has_had_their_turn(game, character)) * ROUND


def _has_had_their_turn(game: Game, character: Character) -> bool:
    tally, combat = character.tally, game.combat
    if not tally or not combat or tally.holding:
        return False
    if tally.segment or tally.acted:
        return True
    # A character who cannot act is skipped without a mark on their tally. Surprised ones act in the second segment.
    place = combat.order.index
    passed_over = combat.segment == 2 or place(character.id) < place(combat.interrupted or combat.turn)
    return passed_over and hindrance(game, character, "acts") not in (None, "surprised")


def impose(game: Game, character: Character, id: str, condition: Condition) -> Character:
    character.conditions = {**character.conditions, id: condition}
    wind(game, character)
    if id == "prone":
        get_up_later(game, character)
    IMPOSED(game, character, id)
    return character


def lift(game: Game, character: Character, *ids: str) -> Character:
    if not character.conditions.keys().isdisjoint(ids):
        character.conditions = without(character.conditions, *ids)
    return character


def get_up(game: Game, character: Character) -> Character:
    """Outside a fight, one who is prone gets up with no roll, if they can act at all."""
    if "prone" in character.conditions and not character.tally and not hindrance(game, character, "acts"):
        cancel(game, character, "get-up")
        lift(game, character, "prone", "thrown")
        game.log("condition", character, "stands up")
    return character


def get_up_later(game: Game, character: Character) -> None:
    """Nobody who can get up stays prone for more than a day. Those in a fight get up when it ends."""
    if "prone" in character.conditions and not character.tally and character.wound_state != "dead":
        set_due(game, character, "get-up", DAY)


@when_due("get-up")
def _get_up_after_a_day(game: Game, character: Character) -> None:
    get_up(game, character)
    get_up_later(game, character)


def incapacity(character: Character, exceptions: Set[Quality]) -> str | None:
    """`dead`, `dying` or `unconscious`, if they are."""
    unstoppable = "unstoppable" in exceptions
    if character.wound_state == "dead" or (character.wound_state == "dying" and not unstoppable):
        return character.wound_state
    if "helpless" in exceptions or ("unconscious" in character.conditions and not unstoppable):
        return "unconscious"
    return None


def require_conscious(game: Game, character: Character) -> None:
    """For anything that a character chooses to do. The GM may still do it for them."""
    if not game.is_gm and (reason := incapacity(character, qualities(game, character))):
        raise AgainstRules(f"{character.name} is {reason} and cannot do that.")


def hindrance(game: Game, character: Character, ability: str) -> str | None:
    """What, if anything, takes away an ability of `ConditionModel`: `acts`, `reacts` or `attacks`."""
    exceptions = qualities(game, character)
    if reason := incapacity(character, exceptions):
        return reason
    for id, condition in character.conditions.items():
        ignored = id == "unconscious" or (id == "surprised" and "alert" in exceptions)
        if not ignored and not getattr(game.catalog.conditions.get(id), ability, True):
            return condition.name.lower()
    return None


class Add(ForCharacter, kw_only=True):
    condition: Id
    """One from the catalogue, such as prone, or one of the GM's own."""
    name: Name | None = None
    modifiers: Modifiers = ()
    rounds: MaxPoints | None = None
    """In a fight, it lasts for this many of their turns."""
    seconds: Seconds | None = None


@rule("condition.add", "owner")
def add(game: Game, args: Add) -> None:
    """Put a condition on a character, for a time or until it is removed. A player may only drop prone."""
    character = game.find(Character, args.character)
    if not game.is_gm and (args.condition != "prone" or args.modifiers or args.name or args.rounds or args.seconds):
        raise AgainstRules("A player may only drop prone. Other conditions are for the GM to give.")
    require_conscious(game, character)
    if not game.is_gm and "prone" in character.conditions:
        raise AgainstRules(f"{character.name} is prone already.")
    if args.modifiers and (cause := misspelt(tags_in(args), all_tags(game.catalog))):
        raise Invalid(f"In the modifiers, {cause}")
    model = game.catalog.conditions.get(args.condition)
    rounds = args.rounds or (model and model.rounds) or 0
    seconds = args.seconds or (rounds and lasting(game, character, rounds))
    name = args.name or (model.name if model else title(args.condition))
    until = game.clock.now + seconds if seconds else None
    impose(game, character, args.condition, Condition(name, None, until, args.modifiers))
    time = duration(args.seconds) if args.seconds else counted(rounds, "round")
    game.log("condition", character, f"gains the condition {name}" + (f" for {time}" if seconds else ""))


class Remove(ForCharacter, kw_only=True):
    condition: Id


@rule("condition.remove", "gm")
def remove(game: Game, args: Remove) -> None:
    """End a condition."""
    character = game.find(Character, args.character)
    if args.condition not in character.conditions:
        raise AgainstRules(f"{character.name} does not have the condition {title(args.condition)}.")
    name = character.conditions[args.condition].name
    lift(game, character, args.condition, *["thrown"] * (args.condition == "prone"))
    game.log("condition", character, f"loses the condition {name}")

"""Body Points, and the wound state that follows from them."""

from d6table_rules.characters.conditions import afflict, lift
from d6table_rules.characters.qualities import qualities
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.timers import cancel, set_due
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import DAY, MINUTE, WoundState
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_POINTS

PULPED = -10
DEATH_CHECK_EVERY = 5 * MINUTE
QUARTERS: dict[WoundState, int] = {"wounded": 3, "seriously-wounded": 2, "mortally-wounded": 1}
BODY_POINTS_SET: Hook[[Character, Character], None] = Hook()
"""The character as they are, and as they were."""
LAST_STANDS: Hook[[Character, WoundState], bool] = Hook()
"""A hit has left them dying, from this state. A handler that opens a prompt returns True, and calls `pulp` later."""


def threshold(max_body_points: int, state: WoundState) -> int:
    """The most Body Points a character in this state can have. Quarters round up."""
    if state in QUARTERS:
        return min(-(-max_body_points * QUARTERS[state] // 4), max_body_points - 1)
    return {"unhurt": max_body_points, "stunned": max_body_points - 1}.get(state, 0)


def wound_state(body_points: int, max_body_points: int) -> WoundState:
    if body_points >= max_body_points:
        return "unhurt"
    if body_points <= 0:
        return "dying"
    quarter = (body_points - 1) * 4 // max_body_points
    return ("mortally-wounded", "seriously-wounded", "wounded", "stunned")[quarter]


def set_body_points(game: Game, character: Character, body_points: int, *, revive: bool = False) -> Character:
    """Set them, with the wound state and the timers that follow. For a hit, which also stuns or fells, see `hurt`."""
    before = character.copy() if BODY_POINTS_SET.live(game) else None
    was = character.wound_state
    if not -MAX_POINTS <= body_points <= character.max_body_points:
        body_points = character.max_body_points if body_points > 0 else -MAX_POINTS
    state = "dead" if was == "dead" and not revive else wound_state(body_points, character.max_body_points)
    character.body_points, character.wound_state = body_points, state
    if state != was:
        cancel(game, character, "death-check", "death")
        lift(game, character, "just-died")
        if state == "dying":
            set_due(game, character, "death-check", DEATH_CHECK_EVERY)
    if "rest" not in character.due and 0 < body_points < character.max_body_points and state != "dead":
        start_rest(game, character)
    if before:
        BODY_POINTS_SET(game, character, before)
    return character


def resize(game: Game, character: Character, gained: int) -> Character:
    """Change the maximum, and the current figure with it."""
    character.max_body_points = min(max(character.max_body_points + gained, 1), MAX_POINTS)
    set_body_points(game, character, max(character.body_points + gained, min(character.body_points, 1)))
    return character


def start_rest(game: Game, character: Character) -> None:
    set_due(game, character, "rest", 2 * DAY if character.rest == "twice-as-long" else DAY)


def die(game: Game, character: Character) -> Character:
    character.wound_state, character.body_points, character.due = "dead", min(character.body_points, 0), {}
    lift(game, character, "in-medical-bay")
    afflict(game, character, "just-died")
    return character


def knock_out(game: Game, character: Character) -> None:
    minutes = game.draw("knock-out", 1, game.dice(character)).result
    afflict(game, character, "unconscious", minutes * MINUTE)
    knock_down(game, character)


def knock_down(game: Game, character: Character) -> Character:
    """A landmate keeps its pilot upright."""
    if not character.landmate:
        afflict(game, character, "prone")
    return character


def hurt(game: Game, character: Character, lost: int, *, pulled: bool = False) -> Character:
    """Take a hit's Body Points, after armour."""
    was = character.wound_state
    if "in-medical-bay" in character.conditions:
        lift(game, character, "in-medical-bay")
        cancel(game, character, "discharge")
    knocked_out = pulled and 0 < character.body_points <= lost
    if pulled:
        lost = min(lost, max(character.body_points - 1, 0))
    set_body_points(game, character, character.body_points - lost)
    exceptions = qualities(game, character)
    stands = "unstoppable" in exceptions or ("painless" in exceptions and character.body_points > 0)
    if character.wound_state == "stunned":
        if not stands and "unfeeling" not in exceptions:
            afflict(game, character, "stun")
            if character.tally:
                character.stuns += 1
                knocked_out = knocked_out or character.stuns >= character.attributes["strength"]
    elif character.wound_state != was and not stands:
        knock_down(game, character)
        if character.tally and not character.tally.finished:
            character.tally = replace(character.tally, finished="wounded")
    if knocked_out and exceptions.isdisjoint(("unfeeling", "unstoppable")):
        knock_out(game, character)
    elif character.wound_state == "dying" and not any(LAST_STANDS(game, character, was)):
        pulp(game, character)
    return character


def is_pulped(game: Game, character: Character) -> bool:
    pulped = character.body_points <= PULPED and character.wound_state != "dead" and game.options.pulping
    return pulped and "deathless" not in qualities(game, character)


def pulp(game: Game, character: Character) -> Character:
    if is_pulped(game, character):
        die(game, character)
    return character

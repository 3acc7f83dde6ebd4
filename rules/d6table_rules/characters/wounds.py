"""Body Points, and the wound state that follows from them."""

from msgspec.structs import replace

from d6table_rules.characters.conditions import afflict, lift
from d6table_rules.characters.qualities import qualities
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.timers import cancel, set_due
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import DAY, MINUTE, WoundState
from d6table_rules.values.limits import MAX_POINTS

PULPED = -10
DEATH_CHECK_EVERY = 5 * MINUTE
QUARTERS: dict[WoundState, int] = {"wounded": 3, "seriously-wounded": 2, "mortally-wounded": 1}
BODY_POINTS_SET: Hook[[Character, Character], None] = Hook()
"""The character as they are, and as they were."""
LAST_STANDS: Hook[[Character, WoundState], bool] = Hook()
"""A hit has left them dying, from this state. A handler that has a question first says so, and sees to `pulp`."""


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
    """Set them with all that follows by the clock. Falling and stuns belong to a hit: see `hurt`."""
    character = game.latest(character)
    before = character.copy()
    was, body_points = character.wound_state, max(min(body_points, character.max_body_points), -MAX_POINTS)
    state = "dead" if was == "dead" and not revive else wound_state(body_points, character.max_body_points)
    if state == was:
        character = game.update(character, body_points=body_points)
    else:
        character = cancel(
            game, game.update(character, body_points=body_points, wound_state=state), "death-check", "death"
        )
        character = lift(game, character, "just-died")
        if state == "dying":
            character = set_due(game, character, "death-check", DEATH_CHECK_EVERY)
    if "rest" not in character.due and 0 < body_points < character.max_body_points and state != "dead":
        character = start_rest(game, character)
    if game.modules:
        BODY_POINTS_SET(game, character, before)
        character = game.latest(character)
    return character


def resize(game: Game, character: Character, gained: int) -> Character:
    """Change the maximum, and the current figure with it."""
    character = game.latest(character)
    character = game.update(character, max_body_points=min(max(character.max_body_points + gained, 1), MAX_POINTS))
    return set_body_points(game, character, max(character.body_points + gained, min(character.body_points, 1)))


def start_rest(game: Game, character: Character) -> Character:
    return set_due(game, character, "rest", 2 * DAY if character.rest == "twice-as-long" else DAY)


def die(game: Game, character: Character) -> Character:
    character = game.latest(character)
    character = game.update(character, wound_state="dead", body_points=min(character.body_points, 0), due={})
    return afflict(game, lift(game, character, "in-medical-bay"), "just-died")


def knock_out(game: Game, character: Character) -> Character:
    minutes = game.dice(character).roll(1)[0]
    return knock_down(game, afflict(game, character, "unconscious", minutes * MINUTE))


def knock_down(game: Game, character: Character) -> Character:
    """A landmate keeps its pilot upright."""
    return character if character.landmate else afflict(game, character, "prone")


def hurt(game: Game, character: Character, lost: int, *, pulled: bool = False) -> Character:
    """Take a hit's Body Points, after armour."""
    was = character.wound_state
    if "in-medical-bay" in character.conditions:
        character = cancel(game, lift(game, character, "in-medical-bay"), "discharge")
    knocked_out = pulled and 0 < character.body_points <= lost
    if pulled:
        lost = min(lost, max(character.body_points - 1, 0))
    character = set_body_points(game, character, character.body_points - lost)
    exceptions = qualities(game, character)
    stands = "unstoppable" in exceptions or ("painless" in exceptions and character.body_points > 0)
    if character.wound_state == "stunned":
        if not stands and "unfeeling" not in exceptions:
            character = afflict(game, character, "stun")
            if character.tally:
                character = game.update(character, stuns=character.stuns + 1)
                knocked_out = knocked_out or character.stuns >= character.attributes["strength"]
    elif character.wound_state != was and not stands:
        character = knock_down(game, character)
        if character.tally and not character.tally.finished:
            character = game.update(character, tally=replace(character.tally, finished="wounded"))
    if knocked_out and exceptions.isdisjoint(("unfeeling", "unstoppable")):
        return knock_out(game, character)
    if character.wound_state != "dying":
        return character
    return game.latest(character) if any(LAST_STANDS(game, character, was)) else pulp(game, character)


def is_pulped(game: Game, character: Character) -> bool:
    pulped = character.body_points <= PULPED and character.wound_state != "dead" and game.options.pulping
    return pulped and "deathless" not in qualities(game, character)


def pulp(game: Game, character: Character) -> Character:
    return die(game, character) if is_pulped(game, character) else character

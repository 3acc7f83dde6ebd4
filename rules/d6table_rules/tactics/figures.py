"""A target as an enemy can judge it: from what is plain to see, with typical figures for the rest."""

from functools import lru_cache

from d6table_rules.characters.wounds import threshold, wound_state
from d6table_rules.combat.guesses import TYPICAL_DICE, TYPICAL_POINTS
from d6table_rules.engine.game import Game
from d6table_rules.engine.viewer import has_secret_figures
from d6table_rules.model.pending import Reaction
from d6table_rules.model.records import Character, Condition, Landmate, Tally
from d6table_rules.values.bounded import ATTRIBUTES, Value, WoundState
from d6table_rules.values.copies import replace

FIGHTER, TARGET = "the fighter", "the target"
"""Ids at a scratch table. No real id has a space."""
TYPICAL_ARMOR = 10
DANGER: dict[WoundState, float] = {"wounded": 0.8, "seriously-wounded": 0.55, "mortally-wounded": 0.3}
"""How much of a threat is left in the wounded."""
DANGER_OF_A_SUIT = 2.0
ARMOR_STEP = 5
"""Armour that has worn by less than this is judged the same, so that its odds are not worked out again."""


class Build(Value, cache_hash=True):
    """As much of a figure as the dice of an attack depend on."""

    scale: str
    prone: bool
    armor: int


class Figure(Value, cache_hash=True):
    """All that the worth of an attack on someone depends on."""

    scale: str
    prone: bool
    aboard: bool
    armor: int
    points: int
    full_points: int
    danger: float


class Dodge(Value, cache_hash=True):
    """One that stands for the round. It was rolled in the open."""

    successes: int
    full: bool
    scale: int


def as_seen(game: Game, character: Character, suit: Landmate | None) -> Figure:
    state, prone = character.wound_state, "prone" in character.conditions
    if not suit:
        return _on_foot(character.scale, prone, state)
    danger = DANGER.get(state, 1.0)
    model = game.catalog.landmates[suit.model]
    if suit.status != "operational":
        return Figure(model.scale, prone, True, model.armor_value, TYPICAL_POINTS, TYPICAL_POINTS, danger / 2)
    full = model.hit_points
    points = full if has_secret_figures(suit) else _to_the_quarter(suit.hit_points, suit.max_hit_points)
    return Figure(model.scale, prone, True, model.armor_value, points, full, danger * DANGER_OF_A_SUIT)


@lru_cache(maxsize=256)
def _on_foot(scale: str, prone: bool, state: WoundState) -> Figure:
    points = threshold(TYPICAL_POINTS, state) if state in DANGER else TYPICAL_POINTS
    return Figure(scale, prone, False, TYPICAL_ARMOR, points, TYPICAL_POINTS, DANGER.get(state, 1.0))


def as_it_is(game: Game, character: Character, suit: Landmate | None) -> Figure:
    """One knows one's own armour."""
    armor = round((suit or character).armor_value / ARMOR_STEP) * ARMOR_STEP
    return replace(as_seen(game, character, suit), armor=armor)


@lru_cache(maxsize=1_000)
def _to_the_quarter(points: int, full: int) -> int:
    return max(threshold(full, wound_state(points, full)), 1)


def dodge_of(character: Character) -> Dodge | None:
    dodge = character.tally and character.tally.dodge
    return Dodge(dodge.successes, dodge.full, dodge.scale) if dodge else None


def typical(id: str) -> Character:
    attributes = dict.fromkeys(ATTRIBUTES, TYPICAL_DICE)
    return Character(
        id=id, name=id, npc=True, attributes=attributes, body_points=TYPICAL_POINTS, max_body_points=TYPICAL_POINTS
    )


def stand_in(build: Build, dodge: Dodge | None = None) -> Character:
    """A character for the rules to aim at."""
    character = typical(TARGET)
    character.scale, character.armor_value = build.scale, build.armor
    if build.prone:
        character.conditions = {"prone": Condition("Prone")}
    if dodge:
        character.tally = Tally(dodge=Reaction("dodge", dodge.successes, dodge.full, scale=dodge.scale))
    return character

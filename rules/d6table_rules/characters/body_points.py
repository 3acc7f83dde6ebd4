"""Rolling a character's Body Points: at creation, for a new body, and as they grow stronger."""

from d6table_rules.characters.pools import own_dice
from d6table_rules.characters.wounds import resize
from d6table_rules.dice.check import roll_on
from d6table_rules.dice.counting import summed
from d6table_rules.dice.draws import Draw
from d6table_rules.dice.sources import Dice
from d6table_rules.engine.game import Game
from d6table_rules.model.log import shown
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Faces

LACING = "muscle-lacing"
BASE_BODY_POINTS = 10
REGULAR_DIE = (4, 4, 5, 5, 5, 6)
WILD_DIE = (3, 4, 5, 5, 5, 6)


def unlaced_strength(character: Character) -> int:
    lacing = character.implants.get(LACING)
    return character.attributes["strength"] - (lacing.rating if lacing else 0)


def roll_body_points(game: Game, character: Character, faces: Faces | None) -> None:
    """A full body adds its own Body Points. Muscle lacing adds none, since it wears out. Points lost stay lost."""
    toughness = max(character.attributes["constitution"], own_dice(game, character, "resistance"))
    with game.rolling(faces, character, secret=True) as dice:
        regular = _count(game, dice, dice.roll(max(unlaced_strength(character) + toughness - 1, 0)), REGULAR_DIE)
        wild = _count(game, dice, roll_on(dice), WILD_DIE)
    total = BASE_BODY_POINTS + regular.result + wild.result
    if body := character.parts.get("full-body"):
        total += body.ratings.get("body_points", 0)
    resize(game, character, total - character.max_body_points)
    facts = shown(regular, wild)
    facts["regular"] = len(regular.faces)
    game.log_privately("scene", character, f"rolls {character.max_body_points} Body Points", **facts)


def add_body_die(game: Game, character: Character, faces: Faces | None) -> None:
    with game.rolling(faces, character, secret=True) as dice:
        gained = _count(game, dice, dice.roll(1), REGULAR_DIE)
    resize(game, character, gained.result)
    game.log_privately("advance", character, f"gains {gained.result} Body Points", **shown(gained))


def _count(game: Game, dice: Dice, faces: list[int], worth: tuple[int, ...]) -> Draw:
    return game.record("body-points", dice, tuple(faces), summed(faces, worth=worth), worth=worth)

"""Rolling a character's Body Points: at creation, for a new body, and as they grow stronger."""

from d6table_rules.characters.pools import own_dice
from d6table_rules.characters.wounds import resize
from d6table_rules.dice.check import roll_on
from d6table_rules.engine.game import Game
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
        regular, wild = dice.roll(max(unlaced_strength(character) + toughness - 1, 0)), roll_on(dice)
    total = BASE_BODY_POINTS + sum(REGULAR_DIE[face - 1] for face in regular) + sum(WILD_DIE[face - 1] for face in wild)
    if body := character.parts.get("full-body"):
        total += body.ratings.get("body_points", 0)
    resize(game, character, total - character.max_body_points)
    game.log_privately(
        "scene",
        character,
        f"rolls {character.max_body_points} Body Points",
        faces=(*regular, *wild),
        regular=len(regular),
        typed=dice.typed,
    )


def add_body_die(game: Game, character: Character, faces: Faces | None) -> None:
    with game.rolling(faces, character, secret=True) as dice:
        (face,) = dice.roll(1)
    gained = REGULAR_DIE[face - 1]
    resize(game, character, gained)
    game.log_privately("advance", character, f"gains {gained} Body Points", faces=(face,), typed=dice.typed)

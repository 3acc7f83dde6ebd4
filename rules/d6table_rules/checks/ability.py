"""Who is in a state to roll."""

from d6table_rules.characters.conditions import hindrance, incapacity
from d6table_rules.characters.pools import is_enduring
from d6table_rules.characters.qualities import qualities
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import Character
from d6table_rules.values.refusal import AgainstRules


def require_able(game: Game, character: Character, pool: Pool) -> None:
    """For a roll that someone chooses to make. The living can always endure, and the GM may roll anything for them."""
    character = game.latest(character)
    if character.wound_state != "dead" and (game.is_gm or "enduring" in pool.tags):
        return
    if reason := hindrance(game, character, "acts"):
        raise AgainstRules(f"{character.name} is {reason} and cannot roll.")


def why_unresponsive(game: Game, character: Character, skill: str) -> str | None:
    """What keeps them from a roll that the GM or a rival calls for. The dazed and the surprised still make it."""
    reason = incapacity(character, qualities(game, character))
    return None if reason != "dead" and is_enduring(skill) else reason
